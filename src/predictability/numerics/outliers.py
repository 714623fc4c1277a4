"""The one rule for how far from its expected value an outlier lies."""

import numpy as np

from predictability.numerics.arrays import FloatArray

_BULK = 0.9  # of the departures; unlike their median, this is not 0 for sparse counts
_FAR = 3.0  # times the bulk: 4.9 standard deviations of Gaussian noise, which it passes once in a million values


def outlier_limits(departures: FloatArray) -> FloatArray:
    """By row, the size beyond which a departure is an outlier. Infinite if nearly all are 0."""
    sizes = np.sort(np.abs(departures))
    last = np.maximum(np.count_nonzero(~np.isnan(sizes), axis=1) - 1, 0)
    bulk = sizes[np.arange(len(sizes)), (_BULK * last).astype(np.int64)]
    return np.where(bulk > 0, _FAR * bulk, np.inf)


def outlier_limit(departures: FloatArray) -> float:
    return float(outlier_limits(departures[None])[0]) if len(departures) else np.inf
