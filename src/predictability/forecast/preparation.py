"""What the seasonal models share in meeting real series: late launches, spikes, level shifts and growing spread."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.bounds import within_reach
from predictability.forecast.contract import Fit
from predictability.forecast.history import is_intermittent, launch
from predictability.forecast.seasons import Period, Periods, fitting, seasons_for
from predictability.forecast.spikes import jumps_revert, without_spikes
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import mean

_LONGEST = 6_000  # latest values that are fitted, or three cycles of the longest season if that is more
_FEWEST = 4  # values; with fewer since the launch, the last one is repeated
_SHIFT = 3.5  # mean errors, over the `_RECENT` last training values; chance gives two such in a row once in 70,000
_RECENT = 200
_GRID = 2.0**36  # points to a unit
_RUNAWAY = 1e50  # in units of a typical training value
_SMALLEST = 0.1  # of the least positive training value: what a later zero counts as, where a model needs positives


@dataclass(frozen=True)
class Scale:
    """Units in which a typical value is about 1, on a grid so that the series' own units cannot steer a fit."""

    location: float
    size: float
    least: float  # in these units
    log: bool = False

    @classmethod
    def of(cls, values: FloatArray) -> "Scale":
        low, high = float(values.min()), float(values.max())
        if 0 < low < 1e3 * (high - low):  # higher up, a ratio is as good as a difference, and would lose digits
            size = mean(values)
            return cls(0.0, size, _SMALLEST * low / size)
        return cls(high, high - low, -np.inf)

    def forward(self, x: FloatArray) -> FloatArray:
        return _forward(np.ascontiguousarray(x), self.location, self.size, self.least, self.log)

    def back(self, z: FloatArray) -> FloatArray:
        return self.location + self.size * (np.exp(np.minimum(z, 50.0)) if self.log else z)


@kernel
def _forward(x: FloatArray, location: float, size: float, least: float, log: bool) -> FloatArray:
    z = np.empty(len(x))
    for t in range(len(x)):
        value = (x[t] - location) / size
        if value < least:
            value = least
        z[t] = np.rint((math.log(value) if log else value) * _GRID) / _GRID
    return z


@kernel
def _with_two_before(origins: IntArray) -> IntArray:
    asked, count = np.empty(3 * len(origins), dtype=np.int64), 0
    for origin in origins:
        for time in range(max(origin - 2, asked[count - 1] + 1 if count else 0), origin + 1):
            asked[count] = time
            count += 1
    return asked[:count]


@kernel
def _following_shifts(
    forecasts: FloatArray, asked: IntArray, z: FloatArray, origins: IntArray, far: float
) -> FloatArray:
    """Those of the forecasts that are from `origins`, moved to a new level where the last two errors show one.

    A fit to a steady level would take years to reach a new one. A filter can also run away on values quite unlike
    those that it was fitted on, and then has no forecast.
    """
    moved, column = np.empty((len(forecasts), len(origins))), 0
    for i, origin in enumerate(origins):
        while asked[column] < origin:
            column += 1
        bias = 0.0
        if origin >= 2 and far < np.inf:
            before, latest = z[origin - 2] - forecasts[0, column - 2], z[origin - 1] - forecasts[0, column - 1]
            if before * latest > 0 and far < abs(before) < _RUNAWAY and far < abs(latest) < _RUNAWAY:
                bias = before if abs(before) < abs(latest) else latest
        for ahead in range(len(forecasts)):
            value = forecasts[ahead, column]
            moved[ahead, i] = value + bias if abs(value) < _RUNAWAY else np.nan
    return moved


@dataclass(frozen=True, eq=False)
class Prepared(Fit):
    inner: Fit
    start: int
    periods: Periods
    scale: Scale
    robust: bool
    far: float  # in the scale's units: two errors in a row beyond this, on one side, show a new level

    @property
    def settings(self) -> Mapping[str, object]:
        extras = {"period": " ".join(map(str, self.periods)), "log": self.scale.log}
        return {**self.inner.settings, **{name: value for name, value in extras.items() if value}}

    @property
    def n_parameters(self) -> int:
        return self.inner.n_parameters

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        early = int(origins.searchsorted(self.start, side="right"))
        forecasts = np.empty((horizon, len(origins)))
        forecasts[:, :early] = np.nan
        if early < len(origins):
            z = self.scale.forward(without_spikes(x[self.start :], self.periods) if self.robust else x[self.start :])
            since = origins[early:] - self.start
            asked = _with_two_before(since) if self.far < np.inf else since
            made = np.ascontiguousarray(self.inner.from_origins(z, asked, horizon))
            forecasts[:, early:] = self.scale.back(_following_shifts(made, asked, z, since, self.far))
        return within_reach(forecasts, x, origins, keep_sign=True)


class Preparation:
    """A training part as the seasonal models take it: from its launch on, and without spikes if its jumps revert."""

    def __init__(self, train: FloatArray, period: Period) -> None:
        periods = seasons_for(train, period)
        if not count_observed(train):
            raise SeriesTooShort("the model needs an observed training value")
        start = max(launch(train), len(train) - max(_LONGEST, 3 * max(periods, default=0)))
        self.start = start + int(np.isnan(train[start:]).argmin())
        lived = train[self.start :]
        self.periods = fitting(periods, lived)
        self.robust = not is_intermittent(train) and jumps_revert(lived, self.periods)
        self.y = without_spikes(lived, self.periods) if self.robust else lived

    def fit(
        self,
        fit: Callable[[FloatArray, Periods], Fit],
        wants_log: Callable[[FloatArray, Periods], bool] | None = None,
        follows_shifts: bool = True,
    ) -> Fit:
        """`fit` gets values of about unit size that begin with an observed one and vary, and seasons with two cycles.

        They are all positive if a multiplicative model may be tried.
        """
        values = observed(self.y)
        if len(values) < _FEWEST or not (scale := Scale.of(values)).size:
            return RandomWalk()
        if scale.least > 0 and wants_log and wants_log(self.y, self.periods):
            scale = replace(scale, log=True)
        z = scale.forward(self.y)
        inner = fit(z, self.periods)
        far = _far_error(inner, z) if follows_shifts else np.inf
        return Prepared(inner, self.start, self.periods, scale, self.robust, far)


def refit_prepared(like: Callable[[Any, FloatArray, Periods], Fit], fit: Fit, train: FloatArray) -> Fit:
    """With the seasons and the scale of `fit`. `like(inner, y, periods)` makes the inner fit anew."""
    if not isinstance(fit, Prepared):
        return fit
    return Preparation(train, fit.periods).fit(partial(like, fit.inner), lambda *_: fit.scale.log)


def _far_error(fit: Fit, z: FloatArray) -> float:
    recent = np.arange(max(len(z) // 2, len(z) - _RECENT), len(z))
    errors = np.abs(z[recent] - fit.from_origins(z, recent, 1)[0])
    errors = errors[errors < _RUNAWAY]
    return _SHIFT * mean(errors) + 1e-9 if len(errors) >= _FEWEST else np.inf
