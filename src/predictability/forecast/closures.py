"""When a series is closed: times of a kind at which it has always been 0, too often for chance."""

import numpy as np

from predictability.forecast.drivers import Drivers
from predictability.forecast.effects import AHEAD, Layout
from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray

_CHANCE = 0.05  # that a series whose zeros fall at random is found closed, by one way of telling times apart
_FEWEST = 2  # zeros
_MINUTES = 24 * 60


def _kinds(layout: Layout, rows: IntArray) -> list[IntArray]:
    """Ways to tell times apart, the coarsest first. Each gives a row a code of 0 or more."""
    kinds = []
    for covariate in layout.drivers.known.values():
        values = covariate.values.take(rows, mode="clip")
        trained = covariate.values[layout.start : layout.stop]
        if covariate.categories or np.isin(trained[~np.isnan(trained)], (0, 1)).all():
            kinds.append(np.nan_to_num(np.abs(values) + 1).clip(max=len(covariate.categories) + 3).astype(np.int64))
    calendar = layout.calendar(rows) if layout.has_cycles or layout.drivers.holidays else None
    if not (calendar and calendar.by_day):
        return [*kinds, *(rows % period for period in layout.periods)]
    day, minute = calendar.day, np.rint(calendar.moments % 1 * _MINUTES).astype(np.int64)
    date = 31 * (calendar.months.astype(np.int64) % 12) + calendar.day_of_month[0]
    name = np.zeros(len(calendar.days), dtype=np.int64)
    for code, places in enumerate(calendar.named, 1):
        name[places[(places >= 0) & (places < len(name))]] = code
    weekday = calendar.weekday[day]
    return [*kinds, minute, weekday, 7 * minute + weekday, 1 * calendar.holiday[day], name[day], date[day]]


class Closures:
    def __init__(self, layout: Layout, codes: list[IntArray]) -> None:
        self._layout, self._codes = layout, codes  # the closed ones of each of `_kinds`
        self._closed = np.empty(0, dtype=bool)

    def until(self, stop: int) -> BoolArray:
        """Whether it is closed at each step."""
        if stop > len(self._closed):
            kinds = _kinds(self._layout, np.arange(len(self._closed), stop + AHEAD))
            closed = [np.isin(kind, codes) for kind, codes in zip(kinds, self._codes, strict=True) if len(codes)]
            self._closed = np.append(self._closed, np.any(closed, axis=0))
        return self._closed[:stop]


def find_closures(train: FloatArray, start: int, periods: Periods, drivers: Drivers) -> Closures | None:
    y = train[start:]
    zero, left = y == 0, ~np.isnan(y)
    if not _FEWEST <= zero.sum() < left.sum():
        return None
    layout, closed = Layout.of(drivers, periods, start, len(train)), []
    for kind in _kinds(layout, np.arange(start, len(train))):
        counts, zeros = np.bincount(kind, left), np.bincount(kind, left & zero)
        # A closed day of hourly values is one event, not 24.
        fresh = np.diff(kind, prepend=-1) != 0
        visits = np.bincount(kind, left & fresh)
        always = (zeros == counts) & (visits >= _FEWEST)
        share = (zeros[~always].sum() + 0.5) / (counts[~always].sum() + 1)
        codes = np.flatnonzero(always & (share**visits * np.count_nonzero(counts) < _CHANCE))
        left = left & ~np.isin(kind, codes)
        closed.append(codes)
    return Closures(layout, closed) if any(map(len, closed)) else None
