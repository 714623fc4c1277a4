"""The paper's two baselines. Other libraries call `random_walk` naive, and `naive` the historic mean."""

import numpy as np

from predictability.forecast.contract import Fit, Model
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros


def _at_every_lead(after_each: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
    return np.concatenate([[np.nan], after_each])[None, origins].repeat(horizon, axis=0)


class RandomWalk(Fit):
    """Forecasts the last observed value."""

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        latest = np.maximum.accumulate(np.where(np.isnan(x), 0, np.arange(len(x))))
        return _at_every_lead(x[latest], origins, horizon)


class Naive(Fit):
    """Forecasts the mean of all earlier values."""

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        seen = ~np.isnan(x)
        first = x[seen.argmax()]  # summing offsets from the first value keeps the digits of a large level
        counts = seen.cumsum()
        means = first + gaps_as_zeros(x - first).cumsum() / np.where(counts > 0, counts, np.nan)
        return _at_every_lead(means, origins, horizon)


def fit_random_walk(train: FloatArray) -> RandomWalk:
    return RandomWalk()


def fit_naive(train: FloatArray) -> Naive:
    return Naive()


RANDOM_WALK = Model(fit_random_walk, "the last value", "baseline")
NAIVE = Model(fit_naive, "the historical mean", "baseline")
