"""The mean of something measured on each of a run of forecasts, and how far chance may have moved it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from predictability.numerics.arrays import FloatArray, IntArray
from predictability.numerics.persistence import inflation, persistence

FEWEST_INDEPENDENT = 3
MANY_SERIES = 10  # whose scatter is a fair sample, and shows what a series' own test cannot


def margin_of(variance: float, freedom: float, tail: float = 0.025) -> float:
    """What chance exceeds with probability `tail`, by Student's t."""
    return -float(stdtrit(freedom, tail)) * math.sqrt(variance) if freedom >= FEWEST_INDEPENDENT - 1 else math.inf


@dataclass(frozen=True)
class Mean:
    value: float
    variance: float
    freedom: float

    @property
    def low(self) -> float:
        return self.value - margin_of(self.variance, self.freedom)

    @property
    def high(self) -> float:
        return self.value + margin_of(self.variance, self.freedom)

    def is_positive(self, level: float) -> bool:
        return self.value > margin_of(self.variance, self.freedom, level)

    def __mul__(self, factor: float) -> "Mean":
        return Mean(self.value * factor, self.variance * factor**2, self.freedom)


def blocks_of(origin: IntArray, lead: IntArray) -> IntArray:
    """Forecasts from origins within one horizon share their surprises. Each gets the number of its block."""
    return np.unique((origin - origin.min()) // lead.max(), return_inverse=True)[1]


def block_mean(values: FloatArray, blocks: IntArray) -> Mean:
    """A block counts as one observation, and successive ones as correlated."""
    mean = float(values.mean())
    parts = np.asarray(np.bincount(blocks, values - mean)) / len(values)
    count, inflated = len(parts), inflation(persistence(parts))
    variance = float(parts @ parts) * count / max(count - 1, 1) * inflated
    return Mean(mean, variance, max(count / inflated, min(count, FEWEST_INDEPENDENT)) - 1)


def pooled_mean(each: list[Mean]) -> Mean:
    """Of series that count as independent."""
    values, count = np.array([one.value for one in each]), len(each)
    if count >= MANY_SERIES or (count > 1 and min(one.freedom for one in each) < 1):
        return Mean(float(values.mean()), float(values.var(ddof=1)) / count, count - 1)
    variances, freedoms = np.array([(one.variance, max(one.freedom, 1)) for one in each]).T
    if count == 1 or not variances.any():
        return Mean(float(values.mean()), float(variances[0]), min(one.freedom for one in each))
    freedom = 1 / np.sum((variances / variances.sum()) ** 2 / freedoms)  # Welch and Satterthwaite
    return Mean(float(values.mean()), float(variances.sum()) / count**2, float(freedom))
