"""Ridge regression on Gaussian kernels, read as a sparse Gaussian process (Rasmussen and Williams 2006, chapter 8).

The fit is a plane plus bumps of unit width at a few hundred centres at most. The exponent takes its slopes from it and
the forecaster for chaos its forecasts.
"""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import inlined_kernel, kernel, vectorised_kernel
from predictability.numerics.ridge import RidgePath

_JITTER = 1e-6  # on the kernel's diagonal, since near centres make it singular
_FARTHEST_SQUARE = 80.0  # a bump is flat beyond this, at 4e-18; products of smaller values could be subnormal, and slow


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


def one_thread() -> AbstractContextManager[object]:
    """Inside this block BLAS keeps to one thread, as its last digits depend on how many it has."""
    if all(pool.num_threads == 1 for pool in _thread_pools().lib_controllers):
        return nullcontext()
    limit: AbstractContextManager[object] = _thread_pools().limit(limits=1)
    return limit


@kernel
def _farthest_points(columns: FloatArray, most: int, spacing: float) -> IntArray:
    size = columns.shape[1]
    nearest, squares, taken = np.full(size, np.inf), np.empty(size), np.empty(most, dtype=np.int64)
    row = size - 1
    for count in range(most):
        taken[count] = row
        for i in range(size):
            squares[i] = 0.0
        for c in range(len(columns)):
            latest = columns[c, row]
            for i in range(size):
                squares[i] += (columns[c, i] - latest) ** 2
        for i in range(size):
            nearest[i] = squares[i] if squares[i] < nearest[i] else nearest[i]
        widest = 0.0
        for i in range(size):
            if nearest[i] > widest:
                widest, row = nearest[i], i
        if widest <= spacing**2:
            return taken[: count + 1]
    return taken


def farthest_points(states: FloatArray, most: int, spacing: float) -> IntArray:
    """Rows that cover the states: from the last, each time the farthest from those taken, until all are this near."""
    return _farthest_points(np.ascontiguousarray(states.T), most, spacing)


@inlined_kernel
def bump(square: float) -> float:
    """exp(-square / 2) as a 64th power of its series, which unlike `exp` compiles to work on many values at once.

    It is compiled into each caller, and numba's cache does not notice that: after an edit here, delete the cache.
    """
    u = (square if square < _FARTHEST_SQUARE else _FARTHEST_SQUARE) * (-1 / 128)
    tail = 1 / 120 + u * (1 / 720 + u * (1 / 5040 + u * (1 / 40320)))
    height = 1 + u * (1 + u * (1 / 2 + u * (1 / 6 + u * (1 / 24 + u * tail))))
    height *= height
    height *= height
    height *= height
    height *= height
    height *= height
    return height * height


@vectorised_kernel
def _bumps(states: FloatArray, columns: FloatArray) -> FloatArray:
    heights = np.zeros((len(states), columns.shape[1]))
    for i in range(len(states)):
        for c in range(len(columns)):
            coordinate = states[i, c]
            for m in range(columns.shape[1]):
                heights[i, m] += (columns[c, m] - coordinate) ** 2
    every = heights.ravel()
    for place in range(len(every)):
        every[place] = bump(every[place])
    return heights


def bumps(states: FloatArray, centres: FloatArray) -> FloatArray:
    """exp(-|state - centre|² / 2), with a row for each state."""
    return _bumps(np.ascontiguousarray(states), np.ascontiguousarray(centres.T))


@dataclass(frozen=True)
class KernelBasis:
    """The columns of a kernel regression: first those of the plane, and then a bump at each centre."""

    centres: FloatArray

    @classmethod
    def covering(cls, states: FloatArray, most: int, spacing: float) -> "KernelBasis":
        """States are in widths of the kernel, and so is the spacing below which no more centres are needed."""
        return cls(states[farthest_points(states, most, spacing)])

    @classmethod
    def through(
        cls, states: FloatArray, target: FloatArray, most: int, ridge: float
    ) -> tuple["KernelBasis", FloatArray]:
        """A basis on up to `most` states, and the weights that pass through their targets, up to the ridge."""
        from scipy.linalg.lapack import dposv  # numpy has no solver for positive definite matrices; few callers need it

        rows = farthest_points(states, most, 1e-3)
        centres = states[rows]
        heights = bumps(centres, centres)
        heights.flat[:: len(rows) + 1] += ridge
        _, weights, failed = dposv(heights.T, target[rows], lower=True, overwrite_a=True)
        if failed:
            raise np.linalg.LinAlgError("the kernel's matrix is singular to rounding")
        return cls(centres), weights

    def fit(self, states: FloatArray, plane: FloatArray, target: FloatArray, ridges: FloatArray) -> RidgePath:
        flat, count = plane.shape[1], len(self.centres)
        penalty = np.eye(flat + count)
        penalty[flat:, flat:] = _JITTER * penalty[flat:, flat:] + bumps(self.centres, self.centres)
        return RidgePath([plane, bumps(states, self.centres)], target, penalty, ridges)

    def slopes(self, states: FloatArray, weights: FloatArray) -> FloatArray:
        """Entry [k, i, c] is the slope of the bumps along coordinate c at state i, under row k of the weights."""
        heights, weights = bumps(states, self.centres), weights[:, -len(self.centres) :]
        return heights @ (weights[:, :, None] * self.centres) - (weights @ heights.T)[:, :, None] * states
