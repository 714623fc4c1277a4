"""The times of some rows, as numbers."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
TimeKind = Literal["number", "year", "date", "duration"]
Style = Literal["", "week_number", "week_span"]  # a way to write times that a date does not show
NUMERIC_KINDS = ("number", "year")

SECOND = 1_000_000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
YEAR = 365.25 * DAY
MONDAY = 4 * DAY  # the first of 1970
LAST_DAY = 31  # of any month
FIRST_YEAR, LAST_YEAR = 1500, 2200  # numbers between these may be taken for years


@dataclass(frozen=True, eq=False)
class Moments:
    values: Floats  # the user's numbers, or microseconds (for dates since 1970, in UTC); NaN where a row has no time
    kind: TimeKind
    offset: Floats | None = None  # wall clock minus `values`, where it is known
    zone: tzinfo | None = None
    style: Style = ""

    @classmethod
    def of_index(cls, index: Any) -> "Moments":
        """From a pandas index of dates or durations."""
        if index.dtype.kind == "m":
            return cls(_microseconds(index), "duration")
        if index.tz is None:
            return cls(_microseconds(index), "date")
        utc = _microseconds(index.tz_convert(None))
        return cls(utc, "date", _microseconds(index.tz_localize(None)) - utc, index.tz)

    def __getitem__(self, rows: NDArray[np.integer[Any]] | slice) -> "Moments":
        return replace(self, values=self.values[rows], offset=None if self.offset is None else self.offset[rows])

    @property
    def wall(self) -> Floats:
        return self.values if self.offset is None else self.values + self.offset

    @property
    def is_numeric(self) -> bool:
        return self.kind in NUMERIC_KINDS


def period_starts(periods: Any) -> Any:
    """Of a pandas index of periods. In pandas 2, `to_timestamp` cannot go back beyond 1677."""
    import pandas as pd

    return pd.DatetimeIndex(periods.asfreq("us", how="start").asi8.view("datetime64[us]"))


def _microseconds(index: Any) -> Floats:
    if index.unit == "ns" and index.dtype.kind == "M":  # nanoseconds since 1970 have more digits than a float
        index = index.as_unit("us")
    ticks: Floats = index.asi8 * {"s": 1e6, "ms": 1e3, "us": 1.0, "ns": 1e-3}[index.unit]
    ticks[index.isna()] = np.nan
    return ticks


def calendar(microseconds: Floats, unit: str) -> NDArray[np.datetime64]:
    """The day (D), month (M) or year (Y) in which each moment lies."""
    return (microseconds // DAY).astype(np.int64).astype("datetime64[D]").astype(f"datetime64[{unit}]")


def day_of_month(microseconds: Floats) -> Floats:
    return (calendar(microseconds, "D") - calendar(microseconds, "M")).astype(np.float64) + 1


def day_in(months: NDArray[np.datetime64], day: int | Ints, on_business_day: bool = False) -> NDArray[np.datetime64]:
    """That day of each month, or its last."""
    first, following = months.astype("datetime64[D]"), (months + 1).astype("datetime64[D]")
    days: NDArray[np.datetime64] = np.minimum(first + (day - 1), following - 1)
    return np.busday_offset(days, 0, roll="modifiedfollowing") if on_business_day else days


def weekday(microseconds: Floats) -> Ints:
    """Monday is 0."""
    return ((microseconds // DAY).astype(np.int64) + 3) % 7
