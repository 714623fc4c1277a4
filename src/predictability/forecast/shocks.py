"""Spikes, shocks that are over, and new levels: what would mislead a model of the ordinary values.

Each begins with a value far from the median of the three before it, once the season is allowed for. If the series comes
back it was a shock, which becomes a gap. If it stays it is a new level, which is taken out and added to the forecast.
"""

import math
from dataclasses import dataclass

import numpy as np

from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import BoolArray, FloatArray, IntArray, count_observed, gaps_as_zeros
from predictability.numerics.kernels import kernel
from predictability.numerics.outliers import outlier_limit
from predictability.numerics.summaries import mean, median, middles

_FEWEST = 12  # values, to tell what is far
_ROUNDING = 1e-6  # of the largest value
_RARE = 3  # shocks of several steps; if a series has more, they are its dynamics
_DEEP = 2.0  # limits; a shallower one, such as a recession, tells the models something
_SETTLING = 0.03  # of the history: a later departure has not yet had time to come back
_LONGEST = 0.3  # of the history: a longer departure is no shock
BACK = 0.25  # of a departure: a series that is nearer than this has come back
_TURNING = -0.15  # mean product of the signs of successive steps: -1/3 for noise, and 0 for a random walk


@kernel
def _recent(a: FloatArray, t: int) -> float:
    """The median of the three values before t, or with a gap among them the latest. NaN if there is none."""
    if t >= 3 and not np.isnan(a[t - 1] + a[t - 2] + a[t - 3]):
        return float(max(min(a[t - 1], a[t - 2]), min(max(a[t - 1], a[t - 2]), a[t - 3])))
    for before in range(t - 1, max(t - 4, -1), -1):
        if not np.isnan(a[before]):
            return float(a[before])
    return np.nan


@kernel
def _departures(a: FloatArray) -> FloatArray:
    departures = np.empty(len(a))
    for t in range(len(a)):
        departures[t] = a[t] - _recent(a, t)
    return departures


@kernel
def _episodes(a: FloatArray, limit: float, longest: int) -> IntArray:
    """At the start of each: how many steps it took to come back, or -1 if it did not."""
    lengths, kept, t = np.zeros(len(a), dtype=np.int64), a.copy(), 3
    while t < len(a) - 1:
        level = _recent(kept, t)
        if not abs(a[t] - level) > limit:
            t += 1
            continue
        side, back = np.sign(a[t] - level), t + 1
        while back < min(len(a), t + longest) and not side * (a[back] - level) < max(
            limit / 2, BACK * abs(a[t] - level)
        ):
            back += 1
        if back < min(len(a), t + longest):
            lengths[t], kept[t:back] = back - t, np.nan
            t = back + 1
        else:
            lengths[t], kept[t - 3 : t] = -1, np.nan
            t += 2
    return lengths


@kernel
def _follow(a: FloatArray, limit: float, wary: bool, shifting: bool) -> tuple[FloatArray, FloatArray]:
    """From earlier values alone: which values are doubted (as their departures), and the level after each.

    A `wary` filter doubts a far value until the next one bears it out. A jump is given back as the series returns,
    since a surge that ebbs slowly would otherwise raise the level for good.
    """
    kept, doubts, levels = a.copy(), np.zeros(len(a)), np.zeros(len(a) + 1)
    settled, jump, before = 0.0, 0.0, 0.0  # the level is the sum of the first two; the series was at `before`
    for t in range(3, len(a)):
        recent, step = _recent(kept, t), 0.0
        departure = a[t] - settled - jump - recent
        if wary and departure * doubts[t - 1] > 0 and abs(departure) > max(limit / 2, BACK * abs(doubts[t - 1])):
            step = (departure + doubts[t - 1]) / 2 if abs(departure) > abs(doubts[t - 1]) else departure
            if not shifting:
                kept[t - 3 : t] = np.nan
        elif abs(departure) > limit:
            doubts[t], step = departure, 0.0 if wary else departure
        if shifting and step:
            if step * jump <= 0:
                settled, jump, before = settled + jump, 0.0, settled + jump + recent
            jump += step
        elif jump and not doubts[t] and not np.isnan(a[t]):
            side = 1.0 if jump > 0 else -1.0
            jump = side * min(max(side * (a[t] - before) + limit / 2, 0.0), abs(jump))
        kept[t] = np.nan if wary and doubts[t] else a[t] - settled - jump
        levels[t + 1] = settled + jump
    return doubts, levels


