"""What a user can tell the reader. The command has an option of the same name for each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

from predictability.errors import PredictabilityError

Columns = str | int | Sequence[str | int] | None  # names, or positions counted from 1


class ColumnOptions(TypedDict, total=False):
    values: Columns  # the columns to assess
    time: Columns  # one column, or the parts of a date
    id: Columns  # the columns that tell the series of a long table apart
    forecast: str | int | None
    no_time: bool  # take the rows in their order, one step each
    series_in: Literal["rows", "columns"] | None
    decimal: Literal[".", ","] | None
    dayfirst: bool | None  # whether 01/02/2024 is in February
    missing: str | float | Sequence[str | float] | None  # more spellings of a gap


class FileOptions(ColumnOptions, total=False):
    sheet: str | int | None
    encoding: str | None
    separator: str | None  # one character, "tab" or "space"
    header_row: int | None  # counted from 1; 0 if there is no header
    keep_blank_lines: bool  # a blank line is a gap


@dataclass(frozen=True)
class Options:
    values: tuple[str, ...] = ()
    time: tuple[str, ...] = ()
    id: tuple[str, ...] = ()
    forecast: str | None = None
    no_time: bool = False
    series_in: str | None = None
    decimal: str | None = None
    dayfirst: bool | None = None
    missing: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str = "utf-8"
    separator: str | None = None
    header_row: int | None = None
    keep_blank_lines: bool = False

    @classmethod
    def checked(cls, given: Mapping[str, Any], allowed: type) -> "Options":
        known = list(allowed.__annotations__)
        if unknown := [name for name in given if name not in known]:
            raise PredictabilityError(f"there is no option {unknown[0]!r}; the reader takes {', '.join(known)}")
        fields = {name: value for name, value in given.items() if value is not None}
        for name in fields.keys() & {"values", "time", "id", "missing"}:
            several = isinstance(fields[name], Iterable) and not isinstance(fields[name], str)
            fields[name] = tuple(dict.fromkeys(map(str, fields[name] if several else [fields[name]])))
        for name in fields.keys() & {"forecast", "sheet", "separator"}:
            fields[name] = str(fields[name])
        if "separator" in fields:
            fields["separator"] = {"tab": "\t", r"\t": "\t", "space": " "}.get(fields["separator"], fields["separator"])
        return cls(**fields)

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise PredictabilityError(f"--decimal must be '.' or ',', got {self.decimal!r}")
        if self.series_in not in (None, "rows", "columns"):
            raise PredictabilityError(f"--series-in must be rows or columns, got {self.series_in!r}")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise PredictabilityError(f"--separator must be one character, tab or space, got {self.separator!r}")
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise PredictabilityError(f"--header-row must be a row number, or 0 for none, got {self.header_row!r}")
        if self.time and self.no_time:
            raise PredictabilityError("--time and --no-time contradict each other; drop one")

    @property
    def names_columns(self) -> bool:
        return bool(self.values or self.time or self.id or self.forecast is not None)
