"""A moving average of errors, by iterated regression on lagged errors, with its order chosen by AICc.

The first regression is Hannan and Rissanen's. Each later one regresses the model's own errors on their lags, passed
through the model's filter. That is the Gauss-Newton step, and converges where the unfiltered regression can cycle.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.arima.model import aicc
from predictability.forecast.arima.polynomials import is_invertible, make_invertible
from predictability.forecast.contract import Fit, Model
from predictability.forecast.hannan_rissanen import hannan_rissanen, long_ar_errors
from predictability.numerics.arrays import FloatArray, IntArray, observed, whole_number
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import location_and_scale, snap

LONGEST_SEARCHED = 20
MAX_ORDER = 100
_ITERATIONS = 50
_START = 500  # values over which the errors before the start are allowed for


@dataclass(frozen=True)
class MovingAverage(Fit):
    coefficients: FloatArray  # of the errors at lags 1, 2, ...
    mean: float

    @property
    def order(self) -> int:
        return len(self.coefficients)

    @property
    def settings(self) -> dict[str, object]:
        return {"order": self.order}

    @property
    def n_parameters(self) -> int:
        return self.order + 1

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        next_values, errors = _filter(np.append(x, np.nan) - self.mean, self.coefficients)
        errors = np.append(np.zeros(self.order), errors)
        forecasts = np.zeros((horizon, len(origins)))
        forecasts[0] = next_values[origins]
        for ahead in range(1, min(horizon, self.order)):
            for lag in range(ahead + 1, self.order + 1):
                forecasts[ahead] += self.coefficients[lag - 1] * errors[self.order + origins + ahead - lag]
        return self.mean + forecasts


class _Estimate(NamedTuple):
    coefficients: FloatArray
    mean: float
    errors: FloatArray
    deviance: float  # -2 log likelihood, up to a constant


@kernel
def _filter(z: FloatArray, coefficients: FloatArray) -> tuple[FloatArray, FloatArray]:
    """The forecast and the error of each value. Errors in gaps and before the start are 0."""
    forecasts, errors = np.zeros(len(z)), np.zeros(len(z))
    for t in range(len(z)):
        forecast = 0.0
        for lag in range(min(len(coefficients), t), 0, -1):
            forecast += coefficients[lag - 1] * errors[t - lag]
        forecasts[t], errors[t] = forecast, 0.0 if np.isnan(z[t]) else z[t] - forecast
    return forecasts, errors


def _regression_step(errors: FloatArray, coefficients: FloatArray) -> FloatArray:
    filtered, lags = _filter(errors, coefficients)[1], np.arange(len(coefficients))
    products = np.array([filtered[lag:] @ filtered[: len(errors) - lag] for lag in lags])
    with_errors = np.array([errors[lag:] @ filtered[:-lag] for lag in lags + 1])
    return np.asarray(np.linalg.lstsq(products[np.abs(lags[:, None] - lags)], with_errors)[0], dtype=np.float64)


def _concentrate(z: FloatArray, coefficients: FloatArray) -> _Estimate:
    """The errors at the best mean and the likeliest errors before the start, both of which enter linearly.

    Near a unit root the filter magnifies a wrong mean, and is slow to forget a wrong start.
    """
    order, gaps = len(coefficients), 0 * z
    errors, level = (_filter(values, coefficients)[1] for values in (z, gaps + 1))
    starts = np.tile(gaps[:_START], (order, 1))  # row j: what an error j + 1 steps before the start adds to each one
    for j, row in enumerate(starts):
        row[: order - j] += coefficients[j:]
        row[:] = _filter(row, coefficients)[1]
    shared, among_starts = starts @ level[:_START], starts @ starts.T + np.eye(order)
    products = np.block([[level @ level, shared], [shared[:, None], among_starts]])
    weights = np.linalg.solve(products, np.append(level @ errors, starts @ errors[:_START]))
    mean, earlier = float(weights[0]), weights[1:]
    errors -= mean * level
    errors[:_START] -= earlier @ starts
    deviance = len(observed(z)) * math.log(errors @ errors + earlier @ earlier) + np.linalg.slogdet(among_starts)[1]
    return _Estimate(coefficients, mean, errors, float(deviance))


def _iterate(z: FloatArray, order: int, first_errors: FloatArray) -> _Estimate:
    try:
        best = _concentrate(z, make_invertible(hannan_rissanen(z, 0, order, first_errors)[1]))
    except SeriesTooShort:
        best = _concentrate(z, np.zeros(order))
    for _ in range(_ITERATIONS if order else 0):
        step, before = _regression_step(best.errors, best.coefficients), best
        for coefficients in (before.coefficients + step / 2**halvings for halvings in range(12)):
            if is_invertible(coefficients) and (trial := _concentrate(z, coefficients)).deviance < best.deviance:
                best = trial
                break
        if best.deviance > before.deviance - 0.01:
            break
    return best


def fit_ma(train: FloatArray, *, order: int | None = None) -> MovingAverage:
    """Without `order`, every order up to a tenth of the observed values, and at most 20, is tried."""
    count = len(observed(train))
    needed = 1 if order is None else 2 * whole_number("order", order, 0, MAX_ORDER) + 2
    if count < needed:
        raise SeriesTooShort(f"the moving average needs {needed} observed values, got {count}; lower its order")
    orders = range(min(count // 10, LONGEST_SEARCHED) + 1) if order is None else range(order, order + 1)
    mean, scale = location_and_scale(train)
    if not scale:
        return MovingAverage(np.zeros(orders[0]), mean)
    z = snap(train)
    first_errors = long_ar_errors(z, 2 * orders[-1])
    fits = (_iterate(z, q, first_errors) for q in orders)
    best = min(fits, key=lambda fit: aicc(-fit.deviance / 2, len(fit.coefficients) + 2, count))
    return MovingAverage(best.coefficients, mean + scale * best.mean)


MODEL = Model(fit_ma, "a moving average of errors", "linear")
