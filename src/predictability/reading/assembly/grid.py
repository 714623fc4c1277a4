"""Lay each series out on its regular grid. Series share the step of the longest, unless they clearly have their own."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray, FloatArray
from predictability.reading.assembly.codes import read_values
from predictability.reading.assembly.events import SUM_ADVICE, added_up, in_periods, refuse_absent_zeros, typical
from predictability.reading.assembly.future import Future, on_grid, with_values
from predictability.reading.assembly.limits import quantiles
from predictability.reading.assembly.roles import Group, Roles
from predictability.reading.cells import flags
from predictability.reading.dataset import check_size
from predictability.reading.options import Options
from predictability.reading.table import Column, Positions, listing, quote
from predictability.series import Covariate, Forecasts, Series, Times
from predictability.timeline.moments import DAY, Moments
from predictability.timeline.placement import Occupancy, Placement, RepeatedTime, StrayTime, UnevenTimes, place
from predictability.timeline.steps import Step, infer_step

Covariates = Mapping[str, Covariate]

_REMEMBERED = 2000  # placements, as series often have the same times
_SPARSE = 0.75  # a column with fewer of its steps filled may have a longer step than its table


def lay_out(
    roles: Roles,
    groups: list[Group],
    when: Moments | None,
    covariates: Covariates,
    future: Future | None,
    options: Options,
    notes: list[str],
) -> list[Series]:
    """`covariates` have a value for each row of the table."""
    numbers = read_values(roles, groups, options.keep_codes, notes)
    absent, step = options.absent, None
    if options.sum_by:
        absent = absent or "zero"
        when, step = in_periods(when, options.sum_by, notes)
    grid = _Grid(when, roles, max((rows for _, rows in groups), key=len), absent, step) if when else None
    percents = [_percents(column) for column in roles.values]
    series = []
    for group, rows in groups:
        for column, values, percent in zip(roles.values, numbers, percents, strict=False):
            name = roles.name(group, column)
            cells = [x[rows] for x in (values, *numbers[len(roles.values) :])]
            if grid:
                one = grid.series(name, rows, cells, covariates)
            else:
                drivers = {key: replace(x, values=x.values[rows]) for key, x in covariates.items()}
                one = _trimmed(name, cells, drivers, roles, None)
            if percent is not None and percent[rows].any():
                one = replace(one, percent=True)
            series.append(future.attach(one, rows) if future else one)
    if grid and not absent:
        refuse_absent_zeros(roles.values, numbers, grid.occupancy, series)
    return series


def _percents(column: Column) -> BoolArray | None:
    return column.each(lambda text: flags(pc.match_substring(text, "%"))) if column.is_text else None


class _Grid:
    def __init__(self, moments: Moments, roles: Roles, longest: Positions, absent: str | None, step: Step | None):
        self._moments, self._roles, self._absent, self._step = moments, roles, absent, step
        self._sums = step is not None
        self._recent: dict[bytes, Placement] = {}
        self.occupancy = Occupancy()  # of all series so far
        if absent:  # no one series need show the step, or the end
            longest = pd.Series(moments.values).dropna().drop_duplicates().sort_values().index.to_numpy()
            has_value = ~np.all([column.gaps for column in roles.values], axis=0)  # later rows are the future
            self._last = moments[np.array([pd.Series(moments.values).where(has_value).fillna(-np.inf).argmax()])]
            if not step and len(longest) > 1 and moments.kind == "date" and not (moments[longest].wall % DAY).any():
                found = infer_step(moments[longest])
                self._step = found if found and not found.loose else Step("days")
        try:
            times = self._place(longest, sparse=False).times
            self._step = self._step or (times.step if times else None)
            if absent:  # series are placed under other terms
                self._recent.clear()
        except UnevenTimes as error:
            if absent == "zero" and isinstance(error, StrayTime):  # it would add years of zeros to every series
                raise

    def series(self, name: str, rows: Positions, cells: list[FloatArray], covariates: Covariates) -> Series:
        """`cells` are the values of the rows, and then each forecast of them and each limit."""
        drivers = {
            key: typical(x, rows, self._moments) if self._sums else x.values[rows] for key, x in covariates.items()
        }
        if self._sums:
            rows, cells = added_up(rows, cells, self._moments)
        try:
            placement = self._place(rows, sparse=self._absent is not None)
        except UnevenTimes as error:
            return _trimmed(name, [x[:0] for x in cells], {}, self._roles, None, self._with_advice(error, rows))
        filled, fills_zeros = ~np.isnan(cells[0]), self._absent == "zero"
        if not fills_zeros and (own := self._own_step(rows, filled, placement)):
            placement, cells = own, [x[filled] for x in cells]
            assert own.times is not None
            positions = own.times.locate(self._moments[rows])  # rows without a value still give covariates
            positions[filled] = own.positions
            grids = {key: on_grid(x, positions) for key, x in drivers.items()}
        else:
            grids = {key: placement.spread(x) for key, x in drivers.items()}
        self.occupancy += placement.occupancy
        check_size(0, self.occupancy.steps)
        values = placement.spread(cells[0], 0 if fills_zeros else np.nan)
        if fills_zeros and placement.times and not np.isnan(last := placement.times.locate(self._last)[0]):
            steps = max(0, int(last) + 1)
            if not np.isnan(values[-1]):  # nothing was sold since
                values = np.append(values, np.zeros(max(0, steps - len(values))))
            values[steps:] = np.nan
        placed = {key: replace(covariates[key], values=x) for key, x in grids.items()}
        return _trimmed(name, [values, *map(placement.spread, cells[1:])], placed, self._roles, placement.times)

    def _place(self, rows: Positions, sparse: bool) -> Placement:
        moments = self._moments[rows]
        if len(self._recent) >= _REMEMBERED:
            self._recent.clear()
        if (key := moments.values.tobytes()) not in self._recent:
            try:
                self._recent[key] = place(moments, lambda at: self._describe(rows[at]), self._step, sparse)
            except RepeatedTime as error:
                raise self._repeated(*rows[list(error.rows)]) from None
        return self._recent[key]

    def _own_step(self, rows: Positions, filled: BoolArray, shared: Placement) -> Placement | None:
        """The placement of a column's filled cells alone, if they keep to a longer step, as quarters among months."""
        if filled.all() or filled.sum() < 2 or filled.sum() > _SPARSE * np.ptp(shared.positions[filled]):
            return None
        with suppress(UnevenTimes):
            own = self._place(rows[filled], sparse=False)
            if own.times and shared.times and own.times.step not in (shared.times.step, self._step):
                return own
        return None

    def _with_advice(self, error: UnevenTimes, rows: Positions) -> str:
        """Only advice that would not spoil the data."""
        message = str(error)
        if isinstance(error, StrayTime):
            return message
        if (np.diff(self._moments.values[rows]) > 0).all():
            message += ", or pass --no-time to go by row order"
        return f"{message}; {SUM_ADVICE}" if self._moments.kind == "date" else message

    def _repeated(self, first: int, second: int) -> PredictabilityError:
        column, ids = self._roles.time[0], self._roles.ids
        advice = "remove one of them, or name the column that tells the series apart with --id"
        if ids:
            advice = f"both belong to one series by {listing(ids)}, so remove one, or add a column with another --id"
        if self._moments.kind == "date":
            advice += f"; {SUM_ADVICE}"
        where = f"{column.row_word}s {column.rows[first]} and {column.rows[second]}"
        return PredictabilityError(f"the time {self._shown(first)} is repeated, in {where}; {advice}")

    def _shown(self, row: int) -> str:
        text = " ".join(column.cell(row) for column in self._roles.time)
        return text if self._moments.is_numeric and len(text) < 30 else quote(text)

    def _describe(self, row: int) -> str:
        return f"{self._shown(row)} ({self._roles.time[0].row_word} {self._roles.time[0].rows[row]})"


def _trimmed(
    name: str, grids: list[FloatArray], covariates: Covariates, roles: Roles, times: Times | None, problem: str = ""
) -> Series:
    """A series runs from its first value to its last: empty cells around it only fill up the table."""
    filled = ~np.isnan(grids[0])
    start, stop = (int(filled.argmax()), len(filled) - int(filled[::-1].argmax())) if filled.any() else (0, 0)
    values, *others = (grid[start:stop] for grid in grids)
    limits, forecasts = dict(zip(roles.limits, others[len(roles.forecasts) :], strict=True)), {}
    for column, x in zip(roles.forecasts, others, strict=False):
        given = Forecasts.one_step(x)
        forecasts[column.name] = replace(given, quantiles=quantiles(column, roles.forecasts, limits, given.origin))
    times = times.shifted(start) if times else None
    series = Series(name, values, times, times.periods if times else (), forecasts, problem)
    if problem or not covariates:
        return series
    cut = {key: replace(x, values=x.values[start:]) for key, x in covariates.items()}
    known, past = ({c.name: cut[c.name] for c in role} for role in (roles.known, roles.past))
    return with_values(replace(series, known=known, past=past), values)
