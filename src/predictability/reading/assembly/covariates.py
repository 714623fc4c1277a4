"""The columns that drive a series: which they are, and their cells as numbers or categories."""

from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from predictability.errors import PredictabilityError
from predictability.numerics.arrays import BoolArray, FloatArray
from predictability.reading.assembly.codes import read_values
from predictability.reading.assembly.roles import Columns, Group, Roles, is_bookkeeping
from predictability.reading.cells import GAP, Kind, usual_kind
from predictability.reading.dataset import MAX_CATEGORIES, MAX_COVARIATES
from predictability.reading.names import ACTUAL_NAMES, OF_A_FORECAST, SALES_NAMES
from predictability.reading.numbers import read_numbers
from predictability.reading.options import Options
from predictability.reading.table import Column, Table, plain_spelling
from predictability.series import Covariate

_TRUTH = {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0, "n": 0.0}
_USUALLY_EMPTY = 0.5  # of a column of events: its empty cells mean that there is none
_JUDGED = 200  # series by which a column is judged


def read_covariate(
    column: Column, ahead: Column | None, groups: list[Group], options: Options, notes: list[str]
) -> tuple[Covariate, FloatArray]:
    """A value for each row of the column, and for each row of the same column in the table of the future."""
    if column.kind in (Kind.DATE, Kind.CLOCK):
        raise PredictabilityError(f"column {column} holds times; a covariate holds numbers or categories")
    if not _holds_categories(ahead if ahead and column.kind is Kind.GAP else column):
        values = read_values(Roles([column]), groups, options.keep_codes, notes)[0]
        return Covariate(values), read_numbers([ahead])[0] if ahead else np.empty(0)
    seen = _categories(column)
    if seen and all(name.lower() in _TRUTH for name in seen):
        values = _coded(column, {name: _TRUTH[name.lower()] for name in seen})
        return Covariate(np.nan_to_num(values) if _is_events(column) else values), _truths_ahead(ahead, column)
    written = [""] * _is_events(column) + seen + (_categories(ahead) if ahead else [])
    keys = {name: plain_spelling(name) if len(name) > 1 else name for name in written}  # a and A may be two codes
    categories = {key: code for code, key in enumerate(dict.fromkeys(keys.values()))}
    if len(categories) > MAX_CATEGORIES:
        raise PredictabilityError(
            f"column {column} has {len(categories):,} categories, more than the limit of {MAX_CATEGORIES}; "
            "merge the rare ones, or correct the cells if they are numbers"
        )
    codes = {name: float(categories[key]) for name, key in keys.items()}
    spellings = {key: name for name, key in reversed(keys.items())}
    names = tuple(spellings[key] for key in categories)
    return Covariate(_coded(column, codes), names), _coded(ahead, codes) if ahead else np.empty(0)


def _holds_categories(column: Column) -> bool:
    """By the distinct cells, so that 0, a and b are categories, however rare a and b are."""
    if getattr(getattr(column.given, "dtype", None), "name", "") == "category":
        return True
    if not column.is_text or column.kind is Kind.TEXT:
        return column.is_text
    return usual_kind(column.labels[1][:MAX_CATEGORIES], column.spelling.missing) is Kind.TEXT


def _categories(column: Column) -> list[str]:
    """Among categories, 'none' is one of them."""
    named = (name for name in column.labels[1] if name.lower() == "none" or not GAP.fullmatch(name))
    return sorted(
        (name for name in named if name not in column.spelling.missing), key=lambda name: (name.casefold(), name)
    )


def _is_events(column: Column) -> bool:
    return bool(column.gaps.mean() > _USUALLY_EMPTY) and len(_categories(column)) < len(column.labels[1])


def _coded(column: Column, codes: dict[str, float]) -> FloatArray:
    rows, labels = column.labels
    values: FloatArray = np.array([codes.get(name, codes.get("", np.nan)) for name in labels])[rows]
    return values


def _truths_ahead(ahead: Column | None, column: Column) -> FloatArray:
    if ahead is None:
        return np.empty(0)
    spellings = _TRUTH | {"1": 1.0, "0": 0.0}
    values = _coded(ahead, {name: spellings.get(name.lower(), np.nan) for name in _categories(ahead)})
    ahead.refuse(np.isnan(values) & ~ahead.gaps, "in the future is neither true nor false, as the column's past is")
    return np.nan_to_num(values) if _is_events(column) else values


def candidates(roles: Roles, table: Table, groups: list[Group]) -> list[Column]:
    """The columns without a role that could be covariates: they change within a series, and forecast none."""

    def could_be(column: Column) -> bool:
        if column.kind not in (Kind.NUMBER, Kind.TEXT) or not column.named or OF_A_FORECAST.search(column.name):
            return False
        if column.kind is Kind.NUMBER and is_bookkeeping(column, table):
            return False
        if column.kind is Kind.TEXT and (len(column.labels[1]) > MAX_CATEGORIES or not column.labels_repeat):
            return False
        return any(pc.count_distinct(column.take(rows).data).as_py() > 1 for _, rows in _some(groups))

    return [column for column in roles.free(table)[: 2 * MAX_COVARIATES] if could_be(column)]


def _some(groups: list[Group]) -> list[Group]:
    return [group for group in groups[:: max(1, len(groups) // _JUDGED)] if len(group[1])]


def with_a_future(columns: Columns, values: Columns, groups: list[Group], order: FloatArray) -> list[Column]:
    """Those of `columns` that are filled in the row after the last value of most series. `order` is the time."""
    if not columns:
        return []
    has_value = ~np.all([column.gaps for column in values], axis=0)
    judged, following = _some(groups), []
    for _, rows in judged:
        later = rows[order[rows] > order[rows[has_value[rows]]].max(initial=-np.inf)]
        following += [later[order[later].argmin()]] if 0 < len(later) < len(rows) else []
    return [column for column in columns if 2 * np.count_nonzero(_filled(column)[following]) > len(judged)]


def _filled(column: Column) -> BoolArray:
    return ~column.gaps | (column.kind is Kind.TEXT and _is_events(column))


def with_one_outcome(roles: Roles, groups: list[Group], order: FloatArray) -> Roles:
    """In a wide table a column that ends early is a series like the others, unless it alone is named as an outcome."""
    outcomes = [c for c in roles.values if c.key in ACTUAL_NAMES or SALES_NAMES.search(c.key)]
    others = [column for column in roles.values if column not in outcomes]
    if len(outcomes) == 1 and with_a_future(others, outcomes, groups, order):
        return replace(roles, values=outcomes)
    return roles
