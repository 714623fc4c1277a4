"""Dates and times of day as people write them, as microseconds since 1970. NaN marks a cell that is neither."""

import datetime
import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from predictability.numerics.arrays import FloatArray, observed
from predictability.reading.cells import DATE, DURATION, MONTHS, WEEKDAY, flags, is_gap
from predictability.reading.dataset import Caution
from predictability.reading.table import Column, Positions
from predictability.timeline.moments import DAY, SECOND

CENTURY_PIVOT = 69  # two-digit years from here on are of the 1900s, as in POSIX
_EARLY_PIVOT = 35  # tried too, for records that began before 1969
_EPOCH = datetime.date(1970, 1, 1).toordinal()
_SCATTERED = 3  # times the spread of the right reading of some dates, from which another reading is wrong


def parse_clock(text: pa.Array) -> tuple[FloatArray, FloatArray]:
    """Time since midnight, and the offset from UTC (NaN where none is written)."""
    encoded = pc.dictionary_encode(text)
    parts = pc.extract_regex(pc.utf8_lower(encoded.dictionary), f"^{DURATION}$")

    def number(name: str) -> FloatArray:
        digits = pc.replace_substring(pc.struct_field(parts, name), ",", ".")
        values: FloatArray = pc.utf8_lpad(digits, 1, "0").cast(pa.float64()).to_numpy(zero_copy_only=False)
        return values

    def starts(name: str, letters: str) -> FloatArray:
        return flags(pc.match_substring_regex(pc.struct_field(parts, name), f"^[{letters}]")).astype(np.float64)

    hour = np.where(starts("half", "ap"), number("hour") % 12 + 12 * starts("half", "p"), number("hour"))
    clock = np.rint((3600 * hour + 60 * number("minute") + number("second")) * SECOND)
    is_minutes = starts("fraction", ".") > 0  # 1:05.250
    clock[is_minutes] = np.rint(clock / 60 + number("fraction") * SECOND)[is_minutes]
    offset = (1 - 2 * starts("sign", "-")) * (60 * number("zone_hour") + number("zone_minute")) * 60 * SECOND
    offset[starts("sign", "+-") + starts("zone", "zug") == 0] = np.nan
    codes = encoded.indices.to_numpy()
    return (clock + number("days") * DAY)[codes], offset[codes]


def parse_dates(column: Column, dayfirst: bool | None, notes: list[str]) -> tuple[FloatArray, FloatArray | None]:
    """The time on the wall clock, and its offset from UTC if the column gives one."""

    def iso(text: pa.Array) -> FloatArray:
        stamps = pc.if_else(pa.array(is_gap(text, column.spelling.missing)), None, text).cast(pa.timestamp("us"))
        return np.asarray(stamps.cast(pa.int64()).to_numpy(zero_copy_only=False), dtype=np.float64)

    with suppress(pa.ArrowInvalid):
        return column.each(iso), None
    encoded = pc.dictionary_encode(column.data)
    codes = encoded.indices.to_numpy()
    plain = pc.replace_substring_regex(pc.utf8_lower(encoded.dictionary), r"[\s\p{Z}]+", " ")
    parts = pc.extract_regex(plain, r"^(?P<date>.*?)(?:(?:t|,? )(?P<clock>\d\d?:\d\d.*))?$")
    written = pc.struct_field(parts, "clock").fill_null("")
    clock, offset = parse_clock(pc.if_else(pc.equal(written, ""), "0:00", written))
    dates = pc.dictionary_encode(pc.struct_field(parts, "date").fill_null(""))
    date_codes = dates.indices.to_numpy()[codes]
    has_hours = len(np.unique(observed(clock))) > 1
    days = _days(dates.dictionary.to_pylist(), dayfirst, has_hours, date_codes, column, notes)
    wall, offset = days[date_codes] * DAY + clock[codes], offset[codes]
    if np.isnan(offset).all():
        return wall, None
    column.refuse(
        np.isnan(offset) & ~np.isnan(wall), "has no time zone, unlike other rows; give all of them one, or none"
    )
    return wall, offset


