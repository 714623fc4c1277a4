"""Tell apart the series of a long table."""

import re
from collections import defaultdict
from itertools import combinations

import numpy as np
import pandas as pd

from predictability.numerics.arrays import BoolArray, FloatArray
from predictability.reading.assembly.looks import in_pattern, is_coded_id, is_whole, probe
from predictability.reading.assembly.roles import Columns, Group, Roles
from predictability.reading.cells import MONTHS, WEEKDAY, Kind
from predictability.reading.dataset import Caution, check_size
from predictability.reading.names import CALENDAR_PARTS, SERIES_NAMES, TIME_NAMES
from predictability.reading.options import Options
from predictability.reading.table import Column, Positions, listing, plain_spelling, quote
from predictability.timeline.moments import Moments

_MOST_CANDIDATES = 6
_MOST_ROWS = 2_000_000  # above this, ids are judged on the rows of a few times
_FEW_TIMES = 20
_STRAY_REPEATS = 0.01  # of the rows may repeat under an id that is named as one; they are reported later
_FILLED = 0.7  # of the pairs of an id and a time have a row
_SLIPS = 0.2  # of the rows: a slip in a wide sheet repeats a few times, and a long table repeats many


def id_columns(free: Columns, moments: Moments | None, has_values: bool, options: Options) -> Columns:
    """The fewest columns within whose groups no time repeats. Without repeats, a column has to look like an id."""
    unique_id = [column for column in free if column.key == "uniqueid" and column.kind is not Kind.GAP]
    if unique_id or options.sum_by:
        return unique_id[:1]
    numeric = [column for column in free if column.kind is Kind.NUMBER]
    spare = numeric if len(numeric) > 1 or has_values else []
    text = [column for column in free if column.kind is Kind.TEXT]
    named = [column for column in (*text, *spare, *(c for c in free if c.kind is Kind.GAP)) if _is_named_group(column)]
    named.sort(key=lambda column: column.key not in SERIES_NAMES)
    labels = [column for column in text if column not in named and _groups_rows(column)]
    if moments is not None:
        coded = [column for column in spare[:_MOST_CANDIDATES] if column not in named]
        return _separating(named, labels, coded, moments.values)
    named = [c for c in named if c.kind is Kind.TEXT or is_coded_id(c) or _has_pattern(c)]
    return [column for column in named if _groups_rows(column)][:2] or [c for c in labels if _has_pattern(c)][:1]


def _separating(named: list[Column], labels: list[Column], numeric: Columns, times: FloatArray) -> Columns:
    if not (named or labels or numeric):
        return []
    plain = [c for c in named if c.key in SERIES_NAMES and (c.kind is Kind.TEXT or is_coded_id(c))]
    plain = [column for column in plain if _groups_rows(column)][:1]
    judged = ~np.isnan(times)
    if len(times) > _MOST_ROWS:
        judged = np.isin(times, np.random.default_rng(0).choice(times, _FEW_TIMES))
    moments, distinct = pd.factorize(times[judged])
    repeats = len(moments) - len(distinct)
    if not repeats:
        return plain
    candidates = [column for column in named if column.is_named_as_id]
    if repeats >= _SLIPS * len(moments):
        candidates = named + labels + [column for column in numeric if _is_panel(column, len(distinct), len(moments))]
    candidates.sort(key=lambda column: not all(column.labels[1]))  # a code that some series lack comes last
    best, fewest = plain, repeats / 2
    for size in range(1, _MOST_CANDIDATES + 1):
        for choice in map(list, combinations(candidates[:_MOST_CANDIDATES], size)):
            left = len(moments) - len(pd.unique(_codes(choice, judged).astype(np.int64) * len(distinct) + moments))
            if not left or (left <= _STRAY_REPEATS * len(moments) and choice[0] in named):
                return choice
            if left < fewest:
                best, fewest = choice, left
    return best


def _is_named_group(column: Column) -> bool:
    if not column.is_named_as_group:
        return False
    could_label = column.kind is not Kind.NUMBER or column.key in SERIES_NAMES or is_whole(probe(column))
    return could_label and any(column.labels[1]) and len(column.labels[1]) < len(column.rows)


def _has_pattern(column: Column) -> bool:
    return len(column.labels[1]) > 1 and in_pattern(column)


