"""Columns that hold the limits of an interval around a user's forecast, as forecasting libraries name them."""

import math
import re
from collections.abc import Mapping, Sequence

import numpy as np

from predictability.numerics.arrays import FloatArray
from predictability.reading.cells import Kind
from predictability.reading.table import Column

_OF = r"(?i)(?:(?P<model>.*?)[-_. ]+)?"
_INTERVAL = re.compile(_OF + r"(?P<side>lo|low|lower|hi|high|upper)(?:[-_. ]?(?P<level>\d\d?(?:\.\d+)?|0\.\d+)%?)?")
_QUANTILE = re.compile(_OF + r"(?:(?:ql?|quantile)[-_. ]?)?(?P<share>0\.\d+)")
_PERCENTILE = re.compile(_OF + r"(?:q|p)[-_. ]?(?P<percent>\d\d(?:\.\d+)?)")


def limit_in(name: str) -> tuple[str, float] | None:
    """The model and the probability in such a name as `ETS-lo-90`. Without a level, the probability is infinite."""
    if found := _QUANTILE.fullmatch(name):
        # A number alone after a name is a setting, as in SES_0.3.
        is_setting = found["model"] and not re.search(r"(?i)(ql?|quantile)[-_. ]?0\.\d+$", name)
        return None if is_setting else (found["model"] or "", float(found["share"]))
    if found := _PERCENTILE.fullmatch(name):
        return found["model"] or "", float(found["percent"]) / 100
    if not (found := _INTERVAL.fullmatch(name)):
        return None
    sign, level = -1 if found["side"].lower().startswith("l") else 1, float(found["level"] or math.inf)
    return found["model"] or "", round(0.5 + sign * (level if level < 1 else level / 100) / 2, 10)


def owner(name: str, forecasts: Sequence[Column]) -> Column | None:
    """The forecast whose limit a column of this name is."""
    if not (limit := limit_in(name)):
        return None
    if not limit[0]:
        return forecasts[0] if len(forecasts) == 1 else None
    return next((column for column in forecasts if _model(column.name) == limit[0].casefold()), None)


def _model(name: str) -> str:
    limit = limit_in(name)
    return (limit[0] if limit else re.sub(r"[-_.]median$", "", name)).casefold()


def point_forecasts(columns: Sequence[Column]) -> list[Column]:
    """Those that are no limits; and the median of a model that has nothing but quantiles."""
    points = [column for column in columns if not limit_in(column.name)]
    medians = [c for c in columns if (limit := limit_in(c.name)) and limit[1] == 0.5 and not owner(c.name, points)]
    return [column for column in columns if column in points or column in medians]


def limit_columns(free: Sequence[Column], forecasts: Sequence[Column]) -> list[Column]:
    return [column for column in free if forecasts and owner(column.name, forecasts) and column.kind is Kind.NUMBER]


def quantiles(
    forecast: Column, forecasts: Sequence[Column], cells: Mapping[Column, FloatArray], kept: np.ndarray
) -> dict[float, FloatArray]:
    """Of one forecast, by probability: the `kept` cells of its limits."""
    own = (column for column in cells if owner(column.name, forecasts) is forecast)
    return {limit[1]: cells[column][kept] for column in own if (limit := limit_in(column.name))}
