"""Two tests of whether a series, or its change, can be told from noise."""

import math

import numpy as np
from scipy.special import chdtrc

from predictability.numerics.arrays import FloatArray, gaps_as_zeros, observed
from predictability.numerics.autocovariance import lagged_products
from predictability.numerics.ranks import ranks
from predictability.numerics.summaries import standardise

_LEVEL = 0.005  # for the values, and again for their ranks
_MAX_LAG = 400
_DICKEY_FULLER = -3.5  # the 1% point for a regression with a constant, from 100 values on


def is_uncorrelated(x: FloatArray) -> bool:
    """Whether the values and their ranks pass for noise, at 1% in all. Spikes can mask all else in the values."""
    return _passes(x) and _passes(ranks(x))


def _passes(x: FloatArray) -> bool:
    """Whether neither a portmanteau test over the first 1, 2, 4, ... lags nor any single lag rejects.

    Each autocovariance is divided by the larger of its usual standard error and the one that allows for changing
    variance (Diebold 1986). The second alone is too small for sparse counts.
    """
    z, seen = gaps_as_zeros(standardise(x)), ~np.isnan(x)
    longest = min(int(seen.sum()) // 4, _MAX_LAG)
    if not z.any() or not longest:
        return True
    covariance, fourth, pairs = (lagged_products(values, longest)[1:] for values in (z, z**2, seen * 1.0))
    squares = covariance**2 / np.maximum(np.maximum(fourth, pairs), 1)
    lags = 2 ** np.arange(min(longest, 64).bit_length())
    together, alone = chdtrc(lags, np.cumsum(squares)[lags - 1]).min(), chdtrc(1, squares.max())
    return bool(min(together * len(lags), alone * longest) > _LEVEL / 2)


def reverts_to_its_mean(x: FloatArray) -> bool:
    """The Dickey-Fuller test, with White's standard error. The changes must be uncorrelated."""
    change = np.diff(x)
    level, change = standardise(x[:-1][~np.isnan(change)]), standardise(observed(change))
    slope = np.mean(level * change)
    spread = max(np.mean((level * (change - slope * level)) ** 2), 1 - slope**2)
    return bool(slope * math.sqrt(len(level)) < _DICKEY_FULLER * math.sqrt(max(spread, 0.0)))