def _groups_rows(column: Column) -> bool:
    names = column.labels[1]
    is_calendar = column.key in CALENDAR_PARTS or all(
        name.lower() in MONTHS or re.fullmatch(WEEKDAY, name.lower()) for name in names
    )
    return column.labels_repeat and (len(names) < 3 or not is_calendar)


def _is_panel(column: Column, times: int, rows: int) -> bool:
    """Whether whole numbers with no telling name are ids: nearly each of them occurs at nearly each time."""
    if column.key in TIME_NAMES or times < 4 or not is_whole(probe(column)):
        return False
    return _FILLED * len(column.labels[1]) * times <= rows


def _codes(columns: Columns, rows: BoolArray | slice = slice(None)) -> Positions:
    codes = columns[0].labels[0][rows]
    for column in columns[1:]:
        codes = pd.factorize(codes.astype(np.int64) * len(column.labels[1]) + column.labels[0][rows])[0]
    return codes


def split_rows(roles: Roles, moments: Moments | None, notes: list[str]) -> list[Group]:
    """The name and rows of each series, sorted by name so that the order of the rows does not matter.

    An empty row is a gap where only the order of the rows tells the time. Otherwise it is nothing.
    """
    rows: Positions = np.arange(len(roles.values[0].rows), dtype=np.int32)
    nameless = [np.array([not name for name in column.labels[1]])[column.labels[0]] for column in roles.ids]
    lost = np.all(nameless, axis=0) if nameless else np.zeros(len(rows), dtype=bool)
    timeless = np.isnan(moments.values) if moments else np.zeros(len(rows), dtype=bool)
    if lost.any() or timeless.any():
        filled = ~np.all([column.gaps for column in roles.values], axis=0)
        for column in roles.time:
            column.refuse(column.gaps & filled, "leaves the row without a time; fill it in, or remove the row")
        for column in roles.ids[:1]:
            column.refuse(lost & filled, "leaves the row without a series; fill in its name, or remove the row")
        rows = rows[~(lost | timeless)]
    if not roles.ids or not len(rows):
        return [("", rows)]
    codes = _codes(roles.ids)
    if (np.diff(codes[rows]) < 0).any():
        rows = rows[np.argsort(codes[rows], kind="stable")]
    starts = np.flatnonzero(np.diff(codes[rows])) + 1
    check_size((len(starts) + 1) * len(roles.values), 0)
    parts = np.split(rows, starts)
    groups = [(" / ".join(column.cell(part[0]) for column in roles.ids), part) for part in parts]
    if moments:
        groups = _join_slips(groups, moments.values, notes)
    return sorted(groups, key=lambda group: _natural(group[0]))


def given_ids(ids: Columns) -> dict[str, object]:
    """The cell behind each name, if one column of a DataFrame names the series."""
    if len(ids) != 1 or ids[0].given is None:
        return {}
    codes, names = ids[0].labels
    first = pd.Series(codes).drop_duplicates()
    cells = ids[0].given.take([ids[0].rows[row] - 1 for row in first.index])
    return {names[code]: cell for code, cell in zip(first, cells, strict=True)}


def given_labels(values: Columns) -> dict[str, object]:
    """The label of each column of a wide DataFrame, where it is no text."""
    labels = {column.name: getattr(column.given, "name", None) for column in values if column.named}
    return {name: given for name, given in labels.items() if not isinstance(given, str | tuple | None)}


def _join_slips(groups: list[Group], times: FloatArray, notes: list[str]) -> list[Group]:
    """Names that differ only in case, width or a final full stop are one series, unless they share a time."""
    spellings = defaultdict(list)
    for name, rows in sorted(groups, key=lambda group: (-len(group[1]), group[0])):
        spellings[plain_spelling(name)].append((name, rows))
    joined, slips = [], []
    for (name, rows), *others in spellings.values():
        together = np.sort(np.concatenate([rows, *(more for _, more in others)])) if others else rows
        if others and len(np.unique(times[together])) == len(together):
            joined.append((name, together))
            slips += [f"{quote(other)} for {quote(name)}" for other, _ in others]
        else:
            joined += [(name, rows), *others]
    if slips:
        notes.append(Caution(f"Taken as other spellings: {listing(slips, 3)}."))
    return joined


def _natural(name: str) -> tuple[str, str]:
    """A key by which item 2 comes before item 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold()), name
