"""From which points of a series forecasts are tested, and where the models are fitted for them."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from predictability.backtesting import split_point
from predictability.forecast.drivers import Drivers
from predictability.forecast.history import History
from predictability.forecast.seasons import Periods, seasons_of
from predictability.forecast.traits import launch
from predictability.numerics.arrays import IntArray, spread_evenly
from predictability.series import Forecasts, Series

FEWEST_TESTED = 12  # origins at the longest lead, if half of the series has room for them
_HISTORY_CYCLES = 3
_WHOLE_COLUMN_HISTORY = 0.6
_REFIT_GROWTH = 1.5  # models are fitted anew when the history has grown by this factor
_WORTH_A_REFIT = 0.2  # values that must be left for it, as a share of the history before
_MOST_FORECASTS = 300_000  # beyond lead 1; a longer horizon thins the origins


@dataclass(frozen=True, eq=False)
class Histories:
    """The training parts of one series. Each finds its own seasons, unless the user gave `periods`."""

    series: Series
    periods: Periods | None
    drivers: Drivers
    _made: dict[int, History] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, series: Series, periods: Periods | None = None) -> "Histories":
        return cls(series, periods, Drivers.of(series, periods))

    def at(self, length: int) -> History:
        if length not in self._made:
            series, y = self.series, self.series.values[:length]
            periods = self.periods
            if periods is None:
                periods = seasons_of(y, series.periods, bool(series.times and series.times.dated))[0]
            self._made[length] = History(y, periods, self.drivers)
        return self._made[length]


@dataclass(frozen=True, eq=False)
class Origins:
    horizon: int
    test: IntArray
    refits: list[int]  # the length of the history at each fit
    histories: Histories

    @property
    def split(self) -> int:
        """The length of the training part."""
        return self.refits[0]

    @property
    def training(self) -> History:
        return self.histories.at(self.split)

    @property
    def latest(self) -> History:
        return self.histories.at(self.refits[-1])

    @property
    def periods(self) -> Periods:
        return self.latest.periods


def _history_needed(series: Series, given: Forecasts, periods: Periods | None) -> int:
    """A quarter of the series since its launch, or three cycles, but no more than half of it.

    A column that is filled even further back could be cut anywhere, so it leaves the models most of the series.
    """
    start, shortest = launch(series.values), min(series.periods if periods is None else periods, default=0)
    lived = len(series.values) - start
    needed = start + min(max(lived // 4, _HISTORY_CYCLES * shortest, FEWEST_TESTED), lived // 2)
    if (given.lead == 1).all() and (given.origin < needed).any():
        return start + split_point(lived, _WHOLE_COLUMN_HISTORY)
    return needed


def _covered(series: Series, horizon: int, earliest: Callable[[Forecasts], int]) -> IntArray:
    """The origins from which any of the user's forecasts can be scored."""
    observed = np.append(~np.isnan(series.values), False)
    origins = [np.empty(0, dtype=np.int64)]
    for given in series.forecasts.values():
        scorable = observed.take(given.origin + given.lead - 1, mode="clip")
        origins.append(given.origin[scorable & (given.lead <= horizon) & (given.origin >= earliest(given))])
    return np.unique(np.concatenate(origins))


def _usual_split(series: Series, horizon: int) -> int:
    length = len(series.values)
    half = (launch(series.values) + length + 1) // 2
    return max(min(split_point(length), length - FEWEST_TESTED - horizon + 1), half)


def plan_origins(series: Series, horizon: int, train_fraction: float | None, periods: Periods | None = None) -> Origins:
    """Without `train_fraction`, the test part is what the user's forecasts cover, or else the last tenth or more."""
    length = len(series.values)
    if train_fraction is None:
        test = _covered(series, horizon, lambda given: _history_needed(series, given, periods))
        split = int(test[0]) if len(test) else _usual_split(series, horizon)
    else:
        split = split_point(length, train_fraction)
        test = _covered(series, horizon, lambda _: split)
    if not len(test):
        test = np.arange(split, length)
    if horizon > 1:
        test = spread_evenly(test, _MOST_FORECASTS // (horizon - 1))
    refits = [split]
    while train_fraction is None:
        later = test[test > _REFIT_GROWTH * refits[-1]]
        if not len(later) or length - later[0] <= _WORTH_A_REFIT * refits[-1]:
            break
        refits.append(int(later[0]))
    return Origins(horizon, test, refits, Histories.of(series, periods))
