"""Intermittent demand by the method of Teunter, Syntetos and Babai (2011).

The chance of a demand is smoothed at every step, and its size at every demand. Their product is the mean. A season, or
the effects of the calendar and the covariates, multiply the chance.
"""

from dataclasses import dataclass

import numpy as np

from predictability.forecast.contract import Fit, Model
from predictability.forecast.decomposition import Season, profiles, seasonal_effect
from predictability.forecast.effects import Effects
from predictability.forecast.history import History, Train
from predictability.forecast.profile import Profile
from predictability.forecast.seasons import Period
from predictability.forecast.smoothing import smoothed
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, gaps_as_zeros, observed
from predictability.numerics.summaries import mean

_RATES = (0.003, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3)  # of smoothing
_LEAST_FACTOR = 0.05


@dataclass(frozen=True, eq=False)
class Rhythm:
    """By how much the season, the calendar and the covariates multiply the demand."""

    seasons: list[Season]  # of the demands, as a share of their mean frequency
    start: int
    effects: Effects | None = None
    slope: float = 0.0  # of the factor, on the scale of the effects
    usual: float = 0.0  # the mean effect

    @classmethod
    def of(cls, history: History, y: FloatArray) -> "Rhythm":
        start, effects, frequency = history.profile.start, history.effects, mean(_demands(y))
        if effects and history.profile.intermittent and mean(y) > 0:
            usual = mean(effects.until(len(history.y))[effects.layout.start :] + 0 * y[effects.layout.start - start :])
            return cls([], start, effects, effects.link.scale / mean(y), usual)
        return cls(profiles(_demands(y) / frequency, history.profile.periods) if 0 < frequency < 1 else [], start)

    @property
    def n_parameters(self) -> int:
        return self.effects.n_parameters if self.effects else round(sum(one.n_parameters for one in self.seasons))

    def at(self, times: IntArray) -> FloatArray:
        """`times` count from the launch."""
        effect = seasonal_effect(self.seasons, times)
        if self.effects:
            effect = self.slope * (
                self.effects.until(self.start + times.max(initial=0) + 1)[self.start + times] - self.usual
            )
        return np.maximum(1 + effect, _LEAST_FACTOR)


@dataclass(frozen=True, eq=False)
class Intermittent(Fit):
    profile: Profile
    chance_rate: float
    size_rate: float
    rhythm: Rhythm
    sizes: FloatArray  # the training part's demands, over their mean

    @property
    def settings(self) -> dict[str, object]:
        return {"chance_rate": self.chance_rate, "size_rate": self.size_rate}

    @property
    def n_parameters(self) -> int:
        return 2 + self.rhythm.n_parameters

    def chance_and_size(self, x: FloatArray, origins: IntArray, horizon: int) -> tuple[FloatArray, FloatArray]:
        start, ahead = self.profile.start, np.arange(horizon)[:, None]
        y, since = self.profile.while_open(x)[start:], np.maximum(origins - start, 0)
        factors = self.rhythm.at(np.arange(len(y)))
        # Each step counts by its factor, so that a sale on a quiet day does not count without bound.
        exposure = smoothed(factors + 0 * y, self.chance_rate, 1)[since]
        chance = smoothed(_demands(y), self.chance_rate, 1)[since] / exposure * self.rhythm.at(since + ahead)
        size = gaps_as_zeros(smoothed(_sizes(y), self.size_rate, 1)[since]) * np.maximum(chance, 1.0)
        return self.profile.with_closures(np.minimum(chance, 1.0), origins + ahead), size

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        chance, size = self.chance_and_size(x, origins, horizon)
        return chance * size

    def quantiles(self, x: FloatArray, origins: IntArray, horizon: int, shares: FloatArray) -> FloatArray:
        """Zero, or else one of the earlier demands at today's size."""
        chance, size = self.chance_and_size(x, origins, horizon)
        among_demands = gaps_as_zeros(1 - (1 - shares[:, None, None]) / np.maximum(chance, 1e-300))
        rank = np.minimum(np.maximum(among_demands, 0) * (len(self.sizes) + 1), len(self.sizes) - 1).astype(np.int64)
        return np.where(among_demands > 0, size * self.sizes[rank], 0 * chance)


def _demands(y: FloatArray) -> FloatArray:
    return np.abs(np.sign(y))


def _sizes(y: FloatArray) -> FloatArray:
    return np.where(y == 0, np.nan, y)


def _best_rate(values: FloatArray) -> float:
    """The mean of the rates, each by its likelihood: the best alone is erratic on a few demands."""
    if len(observed(values)) < 3:
        return float(np.mean(_RATES))
    errors = gaps_as_zeros(values - np.array([smoothed(values, rate, 1)[:-1] for rate in _RATES]))
    squares = np.square(errors).sum(axis=1) + 1e-12
    weights = (squares.min() / squares) ** ((count_observed(values) - 1) / 2)
    return round(float(weights @ _RATES / weights.sum()), 4)


def fit_intermittent(train: Train, *, period: Period = None) -> Intermittent:
    history = History.of(train, period)
    profile = history.profile
    y = profile.while_open(history.y)[profile.start :]
    rhythm = Rhythm.of(history, y)
    if not mean(_demands(y)):
        return Intermittent(profile, _RATES[-1], _RATES[-1], rhythm, np.ones(1))
    sizes = _sizes(y) / (mean(_sizes(y)) or 1.0)
    adjusted = _demands(y) - mean(_demands(y)) * (rhythm.at(np.arange(len(y))) - 1)
    return Intermittent(profile, _best_rate(adjusted), _best_rate(sizes), rhythm, np.sort(observed(sizes)))


MODEL = Model(fit_intermittent, "intermittent demand (TSB)", "baseline", informed=True, skewed=True)
