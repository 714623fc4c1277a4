"""Tables of forecasts from several cutoffs, as statsforecast's `cross_validation` writes them."""

import re
from contextlib import suppress
from dataclasses import replace

import numpy as np

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray
from predictability.reading.assembly.codes import read_values
from predictability.reading.assembly.future import with_values
from predictability.reading.assembly.groups import split_rows
from predictability.reading.assembly.limits import limit_columns, point_forecasts, quantiles
from predictability.reading.assembly.roles import Roles, is_bookkeeping
from predictability.reading.assembly.times import read_times
from predictability.reading.cells import Kind
from predictability.reading.dataset import check_size
from predictability.reading.names import ACTUAL_NAMES, SERIES_NAMES, TIME_NAMES
from predictability.reading.options import Options
from predictability.reading.table import Column, Positions, Table, listing, quote
from predictability.series import Forecasts, Series, Times
from predictability.timeline.moments import Moments
from predictability.timeline.placement import UnevenTimes, place
from predictability.timeline.steps import Step

_NO_FORECAST = re.compile(r"(?i)h|horizon|lead|fold|window")
_TOLERANCE = 1e-5  # of the series' largest value: forecasting libraries keep single precision


def cutoff_column(table: Table) -> Column | None:
    """The column named cutoff, if the table also has the times that were forecast."""
    cutoff = next((column for column in table.columns if column.key == "cutoff"), None)
    dates = [column for column in table.columns if column.kind is Kind.DATE] if cutoff else []
    has_times = cutoff and (any(column.key == "ds" for column in table.columns) or (cutoff in dates and dates[1:]))
    return cutoff if has_times else None  # otherwise a cutoff may be a measurement


def with_forecasts(
    history: list[Series] | None, table: Table, options: Options, notes: list[str]
) -> tuple[list[Series], Roles]:
    """`history` with the table's forecasts. Without a history, it is rebuilt from the table's actual values."""
    if history is None and (options.known or options.past or options.future is not None):
        raise PredictabilityError("covariates are read from the history; give it, and this table as --forecasts")
    cutoffs = _Cutoffs(table, options, notes, is_alone=history is None)
    roles, groups = cutoffs.roles, cutoffs.groups
    if history is None:
        return [cutoffs.attach(cutoffs.empty(name or roles.values[0].name, r), r) for name, r in groups.items()], roles
    if len(history) == len(groups) == 1 and (roles.values or not roles.ids):  # its values must agree
        groups = {history[0].name: next(iter(groups.values()))}
    known = [one.name for one in history]
    if unknown := sorted(groups.keys() - set(known)):
        raise PredictabilityError(
            f"--forecasts: the data have no series {listing([*map(quote, unknown)], 3)}; "
            f"they have {listing([*map(quote, known)], 3)}"
        )
    return [cutoffs.attach(one, groups.get(one.name, np.empty(0, dtype=np.int64))) for one in history], roles


