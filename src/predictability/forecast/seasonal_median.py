"""The median of the same phase in the last few cycles, plus an autoregression of the departures from it.

A holiday or an outage does not enter a median, and a departure dies away instead of becoming the new level.
"""

from dataclasses import dataclass

import numpy as np

from predictability.forecast.autoregression import Autoregression, fit_ar
from predictability.forecast.contract import Fit
from predictability.forecast.seasons import Periods
from predictability.numerics.arrays import FloatArray, IntArray, count_observed
from predictability.numerics.embedding import delay_vectors
from predictability.numerics.summaries import middles

_CYCLES = 5
FEWEST_CYCLES = 3
_WITHOUT_SEASON = 12  # latest values


def _medians(x: FloatArray, period: int) -> FloatArray:
    """Entry t is the median of the earlier values in t's phase. It runs one cycle past the end of `x`."""
    count = _CYCLES if period > 1 else _WITHOUT_SEASON
    earlier = delay_vectors(x, range(period, (count + 1) * period, period), np.arange(len(x) + period))
    earlier.sort()
    return middles(earlier)


@dataclass(frozen=True)
class SeasonalMedian(Fit):
    period: int
    departures: Autoregression

    @property
    def n_parameters(self) -> int:
        return self.departures.n_parameters

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        medians = _medians(x, self.period)
        usual = medians[origins + np.arange(horizon)[:, None] % self.period]
        return np.asarray(usual + self.departures.from_origins(x - medians[: len(x)], origins, horizon))


def fit_seasonal_median(y: FloatArray, periods: Periods) -> SeasonalMedian:
    period = max((period for period in periods if count_observed(y) >= FEWEST_CYCLES * period), default=1)
    departures = y - _medians(y, period)[: len(y)]
    return SeasonalMedian(period, fit_ar(departures if count_observed(departures) else np.zeros(len(y))))
