"""Ways to read a series as the orbit of a map: value by value, in strides, or from peak to peak."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from predictability.lyapunov.gaps import densest_stretch
from predictability.numerics.arrays import FloatArray, gaps_as_zeros
from predictability.numerics.autocovariance import correlation_time
from predictability.numerics.summaries import standardise

MOST_VALUES = 500  # of a view: more add little to a conclusion, and much to its cost
FEWEST_VALUES = 25
_SAMPLE = 20_000
# A step after which the correlation is above this has hardly moved the state, and a smooth curve fits any such series.
_CORRELATED = 0.65
_LONGEST_STRIDE = 3  # a slower series cannot fold within the few values that a map looks back
_MIN_PERIOD = 4.0  # samples; the height of a faster oscillation's peaks cannot be interpolated
_STEADY = 0.25  # the scatter of the times between peaks, relative to their mean, in one oscillation


@dataclass(frozen=True)
class View:
    values: FloatArray
    step: float  # samples from one value to the next
    noun: str  # what a value is, in the plural
    smooth: bool  # whether the series moves little from one sample to the next


def peaks_of(x: FloatArray) -> View | None:
    """The height of each oscillation, from a parabola through its top (Lorenz 1963). None unless they are steady."""
    if len(x) < _MIN_PERIOD * FEWEST_VALUES:
        return None
    z = standardise(densest_stretch(x, _SAMPLE))
    # In the changes, a fast oscillation outweighs the slow motion that it rides on.
    power = np.abs(np.fft.rfft(gaps_as_zeros(np.diff(z)))[FEWEST_VALUES:])
    if not power.any():
        return None
    period = (len(z) - 1) / (FEWEST_VALUES + int(power.argmax()))
    if period < _MIN_PERIOD:
        return None
    reach = int(period / 2)
    windows = np.lib.stride_tricks.sliding_window_view(np.nan_to_num(z, nan=-np.inf), 2 * reach + 1)
    tops = reach + np.flatnonzero(windows.argmax(axis=1) == reach)
    if len(tops) < FEWEST_VALUES or np.diff(tops).std() > _STEADY * period:
        return None
    left, top, right = z[tops - 1], z[tops], z[tops + 1]
    heights = top - (right - left) ** 2 / (8 * np.minimum(left - 2 * top + right, -1e-12))
    return View(heights[-MOST_VALUES:] - np.nanmean(heights), float(np.diff(tops).mean()), "peaks", smooth=True)


def in_strides(x: FloatArray, stride: int) -> View:
    means = x[len(x) % stride :].reshape(-1, stride).mean(axis=1)
    return View(
        densest_stretch(means, MOST_VALUES), stride, f"means of {stride}" if stride > 1 else "values", smooth=True
    )


def views_of(x: FloatArray) -> Iterator[View]:
    x = densest_stretch(x, _SAMPLE)
    stride = correlation_time(standardise(x), max(len(x) // FEWEST_VALUES, _LONGEST_STRIDE), _CORRELATED)
    if 0 < stride <= _LONGEST_STRIDE:
        yield View(densest_stretch(x, MOST_VALUES), 1, "values", smooth=stride > 1)
    if 1 < stride <= len(x) // FEWEST_VALUES:
        yield in_strides(x, stride)
    if peaks := peaks_of(x):
        yield peaks
