"""Statistics with intervals from a cluster bootstrap.

Series of one system are not independent, so whole units are resampled. A statistic is a function of how many times
each row was drawn. It leaves out the rows in which a value that it needs is missing.
"""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from predictability.numerics.arrays import BoolArray, FloatArray, IntArray

RESAMPLES = 1_000
_PERMUTATIONS = 9_999
_FEW_UNITS = 100  # with more, the bootstrap alone will do
MIN_UNITS = 5  # with fewer, the resamples are too alike for their spread to mean anything


@dataclass(frozen=True)
class Bootstrapped:
    value: float = math.nan
    low: float = math.nan  # the 95% interval
    high: float = math.nan
    n: int = 0  # rows that enter the value
    units: int = 0  # independent units among them


@dataclass(frozen=True)
class Statistic:
    of: Callable[[FloatArray], float]  # the rows' weights
    used: BoolArray

    @property
    def value(self) -> float:
        return self.of(np.ones(len(self.used)))


def resamples(units: int) -> Iterator[FloatArray]:
    """For each resample, how often each unit is drawn."""
    rng = np.random.default_rng(0)
    return (rng.multinomial(units, np.full(units, 1 / units)).astype(np.float64) for _ in range(RESAMPLES))


def unit_numbers(units: ArrayLike) -> IntArray:
    return np.asarray(pd.factorize(np.asarray(units), sort=True)[0])


def interval(values: ArrayLike) -> tuple[float, float]:
    """The central 95% of a statistic's resampled values, unless it was undefined in most."""
    resampled = np.asarray(values, dtype=float)
    defined = resampled[np.isfinite(resampled)]
    if len(defined) <= len(resampled) / 2:
        return math.nan, math.nan
    low, high = np.quantile(defined, [0.025, 0.975])
    return float(low), float(high)


def bootstrap(statistic: Statistic, units: ArrayLike) -> Bootstrapped:
    """Too few units give no value at all."""
    numbers = unit_numbers(np.asarray(units)[statistic.used])
    count = len(set(numbers))
    if count < MIN_UNITS:
        return Bootstrapped(n=len(numbers), units=count)
    weights, values = np.zeros(len(statistic.used)), []
    for draws in resamples(count):
        weights[statistic.used] = draws[numbers]
        values.append(statistic.of(weights))
    return Bootstrapped(statistic.value, *interval(values), len(numbers), count)


def _floats(values: ArrayLike) -> FloatArray:
    return np.asarray(pd.Series(values).to_numpy(dtype=float, na_value=np.nan))


def mean(values: ArrayLike, where: ArrayLike = True) -> Statistic:
    """`where` may also give each row a weight."""
    x = _floats(values)
    kept = np.where(np.isnan(x), 0.0, np.asarray(where, dtype=float))
    terms = np.nan_to_num(x) * kept

    def of(weights: FloatArray) -> float:
        total = weights @ kept
        return float(weights @ terms / total) if total else math.nan

    return Statistic(of, kept > 0)


def median(values: ArrayLike) -> Statistic:
    x = _floats(values)
    order = np.argsort(x, kind="stable")[: np.count_nonzero(~np.isnan(x))]

    def of(weights: FloatArray) -> float:
        below = np.cumsum(weights[order])
        if not len(below) or not below[-1]:
            return math.nan
        middle = [np.searchsorted(below, below[-1] / 2, side) for side in ("left", "right")]
        return float(x[order[middle]].mean())

    return Statistic(of, ~np.isnan(x))


def spearman(x: ArrayLike, y: ArrayLike, where: ArrayLike = True) -> Statistic:
    """The rank correlation, with tied values at their mean rank. NaN if either side is constant."""
    sides = _floats(x), _floats(y)
    used = ~np.isnan(sides[0]) & ~np.isnan(sides[1]) & np.asarray(where, dtype=bool)
    levels = [np.unique(side[used], return_inverse=True)[1] for side in sides]

    def of(all_weights: FloatArray) -> float:
        weights, ranks = all_weights[used], []
        for level in levels:
            tied = np.bincount(level, weights)
            if np.count_nonzero(tied) < 2:
                return math.nan
            ranks.append((np.cumsum(tied) - (tied + weights.sum()) / 2)[level])
        spread = math.sqrt((weights @ ranks[0] ** 2) * (weights @ ranks[1] ** 2))
        return float(weights @ (ranks[0] * ranks[1]) / spread)

    return Statistic(of, used)


def mean_distance(x: ArrayLike, y: ArrayLike) -> Statistic:
    """The mean of |x - y| over all pairs of rows, which is its mean over every shuffle of x. None may be missing."""
    first, second = _floats(x), _floats(y)
    order = np.argsort(first)
    places = np.searchsorted(first[order], second)

    def of(weights: FloatArray) -> float:
        count, total = (np.append(0, np.cumsum(terms[order])) for terms in (weights, weights * first))
        distances = second * (2 * count[places] - count[-1]) - (2 * total[places] - total[-1])
        return float(weights @ distances / count[-1] ** 2)

    return Statistic(of, np.ones(len(first), dtype=bool))


def mean_deviation(values: ArrayLike) -> Statistic:
    """From the median, which is the constant that comes nearest. None may be missing."""
    x, middle = _floats(values), median(values)
    return Statistic(lambda weights: float(np.average(np.abs(x - middle.of(weights)), weights=weights)), middle.used)


def permutation_p(x: ArrayLike, y: ArrayLike, units: ArrayLike) -> float:
    """Two-sided, for the rank correlation of the units' means. A bootstrap of a few units is too sure of itself."""
    ranks = pd.DataFrame({"x": _floats(x), "y": _floats(y)}).groupby(np.asarray(units)).mean().dropna().rank()
    if len(ranks) > _FEW_UNITS:
        return math.nan
    first, second = (ranks - ranks.mean()).to_numpy().T
    if math.factorial(len(ranks)) <= _PERMUTATIONS:
        orders = np.array(list(itertools.permutations(first)))
    else:
        orders = np.vstack([first, np.random.default_rng(0).permuted(np.tile(first, (_PERMUTATIONS, 1)), axis=1)])
    return float(np.mean(np.abs(orders @ second) >= abs(first @ second)))  # sums of quarters, and so exact


def combined(function: Callable[..., float], *statistics: Statistic) -> Statistic:
    """`function` of the values of `statistics`, on the same resample."""
    used = np.any([statistic.used for statistic in statistics], axis=0)
    return Statistic(lambda weights: float(function(*(statistic.of(weights) for statistic in statistics))), used)


def difference(first: Statistic, second: Statistic) -> Statistic:
    return combined(np.subtract, first, second)


def spearman_by(x: pd.Series, y: pd.Series, units: pd.Series) -> pd.Series:
    """The rank correlation within each unit."""
    pairs = pd.DataFrame({"x": x, "y": y}).groupby(units)
    return pd.Series({unit: spearman(rows.x, rows.y).value for unit, rows in pairs})


def spearman_within(x: pd.Series, y: pd.Series, units: pd.Series) -> Statistic:
    """The mean of the units' own rank correlations."""
    return balanced(mean(units.map(spearman_by(x, y, units))), units)


def balanced(statistic: Statistic, units: ArrayLike) -> Statistic:
    """With each unit weighing the same, however many rows it has."""
    numbers = unit_numbers(units)
    sizes = np.maximum(np.bincount(numbers, statistic.used), 1)[numbers]
    return Statistic(lambda weights: statistic.of(weights / sizes), statistic.used)
