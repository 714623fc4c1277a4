"""Intermittent demand by the method of Teunter, Syntetos and Babai (2011).

The chance of a demand is smoothed at every step, and its size at every demand. Their product is the mean. A season
multiplies the chance.
"""

from dataclasses import dataclass

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.contract import Fit, Model
from predictability.forecast.decomposition import Profile, profiles, seasonal_effect
from predictability.forecast.history import launch
from predictability.forecast.seasons import Period, fitting, seasons_for
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, gaps_as_zeros, observed
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import mean

_RATES = (0.003, 0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.3)  # of smoothing
_LEAST_FACTOR = 0.05  # of a season, so that a sale on a closed day does not count without bound


@kernel
def smoothed(values: FloatArray, rate: float) -> FloatArray:
    """Entry t is the level after `values[:t]`: their mean at first, and then exponential smoothing at `rate`."""
    levels, level, count = np.full(len(values) + 1, np.nan), 0.0, 0
    for t, value in enumerate(values):
        if not np.isnan(value):
            count += 1
            level += (value - level) * max(rate, 1 / count)
        if count:
            levels[t + 1] = level
    return levels


@dataclass(frozen=True, eq=False)
class Intermittent(Fit):
    start: int
    chance_rate: float
    size_rate: float
    seasons: list[Profile]  # of the demands, as a share of their mean frequency
    sizes: FloatArray  # the training part's demands, over their mean

    @property
    def settings(self) -> dict[str, object]:
        return {"chance_rate": self.chance_rate, "size_rate": self.size_rate}

    @property
    def n_parameters(self) -> int:
        return 2 + round(sum(season.n_parameters for season in self.seasons))

    def chance_and_size(self, x: FloatArray, origins: IntArray, horizon: int) -> tuple[FloatArray, FloatArray]:
        y, since = x[self.start :], np.maximum(origins - self.start, 0)
        chance = smoothed(_demands(y) / _factors(self.seasons, np.arange(len(y))), self.chance_rate)[since]
        chance = np.minimum(chance * _factors(self.seasons, since + np.arange(horizon)[:, None]), 1.0)
        return chance, gaps_as_zeros(smoothed(_sizes(y), self.size_rate)[since])

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        chance, size = self.chance_and_size(x, origins, horizon)
        return chance * size

    def quantiles(self, x: FloatArray, origins: IntArray, horizon: int, level: float) -> FloatArray:
        """Zero, or else one of the earlier demands at today's size."""
        chance, size = self.chance_and_size(x, origins, horizon)
        among_demands = gaps_as_zeros(1 - (1 - level) / np.maximum(chance, 1e-300))
        rank = np.minimum(np.maximum(among_demands, 0) * (len(self.sizes) + 1), len(self.sizes) - 1).astype(np.int64)
        return np.where(among_demands > 0, size * self.sizes[rank], 0 * chance)


def _demands(y: FloatArray) -> FloatArray:
    return np.abs(np.sign(y))


def _sizes(y: FloatArray) -> FloatArray:
    return np.where(y == 0, np.nan, y)


def _factors(seasons: list[Profile], times: IntArray) -> FloatArray:
    return np.maximum(1 + seasonal_effect(seasons, times), _LEAST_FACTOR)


def _best_rate(values: FloatArray) -> float:
    """The mean of the rates, each by its likelihood: the best alone is erratic on a few demands."""
    if len(observed(values)) < 3:
        return float(np.mean(_RATES))
    errors = gaps_as_zeros(values - np.array([smoothed(values, rate)[:-1] for rate in _RATES]))
    squares = np.square(errors).sum(axis=1) + 1e-12
    weights = (squares.min() / squares) ** ((count_observed(values) - 1) / 2)
    return round(float(weights @ _RATES / weights.sum()), 4)


def fit_intermittent(train: FloatArray, *, period: Period = None) -> Intermittent:
    periods, start = seasons_for(train, period), launch(train)
    y = train[start:]
    if not len(observed(y)):
        raise SeriesTooShort("the model needs an observed training value")
    demands, sizes = _demands(y), _sizes(y)
    if not (frequency := mean(demands)):
        return Intermittent(start, _RATES[-1], _RATES[-1], [], np.ones(1))
    seasons = profiles(demands / frequency, fitting(periods, y)) if frequency < 1 else []
    sizes = sizes / (mean(sizes) or 1.0)
    adjusted = demands / _factors(seasons, np.arange(len(y)))
    return Intermittent(start, _best_rate(adjusted), _best_rate(sizes), seasons, np.sort(observed(sizes)))


MODEL = Model(fit_intermittent, "intermittent demand (TSB)", "baseline", seasonal=True, skewed=True)
