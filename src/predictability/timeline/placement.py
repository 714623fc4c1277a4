"""Put rows on a regular grid by their times."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from predictability.errors import PredictabilityError
from predictability.timeline.moments import Floats, Ints, Moments
from predictability.timeline.steps import Step, infer_step
from predictability.timeline.times import Times, in_units
from predictability.timeline.zones import with_clock_changes

MAX_STEPS_PER_ROW = 100  # a grid that is longer than this, plus the allowance, comes from a mistyped time
ALLOWANCE = 1000
SPARSE_FACTOR = 10  # times as many steps a row, where absent rows are expected
OWN_STEP_SHARE = 0.9  # of a series' distances are one step, if it clearly has a step of its own
OWN_STEP_ROWS = 8  # fewer rows at another distance than the table's step can be chance
MOST_STRAYS = 3  # rows with a mistyped time, at one end
STRAY_STEPS = 100  # a few rows so far from all others would be the whole test part, or most of the training part
STRAY_RATIO = 10  # times the longest other gap

Describe = Callable[[int], str]  # a row's time and place, for a message


class RepeatedTime(PredictabilityError):
    """Two rows have the same time."""

    def __init__(self, first: int, second: int) -> None:
        super().__init__(first, second)
        self.rows = first, second


class UnevenTimes(PredictabilityError):
    """The times lie on no regular grid."""


class StrayTime(UnevenTimes):
    """A time lies so far from the others that it is mistyped."""


@dataclass(frozen=True)
class Occupancy:
    """How many steps of a grid have a row, how many have none, and in how many runs those lie."""

    rows: int = 0
    absent: int = 0
    absent_runs: int = 0

    @property
    def steps(self) -> int:
        return self.rows + self.absent

    def __add__(self, other: "Occupancy") -> "Occupancy":
        return Occupancy(self.rows + other.rows, self.absent + other.absent, self.absent_runs + other.absent_runs)


@dataclass(frozen=True, eq=False)
class Placement:
    positions: Ints  # of each row on the grid
    times: Times | None = None

    @cached_property
    def occupancy(self) -> Occupancy:
        has_row = np.zeros(self.positions.max(initial=-1) + 1, dtype=bool)
        has_row[self.positions] = True
        return Occupancy(int(has_row.sum()), int((~has_row).sum()), int((has_row[1:] > has_row[:-1]).sum()))

    def spread(self, values: Floats, absent: float = np.nan) -> Floats:
        """The rows' values on the grid, with `absent` where there is no row."""
        grid = np.full(self.occupancy.steps, absent, dtype=np.float64)
        grid[self.positions] = values
        return grid


def place(moments: Moments, describe: Describe, usual: Step | None = None, sparse: bool = False) -> Placement:
    """Rows take the `usual` step of their table, unless they clearly have their own.

    `sparse` says that absent rows are expected, however many.
    """
    if len(moments.values) < 2:
        times = Times.of(moments, usual) if usual and len(moments.values) else None
        return Placement(np.zeros(len(moments.values), dtype=np.int64), times)
    local = with_clock_changes(moments)
    order = np.argsort((local or moments).values, kind="stable")
    moments = (local or moments)[order]
    distances = np.diff(moments.values)
    if not distances.all():
        at = int((distances == 0).argmax())
        raise RepeatedTime(int(order[at]), int(order[at + 1]))

    def pair(at: int) -> str:
        return f"{describe(int(order[at]))} and {describe(int(order[at + 1]))}"

    step, strides = _choose_step(moments, usual, sparse)
    if step is None or strides is None:
        median = float(np.median(distances))
        at = int(np.abs(distances / median - np.maximum(np.rint(distances / median), 1)).argmax())
        raise UnevenTimes(
            f"the times are not evenly spaced: {pair(at)} are {_spelled(distances[at], moments)} apart, "
            f"and the usual step is {_spelled(median, moments)}; correct or resample them"
        )
    if strides.sum() > ALLOWANCE + MAX_STEPS_PER_ROW * len(order) * (SPARSE_FACTOR if sparse else 1):
        raise StrayTime(
            f"{len(order):,} values would spread over {strides.sum() + 1:,.15g} steps, with the longest gap "
            f"between {pair(int(strides.argmax()))}; correct the time"
        )
    if not sparse and (stray := _stray(strides, order)) is not None:
        raise StrayTime(
            f"{describe(stray)} is {strides.max():,.15g} steps away from the other times; correct it or remove the row"
        )
    positions = np.empty(len(order), dtype=np.int64)
    positions[order] = np.append(0, np.cumsum(strides))
    return Placement(positions, Times.of(moments, step, local is not None))


def _choose_step(moments: Moments, usual: Step | None, sparse: bool) -> tuple[Step | None, Floats | None]:
    strides = usual.strides(moments) if usual else None
    if strides is not None and (sparse or (strides == 1).all() or len(strides) < OWN_STEP_ROWS):
        return usual, strides
    own = infer_step(moments)
    own_strides = own.strides(moments) if own else None
    is_clear = own and own_strides is not None and not own.loose and (own_strides == 1).mean() >= OWN_STEP_SHARE
    return (own, own_strides) if strides is None or is_clear else (usual, strides)


def _stray(strides: Floats, order: Ints) -> int | None:
    """A row whose time, such as one with a mistyped year, puts it alone before or after all others."""
    at = int(strides.argmax())
    before, after = at + 1, len(strides) - at
    if len(strides) < OWN_STEP_ROWS or strides[at] == 1 or min(before, after) > MOST_STRAYS:
        return None
    strays, others = (order[:before], order[before:]) if before < after else (order[before:], order[:before])
    is_far = strides[at] > max(min(STRAY_STEPS, len(order)), STRAY_RATIO * np.delete(strides, at).max())
    # Between rows that are otherwise in order, it left a hole where it belongs.
    in_order = abs(np.sign(np.diff(others)).sum()) == len(others) - 1
    left_hole = in_order and others.min() < strays[0] < others.max() and np.count_nonzero(strides > 1) > 1
    return int(strays[0]) if is_far or left_hole else None


def _spelled(distance: float, moments: Moments) -> str:
    size, unit = (distance, "") if moments.is_numeric else in_units(distance)
    return f"{size:.6g} {unit}{'s' if unit and size != 1 else ''}".strip()
