"""Ridge regression at several ridges at once, and the evidence for each.

The *evidence* for a fit is its log marginal likelihood, up to a constant that depends on the number of rows alone. So
it compares any fits of the same values, and charges each for its flexibility.
"""

import math
from collections.abc import Sequence

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.cholesky import back_substitute, factorise
from predictability.numerics.kernels import kernel, vectorised_kernel

_ROUNDING = 1e-13  # times the rows, on the diagonal of the moments, which rounding could leave indefinite


@vectorised_kernel
def _centre(table: FloatArray) -> FloatArray:
    """Take its mean from each column, and return the means."""
    means = np.zeros(table.shape[1])
    for i in range(len(table)):
        for j in range(len(means)):
            means[j] += table[i, j]
    for j in range(len(means)):
        means[j] /= len(table)
    for i in range(len(table)):
        for j in range(len(means)):
            table[i, j] -= means[j]
    return means


@kernel
def _penalised(moments: FloatArray, penalty: FloatArray, ridges: FloatArray, rounding: float) -> FloatArray:
    """Lower triangles: of the moments plus the penalty at each ridge, and last of the penalty alone."""
    size = len(penalty)
    stack = np.empty((len(ridges) + 1, size + 1, size + 1))
    for r in range(len(stack)):
        share, ridge = (1.0, ridges[r]) if r < len(ridges) else (0.0, 1.0)
        for i in range(size + 1):
            for j in range(i + 1):
                stack[r, i, j] = share * moments[i, j] + (ridge * penalty[i, j] if i < size else 0.0)
            stack[r, i, i] += share * rounding
    return stack


@kernel
def _evidence(factors: FloatArray, ridges: FloatArray, rows: int, fewest: int) -> FloatArray:
    size = factors.shape[1] - 1
    evidence = np.empty((len(ridges), size + 1 - fewest))
    for r in range(len(ridges)):
        misfit = 0.0
        for k in range(size, fewest - 1, -1):
            misfit += factors[r, size, k] ** 2
            evidence[r, k - fewest] = -(rows - 1) / 2 * math.log(misfit)
        charge, product = 0.0, 1.0
        for k in range(size):
            product *= factors[r, k, k] / (math.sqrt(ridges[r]) * factors[-1, k, k])
            if k + 1 >= fewest or product > 1e100:
                charge, product = charge + math.log(product), 1.0
            if k + 1 >= fewest:
                evidence[r, k + 1 - fewest] -= charge
    return evidence


class RidgePath:
    """A regression with a free intercept on the columns of several blocks, at each of several ridges.

    The weights have the prior precision `ridge * penalty`, relative to the noise. All that is needed comes from one
    Cholesky factor of the moments, to which the target is joined as the last column.
    """

    def __init__(
        self, blocks: Sequence[FloatArray], target: FloatArray, penalty: FloatArray, ridges: FloatArray
    ) -> None:
        self.ridges = ridges
        self._table = np.ascontiguousarray(np.concatenate([*blocks, target[:, None]], axis=1))
        self._means = _centre(self._table)
        self._factors = _penalised(self._table.T @ self._table, penalty, ridges, _ROUNDING * len(target))
        factorise(self._factors, 0.0)
        evidence = self.evidence(len(penalty))[:, 0]
        self.likeliest = int(evidence.argmax())  # the index of the ridge
        self.most_evidence = float(evidence[self.likeliest])

    def evidence(self, fewest: int = 0) -> FloatArray:
        """Entry [r, k] is the evidence at ridge r for the first `fewest + k` columns alone, up to all of them."""
        return _evidence(self._factors, self.ridges, len(self._table), fewest)

    def noise(self, ridge: int) -> float:
        """The standard deviation of what the fit cannot explain, at the ridge with this index."""
        return float(self._factors[ridge, -1, -1]) / math.sqrt(len(self._table) - 1)

    def _solved(self, ridge: int, rows: FloatArray) -> FloatArray:
        solutions = rows.copy()
        back_substitute(self._factors[ridge], solutions)
        return solutions

    def weights(self, ridge: int) -> FloatArray:
        return np.asarray(self._solved(ridge, self._factors[ridge, -1:, :-1])[0])

    def intercept(self, weights: FloatArray) -> float:
        return float(self._means[-1] - self._means[:-1] @ weights)

    def deviations(self, ridge: int, normals: FloatArray) -> FloatArray:
        """Turn rows of standard normal values into draws of the weights' errors from their posterior."""
        return self.noise(ridge) * self._solved(ridge, normals)

    def residuals(self, ridge: int) -> FloatArray:
        return self._table[:, -1] - self._table[:, :-1] @ self.weights(ridge)

    def leverages(self, ridge: int) -> FloatArray:
        whitened = self._table[:, :-1] @ self._solved(ridge, np.eye(len(self._means) - 1)).T
        return np.asarray(np.vecdot(whitened, whitened) + 1 / len(whitened))

    def held_out_errors(self, ridge: int) -> FloatArray:
        """The error at each row of a fit to all the others."""
        return self.residuals(ridge) / np.maximum(1 - self.leverages(ridge), 1e-9)


def fit_linear(design: FloatArray, target: FloatArray, ridges: FloatArray) -> RidgePath:
    return RidgePath([design], target, np.eye(design.shape[1]), ridges)