def _usual_steps(w: FloatArray, period: int) -> FloatArray:
    """By phase: the median step into it. Of two steps that is the lesser, so that one event makes no season."""
    steps = np.diff(w, prepend=np.nan)
    table = np.append(steps, np.full(-len(w) % period, np.nan)).reshape(-1, period).T
    even = np.count_nonzero(~np.isnan(table), axis=1) % 2 == 0
    usual = gaps_as_zeros(middles(np.sort(np.column_stack([table, np.where(even, median(steps), np.nan)]))))
    lag = period * max(len(w) // period // 4, 1)  # the error of a trend adds up, so it is taken over many steps
    trend = float(np.nan_to_num(median(w[lag:] - w[:-lag]))) / lag
    return usual - mean(usual) + trend


@dataclass(frozen=True, eq=False)
class Cleaned:
    values: FloatArray
    levels: FloatArray  # after each number of values; they multiply if the shocks are measured in logarithms


@dataclass(frozen=True, eq=False)
class Shocks:
    least: float | None = None  # of the values, if they are compared as logarithms
    steps: FloatArray | None = None  # the usual one into each phase; None if nothing counts as far
    limit: float = np.inf
    wary: bool = False  # whether far values have mostly been spikes
    shifting: bool = False
    over: BoolArray | None = None  # in the training part: the shocks of several steps that are over
    spikes: tuple[int, ...] = ()

    def adjusted(self, y: FloatArray) -> FloatArray:
        assert self.steps is not None
        w = y if self.least is None else np.log(np.maximum(y, self.least))
        return np.asarray(w - self.steps[np.arange(len(y)) % len(self.steps)].cumsum())

    def clean(self, y: FloatArray) -> Cleaned:
        """`y` begins with the training part."""
        if self.over is None:
            return Cleaned(y, np.zeros(len(y) + 1))
        y = y.copy()
        y[: len(self.over)][self.over[: len(y)]] = np.nan
        doubts, levels = _follow(self.adjusted(y), self.limit, self.wary, self.shifting)
        if self.wary:
            y[doubts != 0] = np.nan
        return Cleaned(self.at_level(y, -levels[1:]), levels)

    def at_level(self, values: FloatArray, levels: FloatArray) -> FloatArray:
        return values + levels if self.least is None else values * np.exp(levels)


def _turns(a: FloatArray) -> bool:
    signs = np.sign(np.diff(a))
    return mean(signs[1:] * signs[:-1]) < _TURNING


def find_shocks(y: FloatArray, periods: Periods) -> Shocks:
    if count_observed(y) < _FEWEST:
        return Shocks()
    period, least = max((period for period in periods if period < len(y)), default=1), float(np.fmin.reduce(y))
    scales = {1.0: Shocks(None, _usual_steps(y, period))}  # by the size of their unit
    if least > 0:
        scales.setdefault(math.exp(mean(np.log(y))), Shocks(least / 10, _usual_steps(np.log(y), period)))
    limits = {unit: outlier_limit(_departures(scale.adjusted(y))) for unit, scale in scales.items()}
    unit = min(scales, key=lambda unit: unit * limits[unit])
    scale, limit = scales[unit], limits[unit]
    if not _ROUNDING * np.fmax.reduce(np.abs(y)) < unit * limit < np.inf:
        return Shocks()
    a = scale.adjusted(y)
    lengths = _episodes(a, limit, round(_LONGEST * len(y)))
    long = np.flatnonzero(lengths > 1)
    over = np.zeros(len(y), dtype=bool)
    for start in long if len(long) <= _RARE else ():
        during = np.s_[start : start + lengths[start]]
        over[during] = abs(median(a[during]) - _recent(a, int(start))) > _DEEP * limit
    spikes, stayed = np.flatnonzero(lengths == 1), np.count_nonzero(lengths < 0)
    noisy = _turns(a)  # models of such a series smooth it, and so would be slow to follow a new level
    wary = noisy or bool(len(spikes) > stayed)
    has_moved = bool((lengths[: round((1 - _SETTLING) * len(y))] < 0).any())
    shifting = (noisy or has_moved) and len(long) <= _RARE
    return Shocks(scale.least, scale.steps, limit, wary, shifting, over, tuple(spikes.tolist()))
