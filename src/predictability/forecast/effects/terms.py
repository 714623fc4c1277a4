"""The terms of an additive model. Few of a term's columns are not 0 in any row, and only those are stored."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from predictability.numerics.arrays import BoolArray, FloatArray, IntArray

LEVEL_SLACK = 1e-6
_SLACK = 1e-2  # the ridge on a smooth term, so that the shapes that differences do not see have a prior too


@dataclass(frozen=True, eq=False)
class Term:
    """Row t has `values[k, t]` in column `columns[k, t]`. The weights' prior precision is a multiple of `penalty`."""

    columns: IntArray
    values: FloatArray
    penalty: FloatArray

    def __mul__(self, other: "Term") -> "Term":
        """The interaction: a copy of `other` for each column of this term."""
        shape = (-1, self.columns.shape[1])
        columns = self.columns[:, None] * len(other.penalty) + other.columns
        values = self.values[:, None] * other.values
        return Term(columns.reshape(shape), values.reshape(shape), np.asarray(np.kron(self.penalty, other.penalty)))

    def where(self, rows: BoolArray | FloatArray) -> "Term":
        return Term(self.columns, self.values * rows, self.penalty)

    def at(self, rows: IntArray) -> "Term":
        return Term(self.columns.take(rows, axis=1), self.values.take(rows, axis=1), self.penalty)


def linear(values: FloatArray | BoolArray) -> Term:
    return Term(np.zeros((1, len(values)), dtype=np.int64), values[None].astype(float), np.eye(1))


def factor(codes: IntArray, size: int) -> Term:
    """A column for each code. A negative code has none."""
    return Term(np.maximum(codes, 0)[None], (codes >= 0)[None].astype(float), np.eye(size))


def events(rows: IntArray, codes: IntArray, size: int, length: int) -> Term:
    """Like a factor, but a row may have any number of codes. Rows outside `length` are left out."""
    inside = np.flatnonzero((rows >= 0) & (rows < length))
    order = inside[rows[inside].argsort(kind="stable")]
    rows, codes = rows[order], codes[order]
    slots = np.arange(len(rows)) - rows.searchsorted(rows)
    columns = np.zeros((slots.max(initial=0) + 1, length), dtype=np.int64)
    values = np.zeros(columns.shape)
    columns[slots, rows], values[slots, rows] = codes, 1.0
    return Term(columns, values, np.eye(max(size, 1)))


@cache
def roughness(size: int, order: int, cyclic: bool = False, slack: float = _SLACK) -> FloatArray:
    """The sum of squared differences of neighbouring weights, as in P-splines (Eilers and Marx 1996)."""
    identity = np.eye(size)
    differences = np.diff(np.vstack([identity, identity[:order]]) if cyclic else identity, order, axis=0)
    return np.asarray(differences.T @ differences + slack * identity)


def spline(places: FloatArray, size: int, order: int = 0, cyclic: bool = False) -> Term:
    """Straight pieces between the knots 0 to `size - 1`, and if it is cyclic from the last to the first."""
    lower = np.floor(places).astype(np.int64)
    above = places - lower
    if not above.any():
        return Term(lower[None] % size, np.ones((1, len(places))), roughness(size, order, cyclic))
    return Term(np.array([lower, lower + 1]) % size, np.array([1 - above, above]), roughness(size, order, cyclic))


def cycle(phases: FloatArray, size: int, order: int = 0) -> Term:
    """A spline of a phase from 0 to 1."""
    return spline((phases * size).round(6), size, order, cyclic=True)
