"""What the text of a cell looks like. The patterns suit both Python's and Arrow's regular expressions."""

import re
from collections.abc import Collection, Sequence
from enum import Enum

import pyarrow as pa
import pyarrow.compute as pc

from predictability.numerics.arrays import BoolArray

PADDING = " \t\r\n\x00\x1a\u00a0\u200b\u202f\u3000\ufeff"
_LONGEST_DATA = 400  # characters: a longer cell is text, and is not tried against the patterns
GAP = re.compile(
    r"(?i)|na|n/a|n\.a\.|<na>|-?nan|nat|null|none|missing|nd|n\.d\.|\\n|\?|\.{1,3}|-{1,3}|\*{3,}|"
    "\N{EN DASH}|\N{EM DASH}"
    r"|:(?: ?[a-z]{1,3})?|<?not.(?:counted|supported|available)>?"
    r"|#(?:n/[abd]|nv|getting_data|[^\s#]{3,12}[!?]|#{4,})|err:\d{3}"  # a spreadsheet's errors, in any language
)
MONTHS = {
    spelling: number
    for number, names in enumerate(
        (
            "january januar janvier enero janv ene",
            "february februar février febrero févr",
            "march märz mars marzo mrz",
            "april avril abril",
            "may mai mayo",
            "june juni juin junio",
            "july juli juillet julio juil",
            "august août agosto",
            "september septembre septiembre sept",
            "october oktober octobre octubre",
            "november novembre noviembre",
            "december dezember décembre diciembre",
        ),
        start=1,
    )
    for name in names.split()
    for spelling in (name, name[:3])
    if spelling != "jui"
}
FULL_YEAR = r"(?:1[5-9]|2[01])\d\d"
WEEKDAY = r"(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
CLOCK = (
    r"(?P<hour>\d{1,4}):(?P<minute>[0-5]\d)(?::(?P<second>[0-6]\d(?:[.,]\d+)?)|(?P<fraction>\.\d+))?"
    r" ?(?P<half>[ap]\.?m\.?)?"
    r" ?(?P<zone>z|utc|gmt)? ?(?:(?P<sign>[+-])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
DURATION = rf"(?:(?P<days>-?\d+) days?,? \+?)?{CLOCK}"
CURRENCY = "[$€£¥₹]"
# What may follow a number in its cell. No flag could stand for thousands or millions, or be a mistyped digit.
_MARK = r"[*†‡]+|[(\[][A-Za-z]{1,3}[)\]]"
FLAG = rf"\s?(?:{_MARK}|[cdefprsu])|\s(?:[bc]?[defiprsuvz]{{1,3}}|[abcnADENPRSU])"
_SUFFIX = rf"\s?(?:{_MARK}|(?:[%°/]|[^\W\d_²³¹]){{1,8}})|\s(?:deg [CFcf]|(?:[%°]|[^\W\d_])[\w°/·^-]{{0,9}})"
TOTAL = re.compile(
    r"(?i)(grand |sub-?)?(totals?|totale|totaal|sum|summe|suma|gesamt|mean|average|avg|median|min|max|sd|合计|合計)"
    r"( \(.*\)| for .*)?:?|.+ total"
)

_MONTH = "(?:" + "|".join(MONTHS) + r")\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th|\.)?"
WEEK_SPAN = r"\d{4}-\d\d-\d\d/\d{4}-\d\d-\d\d"  # as pandas writes a weekly period
_DATES = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    WEEK_SPAN,
    r"\d\d?[-/]\d\d?[-/]\d\d(?:\d\d)?|\d\d?\. ?\d\d?\. ?\d\d(?:\d\d)?",
    r"\d{4}[-/m]\d\d?|\d\d?[-/]\d{4}|(?:19|20)\d\d[-/](?:19|20)\d\d",
    r"\d{4}[- /]?(?:q[1-4]|w\d\d?)|(?:q[1-4]|w\d\d?)[- /]\d{4}",
    rf"(?:{_DAY}[- /]?)?{_MONTH}[- /]?'?\d\d(?:\d\d)?|{_MONTH} {_DAY},? \d{{4}}|\d{{4}}[- /]{_MONTH}(?:[- /]\d\d?)?",
    r"\d{4}年\d\d?月(?:\d\d?日)?",
)
DATE = rf"(?:{WEEKDAY}\.?,? )?(?:{'|'.join(_DATES)})"
_TIME = re.compile(rf"{DATE}(?:(?:t|,? +){CLOCK})?")
_CLOCK = re.compile(DURATION)
_NUMBER = re.compile(
    rf"[-+(\u2212\u2013]?{CURRENCY}? ?[-\u2212]?"
    r"(?:(?:\d+|\d{1,3}(?:[,. '\u2019\u00a0\u202f]\d{3})+|\d\d?(?:,\d\d)+,\d{3})(?:[.,]\d*)?|[.,]\d+)"
    rf"(?:[ed][-+]?\d+)?\s?(?:%|{CURRENCY})?[-)]?|[-+]?inf(?:inity)?"
)
_SUFFIXED = re.compile(rf"(.*?[\d.])({_SUFFIX})\)?")


