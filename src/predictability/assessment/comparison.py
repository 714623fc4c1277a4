"""The models, the floor and one judged forecast, on the same points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from predictability.assessment.floor import Floor, Reference
from predictability.assessment.headroom import Headroom, headroom, paired_losses
from predictability.assessment.origins import Origins
from predictability.assessment.recommendation import losses
from predictability.backtesting import mean_errors, score
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.contract import outcomes
from predictability.numerics.arrays import FloatArray
from predictability.numerics.summaries import mean
from predictability.series import Forecasts, Series

YOURS = "yours"  # the forecaster in `scores` that is the user's


@dataclass(frozen=True, eq=False, kw_only=True)
class Comparison:
    """Errors are mean absolute ones, in the series' own units."""

    yours: str | None = None  # which of the user's forecasts is judged; without one, it is the last value
    lead: int | None = None  # None for the mean over all leads
    horizon: int = 1  # the longest lead that is compared
    errors: Mapping[str, float] = field(default_factory=dict)  # by model, and `YOURS`
    points: int = 0
    floor: Floor = field(default_factory=Floor)
    headroom: Headroom | None = None


@dataclass(frozen=True, eq=False)
class Contest:
    """All that the comparisons of one series share."""

    series: Series
    origins: Origins
    forecasts: Mapping[str, FloatArray]  # the models', by lead and test origin
    recommended: str
    scale: float
    floor: Reference | None  # in absolute error
    judge: Reference | None  # in the loss of the verdict

    def laid_out(self, given: Forecasts) -> FloatArray:
        origins = self.origins
        table = np.full((origins.horizon, len(origins.test)), np.nan)
        used = np.isin(given.origin, origins.test) & (given.lead <= origins.horizon)
        table[given.lead[used] - 1, np.searchsorted(origins.test, given.origin[used])] = given.value[used]
        return table

    def compare(self, yours: str | None, lead: int | None = None) -> Comparison:
        x, origins = self.series.values, self.origins
        rows = slice(None) if lead is None else slice(lead - 1, lead)
        actual = outcomes(x, origins.test, origins.horizon)
        forecasts = dict(self.forecasts)
        if yours is not None:
            forecasts[YOURS] = self.laid_out(self.series.forecasts[yours])
        forecasts = {name: made for name, made in forecasts.items() if not np.isnan(actual - made).all()}
        points = np.zeros(actual.shape, dtype=bool)
        points[rows] = ~np.isnan(sum((made[rows] for made in forecasts.values()), start=actual[rows]))
        scores = score(actual, forecasts, points)
        errors, horizon = mean_errors(scores), max((one.lead for one in scores), default=origins.horizon)
        scored = Comparison(
            yours=yours, lead=lead, horizon=horizon, errors=errors, points=int(points.sum()) * bool(scores)
        )
        if not scores or self.floor is None or self.judge is None or np.isnan(self.floor.loss[points]).any():
            return scored

        weights = points / np.maximum(points.sum(axis=1, keepdims=True), 1) / points.any(axis=1).sum()
        achieved = [error for name, error in errors.items() if name != YOURS]
        floor = self.floor.floor_on(weights, min(achieved, default=math.inf))
        judged = RandomWalk().from_origins(x, origins.test, origins.horizon) if yours is None else forecasts.get(YOURS)
        if judged is None or not self.scale > 0:
            return replace(scored, floor=floor)
        recommended = forecasts.get(self.recommended, np.full(actual.shape, np.nan))
        targets = origins.test + np.arange(origins.horizon)[:, None]
        paired = paired_losses(actual, judged, recommended, self.judge, weights, targets, self.scale)
        step = mean(losses(np.diff(x) / self.scale, self.judge.squared))
        return replace(scored, floor=floor, headroom=replace(headroom(paired, self.judge.squared), step=step))
