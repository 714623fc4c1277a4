"""Simple exponential smoothing, of a series or of each phase of its season."""

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel


@kernel
def smoothed(x: FloatArray, rate: float, period: int) -> FloatArray:
    """Entry t is the level of the earlier values in t's phase: their mean at first, and then smoothed at `rate`.

    It runs one cycle past the end of `x`, and is NaN before a phase's first value.
    """
    levels, counts = np.full(len(x) + period, np.nan), np.zeros(period)
    for t in range(len(x)):
        level, phase = levels[t], t % period if period > 1 else 0
        if not np.isnan(x[t]):
            counts[phase] += 1
            level = x[t] if counts[phase] == 1 else level + (x[t] - level) * max(rate, 1 / counts[phase])
        levels[t + period] = level
    return levels
