"""Which columns hold the time, the values, the covariates and the user's forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from predictability.errors import PredictabilityError
from predictability.reading import names
from predictability.reading.assembly import looks
from predictability.reading.assembly.looks import MOST, PROBE_ROWS, advances, counts, in_pattern, is_whole, probe
from predictability.reading.assembly.times import name_parts, spells_dates
from predictability.reading.cells import Kind, matches
from predictability.reading.dataset import Caution
from predictability.reading.options import Options
from predictability.reading.table import Column, Positions, Table, listing
from predictability.timeline.moments import FIRST_YEAR, YEAR, Moments

_SHORT_BLOCKS = 0.3  # of the rows start a new series, if each has three or four
_SAME_TIME = 0.3  # years: a decimal year may mark the middle of its month or quarter
_FEW_COLUMNS = 50  # a wider table is a catalogue, and holds nothing but series
_HOURS_OF_A_DAY = 6  # so many columns named as times of day are no series of their own
Columns = Sequence[Column]
Group = tuple[str, Positions]  # a series' name and rows


@dataclass(frozen=True)
class Roles:
    values: Columns = ()
    time: Columns = ()
    ids: Columns = ()
    forecasts: Columns = ()
    known: Columns = ()
    past: Columns = ()
    limits: Columns = ()  # of intervals around the forecasts

    @classmethod
    def given(cls, table: Table, options: Options) -> "Roles":
        named = {"--value": options.values, "--time": options.time, "--id": options.id, "--forecast": options.forecast}
        named |= {"--known": options.known, "--past": options.past}
        values, time, ids, *others = ([table.find(name, flag) for name in given] for flag, given in named.items())
        every = [column for role in (values, time, ids, *others) for column in role]
        if len(set(every)) < len(every):
            twice = next(column for column in every if every.count(column) > 1)
            raise PredictabilityError(f"column {twice} is named twice; give each column one role")
        return cls(values or table.values, time, ids or table.ids, *others)

    def free(self, table: Table) -> list[Column]:
        taken = {*self.values, *self.time, *self.ids, *self.forecasts, *self.known, *self.past, *self.limits}
        return [column for column in table.columns if column not in taken]

    def name(self, group: str, column: Column) -> str:
        """Of one column's part in one group of rows."""
        if group and (len(self.values) > 1 or column in (*self.forecasts, *self.limits)):
            return f"{group} / {column.name}"
        return group or column.name

    def notes(self, table: Table, covariates: Columns = ()) -> list[str]:
        """`covariates` are the columns without a role that could be such."""
        left = self.free(table)
        roles = {"Values": self.values, "Series": self.ids, "Time": self.time, "Forecast": self.forecasts}
        roles |= {"Limits": self.limits, "Known ahead": self.known, "Known up to the present": self.past}
        notes = [" ".join(f"{role}: {'' if c[0].named else 'column '}{listing(c)}." for role, c in roles.items() if c)]
        if left:
            advice = f" To use {listing(covariates)} as covariates, pass --known or --past." if covariates else ""
            notes.append(Caution(f"Left out: {'' if left[0].named else 'column '}{listing(left)}.{advice}"))
        if not self.time:
            notes.append("Each row is one step, in the order given.")
        for column in left[:20]:
            if column.key in names.FORECAST_NAMES and not self.forecasts:
                notes.append(f"To score your own forecast, pass --forecast {column}.")
            elif column.kind is Kind.TEXT and column.each(lambda text: matches(text, r"-?[\d.,]*\d")).any():
                notes.append(Caution(f"Column {column} has more text than numbers; --value {column} shows where."))
        return notes


def time_columns(free: Columns, table: Table, has_values: bool) -> Columns:
    """The column that gives the time, or the columns that give its parts."""
    numeric = [column for column in free if column.kind is Kind.NUMBER]
    if len(numeric) == 1 and not has_values:  # the only numbers are the values, whatever their name
        free, numeric = [column for column in free if column is not numeric[0]], []
    parts = {looks.calendar_part(column): column for column in reversed(free)}
    clock = [column for column in free if column.kind is Kind.CLOCK][:1]
    hours = clock or [parts[part] for part in ("hour", "minute") if part in parts and "hour" in parts]
    unreadable = [column for column in free if column.key in names.DATE_NAMES and column.kind is Kind.TEXT]
    return (
        _date(free, hours, table)
        or _named_parts(parts, hours)
        or _unnamed_parts(numeric)
        or clock
        or _named_number(numeric, table)
        or unreadable[:1]  # its first cell is reported
        or _counter(numeric, table)
    )


