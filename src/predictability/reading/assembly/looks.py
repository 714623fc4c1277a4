"""What the values of a column look like. A name alone makes no column an id or a time."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray, FloatArray, observed
from predictability.reading.cells import MONTHS, Kind
from predictability.reading.names import CALENDAR_PARTS, PART_RANGES, TIME_NAMES
from predictability.reading.numbers import read_numbers
from predictability.reading.table import Column
from predictability.timeline.moments import FIRST_YEAR, LAST_YEAR
from predictability.timeline.steps import low_median

PART_WORDS = {
    "month": MONTHS | {f"m{month:02}": month for month in range(1, 13)},
    "quarter": {f"q{zero}{quarter}": quarter for quarter in range(1, 5) for zero in ("", "0")},
}
PROBE_ROWS = 100_000
_LARGEST_LABEL = 1e30  # no id or time is larger
MOST = 0.9  # of the cells
_EVEN = 0.6  # of the steps of a time in order are the usual one; the rest span gaps
_FLAT = 0.25  # standard deviation over range: 0.29 if all values are as common, and about 0.17 for measurements


def probe(column: Column) -> FloatArray:
    """The observed numbers among the first rows. Empty if the column holds anything else."""
    if column.kind is Kind.NUMBER:
        with suppress(PredictabilityError):  # reported later, if the column is needed
            head = replace(column, data=column.data[:PROBE_ROWS]) if len(column.data) > PROBE_ROWS else column
            numbers = observed(read_numbers([head])[0])
            if np.abs(numbers).max(initial=0) < _LARGEST_LABEL:
                return numbers
    return np.empty(0)


def is_whole(numbers: FloatArray) -> bool:
    return len(numbers) > 0 and bool((numbers % 1 == 0).all())


def within(values: FloatArray, part: str) -> BoolArray:
    low, high = PART_RANGES[part]
    inside: BoolArray = (values >= low) & (values <= high) & (values % 1 == 0)
    return inside


def mostly(condition: BoolArray) -> bool:
    """Whether it holds for all cells but for slips, which are reported later."""
    return bool(condition.any() and np.count_nonzero(~condition) <= max(1, (1 - MOST) * len(condition)))


def are_years(numbers: FloatArray) -> bool:
    return is_whole(numbers) and bool(FIRST_YEAR < np.median(numbers) < LAST_YEAR)


def counts_within(numbers: FloatArray, stands_still: BoolArray) -> bool:
    """Whether the numbers advance in even steps while a coarser time, which often repeats, stands still."""
    if len(numbers) - 1 != len(stands_still) or 3 * stands_still.sum() < len(stands_still):
        return False
    moves = np.diff(numbers)[stands_still]
    moves = moves[moves != 0]
    return not len(moves) or bool((moves == low_median(moves)).mean() > _EVEN)


def is_flat(numbers: FloatArray) -> bool:
    """Whether all values are about as common, as labels are and measurements are not."""
    return bool(numbers.std() >= _FLAT * np.ptp(numbers))


def is_coded_id(column: Column) -> bool:
    """Whether a column of numbers is named like an id, and looks like one."""
    if not column.is_named_as_id or not is_whole(numbers := probe(column)):
        return False
    is_scattered = np.ptp(numbers) > 2 * len(np.unique(numbers))
    return bool(is_scattered) or column.key[1:].endswith("id") or is_flat(numbers) or in_pattern(column)


def part_in_words(column: Column) -> str:
    """'month' or 'quarter', if the column's words are such. Otherwise empty."""
    words = [name.lower().rstrip(".") for name in column.labels[1][:50]] if column.kind is Kind.TEXT else []
    return next((part for part, known in PART_WORDS.items() if mostly(np.isin(words, list(known)))), "")


def calendar_part(column: Column) -> str:
    """The part of a date that the column is named after, if its values could be that part. Otherwise empty."""
    if column.key in TIME_NAMES and (spelled := part_in_words(column)):
        return spelled
    part = CALENDAR_PARTS.get(column.key, "") if column.kind is not Kind.GAP else ""
    if not part or not len(numbers := probe(column)):
        return part
    inside = within(numbers, part)
    is_year = part == "year" and are_years(numbers)
    return part if mostly(inside) and (is_flat(numbers[inside]) or is_year or advances(numbers)) else ""


def advances(numbers: FloatArray, share: float = MOST) -> bool:
    """Whether nearly all changes go one way, as in a time that may stand still or start anew."""
    signs = np.sign(np.diff(numbers))
    return len(numbers) > 0 and bool(max((signs > 0).sum(), (signs < 0).sum()) >= share * np.count_nonzero(signs))


def counts(numbers: FloatArray) -> bool:
    """Whether the numbers advance in even steps, with some left out. Rows out of order need more evidence."""
    steps = np.diff(np.sort(numbers))
    if len(steps) < 2 or not (usual := low_median(steps)):
        return False
    even = (np.abs(steps - usual) < 0.05 * usual).mean()
    in_order = (np.diff(numbers) >= 0).all() or (np.diff(numbers) <= 0).all()
    return bool(even > _EVEN if in_order else len(steps) >= 9 and even >= MOST)


def in_pattern(column: Column) -> bool:
    """Whether the names come in blocks or in turn, as ids do and neither remarks nor measurements do."""
    codes, names = column.labels
    in_blocks = np.count_nonzero(np.diff(codes)) == len(names) - 1 and np.bincount(codes).min() > 1
    in_turn = column.labels_repeat and (codes[len(names) :] == codes[: -len(names)]).all()
    return all(names) and bool(in_blocks or in_turn)
