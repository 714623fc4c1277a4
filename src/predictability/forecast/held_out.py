"""The one table of held-out errors of a training part, by forecaster, lead and origin.

The blend, the advice, the floor, the forecast horizon and the intervals all read it. A long history holds out its last
quarter: models keep their settings, and take their coefficients from before it. A short one cannot spare the values, so
one rule fills in: `optimism` enlarges the errors that the models make on the values that they were fitted on.
"""

from typing import TYPE_CHECKING, Any

import numpy as np

from predictability.errors import failure_reason
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.blend import Blend
from predictability.forecast.contract import Fit, Model, outcomes
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, spread_evenly
from predictability.numerics.persistence import independent
from predictability.numerics.summaries import middles

if TYPE_CHECKING:
    from predictability.forecast.history import History

LONG = 400  # values, from which a quarter can be spared
LATEST = 8  # origins, of which none is left out
_CYCLES = 2  # of each season, that must come before the held-out values
_LONGEST_SPAN = 2_000  # latest values, or four cycles
_ORIGINS, _SEASONAL_ORIGINS = 1_000, 400  # it takes the first to tell that a nonlinear model wins
_LONGEST_LEAD = 400
_COSTLY_FORECASTS, _FEWEST_ORIGINS = 1_500, 30
_HINDSIGHT = 4.0  # times lead over length: the variance that a trend fitted in hindsight hides
_LEAN = 3.0  # standard errors, by which the signs of errors must lean to one side for their median to count


def optimism(fit: Fit, count: int, leads: int) -> FloatArray:
    """By lead, how much larger errors are on new values than on the `count` fitted ones.

    At lead 1 this is the root of Akaike's (1970) final prediction error.
    """
    used = fit.n_parameters
    hindsight = _HINDSIGHT * np.minimum(np.arange(leads) / max(count, 1), 1.0) * bool(used)
    return np.asarray(np.sqrt((count + used) / max(count - used, count / 3, 1) * (1 + hindsight))[:, None])


def completed(forecasts: FloatArray, x: FloatArray, origins: IntArray) -> FloatArray:
    """Where a gap leaves a model without a forecast it repeats the last value, so that all keep every point."""
    missing = np.isnan(forecasts)
    if np.count_nonzero(missing) in (0, missing.size):
        return forecasts
    return np.where(missing, RandomWalk().from_origins(x, origins, 1), forecasts)


def lean(errors: FloatArray) -> FloatArray:
    """By lead, the median of errors that clearly lean to one side, and otherwise 0.

    Absolute error is least about the median, which differs from the mean that most models forecast if noise is skewed.
    """
    signs, seen = np.sign(errors), ~np.isnan(errors)
    balance = signs.sum(axis=1, where=seen) / np.maximum(seen.sum(axis=1), 1)
    leaning, medians = np.abs(balance) * np.sqrt(independent(signs)) > _LEAN, np.zeros((len(errors), 1))
    if leaning.any():
        medians[leaning, 0] = middles(np.sort(errors[leaning]))
    return medians


class HeldOut:
    def __init__(self, history: "History") -> None:
        self.history = history
        y, prepared = history.y, history.prepared
        lived, cycle = len(y) - history.profile.start, max(prepared.periods, default=0)
        longest = max(_LONGEST_SPAN, 4 * cycle)
        span = min(max(lived // 4, 1), longest)
        self.spared = history.count >= LONG and lived - span >= _CYCLES * cycle
        first = len(y) - (span if self.spared else min(lived - lived // 4 - 1, longest))
        every, most = np.arange(first, len(y)), _SEASONAL_ORIGINS if history.follows_calendar else _ORIGINS
        self.origins = np.append(spread_evenly(every[:-LATEST], most), every[-LATEST:])
        self.longest = min(max((len(y) - first) * 2 // 3, 1), _LONGEST_LEAD)  # lead, that has errors enough
        self._earlier = history.before(len(y) - span)
        self._forecasts: dict[object, FloatArray] = {}
        # Closed times need no forecast, and a rare shock says little about the errors to come.
        self._outcomes = history.profile.while_open(y).copy()
        if prepared.shocks.over is not None:
            self._outcomes[prepared.start :][prepared.shocks.over] = np.nan

    def forecasts(self, model: Model, horizon: int, /, **options: Any) -> FloatArray:
        """For the leads up to `horizon` or `longest`. NaN where the model has none, or would cost too much."""
        key, leads = (model, repr(options)), min(horizon, self.longest)
        if len(self._forecasts.get(key, ())) < leads:
            self._forecasts[key] = self._new_forecasts(model, leads, options)
        return self._forecasts[key][:leads]

    def errors(self, model: Model, horizon: int, /, **options: Any) -> FloatArray:
        """The outcomes less the forecasts."""
        return self.errors_of(self.forecasts(model, horizon, **options), model, **options)

    def errors_of(self, forecasts: FloatArray, model: Model, /, **options: Any) -> FloatArray:
        errors = outcomes(self._outcomes, self.origins, len(forecasts)) - forecasts
        if self._is_spared(model) or not count_observed(forecasts[0]):
            return errors
        return errors * optimism(self.history.fit(model, **options), self.history.count, len(errors))

    def fit(self, model: Model, /, **options: Any) -> Fit:
        """The fit that makes the forecasts of the table."""
        return (self._earlier if self._is_spared(model) else self.history).fit(model, **options)

    def _is_spared(self, model: Model) -> bool:
        return self.spared or model.kind == "opaque"  # which may remember the values that it was fitted on

    def _new_forecasts(self, model: Model, leads: int, options: dict[str, Any]) -> FloatArray:
        y, table = self.history.y, np.full((leads, len(self.origins)), np.nan)
        asked = np.flatnonzero(self.origins >= len(self._earlier.y) * self._is_spared(model))
        if model.costly:
            asked = spread_evenly(asked, max(_COSTLY_FORECASTS // leads, _FEWEST_ORIGINS))
        try:
            if model.members:
                blend = self.history.fit(model, **options)
                assert isinstance(blend, Blend)
                table = blend.of([blend.held_out.forecasts(member, leads) for member in blend.models])
            elif len(asked):
                origins = self.origins[asked]
                table[:, asked] = completed(self.fit(model, **options).from_origins(y, origins, leads), y, origins)
        except Exception as error:  # the shorter history may be too short, for a user's model too
            failure_reason(error)
        return table
