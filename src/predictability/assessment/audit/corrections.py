"""What could have been foreseen of each error. Every correction is learnt on the errors known at its origin."""

import calendar
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from predictability.assessment.audit.record import TrackRecord
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray
from predictability.series import Times

Kind = Literal["bias", "scale", "swing", "persistence", "season", "blend"]

_PRIOR = 1.0  # errors of 0 that every estimate starts from
_RECENT = 10  # outcomes, whose mean error shows a level that has drifted
_CYCLES = 3  # that the errors must span to show a season
_SLIGHT = 0.005  # a share that rounds to 0%


@dataclass(frozen=True, eq=False)
class Correction:
    kind: Kind
    foreseen: FloatArray  # of each error
    describe: Callable[[BoolArray], str]  # the fault at these entries, to follow "Your forecast"


def _learnt(record: TrackRecord, sign: FloatArray, groups: IntArray | None = None) -> FloatArray:
    """The slope of the earlier errors on `sign`, by least squares within each group."""
    product, squares, count = record.earlier_sums(np.array([record.tamed * sign, sign**2, sign != 0]), groups)
    return np.asarray(product / np.where(squares > 0, squares, np.inf) * count / (count + _PRIOR))


def _in_proportion(
    record: TrackRecord, sign: FloatArray, groups: IntArray | None = None, least: float = -1
) -> FloatArray:
    """What `sign` foresees. The first slopes rest on a few errors, and are kept from running wild."""
    return sign * np.clip(_learnt(record, sign, groups), least, 1)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e15 else f"{value:.3g}"


def _off_by(record: TrackRecord, at: BoolArray, as_share: bool = False) -> str:
    bias, actual = float(record.errors[at].mean()), record.actual[at]
    share = abs(bias) / actual.mean() if actual.min() >= 0 < actual.max() else 0.0
    size = _amount(abs(bias))
    if share >= _SLIGHT:
        size = f"{share:.0%}" if as_share else f"{size} ({share:.0%})"
    return f"{size} too {'high' if bias > 0 else 'low'}"


def _slope(record: TrackRecord, sign: FloatArray, at: BoolArray) -> float:
    return float(record.tamed[at] @ sign[at]) / (float(sign[at] @ sign[at]) or 1.0)


def _of_level(record: TrackRecord) -> Iterator[Correction]:
    forecast, ones = record.forecast, np.ones(len(record.forecast))
    yield Correction("bias", _learnt(record, ones), lambda at: f"is {_off_by(record, at)} on average")
    if forecast.min() >= 0:
        yield Correction("scale", forecast * _learnt(record, forecast), lambda at: f"is {_off_by(record, at, True)}")
    total, count = record.earlier_sums(np.array([forecast - forecast[0], ones]))
    swing = np.where(count > 0, forecast - forecast[0] - total / np.maximum(count, 1), 0.0)

    def describe(at: BoolArray) -> str:
        return f"rises and falls too {'much' if _slope(record, swing, at) > 0 else 'little'}"

    yield Correction("swing", _in_proportion(record, swing), describe)


def _of_persistence(record: TrackRecord) -> Iterator[Correction]:
    """From the latest error and from the mean of the recent ones, each at the shortest lead that its outcome has."""
    latest = np.flatnonzero(np.diff(record.target, append=record.target[-1] + 1))
    sums, seen = np.append(0, record.tamed[latest].cumsum()), np.searchsorted(latest, record.known)
    leads = np.log2(record.lead).astype(np.int64)  # errors persist less the further one looks
    for span in (1, _RECENT):
        recent = (sums[seen] - sums[np.maximum(seen - span, 0)]) / span

        def describe(at: BoolArray, recent: FloatArray = recent) -> str:
            if _slope(record, recent, at) < 0:
                return "overreacts: after being too high it tends to be too low, and the reverse"
            return "has errors that persist: after being too high or too low, it tends to stay so"

        yield Correction("persistence", _in_proportion(record, recent, leads), describe)


def _seasons(
    record: TrackRecord, times: Times | None, periods: Sequence[int]
) -> Iterator[tuple[str, IntArray, list[str]]]:
    """What the errors may follow, each entry's phase, and the phases' names."""
    lengths = set()
    if times and times.kind == "date":
        dates = times.at(record.target)
        days = (dates[-1] - dates[0]).days
        for name, phases, names, cycle in (
            ("time of day", dates.hour, [f"at {hour:02}:00" for hour in range(24)], 1),
            ("weekday", dates.day_of_week, [f"on {day}s" for day in calendar.day_name], 7),
            ("month", dates.month, [f"in {month}" for month in calendar.month_name], 365),
        ):
            is_finer = days / len(np.unique(record.target)) < cycle / 2
            if is_finer and days >= (_CYCLES - 1) * cycle and (count := len(set(phases))) > 1:
                lengths.add(count)
                yield name, np.asarray(phases, dtype=np.int64), names
    for period in periods:
        if period not in lengths and 1 < period <= np.ptp(record.target) / (_CYCLES - 1):
            yield (
                f"season of {period:,} steps",
                record.target % period,
                [f"at its step {i + 1:,}" for i in range(period)],
            )


def _of_season(record: TrackRecord, name: str, phases: IntArray, names: list[str]) -> Correction:
    def describe(at: BoolArray) -> str:
        totals, counts = np.bincount(phases[at], record.errors[at]), np.bincount(phases[at])
        worst = int(np.argmax(totals**2 / np.maximum(counts, 1)))
        return f"has errors that follow the {name}: it is {_off_by(record, at & (phases == worst))} {names[worst]}"

    return Correction("season", _learnt(record, np.ones(len(phases)), phases), describe)


def _of_blend(record: TrackRecord) -> Correction:
    apart = np.nan_to_num(record.forecast - record.ours)

    def describe(at: BoolArray) -> str:
        return f"is best blended with ours, at about {min(max(_slope(record, apart, at), 0), 1):.0%} of ours"

    return Correction("blend", _in_proportion(record, apart, least=0), describe)


def corrections(record: TrackRecord, times: Times | None, periods: Sequence[int]) -> list[Correction]:
    seasonal = [_of_season(record, *season) for season in _seasons(record, times, periods)]
    return [*_of_level(record), *_of_persistence(record), *seasonal, _of_blend(record)]
