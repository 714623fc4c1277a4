"""The models on one series: each one's forecasts, with coefficients from earlier values alone."""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from predictability.assessment.origins import Origins
from predictability.backtesting import check_training_part, refit_times, rolling_forecasts
from predictability.errors import PredictabilityError, failure_reason
from predictability.forecast import Fit, Model, load_model
from predictability.forecast.baselines import RandomWalk
from predictability.numerics.arrays import FloatArray, IntArray, count_observed
from predictability.series import Series


@dataclass(frozen=True, eq=False)
class Run:
    """Forecasts are by lead and origin."""

    kind: str
    costly: bool
    settings: Mapping[str, object]
    n_parameters: int
    local_variance: float
    validation: FloatArray  # NaN throughout if the model could not be fitted on so few values
    test: FloatArray
    medians: FloatArray | None  # for the validation and then the test origins, if they differ from the forecasts
    fit: Fit | None  # the last fit, unless it is opaque


@dataclass(frozen=True)
class Failure:
    reason: str


class Fitter:
    """Fits models to the first values of one series, each only once."""

    def __init__(self, series: Series, origins: Origins) -> None:
        self.x, self.origins = series.values, origins
        self._fits: dict[tuple[Model, int], Fit] = {}

    def fit(self, model: Model, known: int, /, **options: Any) -> Fit:
        if (model, known) not in self._fits:
            check_training_part(self.x[:known])
            self._fits[model, known] = self._new_fit(model, known, options)
        return self._fits[model, known]

    def _new_fit(self, model: Model, known: int, options: Mapping[str, Any]) -> Fit:
        train, split = self.x[:known], self.origins.split
        if known < split and model.refit:  # validation is to judge the settings that may be recommended
            with suppress(PredictabilityError):  # they may need more values than there are
                return model.refit(self.fit(model, split, **options), train)
        members = [self.fit(load_model(name), known) for name in model.members if not options]
        seasons = {"period": self.origins.periods_at(known)} if model.seasonal else {}
        fit: Fit = model.fit(train, *([members] if members else []), **{**seasons, **options})
        return fit

    def validate(self, model: Model, /, **options: Any) -> FloatArray:
        origins, horizon = self.origins.validation, self.origins.horizon
        if len(origins):
            try:
                fit = self.fit(model, int(origins[0]), **options)
                return self.completed(fit.from_origins(self.x[: origins[-1]], origins, horizon), origins)
            except Exception as error:  # the shorter history may be too short, for a user's model too
                failure_reason(error)
        return np.full((horizon, len(origins)), np.nan)

    def completed(self, forecasts: FloatArray, origins: IntArray) -> FloatArray:
        """Where a gap leaves a model without a forecast it repeats the last value, so that all keep every point."""
        missing = np.isnan(forecasts)
        if np.count_nonzero(missing) in (0, missing.size):
            return forecasts
        return np.where(missing, RandomWalk().from_origins(self.x, origins, 1), forecasts)

    def _medians(self, model: Model, refits: list[int]) -> FloatArray:
        origins = np.append(self.origins.validation, self.origins.test)
        fits = [int(origins[0]), *refits] if origins[0] < refits[0] else refits
        return rolling_forecasts(
            self.x, lambda known: _Median(self.fit(model, known)), fits, origins, self.origins.horizon
        )

    def run(self, model: Model, /, refit_every: int | None = None, **options: Any) -> Run:
        x, origins = self.x, self.origins
        refits = origins.refits if refit_every is None else refit_times(origins.split, len(x), refit_every)
        fit = self.fit(model, origins.refits[-1], **options)
        test = rolling_forecasts(
            x, lambda known: self.fit(model, known, **options), refits, origins.test, origins.horizon
        )
        validation = self.validate(model, **options)
        skewed = model.skewed and not np.isnan(validation).all()
        return Run(
            kind=model.kind,
            costly=model.costly,
            settings=dict(fit.settings),
            n_parameters=fit.n_parameters,
            local_variance=fit.local_variance,
            validation=validation,
            test=self.completed(test, origins.test),
            medians=self._medians(model, refits) if skewed else None,
            fit=None if model.kind == "opaque" else fit,
        )


@dataclass(frozen=True)
class _Median(Fit):
    fit: Fit

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        return np.asarray(self.fit.quantiles(x, origins, horizon, 0.5))


def run_model(series: Series, model: Model, origins: Origins, /, **options: Any) -> Run:
    return Fitter(series, origins).run(model, **options)


def run_models(series: Series, models: Mapping[str, Model], origins: Origins) -> dict[str, Run | Failure]:
    fitter = Fitter(series, origins)
    runs: dict[str, Run | Failure] = {}
    for name, model in models.items():
        try:
            runs[name] = fitter.run(model)
        except Exception as error:  # one model must not cost the others
            runs[name] = Failure(failure_reason(error))
    return runs


def residuals(
    x: FloatArray, origins: Origins, runs: Mapping[str, Run], names: Collection[str]
) -> dict[str, FloatArray]:
    """One-step errors within the training part, enlarged to what new data would give (Akaike's final prediction error).

    They are at the points that all of the named models cover.
    """
    train, times = x[: origins.refits[-1]], origins.fitted
    n, actual, errors = count_observed(train), x[times], {}
    for name in names:
        if (run := runs.get(name)) and run.fit:
            error = actual - run.fit.from_origins(train, times, 1)[0]
            if count_observed(error):
                errors[name] = error * math.sqrt((n + run.n_parameters) / max(n - run.n_parameters, 1))
    shared = ~np.isnan(sum(errors.values(), start=actual))
    return {name: error[shared] for name, error in errors.items() if shared.any()}