def _date(free: Columns, hours: Columns, table: Table) -> Columns:
    dates = [column for column in free if column.kind is Kind.DATE]
    dates = dates or [column for column in free if column.key in names.DATE_NAMES and _is_named_time(column, table)]
    dates = dates or [column for column in free[:_FEW_COLUMNS] if spells_dates(column)]
    if not dates:
        return []
    date = min(dates, key=lambda c: (c.key != "ds", c not in table.index, c.gaps.any(), c.key not in names.TIME_NAMES))
    needs_hours = hours and len(date.labels[1]) < len(table) and ":" not in "".join(date.labels[1][:50])
    return [date, *hours] if needs_hours and date.key not in ("ds", "timestamp") else [date]


def _named_parts(parts: dict[str, Column], hours: Columns) -> Columns:
    middle = [part for part in ("month", "week", "quarter") if part in parts][:1]
    has_day = "day" in parts and parts["day"].kind is Kind.NUMBER and middle in (["month"], [])
    day = [parts["day"], *hours] if has_day else []
    if "year" in parts and (middle or day):
        return [parts["year"], *(parts[part] for part in middle), *day]
    return day if len(day) > 1 and not middle and advances(probe(day[0])) else []


def _unnamed_parts(numeric: Columns) -> Columns:
    """A column of years, and after it those that each count through the one before, as months do."""
    for start, year in enumerate(numeric[:3]):
        if not looks.are_years(probe(year)):
            continue
        chosen, stands_still = [year], np.diff(probe(year)) == 0
        for column in numeric[start + 1 : start + 5]:
            could_be_part = column.key in names.SHORT_PARTS and len(name_parts([*chosen, column])) > len(chosen)
            if not could_be_part or not looks.counts_within(probe(column), stands_still):
                break
            chosen.append(column)
            stands_still &= np.diff(probe(column)) == 0
        if len(chosen) > 1:
            return chosen
    return []


def _named_number(numeric: Columns, table: Table) -> Columns:
    named = [column for column in numeric if _is_named_time(column, table)]
    return ([column for column in named if counts(probe(column))] or named)[:1]


def _is_named_time(column: Column, table: Table) -> bool:
    """Whether numbers named like a time spell dates, advance or, in shuffled rows, occur once in each series."""
    if column.kind is not Kind.NUMBER or column.key not in names.TIME_NAMES or column.name == "T":  # a temperature
        return False
    numbers = probe(column)
    if column.key == "ds" or (column.key in names.DATE_NAMES and (numbers > FIRST_YEAR).all()):
        return True
    if not len(numbers) or advances(numbers) or counts(numbers):  # a faulty cell is reported later
        return True
    distinct = np.unique(numbers)
    if len(distinct) >= MOST * len(numbers):  # then they must fill a third of their grid
        return bool(np.ptp(numbers) < 3 * len(numbers) * np.diff(distinct).min())
    labels = [other for other in table.columns if other is not column and _could_name(other)]
    keys = np.column_stack([other.labels[0][:PROBE_ROWS] for other in (column, *labels)])
    return len(np.unique(keys, axis=0)) >= MOST * len(keys)


def _could_name(column: Column) -> bool:
    if column.kind is Kind.TEXT or column.is_named_as_group:
        return column.labels_repeat
    return is_whole(probe(column)) and in_pattern(column)


def _counter(numeric: Columns, table: Table) -> Columns:
    """An index or first column that counts; or in a long table one of the first two that counts within each series."""
    for column in [*(column for column in table.index if column in numeric), *numeric[:1]]:
        if not column.gaps.any() and counts(probe(column)):
            return [column]
    for column in numeric[:2] if len(table.columns) > 2 else ():
        steps = np.diff(numbers := probe(column))
        if not counts(np.unique(numbers)) or len(numbers) < min(len(table), PROBE_ROWS):
            continue
        for other in [c for c in table.columns[:5] if c is not column]:
            changes = np.diff(other.labels[0][:PROBE_ROWS]) != 0
            in_blocks = 0 < changes.mean() <= _SHORT_BLOCKS and (changes == (steps <= 0)).all()
            in_turn = other.kind is Kind.TEXT and (steps == 0).any() and changes.all() and (steps >= 0).all()
            if in_blocks or in_turn:
                return [column]
    return []


