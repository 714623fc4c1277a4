"""What every forecaster is: a `Model` that declares its traits, and the `Fit` that it makes of a training part."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray, IntArray, as_series, whole_number

MAX_HORIZON = 10_000  # steps: over a year of hours
MAX_FORECASTS = 100_000_000  # origins times leads, of one series: each model's take 800 MB


class Fit(ABC):
    """A model whose settings and coefficients were fixed on a training part."""

    @property
    def settings(self) -> Mapping[str, object]:
        """What the fit chose, as plain numbers and text. They are shown, and never inspected."""
        return {}

    @property
    def n_parameters(self) -> int:
        """How many numbers were estimated on the training part."""
        return 0

    @property
    def local_variance(self) -> float:
        """What averaging a few noisy neighbours adds to a forecast's variance, as a share of the noise's."""
        return 0.0

    @abstractmethod
    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        """Entry [h - 1, i] forecasts `x[origins[i] + h - 1]` from `x[: origins[i]]`; NaN where there is no forecast.

        `x` begins with the training part. The origins rise, and lie from 0 to `len(x)`.
        """

    def quantiles(self, x: FloatArray, origins: IntArray, horizon: int, shares: FloatArray) -> FloatArray | None:
        """`from_origins` for each share, if the model has a distribution of its own. Others' come from their errors."""
        return None

    def predict(self, x: ArrayLike, start: int, horizon: int = 1) -> FloatArray:
        """Entry [h - 1, i] forecasts `x[start + i + h - 1]` from `x[: start + i]`."""
        series = as_series(x)
        origins = np.arange(whole_number("start", start, 0, len(series)), len(series))
        return self.from_origins(series, origins, check_horizon(horizon))

    def one_step(self, x: ArrayLike, start: int) -> FloatArray:
        """Forecast each of `x[start:]` from the values before it."""
        forecasts: FloatArray = self.predict(x, start)[0]
        return forecasts


def _always_available() -> None:
    pass


@dataclass(frozen=True)
class Model:
    """All that others need to know of a model."""

    fit: Callable[..., Any]  # `fit(train, *, option=default, ...)`, which checks its options before its data
    title: str  # what a forecaster calls it
    # A baseline has nothing to overfit. Linear and nonlinear models are compared to tell a series' structure.
    # An analogue copies the past. An opaque model may remember its training part, and is never asked to forecast it.
    # A pretrained one fits nothing, and joins the blend.
    kind: Literal["baseline", "linear", "nonlinear", "analogue", "opaque", "pretrained"]
    costly: bool = False  # a forecast takes many microseconds, so it is asked for few besides the test's
    informed: bool = False  # `fit` takes a `History` for `train` too, and so knows the dates, seasons and covariates
    skewed: bool = False  # its forecasts are means, and `Fit.quantiles` gives medians that differ much from them
    check_available: Callable[[], None] = _always_available  # raises if it cannot run here, before any work is done
    members: tuple[str, ...] = ()  # the built-in models that a blend has among its own
    # `refit(fit, train)` keeps a fit's settings and estimates its coefficients on other values, which spares a search.
    refit: Callable[[Any, Any], Fit] | None = None


def check_horizon(horizon: object) -> int:
    return whole_number("horizon", horizon, 1, MAX_HORIZON)


def outcomes(x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
    """What the forecasts of `Fit.from_origins` aim at. NaN beyond the end of `x`."""
    if len(origins) * horizon > MAX_FORECASTS:
        raise PredictabilityError(
            f"{len(origins):,} origins at horizon {horizon:,} are more than the limit of {MAX_FORECASTS:,} forecasts; "
            "shorten the horizon or the test part"
        )
    return np.concatenate([x, [np.nan]]).take(origins + np.arange(horizon)[:, None], mode="clip")
