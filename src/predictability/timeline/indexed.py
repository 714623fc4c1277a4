"""The times in the index of a pandas or xarray object."""

import re
import warnings
from typing import Any

import numpy as np

from predictability.errors import PredictabilityError, PredictabilityWarning
from predictability.timeline.moments import Moments, period_starts
from predictability.timeline.placement import Placement, RepeatedTime, StrayTime, UnevenTimes, place

_TIME_NAMES = ("t", "time", "year", "ds", "date")  # an index of numbers with another name is not time


def place_indexed(data: Any, name: str) -> Placement | None:
    """The placement of an object's values by its dates, periods or durations. None if it has none."""
    indexes: list[Any] = list(data.indexes.values()) if hasattr(data, "indexes") else [getattr(data, "index", None)]
    index = next((index for index in indexes if hasattr(index, "inferred_type") and len(index) == len(data) > 0), None)
    if index is None or (moments := _moments(index)) is None:
        return None
    if (timeless := np.isnan(moments.values)).any():
        raise PredictabilityError(f"{name} has no time at position {timeless.argmax()}; fill it in or drop the row")
    try:
        return place(moments, lambda row: f"{index[row]} (position {row})")
    except RepeatedTime as error:
        raise PredictabilityError(
            f"{name} has the time {index[error.rows[0]]} twice; remove one, or add them up"
        ) from None
    except StrayTime as error:
        raise PredictabilityError(f"{name}: {error}") from None
    except UnevenTimes:
        warnings.warn(
            f"The times of {name} are uneven; each value is one step, in their order.",
            PredictabilityWarning,
            stacklevel=5,
        )
        return Placement(np.argsort(np.argsort(moments.values)))


def _moments(index: Any) -> Moments | None:
    import pandas as pd

    if isinstance(index, pd.PeriodIndex):
        index = period_starts(index)
    elif index.inferred_type in ("date", "datetime") or (
        isinstance(index[0], str) and re.match(r"\d{4}-\d\d(-|$)", index[0])
    ):
        has_zone = getattr(pd.to_datetime(index[0], errors="coerce"), "tzinfo", None) is not None
        index = pd.to_datetime(index, format="ISO8601", utc=has_zone, errors="coerce")
    if isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex):
        return Moments.of_index(index)
    if index.dtype.kind in "iuf" and (key := str(index.name).lower()) in _TIME_NAMES:
        return Moments(index.to_numpy(dtype=np.float64, na_value=np.nan), "year" if key == "year" else "number")
    return None
