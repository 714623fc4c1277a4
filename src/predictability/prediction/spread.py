"""The distribution around a point forecast, from the model's held-out errors.

Their size follows the forecast's level, the phase of the season and the lead. What is left is their shape.
"""

import math
from functools import cache

import numpy as np
from scipy.special import stdtrit

from predictability.forecast.held_out import lean
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros, observed
from predictability.numerics.persistence import independent
from predictability.numerics.summaries import mean, quantiles
from predictability.prediction.distribution import SHARES, Distribution

_POWERS = np.linspace(0, 1, 5)  # of the level, with which errors may grow: 0.5 for counts, and 1 for ratios
_LEAST_LEVEL = 0.05  # of the mean level, added to each
_RECENCY = 2.0  # the latest error weighs e to this power times the earliest
_NEIGHBOURS = 1.25  # leads within this ratio share their errors
_TAIL_ERRORS = 1.5  # with so many errors beyond a quantile, they count as much as Student's t
_MEAN_SIZE = math.sqrt(2 / math.pi)  # of a standard normal value
_MOST_FREEDOM = 100


def _row_means(sizes: FloatArray) -> FloatArray:
    seen = ~np.isnan(sizes)
    return np.asarray(sizes.sum(axis=-1, where=seen) / np.maximum(seen.sum(axis=-1), 1) + 1e-300)


def _power(sizes: FloatArray, levels: FloatArray, count: float) -> float:
    """The mean of the powers, each by Laplace's likelihood of `count` errors."""
    logs = np.log(levels) + 0 * sizes
    logs -= _row_means(logs)[:, None]
    misfits = np.log(_row_means(sizes * np.exp(-_POWERS[:, None, None] * logs))).mean(axis=1)
    weights = np.exp(count * (misfits.min() - misfits))
    return float(weights @ _POWERS / weights.sum())


def _by_phase(sizes: FloatArray, targets: IntArray, period: int) -> FloatArray:
    """The mean size in each phase, shrunk to 1 by the share of their differences that is chance."""
    seen = ~np.isnan(sizes)
    times, place = np.unique(targets[seen], return_inverse=True)
    each = np.bincount(place, (sizes / _row_means(sizes)[:, None])[seen]) / np.bincount(place)
    counts = np.bincount(times % period, minlength=period)
    means = np.bincount(times % period, each, period) / np.maximum(counts, 1)
    phases = np.count_nonzero(counts)
    if len(each) <= phases or not each.any():
        return np.ones(period)
    noise = np.square(each - means[times % period]).sum() / (len(each) - phases)
    signal = max((counts @ np.square(means - mean(each)) - (phases - 1) * noise) / len(each), 0.0)
    trust = counts * signal / (counts * signal + noise + 1e-300)
    return np.asarray(np.maximum(1 + trust * (means / mean(each) - 1), 1e-3))


def _by_lead(sizes: FloatArray, horizon: int) -> FloatArray:
    """The mean size, with the latest counting most. It never falls, and runs on as a power of the lead."""
    weights = ~np.isnan(sizes) * np.exp(np.linspace(0, _RECENCY, sizes.shape[1]))
    totals = np.pad([(weights * gaps_as_zeros(sizes)).sum(axis=1), weights.sum(axis=1)], ((0, 0), (1, 0))).cumsum(
        axis=1
    )
    measured, leads = len(sizes), np.arange(1, len(sizes) + 1)
    reach = np.minimum((leads * (_NEIGHBOURS - 1)).astype(np.int64), measured - leads)
    sums, counts = totals[:, leads + reach] - totals[:, leads - 1 - reach]
    means = np.where(counts > 1e-9, sums / np.maximum(counts, 1e-9), totals[0, -1] / totals[1, -1])
    means, third, power = np.maximum.accumulate(means), measured // 3, 0.5
    if measured > 2 and means[third] > 0:
        power = min(math.log(means[-1] / means[third]) / math.log(measured / (third + 1)), 1.0)
    return np.append(means, means[-1] * (np.arange(measured + 1, horizon + 1) / measured) ** power)


@cache
def _student(freedom: int) -> FloatArray:
    return np.asarray(stdtrit(freedom, SHARES) / _MEAN_SIZE)


def _shape(standard: FloatArray, targets: int, freedom: float) -> FloatArray:
    """Quantiles about the median: between the errors' own and Student's, by how many errors lie beyond each."""
    own = quantiles(standard, SHARES)
    own -= own[len(own) // 2]
    own *= mean(np.abs(standard)) / (mean(np.abs(standard - np.median(standard))) or 1.0)
    beyond = targets * np.minimum(SHARES, 1 - SHARES)
    trust = beyond / (beyond + _TAIL_ERRORS)
    student = _student(min(max(round(freedom), 2), _MOST_FREEDOM))
    return np.asarray(np.sort(trust * own + (1 - trust) * np.where(np.abs(own) > np.abs(student), own, student)))


def around(
    point: FloatArray,
    errors: FloatArray,
    forecasts: FloatArray,
    origins: IntArray,
    end: int,
    period: int,
    amounts: bool,
) -> Distribution:
    """`errors` and their `forecasts` are by lead and origin. Only `amounts`, which are never negative, have a level."""
    horizon, medians = len(point), lean(errors)
    errors, targets = errors - medians, origins + np.arange(len(errors))[:, None]
    counts, scale = independent(errors), np.ones(horizon)
    distinct = len(np.unique(targets[~np.isnan(errors)]))
    if amounts and (least := _LEAST_LEVEL * mean(np.abs(forecasts).ravel())) > 0:
        levels = np.abs(forecasts) + least
        power = _power(np.abs(errors), levels, float(counts.mean()))
        errors, scale = errors / levels**power, (np.abs(point) + least) ** power
    if period > 1:
        phases = _by_phase(np.abs(errors), targets, period)
        errors, scale = errors / phases[targets % period], scale * phases[(end + np.arange(horizon)) % period]
    sizes = _by_lead(np.abs(errors), horizon)
    standard = errors / (sizes[: len(errors), None] + 1e-300)
    shape = _shape(observed(standard.ravel()), distinct, float(counts.mean()))
    centre = point + medians[:, 0].take(np.arange(horizon), mode="clip")
    return Distribution(centre + np.outer(shape, scale * sizes), standard)
