"""Our own least-squares fit of the paper's form, WPE = a log2(b MASE + 1)."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from predictability.entropy.curve import paper_wpe
from predictability.numerics.arrays import FloatArray
from predictability.study.sections.common.statistics import Bootstrapped, Statistic, interval, resamples, unit_numbers

_B = np.logspace(-2, 9, 1101)  # for each b the best a is known in closed form
_NO_SPREAD = 1e-12  # a sum of squared deviations of WPE that is only rounding


@dataclass(frozen=True)
class Trend:
    a: Bootstrapped
    b: Bootstrapped
    wpe: FloatArray  # the curve, and its 95% band
    low: FloatArray
    high: FloatArray

    @property
    def unbounded(self) -> bool:
        """Whether b or its interval reaches an end of the search, where the curve is a line in MASE or in its log."""
        return bool({self.b.value, self.b.low, self.b.high} & {_B[0], _B[-1]})


class _Sums:
    """Each unit's sums for each b, so that a resample costs no pass over the rows."""

    def __init__(self, mase: FloatArray, wpe: FloatArray, units: ArrayLike) -> None:
        self.numbers = unit_numbers(units)
        shapes = (paper_wpe(mase, 1.0, b) for b in _B)
        sums = [(np.bincount(self.numbers, shape * wpe), np.bincount(self.numbers, shape**2)) for shape in shapes]
        self.products, self.squares = np.transpose(sums, (1, 0, 2))
        self.moments = np.array([np.bincount(self.numbers, wpe**power) for power in range(3)])

    def fit(self, draws: FloatArray) -> tuple[float, float, float]:
        """a, b and R squared, with each unit drawn so many times."""
        products = self.products @ draws
        squares = np.maximum(self.squares @ draws, 1e-300)  # a resample may hold nothing but exact forecasts
        best = np.argmax(products**2 / squares)
        a, (count, total, total_square) = products[best] / squares[best], self.moments @ draws
        spread = total_square - total**2 / count
        return a, _B[best], 1 - (total_square - a * products[best]) / spread if spread > _NO_SPREAD else math.nan


def explained(mase: FloatArray, wpe: FloatArray, units: ArrayLike) -> Statistic:
    """R squared, in WPE. The rows of a unit must weigh the same."""
    sums = _Sums(mase, wpe, units)
    first_rows = np.unique(sums.numbers, return_index=True)[1]
    return Statistic(lambda weights: sums.fit(weights[first_rows])[2], np.ones(len(wpe), dtype=bool))


def fit_trend(mase: FloatArray, wpe: FloatArray, units: ArrayLike, at: FloatArray) -> Trend:
    sums = _Sums(mase, wpe, units)
    count = int(sums.numbers.max()) + 1
    fits = np.array([sums.fit(draws)[:2] for draws in (np.ones(count), *resamples(count))])  # first the sample itself
    curves = np.array([paper_wpe(at, a, b) for a, b in fits])
    low, high = np.transpose([interval(column) for column in curves[1:].T])
    a, b = (Bootstrapped(float(values[0]), *interval(values[1:]), len(wpe), count) for values in fits.T)
    return Trend(a, b, curves[0], low, high)
