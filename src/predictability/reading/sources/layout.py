"""Find the table among titles, comments, units, totals and footnotes."""

import re
from itertools import zip_longest

import numpy as np
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray
from predictability.reading.cells import MONTHS, TOTAL, Kind, flags, is_gap, kind_of, matches, suffix_of, usual_kind
from predictability.reading.dataset import Caution
from predictability.reading.options import Options
from predictability.reading.sources.header import Outline, Row, find_header, first_of_data, is_header, names_in
from predictability.reading.sources.rows import Rows
from predictability.reading.table import Positions, Spelling, Table, counted, label, listing, make_columns, quote

_MARGIN = 200  # rows at either end that may be something other than data
_CAPTION = re.compile(r":(\s|$)")  # as in "Source: ..."


def find_table(rows: Rows, options: Options, decimal: str | None = None) -> Table:
    is_comment = _comments(rows, options)
    content = _where((rows.widths > 0) & ~is_comment & (rows.numbers > (options.header_row or 0)))
    if not len(content):
        raise PredictabilityError("there are no rows of data")
    outline = _outline(rows, content, options)
    names, header, start = _header(rows, content, is_comment, outline, options)
    inside = ~is_comment
    inside[:start] = inside[_end(rows, content[content >= start], outline) :] = False
    blank = inside & rows.blank & (not options.keep_blank_lines)
    body = _where(inside & ~blank)

    _refuse_second_table(rows, _where(inside), rows.row(header[0]) if header else [], outline)

    notes = [] if names else ["There is no header; --header-row names one."]
    skipped = (rows.widths > 0) & ~inside
    skipped[header] = False
    if (skipped & is_comment).any():
        notes.append(f"Skipped {counted(np.count_nonzero(skipped & is_comment), 'comment line')}.")
    if len(others := _where(skipped & ~is_comment)):
        shown = [f"row {rows.numbers[at]} ({quote(' '.join(filter(None, rows.row(at))))})" for at in others[:4]]
        notes.append(Caution(f"Skipped as not data: {listing([*shown, *others[4:]], 4)}."))
    width = max(len(names), int(rows.lengths[header].max()) if header and rows.separator != " " else outline.width)
    notes += _check_lengths(rows, body, width, names)
    names = [label(name) for name in names] + [""] * (width - len(names))
    spelling = Spelling(options.missing, options.decimal or decimal, rows.separator)
    columns = make_columns(names, [rows.column(index, body) for index in range(width)], rows.numbers[body], spelling)
    columns = [column for column in columns if column.named or not column.gaps.all()]
    if not columns or not len(body):
        raise PredictabilityError("there are no rows of data below the header")
    return Table(columns, notes, blank_lines=rows.numbers[blank].tolist())


def _refuse_second_table(rows: Rows, inside: Positions, header: Row, outline: Outline) -> None:
    """Stop at a row that repeats the header, or that looks like one and follows an empty row or a title."""
    is_empty = rows.widths[inside] == 0
    filled = inside[~is_empty]
    after_empty = np.cumsum(~is_empty)[is_empty][:_MARGIN]
    suspects = np.unique(np.append(after_empty, after_empty + 1))
    starts = [at for at in filled[suspects[suspects < len(filled)]] if is_header(rows.row(at), outline)]
    if any(kind_of(cell) is Kind.TEXT for cell in header):
        key = next(index for index, cell in enumerate(header) if kind_of(cell) is Kind.TEXT)
        same = filled[flags(pc.equal(rows.column(key, filled), header[key]))][:_MARGIN]
        starts += [at for at in same if rows.row(at) == header]
    if starts and min(starts) > filled[0]:
        row = rows.row(min(starts))
        advice = ". Only if it continues the first, with later times of the same series, remove that row" * (
            row == header
        )
        raise PredictabilityError(
            f"row {rows.numbers[min(starts)]} ({quote((rows.separator or ' ').join(row))}) starts a second table; "
            f"save each table as a file or sheet of its own{advice}"
        )


def _where(mask: BoolArray) -> Positions:
    return np.arange(len(mask), dtype=np.int32)[mask]


def _comments(rows: Rows, options: Options) -> BoolArray:
    first_cells = rows.column(0, slice(None))
    marks = r"^(#($|[\s#])|```)" if rows.separator not in ("", " ") else r"^(#|%$|```)"  # elsewhere #1 may be a name
    is_comment = flags(pc.match_substring_regex(first_cells, marks))
    is_comment[is_comment] = ~is_gap(first_cells.filter(is_comment), options.missing)
    if rows.separator != "":  # a line of hashes is a rule, and in one column a cell that was too narrow
        is_comment |= flags(pc.starts_with(first_cells, "###"))
    return is_comment


