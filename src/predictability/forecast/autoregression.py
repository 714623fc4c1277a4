"""Autoregression by least squares, with its order chosen by AICc (Hurvich and Tsai 1989).

The regression is of the change on the last level and the earlier changes. That is the same model as one on the
levels, and keeps its digits on smooth and integrated series. On a finely sampled flow the normal equations can still be
singular to rounding. A fit is therefore checked against its own residuals, and redone with the least ridge that passes.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.bounds import within_reach
from predictability.forecast.contract import Fit, Model
from predictability.forecast.traits import bridged, launch
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed, whole_number
from predictability.numerics.cholesky import back_substitute, factorise
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.numerics.summaries import location_and_scale, variance

MAX_ORDER = 400  # a year of days, or a week of half hours
FARTHEST = 1e6  # standard deviations: an explosive fit must not overflow on a long path
_EXACT = 1e-13  # a sum of squares this far below its start is rounding
_FILLINGS = 4  # rounds of filling the gaps and fitting
_RIDGES = (0.0, 1e-15, 1e-14, 1e-13, 1e-12, 1e-10)  # shares of each regressor's sum of squares


@dataclass(frozen=True)
class Autoregression(Fit):
    coefficients: FloatArray  # of lags 1, 2, ...
    intercept: float  # in standard units
    location: float
    scale: float
    bic: float  # the least among the orders tried, in the series' units
    trained_on: int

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
        paths = _iterate(self.filled(x), self.coefficients[::-1].copy(), self.intercept, origins, horizon)
        return within_reach(self.location + self.scale * paths, x, origins, self.trained_on)

    def filled(self, x: FloatArray) -> FloatArray:
        """`x` in standard units, with the forecast in each gap."""
        z = (x - self.location) / self.scale
        if count_observed(z) < len(z):
            _predict(z, self.coefficients[::-1].copy(), self.intercept, len(z))
        return z


@vectorised_kernel
def _dot(left: FloatArray, right: FloatArray) -> float:
    total = 0.0
    for i in range(len(left)):
        total += left[i] * right[i]
    return total


@kernel
def _predict(z: FloatArray, oldest_first: FloatArray, intercept: float, start: int) -> FloatArray:
    """Forecast `z[start:]`, and put the forecast in each gap of `z`."""
    order = len(oldest_first)
    forecast = np.full(len(z) - start, np.nan)
    for t in range(len(z)):
        gap = np.isnan(z[t])
        if t < order:
            if gap:
                z[t] = z[t - 1] if t else 0.0
        elif gap or t >= start:
            value = intercept + _dot(oldest_first, z[t - order : t])
            if gap:
                z[t] = min(max(value, -FARTHEST), FARTHEST)
            if t >= start:
                forecast[t - start] = value
    return forecast


@kernel
def _iterate(z: FloatArray, oldest_first: FloatArray, intercept: float, origins: IntArray, horizon: int) -> FloatArray:
    """Forecasts by lead and origin, each of which joins the history of the next. `z` has no gaps."""
    order = len(oldest_first)
    forecasts, path = np.full((horizon, len(origins)), np.nan), np.empty(order + horizon)
    for i, origin in enumerate(origins):
        if origin < order:
            continue
        for j in range(order):
            path[j] = z[origin - order + j]
        for lead in range(horizon):
            forecasts[lead, i] = intercept + _dot(oldest_first, path[lead : lead + order])
            path[lead + order] = min(max(forecasts[lead, i], -FARTHEST), FARTHEST)
    return forecasts


@kernel
def _moments(z: FloatArray, missing: FloatArray, order: int) -> FloatArray:
    """The lower triangle of the cross-products of 1, the last level, `order - 1` earlier changes, and the change."""
    n = len(z)
    change, ones = np.zeros(n), np.ones(n - order)
    for t in range(1, n):
        change[t] = z[t] - z[t - 1]
    level = z[order - 1 : n - 1]
    moments = np.zeros((order + 2, order + 2))
    moments[0, 0], moments[1, 0], moments[1, 1] = n - order, _dot(ones, level), _dot(level, level)
    last = order + 1
    for offset in range(order):
        column = change[order - offset : n - offset]
        place = offset + 1 if offset else last
        moments[place, 0], moments[place, 1] = _dot(column, ones), _dot(column, level)
        # Along a diagonal, each product of lags differs from the one before by a term at each end.
        total = moments[last, place] = _dot(column, change[order:])
        for lag in range(1, order - offset):
            total += change[order - lag] * change[order - lag - offset] - change[n - lag] * change[n - lag - offset]
            moments[lag + offset + 1, lag + 1] = total
    row = np.ones(order + 2)
    for t in range(order, n):
        if np.isnan(missing[t]):
            row[1], row[last] = z[t - 1], change[t]
            for lag in range(1, order):
                row[lag + 1] = change[t - lag]
            for i in range(order + 2):
                for j in range(i + 1):
                    moments[i, j] -= row[i] * row[j]
    return moments


def _factor(moments: FloatArray, ridge: float) -> FloatArray:
    stack = moments[None].copy()
    if ridge:
        stack.flat[:: len(moments) + 1] *= 1 + ridge
    factorise(stack, _EXACT)
    return np.asarray(stack[0])


@kernel
def _best_order(gains: FloatArray, total: float, about_mean: float, rows: int) -> tuple[int, float]:
    """`gains` is the last row of the factor: what each regressor takes from the `total` sum of squares, as a root."""
    best, least_aicc, least_bic, explained = 0, np.inf, np.inf, 0.0
    for order in range(len(gains) - 1):
        explained += gains[order] ** 2
        squares, k = total - explained if order else about_mean, order + 2
        fit = rows * np.log(max(squares, _EXACT * total + 1e-300) / rows)
        aicc = fit + 2 * k * rows / (rows - k - 1)
        if aicc < least_aicc:
            best, least_aicc = order, aicc
        least_bic = min(least_bic, fit + k * np.log(rows))
    return best, least_bic


def _select_order(filled: FloatArray, z: FloatArray, longest: int, ridge: float) -> tuple[int, float]:
    """The order of least AICc, and the least BIC. One factorisation scores every order on the same rows."""
    moments, rows = _moments(filled, z, longest), count_observed(z[longest:])
    return _best_order(_factor(moments, ridge)[-1], moments[-1, -1], rows * variance(z[longest:]), rows)


def _least_squares(filled: FloatArray, z: FloatArray, order: int, ridge: float) -> tuple[float, FloatArray, bool]:
    """The intercept, the coefficients, and whether their residuals are as small as the normal equations say."""
    if order == 0:
        return 0.0, np.empty(0), True
    moments = _moments(filled, z, order)
    factor = _factor(moments, ridge)
    solution = factor[-1:, :-1].copy()
    back_substitute(factor, solution)
    intercept, level, *changes = solution[0].tolist()
    partial_sums = np.array([-1 - level, *changes, 0.0])
    coefficients = partial_sums[1:] - partial_sums[:-1]
    errors = observed(z[order:] - _predict(filled, coefficients[::-1].copy(), intercept, order))
    return intercept, coefficients, _dot(errors, errors) <= 1.01 * factor[-1, -1] ** 2 + 2 * _EXACT * moments[-1, -1]


def _longest_supported(train: FloatArray) -> int:
    """The longest lag that still sees two thirds of the changes. One that sees a constant stretch fits anything."""
    changes = (train[1:] != train[:-1]).nonzero()[0]
    return len(train) - 1 - int(changes[2 * len(changes) // 3]) if len(changes) else 0


def fit_ar(train: FloatArray, *, order: int | None = None) -> Autoregression:
    """Without `order`, every order up to a quarter of the observed values, and at most 400, is tried."""
    length = len(train)
    if order is None:
        train = train[launch(train) :]
    count = count_observed(train)
    if order is not None and count < 2 * whole_number("order", order, 0, 5 * MAX_ORDER) + 2:
        raise SeriesTooShort(f"order {order} needs {2 * order + 2} observed training values, got {count}; lower it")
    location, scale = location_and_scale(train)
    longest = min(count // 4, _longest_supported(train), MAX_ORDER) if order is None else int(order)
    if not scale or not longest or (order is None and count < 6):
        return Autoregression(np.zeros(0 if order is None else longest), 0.0, location, scale or 1.0, np.nan, length)
    z = (train - location) / scale
    # Dropping every row that touches a gap would leave none at long orders, so gaps take the fit's own forecasts.
    filled = bridged(z)
    for _ in range(_FILLINGS):
        for ridge in _RIDGES:
            chosen, bic = _select_order(filled, z, longest, ridge) if order is None else (longest, np.nan)
            intercept, coefficients, sound = _least_squares(filled, z, chosen, ridge)
            if sound:
                break
        if count == len(z):
            break
        filled = z.copy()
        _predict(filled, coefficients[::-1].copy(), intercept, len(z))
    bic += 2 * count_observed(z[longest:]) * math.log(scale)
    return Autoregression(coefficients, intercept, location, scale, bic, length)


def refit_ar(fit: Autoregression, train: FloatArray) -> Autoregression:
    return replace(fit_ar(train[launch(train) :], order=fit.order), trained_on=len(train))


MODEL = Model(fit_ar, "autoregression", "linear", refit=refit_ar)
