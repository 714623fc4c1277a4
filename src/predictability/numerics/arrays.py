"""What a series is: a one-dimensional float array in which NaN marks a gap."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike, NDArray

from predictability.errors import PredictabilityError
from predictability.timeline.indexed import place_indexed
from predictability.timeline.times import Times

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]
BoolArray = NDArray[np.bool_]

MAX_LENGTH = 50_000_000


def as_series(values: ArrayLike, name: str = "x") -> FloatArray:
    """As `as_floats`, but a pandas or xarray object with dates is put in their order, with missing dates as gaps."""
    return as_timed_series(values, name)[0]


def as_timed_series(values: ArrayLike, name: str = "x") -> tuple[FloatArray, Times | None]:
    """`as_series`, and the times of its grid if `values` has dates."""
    x = as_floats(values, name)
    placement = place_indexed(values, name)
    if placement is None:
        return x, None
    return placement.spread(x), placement.times


def as_floats(values: ArrayLike, name: str = "x") -> FloatArray:
    """`values` by position, as the one array type that kernels are compiled for. Callers must not write to it."""
    if hasattr(values, "__len__") and getattr(values, "ndim", 1) and len(values) > MAX_LENGTH:  # type: ignore[arg-type]
        raise PredictabilityError(f"{name} is longer than the limit of {MAX_LENGTH:,} values; split or thin it")
    if getattr(getattr(values, "dtype", None), "kind", "f") in "cmM":
        raise PredictabilityError(f"{name} must hold real numbers, not dates, durations or complex numbers")
    try:
        if np.ma.isMaskedArray(values):
            values = np.ma.filled(np.ma.asarray(values, dtype=np.float64), np.nan)
        x = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise PredictabilityError(f"{name} must hold numbers, with NaN for a gap: {error}") from None
    if x.ndim == 2 and x.shape[1] == 1:
        x = x[:, 0]
    if x.ndim != 1:
        raise PredictabilityError(f"{name} must be one-dimensional, got shape {x.shape}")
    if np.isinf(x).any():
        raise PredictabilityError(f"{name} is infinite at position {np.isinf(x).argmax()}; use NaN to mark a gap")
    return np.require(x, requirements=["C", "W", "A"])


def whole_number(name: str, value: object, low: int, high: int = MAX_LENGTH) -> int:
    """Return the option `name` as an int, or refuse it with its range."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise PredictabilityError(f"{name} must be a whole number from {low} to {high:,}, got {value!r}")
    return int(value)


def observed(x: FloatArray) -> FloatArray:
    """The values of `x` without its gaps. It may be `x` itself."""
    gaps = np.isnan(x)
    return x[~gaps] if np.count_nonzero(gaps) else x


def count_observed(x: FloatArray) -> int:
    return len(x) - int(np.count_nonzero(np.isnan(x)))


def gaps_as_zeros(x: FloatArray) -> FloatArray:
    """It may be `x` itself."""
    gaps = np.isnan(x)
    return np.where(gaps, 0.0, x) if np.count_nonzero(gaps) else x


def envelope(x: FloatArray, stretches: int) -> tuple[IntArray, FloatArray, FloatArray]:
    """The start, least and greatest value of equal stretches: a long series drawn this way loses no spike."""
    starts = np.linspace(0, len(x), stretches, endpoint=False).astype(np.int64)
    return starts, np.fmin.reduceat(x, starts), np.fmax.reduceat(x, starts)


def spread_evenly(items: IntArray, most: int) -> IntArray:
    """At most `most` of `items`, evenly spread and in order."""
    return items if len(items) <= most else items[np.linspace(0, len(items) - 1, most).astype(np.int64)]
