"""The test of determinism: local maps must forecast the series far better than they forecast its surrogates."""

from dataclasses import dataclass

import numpy as np

from predictability.arrays import FloatArray, spread_evenly
from predictability.lyapunov.jacobians import fit_local_maps
from predictability.lyapunov.states import States, reconstruct
from predictability.surrogates import iaaft, match_ends

MARGIN = 0.35
_FEWEST, _MOST = 3, 19
_FORECASTS = 150


@dataclass(frozen=True)
class SurrogateTest:
    """Mean absolute forecast errors `horizon` samples ahead, in standard deviations of the series.

    Merely beating the surrogates shows only that the series is not linear Gaussian noise. To count as deterministic
    its error must be at most `MARGIN` of the least of theirs. Drawing stops once the outcome is plain.
    """

    horizon: int
    error: float
    surrogate_errors: FloatArray

    @property
    def ratio(self) -> float:
        """The series' error over the least of the surrogates'."""
        least = float(self.surrogate_errors.min())
        return self.error / least if least > 0 else np.inf

    @property
    def passed(self) -> bool:
        return self.ratio <= MARGIN


def compare_with_surrogates(states: States, rng: np.random.Generator) -> SurrogateTest:
    embedding, values = states.embedding, match_ends(states.values)

    def forecast_error(series: FloatArray) -> float:
        own = reconstruct(series, embedding)
        return fit_local_maps(own, spread_evenly(own.times, min(_FORECASTS, len(series) // 3))).error

    error, surrogates, errors = forecast_error(values), iaaft(values, iterations=5, rng=rng), list[float]()
    while True:
        errors.append(forecast_error(next(surrogates)))
        test = SurrogateTest(embedding.step * embedding.thinning, error, np.array(errors))
        if not test.passed or len(errors) == _MOST or (len(errors) >= _FEWEST and test.ratio <= MARGIN / 1.5):
            return test
