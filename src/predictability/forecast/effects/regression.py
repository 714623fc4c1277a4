"""A robust additive model in which the data set each term's prior, so that a useless term shrinks to nothing.

The priors maximise the evidence, by MacKay's (1992) fixed point. Errors that persist make a slow term look more certain
than it is, so each term meets the noise that there is at its own pace.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from predictability.forecast.effects.terms import LEVEL_SLACK, Term
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros
from predictability.numerics.kernels import kernel
from predictability.numerics.persistence import inflation, persistence
from predictability.numerics.summaries import mean, median

_ROUNDS = 3  # of weighing the rows
_UPDATES = 2  # of the priors in each round
_HUBER = 1.5  # mean errors, beyond which an error counts by its size and not by its square
_MOST_PERSISTENCE = 0.95
_JUMP, _LEAST_JUMP = 4.0, 0.2  # of the level: in median steps, and in standard deviations of the series
_RIDGES = (1e-7, 1e9)  # the least keeps the equations solvable, and the most leaves nothing of a term


@kernel
def _moments(columns: IntArray, values: FloatArray, weights: FloatArray, size: int) -> FloatArray:
    moments = np.zeros((size, size))
    places, entries = np.empty(len(columns), dtype=np.uint64), np.empty(len(columns))
    for t in range(len(weights)):
        count = 0
        for k in range(len(columns) if weights[t] else 0):
            if values[k, t]:
                places[count], entries[count] = columns[k, t], values[k, t]
                count += 1
        for i in range(count):
            row, weighted = moments[places[i]], weights[t] * entries[i]
            for j in range(i):
                row[places[j]] += weighted * entries[j]
            row[places[i]] += weighted * entries[i] / 2
    return moments


@kernel
def _products(columns: IntArray, values: FloatArray, target: FloatArray, size: int) -> FloatArray:
    products = np.zeros(size)
    for k in range(len(columns)):
        for t in range(len(target)):
            products[np.uint64(columns[k, t])] += values[k, t] * target[t]
    return products


@kernel
def _fitted(columns: IntArray, values: FloatArray, coefficients: FloatArray) -> FloatArray:
    fitted = np.zeros(columns.shape[1])
    for k in range(len(columns)):
        for t in range(len(fitted)):
            fitted[t] += values[k, t] * coefficients[np.uint64(columns[k, t])]
    return fitted


@kernel
def _pace(columns: IntArray, values: FloatArray, rows: int, size: int) -> float:
    """The correlation of a term's row with the one before it, about the mean row."""
    sums, squares, products = np.zeros(size), 0.0, 0.0
    for k in range(len(columns)):
        for t in range(1, rows):
            sums[columns[k, t]] += values[k, t]
            squares += values[k, t] ** 2
            for j in range(len(columns)):
                products += values[k, t] * values[j, t - 1] * (columns[k, t] == columns[j, t - 1])
    centre = 0.0
    for total in sums:
        centre += total**2 / max(rows - 1, 1)
    return min(max((products - centre) / (squares - centre + 1e-12), 0.0), 1.0)


class Design:
    def __init__(self, terms: Sequence[Term]) -> None:
        self.penalties = [term.penalty for term in terms]
        self.edges = np.cumsum([0, *map(len, self.penalties)])
        self.size = int(self.edges[-1])
        self.columns = np.concatenate([term.columns + edge for term, edge in zip(terms, self.edges, strict=False)])
        self.values = np.concatenate([term.values for term in terms])
        self.slots = np.cumsum([0, *(len(term.columns) for term in terms)])

    def fitted(self, coefficients: FloatArray) -> FloatArray:
        return _fitted(self.columns, self.values, coefficients)

    def paces(self, rows: int) -> FloatArray:
        slots = map(slice, self.slots, self.slots[1:])
        return np.array([_pace(self.columns[own], self.values[own], rows, self.size) for own in slots])


@dataclass(frozen=True, eq=False)
class Solution:
    coefficients: FloatArray
    residuals: FloatArray
    freedoms: FloatArray  # the effective number of parameters of each term
    ridges: FloatArray
    weights: FloatArray  # of the rows


