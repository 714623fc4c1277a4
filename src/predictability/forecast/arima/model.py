"""A fitted ARIMA model, and its forecasts."""

import math
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from predictability.errors import PredictabilityError
from predictability.forecast.arima.differencing import from_first_run
from predictability.forecast.arima.estimation import kalman_filter
from predictability.forecast.arima.polynomials import to_partials
from predictability.forecast.contract import Fit
from predictability.numerics.arrays import FloatArray, IntArray, whole_number

Order = tuple[int, int, int]


class Candidate(NamedTuple):
    """One model that the search tried."""

    order: Order
    constant: bool
    aicc: float  # infinite if rejected
    exact: bool  # scored by maximum likelihood, and not by the conditional sum of squares
    rejected: str  # why, or empty

    @property
    def name(self) -> str:
        return model_name(self.order, self.constant)


def model_name(order: Order, constant: bool) -> str:
    suffix = (" with drift" if order[1] else " with mean") if constant else ""
    return "ARIMA({},{},{})".format(*order) + suffix


@dataclass(frozen=True, eq=False)
class Arima(Fit):
    """(1 - ar(B)) ((1 - B)^d x - constant) = (1 + ma(B)) e, where e is white noise with deviation `sigma`."""

    order: Order
    ar: FloatArray
    ma: FloatArray
    constant: float | None  # the mean at d = 0, the drift per step at d = 1
    sigma: float  # from the sum of squares over (n - d - coefficients)
    loglik: float  # infinite for a perfect fit
    aicc: float
    train: FloatArray = field(repr=False)
    candidates: tuple[Candidate, ...] = field(default=(), repr=False)

    @property
    def name(self) -> str:
        return model_name(self.order, self.constant is not None)

    @property
    def sigma2(self) -> float:
        return self.sigma * self.sigma

    @property
    def coefficients(self) -> dict[str, float]:
        """`ar1`, ..., `ma1`, ..., and `mean` or `drift` if the model has one."""
        named = {f"ar{lag}": float(value) for lag, value in enumerate(self.ar, 1)}
        named |= {f"ma{lag}": float(value) for lag, value in enumerate(self.ma, 1)}
        return named if self.constant is None else named | {"drift" if self.order[1] else "mean": self.constant}

    @property
    def settings(self) -> dict[str, object]:
        return dict(zip("pdq", self.order, strict=True)) | {"constant": self.constant is not None}

    @property
    def n_parameters(self) -> int:
        return len(self.ar) + len(self.ma) + 1

    def _filter(self, x: FloatArray, states: int = 0) -> FloatArray:
        """Each value's forecast from those before it, its variance in units of `sigma2`, and the filter's state."""
        d = self.order[1]
        usable = from_first_run(x, d) if d else x
        out = np.full((2 + states, len(usable)), np.nan)
        if len(usable) > d:
            kalman_filter(usable, to_partials(self.ar), d, self.ma, self.constant or 0.0, out)
        if len(usable) == len(x):
            return out
        return np.concatenate([np.full((len(out), len(x) - len(usable)), np.nan), out], axis=1)

    def _ahead(self, steps: int) -> FloatArray:
        future = np.full(whole_number("steps", steps, 1), np.nan)
        return self._filter(np.concatenate([self.train, future]))[:, len(self.train) :]

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        p, d, q = self.order
        size = max(p + d, q + 1) if horizon > 1 else 1
        filtered = self._filter(np.append(x, np.nan), size)[:, origins]
        forecasts = filtered[:1].repeat(horizon, axis=0)
        if horizon == 1:
            return forecasts
        # The filter's state holds departures from a line, which the forecasts continue.
        start = from_first_run(x, d)[:2]
        slope = np.diff(start).sum() if d == 2 else d * (self.constant or 0.0)
        integrated = -np.convolve(np.append(1.0, -self.ar), np.poly(np.ones(d)))[1:]
        transition = np.eye(size, k=1)
        transition[: p + d, 0] = integrated
        weights = np.eye(size)[0]
        for ahead in range(1, horizon):
            weights = weights @ transition
            forecasts[ahead] += (weights[:, None] * filtered[2:]).sum(axis=0) - filtered[2] + slope * ahead
        return forecasts

    def forecast(self, steps: int = 1) -> FloatArray:
        """The expected values of the `steps` values after the training part."""
        return np.array(self._ahead(steps)[0])

    def forecast_interval(self, steps: int = 1, level: float = 0.95) -> tuple[FloatArray, FloatArray]:
        """Lower and upper limits for each future value, for Gaussian noise and coefficients taken as known."""
        if not 0 < level < 1:
            raise PredictabilityError(f"level must lie strictly between 0 and 1, got {level!r}")
        mean, variance = self._ahead(steps)
        reach = NormalDist().inv_cdf(0.5 + level / 2) * self.sigma * np.sqrt(variance)
        return mean - reach, mean + reach

    def residuals(self) -> FloatArray:
        """The training part's one-step errors, scaled to equal variance. NaN in gaps and for the first d values."""
        mean, variance = self._filter(self.train)
        errors: FloatArray = (self.train - mean) / np.sqrt(variance)
        return errors


def aicc(loglik: float, parameters: float, size: int) -> float:
    """Akaike's criterion, corrected for small samples. With three values or fewer no correction is defined."""
    if size <= 3:
        return 2 * parameters - 2 * loglik
    return 2 * parameters * size / (size - parameters - 1) - 2 * loglik if size > parameters + 1 else math.inf
