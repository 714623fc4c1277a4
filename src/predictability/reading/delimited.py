"""Split text into rows of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.reading.cells import PADDING, Kind, flags, kind_of
from predictability.reading.options import Options
from predictability.reading.rows import ROW, Rows
from predictability.reading.table import TEXT, quote

_SEPARATORS = "\t;|,"  # a tie goes to the earlier one
_ONE_COLUMN = "\x1f"  # a separator that no text holds
_BATCH = 10_000


def split_text(text: str, options: Options) -> Rows:
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").removeprefix("\ufeff")
    if text[:100].lstrip()[:1] + text[-100:].rstrip()[-1:] in ("[]", "{}"):
        raise PredictabilityError("this looks like JSON or a list; save it as CSV, or as one value on each line")
    declared = re.match(r'(?i)"?sep=(.)"?.?\n', text)  # Excel's own first line
    if declared:
        text = text[declared.end() - 1 :]
    separator = options.separator or (declared[1] if declared else None) or _choose_separator(_sample(text), options)
    # Only the lines up to the last quotation mark need a CSV parser. The rest are split ten times as fast.
    cut = (text.find("\n", text.rfind('"')) + 1 or len(text)) if '"' in text else 0
    lists, starts = _split_quoted(text[:cut], separator) if cut else ([], [])
    lines = pc.split_pattern(pa.array([text], TEXT), "\n").flatten()
    parsed = len(lines) if cut == len(text) else text.count("\n", 0, cut)
    if separator == " ":
        lists.append(pc.utf8_split_whitespace(pc.utf8_trim(lines[parsed:], PADDING)).cast(ROW))
    else:
        lists.append(pc.split_pattern(lines[parsed:], separator).cast(ROW))
    numbers = np.concatenate([np.array(starts, dtype=np.int64), np.arange(parsed, len(lines)) + 1])
    blank = flags(pc.equal(pc.utf8_trim(lines, PADDING.replace(separator.strip(" "), "")), ""))[numbers - 1]
    return Rows.of(pa.concat_arrays(lists), numbers, blank, "" if separator == _ONE_COLUMN else separator)


def _split_quoted(text: str, separator: str) -> tuple[list[pa.Array], list[int]]:
    lines = io.StringIO(text.removesuffix("\n") + "\n\n")  # the blank line comes out alone if all quotes are closed
    source = (line.replace("\t", " ").strip(" \n") for line in lines) if separator == " " else lines
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    batches, numbers, batch, start = [], [], list[list[str]](), 1
    try:
        for row in reader:
            # A forgotten quotation mark swallows the rows after it.
            if reader.line_num > start and any(
                line.count(separator) >= max(len(row) - 1, 1) and kind_of(line.rpartition(separator)[2]).is_data
                for cell in row
                for line in cell.split("\n")[1:]
            ):
                raise csv.Error
            if len(batch) == _BATCH:
                batches.append(pa.array(batch, ROW))
                batch = []
            batch.append(row)
            numbers.append(start)
            start = reader.line_num + 1
        start = numbers.pop()
        if batch.pop():
            raise csv.Error
    except csv.Error:
        raise PredictabilityError(f'row {start} opens a quotation mark (") that is not closed; correct it') from None
    return [*batches, pa.array(batch, ROW)], numbers


def _sample(text: str) -> list[str]:
    """The first lines that are neither blank nor comments, and fewer of them if they are long."""
    lines = (match[0].strip(" ") for match in re.finditer(r"(?m)^(?!#|% |```).*\S.*", text))
    sample = list(islice(lines, 300))
    return sample[: max(5, 100_000 // len(sample[-1]))] if sample else []


def _fit(lines: list[str], separator: str) -> tuple[int, int]:
    """How many digits end up in well-formed cells, and how many lines have the usual number of cells."""
    try:
        split = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    except csv.Error:
        return -1, 0
    lengths = Counter(len(row) for row in split if len(row) > 1)
    if 2 * lengths.total() < len(lines):
        return -1, 0
    data = "".join(cell for row in split for cell in row if kind_of(cell).is_data)
    return len(re.findall(r"\d", data)), max(lengths.values())


def _choose_separator(lines: list[str], options: Options) -> str:
    body = [line for line in lines if re.search(r"\d", line)]
    if not body:
        return ","
    fits = {separator: _fit(body, separator) for separator in _SEPARATORS}
    best = max(fits, key=lambda separator: fits[separator][0])
    spaced = [line.replace("\t", " ").strip() for line in lines]
    digits = _fit([line for line in spaced if re.search(r"\d", line)], " ")[0]
    if digits > fits[best][0] and _fit(spaced, " ")[1] >= _fit(lines, best)[1]:
        best = " "
    elif fits[best][0] < 0:
        best = _ONE_COLUMN
    elif best == "\t" and digits == fits[best][0] and fits[best][1] < len(body) == _fit(spaced, " ")[1] - 1:
        best = " "  # tabs that line columns up
    if best in ", " and 2 * sum(kind_of(line) is Kind.NUMBER for line in body) > len(body):
        return _numbers_or_pairs(lines, best, options)
    if best == _ONE_COLUMN and any(re.fullmatch(r".*[,;\t]\s*|[,;\t].*", line) for line in body[-5:]):
        return next(separator for separator in _SEPARATORS if separator in "".join(body[-5:]))
    return best


def _numbers_or_pairs(lines: list[str], separator: str, options: Options) -> str:
    """Each line could be one number, like 12,5, or two cells."""
    first = next(position for position, line in enumerate(lines) if kind_of(line) is Kind.NUMBER)
    rows = [line.split(separator) for line in lines[first:] if kind_of(line) is Kind.NUMBER]
    header = next(csv.reader([lines[first - 1]], delimiter=separator, skipinitialspace=True)) if first else []
    if separator == "," and options.decimal == ",":
        return _ONE_COLUMN
    if len({len(row) for row in rows}) > 1 and len(header) != max(map(len, rows)):
        return _ONE_COLUMN
    if len(header) > 1 or not rows[0][0] or all(row[-1] == "" for row in rows):
        return separator
    if header or any(re.match(r"0\d", row[-1]) for row in rows):
        return _ONE_COLUMN
    counter = [int(row[0]) for row in rows if re.fullmatch(r"[0-9]{1,18}", row[0])]
    if separator == " " or (len(counter) == len(rows) and (np.diff(counter) > 0).all()):
        return separator
    raise PredictabilityError(
        f"a line such as {quote(lines[first])} could be one number or two; "
        "pass --decimal , for one column, or --separator , for two"
    )
