"""When each row was observed, from one column or from the parts of a date."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray, observed
from predictability.reading.assembly.dates import CENTURY_PIVOT, parse_clock, parse_dates
from predictability.reading.assembly.looks import PART_WORDS, mostly, part_in_words, probe, within
from predictability.reading.cells import WEEK_SPAN, Kind
from predictability.reading.names import CALENDAR_PARTS, DATE_NAMES, PART_RANGES
from predictability.reading.numbers import read_numbers
from predictability.reading.table import Column, listing
from predictability.timeline.moments import DAY, HOUR, MINUTE, SECOND, WEEK, Moments

_SERIAL_OF_1970 = 25569  # spreadsheets count days from 30 December 1899
_SERIALS = (10_000, 80_000)  # such counts from 1927 to 2119 are taken for dates
_UNIX_SECONDS = (1e8, 4e9)  # and seconds since 1970, from 1973 to 2096
_FINER = {"": ("year",), "year": ("month", "week", "day"), "month": ("day",), "date": ("hour",)}
_FINER |= {"day": ("hour",), "hour": ("minute",)}


def read_times(columns: Sequence[Column], dayfirst: bool | None, notes: list[str]) -> Moments:
    if len(columns) == 1:
        return _one_column(columns[0], dayfirst, notes)
    parts = name_parts(columns)
    if len(parts) < len(columns) or ("date" in parts and parts.keys() - {"date", "clock", "hour", "minute"}):
        raise PredictabilityError(
            f"--time: cannot combine {listing(columns)}; give one column, a date and a time of day, "
            "or year, month, day, hour and minute in this order"
        )
    start = _one_column(parts["date"], dayfirst, notes) if "date" in parts else _calendar(parts)
    values = start.values
    if "clock" in parts:
        values = values + _one_column(parts["clock"], dayfirst, notes, runs_on=False).values
    for part, length in (("hour", HOUR), ("minute", MINUTE)):
        if part in parts:
            values = values + _whole(parts[part], part) * length
    return replace(start, values=values)


def name_parts(columns: Sequence[Column]) -> dict[str, Column]:
    """Which part of a time each column is: by its kind, its name, or else its place and its range."""
    parts: dict[str, Column] = {}
    for column in columns:
        previous = next(reversed(parts), "")
        if column.kind is Kind.CLOCK:
            parts["clock"] = column
        elif column.kind is Kind.DATE or column.key in DATE_NAMES or spells_dates(column):
            parts["date"] = column
        elif part := part_in_words(column) or CALENDAR_PARTS.get(column.key) or _part_after(previous, column):
            parts[part] = column
    return parts


def spells_dates(column: Column) -> bool:
    """Whether the numbers are days or hours written in digits, as 20240131. By chance, one in 27 is."""
    numbers = probe(column)
    return len(numbers) > 3 and 1e7 < numbers.min() < numbers.max() and mostly(~np.isnan(_in_digits(numbers)))


def _part_after(previous: str, column: Column) -> str:
    numbers = probe(column)
    if previous == "year" and within(numbers, "quarter").all() and (np.abs(np.diff(numbers)) == 3).any():
        return "quarter"
    return next((part for part in _FINER.get(previous, ()) if mostly(within(numbers, part))), "")


def _one_column(column: Column, dayfirst: bool | None, notes: list[str], runs_on: bool = True) -> Moments:
    first = column.cell(int(column.gaps.argmin())) if column.is_text else ""
    if re.fullmatch(r"-?\d+ days", first):  # as pandas writes whole days
        moments = Moments(read_numbers([column])[0] * DAY, "duration")
    elif column.kind in (Kind.NUMBER, Kind.GAP):
        moments = _numbered(read_numbers([column])[0], column.key)
    elif not column.is_text:
        moments = Moments.of_index(pd.Index(column.data.to_pandas(), copy=False))
    elif column.kind is Kind.CLOCK:
        clock = parse_clock(column.data)[0]
        steps = np.diff(observed(clock))
        if runs_on and "day" not in first and ((steps > 0) | (steps < -DAY / 2)).all():  # the clock passes midnight
            clock[~np.isnan(clock)] += DAY * np.cumsum(np.append(False, steps < 0))
        moments = Moments(clock, "duration")
    else:
        wall, offset = parse_dates(column, dayfirst, notes)
        moments = Moments(wall if offset is None else wall - offset, "date", offset)
        if re.fullmatch(WEEK_SPAN, first) and len(set(observed(wall) % WEEK)) == 1:
            moments = replace(moments, style="week_span")
    column.refuse(np.isnan(moments.values) & ~column.gaps, "is not a time like 2024-01-31 14:00; correct it")
    return moments


def _numbered(values: FloatArray, key: str) -> Moments:
    """Numbers, unless they spell dates: 20240131, 202401 (a month or a week), 2024.01, or a count from an epoch."""
    known = observed(values)
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    spelled = _in_digits(values)
    if 1000 < low // 1 < high // 1 < 2200 and (known.round(2) == known).all():
        spelled = _in_digits(np.rint(values * 100))
    is_date = ~np.isnan(spelled[~np.isnan(values)])
    if mostly(is_date) and (is_date.all() or low > 1e7):  # a 13th month may be a week
        return Moments(spelled, "date")
    if 1.8e5 < low <= high < 2.2e5 and within(known % 100, "week").all() and (known % 100).all():
        return replace(_weeks(values // 100, values % 100), style="week_number")
    is_named_date = key in DATE_NAMES or key == "cutoff"
    if is_named_date and _SERIALS[0] < low <= high < _SERIALS[1]:
        return Moments(np.rint((values - _SERIAL_OF_1970) * 86400) * SECOND, "date")
    if is_named_date or key in ("time", "ts", "epoch"):
        for per_second in (1, 1e3, 1e6, 1e9):
            if _UNIX_SECONDS[0] < low / per_second <= high / per_second < _UNIX_SECONDS[1]:
                return Moments(np.rint(values * (SECOND / per_second)), "date", np.zeros(len(values)))
    return Moments(values, "year" if CALENDAR_PARTS.get(key) == "year" else "number")


def _in_digits(numbers: FloatArray) -> FloatArray:
    """Dates from 202401 to 20240131235959, all as long as the first. NaN where a number is none."""
    known = observed(numbers)
    digits = len(f"{known[0]:.0f}") if len(known) else 0
    if digits not in (6, 8, 10, 12, 14) or (known % 1).any():
        return np.full(len(numbers), np.nan)
    year, month, day, hour, minute, second = (numbers * 10 ** (14 - digits) // 100**at for at in (5, 4, 3, 2, 1, 0))
    dates = _dates(year, month % 100, day % 100 if digits > 6 else 1)
    is_valid = (year > 1000) & (year < 3000) & (hour % 100 <= 24) & (minute % 100 < 60) & (second % 100 < 60)
    return np.where(is_valid, dates + hour % 100 * HOUR + minute % 100 * MINUTE + second % 100 * SECOND, np.nan)


def _dates(year: FloatArray, month: FloatArray, day: FloatArray | int, longest: int = 0) -> FloatArray:
    """NaN where there is no such date. A day may run on to `longest`, as a day of the year does."""
    valid = within(year, "year") & within(month, "month") & (day >= 1) & (day % 1 == 0)
    months = np.where(valid, 12 * (year - 1970) + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    first, following = ((months + ahead).astype("datetime64[D]").astype(np.float64) for ahead in (0, 1))
    return np.where(valid & (day <= np.maximum(following - first, longest)), (first + day - 1) * DAY, np.nan)


def _weeks(year: FloatArray, week: FloatArray) -> Moments:
    """ISO weeks, unless the rows pass over a 53rd: then every year has 52."""
    past = np.unique(observed(year))[:-1]
    lacks_a_week = (_first_monday(past + 1) - _first_monday(past) > 52 * 7).any() or (week == 0).any()
    if lacks_a_week and not (week == 53).any():
        return Moments(year + (week - 1) / 52, "year", style="week_number")
    return Moments((_first_monday(year) + 7 * (week - 1)) * DAY, "date")


def _first_monday(year: FloatArray) -> FloatArray:
    fourth = _dates(year, np.ones(len(year)), 4) / DAY  # always in ISO week 1
    return fourth - (fourth + 3) % 7


def _whole(column: Column, part: str) -> FloatArray:
    if column.kind is Kind.TEXT:
        codes, names = column.labels
        spellings = PART_WORDS.get(part, {})
        values: FloatArray = np.array([spellings.get(name.lower().rstrip("."), np.nan) for name in names])[codes]
    else:
        values = read_numbers([column])[0]
    low, high = PART_RANGES[part]
    column.refuse(~within(values, part) & ~column.gaps, f"is no {part} from {low} to {high}; correct it or pass --time")
    return values


def _calendar(parts: dict[str, Column]) -> Moments:
    if "year" not in parts:
        if "day" not in parts or parts.keys() & {"quarter", "month", "week"}:
            raise PredictabilityError(f"--time: {listing(list(parts.values()))} make no date without a year")
        return Moments(read_numbers([parts["day"]])[0] * DAY, "duration")
    values = {part: _whole(column, part) for part, column in parts.items() if part in PART_RANGES}
    year, ones = values["year"], np.ones(len(values["year"]))
    if np.nanmax(year, initial=0) < 100:
        year = year + np.where(year >= CENTURY_PIVOT, 1900, 2000)
    if "week" in parts and "day" not in parts:
        return _weeks(year, values["week"])
    month, day = values.get("month", 3 * values.get("quarter", ones) - 2), values.get("day", ones)
    dates = _dates(year, month, day, 0 if "month" in parts else 366)
    if "day" in parts:
        parts["day"].refuse(np.isnan(dates) & ~np.isnan(year + month + day), "is not a day of that month; correct it")
    return Moments(dates, "date")
