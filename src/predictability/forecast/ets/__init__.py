"""Exponential smoothing, with the error, trend, damping and season chosen by AICc (Hyndman and Khandakar 2008)."""

import math
import re
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from predictability.errors import FitFailed, PredictabilityError
from predictability.forecast.arima.model import aicc
from predictability.forecast.contract import Fit, Model
from predictability.forecast.decomposition import adjust, profiles
from predictability.forecast.ets.recursion import BETA, TREND, Problem, estimate, smooth
from predictability.forecast.history import History, Train, refit_prepared
from predictability.forecast.seasons import Period, Periods
from predictability.numerics.arrays import FloatArray, IntArray, count_observed, observed
from predictability.numerics.summaries import mean

_EDGE = 1e-4  # smoothing parameters stay this far inside 0 and 1
_DAMPING = (0.8, 0.98)
_START_VALUES = 10  # from which the first level and trend are guessed
NO_ORIGINS, NO_FORECASTS = np.empty(0, dtype=np.int64), np.empty((0, 0))


class Form(NamedTuple):
    error: str  # A or M: additive or multiplicative
    trend: str  # N, A or Ad: none, additive or damped
    season: str  # N, A or M


@dataclass(frozen=True, eq=False)
class Start:
    """The first states for one kind of season."""

    periods: IntArray
    seasons: FloatArray
    n_parameters: float
    level: float
    trend: float

    @classmethod
    def of(cls, y: FloatArray, periods: Periods, season: str) -> "Start":
        multiplicative = season == "M"
        found = [] if season == "N" else profiles(np.log(y) if multiplicative else y, periods)
        seasons = np.concatenate([np.empty(0), *(one.effects for one in found)])
        first = observed(adjust(y[: 20 * _START_VALUES], found, multiplicative))[:_START_VALUES]
        time = np.arange(len(first)) - (len(first) - 1) / 2
        return cls(
            np.array([len(one.effects) for one in found], dtype=np.int64),
            np.exp(seasons) if multiplicative else seasons,
            sum(one.n_parameters for one in found),
            mean(first[:3]),
            float(time @ first / (time @ time or 1.0)),
        )


@dataclass(frozen=True, eq=False)
class Ets(Fit):
    form: Form
    start: Start
    point: FloatArray
    aicc: float

    @property
    def settings(self) -> dict[str, object]:
        return {"form": "".join(self.form)}

    @property
    def n_parameters(self) -> int:
        return round(_parameters(self.form, self.start))

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        forecasts = np.empty((horizon, len(origins)))
        smooth(_problem(x, self.form, self.start, origins, forecasts), self.point, np.empty(len(x)))
        return forecasts


def _problem(
    y: FloatArray, form: Form, start: Start, origins: IntArray = NO_ORIGINS, forecasts: FloatArray = NO_FORECASTS
) -> Problem:
    return y, start.periods, start.seasons, form.error == "M", form.season == "M", origins, forecasts


def _parameters(form: Form, start: Start) -> float:
    return {"N": 2, "A": 4, "Ad": 5}[form.trend] + len(start.periods) + start.n_parameters


def fit_form(y: FloatArray, form: Form, start: Start, drift: float | None = None) -> Ets:
    """Maximum likelihood from the first seasons of `start`. With `drift`, that is the trend throughout."""
    free, smoothing = (-math.inf, math.inf), (_EDGE, 1 - _EDGE)
    ranges = [smoothing, smoothing, _DAMPING if form.trend == "Ad" else (1.0, 1.0), free, free]
    ranges += [smoothing] * len(start.periods)
    if form.trend == "N":
        ranges[BETA], ranges[TREND] = (0.0, 0.0), (drift or 0.0, drift or 0.0)
    bounds = np.array(list(zip(*ranges, strict=True)))
    guess = [0.3, 0.1, 0.95, start.level - start.trend, start.trend, *[0.1] * len(start.periods)]
    point = np.minimum(np.maximum(guess, bounds[0]), bounds[1])
    squares = estimate(_problem(y, form, start), point, bounds)
    count = count_observed(y)
    loglik = -count / 2 * math.log(squares / count + 1e-20) if squares < math.inf else -math.inf
    return Ets(form, start, point, aicc(loglik, _parameters(form, start) + 1, count))


def forms(y: FloatArray, periods: Periods) -> list[Form]:
    """Simplest first. A multiplicative season with additive errors is left out, as its variance is infinite."""
    kinds = [("A", "N"), ("A", "A"), ("M", "N"), ("M", "A"), ("M", "M")]
    positive = np.fmin.reduce(y) > 0
    return [
        Form(error, trend, season)
        for trend in ("N", "Ad", "A")
        for error, season in kinds
        if (error == "A" or positive) and (season == "N" or periods)
    ]


def _choose(wanted: Form | None, y: FloatArray, periods: Periods) -> Ets:
    allowed = [form for form in forms(y, periods) if wanted in (None, form)]
    if not allowed:
        raise FitFailed("this form needs positive values for M, and two cycles for a season; choose another")
    starts = {season: Start.of(y, periods, season) for season in {form.season for form in allowed}}
    fits = (fit_form(y, form, starts[form.season]) for form in allowed)
    return min(fits, key=lambda fit: round(fit.aicc, 3) if math.isfinite(fit.aicc) else math.inf)


def _like(fit: Ets, y: FloatArray, periods: Periods) -> Ets:
    return _choose(fit.form if fit.form in forms(y, periods) else None, y, periods)


def fit_ets(train: Train, *, period: Period = None, form: str | None = None) -> Fit:
    """`form` fixes the error, trend and season, as in `MAdM`."""
    match = re.fullmatch("([AM])(N|Ad|A)([NAM])", str(form))
    if form is not None and (not match or (match[1], match[3]) == ("A", "M")):
        raise PredictabilityError(
            f"form must be an error A or M, a trend N, A or Ad, and a season N, A or (with error M) M; got {form!r}"
        )
    return History.of(train, period).prepared.fit(partial(_choose, Form(*match.groups()) if match else None))


MODEL = Model(fit_ets, "exponential smoothing (ETS)", "linear", informed=True, refit=partial(refit_prepared, _like))
