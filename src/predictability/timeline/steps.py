"""The step of a series, from the distances between its times."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from predictability.timeline.moments import DAY, YEAR, Floats, Moments, calendar, weekday

EXACT = 0.01  # of a step: times are often written with few digits
LOOSE = 0.3  # of a step: nearer to one place on the grid than to the next, by a margin
_MOST_OFF = 0.1  # of the distances may miss a loose step by more than that
_LEAST_SINGLE, _LEAST_SINGLE_LOOSE = 0.1, 0.5  # of the distances are one step, if it is the series' step
_MOST_STRIDE = 10  # steps in the median distance
EVERY_DAY: tuple[bool, ...] = (True,) * 7
BUSINESS_DAYS: tuple[bool, ...] = (True,) * 5 + (False,) * 2


@dataclass(frozen=True)
class Step:
    """`size` units of a scale: elapsed `time`, the `wall` clock, `days` on some weekdays, `months` or `years`."""

    scale: Literal["time", "wall", "days", "months", "years"]
    size: float = 1
    weekdays: tuple[bool, ...] = EVERY_DAY
    loose: bool = False  # times may be off the grid by a little

    def count(self, moments: Moments) -> Floats:
        """Where the moments lie on the scale. NaN on a day that it leaves out."""
        if self.scale == "time":
            return moments.values
        if self.scale == "wall":
            return moments.wall
        if self.scale == "days":
            days, mask = calendar(moments.wall, "D"), list(self.weekdays)
            return np.where(np.is_busday(days, mask), np.busday_count("0001-01-01", days, mask), np.nan)
        return calendar(moments.wall, "M" if self.scale == "months" else "Y").astype(np.float64)

    def strides(self, moments: Moments) -> Floats | None:
        """The whole steps from each of the sorted moments to the next, or None if they do not keep to this step."""
        exact = np.diff(self.count(moments)) / self.size
        whole: Floats = np.rint(exact)
        off = np.abs(exact - whole)
        fits = (off > LOOSE).mean() <= _MOST_OFF if self.loose else (off <= EXACT).all()
        return whole if fits and (whole >= 1).all() else None


def infer_step(moments: Moments) -> Step | None:
    """The step of at least two sorted, distinct moments."""
    for step in _candidates(moments):
        strides = step.strides(moments) if step.size > 0 else None
        least = _LEAST_SINGLE_LOOSE if step.loose else _LEAST_SINGLE
        if strides is not None and (strides == 1).mean() >= least and low_median(strides) <= _MOST_STRIDE:
            return step
    return None


def low_median(values: Floats) -> float:
    return float(np.partition(values, middle := (len(values) - 1) // 2)[middle])


def _candidates(moments: Moments) -> Iterator[Step]:
    """From the most to the least particular."""
    distances = np.diff(moments.values)
    median = low_median(distances)
    days = median / DAY if moments.kind == "date" else 0
    wall = [] if moments.offset is None else [Step("wall", low_median(np.diff(moments.wall)))]
    if days >= 20:
        if (distances == median).mean() > 0.75 and days < 360 and len(distances) > 5:
            yield Step("time", median)  # every 28 or 30 days is not monthly
        yield Step("months", float(np.diff(Step("months").count(moments)).min()))
    elif 0.5 < days < 5 and (weekdays := _open_days(moments)):
        yield Step("days", 1, weekdays)
    if days > 0.9:  # days and weeks keep to the wall clock when it changes
        yield from wall
    yield Step("time", _refined(distances, median))
    yield from wall
    yield Step("time", _refined(distances, float(distances.min())))
    if 0.5 < days < 1.5 or (days and moments.offset is not None and np.diff(moments.wall).min() == DAY):
        yield Step("days")  # once a day, but not at a fixed moment
    if days * DAY > YEAR / 2:
        yield Step("years")
    for guess in (median, float(np.sort(distances)[len(distances) // 4])):
        yield Step("time", _refined(distances, guess, LOOSE * 1.5), loose=True)


def _refined(distances: Floats, guess: float, tolerance: float = EXACT) -> float:
    """The mean of the distances near `guess`, in which the rounding of the times cancels."""
    return float(f"{distances[np.abs(distances - guess) <= tolerance * guess].mean():.12g}")


def _open_days(moments: Moments) -> tuple[bool, ...]:
    """The weekdays that have data, if the others are skipped too steadily for chance. Otherwise empty."""
    weekdays = weekday(moments.wall)
    seen = np.bincount(weekdays, minlength=7) > 0
    span = int(moments.wall[-1] // DAY - moments.wall[0] // DAY) + 1
    passed = span // 7 + ((np.arange(7) - weekdays[0]) % 7 < span % 7)  # how often each weekday lies in the span
    least_filled = 0.7 if len(weekdays) < 50 else 0.2  # among 50 days, chance does not leave out a weekday
    if not passed[~seen].any() or len(weekdays) < least_filled * passed[seen].sum():
        return ()
    if not seen[5:].any() and passed[5:].all() and (passed[:5][~seen[:5]] < 3).all():
        return BUSINESS_DAYS
    return tuple(seen.tolist()) if seen.sum() > 1 and passed[~seen].min() >= 3 else ()
