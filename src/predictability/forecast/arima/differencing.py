"""How often to difference: the KPSS test (Kwiatkowski, Phillips, Schmidt and Shin 1992), repeated."""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray, observed
from predictability.numerics.summaries import standardise

KPSS_CRITICAL = 0.463  # of level stationarity, at 5%
MAX_DIFFERENCES = 2


def kpss_lag(length: int) -> int:
    return int(3 * math.sqrt(length) / 13)


def kpss_statistic(values: FloatArray) -> float:
    """The level KPSS statistic with Bartlett weights, of values that have no gaps and are not all equal."""
    centred, width = standardise(values), kpss_lag(len(values)) + 1
    sums = centred.cumsum()
    # Bartlett's long-run variance is the mean square of moving sums, which costs the same at any lag.
    padded = np.concatenate([np.zeros(width), sums, np.full(width - 1, sums[-1])])
    moving = padded[width:] - padded[:-width]
    return float(width * np.square(sums).sum() / (len(values) * np.square(moving).sum()))


def from_first_run(x: FloatArray, d: int) -> FloatArray:
    """`x` from its first `d` adjacent observed values, which fix the level and slope. Empty if there are none."""
    seen = ~np.isnan(x)
    starts = seen[:-1] & seen[1:] if d == 2 else seen
    return x[starts.argmax() :] if starts.any() else x[:0]


def divided_differences(x: FloatArray, d: int) -> FloatArray:
    """The differences of order `d` of the observed values, per step of time, so that gaps do not inflate them."""
    times = (~np.isnan(x)).nonzero()[0]
    values = x[times]
    for order in range(1, d + 1):
        values = (values[1:] - values[:-1]) / ((times[order:] - times[:-order]) / order)
    return values


def is_polynomial(x: FloatArray, degree: int) -> bool:
    """Whether `x` is constant after `degree` differences, up to the rounding of its values."""
    rounding = 4 * degree * np.spacing(np.fmax.reduce(np.abs(x))) * 2**degree
    return bool(np.ptp(divided_differences(x, degree)) <= rounding)


def choose_differences(x: FloatArray) -> tuple[int, bool]:
    """The order of differencing, and whether it leaves a constant. `x` must have an observed value."""
    values, d = observed(x), 0
    while not is_polynomial(x, d):
        if d == MAX_DIFFERENCES or np.ptp(values) == 0 or kpss_statistic(values) <= KPSS_CRITICAL:
            return d, False
        if d and len(observed(from_first_run(x, 2))) < 4:
            return d, False
        values, d = np.diff(values), d + 1
    return d, True
