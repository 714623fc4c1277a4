"""The terms of the local clock, the week, the month, the year and the holidays."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from predictability.forecast.effects.terms import Term, cycle, events, factor, linear, spline
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray
from predictability.series import Times
from predictability.timeline.clock import day_number, easter_sundays, local_days, year_of
from predictability.timeline.holidays import holiday_names

YEAR = 365.25  # days
WITHIN_DAYS, BY_DAY, BY_WEEK = 0.75, 4, 20  # days, under which a step is shorter than a day, a week or a month
_MARGIN = 40  # days around the rows, whose holidays may bear on them
_SATURDAY, _SUNDAY = 5, 6
_PROFILE_KNOTS, _FINE_KNOTS, _COARSE_KNOTS = 48, 24, 4  # in a day
_SMOOTH_KNOTS, _ROUGH_KNOTS, _SEASONS = 18, 52, 6  # in a year
_MONTH_END = 3  # days, which are counted back from the next month
_AROUND_CHRISTMAS = np.arange(-2, 9)  # 23 December to 2 January
_AROUND_EASTER = np.arange(-6, 2)  # Holy Week and Easter Monday
_AROUND_A_HOLIDAY = np.array([-2, -1, 1, 2])


class Calendar:
    """Of some consecutive rows of a series. Whatever is by day covers a margin around them too."""

    def __init__(self, times: Times, rows: IntArray, step: float, holidays: str | None, years: tuple[int, int]) -> None:
        """`step` is in days. Holidays have a term of their own if they occur in `years`."""
        self.moments, self.step, self.code, self.years = local_days(times, rows), step, holidays, years
        self.first = int(np.floor(self.moments[0])) - _MARGIN
        self.days = np.arange(self.first, int(self.moments[-1]) + _MARGIN)
        self.day = np.floor(self.moments).astype(np.int64) - self.first  # of each row, as a place in `days`
        self.weekday = (self.days + 3) % 7  # 1970 began on a Thursday
        self.dates = self.days.astype("datetime64[D]")
        self.months = self.dates.astype("datetime64[M]")
        self.span = year_of(self.first) - 1, year_of(int(self.days[-1]))

    @property
    def within_days(self) -> bool:
        return self.step < WITHIN_DAYS

    @property
    def by_day(self) -> bool:
        return self.step < BY_DAY

    @cached_property
    def named(self) -> list[IntArray]:
        """The places in `days` of each holiday."""
        if not self.code:
            return []
        learnt = sorted(
            {name for names in holiday_names(self.code, *self.years).values() for name in names.split("; ")}
        )
        places = defaultdict(list)
        for date, names in holiday_names(self.code, *self.span).items():
            for name in names.split("; "):
                places[name if name in learnt else ""].append(day_number(date) - self.first)
        return [np.array(places[name], dtype=np.int64) for name in (*learnt, "")]

    @cached_property
    def holiday(self) -> BoolArray:
        return np.isin(self.days - self.first, np.concatenate([[-1], *self.named]))

    @cached_property
    def off(self) -> BoolArray:
        return self.holiday | (self.weekday >= _SATURDAY)

    @cached_property
    def easter(self) -> IntArray:
        return easter_sundays(*self.span) - self.first

    @cached_property
    def feasts(self) -> list[IntArray]:
        """Christmas and Easter, which so many records feel that one year of history is enough to try them."""
        years = np.arange(self.span[0] - 1970, self.span[1] - 1968).astype("datetime64[Y]")
        return [years.astype("datetime64[D]").astype(np.int64) - 7 - self.first, self.easter]

    @cached_property
    def day_of_month(self) -> tuple[IntArray, IntArray]:
        """From 0: counted from the month's start, and back from its end."""
        return (self.dates - self.months).astype(np.int64), (self.months + 1 - self.dates).astype(np.int64) - 1

    def holidays_in_rows(self) -> FloatArray:
        """How many days of each row's step are holidays."""
        if self.by_day:
            return self.holiday[self.day].astype(float)
        return np.diff(np.cumsum(np.append(0.0, self.holiday)).take(next(self._edges())[1:-1], mode="clip"))

    def clock(self, knots: int) -> Term:
        """The time of day, with no more knots than a day has steps. A holiday ends otherwise than it began."""
        pieces = min(knots, max(round(1 / self.step), 2))
        return spline((self.moments % 1 * pieces).round(6), pieces + 1, order=1)

    def year(self, knots: int, order: int = 0) -> Term:
        return cycle(self.moments / YEAR % 1, knots, order)

    def on(self, places: Sequence[IntArray], offsets: IntArray | None = None) -> Term:
        """By day: a column for each of these sets of days, or for each of these distances from each."""
        sets = list(places) if offsets is None else [days + offset for days in places for offset in offsets]
        return _marks(sets, len(self.days))

    def terms(self, cycles: bool, history: float, recurring: Sequence[IntArray]) -> list[Term]:
        """`history` is the length of the training part in days."""
        terms = list(self._cycles(history)) if cycles else []
        if not self.by_day:
            return [*terms, *self._holidays_in_steps(cycles and history > YEAR)]
        if cycles and history > YEAR:
            feasts = [self.feasts[0] + day for day in _AROUND_CHRISTMAS] + [self.easter + day for day in _AROUND_EASTER]
            terms += self._special(self.on(feasts))
        if self.code:
            terms += self._holidays()
        return [*terms, *self._special(self.on(recurring))] if recurring else terms

    def _cycles(self, history: float) -> Iterator[Term]:
        if history > YEAR and self.step < YEAR / _SMOOTH_KNOTS:
            yield self.year(_SMOOTH_KNOTS, order=2)
            yield self.year(_ROUGH_KNOTS)
        if not self.by_day:
            return
        weekday, off = factor(self.weekday[self.day], 7), linear(self.off[self.day])
        yield weekday
        if history > 3 * 31:
            yield from (term.at(self.day) for term in self._month())
        if history > YEAR:
            yield off * self.year(_SEASONS, order=1)
        if self.within_days:
            yield self.clock(_PROFILE_KNOTS)
            yield off * self.clock(_PROFILE_KNOTS)
            yield factor(np.where(self.holiday, _SUNDAY, self.weekday)[self.day], 7) * self.clock(_FINE_KNOTS)
            if history > YEAR:
                yield self.year(_SEASONS, order=1) * self.clock(_FINE_KNOTS // 2)

    def _month(self) -> Iterator[Term]:
        since, left = self.day_of_month
        yield factor(np.where(left < _MONTH_END, 30 - left, since), 31)
        working: IntArray = np.cumsum(~self.off)
        first = working - working.take(np.arange(len(working)) - since - 1, mode="clip") == 1
        last = working == working.take(np.arange(len(working)) + left, mode="clip")
        yield factor(np.where(self.off | ~(first | last), -1, first), 2)

    def _special(self, days: Term) -> Iterator[Term]:
        """A day's effect may come on any weekday, or only on those when people would have worked."""
        yield days.at(self.day)
        working = days.where(self.weekday < _SATURDAY).at(self.day)
        yield working * self.clock(_COARSE_KNOTS) if self.within_days else working

    def _holidays(self) -> Iterator[Term]:
        holiday, before, after = self.holiday, np.roll(self.holiday, -1), np.roll(self.holiday, 1)
        bridge = ~self.off & np.roll(self.off, 1) & np.roll(self.off, -1)
        long_weekend = ~holiday & self.off & (before | after | np.roll(holiday, 2) | np.roll(holiday, -2))
        yield factor(np.where(holiday, np.maximum(self.weekday - _SATURDAY + 1, 0), -1)[self.day], 3)
        free = linear((holiday & (self.weekday < _SATURDAY))[self.day])
        beside = factor(np.select([holiday, bridge, long_weekend, before, after], range(-1, 4), -1)[self.day], 4)
        yield from (
            (free * self.clock(_FINE_KNOTS), beside * self.clock(_COARSE_KNOTS)) if self.within_days else (free, beside)
        )
        yield from self._special(self.on(self.named))
        yield self.on(self.named, _AROUND_A_HOLIDAY).where(~holiday).at(self.day)

    def _holidays_in_steps(self, feasts: bool) -> Iterator[Term]:
        """For weeks and longer steps: the step that holds a holiday, and those beside it."""
        named = [*self.named, *(self.feasts if feasts and self.step < 28 else [])]
        for edges in self._edges() if named else ():
            steps = [edges.searchsorted(days, side="right") - 1 for days in named]
            steps = [step[(step >= 0) & (step < len(edges) - 1)] - 1 for step in steps]
            yield _marks([np.concatenate(steps)], len(self.day))
            yield _marks([step + offset for step in steps for offset in (-1, 0, 1)], len(self.day))

    def _edges(self) -> Iterator[IntArray]:
        """The first day of each row's step, with a step more on each side. A week's date may be its first or last."""
        day = self.day
        if self.step >= 28:
            day = day - self.day_of_month[0][day]
        length = round(self.step)
        edges = np.concatenate([[day[0] - length], day, day[-1] + length * np.arange(1, 3)])
        yield edges
        if self.step < 28:
            yield edges - length + 1


def _marks(sets: Sequence[IntArray], length: int) -> Term:
    codes = np.repeat(np.arange(len(sets)), [len(rows) for rows in sets])
    return events(np.concatenate(sets), codes, len(sets), length)
