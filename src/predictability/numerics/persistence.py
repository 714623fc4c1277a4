"""Values that follow their neighbours tell less than as many independent ones."""

from typing import TypeVar

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel

Number = TypeVar("Number", float, FloatArray)


def persistence(values: FloatArray) -> float:
    """The correlation of neighbours, about 0, if it is positive."""
    squares = float(values @ values)
    return max(float(values[1:] @ values[:-1]) / squares, 0.0) if squares else 0.0


def inflation(correlation: Number) -> Number:
    """Of the variance of a mean, in an autoregression."""
    return (1 + correlation) / (1 - correlation)


@kernel
def independent(values: FloatArray) -> FloatArray:
    """How many independent values each row is worth, by the correlation of its neighbours about its mean."""
    counts = np.zeros(len(values))
    for i, row in enumerate(values):
        count, total = 0, 0.0
        for value in row:
            if not np.isnan(value):
                count, total = count + 1, total + value
        squares, products, last = 1e-300, 0.0, 0.0
        for value in row:
            if not np.isnan(value):
                centred = value - total / count
                squares, products, last = squares + centred**2, products + centred * last, centred
        correlation = max(products / squares, 0.0) if squares > 1e-300 else 1.0
        counts[i] = min(max(count * (1 - correlation) / (1 + correlation), 1.0), count)
    return counts
