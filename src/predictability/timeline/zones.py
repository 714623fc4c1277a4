"""Find a time zone for times that do not name theirs."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

import numpy as np

from predictability.timeline.moments import DAY, HOUR, Moments, weekday
from predictability.timeline.steps import low_median

# One zone for each widely used pair of change dates and hours, and then for other offsets with those changes.
_RULES = ("America/New_York", "Europe/Berlin", "Europe/London", "Europe/Athens", "Australia/Sydney", "Pacific/Auckland")
_ZONES = (*_RULES, "America/Chicago", "America/Denver", "America/Los_Angeles", "America/Halifax", "Australia/Adelaide")
_SUNDAY = 6
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)  # on Windows, `fromtimestamp` fails before it


def zone_of(moments: Moments) -> tzinfo | None:
    """The zone of sorted moments: their own, one that has their offsets from UTC, or else their last offset."""
    if moments.zone is not None or moments.offset is None:
        return moments.zone
    changes = np.flatnonzero(np.diff(moments.offset))[-4:]
    probes = [
        (_EPOCH + timedelta(microseconds=moments.values[at]), timedelta(microseconds=moments.offset[at]))
        for at in (*changes, *(changes + 1))
    ]
    for zone in map(ZoneInfo, _ZONES if probes else ()):
        if all(utc.astimezone(zone).utcoffset() == offset for utc, offset in probes):
            return zone
    return timezone(timedelta(microseconds=moments.offset[-1]))


def with_clock_changes(moments: Moments) -> Moments | None:
    """Local times, in the order of their rows, in a zone whose changes explain a skipped or repeated hour. Or None."""
    if moments.kind != "date" or moments.offset is not None or len(moments.values) < 3:
        return None
    ordered = np.sort(moments.values)
    distances = np.diff(ordered)
    step = low_median(distances[distances > 0]) if distances.any() else DAY
    if step > DAY / 2:
        return None
    odd = ordered[1:][(distances == 0) | (np.abs(distances - step) == HOUR)]
    if not (weekday(odd) == _SUNDAY).any():
        return None
    import pandas as pd

    forward = slice(None, None, 1 if moments.values[0] <= moments.values[-1] else -1)
    local = pd.DatetimeIndex(moments.values[forward].astype(np.int64).astype("datetime64[us]"))
    best, fewest = None, (distances != step).sum()
    for name in _RULES:
        zoned = local.tz_localize(name, ambiguous=~local.duplicated(), nonexistent="NaT")
        utc = zoned.asi8.astype(np.float64)
        if zoned.hasnans or (local.has_duplicates and (np.diff(utc) <= 0).any()):  # only order tells two hours apart
            continue
        if (uneven := (np.diff(np.sort(utc)) != step).sum()) < fewest:
            best = replace(moments, values=utc[forward], offset=moments.values - utc[forward], zone=zoned.tz)
            fewest = uneven
    return best
