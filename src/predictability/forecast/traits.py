"""What kind of history a series has: zeros before a launch, and intermittent demand."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, count_observed

_CHANCE = 1e-3  # a first stretch of equal values that is less likely than this comes before the series proper
_SHORTEST_WAIT = 3  # values


def launch(x: FloatArray) -> int:
    """Where `x` begins in earnest: after a first constant stretch that is too long for chance, or else at 0."""
    if len(x) > 1 and abs(x[1] - x[0]) > 0:  # most series, at once
        return 0
    seen = np.flatnonzero(~np.isnan(x))
    if not len(seen):
        return 0
    resting = x[seen] == x[seen[0]]
    wait = int(resting.argmin())
    if wait < _SHORTEST_WAIT:
        return 0
    later = resting[wait:]
    edges = np.flatnonzero(np.diff(later, prepend=False, append=False))
    longest_rest = np.diff(edges)[::2].max(initial=0)  # a shop that closes every winter has not just opened
    share = (later.sum() + 1) / (len(later) + 2)
    if wait > 2 * longest_rest and wait * math.log(share) < math.log(_CHANCE):
        return int(seen[wait])
    return 0


def is_intermittent(x: FloatArray) -> bool:
    """Whether `x` is mostly zeros since its launch, and never negative."""
    lived = x[launch(x) :]
    zeros, count = np.count_nonzero(lived == 0), count_observed(lived)
    return bool(count / 2 < zeros < count and np.fmin.reduce(lived) == 0)


def bridged(x: FloatArray) -> FloatArray:
    """`x` with a straight line across each gap. It may be `x` itself."""
    if count_observed(x) == len(x):
        return x
    seen = ~np.isnan(x)
    return np.interp(np.arange(len(x)), np.flatnonzero(seen), x[seen])
