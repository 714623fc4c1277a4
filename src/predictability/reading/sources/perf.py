"""What `perf stat -I` writes with `-x`. It has no header, and follows each count with figures on the counter itself."""

import re
from dataclasses import replace

import numpy as np

from predictability.reading.cells import Kind
from predictability.reading.table import Table

# Seconds; a processor, if they are kept apart; the count, its unit if any has one, and its event; the nanoseconds for
# which the counter ran, and their percentage of the interval.
_ROW = re.compile(
    r"\d+\.\d{9}\t(?P<processor>(?:CPU|S|N)\d\S*\t(?:\d+\t)?)?(?:[\d.]+|<not \w+>)\t"
    r"(?P<unit>[A-Za-z]*\t)?[^\t]+\t\d+\t\d+\.\d\d(?:\t.*)?"
)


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
