"""What `perf stat -I` writes. It has no header, and with `-x` follows each count with figures on the counter itself."""

import re
from dataclasses import replace

import numpy as np

from predictability.reading.cells import Kind, matches
from predictability.reading.dataset import Caution
from predictability.reading.numbers import read_numbers
from predictability.reading.table import Table

_SECONDS = r"\d+\.\d{9}"
_WHOLE = 0.99  # of the usual interval
# Seconds; a processor, if they are kept apart; the count, its unit if any has one, and its event; the nanoseconds for
# which the counter ran, and their percentage of the interval.
_ROW = re.compile(
    _SECONDS + r"\t(?P<processor>(?:CPU|S|N)\d\S*\t(?:\d+\t)?)?(?:[\d.]+|<not \w+>)\t"
    r"(?P<unit>[A-Za-z]*\t)?[^\t]+\t\d+\t\d+\.\d\d(?:\t.*)?"
)


def without_short_interval(table: Table) -> Table:
    """perf writes its last counts when the program ends, which is in the middle of an interval."""
    time, *others = table.columns
    if time.named or not re.fullmatch(_SECONDS, time.cell(0)) or not any(c.kind is Kind.TEXT for c in others):
        return table
    if not time.each(lambda text: matches(text, _SECONDS)).all():
        return table
    seconds = read_numbers([time])[0]
    intervals = np.diff(np.unique(seconds), prepend=0)
    if len(intervals) < 3 or (share := intervals[-1] / np.median(intervals[:-1])) > _WHOLE:
        return table
    kept = seconds < seconds.max()
    note = Caution(
        f"The last interval has {share:.0%} of the usual length, and is left out (row {time.rows[kept.argmin()]})."
    )
    return replace(table, columns=[c.take(np.flatnonzero(kept)) for c in table.columns], notes=[*table.notes, note])


def with_perf_roles(table: Table) -> Table:
    """The counts of each event as a series, if perf wrote the table. Any other is left alone."""
    columns = table.columns
    found = None if columns[0].named else _ROW.fullmatch("\t".join(column.cell(0) for column in columns))
    if found is None:
        return table
    count = 1 + (found["processor"] or "").count("\t")
    event = count + (2 if found["unit"] else 1)
    if columns[event].kind is not Kind.TEXT:
        return table
    counted = np.flatnonzero(~columns[event].gaps)  # a second derived figure has a row of its own
    columns = [column.take(counted) for column in columns]
    return replace(table, columns=columns, values=[columns[count]], ids=[*columns[1:count][:1], columns[event]])
