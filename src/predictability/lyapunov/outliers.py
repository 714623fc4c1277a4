"""Isolated outliers. Each looks like a leap of the state, and would raise the exponent."""

import numpy as np

from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.outliers import outlier_limit
from predictability.numerics.summaries import standardise

_SIXTH_DIFFERENCE = np.array([-1, 6, -15, 20, -15, 6, -1]) / 20  # a value less the quintic through its neighbours
_REACH = 3
_RARE = 50  # values to an outlier; what comes more often belongs to the dynamics
_LEAST = 0.1  # standard deviations; a smaller outlier does no harm
_ALONE = 0.2  # share of its difference that may remain around it, once the outlier's part is taken out


def without_outliers(x: FloatArray) -> FloatArray:
    """`x` with gaps in their place."""
    outliers = np.concatenate([_off_the_curve(x), _out_of_range(x)])
    if not len(outliers):
        return x
    cleaned = x.copy()
    cleaned[outliers] = np.nan
    return cleaned


def _out_of_range(x: FloatArray) -> IntArray:
    """The few values that lie farther outside the range of the others than that range is wide."""
    values = np.sort(observed(x))
    few = len(values) // _RARE + 1
    low, high = values[few], values[-1 - few]
    if low == high:
        return np.empty(0, dtype=np.int64)
    lowest, highest = values[values >= 2 * low - high][0], values[values <= 2 * high - low][-1]
    return np.flatnonzero((x < 2 * lowest - highest) | (x > 2 * highest - lowest))


def _off_the_curve(x: FloatArray) -> IntArray:
    """The values that alone break an otherwise smooth curve."""
    differences = np.convolve(standardise(x), _SIXTH_DIFFERENCE, "valid")
    far = np.flatnonzero(np.abs(differences[_REACH:-_REACH]) > max(outlier_limit(differences), _LEAST)) + _REACH
    around = differences[far[:, None] + np.arange(-_REACH, _REACH + 1)]
    remaining = np.abs(around - differences[far, None] * _SIXTH_DIFFERENCE).max(axis=1)
    alone: IntArray = far[remaining < _ALONE * np.abs(differences[far])]
    return alone + _REACH if len(alone) <= len(x) // _RARE else alone[:0]
