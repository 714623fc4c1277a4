"""The times of a regular grid."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from predictability.timeline.moments import (
    DAY,
    FIRST_YEAR,
    HOUR,
    LAST_DAY,
    LAST_YEAR,
    MINUTE,
    MONDAY,
    NUMERIC_KINDS,
    SECOND,
    WEEK,
    YEAR,
    Floats,
    Ints,
    Moments,
    Style,
    TimeKind,
    calendar,
    day_in,
    day_of_month,
)
from predictability.timeline.opening import BUSINESS_DAYS, EVERY_DAY
from predictability.timeline.steps import EXACT, Step, low_median
from predictability.timeline.zones import zone_of

if TYPE_CHECKING:
    import pandas as pd

LONGEST_PERIOD = 20_000  # steps: a year of half hours
_UNITS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}
_MANY_STEPS = 1200  # over which the mean length of a step is taken
_STEPS_IN_A_YEAR = (2, 3, 4, 6, 12, 24, 26, 52, 365)


def _as_dates(microseconds: NDArray[np.float64]) -> NDArray[np.datetime64]:
    return np.rint(microseconds).astype(np.int64).astype("datetime64[us]")


@dataclass(frozen=True)
class Times:
    """The start and step of a series, so that results carry the user's dates."""

    start: float  # the user's number, or microseconds: in UTC if the step is elapsed time, else on the wall clock
    step: Step
    kind: TimeKind = "number"
    zone: tzinfo | None = None
    local: bool = False  # the zone was inferred, and the user writes none
    day: int = 1  # of the month, for steps of months and years
    on_business_day: bool = False  # moved off the weekend, within the month
    style: Style = ""

    @classmethod
    def of(cls, moments: Moments, step: Step, local: bool = False) -> "Times":
        """The grid that starts at the first of the sorted `moments`."""
        start = float((moments.values if step.scale == "time" else moments.wall)[0])
        kind = moments.kind
        if kind == "number" and FIRST_YEAR < start < LAST_YEAR and _per_year(step.size):  # decimal years
            kind = "year"
        habit = _monthly_habit(moments.wall) if step.scale in ("months", "years") else (1, False)
        return cls(start, step, kind, zone_of(moments), local, *habit, moments.style)

    def ticks(self, positions: NDArray[np.int64]) -> NDArray[np.datetime64]:
        """The dates of a grid without a zone. This spares the time that pandas takes."""
        return _as_dates(self._values(positions))

    def at(self, positions: ArrayLike) -> "pd.Index":
        """The user's dates or numbers at any places on the grid, before, within or after the series."""
        import pandas as pd

        values = self._values(np.atleast_1d(np.asarray(positions, dtype=np.int64)))
        if self.kind in NUMERIC_KINDS:
            if self.start % 1 == 0 and self.step.size % 1 == 0:
                return pd.Index(values.astype(np.int64))
            return pd.Index(values.round(9 - int(np.log10(self.step.size))))
        if self.kind == "duration":
            return pd.TimedeltaIndex(np.rint(values).astype(np.int64).astype("timedelta64[us]"))
        index = pd.DatetimeIndex(_as_dates(values))
        if self.zone is None:
            return index
        if self.step.scale == "time":
            index = index.tz_localize("UTC").tz_convert(self.zone)
        else:
            index = index.tz_localize(self.zone, ambiguous=np.ones(len(index), bool), nonexistent="shift_forward")
        return index.tz_localize(None) if self.local else index

    def locate(self, moments: Moments, distinct: bool = False) -> Floats:
        """The place of each moment on the grid, or NaN if it lies between two.

        Among `distinct` moments, a local time that occurs again is the hour that autumn repeats.
        """
        start = self.step.count(Moments(np.array([self.start]), self.kind))
        exact = (self.step.count(self._in_zone(moments, distinct)) - start) / self.step.size
        return np.where(np.abs(exact - np.rint(exact)) <= (0.5 if self.step.loose else EXACT), np.rint(exact), np.nan)

    def last_up_to(self, moments: Moments, beside: Moments) -> Ints:
        """The last place on the grid at or before each moment. `beside` lie on the grid, and show how exactly."""
        values, shown = (self._on_scale(given) for given in (moments, beside))
        off = shown - self._values(np.nan_to_num(self.locate(beside)).astype(np.int64))
        length = float(self._values(np.array([_MANY_STEPS]))[0] - self.start) / _MANY_STEPS
        values = values - off.min() + np.ptp(off) + (EXACT * length if self.kind in NUMERIC_KINDS else 1)
        positions: Ints = np.floor((values - self.start) / length).astype(np.int64)
        while (late := self._values(positions) > values).any():
            positions -= late
        while (early := self._values(positions + 1) <= values).any():
            positions += early
        return positions

    def _on_scale(self, moments: Moments) -> Floats:
        """As `start`."""
        moments = self._in_zone(moments, distinct=False)
        return moments.values if self.step.scale == "time" else moments.wall

    def _in_zone(self, moments: Moments, distinct: bool) -> Moments:
        """Times with a zone if the series has one, and else without."""
        if self.zone is None:
            return Moments(moments.wall, moments.kind)
        if moments.offset is not None:
            return moments
        import pandas as pd

        local = pd.DatetimeIndex(moments.values.astype(np.int64).astype("datetime64[us]"))
        is_summer = ~local.duplicated() if distinct else np.ones(len(local), bool)
        return Moments.of_index(local.tz_localize(self.zone, ambiguous=is_summer, nonexistent="shift_backward"))

    def as_given(self, positions: ArrayLike) -> "pd.Index":
        """As `at`, but weeks as the user wrote them: 202405, or 2024-01-29/2024-02-04."""
        import pandas as pd

        index = self.at(positions)
        if self.style == "week_span":
            return index.strftime("%Y-%m-%d/") + (index + pd.Timedelta(days=6)).strftime("%Y-%m-%d")
        if self.style == "week_number" and self.kind == "date":
            return pd.Index(np.asarray(100 * index.isocalendar().year + index.isocalendar().week, dtype=np.int64))
        if self.style == "week_number":
            year, week = np.divmod(np.rint(52 * index.to_numpy()).astype(np.int64), 52)
            return pd.Index(100 * year + week + 1)
        return index

    def written(self, position: int) -> str:
        """One time, for a message."""
        return str(self.as_given(position)[0]).removesuffix(" 00:00:00")

    def shifted(self, steps: int) -> "Times":
        """The same grid, starting `steps` later."""
        return replace(self, start=float(self._values(np.array([steps]))[0])) if steps else self

    @property
    def size(self) -> float:
        """The length of one step, in `unit`."""
        return self._size_and_unit()[0]

    @property
    def unit(self) -> str:
        """The user's unit of time, such as 'month'. Empty if the times are plain numbers."""
        return self._size_and_unit()[1]

    def span(self, steps: float) -> str:
        """So many steps in the user's unit, such as '3 months'."""
        size, unit = self._size_and_unit()
        count = float(f"{steps * size:.{3 if self.step.loose and size % 1 else 6}g}")
        return f"{count:.15g} {unit}{'' if count == 1 else 's'}" if unit else f"{count:.15g}"

    @property
    def dated(self) -> bool:
        """Whether the calendar tells the seasons, so that `periods` are the only candidates."""
        return self.kind == "year" or (self.kind == "date" and (self.step.scale != "time" or self.step.size >= MINUTE))

    @property
    def periods(self) -> tuple[int, ...]:
        """The steps in a day, a week and a year, as far as each could be a season."""
        size = self.step.size
        if self.kind == "year":
            counts = [_per_year(size)]
        elif self.kind == "number" or self.step.scale == "years" or (self.step.scale == "time" and size < MINUTE):
            counts = []
        elif self.step.scale == "months":
            counts = [0 if 12 % size else round(12 / size)]
        elif self.step.scale == "half_months":
            counts = [2, 24]
        elif self.step.scale == "hours":
            days, hours = (len(set(part)) for part in np.divmod(self.step.slots, DAY))
            week = len(self.step.slots)
            counts = [hours if week == days * hours and days > 1 else 0, week, round(week * YEAR / WEEK)]
        elif self.step.scale == "days":
            counts = [sum(self.step.weekdays), round(sum(self.step.weekdays) * YEAR / WEEK)]
        else:
            counts = [round(cycle / size) for cycle in (DAY, WEEK) if _is_multiple(cycle, size, self.step.loose)]
            counts.append(round(YEAR / size) if self.kind == "date" else 0)
        return tuple(count for count in counts if 2 <= count <= LONGEST_PERIOD)

    def _size_and_unit(self) -> tuple[float, str]:
        size = float(self.step.size)
        if self.kind == "number":
            return size, ""
        if self.kind == "year":
            named = {4: (1.0, "quarter"), 12: (1.0, "month"), 52: (1.0, "week"), 365: (1.0, "day")}
            return named.get(_per_year(size), (size, "year"))
        if self.step.scale == "days":
            return 1.0, {EVERY_DAY: "day", BUSINESS_DAYS: "business day"}.get(self.step.weekdays, "open day")
        if self.step.scale == "half_months":
            return 1.0, "half month"
        if self.step.scale == "hours":
            size, unit = in_units(size)
            return size, f"open {unit}"
        if self.step.scale in ("months", "years"):
            months = size if self.step.scale == "months" else 12 * size
            return (months / 12, "year") if months % 12 == 0 else (1.0, "quarter") if months == 3 else (months, "month")
        return in_units(size)

    def _values(self, positions: NDArray[np.int64]) -> Floats:
        """As `start`, for other places."""
        if self.step.scale in ("time", "wall"):
            elapsed = positions * float(self.step.size)
            in_whole_days = self.kind == "date" and self.step.loose and self.step.size > 2 * DAY
            return self.start + (np.rint(elapsed / DAY) * DAY if in_whole_days else elapsed)
        start = np.array([self.start])
        if self.step.slots:
            first = round(self.step.count(Moments(start, "date"))[0] / self.step.size)
            cycles, slot = np.divmod(first + positions, len(self.step.slots))
            within = np.array(self.step.slots)[slot]
            if self.step.scale == "hours":
                return np.asarray(MONDAY + cycles * float(WEEK) + within)
            days = day_in(cycles.astype("datetime64[M]"), within.astype(np.int64))
        elif self.step.scale == "days":
            days = np.busday_offset(calendar(start, "D"), positions, weekmask=list(self.step.weekdays))
        else:
            months = int(self.step.size) * (1 if self.step.scale == "months" else 12)
            days = day_in(calendar(start, "M") + positions * months, self.day, self.on_business_day)
        return days.astype(np.float64) * DAY + self.start % DAY


