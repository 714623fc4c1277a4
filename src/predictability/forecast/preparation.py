"""What the seasonal models share in meeting real series. They get what is left, and it is put back in their forecasts.

In turn: the values before a launch and at closed times go, then the effects, then the shocks, and last the units.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from predictability.forecast.baselines import RandomWalk
from predictability.forecast.bounds import within_reach
from predictability.forecast.contract import Fit
from predictability.forecast.effects import Effects
from predictability.forecast.profile import Profile
from predictability.forecast.seasons import Periods
from predictability.forecast.shocks import Cleaned, Shocks, find_shocks
from predictability.forecast.smoothing import smoothed
from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import mean

_LONGEST = 6_000  # latest values that are fitted, or three cycles of the longest season if that is more
_FEWEST = 4  # values; with fewer since the launch, the last one is repeated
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

    def shortfalls(self, x: FloatArray) -> FloatArray:
        """After each number of values: how far the last lies under the least that `forward` lets a model see."""
        return np.fmin(smoothed(x, 1.0, 1) - (self.location + self.size * self.least), 0.0)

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


class Preparation:
    """A training part as the seasonal models take it."""

    def __init__(self, train: FloatArray, profile: Profile, effects: Effects | None, explained: bool) -> None:
        """If far values may be `explained`, as a flood is by the rain before it, they are left in."""
        self.train, self.profile, self.effects = train, profile, effects
        self.periods = effects.left_of(profile.periods) if effects else profile.periods
        start = max(profile.start, len(train) - max(_LONGEST, 3 * max(self.periods, default=0)))
        start = max(start, effects.layout.start if effects else 0)
        remainder = self._without_effects(train)
        self.start = start + int(np.isnan(remainder[start:]).argmin())
        self.shocks = (
            Shocks() if profile.intermittent or explained else find_shocks(remainder[self.start :], self.periods)
        )
        self.cleaned = self.shocks.clean(remainder[self.start :])
        self.y = self.cleaned.values
        self._latest = train, self.cleaned

    def _without_effects(self, x: FloatArray) -> FloatArray:
        x = self.profile.while_open(x)
        return self.effects.remove(x) if self.effects else x

    def clean(self, x: FloatArray) -> Cleaned:
        """From `start` on. The members of a blend ask for the same values in turn, so the last answer is kept."""
        asked, answer = self._latest
        if len(x) != len(asked) or x.tobytes() != asked.tobytes():
            answer = self.shocks.clean(self._without_effects(x)[self.start :])
            self._latest = x.copy(), answer
        return answer

    def restore(self, forecasts: FloatArray, levels: FloatArray, origins: IntArray) -> FloatArray:
        forecasts, targets = self.shocks.at_level(forecasts, levels), origins + np.arange(len(forecasts))[:, None]
        return self.profile.with_closures(
            self.effects.restore(forecasts, targets) if self.effects else forecasts, targets
        )

    def fit(
        self, fit: Callable[[FloatArray, Periods], Fit], wants_log: Callable[[FloatArray, Periods], bool] | None = None
    ) -> "Prepared":
        """`fit` gets values of about unit size that begin with an observed one and vary, and their seasons.

        They are all positive if a multiplicative model may be tried.
        """
        values = observed(self.y)
        if len(values) < _FEWEST or not (scale := Scale.of(values)).size:
            return Prepared(RandomWalk(), self, None)
        if scale.least > 0 and wants_log and wants_log(self.y, self.periods):
            scale = replace(scale, log=True)
        return Prepared(fit(scale.forward(self.y), self.periods), self, scale)


@dataclass(frozen=True, eq=False)
class Prepared(Fit):
    inner: Fit
    preparation: Preparation
    scale: Scale | None  # None if there was nothing to fit

    @property
    def periods(self) -> Periods:
        return self.preparation.profile.periods

    @property
    def log(self) -> bool:
        return bool(self.scale and self.scale.log)

    @property
    def settings(self) -> Mapping[str, object]:
        extras = {"period": " ".join(map(str, self.periods)), "log": self.log}
        return {**self.inner.settings, **{name: value for name, value in extras.items() if value}}

    @property
    def n_parameters(self) -> int:
        effects = self.preparation.effects
        return self.inner.n_parameters + (effects.n_parameters if effects else 0)

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        start = self.preparation.start
        early = int(origins.searchsorted(start, side="right"))
        forecasts = np.full((horizon, len(origins)), np.nan)
        if early < len(origins):
            cleaned, since = self.preparation.clean(x), origins[early:] - start
            made = self.inner.from_origins(
                self.scale.forward(cleaned.values) if self.scale else cleaned.values, since, horizon
            )
            if self.scale:  # a filter can run away on values quite unlike those that it was fitted on
                made = self.scale.back(np.where(np.abs(made) < _RUNAWAY, made, np.nan))
                made += self.scale.shortfalls(cleaned.values)[since]
            forecasts[:, early:] = self.preparation.restore(made, cleaned.levels[since], origins[early:])
        return within_reach(forecasts, x, origins, keep_sign=True)
