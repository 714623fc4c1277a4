"""The known covariates after the end of their series."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import FloatArray
from predictability.reading.assembly.events import periods_of, typical
from predictability.reading.assembly.groups import split_rows
from predictability.reading.assembly.roles import Columns, Roles, is_bookkeeping
from predictability.reading.assembly.times import read_times
from predictability.reading.cells import Kind
from predictability.reading.dataset import MAX_COVARIATES
from predictability.reading.names import ACTUAL_NAMES, OF_A_FORECAST
from predictability.reading.options import Options
from predictability.reading.table import Column, Positions, Table, listing, quote
from predictability.series import Covariate, Series
from predictability.timeline.moments import Moments

_FURTHEST = 1_000_000  # steps after the end of a series; no forecast reaches a later row


def shared_columns(roles: Roles, table: Table, future: Table) -> Columns:
    """The columns without a role that the table of the future has too."""
    filled = {column.key for column in future.columns if column.kind in (Kind.NUMBER, Kind.TEXT) and column.named}
    shared = [c for c in roles.free(table) if c.key in filled - ACTUAL_NAMES and not OF_A_FORECAST.search(c.name)]
    shared = [column for column in shared if column.kind is Kind.TEXT or not is_bookkeeping(column, table)]
    if not 0 < len(shared) <= MAX_COVARIATES - len(roles.past):
        raise PredictabilityError(
            f"--future needs 1 to {MAX_COVARIATES} columns of the data besides the id and the time, "
            f"and has {listing(future.columns)}; name them with --known"
        )
    return shared


class Future:
    """A table of the known columns ahead. Without the ids it serves every series, as the weather does."""

    def __init__(
        self, table: Table, roles: Roles, cells: Mapping[str, FloatArray], options: Options, notes: list[str]
    ) -> None:
        keys = {column.key for column in table.columns}
        self._ids = [column for column in roles.ids if column.key in keys]
        ids, known = ([table.find(c.name, "--future") for c in role] for role in (self._ids, roles.known))
        self._time = self._time_columns(table, roles.time)
        self._moments = _read_after(self._time, roles.time, options.dayfirst, notes) if self._time else None
        self._sums = options.sum_by is not None
        if self._moments and options.sum_by:
            self._moments = periods_of(self._moments, options.sum_by)
        self._groups = dict(split_rows(Roles(known, self._time, ids), self._moments, notes))
        self._cells = cells

    @staticmethod
    def _time_columns(table: Table, time: Columns) -> list[Column]:
        """Those of the data's names; or, for an index that was renamed, the only dates."""
        dates = [column for column in table.columns if column.kind is Kind.DATE]
        if len(time) == len(dates) == 1 and time[0].kind is Kind.DATE:
            return dates
        return [table.find(column.name, "--future") for column in time]

    def attach(self, series: Series, group: Positions) -> Series:
        """`group` are the rows of the series in the data."""
        rows = self._groups.get(" / ".join(column.cell(group[0]) for column in self._ids)) if len(group) else None
        if rows is None or series.problem:
            return series
        periods = self._moments if self._sums else None
        positions = self._locate(
            series, rows[np.unique(periods.values[rows], return_index=True)[1]] if periods else rows
        )
        known = {}
        for name, covariate in series.known.items():
            cells = self._cells[name]
            cells = typical(replace(covariate, values=cells), rows, periods) if periods else cells[rows]
            ahead = on_grid(cells, np.where(positions >= len(series.values), positions, np.nan))
            size = max(len(ahead), len(covariate.values))
            ahead, given = padded(ahead, size), padded(covariate.values, size)
            known[name] = replace(covariate, values=np.where(np.isnan(ahead), given, ahead))
        return replace(series, known=known)

    def _locate(self, series: Series, rows: Positions) -> FloatArray:
        if self._moments is None or series.times is None:
            return len(series.values) + np.arange(len(rows), dtype=np.float64)
        time, name = self._time[0].take(rows), quote(series.name)
        if (series.times.kind == "date") != (self._moments.kind == "date"):
            raise PredictabilityError(f"--future: {name} has no times like {quote(time.cell(0))}")
        positions = series.times.locate(self._moments[rows], distinct=True)
        if np.isnan(positions).all():  # some may lie between, as weekends do
            time.refuse(np.isnan(positions), f"in the future is not among the times of {name}")
        twice = ~np.isnan(positions)
        twice[np.unique(positions, return_index=True)[1]] = False
        time.refuse(twice, f"is twice in the future of {name}; remove one row, or add the column of ids")
        return np.where(positions < len(series.values) + _FURTHEST, positions, np.nan)


def _read_after(time: Columns, before: Columns, dayfirst: bool | None, notes: list[str]) -> Moments:
    """A few times cannot show whether 01/02 is in February, or 202101 a week; those before them can."""
    if len(time) > 1 or not all(column.is_text or column.kind is Kind.NUMBER for column in (time[0], before[0])):
        return read_times(time, dayfirst, notes)
    earlier = pc.unique(before[0].data).cast(pa.string())
    data = pa.concat_arrays([earlier, time[0].data.cast(pa.string())]).fill_null("")
    both = replace(time[0], data=data, rows=np.append(np.zeros(len(earlier), np.int32), time[0].rows))
    return read_times([both], dayfirst, notes)[len(earlier) :]


def on_grid(cells: FloatArray, positions: FloatArray) -> FloatArray:
    """Cells whose position is NaN or before the grid are left out."""
    kept = positions >= 0
    grid = np.full(int(positions[kept].max(initial=-1)) + 1, np.nan)
    grid[positions[kept].astype(np.int64)] = cells[kept]
    return grid


def padded(values: FloatArray, size: int) -> FloatArray:
    return values if len(values) >= size else np.append(values, np.full(size - len(values), np.nan))


def with_values(series: Series, values: FloatArray) -> Series:
    """The series with these values, and covariates of the length that suits them."""

    def known(covariate: Covariate) -> Covariate:
        last = np.flatnonzero(~np.isnan(covariate.values)).max(initial=-1)
        return replace(covariate, values=padded(covariate.values[: last + 1], len(values)))

    return replace(
        series,
        values=values,
        known={name: known(x) for name, x in series.known.items()},
        past={name: replace(x, values=padded(x.values[: len(values)], len(values))) for name, x in series.past.items()},
    )
