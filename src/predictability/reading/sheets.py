"""Workbooks. Cells become text, so that a sheet and its CSV export go through the same rules."""

import datetime
import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from predictability.errors import PredictabilityError
from predictability.reading.cells import Kind, kind_of
from predictability.reading.layout import find_table
from predictability.reading.numbers import decimal_mark
from predictability.reading.options import Options
from predictability.reading.rows import ROW, Rows
from predictability.reading.table import Table, listing, quote

MAX_CELLS = 100_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
_NOTES_ROWS = 5  # a sheet with fewer rows of data holds notes, if another sheet has more


def sheet_table(content: bytes, options: Options) -> Table:
    try:
        _check_size(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = _sheet_names(workbook, options.sheet)
        tables, errors = {}, []
        for name in names:
            cells = _cells(workbook, name, has_merges=b"opendocument" not in content[:200])
            if sum(any(_is_data(cell) for cell in row) for row in cells[:1000]) < _NOTES_ROWS and len(names) > 1:
                try:
                    tables[name] = _table(cells, options)
                except PredictabilityError as error:
                    errors.append(error)
                continue
            tables = {name: _table(cells, options)}
            break
    except (CalamineError, zipfile.BadZipFile) as error:
        raise PredictabilityError(f"cannot read this as a workbook ({error}); save it again as xlsx or CSV") from None
    if not tables:
        raise PredictabilityError(f"no sheet holds a table of numbers: {errors[0] if errors else 'there is none'}")
    name = max(tables, key=lambda name: len(tables[name]) * len(tables[name].columns))
    if len(names) == 1:
        return tables[name]
    others = listing([quote(other) for other in names if other != name])
    return replace(tables[name], notes=[f"Sheet {quote(name)}; --sheet picks another: {others}.", *tables[name].notes])


def _check_size(content: bytes) -> None:
    """Sheets are loaded as full rectangles, so one stray cell in a far corner would exhaust the memory."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise PredictabilityError(f"the workbook unpacks to over {MAX_UNPACKED_BYTES:,} bytes; save it as Parquet")
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            with archive.open(member) as sheet:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', sheet.read(4096))
            columns = sum(26**place * (letter - 64) for place, letter in enumerate(corner[1][::-1])) if corner else 0
            if corner and columns * int(corner[2]) > MAX_CELLS:
                raise PredictabilityError(
                    f"a sheet reaches to cell {(corner[1] + corner[2]).decode()}, over the limit of {MAX_CELLS:,} "
                    "cells; delete the rows and columns beyond the data"
                )


def _sheet_names(workbook: CalamineWorkbook, wanted: str | None) -> list[str]:
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    matches = [name for name in names if name.strip().casefold() == wanted.strip().casefold()]
    matches += [name for position, name in enumerate(names, start=1) if str(position) == wanted]
    if not matches:
        raise PredictabilityError(
            f"--sheet: there is no {quote(wanted)}; the sheets are {listing([*map(quote, names)])}"
        )
    return matches[:1]


def _cells(workbook: CalamineWorkbook, name: str, has_merges: bool) -> Sequence[Sequence[object]]:
    """A cell merged down a column, such as a year or a site, holds for each of its rows."""
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=has_merges)
    cells = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if has_merges else ():
        if left == right and top < len(cells) and left < len(cells[top]):
            for row in cells[top + 1 : bottom + 1]:
                row[left] = cells[top][left]
    return cells


def _is_data(cell: object) -> bool:
    return kind_of(cell).is_data if isinstance(cell, str) else True


def _table(cells: Sequence[Sequence[object]], options: Options) -> Table:
    # Numbers stored as text decide the decimal mark, and true numbers are written to match.
    written = [cell for row in cells for cell in row if isinstance(cell, str) and kind_of(cell) is Kind.NUMBER]
    mark = options.decimal or decimal_mark(written)
    if mark is None and not any(re.search("[.,]", cell) for cell in written):
        mark = "."
    text = pa.array([[_text(cell, mark) for cell in row] for row in cells], ROW)
    return find_table(Rows.of(text, np.arange(len(cells)) + 1, np.zeros(len(cells), dtype=bool)), options, mark)


def _text(cell: object, mark: str | None) -> str:
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        if mark is None and re.search(r"\.\d{3}$", text):
            return text + "e0"  # 1.234e0 has no thousands point
        return text.replace(".", mark or ".")
    if isinstance(cell, datetime.timedelta):
        return _text(cell.total_seconds(), mark)
    return str(cell)
