"""What the local clock and the calendar show at each place of a grid."""

from datetime import date, timedelta

import numpy as np
from dateutil.easter import easter

from predictability.timeline.moments import Floats, Ints
from predictability.timeline.times import Times

_EPOCH = date(1970, 1, 1)


def local_days(times: Times, positions: Ints) -> Floats:
    """Days since 1970 on the wall clock, with the time of day as their fraction."""
    ticks = times.at(positions).tz_localize(None).to_numpy() if times.zone else times.ticks(positions)
    return np.asarray((ticks - np.datetime64(_EPOCH)) / np.timedelta64(1, "D"))


def day_number(day: date) -> int:
    return (day - _EPOCH).days


def year_of(day: float) -> int:
    return (_EPOCH + timedelta(days=day)).year


def easter_sundays(first_year: int, last_year: int) -> Ints:
    return np.array([day_number(easter(year)) for year in range(first_year, last_year + 1)])
