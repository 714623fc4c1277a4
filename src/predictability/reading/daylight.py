"""Local times written without their zone, across a change to or from daylight-saving time."""

import numpy as np
import pandas as pd

from predictability.reading.cells import Kind
from predictability.reading.dates import DAY, HOUR
from predictability.reading.times import Times

# One zone for each widely used pair of change dates and hours.
_ZONES = (
    "America/New_York",
    "Europe/Berlin",
    "Europe/London",
    "Europe/Athens",
    "Australia/Sydney",
    "Pacific/Auckland",
)


def with_clock_changes(times: Times) -> Times | None:
    """`times`, in the order of their rows, in a zone whose changes explain a skipped or repeated hour. Or None."""
    if times.kind is not Kind.DATE or times.offset is not None or len(times.values) < 3:
        return None
    ordered = np.sort(times.values)
    distances = np.diff(ordered)
    if not distances.any():
        return None
    step = np.median(distances[distances > 0])
    odd = ordered[1:][(distances == 0) | (np.abs(distances - step) == HOUR)]
    if step > DAY / 2 or not ((odd // DAY + 3) % 7 == 6).any():  # clocks change on Sundays
        return None
    forward = slice(None, None, 1 if times.values[0] <= times.values[-1] else -1)
    local = pd.DatetimeIndex(times.values[forward].astype(np.int64).astype("datetime64[us]"))
    best, fewest = None, (distances != step).sum()
    for zone in _ZONES:
        zoned = local.tz_localize(zone, ambiguous=~local.duplicated(), nonexistent="NaT")
        if zoned.hasnans:
            continue
        utc = zoned.asi8.astype(np.float64)
        if local.has_duplicates and (np.diff(utc) <= 0).any():  # only the order of rows tells the two hours apart
            continue
        if (uneven := (np.diff(np.sort(utc)) != step).sum()) < fewest:
            best, fewest = Times(utc[forward], Kind.DATE, times.values - utc[forward]), uneven
    return best
