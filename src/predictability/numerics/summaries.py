"""The centre and spread of a series, and its standard units.

An assessment takes hundreds of these, and on a short series numpy's own cost several times their arithmetic.
"""

import math

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.numerics.kernels import kernel, vectorised_kernel

_GRID = 2.0**32  # points to a standard deviation


@vectorised_kernel
def _location_and_scale(x: FloatArray) -> tuple[float, float]:
    low, high, count = np.inf, -np.inf, 0
    for t in range(len(x)):
        low = x[t] if x[t] < low else low
        high = x[t] if x[t] > high else high
        count += not math.isnan(x[t])
    if not high > low:
        return (low, 0.0) if count else (np.nan, np.nan)
    # Squares of raw values could overflow or lose a large offset's digits, so these are shares of the range.
    span, total, squares = high - low, 0.0, 0.0
    for t in range(len(x)):
        total += 0.0 if math.isnan(x[t]) else (x[t] - low) / span
    centre = total / count
    for t in range(len(x)):
        squares += 0.0 if math.isnan(x[t]) else ((x[t] - low) / span - centre) ** 2
    return low + span * centre, span * math.sqrt(squares / count)


def location_and_scale(x: FloatArray) -> tuple[float, float]:
    """Mean and standard deviation of the observed values, or NaN if there are none. A constant has scale 0."""
    return _location_and_scale(np.ascontiguousarray(x, dtype=np.float64))


def mean(x: FloatArray) -> float:
    return location_and_scale(x)[0]


def variance(x: FloatArray) -> float:
    return location_and_scale(x)[1] ** 2


@kernel
def middles(rows: FloatArray) -> FloatArray:
    """The median of the observed values of each sorted row, or NaN."""
    medians = np.empty(len(rows))
    for i in range(len(rows)):
        count = rows.shape[1]
        while count and math.isnan(rows[i, count - 1]):
            count -= 1
        medians[i] = (rows[i, (count - 1) // 2] + rows[i, count // 2]) / 2 if count else np.nan
    return medians


def median(x: FloatArray) -> float:
    """Of the observed values, or NaN."""
    return float(middles(np.sort(x)[None])[0])


def quantiles(values: FloatArray, shares: FloatArray) -> FloatArray:
    """Of values without gaps, interpolated linearly."""
    return np.interp(shares * (len(values) - 1), np.arange(len(values)), np.sort(values))


def standardise(x: FloatArray) -> FloatArray:
    """`x` at mean 0 and standard deviation 1, with its gaps. A constant becomes zeros."""
    location, scale = location_and_scale(x)
    return (x - location) / (scale or 1.0)


@kernel
def _on_grid(x: FloatArray, location: float, scale: float) -> FloatArray:
    z = np.empty(len(x))
    for t in range(len(x)):
        z[t] = np.rint((x[t] - location) / scale * _GRID) / _GRID
    return z


def on_grid(x: FloatArray, location: float = 0.0, scale: float = 1.0) -> FloatArray:
    """`x` in these standard units, on a binary grid of about 2e-10.

    Rounding differs with the units of a series and would decide between tied neighbours. On the grid it cannot.
    """
    return _on_grid(np.ascontiguousarray(x, dtype=np.float64), location, scale or 1.0)


def snap(x: FloatArray, reference: FloatArray | None = None) -> FloatArray:
    """`x` on the grid, in standard units of `reference`: by default itself."""
    return on_grid(x, *location_and_scale(x if reference is None else reference))
