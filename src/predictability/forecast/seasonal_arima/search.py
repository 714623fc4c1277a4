"""The orders of a seasonal ARIMA model: differences by tests, and the rest by a stepwise search on AICc."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from predictability.forecast.arima.differencing import KPSS_CRITICAL, kpss_statistic
from predictability.forecast.arima.model import aicc
from predictability.forecast.seasonal_arima.likelihood import MAX_ORDER, estimate, residuals
from predictability.numerics.arrays import FloatArray, IntArray

Orders = tuple[int, ...]  # p and q of each factor in turn, and then 1 for a constant or 0

_EDGE = 0.99  # of a partial autocorrelation
_TOLERANCE = 0.02  # in twice the log likelihood: by then the forecasts have settled
_MOST_SEASONAL = 1  # order of a seasonal factor in the search
_REFITTED = 2  # best candidates that are fitted exactly
_EXACT_WORK = 1_000_000  # values times the length of the state, up to which the exact likelihood is maximised
_ROUNDING = 1e-9  # a spread below this, in units of the series' size, is a constant


@dataclass(frozen=True, eq=False)
class Estimate:
    factors: IntArray
    point: FloatArray
    constant: bool
    loglik: float
    aicc: float


def plain_differences(w: FloatArray, most: int) -> int:
    d = 0
    while d < most and len(w) > 4 and np.ptp(w) > _ROUNDING and kpss_statistic(w) > KPSS_CRITICAL:
        w, d = np.diff(w), d + 1
    return d


def _scored(w: FloatArray, factors: IntArray, point: FloatArray, constant: bool, squares: float) -> Estimate:
    loglik = -math.inf
    if squares < math.inf:
        loglik = -len(w) / 2 * math.log(2 * math.pi * math.e * (squares / len(w) + _ROUNDING**2))
    return Estimate(factors, point, constant, loglik, round(aicc(loglik, len(point) + constant, len(w)), 4))


def _fit(w: FloatArray, factors: IntArray, point: FloatArray, constant: bool, exact: bool) -> Estimate:
    bounds = np.empty((2, len(point)))
    bounds[0], bounds[1] = -_EDGE, _EDGE
    bounds[:, -1] = (-np.inf, np.inf) if constant else 0.0
    return _scored(w, factors, point, constant, estimate((w, factors, exact), point, bounds, _TOLERANCE))


def conditional_fit(w: FloatArray, lags: tuple[int, ...], orders: Orders) -> Estimate:
    factors = np.array([(lag, orders[2 * i], orders[2 * i + 1]) for i, lag in enumerate(lags)], dtype=np.int64)
    point = np.zeros(sum(orders[:-1]) + 1)
    if orders[-1]:
        point[-1] = w.sum() / len(w)
    return _fit(w, factors, point, bool(orders[-1]), exact=False)


def _affordable(w: FloatArray, start: Estimate) -> bool:
    return bool(len(w) * start.factors[-1, 0] <= _EXACT_WORK)


def exact_fit(w: FloatArray, start: Estimate) -> Estimate:
    return _fit(w, start.factors, start.point.copy(), start.constant, exact=True) if _affordable(w, start) else start


def refit(w: FloatArray, like: Estimate) -> Estimate:
    """From zero coefficients, since a search that began at those of `like` could stop before it forgot them."""
    orders = (*like.factors[:, 1:].ravel().tolist(), int(like.constant))
    return exact_fit(w, conditional_fit(w, tuple(like.factors[:, 0].tolist()), orders))


def _exact_score(w: FloatArray, start: Estimate) -> float:
    if not _affordable(w, start):
        return start.aicc
    squares = residuals((w, start.factors, True), start.point, np.empty(len(w)))
    return _scored(w, start.factors, start.point, start.constant, squares).aicc


def _neighbours(orders: Orders, least: Orders, most: Orders) -> Iterator[Orders]:
    """One order or the constant changed by one, or p and q together."""
    moves: list[tuple[tuple[int, int], ...]] = [((place, step),) for step in (-1, 1) for place in range(len(orders))]
    moves += [((0, first), (1, second)) for first in (-1, 1) for second in (-1, 1)]
    for move in moves:
        moved = list(orders)
        for place, step in move:
            moved[place] += step
        if all(low <= order <= high for low, order, high in zip(least, moved, most, strict=True)):
            yield tuple(moved)


def walk(w: FloatArray, lags: tuple[int, ...], least: Orders, most: Orders) -> list[tuple[float, Estimate]]:
    """The AICc and the conditional fit of each model tried, on the way to one that has no better neighbour."""
    starts = [(*(p, q) * len(lags), most[-1]) for p, q in ((0, 0), (0, 1), (1, 0), (1, 1))]
    tried: dict[Orders, tuple[float, Estimate]] = {}

    def score(orders: Orders) -> float:
        if orders not in tried:
            fit = conditional_fit(w, lags, orders)
            tried[orders] = _exact_score(w, fit), fit
        return tried[orders][0]

    best = min((tuple(map(max, least, map(min, orders, most))) for orders in starts), key=score)
    while better := next((orders for orders in _neighbours(best, least, most) if score(orders) < score(best)), None):
        best = better
    return list(tried.values())


def search(w: FloatArray, lags: tuple[int, ...], constant: bool) -> Estimate:
    """The best model of the differenced series `w`, with a factor at each of `lags`, of which the first is 1."""
    most = (*[min(MAX_ORDER, len(w) // 6)] * 2, *[_MOST_SEASONAL] * 2 * (len(lags) - 1), int(constant))
    leaders = sorted(walk(w, lags, (0,) * len(most), most), key=lambda tried: tried[0])[:_REFITTED]
    return min((exact_fit(w, fit) for _, fit in leaders), key=lambda fit: fit.aicc)