class _Cutoffs:
    def __init__(self, table: Table, options: Options, notes: list[str], is_alone: bool) -> None:
        cutoff = cutoff_column(table)
        if cutoff is None:
            raise PredictabilityError(f"--forecasts needs columns 'ds' and 'cutoff', and has {listing(table.columns)}")
        self._cutoff, self.roles = cutoff, _roles(table, cutoff, options, is_alone)
        notes.append("Table of cutoffs. " + replace(self.roles, time=[*self.roles.time, cutoff]).notes(table)[0])
        self._targets, self._cutoffs = (read_times([c], options.dayfirst, notes) for c in (self.roles.time[0], cutoff))
        if (self._targets.kind == "date") != (self._cutoffs.kind == "date"):
            cutoff.refuse(~cutoff.gaps, f"is no time like those in {self.roles.time[0]}")
        cutoff.refuse(np.isnan(self._cutoffs.values) & ~np.isnan(self._targets.values), "is no cutoff; fill it in")
        pairs = Moments(self._targets.values + np.sqrt(2) * self._cutoffs.values, "number")  # equal only if both are
        groups = split_rows(replace(self.roles, values=self.roles.forecasts), pairs, notes)
        self.groups = dict(groups)
        numbers = read_values(self.roles, groups, options.keep_codes, notes)
        self._actual = numbers.pop(0) if self.roles.values else np.full(len(table), np.nan)
        self._forecasts = dict(zip(self.roles.forecasts, numbers, strict=False))
        self._limits = dict(zip(self.roles.limits, numbers[len(self._forecasts) :], strict=True))

    def empty(self, name: str, rows: Positions) -> Series:
        """A series without values, on a grid that starts after the first cutoff."""
        targets, cutoffs = self._targets[rows], self._cutoffs[rows]
        order = np.lexsort((targets.values, cutoffs.values))
        within = np.diff(targets.values[order])[np.diff(cutoffs.values[order]) == 0]  # distances in a window
        times = None
        if not len(within):  # only the cutoffs show the step, if they lie on it
            with suppress(UnevenTimes):
                times = self._grid(_joined(targets, cutoffs), np.tile(rows, 2))
        if not (times := times or self._grid(targets, rows)):
            return Series(name, np.empty(0))
        is_closed = len(set(within)) > 1 or np.isin(cutoffs.values, targets.values).any()
        if times.unit.startswith("open") and not is_closed:
            # The other days or hours lie between the windows.
            times = replace(times, step=Step("wall", times.step.size) if times.step.slots else Step("days"))
        first = int(times.last_up_to(cutoffs, targets).min())
        return Series(name, np.empty(0), times.shifted(first + 1), times.periods)

    def _grid(self, moments: Moments, rows: Positions) -> Times | None:
        first = np.unique(moments.values, return_index=True)[1]
        return place(moments[first], lambda at: f"row {self._cutoff.rows[rows[first[at]]]}", sparse=True).times

    def attach(self, series: Series, rows: Positions) -> Series:
        if series.problem or not len(rows):
            nothing = {column.name: Forecasts.one_step(np.empty(0)) for column in self._forecasts}
            return replace(series, forecasts={**series.forecasts, **nothing})
        target, origin = self._locate(series, rows)
        values = self._extended(series, rows, target)
        forecasts = dict(series.forecasts)
        order = np.lexsort((target, origin))
        for column, x in self._forecasts.items():
            kept = order[(~np.isnan(x[rows]) & (target < len(values)))[order]]
            limits = quantiles(column, self.roles.forecasts, self._limits, rows[kept])
            forecasts[column.name] = Forecasts(origin[kept], (target - origin + 1)[kept], x[rows[kept]], limits)
        return with_values(replace(series, forecasts=forecasts), values)

    def _locate(self, series: Series, rows: Positions) -> tuple[IntArray, IntArray]:
        """The place on the grid of each forecast value, and how many values precede its cutoff or are at it."""
        time, name = self.roles.time[0], quote(series.name)
        if series.times is None or (series.times.kind == "date") != (self._targets.kind == "date"):
            raise PredictabilityError(f"--forecasts: {name} has no times like {quote(time.cell(rows[0]))}")
        target = series.times.locate(self._targets[rows])
        between = f"is not among the times of {name}, which are {series.times.span(1)} apart"
        _refuse(time, rows, np.isnan(target), between)
        origin = series.times.last_up_to(self._cutoffs[rows], self._targets[rows]) + 1
        _refuse(time, rows, target < origin, "is not after its cutoff")
        _refuse(self._cutoff, rows, origin < 0, f"is before {name} starts; give the history that was forecast")
        is_late = np.full(len(rows), origin.min() > len(series.values))
        _refuse(self._cutoff, rows, is_late, f"is after {name} ends; give the history that was forecast")
        twice = np.ones(len(rows), dtype=bool)
        twice[np.unique(origin * (target.max() + 1) + target, return_index=True)[1]] = False
        _refuse(time, rows, twice, f"is forecast twice from one cutoff for {name}; remove one row")
        return target.astype(np.int64), origin.astype(np.int64)

    def _extended(self, series: Series, rows: Positions, target: Positions) -> FloatArray:
        """The series' values, and after their end the table's."""
        actual, end = self._actual[rows], len(series.values)
        later = (target >= end) & ~np.isnan(actual)
        check_size(0, int(target.max()))
        values = np.append(series.values, np.full(target[later].max(initial=end - 1) + 1 - end, np.nan))
        values[target[later]] = actual[later]
        known = np.append(values, np.nan)[np.minimum(target, len(values))]
        differs = np.abs(known - actual) > _TOLERANCE * np.fmax.reduce(np.abs(values), initial=0)
        if differs.any():
            other = f"{known[differs.argmax()]:.10g}, which {quote(series.name)} has at that time"
            _refuse(self.roles.values[0], rows, differs, f"differs from {other}; the forecasts are of other data")
        return values


def _refuse(column: Column, rows: Positions, faulty: BoolArray, problem: str) -> None:
    if faulty.any():
        column.take(rows).refuse(faulty, f"in the table of cutoffs {problem}")


def _roles(table: Table, cutoff: Column, options: Options, is_alone: bool) -> Roles:
    """Columns that the user names for the history are looked for here too."""

    others = [column for column in table.columns if column is not cutoff]

    def named(given: tuple[str, ...], usual: str, keys: frozenset[str]) -> list[Column]:
        found = [column for column in others if column.name in given]
        return found or sorted((c for c in others if c.key in keys), key=lambda column: column.key != usual)[:1]

    given = Roles.given(table, options if is_alone else Options(forecast=options.forecast))
    dates = [column for column in others if column.kind is Kind.DATE]
    roles = Roles(
        (given.values or named(options.values, "y", ACTUAL_NAMES))[:1],
        given.time or named(options.time, "ds", TIME_NAMES) or dates[:1],
        given.ids or named(options.id, "uniqueid", SERIES_NAMES),
    )
    free = [column for column in roles.free(table) if column.kind is Kind.NUMBER and column is not cutoff]
    free = [c for c in free if c.named and not _NO_FORECAST.fullmatch(c.name) and not is_bookkeeping(c, table)]
    models = point_forecasts(free)
    if not (given.forecasts or models) or (is_alone and not roles.values):
        lacking = "forecasts" if roles.values or not is_alone else "actual values 'y', so give the history too"
        raise PredictabilityError(f"the table of cutoffs has no column of {lacking}; it has {listing(table.columns)}")
    forecasts = given.forecasts or models
    limits = limit_columns([column for column in free if column not in forecasts], forecasts)
    return replace(roles, forecasts=forecasts, limits=limits)


def _joined(one: Moments, other: Moments) -> Moments:
    offset = None if one.offset is None or other.offset is None else np.append(one.offset, other.offset)
    return replace(one, values=np.append(one.values, other.values), offset=offset)