def _header(
    rows: Rows, content: Positions, is_comment: BoolArray, outline: Outline, options: Options
) -> tuple[Row, list[int], int]:
    """The names, the positions of the rows that hold them, and the position at which the data start."""
    if options.header_row == 0:
        return [], [], int(content[0])
    head: list[Row] = []
    for position in content[:_MARGIN]:
        head.append(rows.row(position))
        if len(head) > 1 and outline.is_data(head[-2]):
            break
    if options.header_row:
        given = _where((rows.numbers == options.header_row) & (rows.widths > 0)).tolist()
        if not given:
            raise PredictabilityError(f"--header-row: row {options.header_row} is empty")
        start = first_of_data(rows.row(given[0]), head, outline)
        return names_in(rows.row(given[0]), outline), given, int(content[start - 1] if start else given[0]) + 1
    comments = _where(is_comment[: content[max(len(head) - 2, 0)]])[-2:]
    names, used, start = find_header(head, [rows.row(position) for position in comments], outline)
    return names, content[used].tolist(), int(content[start - 1]) + 1 if used else int(content[start])


def _outline(rows: Rows, content: Positions, options: Options) -> Outline:
    """What the columns hold, judged by the rows that have data."""
    most = min(int(np.clip(100_000 // rows.widths.max(), 5, 60)), len(content))
    sample = [rows.row(at) for at in content[np.linspace(0, len(content) - 1, most, dtype=int)]]
    sample = [row for row in sample if any(kind_of(cell).is_data for cell in row)]
    if not sample:  # sparse columns hide between the sampled rows
        for index in range(min(rows.widths.max(), 20)):
            sample += map(rows.row, content[matches(rows.column(index, content), r"\W?\d.*")][:most])
    sample = [row for row in sample if not (TOTAL.fullmatch(row[0]) or _CAPTION.search(row[0]))] or sample
    sample = sample[(len(sample) + 1) // 4 :]  # the first may be headers
    width = max(int(np.sort(rows.lengths[content])[len(content) // 2]), min(map(len, sample), default=0))
    columns = list(zip_longest(*sample, fillvalue=""))[:width]
    kinds = {index: usual_kind(cells, options.missing) for index, cells in enumerate(columns)}
    if not (data := {index: kind for index, kind in kinds.items() if kind.is_data}):
        last = quote((rows.separator or " ").join(rows.row(content[-1])))
        raise PredictabilityError(
            f"there is no column of numbers: row {rows.numbers[content[-1]]} reads {last}; "
            "check that the file has rows of data, or pass --separator or --missing"
        )
    suffixed = frozenset(index for index in data if sum(bool(suffix_of(cell)) for cell in columns[index]) > 1)
    return Outline(data, width, suffixed, options.missing, rows.separator)


def _end(rows: Rows, content: Positions, outline: Outline) -> int:
    """The position after the last row of data."""
    for back in range(1, min(len(content), _MARGIN + 1)):
        if not _is_footer(rows.row(content[-back]), rows.row(content[-back - 1]), outline):
            return int(content[-back]) + 1
    return int(content[max(len(content) - _MARGIN, 0)]) + 1 if len(content) else 0


def _is_footer(row: Row, above: Row, outline: Outline) -> bool:
    words = [(index, cell) for index, cell in enumerate(row) if outline.is_word(index, cell)]
    if not words:
        return outline.is_stub(row) or all(re.fullmatch(r"[-=_*]{4,}|", cell) for cell in row)
    index, first = words[0]
    if any(row[:index]) or (index not in outline.data and first in above):  # a long table may have a series named Total
        return False
    if TOTAL.fullmatch(first):
        return not any(kind_of(cell) is Kind.DATE for cell in row)
    if outline.is_data(row):
        return False
    if _CAPTION.search(first) or (outline.separator == " " and len(words) > 1 and len(row) != outline.width):
        return True
    if outline.width == 1 and re.fullmatch(r"[^\s:]*\s?[^\s:]*\d[^\s:]*\s?[^\s:]*", first):
        return False  # a mistyped last value
    return not any(kind_of(cell).is_data and not suffix_of(cell) for cell in row)


def _check_lengths(rows: Rows, body: Positions, width: int, names: Row) -> list[str]:
    widths = rows.widths[body]
    short = (rows.lengths[body] < (len(names) or width)) & (widths > 0)
    unclear = short & (rows.separator == " ")  # any of its cells may be the missing one
    if names and names[-1].lower() in MONTHS:  # the last year is not over
        unclear[-1:] = False
    if (uneven := (widths > width) | unclear).any():
        at = body[uneven.argmax()]
        advice = "write NA for a gap and put names with spaces in quotes"
        if rows.separator != " ":
            advice = "name the column in the header, or put a cell that holds the separator in quotes"
        raise PredictabilityError(
            f"row {rows.numbers[at]} has {counted(rows.widths[at], 'cell')} where the table has {width}: "
            f"{quote((rows.separator or ' ').join(rows.row(at)))}; {advice}"
        )
    numbers = rows.numbers[body[short]].tolist()
    return [Caution(f"Cells that a short row lacks are gaps: row {listing(numbers)}.")] if numbers else []
