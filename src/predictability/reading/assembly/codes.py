"""The numbers of each series, without the codes that publishers and loggers write in place of a missing value."""

from collections import defaultdict

import numpy as np

from predictability.numerics.arrays import FloatArray, observed
from predictability.reading.assembly.roles import Group, Roles
from predictability.reading.cells import Kind
from predictability.reading.dataset import Caution
from predictability.reading.names import SALES_NAMES
from predictability.reading.numbers import MixedUnits, below_limit_notes, read_numbers
from predictability.reading.table import listing, quote

_NINES = [10.0**digits - last for digits in range(2, 8) for last in (1, 0.1, 0.01, 0.001) if digits < 6 or last == 1]
_OTHERS = [-0.99, -1, -9, -9.9, -9.99, -9.999, -999.25, -888, -8888, -7777, -6999, 32767, -32767, -32768, 65535]
_LIMITS = [2**31 - 1, -(2**31), 2**32 - 1, 1e20, 1e30, 1e35, 1e36, 9.9e37, 9.91e37, 9.96921e36, 3.4028235e38]
_WRITTEN = np.array([*_NINES, *np.negative(_NINES), *_OTHERS, *_LIMITS, *np.negative(_LIMITS)])
_CODES = _WRITTEN.astype(np.float32)  # compared in single precision, in which many files store them
_WHOLE_CODES = _CODES[_WRITTEN % 1 == 0]  # in single precision, 99999.999 is 100000
_CODE_SET = frozenset(_CODES.tolist())

# How far a code lies beyond the other values, in units of their range:
_NEGATIVE_MARGIN = 1  # -99.9 among temperatures from -30 to 30
_REPEATED_MARGIN = 1.5  # 999 again and again among compass bearings
_SINGLE_MARGIN = 5
_SPIKY_FACTOR = 4  # times further where the values have spikes of their own
_SPIKE = 5  # interquartile ranges above the median
_CLEAR_FACTOR = 1.5  # times the nearest value: 999 is no code among values near 950, however close together they lie
_HIGHEST_PRICE = 1e4  # among nothing but zeros, a number up to this is one sale
_COMMONPLACE = 99  # a number this small is a code only if it recurs among varied values
_RECURRENCES, _VARIED = 3, 10  # so many times, among so many distinct values
_ABOVE_ZERO = 20  # units or tenths that the median needs: -1 is a code among sunspots, and a frost among degrees


def read_values(roles: Roles, groups: list[Group], keep_codes: bool, notes: list[str]) -> list[FloatArray]:
    """The columns of values, forecasts and limits. A code far outside the rest of its series is a gap."""
    numbers = _numbers(roles, groups)
    notes += below_limit_notes(roles.values)
    if keep_codes:
        return numbers
    holders = defaultdict(list)
    for at, column in enumerate([*roles.values, *roles.forecasts, *roles.limits]):
        for group, rows in groups:
            x = numbers[at][rows]
            actual = numbers[0][rows] if at >= len(roles.values) else x[:0]  # a forecast may hardly vary
            for code in _codes_in(x, actual):
                if code == -1 and SALES_NAMES.search(column.key):  # a return
                    continue
                numbers[at] = np.require(numbers[at], requirements="W")  # Arrow's memory may be the caller's
                numbers[at][rows[x == code]] = np.nan
                written = f"{code:.10g}" if code % 1 == 0 and abs(code) < 1e10 else f"{code:.7g}"
                holders[written].append(quote(roles.name(group, column)))
    for written, names in holders.items():
        notes.append(Caution(f"{written} is taken as a gap in {listing(names, 3)}; --keep-codes keeps it as a value."))
    return numbers


def _numbers(roles: Roles, groups: list[Group]) -> list[FloatArray]:
    """Times that are numbers help to tell the decimal mark."""
    columns = [*roles.values, *roles.forecasts, *roles.limits]
    try:
        return read_numbers([*columns, *(c for c in roles.time if c.kind is Kind.NUMBER and c.is_text)])[: len(columns)]
    except MixedUnits:  # each series of a long table may have its own
        numbers = np.full((len(columns), len(columns[0].rows)), np.nan)
        for _, rows in groups:
            numbers[:, rows] = read_numbers([column.take(rows) for column in columns])
        return list(numbers)


def _codes_in(x: FloatArray, actual: FloatArray) -> list[float]:
    with np.errstate(over="ignore"):
        if not len(x) or not _CODE_SET.intersection(float(np.float32(end.reduce(x))) for end in (np.fmin, np.fmax)):
            return []
        single = x.astype(np.float32)
    is_code = np.where(x % 1 == 0, np.isin(single, _WHOLE_CODES), np.isin(single, _CODES))
    others = observed(np.append(x[~is_code], actual))
    codes, repeats = np.unique(x[is_code], return_counts=True)
    return [float(code) for code, count in zip(codes, repeats, strict=True) if _is_far(code, count, others)]


def _is_far(code: float, count: int, others: FloatArray) -> bool:
    if not len(others):
        return code <= -_COMMONPLACE
    low, quartile, median, upper_quartile, high = np.quantile(others, [0, 0.25, 0.5, 0.75, 1])
    distinct = np.unique(others)
    recurs = count >= _RECURRENCES and len(distinct) >= _VARIED
    if -_COMMONPLACE < code <= _COMMONPLACE and not recurs:
        return False
    if code == -1 and median < _ABOVE_ZERO * max(np.diff(distinct).min(), 0.1):
        return False
    if code < 0:
        return bool(low >= 0 or (code < _CLEAR_FACTOR * low and low - code > _NEGATIVE_MARGIN * (high - low)))
    margin = _REPEATED_MARGIN if recurs else _SINGLE_MARGIN
    if high - median > _SPIKE * (upper_quartile - quartile):
        margin = _SINGLE_MARGIN * _SPIKY_FACTOR
    has_scale = high > low or high != 0 or code > _HIGHEST_PRICE
    return bool(has_scale and code > _CLEAR_FACTOR * high and code - high > margin * (high - low))
