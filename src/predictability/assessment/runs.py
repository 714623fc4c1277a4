"""The models on one series: each one's held-out errors in the training part, and its forecasts of the test part."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from predictability.assessment.origins import Origins
from predictability.backtesting import refit_times, rolling_forecasts
from predictability.errors import failure_reason
from predictability.forecast import ALL_ROUNDER, Fit, Model
from predictability.forecast.blend import joined
from predictability.forecast.held_out import completed, optimism
from predictability.numerics.arrays import FloatArray, IntArray, count_observed

_MOST_FITTED = 5_000  # values whose residuals are looked at


@dataclass(frozen=True, eq=False)
class Run:
    """Arrays are by lead and origin."""

    kind: str
    settings: Mapping[str, object]
    n_parameters: int
    local_variance: float
    held_out: FloatArray  # the errors of the training part's table
    test: FloatArray
    fit: Fit | None  # the last fit, unless it is opaque
    medians: "Run | None" = None  # the run of its medians, if those differ much from its forecasts


@dataclass(frozen=True)
class Failure:
    reason: str


@dataclass(frozen=True)
class _Median(Fit):
    fit: Fit

    def from_origins(self, x: FloatArray, origins: IntArray, horizon: int) -> FloatArray:
        quantiles = self.fit.quantiles(x, origins, horizon, np.array([0.5]))
        assert quantiles is not None
        return np.asarray(quantiles[0])


def run_model(model: Model, origins: Origins, /, refit_every: int | None = None, **options: Any) -> Run:
    x, horizon = origins.histories.series.values, origins.horizon
    refits = origins.refits if refit_every is None else refit_times(origins.split, len(x), refit_every)
    fit, table = origins.latest.fit(model, **options), origins.training.held_out

    def fit_at(known: int) -> Fit:
        histories = origins.histories if known in origins.refits else replace(origins.histories)  # not worth keeping
        return histories.at(known).fit(model, **options)

    test = completed(rolling_forecasts(x, fit_at, refits, origins.test, horizon), x, origins.test)
    errors = table.errors(model, horizon, **options)
    kept = None if model.kind == "opaque" else fit
    run = Run(model.kind, dict(fit.settings), fit.n_parameters, fit.local_variance, errors, test, kept)
    if not model.skewed or np.isnan(errors).all():
        return run
    earlier = _Median(table.fit(model, **options)).from_origins(table.history.y, table.origins, len(errors))
    later = rolling_forecasts(x, lambda known: _Median(fit_at(known)), refits, origins.test, horizon)
    return replace(run, medians=replace(run, held_out=table.errors_of(earlier, model, **options), test=later))


def run_models(models: Mapping[str, Model], origins: Origins) -> dict[str, Run | Failure]:
    runs: dict[str, Run | Failure] = {}
    for name, model in models.items():
        try:
            runs[name] = run_model(model, origins)
        except Exception as error:  # one model must not cost the others
            runs[name] = Failure(failure_reason(error))
    return runs


def succeeded(runs: Mapping[str, Run | Failure]) -> dict[str, Run]:
    """Those that did, and with any pretrained model joined to the blend."""
    made = {name: run for name, run in runs.items() if isinstance(run, Run)}
    for guest in [run for run in made.values() if run.kind == "pretrained" and ALL_ROUNDER in made]:
        blend = made[ALL_ROUNDER]
        made[ALL_ROUNDER] = replace(
            blend, held_out=joined(blend.held_out, guest.held_out), test=joined(blend.test, guest.test)
        )
    return made


def residuals(origins: Origins, runs: Mapping[str, Run], names: Collection[str]) -> dict[str, FloatArray]:
    """One-step errors of the last fit on its own values, at the size that they would have on new ones.

    They are at the points that all of the named models cover. The first quarter has too little before it.
    """
    train = origins.latest.y
    times = np.arange(max(len(train) // 4 + 1, len(train) - _MOST_FITTED), len(train))
    actual, errors = train[times], {}
    for name in names:
        if (run := runs.get(name)) and run.fit:
            error = (actual - run.fit.from_origins(train, times, 1)) * optimism(run.fit, count_observed(train), 1)
            if count_observed(error[0]):
                errors[name] = error[0]
    shared = ~np.isnan(sum(errors.values(), start=actual))
    return {name: error[shared] for name, error in errors.items() if shared.any()}
