"""The value of one season ago."""

from dataclasses import dataclass

import numpy as np

from predictability.errors import SeriesTooShort
from predictability.forecast.contract import Fit, Model
from predictability.forecast.history import History, Train
from predictability.forecast.seasons import Period, Periods
from predictability.numerics.arrays import FloatArray, IntArray, observed
from predictability.numerics.kernels import kernel
from predictability.numerics.summaries import mean


@dataclass(frozen=True)
class SeasonalNaive(Fit):
    period: int

    @property
    def settings(self) -> dict[str, object]:
        return {"period": self.period}

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        return _repeated(np.ascontiguousarray(x), self.period, origins, horizon)


@kernel
def _repeated(x: FloatArray, period: int, origins: IntArray, horizon: int) -> FloatArray:
    """The last value that was observed in the phase of each target."""
    forecasts, latest, known = np.empty((horizon, len(origins))), np.full(period, np.nan), 0
    for i, origin in enumerate(origins):
        while known < origin:
            if not np.isnan(x[known]):
                latest[known % period] = x[known]
            known += 1
        for ahead in range(horizon):
            forecasts[ahead, i] = latest[(origin + ahead) % period]
    return forecasts


def seasonal_naive(y: FloatArray, periods: Periods) -> SeasonalNaive:
    """Of several seasons it takes the one that repeats best. Without any it repeats the last value."""

    def error(lag: int) -> float:
        changes = observed(np.abs(y[lag:] - y[:-lag]))
        return mean(changes) if len(changes) else np.inf

    return SeasonalNaive(min(periods, key=error) if len(periods) > 1 else max(periods, default=1))


def fit_seasonal_naive(train: Train, *, period: Period = None) -> SeasonalNaive:
    history = History.of(train, period)
    if len(history.y) < (shortest := min(history.periods, default=1)):
        raise SeriesTooShort(f"a season of {shortest} needs that many training values, got {len(history.y)}")
    return seasonal_naive(history.y, history.periods)


MODEL = Model(fit_seasonal_naive, "the value one season ago", "baseline", informed=True)
