"""Named columns, whatever they were read from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray
from predictability.reading.cells import Kind, flags, is_gap, matches, usual_kind
from predictability.reading.names import GROUP_NAMES, ID_NAME, SERIES_NAMES

Positions = NDArray[np.integer[Any]]  # of rows; where there are many, in 32 bits to save memory
_CODE = r"\d+[A-Z]+|[A-Z]+\d+"  # as 85123A among ids of digits alone
_SAMPLE = 60  # filled cells that decide the kind of a column


@dataclass(frozen=True)
class Spelling:
    """What is known of how a source writes its cells."""

    missing: tuple[str, ...] = ()  # the user's own spellings of a gap
    decimal: str | None = None
    separator: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    data: pa.Array  # text without nulls, which may be dictionary-encoded; numbers, timestamps or durations
    rows: Positions | range  # each cell's row, as the user counts them
    spelling: Spelling
    named: bool = True  # false if `name` is made up
    row_word: str = "row"  # 'column', if this is a header turned on its side
    given: Any = None  # the pandas column that it was made from, whole; its `name` is the user's label

    @property
    def is_text(self) -> bool:
        return bool(self.data.type == pa.string() or pa.types.is_dictionary(self.data.type))

    @cached_property
    def key(self) -> str:
        """The name without case, punctuation or a unit in brackets."""
        return re.sub(r"[(\[].*[)\]]|[\W_]+", "", self.name.casefold()) if self.named else ""

    @property
    def is_named_as_id(self) -> bool:
        return self.key in SERIES_NAMES or bool(ID_NAME.search(self.name))

    @property
    def is_named_as_group(self) -> bool:
        """As an id, or as a thing that has series of its own, such as a site or a product."""
        return self.is_named_as_id or self.key in GROUP_NAMES

    @cached_property
    def gaps(self) -> BoolArray:
        if self.is_text:
            return self.each(lambda text: is_gap(text, self.spelling.missing))
        return flags(self.data.is_null(nan_is_null=True))

    @cached_property
    def kind(self) -> Kind:
        if self.gaps.all():
            return Kind.GAP
        if self.is_text:
            filled = self.data.filter(~self.gaps) if self.gaps.any() else self.data
            sample = filled.take(np.linspace(0, len(filled) - 1, min(len(filled), _SAMPLE), dtype=int)).to_pylist()
            is_code = self.is_named_as_id and self.each(lambda text: matches(text, _CODE)).any()
            return Kind.TEXT if is_code else usual_kind(sample)
        if pa.types.is_timestamp(self.data.type):
            return Kind.DATE
        return Kind.CLOCK if pa.types.is_duration(self.data.type) else Kind.NUMBER

    @cached_property
    def labels(self) -> tuple[Positions, list[str]]:
        """The column as names: a code for each row, and the name of each code. An empty cell is named ''."""
        encoded = pc.dictionary_encode(self.data, null_encoding="encode")
        codes: dict[str, int] = {}
        merged = [codes.setdefault(label(value), len(codes)) for value in encoded.dictionary.to_pylist()]
        indices = encoded.indices.to_numpy()
        return indices if len(codes) == len(merged) else np.array(merged, dtype=np.int32)[indices], list(codes)

    @property
    def labels_repeat(self) -> bool:
        """Whether a label has two rows or more on average."""
        return 2 * len(self.labels[1]) <= len(self.rows)

    def each(self, function: Callable[[pa.Array], NDArray[Any]]) -> NDArray[Any]:
        """`function` of the cells of text, computed once for those that are stored once."""
        if pa.types.is_dictionary(self.data.type):
            return np.asarray(function(self.data.dictionary)[self.data.indices.to_numpy()])
        return function(self.data)

    def take(self, indices: Positions) -> "Column":
        rows = indices + self.rows.start if isinstance(self.rows, range) else self.rows[indices]
        data = self.data.take(indices)
        return replace(self, data=data.cast(pa.string()) if self.is_text else data, rows=rows)

    def cell(self, index: int) -> str:
        return label(self.data[int(index)].as_py())

    def refuse(self, faulty: BoolArray, problem: str, error: type[PredictabilityError] = PredictabilityError) -> None:
        """Stop at the first faulty cell, if there is one, and name its row, column and value."""
        if faulty.any():
            index = int(faulty.argmax())
            where = f"row {self.rows[index]}, column {self}" if self.row_word == "row" else f"column {self.rows[index]}"
            raise error(f"{where}: {quote(self.cell(index))} {problem}")

    def __str__(self) -> str:
        return quote(self.name) if self.named else self.name.removeprefix("column ")


@dataclass(frozen=True, eq=False)
class Table:
    columns: Sequence[Column]
    notes: Sequence[str] = ()
    index: Sequence[Column] = ()  # those of `columns` that were a DataFrame's index
    values: Sequence[Column] = ()  # those that are values whatever they look like, as in a pandas Series
    ids: Sequence[Column] = ()  # those that name each row's series, if the format says so
    blank_lines: Sequence[int] = ()  # skipped between rows of data
    title: str | None = None  # its key in a dict, as text
    key: object = None  # and as given

    def __len__(self) -> int:
        return len(self.columns[0].rows)

    def find(self, name: str, option: str) -> Column:
        """The column that the user means by `name`: as written, in another case or spelling, or by position."""
        folded = label(name).casefold()
        for found in (
            [column for column in self.columns if column.name == name],
            [column for column in self.columns if column.name.casefold() == folded],
            [column for column in self.columns if column.key and column.key == re.sub(r"[\W_]+", "", folded)],
            self._at(int(name)) if re.fullmatch(r"[1-9][0-9]{0,8}", name) else [],
        ):
            if len(found) == 1:
                return found[0]
        names = listing([quote(column.name) for column in self.columns], 20)
        raise PredictabilityError(f"{option}: no single column is named {quote(name)}; the columns are {names}")

    def _at(self, position: int) -> list[Column]:
        """A column without a name keeps the number that messages give it, though an empty one before it is gone."""
        unnamed = [column for column in self.columns if not column.named and str(column) == str(position)]
        return unnamed or [column for column in self.columns[position - 1 : position] if column.named]


def make_columns(
    names: Sequence[str], arrays: Sequence[pa.Array], rows: Positions | range, spelling: Spelling
) -> list[Column]:
    """Columns with distinct names. An empty or repeated name is completed by the column's position."""
    counts = Counter(names)
    columns = []
    for position, (name, data) in enumerate(zip(names, arrays, strict=True), start=1):
        if not name or re.fullmatch(r"Unnamed: \d+|__index_level_\d+__", name):
            columns.append(Column(f"column {position}", data, rows, spelling, named=False))
        else:
            columns.append(Column(name if counts[name] == 1 else f"{name} (column {position})", data, rows, spelling))
    return columns


def label(value: Any) -> str:
    """A cell as a name. Names that look alike are alike: accents are composed, and spaces are plain and single."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return str(int(value))
    text = value if isinstance(value, str) else str(value).removesuffix(" 00:00:00")
    return " ".join(unicodedata.normalize("NFC", text).split())


def plain_spelling(name: str) -> str:
    """A name without what a slip changes: case, width and a final full stop."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listing(items: Sequence[object], most: int = 6) -> str:
    """The first few of `items`, for a message."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown} and {len(items) - most:,} more"


def counted(count: int | np.integer[Any], noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