class Kind(Enum):
    GAP = "gap"
    NUMBER = "number"
    DATE = "date"  # with or without a time of day
    CLOCK = "clock"  # a time of day, or a duration
    TEXT = "text"

    @property
    def is_data(self) -> bool:
        return self not in (Kind.GAP, Kind.TEXT)


def kind_of(cell: str) -> Kind:
    if cell.removeprefix("-").replace(".", "", 1).isdecimal():  # the common case, without a pattern
        return Kind.NUMBER
    text = cell.strip(PADDING).lower()
    if len(text) > _LONGEST_DATA:
        return Kind.TEXT
    for pattern, kind in ((GAP, Kind.GAP), (_NUMBER, Kind.NUMBER), (_TIME, Kind.DATE), (_CLOCK, Kind.CLOCK)):
        if pattern.fullmatch(text):
            return kind
    return Kind.NUMBER if suffix_of(text) else Kind.TEXT


def suffix_of(cell: str) -> str:
    """The unit or flag, if the cell is a number followed by one."""
    parts = None if cell[-1:].isdecimal() and " " not in cell else _SUFFIXED.fullmatch(cell[:_LONGEST_DATA])
    return parts[2] if parts and _NUMBER.fullmatch(parts[1].lower()) and not _TIME.fullmatch(cell.lower()) else ""


def usual_kind(cells: Sequence[str], missing: Collection[str] = ()) -> Kind:
    """The kind of most filled cells. Text loses a tie, so that a mistyped number is reported and not passed over."""
    filled = [cell for cell in cells if cell not in missing and kind_of(cell) is not Kind.GAP]
    kinds = [kind_of(cell.lstrip("<>~")) for cell in filled]  # as in <5
    suffixes = [suffix_of(cell) for cell in filled]
    if len(set(suffixes)) > 1:  # whole numbers with differing letters are names, such as 1a and 2b, or 3 Mo and 10 Yr
        space = " ?" if len(set(filled)) <= max(len(filled) / 4, 3) else ""
        is_name = re.compile(rf"\d+{space}[A-Za-z]+").fullmatch
        kinds = [
            Kind.TEXT if suffix and is_name(cell) else kind
            for cell, suffix, kind in zip(filled, suffixes, kinds, strict=True)
        ]
    return max((Kind.DATE, Kind.CLOCK, Kind.NUMBER, Kind.TEXT), key=kinds.count) if kinds else Kind.GAP


def flags(condition: pa.Array) -> BoolArray:
    """An Arrow condition as a NumPy mask, false where it is null."""
    mask: BoolArray = (condition.fill_null(False) if condition.null_count else condition).to_numpy(zero_copy_only=False)
    return mask


def matches(text: pa.Array, pattern: str) -> BoolArray:
    return flags(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def is_total(text: pa.Array) -> BoolArray:
    return _matches_among(text, TOTAL, ~_starts_with_digit(text) | flags(pc.ends_with(text, "otal")))


def _starts_with_digit(text: pa.Array, sign: str = "") -> BoolArray:
    return flags(pc.greater_equal(text, sign + "0")) & flags(pc.less(text, sign + ":"))


def _matches_among(text: pa.Array, pattern: re.Pattern[str], candidates: BoolArray) -> BoolArray:
    """A pattern on all cells would be slow."""
    if candidates.any():
        candidates[candidates] = matches(text.filter(candidates), pattern.pattern)
    return candidates


def is_gap(text: pa.Array, missing: Sequence[str]) -> BoolArray:
    gaps = _matches_among(text, GAP, ~_starts_with_digit(text) & ~_starts_with_digit(text, "-"))
    if missing:
        gaps |= flags(pc.is_in(pc.utf8_lower(text), pa.array([spelling.lower() for spelling in missing], text.type)))
    return gaps
