"""A weighted mean of seven forecasters (Bates and Granger 1969).

Choosing one model on a short history is a gamble, and their errors partly cancel. Each weight falls with the member's
error over the end of the training part, the more steeply the longer that is.
"""

import math
from collections.abc import Sequence

import numpy as np

from predictability.forecast import load_model
from predictability.forecast.autoregression import fit_ar
from predictability.forecast.contract import Fit, Model, outcomes
from predictability.forecast.ets import Form, Start, fit_form
from predictability.forecast.history import launch
from predictability.forecast.preparation import Preparation
from predictability.forecast.seasonal_median import fit_seasonal_median
from predictability.forecast.seasonal_naive import fit_seasonal_naive
from predictability.forecast.seasons import Period, Periods, fitting, seasons_for
from predictability.forecast.spread import spread_grows_with_level
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, spread_evenly
from predictability.numerics.kernels import kernel

MEMBERS = ("ets", "theta", "seasonal_arima")  # and four more, which are fitted here
_STEEPNESS = 0.15  # times the root of the number of values: the power of the inverse error
_JUDGED_SPAN, _JUDGED_ORIGINS = 400, 120  # the latest origins of the training part, and how many of them are used
_OUTER = 0.25  # of the weight, on each side
_LONGEST_JUDGED = 64  # later leads keep this one's weights


@kernel
def _blend(forecasts: FloatArray, weights: FloatArray) -> FloatArray:
    """A member that runs away must not drag the mean along, so the outer ones are drawn in to the next."""
    members, horizon, origins = forecasts.shape
    blend = np.empty((horizon, origins))
    for lead in range(horizon):
        column = min(lead, weights.shape[1] - 1)
        for i in range(origins):
            total = 0.0
            for k in range(members):
                total += 0.0 if math.isnan(forecasts[k, lead, i]) else weights[k, column]
            low = high = np.nan
            for k in range(members):
                value, below = forecasts[k, lead, i], 0.0
                if math.isnan(value):
                    continue
                for j in range(members):
                    below += weights[j, column] * (forecasts[j, lead, i] <= value)
                if below > _OUTER * total and not low < value:
                    low = value
                if below >= (1 - _OUTER) * total and not high < value:
                    high = value
            above = 0.0
            for k in range(members):
                if forecasts[k, lead, i] > low:
                    above += weights[k, column] * (min(forecasts[k, lead, i], high) - low)
            blend[lead, i] = low + above / (total + 1e-300)
    return blend


class Combination(Fit):
    def __init__(self, members: Sequence[Fit], train: FloatArray) -> None:
        self.members, self._train = members, train.copy()
        self._weights, self._judged_for = np.empty((len(members), 0)), 0

    def weights(self, horizon: int) -> FloatArray:
        """By member and lead, as far as leads can be judged. Far leads cost most, so they wait until they are asked."""
        if min(horizon, _LONGEST_JUDGED) > self._judged_for:
            self._judged_for = min(horizon, _LONGEST_JUDGED)
            self._weights = _weights(self._train, self.members, self._judged_for)
        return self._weights

    @property
    def settings(self) -> dict[str, object]:
        names = (*MEMBERS, "damped", "ar", "seasonal_naive", "seasonal_median")
        return {name: round(float(weight), 2) for name, weight in zip(names, self.weights(1)[:, 0], strict=True)}

    @property
    def n_parameters(self) -> int:
        return round(float(self.weights(1)[:, 0] @ [member.n_parameters for member in self.members]))

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        forecasts = np.array([member.from_origins(x, origins, horizon) for member in self.members])
        return _blend(forecasts, self.weights(horizon))


def _damped_trend(y: FloatArray, periods: Periods) -> Fit:
    season = "A" if periods else "N"
    return fit_form(y, Form("A", "Ad", season), Start.of(y, periods, season))


def _autoregression(y: FloatArray, periods: Periods) -> Fit:
    return fit_ar(y)


def _seasonal_naive(y: FloatArray, periods: Periods) -> Fit:
    return fit_seasonal_naive(y, period=periods)


def _weights(train: FloatArray, members: Sequence[Fit], longest: int) -> FloatArray:
    """From the errors up to each lead, enlarged for the parameters that were fitted on them."""
    start = launch(train)
    count = count_observed(train[start:])
    first = max(start + (len(train) - start) // 3, len(train) - _JUDGED_SPAN, 1)
    origins = spread_evenly(np.arange(first, len(train)), _JUDGED_ORIGINS)
    horizon = max(min(len(origins) // 2, longest), 1)
    actual = outcomes(train, origins, horizon)
    errors = np.abs(actual - np.array([member.from_origins(train, origins, horizon) for member in members]))
    losses = errors.sum(axis=2, where=~np.isnan(errors).any(axis=0)).cumsum(axis=1)
    losses *= [[math.sqrt((count + fit.n_parameters) / max(count - fit.n_parameters, 1))] for fit in members]
    losses += 1e-9 * losses.max(axis=0) + 1e-300
    weights = (losses.min(axis=0) / losses) ** (_STEEPNESS * math.sqrt(count))
    return np.asarray(weights / weights.sum(axis=0))


def fit_combination(train: FloatArray, fitted: Sequence[Fit] = (), /, *, period: Period = None) -> Combination:
    """`fitted` are the fits of `MEMBERS` on the same values, if they are at hand."""
    periods = fitting(seasons_for(train, period), train)
    prepared = Preparation(train, periods)
    members = [
        *(fitted or (load_model(name).fit(train, period=periods) for name in MEMBERS)),
        *(prepared.fit(fit, spread_grows_with_level) for fit in (_damped_trend, _autoregression)),
        prepared.fit(_seasonal_naive, follows_shifts=False),
        prepared.fit(fit_seasonal_median, spread_grows_with_level, follows_shifts=False),
    ]
    return Combination(members, train)


MODEL = Model(fit_combination, "a combination of models", "linear", seasonal=True, members=MEMBERS)
