"""What a training part shows of a series' habits. It is found once, and every model and interval reads it."""

from dataclasses import dataclass

import numpy as np

from predictability.forecast.closures import Closures, find_closures
from predictability.forecast.drivers import Drivers
from predictability.forecast.seasons import Periods
from predictability.forecast.traits import is_intermittent, launch
from predictability.numerics.arrays import FloatArray, IntArray


@dataclass(frozen=True, eq=False)
class Profile:
    start: int  # the launch
    periods: Periods
    closures: Closures | None
    intermittent: bool  # mostly zeros, even while it is open

    @classmethod
    def of(cls, train: FloatArray, periods: Periods, drivers: Drivers) -> "Profile":
        start = launch(train)
        periods = tuple(period for period in periods if period < len(train) - start)
        closures = find_closures(train, start, periods, drivers)
        return cls(start, periods, closures, is_intermittent(_while_open(train, closures)))

    def while_open(self, x: FloatArray) -> FloatArray:
        return _while_open(x, self.closures)

    def with_closures(self, forecasts: FloatArray, targets: IntArray) -> FloatArray:
        if not self.closures or not targets.size:
            return forecasts
        return np.where(self.closures.until(int(targets.max()) + 1)[targets], 0.0, forecasts)


def _while_open(x: FloatArray, closures: Closures | None) -> FloatArray:
    return np.where(closures.until(len(x)), np.nan, x) if closures and len(x) else x
