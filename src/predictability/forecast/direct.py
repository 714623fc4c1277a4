"""A regression for each lead on the recent means of a series, its same phase in earlier cycles, and past covariates.

An iterated model that is a little wrong at one step is far wrong at fifty. This one learns how long a departure lasts
from the errors at that very lead (the direct strategy; Marcellino, Stock and Watson 2006).
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from predictability.forecast.contract import Fit
from predictability.forecast.leading import LONGEST_LAG, Leading, select
from predictability.forecast.seasons import Periods
from predictability.forecast.smoothing import smoothed
from predictability.numerics.arrays import FloatArray, IntArray, gaps_as_zeros

_SPANS = (1, 2, 4, 10, 25, 60, 150, 400)  # of the recent means, in steps
_CYCLES = (1, 3, 8)  # of the means of a phase
_ROWS = 3_000  # latest origins
_GROWTH = 1.5  # leads share a regression up to this ratio
_RIDGE = 0.1  # rows, which keeps means that are nearly alike solvable
_ROUNDS = 3  # of weighing the rows, which makes the loss Huber's


class _Means:
    """Entry t of each is from the values before t."""

    def __init__(self, x: FloatArray, periods: Periods, length: int) -> None:
        means = np.array([smoothed(x, 1 / span, 1) for span in _SPANS if span <= max(length // 4, 2)])
        self.base = means[-1]
        self._recent = gaps_as_zeros(np.ascontiguousarray((means[:-1] - self.base).T))
        self._phases = {}
        for period in periods:
            departures = x - smoothed(x, 1 / max(period, 4), 1)[:-1]
            table = np.array([smoothed(departures, 1 / cycles, period) for cycles in _CYCLES])
            self._phases[period] = gaps_as_zeros(np.ascontiguousarray(table.T))

    def at(self, origins: IntArray, ahead: IntArray) -> FloatArray:
        blocks = [self._recent[origins]]
        for period, table in self._phases.items():  # the target's phase, and that of the last value
            blocks += [table[origins + ahead % period], table[origins - 1, 1:2]]
        return np.concatenate(blocks, axis=1)


class _Regression(NamedTuple):
    weights: FloatArray
    chosen: IntArray  # of the columns of `Leading`


def _robust_ridge(design: FloatArray, target: FloatArray) -> FloatArray:
    weights, trust = np.zeros(design.shape[1]), np.ones(len(target))
    for _ in range(_ROUNDS if len(target) else 0):
        weighted = design.T * trust
        moments = weighted @ design
        moments.flat[:: len(moments) + 1] += _RIDGE * moments.diagonal() / len(target) + 1e-12
        weights[:] = np.linalg.solve(moments, weighted @ target)
        sizes = np.abs(target - design @ weights)
        limit = sizes.mean() + 1e-12
        trust = limit / np.maximum(sizes, limit)
    return weights


class Direct(Fit):
    def __init__(self, y: FloatArray, periods: Periods, leading: Leading | None = None) -> None:
        self._y, self._periods, self._leading = y, periods, leading
        self._origins = np.arange(max(len(y) - _ROWS, len(y) // 10, 2), len(y))
        self._means = _Means(y, periods, len(y))
        self._regressions: dict[range, _Regression] = {}

    @property
    def n_parameters(self) -> int:
        return len(self._regression(range(1)).weights)

    @property
    def is_led(self) -> bool:
        """Whether a past covariate tells it something."""
        return self._leading is not None and len(self._regression(range(1)).chosen) > 0

    def _bands(self, horizon: int) -> Iterator[range]:
        """Of steps ahead, from 0. A covariate acts at its own lag, so those leads have a regression each."""
        first = 0
        while first < horizon:
            alone = self._leading is not None and first < LONGEST_LAG
            stop = first + 1 if alone else max(int((first + 1) * _GROWTH) - 1, first + 1)
            yield range(first, stop)
            first = stop

    def _regression(self, band: range) -> _Regression:
        if band not in self._regressions:
            ahead = band.start + np.random.default_rng(0).integers(len(band), size=len(self._origins))
            target = (
                np.append(self._y, np.nan).take(self._origins + ahead, mode="clip") - self._means.base[self._origins]
            )
            seen = ~np.isnan(target)
            origins, target, chosen = self._origins[seen], target[seen], np.empty(0, dtype=np.int64)
            design = self._means.at(origins, ahead[seen])
            if self._leading:
                candidates = self._leading.at(self._y, origins)
                design = np.column_stack([design, np.ones(len(origins))])
                chosen = select(design, candidates, target)
                design = np.column_stack([design, candidates[:, chosen]])
            self._regressions[band] = _Regression(_robust_ridge(design, target), chosen)
        return self._regressions[band]

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        means, forecasts = _Means(x, self._periods, len(self._y)), np.empty((horizon, len(origins)))
        candidates = self._leading.at(x, origins) if self._leading else None
        for band in self._bands(horizon):
            leads, (weights, chosen) = np.arange(band.start, min(band.stop, horizon)), self._regression(band)
            design = means.at(np.tile(origins, len(leads)), leads.repeat(len(origins)))
            own, constant, others = np.split(weights, [design.shape[1], design.shape[1] + 1])
            forecasts[leads] = (design @ own).reshape(len(leads), -1)
            if candidates is not None:
                forecasts[leads] += constant + candidates[:, chosen] @ others
        return np.asarray(forecasts + means.base[origins])
