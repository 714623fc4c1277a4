"""Differential entropy from the distances between neighbours (Kozachenko and Leonenko 1987)."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import digamma

from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.neighbours import Library

_FEWEST_NEAR, _MOST_NEAR = 12, 40  # states whose next values stand for the distribution of this one's
_RANK = 3  # of the neighbour whose distance measures the density
_FINEST = 2.0**-32  # standard deviations; less is rounding
_RIDGE = 1e-9  # of the neighbourhood's spread, for coordinates that repeat each other


def _entropy(distances: FloatArray, others: int) -> float:
    return float(np.log(2 * np.maximum(distances, _FINEST)).mean() + digamma(others + 1) - digamma(_RANK))


def marginal_entropy(values: FloatArray) -> float:
    """Of the observed values, in nats."""
    ordered = np.sort(observed(values))
    padded = np.pad(ordered, _RANK, constant_values=(-np.inf, np.inf))
    distances = np.abs(sliding_window_view(padded, len(ordered)) - ordered)
    reach = np.maximum(distances[: _RANK + 1], distances[_RANK:]).min(axis=0)
    return _entropy(reach, len(ordered) - 1)


def conditional_entropy(
    values: FloatArray, states: FloatArray, queries: IntArray, apart: int
) -> tuple[float, FloatArray]:
    """The entropy of a value given its state, over the rows `queries`; and how far each lies from its neighbours'.

    Each neighbourhood is first sheared so that its values do not slope with the state. That keeps volumes, and removes
    the bias of plain neighbours under strong dependence (Gao, Ver Steeg and Galstyan 2015). Rows within `apart` of a
    query share values with it, and are no neighbours.
    """
    count = min(max(math.isqrt(len(states)), _FEWEST_NEAR), _MOST_NEAR)
    library = Library(states, np.arange(len(states)))
    near, _ = library.nearest(states[queries], count, skip_from=queries - apart, skip_to=queries + apart)
    offsets, rises = states[near] - states[queries, None], values[near] - values[queries, None]
    centred = offsets - np.full((1, count), 1 / count) @ offsets
    across = centred.transpose(0, 2, 1)
    spread = across @ centred
    ridge = _RIDGE * np.trace(spread, axis1=1, axis2=2) + _FINEST**2
    slopes = np.linalg.solve(spread + ridge[:, None, None] * np.eye(states.shape[1]), across @ rises[..., None])
    level = rises - (offsets @ slopes)[..., 0]
    return _entropy(np.sort(np.abs(level))[:, _RANK - 1], count), -level.mean(axis=1)