def _days(
    dates: list[str], dayfirst: bool | None, has_hours: bool, codes: Positions, column: Column, notes: list[str]
) -> FloatArray:
    """Read distinct dates in the one order of day, month and year that suits them all."""
    fields = [_fields(date) for date in dates]
    known = [(form, numbers) for form, numbers in fields if form]
    if len(known) > 1 and all(form in ("Yn", "YY") and (n[1] - n[0]) % 100 == 1 for form, n in known):
        fields = [(form[:1], numbers[:1]) for form, numbers in fields]  # seasons, like 2010/11
    forms = {form for form, _ in fields}
    orders = ["dmy", "mdy"] if dayfirst is None else ["dmy" if dayfirst else "mdy"]
    if not forms & {"nnY", "nnn"} or (dayfirst is None and any("." in date for date in dates)):
        orders = orders[:1]
    if "nnn" in forms and dayfirst is None:
        orders.append("ymd")
    readings = {order: _reading(fields, order) for order in orders}
    fewest = min(np.isnan(days).sum() for days in readings.values())
    readings = {order: days for order, days in readings.items() if np.isnan(days).sum() == fewest}
    # The wrong order scatters a series over the calendar.
    best, *rivals = sorted(readings, key=lambda order: _spread(readings[order]))
    for rival in rivals:
        differ = np.nan_to_num(readings[rival] - readings[best]) != 0
        if not differ.any():
            continue
        if _spread(readings[rival]) < _SCATTERED * _spread(readings[best]):
            if not (has_hours and _both_even(readings[best], readings[rival])):
                at = codes[differ[codes].argmax()]
                both = " or ".join(_in_words(readings[order][at]) for order in (best, rival))
                column.refuse(differ[codes], f"could be two dates, {both}; pass --dayfirst or --monthfirst")
            # Days in a row or months in a row: times of day go with days.
            best = min(best, rival, key=lambda order: np.ptp(observed(readings[order])))
        first = {"d": "day", "m": "month", "y": "year"}[best[0]]
        notes.append(Caution(f"Dates are read {first} first, by their spacing; --dayfirst or --monthfirst decides."))
        break
    if "Mn" in forms and _spread(readings[best]) > _SCATTERED * len(dates):
        is_short = np.array([form == "Mn" for form, _ in fields])
        column.refuse(is_short[codes], "could be a month or a day; write the year in full")
    return readings[best]


def _in_words(day: float) -> str:
    return "no date" if np.isnan(day) else f"{datetime.date.fromordinal(_EPOCH + int(day)):%d %B %Y}".lstrip("0")


def _spread(days: FloatArray) -> float:
    """The length of the grid that the dates would need."""
    steps = np.diff(np.unique(observed(days)))
    return float(steps.sum() / steps.min()) if len(steps) else 0.0


def _both_even(one: FloatArray, other: FloatArray) -> bool:
    first, second = (np.diff(days[np.argsort(one)][: len(observed(one))]) for days in (one, other))
    if not len(first) or min(first.min(), second.min()) <= 0:
        return not len(first)
    return bool(first.max() < 1.5 * first.min() and second.max() < 1.5 * second.min())


def _fields(date: str) -> tuple[str, list[int]]:
    """The form of a date, such as 'nMY' for 31 Jan 2024, and its numbers."""
    if re.fullmatch(r"\d{8}", date):
        return "Ynn", [int(date[:4]), int(date[4:6]), int(date[6:])]
    if not re.fullmatch(DATE, date):
        return "", []
    form, numbers = "", list[int]()
    for token in re.findall(r"[qw]?\d+|[^\W\d]+", re.sub(rf"^{WEEKDAY}\b", "", date)):
        if token in MONTHS:
            form, numbers = form + "M", [*numbers, MONTHS[token]]
        elif token[-1].isdecimal():
            form += token[0].upper() if token[0] in "qw" else "Y" if len(token) == 4 else "n"
            numbers.append(int(token.lstrip("qw")))
    return form, numbers


def _reading(fields: list[tuple[str, list[int]]], order: str) -> FloatArray:
    """Days since 1970. A two-digit year gets the century that keeps the dates closest together."""
    pivots = (CENTURY_PIVOT, _EARLY_PIVOT) if any(form and "Y" not in form for form, _ in fields) else (CENTURY_PIVOT,)
    readings = [np.array([_day(form, numbers, order, pivot) for form, numbers in fields]) for pivot in pivots]
    return min(readings, key=lambda days: np.ptp(observed(days)) if len(observed(days)) else 0)


def _day(form: str, numbers: list[int], order: str, pivot: int) -> float:
    meanings = {"nnY": order if order != "ymd" else "", "nnn": order, "Ynn": "ymd", "YMn": "ymd", "nMY": "dmy"}
    meanings |= {"nMn": "dmy", "MnY": "mdy", "Yn": "ym", "YM": "ym", "nY": "my", "MY": "my", "Mn": "my", "YY": ""}
    meanings["YnnYnn"] = "ymd"  # a span is dated by its start
    part = dict(zip(meanings.get(form, form.lower()), numbers, strict=False))
    if "y" not in part:
        return np.nan
    year = part["y"] + (0 if "Y" in form else 1900 if part["y"] >= pivot else 2000)
    try:
        if "w" in part:
            return datetime.date.fromisocalendar(year, part["w"], 1).toordinal() - _EPOCH
        return datetime.date(year, part.get("m", 3 * part.get("q", 1) - 2), part.get("d", 1)).toordinal() - _EPOCH
    except ValueError:
        return np.nan
