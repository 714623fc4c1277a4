"""Tables for people and for programs."""

import json
import math
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from rich.cells import cell_len, set_cell_size

from predictability.cli.options import Format
from predictability.runtime.writing import csv_text, visible

MOST_LISTED = 20  # more series than this are summarised
_GUTTER = "  "


@dataclass(frozen=True)
class Printed:
    """A column of text."""

    title: str
    cells: Sequence[str]
    numeric: bool = True
    optional: bool = False  # it is left out if the terminal is too narrow, the last such column first

    def aligned(self) -> list[str]:
        cells = [visible(cell) for cell in (self.title, *self.cells)]
        width = max(map(cell_len, cells))
        return [cell.rjust(width) if self.numeric else set_cell_size(cell, width) for cell in cells]


def table(columns: Sequence[Printed]) -> list[str]:
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else math.inf
    shown = {place: column.aligned() for place, column in enumerate(columns)}
    for place in reversed(range(len(columns))):
        if columns[place].optional and cell_len(_GUTTER.join(cells[0] for cells in shown.values())) > room:
            del shown[place]
    return [_GUTTER.join(line).rstrip() for line in zip(*shown.values(), strict=True)]


def blocks(*parts: Sequence[str]) -> str:
    """Groups of lines, with a blank one between them."""
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def for_programs(frame: pd.DataFrame, format: Format) -> str:
    if format is Format.csv:
        return csv_text(frame)
    rows = (
        {name: None if isinstance(value, float) and not math.isfinite(value) else value for name, value in row.items()}
        for row in frame.to_dict("records")
    )
    return "[\n" + ",\n".join(json.dumps(row, allow_nan=False) for row in rows) + "\n]\n"
