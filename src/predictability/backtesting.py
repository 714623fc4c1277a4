"""The train/test boundary, and the one function that scores forecasts (MASE; Hyndman and Koehler 2006)."""

import inspect
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from predictability.errors import PredictabilityError, SeriesTooShort
from predictability.forecast import Fit, Model, load_model
from predictability.forecast.contract import check_horizon, outcomes
from predictability.numerics.arrays import (
    BoolArray,
    FloatArray,
    IntArray,
    as_floats,
    as_series,
    count_observed,
    observed,
    whole_number,
)

TRAIN_FRACTION = 0.9
MASE_RESOLUTION = 1e-6  # smaller errors are rounding: they rank as ties and are drawn at this floor


@dataclass(frozen=True)
class Backtest:
    """Forecasts from every origin of the test part `x[split:]`, and their error.

    At horizon 1, entry i of `forecast` and `actual` belongs to `x[split + i]`. At a longer one, entry [h - 1, i]
    belongs to `x[split + i + h - 1]`, and `actual` is NaN beyond the end of the series.
    """

    forecast: FloatArray
    actual: FloatArray
    mase: float  # the mean over the leads; NaN where undefined
    mase_by_lead: FloatArray
    reason: str  # why `mase` is undefined, or empty
    split: int
    fit: Fit  # the fit on the training part


@dataclass(frozen=True)
class Score:
    forecaster: str
    lead: int
    error: float  # the mean absolute error, in the series' units
    points: int


def split_point(length: int, train_fraction: float = TRAIN_FRACTION) -> int:
    """The length of the training part: `floor(train_fraction * length)`, gaps included."""
    if not isinstance(train_fraction, Real) or not 0 < train_fraction < 1:
        raise PredictabilityError(f"train_fraction must lie strictly between 0 and 1, got {train_fraction!r}")
    return math.floor(Fraction(str(train_fraction)) * length)  # in floats, 0.57 * 100 is just under 57


def mase_scale(train: FloatArray, period: int = 1) -> float:
    """MASE's denominator: the mean absolute difference of observed values `period` apart. NaN if there are none."""
    steps = observed(np.abs(train[period:] - train[:-period]))
    return float(steps.mean()) if len(steps) else math.nan


def undefined_mase(scale: float, points: int) -> str:
    """Why there is no MASE, or empty."""
    if math.isnan(scale):
        return "MASE is undefined: the training part has no two adjacent observed values"
    if scale == 0:
        return "MASE is undefined: the training part never changes from one step to the next"
    if not points:
        return "MASE is undefined: no test value is both observed and forecast"
    return ""


def scaled(error: float, scale: float) -> float:
    return error / scale if scale > 0 else math.nan


def score(actual: FloatArray, forecasts: Mapping[str, FloatArray], points: BoolArray) -> list[Score]:
    """Each forecaster at each lead that has any of the `points`. All arrays have a row for each lead."""
    counts = points.sum(axis=1).tolist()
    scores = []
    for forecaster, forecast in forecasts.items():
        totals = np.abs(actual - forecast).sum(axis=1, where=points)
        by_lead = enumerate(zip(totals.tolist(), counts, strict=True), 1)
        scores += [Score(forecaster, lead, total / count, count) for lead, (total, count) in by_lead if count]
    return scores


def mean_errors(scores: list[Score]) -> dict[str, float]:
    """Each forecaster's error, as the mean over its leads."""
    errors: dict[str, list[float]] = {}
    for one in scores:
        errors.setdefault(one.forecaster, []).append(one.error)
    return {forecaster: math.fsum(by_lead) / len(by_lead) for forecaster, by_lead in errors.items()}


def _score_alone(actual: FloatArray, forecast: FloatArray) -> list[Score]:
    return score(actual, {"": forecast}, ~np.isnan(actual - forecast))


