"""Which of the first rows name the columns. What stands between them and the first row of data is skipped."""

import re
from dataclasses import dataclass
from itertools import accumulate, pairwise, zip_longest

import numpy as np

from predictability.reading.cells import FLAG, FULL_YEAR, Kind, kind_of, suffix_of
from predictability.reading.names import DATE_NAMES, TIME_NAMES
from predictability.timeline.moments import FIRST_YEAR, LAST_YEAR

Row = list[str]
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-=_:]+|[%$€£]|°.|\w{1,3}/\w{1,3}|(?i:units?|[kmµ]g|[kcm]m|m[sv]|[km]?wh|k?hz|[kh]?pa|pp[mb]|pcs|usd|eur)"
    r"|V|ft|cfs|bpm|(?i:volts?|amp(?:ere)?s?|watts?|met(?:er|re)s|deg(?:rees?)?[ _]?[cf]?|celsius|kelvin)"
    r"|(?i:[ymdh]{2,4}[-/.:][ymd]{2}.*)"
)


@dataclass(frozen=True)
class Outline:
    """What the rows of data look like."""

    data: dict[int, Kind]  # the columns of numbers and times
    width: int
    suffixed: frozenset[int]  # the columns whose numbers may have a unit or a flag
    missing: tuple[str, ...]
    separator: str | None

    def is_word(self, index: int, cell: str) -> bool:
        """Whether `cell` is text, and no mistyped number like 12..5."""
        if suffix := suffix_of(cell):
            return index not in self.suffixed and not (suffix[0].isspace() and re.fullmatch(FLAG, suffix))
        if kind_of(cell) is not Kind.TEXT or cell in self.missing:
            return False
        is_symbol = len(cell) < 3 and not any(map(str.isdigit, cell))  # such as % or $
        return is_symbol or any(map(str.isalpha, cell))

    def count(self, row: Row) -> tuple[int, int]:
        """How many words and how many numbers or times `row` has in the columns of data."""
        cells = [(cell, self.is_word(index, cell)) for index, cell in enumerate(row) if index in self.data]
        return sum(is_word for _, is_word in cells), sum(_is_numeral(cell) and not is_word for cell, is_word in cells)

    def is_data(self, row: Row) -> bool:
        words, numbers = self.count(row)
        return numbers > 0 and not words and not self.is_stub(row)

    def is_stub(self, row: Row) -> bool:
        """Whether a line between spaces holds only a range of years or one number, such as the code for a gap."""
        if self.separator != " " or 2 * len(row) >= self.width:
            return False
        return bool(re.fullmatch(r"\d{4} \d{4}|[-\d.]+", " ".join(row)))

    def is_faulty_data(self, row: Row) -> bool:
        """Whether a row above the first faultless one is data too: it has a time, however mistyped, or only gaps."""
        if all(kind_of(cell) is Kind.GAP or cell in self.missing for cell in row):
            return not any(cell.startswith("--") for cell in row)
        if self.width == 1:
            return bool(re.search(r"(^|\s)(?!\d{4}\b)-?\d", row[0]))  # "about 12", but not "sales 2024"
        key = min(self.data, key=lambda index: (self.data[index] is Kind.NUMBER, index))
        return key < len(row) and _is_numeral(row[key]) and self.count(row)[1] > 0


def find_header(head: list[Row], comments: list[Row], outline: Outline) -> tuple[Row, list[int], int]:
    """The names, the rows of `head` that hold them, and the row at which the data start.

    `head` ends with the first faultless row of data and the one after it. `comments` are the last ones above them.
    """
    first = next((at for at, row in enumerate(head) if outline.is_data(row)), len(head) - 1)
    scores = {at: score for at, row in enumerate(head[:first]) if (score := _score(row, outline))}
    if _labels_columns(head[first], head[-1] if first < len(head) - 1 else [], outline, bool(scores)):
        return names_in(head[first], outline), [first], first + 1
    if len(scores) > 1 and outline.is_faulty_data(head[max(scores)]):
        del scores[max(scores)]
    if not scores:
        commented = [row for row in comments if _is_commented_header(row, outline)]
        commented.sort(key=lambda row: sum(bool(_UNIT.fullmatch(cell)) for cell in row), reverse=True)
        could_be_data = (at for at in range(first) if _could_be_first(head[at], outline))
        return names_in(commented[-1], outline) if commented else [], [], next(could_be_data, first)
    header = max(reversed(scores), key=scores.__getitem__)
    start = header + 1 + first_of_data(head[header], head[header + 1 : first + 1], outline)
    names, used = _with_levels(head[:start], header, outline)
    return names, used, start


def first_of_data(header: Row, below: list[Row], outline: Outline) -> int:
    """How many rows of units, widths or codes stand under the header. Without times, a word may be a row's name."""
    has_time = set(outline.data.values()) != {Kind.NUMBER} or header[0].casefold() in TIME_NAMES
    for count, row in enumerate(below):
        is_named_row = not has_time and outline.count(row)[1] and not row[0].endswith(":")
        if is_named_row or outline.is_data(row) or outline.is_faulty_data(row):
            return count
    return max(len(below) - 1, 0)


