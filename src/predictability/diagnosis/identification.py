"""Step 2: what the correlations of the differenced series say about p and q."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from predictability.diagnosis.correlation import MOST_LAGS, Z_95, Correlogram, correlogram
from predictability.forecast.arima.estimation import MAX_ORDER
from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import standardise

SCATTER_LAGS = 4
_CYCLES = 3  # of a season, over which correlations are shown
_TAIL_LEVEL = 0.01  # of the test that the lags beyond a cut-off are 0


@dataclass(frozen=True)
class Identification:
    correlogram: Correlogram
    pearson: tuple[float, ...]  # of each value with the one 1, 2, ... steps before
    p: int | None  # the lag after which the PACF cuts off, as that of AR(p) does; None if it tails off
    q: int | None  # the same for the ACF and MA(q)
    seasonal_p: int | None = None  # the same, in seasons
    seasonal_q: int | None = None


def lagged_pairs(x: FloatArray, lag: int) -> tuple[FloatArray, FloatArray]:
    """The earlier and the later value of each observed pair."""
    earlier, later = x[:-lag], x[lag:]
    both = ~(np.isnan(earlier) | np.isnan(later))
    return earlier[both], later[both]


def _pearson(earlier: FloatArray, later: FloatArray) -> float:
    if len(earlier) < 3 or not (np.ptp(earlier) and np.ptp(later)):
        return math.nan
    return float(np.mean(standardise(earlier) * standardise(later)))


def _cut_off(scores_beyond: Callable[[int], FloatArray]) -> int | None:
    """The first order whose next lag lies inside its band, and whose later lags together do not stand out."""
    for order in range(MAX_ORDER + 1):
        scores = observed(scores_beyond(order))
        if len(scores) and abs(scores[0]) < Z_95 and chdtrc(len(scores), scores @ scores) > _TAIL_LEVEL:
            return order
    return None


def _cut_offs(found: Correlogram, lags: slice) -> tuple[int | None, int | None]:
    """Of the PACF and the ACF at these lags."""
    error = found.band / Z_95
    partial, plain, squares = (found.pacf / error)[lags], (found.acf / error)[lags], found.acf[lags] ** 2
    # Bartlett's formula: the autocorrelations of MA(q) widen the errors of those beyond q.
    return (
        _cut_off(lambda order: partial[order:]),
        _cut_off(lambda order: plain[order:] / math.sqrt(1 + 2 * np.nansum(squares[:order]))),
    )


def identify(differenced: FloatArray, period: int = 1) -> Identification:
    """With a season, p and q are read from the lags in its first half, and P and Q from its multiples."""
    found = correlogram(differenced)
    pearson = tuple(_pearson(*lagged_pairs(differenced, lag)) for lag in range(1, SCATTER_LAGS + 1))
    if period == 1:
        return Identification(found, pearson, *_cut_offs(found, slice(None)))
    found = correlogram(differenced, max(len(found.acf), min(_CYCLES * period, len(observed(differenced)) // 2)))
    plain = _cut_offs(found, slice(min(max(period // 2, SCATTER_LAGS), period - 1, MOST_LAGS)))
    return Identification(found, pearson, *plain, *_cut_offs(found, slice(period - 1, None, period)))
