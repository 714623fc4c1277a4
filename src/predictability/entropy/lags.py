"""Which earlier values a quantity depends on, in any way: alone, or only as a pair."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc

from predictability.numerics.arrays import FloatArray, spread_evenly
from predictability.numerics.kernels import kernel

Bins = NDArray[np.uint8]

_FINE, _COARSE = 16, 4  # equally full bins for one candidate, and for each of a pair
_CLIPPED = 0.01  # share of each tail, so that a few spikes do not choose the lags
_CHANCE = 3e-5  # for each of some hundred candidates
_PIECES = 8  # of the broken line that stands for one candidate's effect
_FEWEST_ROWS, _MOST_ROWS = 4, 10  # for each piece of each candidate
_NEEDED = 0.05  # share by which the unexplained variance must grow without a candidate
_RIDGE = 1e-6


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


def indispensable(candidates: FloatArray, values: FloatArray) -> list[int]:
    """The rows of `candidates` that a sum of one curve for each cannot do without, the most needed first.

    Taken one by one, a lag can look telling only because it follows from another. Here all the others are allowed for.
    """
    terms = len(candidates) * _PIECES
    rows = spread_evenly(np.flatnonzero(~np.isnan(candidates).any(axis=0)), _MOST_ROWS * terms)
    if len(rows) < _FEWEST_ROWS * terms:
        return []
    knots = np.quantile(values[rows], np.arange(_PIECES) / _PIECES)
    hinges = np.maximum(candidates[:, None, rows], knots[:, None]).reshape(terms, -1)
    hinges -= hinges.mean(axis=1, keepdims=True)
    target = values[rows] - values[rows].mean()
    covariance = np.linalg.inv(hinges @ hinges.T + _RIDGE * np.eye(terms))
    weights = covariance @ (hinges @ target)
    unexplained = float(np.square(target - weights @ hinges).sum())
    curves = np.arange(terms).reshape(-1, _PIECES)
    lost = np.array([weights[one] @ np.linalg.solve(covariance[np.ix_(one, one)], weights[one]) for one in curves])
    return [int(row) for row in np.argsort(-lost) if lost[row] > _NEEDED * unexplained]
