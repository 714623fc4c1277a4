"""The step of a series, from the distances between its times."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from predictability.timeline.moments import (
    DAY,
    LAST_DAY,
    MINUTE,
    MONDAY,
    WEEK,
    YEAR,
    Floats,
    Moments,
    calendar,
    day_in,
    day_of_month,
)
from predictability.timeline.opening import EVERY_DAY, open_days, open_hours

EXACT = 0.01  # of a step: times are often written with few digits
LOOSE = 0.3  # of a step: nearer to one place on the grid than to the next, by a margin
_MOST_OFF = 0.1  # of the distances may miss a loose step by more than that
_LEAST_SINGLE, _LEAST_SINGLE_LOOSE = 0.1, 0.5  # of the distances are one step, if it is the series' step
_MOST_STRIDE = 10  # steps in the median distance


@dataclass(frozen=True)
class Step:
    """`size` units of a scale: elapsed `time`, the `wall` clock, `days` on some weekdays, `months` or `years`.

    `hours` is the wall clock without the times that never occur, and `half_months` are two days of each month.
    """

    scale: Literal["time", "wall", "hours", "days", "half_months", "months", "years"]
    size: float = 1
    weekdays: tuple[bool, ...] = EVERY_DAY
    loose: bool = False  # times may be off the grid by a little
    slots: tuple[float, ...] = ()  # the `hours` that occur, in microseconds from Monday 00:00; or the two days

    def count(self, moments: Moments) -> Floats:
        """Where the moments lie on the scale. NaN on a day that it leaves out."""
        if self.scale == "time":
            return moments.values
        if self.scale == "wall":
            return moments.wall
        if self.scale == "hours":
            weeks, within = np.divmod(moments.wall - MONDAY, WEEK)
            slot = np.minimum(np.searchsorted(self.slots, within), len(self.slots) - 1)
            return np.where(np.array(self.slots)[slot] == within, (weeks * len(self.slots) + slot) * self.size, np.nan)
        if self.scale == "half_months":
            days, months = calendar(moments.wall, "D"), calendar(moments.wall, "M")
            is_on = [day_in(months, int(day)) == days for day in self.slots]
            return np.asarray(2 * months.astype(np.float64) + np.select(is_on, [0, 1], np.nan))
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
    elif 13 <= days <= 18 and (distances != median).any():
        yield from _twice_a_month(moments)
    elif 0.5 < days < 5 and (weekdays := open_days(moments.wall)):
        yield Step("days", 1, weekdays)
    elif MINUTE / DAY <= days < 0.5 and distances.max() > median and (slots := open_hours(moments.wall, median)):
        yield Step("hours", median, slots=slots)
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


def _twice_a_month(moments: Moments) -> Iterator[Step]:
    """Such as the 1st and the 15th, or the 15th and the last."""
    numbers = day_of_month(moments.wall)
    for second in (LAST_DAY, numbers.max()):
        yield Step("half_months", slots=(float(numbers.min()), float(second)))
