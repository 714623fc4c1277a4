"""Which earlier values a quantity depends on, in any way: alone, or only as a pair."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel

Bins = NDArray[np.uint8]

_FINE, _COARSE = 16, 4  # equally full bins for one candidate, and for each of a pair
_CLIPPED = 0.01  # share of each tail, so that a few spikes do not choose the lags
_CHANCE = 3e-5  # for each of some hundred candidates


def in_bins(values: FloatArray) -> Bins:
    edges = np.nanquantile(values, np.arange(1, _FINE) / _FINE)
    return np.searchsorted(edges, values).astype(np.uint8)


@kernel
def _explained(bins: Bins, z: FloatArray) -> FloatArray:
    """The sum of squares between the cells of each pair of rows of `bins`, and on the diagonal of each row alone."""
    explained = np.zeros((len(bins), len(bins)))
    coarse = bins // np.uint8(_FINE // _COARSE)
    sums, counts = np.empty(_FINE), np.empty(_FINE, dtype=np.int64)
    for i in range(len(bins)):
        for j in range(i + 1):
            sums[:], counts[:] = 0.0, 0
            for t in range(len(z)):
                cell = np.uint64(bins[i, t] if i == j else coarse[i, t] * _COARSE + coarse[j, t])
                sums[cell] += z[t]
                counts[cell] += 1
            for k in range(_FINE):
                explained[i, j] += sums[k] ** 2 / max(counts[k], 1)
    return explained


def most_telling(bins: Bins, values: FloatArray, chosen: list[int]) -> list[int]:
    """The one or two rows of `bins`, besides those `chosen`, with which `values` vary most. None if that is chance."""
    clipped = np.clip(values, *np.quantile(values, [_CLIPPED, 1 - _CLIPPED]))
    if not np.ptp(clipped):
        return []
    explained = _explained(np.ascontiguousarray(bins), (clipped - clipped.mean()) / clipped.std())
    explained[np.ix_(chosen, chosen)] = 0
    pair = np.unravel_index(explained.argmax(), explained.shape)
    return sorted({int(row) for row in pair} - set(chosen)) if chdtrc(_FINE - 1, explained[pair]) < _CHANCE else []
