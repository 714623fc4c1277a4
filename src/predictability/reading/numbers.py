"""Numbers as people write them. Arrow's parser rounds correctly, so every bit of a float survives."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray, FloatArray, observed
from predictability.reading.cells import CURRENCY, FLAG, Kind, flags, kind_of, matches, suffix_of
from predictability.reading.dataset import Caution
from predictability.reading.table import Column, counted, quote

_OTHER = {".": ",", ",": "."}
_HEAD = 200  # cells that are tried before the whole column is
_BELOW = r"< ?[\d.,].*"  # under a limit of detection, and taken as half of it
_SPELLINGS = (
    (rf"([\d.%])(?:{FLAG})$", r"\1"),
    ("[\u2212\u2013]", "-"),
    (rf"^([-+(]?){CURRENCY} ?| ?{CURRENCY}$", r"\1"),
    (r"^\((.*)\)$", r"-\1"),
    (r"^(.*\d)-$", r"-\1"),
    (r"^\+([\d.,])", r"\1"),
    (r"(\d)[dD]([-+]\d)", r"\1e\2"),  # Fortran's exponent
)


class MixedUnits(PredictabilityError):
    """Some numbers of a column have a unit that others lack."""


def read_numbers(columns: Sequence[Column]) -> list[FloatArray]:
    """The columns as floats, NaN in a gap. A column that leaves its decimal mark open follows the others."""
    options = [_readings(column) for column in columns]
    marks = {mark for readings in options if len(readings) == 1 for mark in readings if mark}
    results = []
    for column, readings in zip(columns, options, strict=True):
        values = _settle(column, readings, marks) if len(readings) > 1 else readings.popitem()[1]
        for spelling in column.spelling.missing:
            if re.fullmatch(r"[-+]?(\d+([.,]\d*)?(e[-+]?\d+)?|inf)", spelling):  # -999 also stands for -999.0
                values = np.where(values == float(spelling.replace(",", ".")), np.nan, values)
        column.refuse(np.isinf(values), "is infinite; correct it, or pass --missing=inf for a gap")
        results.append(values)
    return results


def below_limit_notes(columns: Sequence[Column]) -> list[str]:
    below = {c: c.each(lambda text: flags(pc.starts_with(text, "<"))) & ~c.gaps for c in columns if c.is_text}
    found = [(column, cells) for column, cells in below.items() if cells.any()]
    if not found:
        return []
    (column, cells), count = found[0], counted(sum(int(cells.sum()) for _, cells in found), "cell")
    example = quote(column.cell(int(cells.argmax())))
    return [Caution(f"A value such as {example} in {column} is taken as half its limit: {count}.")]


def decimal_mark(cells: Sequence[str]) -> str | None:
    """The one decimal mark that some of `cells` need, if there is one."""
    point, comma = (~_read(pa.array(cells, pa.string()), np.zeros(len(cells), dtype=bool), mark)[1] for mark in ".,")
    needs_point, needs_comma = (point & ~comma).any(), (comma & ~point).any()
    return None if needs_point == needs_comma else "." if needs_point else ","


def _readings(column: Column) -> dict[str, FloatArray]:
    """The values under each decimal mark that fits every cell. The key is '' if the mark makes no difference."""
    if column.kind is Kind.GAP:
        return {"": np.full(len(column.data), np.nan)}
    if not column.is_text:
        if column.kind is not Kind.NUMBER:
            raise PredictabilityError(f"column {column} holds times, not numbers; name it with --time")
        return {"": column.data.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)}
    text = column.data.cast(pa.string())
    head = "\n".join(text[:_HEAD].to_pylist())
    fitting, faulty = {}, {}
    for mark in column.spelling.decimal or (",." if "," in head else ".,"):
        values, faulty[mark] = _read(text, column.gaps, mark)
        if faulty[mark].any():
            continue
        if re.search(rf"\d[{mark}](\d\d?|\d{{4,}})(?![\d.,])", head):  # here it cannot separate thousands
            return {mark: values}
        if not flags(pc.or_(pc.match_substring(text, "."), pc.match_substring(text, ",")))[~column.gaps].any():
            return {"": values}
        fitting[mark] = values
    if not fitting:
        mark = min(sorted(faulty, reverse=True), key=lambda mark: faulty[mark].sum())
        _refuse(column, faulty[mark], mark)
    return fitting


def _refuse(column: Column, faulty: BoolArray, mark: str) -> None:
    index, advice = int(faulty.argmax()), "correct it, or make it a gap with --missing"
    if suffix_of(column.cell(index)):
        column.refuse(faulty, f"has a unit that not all numbers of its series have; {advice}", MixedUnits)
    if kind_of(column.cell(index)) is Kind.NUMBER:
        column.refuse(faulty, f"is not written like the column's other numbers (decimal mark '{mark}'); correct it")
    header = ", or name its row with --header-row" if index == 0 and not column.named else ""
    column.refuse(faulty, f"is not a number; {advice}{header}")


def _read(text: pa.Array, gaps: BoolArray, mark: str) -> tuple[FloatArray, BoolArray]:
    """The values, and the cells that are no number with this decimal mark."""
    if mark == ".":
        with suppress(pa.ArrowInvalid):
            _floats(text[:_HEAD], gaps[:_HEAD])  # a cast that fails in every cell is slow
            return _floats(text, gaps), np.zeros(len(text), dtype=bool)
    below = matches(text, _BELOW)
    text = _respelled(pc.if_else(pa.array(below), pc.utf8_ltrim(text, "< "), text) if below.any() else text, gaps)
    grouped = rf"[1-9]\d{{0,2}}(?:[{_OTHER[mark]} '\x{{2019}}]\d{{3}})+"
    indian = r"|[1-9]\d?(?:,\d\d)+,\d{3}" if mark == "." else ""
    plain = rf"(?:\d+(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    faulty = ~matches(text, rf"-?(?:{plain}|(?:{grouped}{indian})(?:[{mark}]\d*)?|(?i:inf|infinity))") & ~gaps
    for grouping in _OTHER[mark] + " '\u2019":
        text = pc.replace_substring(text, grouping, "")
    return _floats(pc.replace_substring(text, ",", "."), gaps | faulty) / (1 + below), faulty


def _floats(text: pa.Array, skip: BoolArray) -> FloatArray:
    kept = pc.if_else(pa.array(skip), None, text) if skip.any() else text
    values: FloatArray = kept.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return values


def _respelled(text: pa.Array, gaps: BoolArray) -> pa.Array:
    """`text` without flags, currencies and a unit that all cells share, and with plain signs, digits and spaces."""
    if not flags(pc.match_substring_regex(text, r"[^-\d.,eE]|\d[-eE]$"))[~gaps].any():
        return text
    # A superscript after a digit, as in a footnote mark, would be folded into the number.
    text = pc.utf8_normalize(pc.replace_substring_regex(text, r"(^|\PL)\p{No}", r"\1?"), "NFKC")
    needs_unit = ~gaps & ~flags(pc.equal(text, "0"))
    unit = suffix_of(text[int(needs_unit.argmax())].as_py()).strip() if len(text) else ""
    shared = rf"([\d.)]) ?{re.escape(unit)}(\)?)(?:{FLAG})?$"
    if unit and flags(pc.match_substring_regex(text, shared))[needs_unit].all():  # 12% beside 0.12 is refused
        text = pc.replace_substring_regex(text, shared, r"\1\2")
    for pattern, replacement in _SPELLINGS:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return text


def _settle(column: Column, readings: dict[str, FloatArray], marks: set[str]) -> FloatArray:
    """Choose between 1.234 and 1234, where every number of the column allows both."""
    if len(marks) == 1:
        return readings[next(iter(marks))]
    point, comma = readings["."], readings[","]
    differ = (point != comma) & ~column.gaps
    index, separator = int(differ.argmax()), column.spelling.separator
    # Three decimals are usual, unless semicolons or bare hundreds beside them hint at a thousands point.
    hinted = separator == ";" or (separator != "," and (np.abs(observed(point[~differ])) >= 100).any())
    if hinted or "," in column.cell(index):
        advice = "name the decimal mark: --decimal . or --decimal ,"
        column.refuse(differ, f"could be {point[index]:.15g} or {comma[index]:.15g}; {advice}")
    return point
