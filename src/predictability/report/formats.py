"""Figures and times as people read them, in plain ASCII so that any terminal can show them."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from predictability.backtesting import MASE_RESOLUTION
from predictability.reading.table import counted
from predictability.report.page import number
from predictability.series import Times

MISSING = "-"
_LARGER_UNITS = {"second": ("minute", 60), "minute": ("hour", 60), "hour": ("day", 24)}


def figure(value: float) -> str:
    """A MASE or an entropy to two decimals, or to two digits if it is small."""
    if math.isnan(value):
        return MISSING
    if abs(value) < MASE_RESOLUTION:
        return "0"
    return f"{value:.2f}" if 0.1 <= abs(value) < 1000 else f"{value:#.2g}"


def share(value: float) -> str:
    return MISSING if math.isnan(value) else f"{value:z,.0%}"


def amount(value: float) -> str:
    """In the user's units, to three digits."""
    return MISSING if math.isnan(value) else number(value).replace("\N{MINUS SIGN}", "-")


def precise(value: float, spread: float) -> str:
    """`value` to the second digit of `spread`, so that a large level does not hide what varies."""
    if math.isnan(value):
        return MISSING
    if 1e-8 < spread < 1e12 and abs(value) < 1e15:
        return f"{value:z,.{max(1 - math.floor(math.log10(spread)), 0)}f}"
    return f"{value:z,.10g}" if spread == 0 else f"{value:z.6g}"


def listed(items: list[str]) -> str:
    return " and ".join([", ".join(items[:-1]), items[-1]]) if len(items) > 1 else "".join(items)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def span(times: Times | None, steps: int) -> str:
    """In the user's unit of time if there is one, and else in steps. Many minutes are hours, and many hours days."""
    if not times or not times.unit:
        return counted(steps, "step")
    count, unit = steps * times.size, times.unit
    while unit in _LARGER_UNITS and count > 2 * _LARGER_UNITS[unit][1]:
        unit, count = _LARGER_UNITS[unit][0], count / _LARGER_UNITS[unit][1]
    return times.span(steps) if unit == times.unit else f"{round(count, 1):,g} {unit}s"


def steps_and_span(times: Times | None, steps: int) -> str:
    if times and times.unit:
        return f"{counted(steps, 'step')} ({span(times, steps)})"
    if times and times.size != 1:
        return f"{counted(steps, 'step')} ({times.span(steps)} units of time)"
    return counted(steps, "step")


def time_labels(times: Times | None, positions: ArrayLike) -> list[str]:
    """Places in a series as its user would write them: no time of day, or seconds, that are always zero.

    Without times, values are counted from 1.
    """
    if times is None:
        return [str(position + 1) for position in np.atleast_1d(positions)]
    index = times.as_given(positions)
    if not isinstance(index, pd.DatetimeIndex):
        return [str(time).removeprefix("0 days ") for time in index]
    clock = index.tz_localize(None)
    if times.unit not in _LARGER_UNITS and (clock == clock.normalize()).all():
        return list(clock.astype(str))
    if index.tz is None and (clock == clock.floor("min")).all():
        return list(clock.strftime("%Y-%m-%d %H:%M"))
    return list(index.astype(str))