class Equations:
    """The normal equations of the first rows of a design, at these weights."""

    def __init__(self, design: Design, weights: FloatArray) -> None:
        self.design, self.weights = design, weights
        half = _moments(design.columns, design.values, weights, design.size)
        self._moments = half + half.T
        self._blocks = list(map(slice, design.edges, design.edges[1:]))

    def factor(self, ridges: FloatArray) -> FloatArray:
        matrix = self._moments.copy()
        for block, penalty, ridge in zip(self._blocks, self.design.penalties, ridges, strict=True):
            matrix[block, block] += ridge * penalty
        matrix.flat[:: len(matrix) + 1] *= 1 + 1e-11  # terms overlap, and rounding must not make that indefinite
        return np.asarray(lapack.dpotrf(matrix.T, lower=True, overwrite_a=True)[0])

    def solve(self, factor: FloatArray, target: FloatArray) -> FloatArray:
        design = self.design
        products = _products(design.columns, design.values, self.weights * gaps_as_zeros(target), design.size)
        return np.asarray(lapack.dpotrs(factor, products, lower=True)[0])

    def freedoms_and_sizes(
        self, factor: FloatArray, ridges: FloatArray, coefficients: FloatArray
    ) -> tuple[FloatArray, FloatArray]:
        """Of each term: how many parameters it has in effect, and how large they are by its penalty."""
        root = lapack.dtrtri(factor, lower=True)[0]
        freedoms, sizes = np.empty((2, len(ridges)))
        for k, (block, penalty) in enumerate(zip(self._blocks, self.design.penalties, strict=True)):
            own = root[block.start :, block]
            freedoms[k] = len(penalty) - ridges[k] * np.vdot(own.T @ own, penalty)
            sizes[k] = coefficients[block] @ penalty @ coefficients[block]
        return np.maximum(freedoms, 0.0), sizes


def _allowing_jumps(level: FloatArray) -> FloatArray:
    """The penalty of a random walk, in which a jump costs no more than the largest ordinary step.

    Otherwise a collapse would be shared between the level and the season, and be replayed a year later.
    """
    steps, identity = np.abs(np.diff(level)), np.eye(len(level))
    weights = 1 / np.maximum(steps / max(_JUMP * median(steps), _LEAST_JUMP), 1.0) ** 2
    differences = np.diff(identity, axis=0)
    return np.asarray(differences.T * weights @ differences + LEVEL_SLACK * identity)


def fit_additive(
    equations: Equations,
    target: FloatArray,
    robust: bool = True,
    ridges: FloatArray | None = None,
    rounds: int = _ROUNDS,
) -> Solution:
    """`target` has a spread of about 1. The weights of `equations` are 0 at its gaps. The first term is the level."""
    design, prior = equations.design, equations.weights
    ridges = np.ones(len(design.penalties)) if ridges is None else ridges
    paces = design.paces(len(target))
    for done in range(1, rounds + 1):
        for _ in range(_UPDATES):
            factor = equations.factor(ridges)
            coefficients = equations.solve(factor, target)
            freedoms, sizes = equations.freedoms_and_sizes(factor, ridges, coefficients)
            residuals = target - design.fitted(coefficients)[: len(target)]
            weighted = gaps_as_zeros(residuals) * np.sqrt(equations.weights)
            squares = weighted @ weighted + 1e-20
            noise = squares / max(prior.sum() - freedoms.sum(), 1.0)
            persisting = paces * min(persistence(weighted), _MOST_PERSISTENCE)
            level = coefficients[: design.edges[1]]
            design.penalties[0] = _allowing_jumps(level)
            sizes[0] = level @ design.penalties[0] @ level
            ridges = np.clip(noise * inflation(persisting) * (freedoms + 1e-9) / (sizes + 1e-300), *_RIDGES)
        if robust and done < rounds:
            limit = _HUBER * mean(np.abs(residuals)) + 1e-12
            equations = Equations(design, prior * limit / np.fmax(np.abs(residuals), limit))
    coefficients = equations.solve(equations.factor(ridges), target)
    residuals = target - design.fitted(coefficients)[: len(target)]
    return Solution(coefficients, residuals, freedoms, ridges, equations.weights)
