"""One series' forecast: the advised model, fitted on all of it, with a distribution from its held-out errors."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from predictability.assessment.origins import Histories
from predictability.assessment.recommendation import recommend
from predictability.assessment.series import Assessment
from predictability.assessment.settings import Settings
from predictability.errors import FitFailed, PredictabilityError, SeriesTooShort, failure_reason
from predictability.forecast import ALL_ROUNDER, Model
from predictability.forecast.baselines import RandomWalk
from predictability.forecast.blend import joined
from predictability.forecast.contract import outcomes
from predictability.forecast.held_out import LATEST, completed
from predictability.forecast.history import History
from predictability.forecast.seasons import Periods
from predictability.forecast.shocks import BACK
from predictability.numerics.arrays import FloatArray, count_observed, observed
from predictability.numerics.outliers import outlier_limit
from predictability.numerics.summaries import median
from predictability.prediction.distribution import MIDDLE, SHARES, Distribution
from predictability.prediction.limits import limited
from predictability.prediction.request import Request
from predictability.prediction.spread import around
from predictability.series import Series

FEWEST_VALUES = 3
_FEWEST_ERRORS = 3  # with fewer, the spread is that of repeating the last value
_OTHERWISE = 0.2  # the chance of the old level, and that of the new


@dataclass(frozen=True, eq=False)
class Outlook:
    """By lead."""

    median: FloatArray
    mean: FloatArray
    low: FloatArray
    high: FloatArray
    quantiles: Mapping[float, FloatArray] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Prediction:
    outlook: Outlook
    model: str = ""
    settings: Mapping[str, object] = field(default_factory=dict)
    periods: Periods = ()
    reason: str = ""  # why there is no forecast
    steps: Outlook | None = None  # if `outlook` is of totals: that of each step, which a chart can show


def failed(series: Series, reason: str, horizon: int) -> Prediction:
    return Prediction(Outlook(*np.full((4, horizon), np.nan)), reason=reason)


def _from_errors(history: History, model: Model, point: FloatArray) -> Distribution:
    y, table, horizon = history.y, history.held_out, len(point)
    origins = table.origins
    if model.kind != "pretrained":  # whose errors would cost a run of a network each, and only join its leads
        forecasts, errors = table.forecasts(model, horizon), table.errors(model, horizon)
    if model.kind == "pretrained" or count_observed(errors[0]) < _FEWEST_ERRORS:
        lived = history.profile.while_open(y)
        origins = np.arange(history.profile.start + 1, len(y))[-max(len(origins), 100) :]
        forecasts = RandomWalk().from_origins(lived, origins, min(horizon, table.longest))
        errors = outcomes(lived, origins, len(forecasts)) - forecasts
    if np.isnan(errors).all():  # a launch with the last value, after which the step from its rest is all there is
        origins, forecasts, errors = np.array([len(y) - 1]), point[:1, None], np.full((1, 1), np.ptp(observed(y)))
    period = min(history.profile.periods, default=1)
    return around(
        point,
        errors,
        forecasts,
        origins,
        len(y),
        period,
        amounts=np.fmin.reduce(y) >= 0,
        literal=model.kind == "baseline",
    )


def _allowing_for_doubt(distribution: Distribution, history: History, model: Model) -> Distribution:
    """A few far values at the end are not yet a level, and no spike either. So the interval allows for both."""
    y, first = history.y, distribution.errors[0]
    far = np.abs(first[-LATEST:]) > outlier_limit(first)
    if model.kind != "linear" or not far.any():
        return distribution
    since = len(far) - int(far.argmax())
    old = history.fit(model).from_origins(y, np.array([len(y) - since]), since + distribution.quantiles.shape[1])[:, 0]
    surprises = observed(y[-since:] - old[:since])
    if np.isnan(old).any() or not len(surprises) or not surprises[-1] / (surprises[0] or np.nan) > BACK:
        return distribution
    return distribution.mixed(old[since:] + np.array([[0.0], [median(surprises)]]), _OTHERWISE)


def distribution_of(history: History, model: Model, horizon: int) -> Distribution:
    y, fit, end = history.y, history.fit(model), np.array([len(history.y)])
    own = fit.quantiles(y, end, horizon, SHARES)
    point = completed(fit.from_origins(y, end, horizon), y, end)[:, 0] if own is None else own[MIDDLE, :, 0]
    if np.isnan(point).any():
        raise FitFailed("it has no forecast from the end of the series")
    distribution = _from_errors(history, model, point)
    if own is not None:
        return replace(distribution, quantiles=own[:, :, 0])
    return _allowing_for_doubt(distribution, history, model)


def _outlook(distribution: Distribution, request: Request) -> Outlook:
    shares = np.array([0.5, 0.5 - request.level / 2, 0.5 + request.level / 2, *request.quantiles])
    if request.total:
        totals = distribution.paths().cumsum(axis=1)
        figures = np.quantile(totals, shares, axis=0, method="inverted_cdf" if distribution.whole else "hazen")
        mean = distribution.mean.cumsum()
    else:
        figures, mean = distribution.quantile(shares), distribution.mean
    middle, low, high, *asked = figures + 0.0  # adding 0 turns -0 into 0
    return Outlook(middle, mean, low, high, dict(zip(request.quantiles, asked, strict=True)))


def _predict_with(name: str, history: History, series: Series, settings: Settings, request: Request) -> Prediction:
    model, horizon = settings.models[name], settings.horizon or 1
    distribution = distribution_of(history, model, horizon)
    for guest in (
        guest
        for guest in settings.models.values()
        if guest.kind == "pretrained" and name in (ALL_ROUNDER, "intermittent")
    ):
        theirs = distribution_of(history, guest, horizon).quantiles
        distribution = replace(distribution, quantiles=joined(distribution.quantiles, theirs))
    distribution = limited(distribution, history, series.percent, request.bounds)
    steps = _outlook(distribution, replace(request, total=False)) if request.total else None
    return Prediction(_outlook(distribution, request), name, history.fit(model).settings, history.periods, steps=steps)


def predict_series(
    series: Series, settings: Settings, request: Request, histories: Histories | None = None
) -> Prediction:
    """`histories` are those of an assessment of the series, whose fits it then shares."""
    if (count := count_observed(series.values)) < FEWEST_VALUES:
        raise SeriesTooShort(f"too short: a forecast needs {FEWEST_VALUES} observed values, got {count}")
    history = (histories or Histories.of(series, settings.periods)).at(len(series.values))
    kinds, reasons = {name: model.kind for name, model in settings.models.items()}, []
    while kinds:
        name = recommend(
            history, kinds, lambda name: history.held_out.errors(settings.models[name], settings.horizon or 1)
        )
        try:
            return _predict_with(name, history, series, settings, request)
        except Exception as error:  # the next best may do
            reasons.append(f"{name}: {failure_reason(error)}")
            del kinds[name]
    raise FitFailed("; ".join(reasons))


def predict_assessed(assessment: Assessment, settings: Settings, request: Request) -> Prediction:
    """By the model that the assessment advises, and no further than the known covariates are given."""
    series, horizon = assessment.series, settings.horizon or 1
    for name, covariate in series.known.items():
        if count_observed(covariate.values):
            horizon = min(horizon, int(np.isnan(np.append(covariate.values[len(series.values) :], np.nan)).argmax()))
        if not horizon:
            raise PredictabilityError(f"it needs the values of {name!r} ahead, from --future or rows without a value")
    models = {
        name: model
        for name, model in settings.models.items()
        if name == assessment.recommended or model.kind == "pretrained" or not assessment.recommended
    }
    return predict_series(
        series, replace(settings, horizon=horizon, models=models), request, assessment.origins.histories
    )
