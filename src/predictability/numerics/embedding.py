"""Delay vectors, and the classical choices of their delay and dimension."""

import math
from collections.abc import Sequence

import numpy as np

from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, count_observed, observed, spread_evenly
from predictability.numerics.kernels import kernel
from predictability.numerics.neighbours import Library
from predictability.numerics.summaries import mean, quantiles, snap

MAX_DIMENSION = 10
MAX_DELAY = 100
# The choices below settle long before this many values, so they look at no more: the latest.
_SAMPLE = 20_000


@kernel
def _delay_vectors(x: FloatArray, lags: IntArray, times: IntArray) -> FloatArray:
    vectors = np.empty((len(times), len(lags)))
    for row in range(len(times)):
        for column in range(len(lags)):
            time = times[row] - lags[column]
            vectors[row, column] = x[time] if 0 <= time < len(x) else np.nan
    return vectors


def delay_vectors(x: FloatArray, lags: Sequence[int] | IntArray, times: IntArray) -> FloatArray:
    """One row a time t, holding `x[t - lag]` for each lag; or NaN where that lies outside `x`."""
    return _delay_vectors(np.ascontiguousarray(x), np.array(lags, dtype=np.int64), np.ascontiguousarray(times))


def is_complete(x: FloatArray, lags: Sequence[int] | IntArray) -> BoolArray:
    """For each time t, whether `x[t - lag]` is observed for every lag. A negative lag looks ahead."""
    first, stop = max(*lags, 0), len(x) + min(*lags, 0)
    complete = np.zeros(len(x), dtype=bool)
    if first < stop:
        complete[first:stop] = True
        if count_observed(x) < len(x):
            seen = ~np.isnan(x)
            for lag in lags:
                complete[first:stop] &= seen[first - lag : stop - lag]
    return complete


def complete_times(x: FloatArray, lags: Sequence[int] | IntArray) -> IntArray:
    return is_complete(x, lags).nonzero()[0]


@kernel
def _mutual_information(symbols: IntArray, bins: int, lag: int) -> float:
    """In nats, less the Miller-Madow bias. Symbol `bins` marks a gap."""
    joint = np.zeros((bins + 1, bins + 1))
    for t in range(lag, len(symbols)):
        joint[symbols[t - lag], symbols[t]] += 1
    rows, columns, total = np.zeros(bins), np.zeros(bins), 0.0
    for i in range(bins):
        for j in range(bins):
            rows[i] += joint[i, j]
            columns[j] += joint[i, j]
            total += joint[i, j]
    information, freedom = 0.0, 1
    for i in range(bins):
        freedom -= int(rows[i] > 0) + int(columns[i] > 0)
        for j in range(bins):
            if joint[i, j]:
                information += joint[i, j] * np.log(joint[i, j] * total / (rows[i] * columns[j]))
                freedom += 1
    return (information - freedom / 2) / total if total else 0.0


def mutual_information_delay(x: FloatArray) -> int:
    """The first minimum of the lagged mutual information (Fraser and Swinney 1986), or 1 if there is none.

    A map has none: its information decays straight into sampling noise, or dips only because it alternates between
    bands. So a series that is rough from one value to the next gets 1, and a minimum must be followed by a real rise.
    """
    z = snap(x[-_SAMPLE:])
    values, steps = observed(z), observed(z[1:] - z[:-1])
    if len(steps) < 20 or not values.any() or mean(steps**2) > 1:  # lag-one correlation under 0.5
        return 1
    bins = min(max(math.isqrt(len(values) // 10), 2), 32)
    edges = quantiles(values, np.arange(1, bins) / bins)
    symbols = np.where(np.isnan(z), bins, np.searchsorted(edges, z))
    noise = 3 * (bins - 1) / (np.sqrt(2) * len(values))  # three standard deviations under independence
    best, least = 1, np.inf
    for lag in range(1, min(MAX_DELAY, len(values) // 20) + 1):
        information = _mutual_information(symbols, bins, lag)
        if information < noise:
            break
        if information < least:
            best, least = lag, information
        elif information > 1.02 * least + noise:
            return best
    return 1


def false_neighbour_fraction(z: FloatArray, dimension: int, delay: int, probes: int = 500) -> float:
    """The share of nearest neighbours that part in one more dimension (Kennel, Brown and Abarbanel 1992).

    `z` is in standard units. The added coordinate is the next one in time. NaN if there are too few states.
    """
    lags = range(0, dimension * delay, delay)
    times = complete_times(z, [*lags, -delay])
    probed = spread_evenly(times, probes)
    found, distance = Library(delay_vectors(z, lags, times), times).nearest(
        delay_vectors(z, lags, probed), 1, skip_from=probed - delay, skip_to=probed + delay
    )
    paired = found[:, 0] >= 0
    if np.count_nonzero(paired) < 10:
        return np.nan
    near, parting = distance[:, 0][paired], np.abs(z[probed + delay] - z[found[:, 0] + delay])[paired]
    return np.count_nonzero((parting > 10 * near + 1e-8) | (np.hypot(near, parting) > 2)) / len(near)


def false_neighbour_dimension(x: FloatArray, delay: int) -> int:
    """The first dimension with under 1% false neighbours. Noise keeps some, so also stop when they cease to fall."""
    if not len(observed(x[-_SAMPLE:])):
        return 1
    z = snap(x[-_SAMPLE:])
    previous = np.inf
    for dimension in range(1, MAX_DIMENSION + 1):
        fraction = false_neighbour_fraction(z, dimension, delay)
        if fraction < 0.01:
            return dimension
        if np.isnan(fraction) or (previous < 0.5 and fraction > 0.8 * previous):
            return max(dimension - 1, 1)
        previous = fraction
    return MAX_DIMENSION
