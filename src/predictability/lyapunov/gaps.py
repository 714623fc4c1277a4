"""Making the most of a series with gaps. A state needs a whole window, so one gap costs many states."""

import numpy as np

from predictability.numerics.arrays import FloatArray, count_observed, observed, spread_evenly
from predictability.numerics.embedding import complete_times, delay_vectors

_SIDE = 3
_LONGEST = 3
# A bridge is accurate if its RMS error is under either share: of the standard deviation, or of the RMS step.
_OF_SPREAD, _OF_STEP = 0.05, 0.6


def trim_gaps(x: FloatArray) -> FloatArray:
    """`x` from its first observed value to its last, if it has any."""
    known = ~np.isnan(x)
    return x[known.argmax() : len(x) - known[::-1].argmax()] if known.any() else x


def densest_stretch(z: FloatArray, length: int) -> FloatArray:
    """The `length` consecutive values with the fewest gaps, and of those the latest."""
    if len(z) <= length:
        return z
    gaps = np.concatenate([[0], np.cumsum(np.isnan(z[::-1]))])
    stop = len(z) - int(np.argmin(gaps[length:] - gaps[:-length]))
    return z[stop - length : stop]


def bridge_short_gaps(z: FloatArray) -> FloatArray:
    """Fill gaps of up to three values by a polynomial through the three observed values on each side.

    Each arrangement of those six values is first tried where the answer is known, and used only if it is accurate
    there. So a well-sampled flow is bridged, and a map or noise is left as it is. `z` is in standard units.
    """
    if count_observed(z) == len(z):
        return z
    known, missing = np.flatnonzero(~np.isnan(z)), np.flatnonzero(np.isnan(z))
    after = np.searchsorted(known, missing)
    inside = (after >= _SIDE) & (after <= len(known) - _SIDE)
    missing, after = missing[inside], after[inside]
    lags = missing[:, None] - known[after[:, None] + np.arange(-_SIDE, _SIDE)]
    short = (lags[:, _SIDE - 1] - lags[:, _SIDE] <= _LONGEST + 1) & (np.abs(lags).max(axis=1) <= 2 * _SIDE)
    if not short.any():
        return z
    arrangements, kinds = np.unique(lags[short], axis=0, return_inverse=True)
    bridged, sample = z.copy(), densest_stretch(z, 5000)
    steps = observed(np.diff(sample))
    tolerance = max(_OF_SPREAD, _OF_STEP * np.sqrt(np.sum(steps**2) / max(len(steps), 1)))
    for kind, nodes in enumerate(arrangements):
        weights = np.array([np.prod([other / (other - node) for other in nodes if other != node]) for node in nodes])
        trials = spread_evenly(complete_times(sample, [0, *nodes]), 500)
        errors = np.sum(delay_vectors(sample, nodes, trials) * weights, axis=1) - sample[trials]
        if len(trials) >= 20 and np.sqrt(np.mean(errors**2)) < tolerance:
            times = missing[short][kinds.ravel() == kind]
            bridged[times] = np.sum(delay_vectors(z, nodes, times) * weights, axis=1)
    return bridged
