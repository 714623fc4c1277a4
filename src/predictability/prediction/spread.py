"""The distribution around a point forecast, from the model's held-out errors.

Their size follows the forecast's level, the phase of the season, the lead and the latest errors. What is left is their
shape, whose tails widen as Student's do with the doubt about that size.
"""

import math
from functools import cache

import numpy as np
from scipy.special import stdtrit

from predictability.forecast.held_out import lean
from predictability.forecast.smoothing import smoothed
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed
from predictability.numerics.outliers import outlier_limits
from predictability.numerics.persistence import independent
from predictability.numerics.summaries import mean, quantiles, variance
from predictability.prediction.distribution import MIDDLE, SCORES, SHARES, Distribution

_POWERS = np.linspace(0, 1, 5)  # of the level, with which errors may grow: 0.5 for counts, and 1 for ratios
_LEAST_LEVEL = 0.05  # of the mean level, added to each
_LATEST = 12  # origins
_TAIL_ERRORS = 1.5  # with so many errors beyond a quantile, they count as much as a normal distribution
_NORMAL = SCORES / math.sqrt(2 / math.pi)  # in units of its mean size
_STRETCHES = 8  # of the origins, between which the size is seen to drift
_FREEDOMS = (4, 200)


def _sizes(errors: FloatArray) -> FloatArray:
    """An outlier belongs in the tail of the shape, and must not widen the middle."""
    return np.minimum(np.abs(errors), outlier_limits(errors)[:, None])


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
    """The mean size. It never falls, and runs on as a power of the lead."""
    measured, seen = len(sizes), ~np.isnan(sizes).all(axis=1)
    means = np.where(seen, _row_means(sizes), mean(sizes.ravel()))
    means, third, power = np.maximum.accumulate(means), measured // 3, 0.5
    if measured > 2 and means[third] > 0:
        power = min(math.log(means[-1] / means[third]) / math.log(measured / (third + 1)), 1.0)
    return np.append(means, means[-1] * (np.arange(measured + 1, horizon + 1) / measured) ** power)


def _lately(sizes: FloatArray) -> FloatArray:
    """At each origin and at the end: the latest standard sizes, to the power by which they foretell the next."""
    recent = (smoothed(np.append(1.0, sizes), 1 / _LATEST, 1)[1:] + _LEAST_LEVEL) / (1 + _LEAST_LEVEL)
    return recent ** _power(sizes[None], recent[None, :-1], count_observed(sizes))


def _freedom(standard: FloatArray, count: float, targets: int) -> int:
    """The size to come is in doubt as it rests on `count` independent errors, and as it has drifted.

    The logarithm of a size with v degrees of freedom has the variance 1 / 2v.
    """
    sizes = _row_means(_sizes(standard).T)[~np.isnan(standard).all(axis=0)]
    stretches = np.array_split(sizes, min(_STRETCHES, len(sizes)))
    drift = np.inf
    if len(sizes) > 1:
        by_chance = variance(sizes) / (mean(sizes) ** 2 + 1e-300) / len(stretches[-1])
        drift = max(np.log([stretch.mean() + 1e-9 for stretch in stretches]).var(ddof=1) - by_chance / 2, 0.0)
    least, most = _FREEDOMS
    least = min(max(targets, 2), least)
    return round(float(np.clip(1 / (1 / max(count, 1) + 2 * drift), least, most)))


@cache
def _widening(freedom: int) -> FloatArray:
    """Student's quantiles over the normal ones."""
    return np.asarray(stdtrit(freedom, SHARES) / np.where(SCORES, SCORES, 1.0))


def _shape(standard: FloatArray, count: float) -> FloatArray:
    """Quantiles about the median: between the errors' own and normal ones, by how many errors lie beyond each."""
    own = quantiles(observed(standard.ravel()), SHARES)
    beyond = count * np.minimum(SHARES, 1 - SHARES)
    trust = beyond / (beyond + _TAIL_ERRORS)
    return np.sort(trust * (own - own[MIDDLE]) + (1 - trust) * _NORMAL)


def _skew(errors: FloatArray) -> FloatArray:
    """By lead, how far the median lies from the mean that most models forecast. A bias of both would not last."""
    medians = lean(errors)
    from_mean = medians - _row_means(errors)[:, None]
    return np.clip(from_mean, np.minimum(medians, 0), np.maximum(medians, 0))


def around(
    point: FloatArray,
    errors: FloatArray,
    forecasts: FloatArray,
    origins: IntArray,
    end: int,
    period: int,
    amounts: bool,
    literal: bool,
) -> Distribution:
    """`errors` and their `forecasts` are by lead and origin. Only `amounts`, which are never negative, have a level.

    A `literal` point, such as the last value, stays the median.
    """
    horizon, skew = len(point), _skew(errors) * (not literal)
    errors, targets = errors - skew, origins + np.arange(len(errors))[:, None]
    count, scale = float(independent(errors).mean()), np.ones(horizon)
    if amounts and (least := _LEAST_LEVEL * mean(np.abs(forecasts).ravel())) > 0:
        levels = np.abs(forecasts) + least
        power = _power(_sizes(errors), levels, count)
        errors, scale = errors / levels**power, (np.abs(point) + least) ** power
    if period > 1:
        phases = _by_phase(np.abs(errors), targets, period)
        errors, scale = errors / phases[targets % period], scale * phases[(end + np.arange(horizon)) % period]
    sizes = _by_lead(_sizes(errors), horizon)
    standard = errors / (sizes[: len(errors), None] + 1e-300)
    lately = _lately(_sizes(standard[:1])[0])
    freedom = _freedom(standard, count, len(np.unique(targets[~np.isnan(errors)])))
    shape = _shape(standard / lately[:-1], count) * _widening(freedom)
    centre = point + skew[:, 0].take(np.arange(horizon), mode="clip")
    return Distribution(centre + np.outer(shape, scale * sizes * lately[-1]), standard)
