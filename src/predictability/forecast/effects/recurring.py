"""Days that stand out year after year, though nobody named them: a fixed date, a third Monday, or Whitsun."""

import numpy as np
from scipy.special import ndtri

from predictability.forecast.effects.calendar import Calendar
from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.ranks import ranks

Day = tuple[int, int]  # a way to name days, as a row of `_names`, and one of its names

_FEWEST = 2  # one event is no season
_FALSE_ALARMS = 0.5  # days that chance picks in a series
_EASTER_SEASON = (-50, 64)  # Carnival to Corpus Christi


def _names(calendar: Calendar) -> IntArray:
    """Of each day: its date, its weekday counted from the month's start or end, and its distance from Easter."""
    since, left = calendar.day_of_month
    month, places = calendar.months.astype(np.int64) % 12, np.arange(len(since))
    weekday = 7 * month + calendar.weekday
    opening = calendar.easter + _EASTER_SEASON[0]
    in_season = places - opening[opening.searchsorted(places, side="right") - 1]
    return np.array(
        [
            31 * month + since,
            5 * weekday + since // 7,
            np.where(left < 7, weekday, -1),
            np.where(in_season <= np.ptp(_EASTER_SEASON), in_season, -1),
        ]
    )


def places_of(calendar: Calendar, days: list[Day]) -> list[IntArray]:
    names = _names(calendar) if days else np.empty(0, dtype=np.int64)
    return [np.flatnonzero(names[way] == name) for way, name in days]


def recurring_days(calendar: Calendar, residuals: FloatArray) -> list[Day]:
    """By the normal scores of each day's mean residual, which one wild day cannot raise far."""
    day, seen = calendar.day[: len(residuals)], ~np.isnan(residuals)
    counts = np.bincount(day, seen)
    places = np.flatnonzero(counts)
    means = np.bincount(day[seen], residuals[seen])[places] / counts[places]
    order = ranks(means)
    scores = ndtri((order - order.min() + 0.5) / (np.ptp(order) + 1))
    names = _names(calendar)[:, places]
    strengths: dict[Day, float] = {}
    for way, named in enumerate(names):
        occurrences, totals = np.bincount(named + 1)[1:], np.bincount(named + 1, scores)[1:]
        strength = np.abs(totals) / np.sqrt(np.maximum(occurrences, 1)) * (occurrences >= _FEWEST)
        limit = -ndtri(_FALSE_ALARMS / (2 * len(names) * 366))
        strengths |= {(way, int(name)): strength[name] for name in np.flatnonzero(strength > limit)}
    found, taken = [], np.zeros(len(places), dtype=bool)
    for way, name in sorted(strengths, key=lambda key: -strengths[key]):
        own = names[way] == name
        if np.count_nonzero(own & ~taken) >= _FEWEST:
            found.append((way, name))
            taken |= own
    return found
