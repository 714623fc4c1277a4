"""Spikes, told from level shifts and seasonal peaks by the earlier values alone.

A value is a spike if it lies far outside the range of the last few values and of those a season or two before. So
the second value at a new level is none, nor is a peak that came last season too.
"""

import numpy as np

from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import mean

_RECENT = 3  # values
_FAR = 5.0  # usual steps; Gaussian noise goes so far beyond the recent range once in millions of values
_MEMORY = 30  # values over which the usual step is averaged
_FEWEST_STEPS = 8
_SPIKE, _SHIFT = 1, 2
_TURNING = -0.15  # mean product of the signs of successive steps: -1/3 for noise, and 0 for a random walk


@kernel
def _despiked(x: FloatArray, periods: IntArray, far: float) -> FloatArray:
    cleaned, usual, steps = x.copy(), 0.0, 0
    first_cycle = periods[0] + _RECENT if len(periods) else 0
    for t in range(_RECENT, len(x)):
        low, high = np.inf, -np.inf
        for lag in range(1, _RECENT + 1):
            if not np.isnan(x[t - lag]):
                low, high = min(low, x[t - lag]), max(high, x[t - lag])
        step = abs(x[t] - cleaned[t - 1])
        for period in periods:
            for before in range(t - period, max(t - 3 * period, 0), -period):
                # That season's value as it was, and as it would be from today's level.
                moved = x[before] + cleaned[t - 1] - cleaned[before - 1]
                if not np.isnan(moved):
                    low, high = min(low, x[before], moved), max(high, x[before], moved)
        if np.isnan(step):
            continue
        if steps >= _FEWEST_STEPS and t >= first_cycle and usual > 0:
            if x[t] > high + far * usual:
                cleaned[t] = min(high, max(cleaned[t - 1], cleaned[t - 2], cleaned[t - 3]) + far * usual)
            elif x[t] < low - far * usual:
                cleaned[t] = max(low, min(cleaned[t - 1], cleaned[t - 2], cleaned[t - 3]) - far * usual)
            step = min(step, far * usual)
        steps += 1
        usual += (step - usual) / min(steps, _MEMORY)
    return cleaned


def without_spikes(x: FloatArray, periods: Periods) -> FloatArray:
    """`x` with each spike moved to the edge of the range that was to be expected."""
    return _despiked(x, np.array(periods, dtype=np.int64), _FAR)


@kernel
def _fates(x: FloatArray, cleaned: FloatArray) -> IntArray:
    fates = np.zeros(len(x), dtype=np.int64)
    for t in range(len(x) - 1):
        jump, step = x[t] - cleaned[t], x[t + 1] - x[t]
        if abs(jump) > 0 and not np.isnan(step):
            came_back = abs(x[t + 1] - cleaned[t]) < abs(step) and step * jump < 0
            fates[t] = _SPIKE if came_back else _SHIFT
    return fates


def spike_times(x: FloatArray, periods: Periods) -> tuple[IntArray, IntArray]:
    """The far values after which the series came back, and those at which it stayed."""
    fates = _fates(x, without_spikes(x, periods))
    return (fates == _SPIKE).nonzero()[0], (fates == _SHIFT).nonzero()[0]


def jumps_revert(x: FloatArray, periods: Periods) -> bool:
    """Whether a far value is likelier a spike than a new level: by those seen so far, or else by the small steps."""
    spikes, shifts = spike_times(x, periods)
    if len(spikes) != len(shifts):
        return len(spikes) > len(shifts)
    y = x[periods[0] :] - x[: -periods[0]] if periods else x
    signs = np.sign(y[1:] - y[:-1])
    return mean(signs[1:] * signs[:-1]) < _TURNING - 1e-9
