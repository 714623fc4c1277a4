"""The models, the floor and one judged forecast, on the same points."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from predictability.assessment.audit import Audit, Auditor, Fault
from predictability.assessment.floor import Floor, Reference
from predictability.assessment.headroom import Headroom, headroom, paired_losses
from predictability.assessment.origins import Origins
from predictability.assessment.recommendation import losses
from predictability.assessment.standings import Standings, standings
from predictability.backtesting import MASE_RESOLUTION, mean_errors, score
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.contract import outcomes
from predictability.numerics.arrays import BoolArray, FloatArray, spread_evenly
from predictability.numerics.summaries import mean
from predictability.series import Forecasts, Series

YOURS = "yours"  # the forecaster in `errors` that is the user's
_MOST_LEADS = 48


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
    audit: Audit | None = None  # of a forecast of the user's
    standings: Standings | None = None  # if the user has several

    @property
    def faults(self) -> tuple[Fault, ...]:
        return self.audit.faults if self.audit else ()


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

    @cached_property
    def actual(self) -> FloatArray:
        return outcomes(self.series.values, self.origins.test, self.origins.horizon)

    @cached_property
    def yours(self) -> dict[str, FloatArray]:
        return {name: self.laid_out(given) for name, given in self.series.forecasts.items()}

    @cached_property
    def ours(self) -> FloatArray:
        return self.forecasts.get(self.recommended, np.full(self.actual.shape, np.nan))

    @cached_property
    def squared(self) -> bool:
        return bool(self.judge and self.judge.squared)

    @cached_property
    def _step(self) -> float:
        """The mean loss of a step of the whole series, in units of MASE's denominator."""
        return mean(losses(np.diff(self.series.values) / self.scale, self.squared))

    @cached_property
    def _kept(self) -> dict[object, Any]:
        """What the comparisons at several leads, or of several forecasts, share."""
        return {}

    def _auditor(self, yours: str) -> Auditor:
        if yours not in self._kept:
            periods = sorted({*self.origins.periods, *self.series.periods})
            self._kept[yours] = Auditor(
                self.series, self.series.forecasts[yours], self.origins.test, self.ours, periods
            )
        return cast(Auditor, self._kept[yours])

    def standings(self, lead: int | None) -> Standings | None:
        if len(self.yours) < 2 or not self.scale > 0:
            return None
        if lead not in self._kept:
            actual = np.where(self._at(lead), self.actual, np.nan)
            unit = self.scale * (math.sqrt(self._step) if self.squared else self._step)
            tables = {name: losses((actual - made) / unit, self.squared) for name, made in self.yours.items()}
            self._kept[lead] = standings(tables, self.origins.test, self.squared)
        return cast(Standings | None, self._kept[lead])

    @property
    def some_leads(self) -> list[int]:
        """As many as a chart or a sentence can hold."""
        return list(spread_evenly(np.arange(1, self.origins.horizon + 1), _MOST_LEADS).tolist())

    def _at(self, lead: int | None) -> BoolArray:
        leads = np.arange(1, self.origins.horizon + 1)[:, None]
        return np.asarray(leads == (leads if lead is None else lead))

    def compare(self, yours: str | None, lead: int | None = None) -> Comparison:
        x, origins, actual = self.series.values, self.origins, self.actual
        rows = slice(None) if lead is None else slice(lead - 1, lead)
        forecasts = dict(self.forecasts) if yours is None else {**self.forecasts, YOURS: self.yours[yours]}
        forecasts = {name: made for name, made in forecasts.items() if not np.isnan(actual - made).all()}
        points = np.zeros(actual.shape, dtype=bool)
        points[rows] = ~np.isnan(sum((made[rows] for made in forecasts.values()), start=actual[rows]))
        if not (scores := score(actual, forecasts, points)):
            return Comparison(yours=yours, lead=lead, horizon=origins.horizon)
        errors, horizon = mean_errors(scores), max(one.lead for one in scores)
        found = Comparison(yours=yours, lead=lead, horizon=horizon, errors=errors, points=int(points.sum()))

        weights = points / np.maximum(points.sum(axis=1, keepdims=True), 1) / points.any(axis=1).sum()
        if yours is not None and YOURS in forecasts:
            audit = self._auditor(yours).audit(weights, self.squared)
            found = replace(found, audit=audit, standings=self.standings(lead))
        if self.floor is None or self.judge is None or np.isnan(self.floor.loss[points]).any():
            return found

        achieved = [error for name, error in errors.items() if name != YOURS]
        found = replace(found, floor=self.floor.floor_on(weights, min(achieved, default=math.inf)))
        judged = RandomWalk().from_origins(x, origins.test, origins.horizon) if yours is None else forecasts.get(YOURS)
        if judged is None or not self.scale > 0:
            return found
        targets = origins.test + np.arange(origins.horizon)[:, None]
        paired = paired_losses(actual, judged, self.ours, self.judge, weights, targets, self.scale)
        room = replace(headroom(paired, self.squared), step=self._step)
        if found.audit and (room.seen_answer or errors[YOURS] < MASE_RESOLUTION * self.scale):  # no error to explain
            return replace(found, headroom=room, audit=replace(found.audit, faults=()))
        return replace(found, headroom=replace(room, verdict="can_improve") if found.faults else room)