def is_header(row: Row, outline: Outline) -> bool:
    """Whether a row among the data has names where the others have numbers and times, however many it has."""
    words, numbers = outline.count(row)
    return not numbers and 2 * words > len(outline.data)


def names_in(row: Row, outline: Outline) -> Row:
    names = [re.sub(r"^#+ *|^%$", "", row[0]), *row[1:]]
    if outline.separator == " ":  # "time (s)" is one name
        names = re.split(r"\n(?![(\[])", "\n".join(filter(None, names)))
    if outline.separator in (" ", "\t") and len(names) == outline.width - 1 > 0 and names[0] == row[0] != "":
        names.insert(0, "")  # R leaves out the name of the column of row names
    return names


def _is_numeral(cell: str) -> bool:
    return any(map(str.isdigit, cell)) or kind_of(cell) is Kind.NUMBER


def _could_be_first(row: Row, outline: Outline) -> bool:
    """As `is_faulty_data`, where there is no header and the row could be a title."""
    return outline.is_faulty_data(row) and len(row) == outline.width and not outline.is_word(0, row[0])


def _score(row: Row, outline: Outline) -> int:
    """How much a row looks like the header, 0 if it cannot be."""
    names = names_in(row, outline)
    words, numbers = outline.count(names)
    if not words or (outline.separator == " " and len(names) != outline.width):
        return 0
    if numbers and not next(outline.is_word(at, names[at]) for at in sorted(outline.data) if names[at]):
        return 0
    if 2 * (words + numbers) <= len(outline.data) and len(names) <= max(outline.data):
        return 0
    proper = {name for name in names[: outline.width] if kind_of(name) is Kind.TEXT and not _UNIT.fullmatch(name)}
    has_time = any(name.casefold() in TIME_NAMES for name in proper)
    has_date = any(name.casefold() in DATE_NAMES for name in proper)
    return max(1, 2 + 2 * len(proper) + 2 * has_time + has_date - bool(numbers) - (len(names) > outline.width))


def _with_levels(above: list[Row], header: int, outline: Outline) -> tuple[Row, list[int]]:
    """The header joined with its neighbours, if they are levels as pandas saves them, or tell equal names apart."""
    near = [
        at
        for at in range(max(header - 2, 0), min(header + 3, len(above)))
        if outline.count(above[at])[0] and len(above[at]) > 1
    ]
    full = [at for at in near if len(above[at]) == outline.width > 1 and all(above[at][1:])]
    index_names = above[-1] if full and full[-1] == len(above) - 2 and len(above[-1]) == 1 else []
    if len(full) > 1 and (index_names or not any(above[at][0] for at in full)):
        levels = full
    elif any(_repeats(above[at]) for at in {header, *full} if header - 1 <= at <= header):
        other = next((at for at in (header - 1, header + 1) if at in near), header)
        levels = sorted({header, other})
    else:
        levels = [header]
    if len(levels) == 1:
        return names_in(above[header], outline), levels
    # A name above merged cells holds for all of them.
    upper = [list(accumulate(above[at] + [""] * (outline.width - len(above[at])), _carry)) for at in levels[:-1]]
    names = [" ".join(filter(None, parts)) for parts in zip_longest(*upper, above[levels[-1]], fillvalue="")]
    corner = index_names or [above[at][0] for at in reversed(levels) if above[at][0]] or [""]
    return [corner[0], *names[1:]], levels + [len(above) - 1] * len(index_names)


def _carry(left: str, name: str) -> str:
    return name or left


def _repeats(row: Row) -> bool:
    return len(set(filter(None, row))) < len(list(filter(None, row)))


def _is_commented_header(row: Row, outline: Outline) -> bool:
    names = names_in(row, outline)
    if len(names) != outline.width or re.search("[:=`]", "".join(names)):
        return False
    return _score(row, outline) > 0 and (outline.width > 1 or " " not in names[0])


def _labels_columns(row: Row, following: Row, outline: Outline, has_header: bool) -> bool:
    """Whether a row that reads as data is a header of dates, years or column numbers."""
    places = [index for index, cell in enumerate(row) if cell and index in outline.data]
    if len(places) > 1 and all(kind_of(row[at]) is Kind.DATE and outline.data[at] is Kind.NUMBER for at in places):
        return True
    if not places or not all(re.fullmatch(r"[0-9]{1,8}", row[at]) for at in places):
        return False
    numbers = [int(row[at]) for at in places]
    below = [following[index] for index in places if index < len(following)]
    in_order = len({np.sign(b - a) for a, b in pairwise(numbers)}) == 1 and numbers[0] != numbers[-1]
    if len(numbers) > 2 and in_order and FIRST_YEAR < min(numbers) < max(numbers) < LAST_YEAR:
        is_steady = 2 * len(numbers) > max(numbers) - min(numbers) or len(set(np.diff(numbers))) == 1
        return is_steady and not all(re.fullmatch(FULL_YEAR, cell) for cell in below if cell)
    if has_header or numbers[0] > 1 or numbers != list(range(numbers[0], numbers[0] + len(numbers))):
        return False
    has_unnamed_index = not row[0] and any(following[:1])
    return has_unnamed_index or len(numbers) > 7 or (len(numbers) > 1 and not any(cell.isdigit() for cell in below))
