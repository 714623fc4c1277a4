"""What covariates that are known only up to the origin offer a regression, and the choice among it."""

import math
from collections.abc import Iterable

import numpy as np
from scipy.special import ndtri

from predictability.forecast.decomposition import adjust, profiles
from predictability.forecast.drivers import indicators
from predictability.forecast.effects.covariates import straight
from predictability.forecast.seasons import Periods
from predictability.forecast.smoothing import smoothed
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros, observed
from predictability.numerics.persistence import inflation, persistence
from predictability.numerics.summaries import quantiles
from predictability.series import Covariate

LONGEST_LAG = 30
_BENT_LAGS = 6  # the latest lags may act along a curve
_BENDS = np.array([0.1, 0.3, 0.5, 0.7, 0.9])  # as quantiles
_SPANS = (4, 12, 40)  # of means, in steps
_FALSE_ALARMS = 0.05  # share of regressions that take a useless column
_MOST_CHOSEN = 20


def _lags(values: FloatArray, origins: IntArray, count: int) -> FloatArray:
    """The latest observed value at each of the last steps before each origin."""
    return gaps_as_zeros(smoothed(values, 1.0, 1)).take(origins[:, None] - np.arange(count), mode="clip")


def _bent(lags: FloatArray, knots: FloatArray) -> FloatArray:
    return np.maximum(lags[:, :, None] - knots, 0.0).reshape(len(lags), lags.shape[1] * len(knots))


class Leading:
    """The columns are in the units of their first `length` values, and without the seasons of the series."""

    def __init__(self, past: Iterable[Covariate], start: int, y: FloatArray, periods: Periods) -> None:
        self._columns, self._own = [], observed(y)
        self._count = min(max(len(y) // 8, 1), LONGEST_LAG)
        for values in (values[start:] for covariate in past for values in indicators(covariate)):
            if len(trained := observed(values[: len(y)])) and np.ptp(trained):
                values = straight(values, trained)
                self._columns.append(values)
                if periods:
                    self._columns.append(adjust(values, profiles(values[: len(y)], periods)))
        self._knots = [quantiles(observed(values[: len(y)]), _BENDS) for values in self._columns]

    def at(self, x: FloatArray, origins: IntArray) -> FloatArray:
        """A row for each origin, from the values before it. The series' own last values may bend and interact."""
        own = _lags(straight(x, self._own), origins, 2)
        blocks = [own, _bent(own, quantiles(straight(self._own, self._own), _BENDS))]
        for values, knots in zip(self._columns, self._knots, strict=True):
            values = values[: len(x)]
            lags = _lags(values, origins, self._count)
            means = np.array([smoothed(values, 1 / span, 1)[origins] for span in _SPANS]).T
            blocks += [lags, _bent(lags[:, :_BENT_LAGS], knots), gaps_as_zeros(means), lags[:, :1] * own[:, :1]]
        return np.concatenate(blocks, axis=1)


def select(design: FloatArray, candidates: FloatArray, target: FloatArray) -> IntArray:
    """Candidates in turn, while the best explains more than chance would of what `design` and the others leave."""
    if len(target) < 2 * design.shape[1]:
        return np.empty(0, dtype=np.int64)
    table = np.column_stack([candidates, target])
    sizes = np.square(candidates).sum(axis=0)
    moments = design.T @ design
    table -= design @ np.linalg.solve(moments + 1e-9 * np.diag(moments.diagonal() + 1e-9), design.T @ table)
    candidates, rest = table[:, :-1], table[:, -1]
    chosen: list[int] = []
    limit = ndtri(_FALSE_ALARMS / 2 / candidates.shape[1]) ** 2
    while len(chosen) < min(_MOST_CHOSEN, len(target) // 10):
        squares = np.einsum("ij,ij->j", candidates, candidates) + 1e-6 * sizes + 1e-300
        best = int(((rest @ candidates) ** 2 / squares).argmax())
        column = candidates[:, best] / math.sqrt(squares[best])
        gain = float(column @ rest)
        left = rest - gain * column
        # The variance of that gain, with errors that may persist and change in size.
        parts = column * left
        variance = max(float(parts @ parts), float(left @ left) / len(left)) * inflation(persistence(parts))
        if gain**2 <= limit * variance + 1e-12:
            break
        chosen.append(best)
        table -= np.outer(column, column @ table)
    return np.array(chosen, dtype=np.int64)
