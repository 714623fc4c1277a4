"""Cholesky's factor of normal equations that may be singular, which LAPACK's refuses."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import vectorised_kernel


@vectorised_kernel
def factorise(stack: FloatArray, spanned: float) -> None:
    """Turn each matrix, of which the lower triangle is read, into its lower factor.

    A column that the earlier ones span, but for this share of its diagonal, becomes zeros.
    """
    size = np.uint64(stack.shape[1])
    upper, rest = np.zeros((size, size)), np.empty(size)  # along the rows of the transpose, loops are vectorised
    for m in range(len(stack)):
        for j in range(size):
            for i in range(j, size):
                rest[i] = stack[m, i, j]
            least, whole = spanned * rest[j], np.int64(j) // 4 * 4
            for k in range(0, whole, 4):
                a, b, c, d = upper[k, j], upper[k + 1, j], upper[k + 2, j], upper[k + 3, j]
                for i in range(j, size):
                    rest[i] -= a * upper[k, i] + b * upper[k + 1, i] + c * upper[k + 2, i] + d * upper[k + 3, i]
            for k in range(whole, np.int64(j)):
                a = upper[k, j]
                for i in range(j, size):
                    rest[i] -= a * upper[k, i]
            gain = 1 / math.sqrt(rest[j]) if rest[j] > least else 0.0
            for i in range(j, size):
                upper[j, i] = rest[i] * gain
        for i in range(size):
            for j in range(size):
                stack[m, i, j] = upper[j, i]


@vectorised_kernel
def back_substitute(factor: FloatArray, rows: FloatArray) -> None:
    """Replace each row by the vector that the transpose of the factor's leading part turns into it.

    A column of zeros gets the weight 0.
    """
    for i in range(rows.shape[1] - 1, -1, -1):
        for row in range(len(rows)):
            if rows[row, i]:
                rows[row, i] = value = rows[row, i] / factor[i, i] if factor[i, i] > 0 else 0.0
                for j in range(np.uint64(i)):
                    rows[row, j] -= value * factor[i, j]
