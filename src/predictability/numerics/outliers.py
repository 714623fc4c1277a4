"""The one rule for how far from its expected value an outlier lies."""

import numpy as np

from predictability.numerics.arrays import FloatArray, observed

_BULK = 0.9  # of the departures; unlike their median, this is not 0 for sparse counts
_FAR = 3.0  # times the bulk: 4.9 standard deviations of Gaussian noise, which it passes once in a million values


def outlier_limit(departures: FloatArray) -> float:
    """The size beyond which a departure is an outlier. Infinite if nearly all are 0: the rest are the series."""
    sizes = np.sort(np.abs(observed(departures)))
    bulk = float(sizes[int(_BULK * (len(sizes) - 1))]) if len(sizes) else 0.0
    return _FAR * bulk or np.inf
