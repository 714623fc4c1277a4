"""An exponent, the conclusion on it, and the evidence for both."""

from dataclasses import dataclass, field

import numpy as np

from predictability.lyapunov.determinism import SurrogateTest
from predictability.lyapunov.fitted_map import FittedMap
from predictability.numerics.arrays import FloatArray


@dataclass(frozen=True, eq=False)
class Evidence:
    """The maximum Lyapunov exponent of a series, the conclusion on whether it means anything, and the evidence.

    Rates are in nats per unit of time, and steps in samples. Evidence that the conclusion did not need is empty or NaN.
    """

    exponent: float  # NaN unless the series is `deterministic`, or a `fitted_map` predicts it
    interval: tuple[float, float]
    deterministic: bool
    chaotic: bool
    reason: str
    dt: float
    dimension: int  # values in a state
    delay: int  # samples between them
    exclusion: int  # states this many samples apart or fewer are not neighbours
    divergence: FloatArray = field(repr=False)  # mean log distance of neighbours at each step
    fit_range: slice  # the steps of `divergence` that `divergence_slope` is fitted to
    divergence_slope: float  # NaN unless `chaotic`
    saturation: float  # mean log distance of unrelated states
    window_exponents: dict[int, float]  # the exponent from local maps at each window, in samples, if they found chaos
    long_range_error: float  # relative error of a linear forecast a quarter of the series ahead or more
    surrogates: SurrogateTest | None = field(repr=False)
    fitted_map: FittedMap | None = field(repr=False)  # if the exponent comes from one

    @property
    def surrogate_ratio(self) -> float:
        """The series' forecast error over the least of its surrogates', or NaN if none were needed."""
        return self.surrogates.ratio if self.surrogates else np.nan