def mase(actual: ArrayLike, forecast: ArrayLike, *, train: ArrayLike, period: int = 1) -> float:
    """Mean absolute error of `forecast`, over the mean absolute difference of values `period` apart in `train`.

    Points where either `actual` or `forecast` is NaN are skipped. The result is NaN if no point is left, or if
    the denominator is zero.
    """
    truth, guess = as_floats(actual, "actual"), as_floats(forecast, "forecast")
    if len(truth) != len(guess):
        raise PredictabilityError(f"actual and forecast must be equally long, got {len(truth)} and {len(guess)}")
    scale = mase_scale(as_series(train, "train"), whole_number("period", period, 1))
    return scaled(mean_errors(_score_alone(truth[None], guess[None])).get("", math.nan), scale)


def check_options(fit: Callable[..., object], options: Mapping[str, object]) -> None:
    """Refuse an option that the model does not take, and list those that it does."""
    parameters = list(inspect.signature(fit).parameters.values())[1:]
    known = [parameter.name for parameter in parameters if parameter.kind is not parameter.POSITIONAL_ONLY]
    known.append("refit_every")
    unknown = [option for option in options if option not in known]
    if unknown and not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        raise PredictabilityError(f"the model has no option {unknown[0]!r}; it takes {', '.join(known)}")


def rolling_forecasts(
    x: FloatArray, fit_at: Callable[[int], Fit], refits: list[int], origins: IntArray, horizon: int
) -> FloatArray:
    """Forecasts by lead and origin, each from the latest fit before it. `fit_at(n)` fits the first n values."""
    forecasts = np.full((horizon, len(origins)), np.nan)
    edges = [*origins.searchsorted(refits).tolist(), len(origins)]
    for known, first, stop in zip(refits, edges, edges[1:], strict=False):
        if first < stop:
            forecasts[:, first:stop] = fit_at(known).from_origins(x[: origins[stop - 1]], origins[first:stop], horizon)
    return forecasts


def check_training_part(train: FloatArray) -> None:
    if (count := count_observed(train)) < 2:
        raise SeriesTooShort(f"a backtest needs 2 observed values in the training part, got {count}")


def refit_times(split: int, length: int, refit_every: int | None) -> list[int]:
    if refit_every is None:
        return [split]
    return list(range(split, length, whole_number("refit_every", refit_every, 1)))


def backtest(
    x: ArrayLike,
    model: str | Model | Callable[..., Any],
    train_fraction: float = TRAIN_FRACTION,
    *,
    horizon: int = 1,
    refit_every: int | None = None,
    **options: object,
) -> Backtest:
    """Fit `model` on the first `train_fraction` of `x`, and forecast leads 1 to `horizon` from every later origin.

    The fit stays fixed unless `refit_every` is set; then it is made anew, on all earlier values, after that many
    test steps. Other keywords are the model's options.
    """
    series, fit_model = as_series(x), load_model(model).fit
    if options:
        check_options(fit_model, options)
    split = split_point(len(series), train_fraction)
    refits = refit_times(split, len(series), refit_every)
    origins = np.arange(split, len(series))
    actual = outcomes(series, origins, check_horizon(horizon))
    check_training_part(series[:split])
    first = fit_model(series[:split], **options)

    def fit_at(known: int) -> Fit:
        return first if known == split else fit_model(series[:known], **options)  # type: ignore[no-any-return]

    forecast = rolling_forecasts(series, fit_at, refits, origins, horizon)
    scores, scale = _score_alone(actual, forecast), mase_scale(series[:split])
    by_lead = np.full(horizon, np.nan)
    by_lead[[one.lead - 1 for one in scores]] = [scaled(one.error, scale) for one in scores]
    if horizon == 1:
        forecast, actual = forecast[0], actual[0]
    error = scaled(mean_errors(scores).get("", math.nan), scale)
    return Backtest(forecast, actual, error, by_lead, undefined_mase(scale, len(scores)), split, first)