def is_bookkeeping(column: Column, table: Table) -> bool:
    """Whether a column of numbers labels or counts the rows, by its name and its values alike."""
    if column in table.index:
        return True
    if column.is_named_as_id:
        return looks.is_coded_id(column)
    if column.key in names.GROUP_NAMES or column.key in names.COUNTER_NAMES:
        return is_whole(numbers := probe(column)) and (advances(numbers) or counts(numbers) or in_pattern(column))
    if column.key in names.CALENDAR_PARTS and looks.calendar_part(column):
        has_dates = any(other.kind is Kind.DATE or other.key in ("year", "ds") for other in table.columns)
        return has_dates or advances(probe(column), share=0.7)  # quarters fall back once in four
    return _is_named_time(column, table)


def _restates(column: Column, moments: Moments) -> bool:
    """Whether a column is a time in digits or decimal years, or has hardly a name and is constant or a status."""
    numbers = probe(column)
    if spells_dates(column):
        return True
    if column.key in names.SHORT_PARTS and np.count_nonzero(np.diff(numbers)) <= int(np.isin(numbers, (0, 1)).all()):
        return len(numbers) > 0
    years = 1970 + moments.wall[:PROBE_ROWS] / YEAR
    return (
        moments.kind == "date" and len(numbers) == len(years) > 2 and bool((np.abs(numbers - years) < _SAME_TIME).all())
    )


def _numbers_rows(column: Column, roles: Roles, table: Table) -> bool:
    """Whether a column counts the rows of the table or, where there is no time, those of each series."""
    if roles.ids and not roles.time and looks.mostly(np.diff(probe(column)) == 1):
        return True
    if column is not table.columns[0] or not counts(numbers := probe(column)):
        return False
    return not column.named or (bool(roles.time) and numbers[0] in (0, 1) and numbers[1] == numbers[0] + 1)


def _refuse_times_of_day(columns: Columns) -> None:
    hours = [column for column in columns if names.TIME_OF_DAY.fullmatch(column.name)]
    if len(hours) >= _HOURS_OF_A_DAY:
        raise PredictabilityError(
            f"each row holds a day, and columns {hours[0]} to {hours[-1]} its times; reshape the table to a row for "
            "each time, as pandas.melt does. To take each column as a daily series, pass --series-in columns"
        )


def value_columns(roles: Roles, table: Table, moments: Moments | None, options: Options) -> Columns:
    free = roles.free(table)
    numeric = [column for column in free if column.kind in (Kind.NUMBER, Kind.GAP)]
    if any(column.key == "ds" for column in roles.time) and (y := [c for c in numeric if c.key == "y"]):
        return y[:1]
    measured = [c for c in numeric if c.kind is Kind.GAP or len(table.columns) == 1 or not is_bookkeeping(c, table)]
    if not options.no_time or roles.ids:
        measured = [column for column in measured if not _numbers_rows(column, roles, table)] or measured
    if moments and 1 < len(measured) < _FEW_COLUMNS:
        measured = [column for column in measured if not _restates(column, moments)] or measured
    measured = [column for column in measured if column.key not in names.FORECAST_NAMES] or measured
    actual = [column for column in free if column.key in names.ACTUAL_NAMES]
    if (roles.forecasts or options.forecasts is not None) and len(actual) == 1:
        return actual
    if moments and moments.kind == "date" and not options.series_in:
        _refuse_times_of_day(measured)
    if any(column.kind is Kind.NUMBER for column in measured):
        return measured
    if unread := [column for column in actual if column.kind is Kind.TEXT]:
        return unread[:1]  # its first cell is reported
    raise PredictabilityError(
        f"there is no column of numbers to assess among {listing(table.columns)}; name one with --value"
    )
