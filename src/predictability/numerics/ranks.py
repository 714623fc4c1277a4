"""A series by the order of its values alone."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.summaries import snap


@lru_cache(maxsize=8)
def _normal_quantiles(count: int) -> FloatArray:
    quantile = NormalDist().inv_cdf
    return np.array([quantile(rank / (count + 1)) for rank in range(1, count + 1)])


def _by_order(x: FloatArray, ladder: FloatArray) -> FloatArray:
    """Give the observed values the rungs of `ladder` in their order. Equal values share the mean of theirs."""
    seen, placed = ~np.isnan(x), x.copy()
    _, level, ties = np.unique(snap(x[seen]), return_inverse=True, return_counts=True)
    placed[seen] = (np.add.reduceat(ladder, np.cumsum(ties) - ties) / ties)[level]
    return placed


def ranks(x: FloatArray) -> FloatArray:
    """From 0, with the gaps of `x`."""
    return _by_order(x, np.arange(np.count_nonzero(~np.isnan(x)), dtype=np.float64))


def normal_scores(x: FloatArray) -> FloatArray:
    """The increasing function of `x` that is most nearly standard normal (van der Waerden's), with its gaps."""
    return _by_order(x, _normal_quantiles(int(np.count_nonzero(~np.isnan(x)))))
