"""Iterating a kernel regression, once for each member of an ensemble. Each origin is worked out by itself."""

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernel_regression import bump
from predictability.numerics.kernels import vectorised_kernel


@vectorised_kernel
def iterate(
    starts: FloatArray,
    shocks: FloatArray,
    axes: FloatArray,
    centres: FloatArray,
    weights: FloatArray,
    limits: tuple[float, float, float, float],
) -> FloatArray:
    """Entry [i, k, h] is the map's value h + 1 steps from the window `starts[i]`, for member k, with its shocks so far.

    Windows hold the oldest value first, and `axes` turn them into states. `centres` has a row for each coordinate.
    `limits` are the intercept, the least and greatest value, and the variance among the members at which they have
    lost track. From there on the entries are NaN.
    """
    intercept, low, high, lost = limits
    (members, steps), window = shocks.shape, starts.shape[1]
    result = np.full((len(starts), members, steps), np.nan)
    paths, squares = np.empty((members, window + steps)), np.empty(len(weights))
    for i in range(len(starts)):
        for k in range(members):
            for j in range(window):
                paths[k, j] = starts[i, j]
        recent_variance = 0.0
        for h in range(steps):
            total = total_square = 0.0
            for k in range(members):
                past, value = paths[k, h : h + window], intercept
                for m in range(len(squares)):
                    squares[m] = 0.0
                for c in range(len(axes)):
                    coordinate = 0.0
                    for j in range(window):
                        coordinate += axes[c, j] * past[j]
                    for m in range(len(squares)):
                        squares[m] += (centres[c, m] - coordinate) ** 2
                for m in range(len(squares)):
                    value += weights[m] * bump(squares[m])
                result[i, k, h] = value = min(max(value, low), high)
                paths[k, window + h] = value = value + shocks[k, h]
                total += value
                total_square += value * value
            variance = total_square / members - (total / members) ** 2
            recent_variance += (variance - recent_variance) / (2 * window + 8)
            if recent_variance > lost:
                break
    return result
