"""Options of the commands that read a file."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Option

from predictability.cli.output import say

if TYPE_CHECKING:
    from predictability.reading import Dataset


class Direction(StrEnum):
    rows = "rows"
    columns = "columns"


File = Annotated[
    str, typer.Argument(metavar="FILE", help="CSV, TSV, text columns, xlsx, Parquet or npy; - for standard input.")
]
Values = Annotated[
    list[str] | None, Option("--value", metavar="COL", help="Column of values, by name or position; may be repeated.")
]
Time = Annotated[
    list[str] | None, Option("--time", metavar="COL", help="Column of times; repeat it for year, month and day.")
]
Id = Annotated[
    list[str] | None, Option("--id", metavar="COL", help="Column that names each row's series; may be repeated.")
]
Report = Annotated[Path | None, Option("--report", metavar="PATH.html", help="Also write a page with the evidence.")]
NoTime = Annotated[bool, Option("--no-time", help="Ignore times: each row is one step.")]
SeriesIn = Annotated[Direction | None, Option("--series-in", help="Whether a series runs along a row or a column.")]
Decimal = Annotated[str | None, Option("--decimal", metavar="MARK", help="Decimal mark: . or ,")]
Dayfirst = Annotated[bool | None, Option("--dayfirst/--monthfirst", help="How to read 01/02/2024.")]
Missing = Annotated[
    list[str] | None, Option("--missing", metavar="TEXT", help="A value that marks a gap, like -999; may be repeated.")
]
Sheet = Annotated[str | None, Option("--sheet", metavar="NAME", help="Sheet of a workbook, by name or position.")]
Encoding = Annotated[str | None, Option("--encoding", metavar="NAME", help="Text encoding, if it is not UTF-8.")]
Separator = Annotated[str | None, Option("--separator", metavar="CHAR", help="Between cells: a character, tab, space.")]
HeaderRow = Annotated[int | None, Option("--header-row", metavar="N", help="Row of the column names; 0 for none.")]
KeepBlankLines = Annotated[bool, Option("--keep-blank-lines", help="A blank line is a gap.")]


def read_input(file: str, arguments: dict[str, Any]) -> "Dataset":
    """Read `file` with those of a command's `arguments` that are the reader's, and say how it was understood."""
    from predictability.reading import FileOptions, read_dataset

    dataset = read_dataset(file, **{name: arguments[name] for name in FileOptions.__annotations__ if name in arguments})
    for note in dataset.notes:
        say(note)
    return dataset
