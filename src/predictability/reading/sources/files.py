"""Open a file of any supported format as a table."""

import bz2
import gzip
import io
import lzma
import os
import re
import sys
import zipfile
import zlib
from contextlib import nullcontext, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa

from predictability.errors import PredictabilityError
from predictability.reading.dataset import Caution, check_size
from predictability.reading.options import Options
from predictability.reading.sources.delimited import split_text
from predictability.reading.sources.layout import find_table
from predictability.reading.sources.objects import array_table, frame_table, object_tables
from predictability.reading.sources.perf import with_perf_roles, without_short_interval
from predictability.reading.table import Table, listing, quote

MAX_BYTES = 2_000_000_000
_ZIP, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_COMPRESSED = {rb"\x1f\x8b": gzip, rb"BZh\d1AY": bz2, rb"\xfd7zXZ": lzma}
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".npy")
_ENCODINGS = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]  # a few letters cannot tell code pages apart
_GARBLED = 5  # charset-normalizer's measure is made for prose: a column of °C or été comes to over 2
_OTHER_FORMATS = {
    "JSON or a list": r'\s*(\{\s*["\'}]|\[\s*[\[{"\']|\[[^\]]*(\]\s*)?$)',
    "a Monash .tsf or an ARFF file": r"(?im)(\s*[#%].*\n)*\s*@(relation|attribute)\b",
    "XML or HTML": r"(?i)\s*<(\?xml|!doctype|html|table)",
}


def tables_in(data: object, options: Options) -> list[Table]:
    """One table, or for a dict of series one for each."""
    return [_file_table(data, options)] if isinstance(data, str | PathLike) else object_tables(data, options)


def _file_table(path: str | PathLike[str], options: Options) -> Table:
    """The format is told by the first bytes, so that it can come through a pipe."""
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            content = _unpacked(_read(file))
    except (OSError, EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise PredictabilityError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    if not content:
        raise PredictabilityError("the input is empty")
    if content.startswith((_ZIP, _XLS)):
        from predictability.reading.sources.sheets import sheet_table  # other formats need not wait for it

        return sheet_table(content, options)
    if options.sheet is not None:
        raise PredictabilityError("--sheet is for workbooks, and this is none")
    if content.startswith(b"PAR1") and content.endswith(b"PAR1"):
        return _parquet_table(content, options)
    if content.startswith(b"\x93NUMPY"):
        try:
            array = np.load(io.BytesIO(content), allow_pickle=False)
        except (ValueError, EOFError, MemoryError, SyntaxError) as error:
            raise PredictabilityError(f"cannot read the npy file ({error}); save an array of numbers") from None
        return array_table(array, options)
    if (suffix := Path(path).suffix.lower()) in _BINARY_SUFFIXES:
        raise PredictabilityError(f"this is not a whole {suffix} file; save it again, or rename it if it is text")
    text, notes = _text(content, options.encoding)
    table = find_table(split_text(text, options), options)
    return with_perf_roles(without_short_interval(replace(table, notes=[*notes, *table.notes])))


def _read(file: IO[bytes]) -> bytes:
    """In pieces, as one call would reserve memory for the whole limit."""
    content = io.BytesIO()
    size = os.fstat(file.fileno()).st_size if isinstance(file, io.BufferedReader) else 0
    while max(size, content.tell()) <= MAX_BYTES:
        if not content.write(file.read(1 << 20)):
            return content.getvalue()
    raise PredictabilityError(f"the input is over the limit of {MAX_BYTES:,} bytes; split it, or save it as Parquet")


def _unpacked(content: bytes) -> bytes:
    for mark, module in _COMPRESSED.items():
        if re.match(mark, content):
            return _read(module.open(io.BytesIO(content)))
    if not content.startswith(_ZIP):
        return content
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):  # a workbook
            return content
        names = [
            name
            for name in archive.namelist()
            if not re.search(r"(?i)/$|(^|/)(\.|__MACOSX|readme|licen|metadata)", name)
        ]
        if len(names) != 1:
            held = listing([quote(name) for name in names]) or "no file"
            raise PredictabilityError(f"the zip archive holds {held}; unpack it, and name one file")
        return _read(archive.open(names[0]))


def _text(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    try:
        text, notes = (content.decode(encoding), []) if encoding else _decoded(content)
    except (LookupError, UnicodeError) as error:
        raise PredictabilityError(f"--encoding {encoding} does not fit: {error}") from None
    for name, pattern in _OTHER_FORMATS.items():
        if re.match(pattern, text[:20_000]):
            raise PredictabilityError(f"this looks like {name}, which is not read; save it as CSV or Parquet")
    return text, notes


def _decoded(content: bytes) -> tuple[str, list[str]]:
    """The text, and a note if its encoding is a guess."""
    if b"\0" not in content[:20]:
        with suppress(UnicodeDecodeError):
            return content.decode(), []  # valid UTF-8 is never chance
    from charset_normalizer import from_bytes

    found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=_GARBLED, preemptive_behaviour=False).best()
    if found is None or "\0" in str(found)[:20] or not re.search("[0-9]", str(found)):
        raise PredictabilityError(
            "this is no text in UTF-8, UTF-16 or Windows-1252; pass --encoding, such as cp1251 or shift_jis. "
            "Other formats read are workbooks, Parquet and npy"
        )
    guess = Caution(f"The text is read as {found.encoding.replace('_', '-')}, by a guess; --encoding names another.")
    return str(found), [] if found.bom else [guess]


def _parquet_table(content: bytes, options: Options) -> Table:
    import pyarrow.parquet as pq

    try:
        source = pa.BufferReader(content)
        metadata = pq.read_metadata(source)
        check_size(metadata.num_columns - 1, metadata.num_rows)
        file = pq.ParquetFile(source, read_dictionary=range(metadata.num_columns))  # each name is held once
        frame = file.read(use_threads=False).to_pandas(split_blocks=True, self_destruct=True, use_threads=False)
    except (pa.ArrowException, OSError) as error:
        raise PredictabilityError(f"the Parquet file is damaged ({error}); save it again") from None
    small = [name for name, x in frame.select_dtypes(np.int64).items() if -(2**15) <= x.min() <= x.max() < 2**15]
    frame = frame.astype(dict.fromkeys(small, np.int16))  # a quarter of the memory
    return frame_table(frame, options)
