"""The days and hours at which a record has rows, where the others are skipped too steadily for chance."""

import numpy as np

from predictability.timeline.moments import DAY, MONDAY, WEEK, Floats, weekday

EVERY_DAY: tuple[bool, ...] = (True,) * 7
BUSINESS_DAYS: tuple[bool, ...] = (True,) * 5 + (False,) * 2
_FEWEST_PASSES = 3  # of a day or hour without a row, before it is taken as closed
_CHANCE = 0.01  # that rows which are absent at random close an hour


def open_days(wall: Floats) -> tuple[bool, ...]:
    """Of sorted times, one a day: the weekdays that have data. Empty if none is closed."""
    weekdays = weekday(wall)
    seen = np.bincount(weekdays, minlength=7) > 0
    span = int(wall[-1] // DAY - wall[0] // DAY) + 1
    passed = span // 7 + ((np.arange(7) - weekdays[0]) % 7 < span % 7)  # how often each weekday lies in the span
    least_filled = 0.7 if len(weekdays) < 50 else 0.2  # among 50 days, chance does not leave out a weekday
    if not passed[~seen].any() or len(weekdays) < least_filled * passed[seen].sum():
        return ()
    if not seen[5:].any() and passed[5:].all() and (passed[:5][~seen[:5]] < _FEWEST_PASSES).all():
        return BUSINESS_DAYS
    return tuple(seen.tolist()) if seen.sum() > 1 and passed[~seen].min() >= _FEWEST_PASSES else ()


def open_hours(wall: Floats, size: float) -> tuple[float, ...]:
    """Of sorted times on a grid of `size` within the day: the open ones, from Monday 00:00. Empty if all are."""
    if DAY % size or ((wall - wall[0]) % size).any():
        return ()
    per_day, days = int(DAY // size), np.unique(wall // DAY) * DAY
    rows = np.bincount(((wall - MONDAY) % WEEK // size).astype(np.int64), minlength=7 * per_day).reshape(7, per_day)
    passes = np.bincount(weekday(days[1:-1]), minlength=7)[:, None]  # the first and last day may be cut short
    is_open = np.array(open_days(days) or EVERY_DAY)[:, None] & ~_closed(rows.sum(axis=0), passes.sum())
    is_rare = ((rows > 0) & (2 * rows < passes)).any(axis=0)  # such an hour may yet come on any day
    is_open &= is_rare | ~_closed(rows, passes)  # such as Saturday afternoon
    return () if is_open.all() else tuple((np.flatnonzero(is_open) * size + wall[0] % size).tolist())


def _closed(rows: np.ndarray, passes: np.ndarray) -> np.ndarray:
    """Whether each hour has no row in so many passes that the share of absent rows elsewhere cannot explain it."""
    chances = np.where(rows > 0, passes, 0)
    absent = (np.maximum(chances - rows, 0).sum() + 1) / (chances.sum() + 2)
    return np.asarray((rows == 0) & (passes >= _FEWEST_PASSES) & (absent**passes * rows.size < _CHANCE))
