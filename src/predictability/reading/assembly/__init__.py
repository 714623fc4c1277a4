"""From a table to its series. Nothing here knows what a file is."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray
from predictability.reading.assembly.covariates import candidates, read_covariate, with_a_future, with_one_outcome
from predictability.reading.assembly.cutoffs import cutoff_column, with_forecasts
from predictability.reading.assembly.ends import with_early_ends
from predictability.reading.assembly.events import refuse_events
from predictability.reading.assembly.future import Future, shared_columns
from predictability.reading.assembly.grid import lay_out
from predictability.reading.assembly.groups import given_ids, given_labels, id_columns, split_rows
from predictability.reading.assembly.limits import limit_columns
from predictability.reading.assembly.roles import Group, Roles, time_columns, value_columns
from predictability.reading.assembly.sideways import runs_sideways, stack_months, turn
from predictability.reading.assembly.times import read_times
from predictability.reading.cells import Kind, is_total
from predictability.reading.dataset import MAX_COVARIATES, Caution, Dataset
from predictability.reading.options import Options
from predictability.reading.table import Table, counted, listing
from predictability.series import Covariate, Series
from predictability.timeline.holidays import holiday_code

_FEWEST_WITH_TOTAL = 5  # among fewer values, the last is often their sum by chance
_LARGEST_TOTAL = 2e300  # beyond it the sum could overflow


def assemble(
    tables: Sequence[Table], forecasts: Table | None, future: Table | None, options: Options, notes: list[str]
) -> Dataset:
    """The series of `tables`, with those of a table of cutoffs as their forecasts. Adds to `notes`."""
    holidays = None if options.holidays is None else holiday_code(options.holidays)
    if forecasts is None and cutoff_column(tables[0]):
        notes += tables[0].notes
        series, roles = with_forecasts(None, tables[0], options, notes)
        return _finished(Dataset(series, ids=given_ids(roles.ids), columns=_single_columns(roles)), holidays, notes)
    own = options
    if forecasts is not None:  # --forecast picks among the columns of both tables
        keys = {column.name.casefold() for column in forecasts.columns}
        own = replace(options, forecast=tuple(name for name in options.forecast if name.casefold() not in keys))
    parts = [_series_in(table, future, own, notes) for table in tables]
    series = [one for part in parts for one in part.series]
    if all(one.problem for one in series):
        raise PredictabilityError(series[0].problem if series else "there are no rows of data")
    if forecasts is not None:
        notes += forecasts.notes
        picked = tuple(name for name in options.forecast if name not in own.forecast)
        series, _ = with_forecasts(series, forecasts, replace(options, forecast=picked), notes)
    ids = {name: given for part in parts for name, given in part.ids.items()}
    return _finished(replace(parts[0], series=_named_apart(series), ids=ids), holidays, notes)


def _series_in(table: Table, future: Table | None, options: Options, notes: list[str]) -> Dataset:
    if table.values and table.values[0].kind is Kind.GAP:
        return Dataset([Series(table.values[0].name, np.empty(0))], ids={table.title: table.key} if table.title else {})
    table = stack_months(table, options)
    notes += table.notes
    is_sideways = runs_sideways(table, options)
    table, roles = turn(table, options, notes) if is_sideways else (table, Roles.given(table, options))
    if not options.sum_by:  # limits do not add up
        roles = replace(roles, limits=limit_columns(roles.free(table), roles.forecasts))
    if not roles.time and not options.no_time:
        roles = replace(roles, time=time_columns(roles.free(table), table, bool(roles.values)))
    if rest := _without_totals(table, roles, notes):
        return _series_in(rest, future, options, notes)
    moments = read_times(roles.time, options.dayfirst, notes) if roles.time else None
    roles = replace(roles, ids=roles.ids or id_columns(roles.free(table), moments, bool(roles.values), options))
    if future is not None and not roles.known:
        roles = replace(roles, known=shared_columns(roles, table, future))
    has_values = bool(roles.values)
    roles = replace(roles, values=roles.values or value_columns(roles, table, moments, options))
    if roles.forecasts and len(roles.values) > 1:
        raise PredictabilityError(f"--forecast could be of {listing(roles.values)}; pick it with --value")

    groups = split_rows(roles, moments, notes)
    if moments and not (options.id or options.absent or options.sum_by):
        refuse_events(roles.ids, groups, moments)
    order = moments.values if moments else np.arange(len(table), dtype=np.float64)
    roles = roles if has_values else with_one_outcome(roles, groups, order)
    spare = candidates(roles, table, groups)
    inferred = [] if roles.known else with_a_future(spare, roles.values, groups, order)
    roles = replace(roles, known=roles.known or inferred[: MAX_COVARIATES - len(roles.past)])
    if not is_sideways and table.title is None:
        notes += roles.notes(table, [column for column in spare if column not in roles.known])
    if moments is None and table.blank_lines:
        skipped = f"{counted(len(table.blank_lines), 'blank line')} (row {listing(table.blank_lines, 3)})"
        notes.append(Caution(f"Skipped {skipped}; if they are gaps, pass --keep-blank-lines."))

    covariates, ahead = _covariates(roles, groups, future, options, notes)
    series = lay_out(roles, groups, moments, covariates, ahead, options, notes)
    if table.title is not None:
        series = [replace(one, name=f"{table.title}: {one.name}" if roles.ids else table.title) for one in series]
        return Dataset(series, ids={table.title: table.key})
    ids = given_ids(table.ids if is_sideways else roles.ids) or given_labels(roles.values)
    return Dataset(series, ids=ids, columns=_single_columns(roles), inferred=[column.name for column in inferred])


def _covariates(
    roles: Roles, groups: list[Group], future: Table | None, options: Options, notes: list[str]
) -> tuple[dict[str, Covariate], Future | None]:
    covariates, ahead = {}, {}
    for column in (*roles.known, *roles.past):
        later = future.find(column.name, "--future") if future is not None and column in roles.known else None
        covariates[column.name], ahead[column.name] = read_covariate(column, later, groups, options, notes)
    return covariates, None if future is None else Future(future, roles, ahead, options, notes)


def _single_columns(roles: Roles) -> dict[str, str]:
    return {role: given[0].name for role, given in (("series", roles.ids), ("time", roles.time)) if len(given) == 1}


def _finished(dataset: Dataset, holidays: str | None, notes: list[str]) -> Dataset:
    series = with_early_ends(_with_notes(list(dataset.series), notes), notes)
    if holidays:
        if not any(one.times and one.times.kind == "date" for one in series):
            raise PredictabilityError("--holidays needs a column of dates; name it with --time")
        notes.append(f"Holidays: {holidays}.")
        series = [replace(one, holidays=holidays) if one.times and one.times.kind == "date" else one for one in series]
    return replace(dataset, series=series)


def _without_totals(table: Table, roles: Roles, notes: list[str]) -> Table | None:
    """The table without its subtotals, if it has any: rows that say Total in place of their time, or have none."""
    timeless = np.any([column.gaps for column in roles.time], axis=0)
    totals = np.zeros(len(table), dtype=bool)
    for column in table.columns if timeless.any() else roles.time:
        if column.is_text and (column in roles.time or column.kind is Kind.TEXT):
            totals |= column.each(is_total) & (timeless | (column in roles.time))
    if not totals.any() or totals.all():
        return None
    rows = listing([roles.time[0].rows[at] for at in np.flatnonzero(totals)])
    notes.append(Caution(f"Skipped as totals: row {rows}."))
    kept = {column: column.take(np.flatnonzero(~totals)) for column in table.columns}
    index, values, ids = ([kept[column] for column in role] for role in (table.index, table.values, table.ids))
    return replace(table, columns=[*kept.values()], index=index, values=values, ids=ids)


def _named_apart(series: list[Series]) -> list[Series]:
    """A name that occurs again gets the next free number."""
    taken, copies, renamed = {one.name for one in series}, Counter[str](), []
    for one in series:
        copies[one.name] += 1
        if copies[one.name] == 1:
            renamed.append(one)
            continue
        while (name := f"{one.name} ({copies[one.name]})") in taken:
            copies[one.name] += 1
        renamed.append(replace(one, name=name))
    return renamed


def _with_notes(series: list[Series], notes: list[str]) -> list[Series]:
    grids = {one.times for one in series if one.times}
    if grids:
        notes.append(f"Step: {listing(sorted({times.span(1) for times in grids}))}.")
    if any(times.step.loose for times in grids):
        notes.append(Caution("The times are a little uneven; each row was put on the nearest step."))
    if any(times.local for times in grids):
        notes.append(Caution("An hour skipped or repeated on a daylight-saving date was taken for the clock change."))
    if any(gaps := [np.count_nonzero(np.isnan(one.values)) for one in series]):
        where = f", in {np.count_nonzero(gaps):,} of {len(series):,} series" if len(series) > 1 else ""
        notes.append(Caution(f"Gaps: {counted(int(sum(gaps)), 'step')}{where}."))
    if all(_ends_in_total(one.values) for one in series):
        notes.append(Caution("The last value is the sum of the others; if it is a total, remove it."))
    return series


def _ends_in_total(x: FloatArray) -> bool:
    if len(x) < _FEWEST_WITH_TOTAL or abs(x[-1]) > _LARGEST_TOTAL:
        return False
    stands_out = abs(x[-1]) / 2 > np.fmax.reduce(np.abs(x[:-1]))
    return bool(stands_out and abs(np.nansum(x[:-1]) / x[-1] - 1) < 1e-6)
