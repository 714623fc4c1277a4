"""Sheets with one series in each row, and time along the header."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from predictability.errors import PredictabilityError
from predictability.reading.assembly.looks import are_years, mostly, probe
from predictability.reading.assembly.roles import Columns, Roles, is_bookkeeping
from predictability.reading.cells import FULL_YEAR, MONTHS, TOTAL, Kind, kind_of
from predictability.reading.dataset import Caution
from predictability.reading.names import CALENDAR_PARTS, TIME_NAMES
from predictability.reading.numbers import below_limit_notes, read_numbers
from predictability.reading.options import Options
from predictability.reading.table import Column, Spelling, Table, listing

_NUMBERED_STEP = re.compile(r"(?i)(?:d|day|t|w|wk|week|m|month|period)[ _]?(\d{1,6})")  # as in d_1, d_2
_REMARK = r" ?[(\[].*[)\]]$"  # after a date in the header, as in 1990 [YR1990]
_MANY_STEPS = 12  # so many columns named like steps are a time
_MANY_COLUMNS = 8  # fewer are not taken for steps without a telling name
_WIDE = 3  # columns for each row, from which a table of nothing but numbers may lie on its side
_FEWEST_MONTHS = 6  # columns named after months


def stack_months(table: Table, options: Options) -> Table:
    """A table with a row for each year and a column for each month, as a long table. Any other is left alone."""
    months = {column: MONTHS[column.key] for column in _month_columns(table)} or _numbered_months(table)
    if not months or options.series_in or options.values or options.time or options.known or options.past:
        return table
    years = [column for column in table.columns if column not in months and _holds_years(column)]
    if not years:
        return table
    row = np.repeat(np.arange(len(table)), len(months))
    labels = [c for c in table.columns if c not in months and (c.kind is Kind.TEXT or is_bookkeeping(c, table))]
    year = replace(years[0].take(row), name="year", named=True)
    first, *_, last = months
    columns = [
        *(column.take(row) for column in labels if column is not years[0]),
        year,
        Column("month", pa.array(np.tile([*months.values()], len(table))), year.rows, Spelling()),
        Column("value", pa.array(np.column_stack(read_numbers([*months])).ravel()), year.rows, Spelling()),
    ]
    note = f"Columns {first} to {last} are read as the months of each year; --series-in columns keeps them apart."
    if first.key not in MONTHS:  # a guess
        note = Caution(note)
    return replace(table, columns=columns, notes=[*table.notes, note, *below_limit_notes([*months])], index=())


def _numbered_months(table: Table) -> dict[Column, int]:
    """Twelve columns after the first that are named 1 to 12 or, as in climate indices, not named."""
    keys = [column.key.lstrip("0") for column in table.columns[1:14]]
    is_bare = keys == [""] * 12 and table.columns[0].is_text  # in an array, each column is a series
    if not is_bare and keys != [str(month) for month in range(1, 13)]:
        return {}
    return {column: month for month, column in enumerate(table.columns[1:13], start=1)}


def _holds_years(column: Column) -> bool:
    if column.named:
        return CALENDAR_PARTS.get(column.key) == "year"
    return are_years(years := probe(column)) and mostly(np.abs(np.diff(years)) == 1)


def runs_sideways(table: Table, options: Options) -> bool:
    """Whether each row is a series. A table that could run either way is refused."""
    if options.series_in or options.values or options.time or options.forecast or table.values:
        return options.series_in == "rows"
    if _month_columns(table):
        return True
    if any(column.kind in (Kind.DATE, Kind.CLOCK) or column.key in TIME_NAMES for column in table.columns):
        return False
    numeric = [column for column in table.columns if column.kind is Kind.NUMBER]
    labels = [column for column in table.columns if column.kind is Kind.TEXT]
    has_names = bool(labels) and len(labels[0].labels[1]) == len(table)
    if sum(map(_is_dated, numeric)) >= max(3, len(numeric) / 2) or (len(table) == 1 and len(numeric) > 3):
        return True
    has_steps = len(_numbered(numeric)) >= _MANY_STEPS
    if has_steps and (has_names or any(is_bookkeeping(column, table) for column in table.columns[:6])):
        return True
    stems = {re.sub(r"\d+", "", column.name) for column in numeric if column.named}
    is_named_in_turn = has_names and len(stems) <= 1  # as v1, v2, v3
    is_wide = len(numeric) > len(table) * (1 if labels else _WIDE)
    if len(numeric) >= _MANY_COLUMNS and (is_named_in_turn or is_wide):
        raise PredictabilityError(
            f"with {len(table):,} rows, {len(numeric):,} columns of numbers and no times, the series could run either "
            "way; pass --series-in rows if time runs from left to right, or --series-in columns if from top to bottom"
        )
    return False


def turn(table: Table, options: Options, notes: list[str]) -> tuple[Table, Roles]:
    """The table with a column for each of its rows, and its header as their time."""
    if options.values or options.time or options.forecast:
        raise PredictabilityError("with one series a row, only --id applies; drop --value, --time and --forecast")
    if options.known or options.past or options.future is not None:
        raise PredictabilityError("covariates need a row for each time, and this table has one for each series")
    ids = [table.find(name, "--id") for name in options.id]
    free = [column for column in table.columns if column not in ids and column not in table.index]
    dated, numbered = [column for column in free if _is_dated(column)], _numbered(free)
    labelled = dated if len(dated) > 1 else numbered if len(numbered) > 1 else []
    steps = _month_columns(table) or labelled or _number_columns(free, table)
    used = set(steps)
    others = [column for column in table.columns if column not in used]
    ids = ids or _naming_columns(others, table)
    notes.append(
        f"One series a row, from column {steps[0]} to {steps[-1]}." + (f" Names: {listing(ids)}." if ids else "")
    )
    if left := [column for column in others if column not in ids]:
        notes.append(Caution(f"Left out: {listing(left)}."))

    notes += below_limit_notes(steps)

    places = np.array([place for place, column in enumerate(table.columns, start=1) if column in used])
    names = [" / ".join(filter(None, (column.cell(row) for column in ids))) for row in range(len(table))]
    values = [
        Column(name or f"row {number}", pa.array(x), places, Spelling())
        for name, number, x in zip(names, steps[0].rows, np.column_stack(read_numbers(steps)), strict=True)
        if name or not np.isnan(x).all()
    ]
    time = []
    if steps is labelled and not options.no_time:
        name, extra = ("year", _REMARK) if steps is dated else ("step", r"^\D+")
        header = pa.array([re.sub(extra, "", column.name) for column in steps])
        time = [Column(name, header, places, Spelling(), row_word="column")]
    return Table([*time, *values], ids=ids), Roles(values, time)


def _is_dated(column: Column) -> bool:
    name = re.sub(_REMARK, "", column.name)
    is_year = re.fullmatch(rf"{FULL_YEAR}(0[1-9]|1[0-2])?([0-3]\d)?", name)
    return bool(is_year) or kind_of(name) in (Kind.DATE, Kind.CLOCK)


def _numbered(columns: Columns) -> Columns:
    return [column for column in columns if _NUMBERED_STEP.fullmatch(column.name)]


def _month_columns(table: Table) -> Columns:
    months = [column for column in table.columns if column.key in MONTHS]
    return months if len(months) >= _FEWEST_MONTHS else []


def _number_columns(free: Columns, table: Table) -> Columns:
    """From the first column of measurements to the last. Text among them is a fault, and no step is passed over."""
    free = [column for column in free if not TOTAL.fullmatch(column.name) and not is_bookkeeping(column, table)]
    places = [place for place, column in enumerate(free) if column.kind is Kind.NUMBER]
    if not places:
        raise PredictabilityError(f"there is no column of numbers among {listing(table.columns)}")
    return free[places[0] : places[-1] + 1]


def _naming_columns(others: Columns, table: Table) -> list[Column]:
    labels = [column for column in others if column.kind is Kind.TEXT or is_bookkeeping(column, table)]
    labels.sort(key=lambda column: column.kind is not Kind.TEXT)
    return [column for column in labels if len(column.labels[1]) == len(table)][:1] or labels