def in_units(microseconds: float) -> tuple[float, str]:
    """A duration in the largest unit that divides it."""
    for unit, length in _UNITS.items():
        if _is_multiple(microseconds, length, loose=False):
            return float(round(microseconds / length)), unit
    unit = next((unit for unit, length in _UNITS.items() if microseconds > 5 * length), "second")
    return microseconds / _UNITS[unit], unit


def _is_multiple(whole: float, part: float, loose: bool) -> bool:
    count = whole / part
    return count > 0.5 and abs(count - round(count)) < (EXACT * count if loose else EXACT)


def _per_year(years: float) -> int:
    """How many steps of so many years make one, if that is a number which the calendar knows. Otherwise 0."""
    return next((count for count in _STEPS_IN_A_YEAR if abs(count * years - 1) < 0.02), 0)


def _monthly_habit(wall: Floats) -> tuple[int, bool]:
    """The day on which monthly dates fall, and whether it is moved off weekends."""
    days = calendar(wall, "D")
    months = days.astype("datetime64[M]")
    numbers = day_of_month(wall)
    if (latest := int(numbers.max())) == numbers.min() < 28:
        return latest, False
    for habit in ((LAST_DAY, False), (latest, False), (LAST_DAY, True), (1, True)):
        if (day_in(months, *habit) == days).all():
            return habit
    return int(low_median(numbers)), False
