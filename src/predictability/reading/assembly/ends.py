"""Series that end well before the others in their table, whose forecasts would lie in the others' past."""

from dataclasses import replace

from predictability.reading.table import listing, quote
from predictability.series import Series
from predictability.timeline.moments import DAY

_LATE_STEPS = 2  # a series may lag by so many steps, or by a day, because it is reported later


def with_early_ends(series: list[Series], notes: list[str]) -> list[Series]:
    """Plain numbers are left alone: each series may count its own steps."""
    dated = {(one.times, len(one.values)) for one in series if one.times and one.times.kind in ("date", "year")}
    dated = {(times, length) for times, length in dated if length}
    if len(dated) < 2 or len({times.kind for times, _ in dated}) > 1:
        return series
    ends = {(times, length): times.shifted(length - 1).start for times, length in dated}
    latest = max(ends, key=ends.__getitem__)
    last = latest[0].written(latest[1] - 1)
    said = {}
    for (times, length), end in ends.items():
        allowed = max(times.shifted(length - 1 + _LATE_STEPS).start, end + DAY * (times.kind == "date"))
        if allowed < ends[latest]:
            said[times, length] = (
                f"ended early: its last value is of {times.written(length - 1)}, and others run to {last}"
            )
    series = [
        replace(one, note=note) if one.times and (note := said.get((one.times, len(one.values)))) else one
        for one in series
    ]
    if early := [quote(one.name) for one in series if one.note]:
        notes.append(f"Ended early, while other series run to {last}: {listing(early, 3)}.")
    return series
