"""The part of each value that is uncorrelated with the values before it."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, gaps_as_zeros, observed
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.kernels import kernel, vectorised_kernel
from predictability.surrogates import seasonal_means

_LONGEST_MEMORY = 400  # steps: a year of days, or two weeks of hours
_VALUES_PER_LAG = 4
_PENALTY = 3.0  # for each lag. Akaike's 2 admits too many by chance (Broersen 2000)
_LEAST_COMPLETE = 0.2  # share of the values that must have no gap within the memory
_SLIGHT = 0.02  # share of the variance of the steps
_ROUNDING = 1e-20  # of the variance


@vectorised_kernel
def _reflection(forward: FloatArray, backward: FloatArray) -> tuple[float, int]:
    """Burg's partial correlation, and the number of pairs without a gap that it rests on."""
    product, squares, count = 0.0, 0.0, 0
    for t in range(len(forward)):
        both = forward[t] * backward[t]
        seen = not math.isnan(both)
        product += both if seen else 0.0
        squares += forward[t] ** 2 + backward[t] ** 2 if seen else 0.0
        count += seen
    return (2 * product / squares if squares > _ROUNDING * count else 0.0), count


@kernel
def _reflect(forward: FloatArray, backward: FloatArray, reflection: float) -> None:
    for t in range(len(forward)):
        forward[t], backward[t] = forward[t] - reflection * backward[t], backward[t] - reflection * forward[t]


def _burg(z: FloatArray) -> tuple[FloatArray, float]:
    """A standardised series through Burg's filter, NaN where its memory holds a gap; and the nats that fitting hid.

    The filter leaves the entropy rate as it is. For a Gaussian series the variance of its output is that of the
    Kolmogorov-Szegő formula, the geometric mean of the spectrum.
    """
    forward, backward = z.copy(), z.copy()
    total = np.count_nonzero(~np.isnan(z))
    best, least, log_variance, optimism = (z, 0.0), 0.0, 0.0, 0.0
    for lag in range(1, _LONGEST_MEMORY + 1):
        reflection, count = _reflection(forward[lag:], backward[:-lag])
        if count < max(_VALUES_PER_LAG * lag, _LEAST_COMPLETE * total):
            break
        _reflect(forward[lag:], backward[:-lag], reflection)
        forward[lag - 1] = np.nan
        log_variance += math.log(max(1 - reflection**2, _ROUNDING))
        optimism += 1 / count
        if (criterion := log_variance + _PENALTY * optimism) < least:
            best, least = (forward.copy(), optimism / 2), criterion
    return best


def _period(z: FloatArray) -> int | None:
    """That whose means by phase explain most of the steps, if they pay for their number."""
    steps = np.diff(z)
    count = len(observed(steps))
    products = lagged_products(gaps_as_zeros(steps - np.nanmean(steps)), len(steps) - 1)
    periods = np.arange(2, min(_LONGEST_MEMORY, count // _VALUES_PER_LAG) + 1)
    if not products[0]:
        return None
    explained = np.array([2 * products[::period].sum() / products[0] - 1 for period in periods]) * periods / len(steps)
    criterion = np.log(np.maximum(1 - explained, _ROUNDING**0.5)) + _PENALTY * periods / count
    return int(periods[criterion.argmin()]) if criterion.min() < -_SLIGHT else None


def whiten(z: FloatArray) -> tuple[FloatArray, float]:
    """The innovations of a standardised series, and the nats that fitting hid.

    A filter remembers only a few cycles of a long season. So one that never changes is taken out first.
    """
    filtered = [_burg(z)]
    if period := _period(z):
        innovations, optimism = _burg(z - seasonal_means(z[None], period)[0])
        filtered.append((innovations, optimism - math.log(1 - period / len(observed(z))) / 2))
    return min(filtered, key=lambda one: np.nanmean(one[0] ** 2) * math.exp(2 * _PENALTY * one[1]))
