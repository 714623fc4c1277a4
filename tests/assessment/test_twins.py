"""The floor and the paired losses beside slow twins that follow docs/floor.md one point at a time."""

import math
from dataclasses import astuple

import numpy as np
import pytest
from pytest import approx

from predictability.assessment.floor import reference_forecast
from predictability.assessment.headroom import paired_losses
from predictability.assessment.origins import plan_origins
from predictability.assessment.runs import Run
from predictability.forecast.held_out import lean
from predictability.series import Series

RNG = np.random.default_rng(0)
X = 40 * RNG.normal(size=90).cumsum()
X[[50, 80]] = np.nan
ORIGINS = plan_origins(Series("x", X), 3, 70 / 90, ())
EARLIER = len(ORIGINS.training.held_out.origins)
HELD_OUT = np.append(ORIGINS.training.held_out.origins, ORIGINS.test)
ACTUAL = np.array([np.append(X, [np.nan] * 3)[HELD_OUT + ahead] for ahead in range(3)])
STEP = np.nanmean(np.abs(np.diff(X)))


def run(kind, spread, n_parameters, local_variance):
    drift = spread * (0.3 * np.sin(HELD_OUT / 3) + RNG.normal(size=ACTUAL.shape))
    errors, test = (0 * ACTUAL - drift)[:, :EARLIER], (np.nan_to_num(ACTUAL) + drift)[:, EARLIER:]
    return Run(kind, {}, n_parameters, local_variance, errors, test, None)


CLOSE = {"combination": run("linear", 30, 4, 0), "b": run("nonlinear", 31, 9, 0.05), "c": run("baseline", 34, 0, 0)}
CLEAR = CLOSE | {"b": run("nonlinear", 5, 9, 0.05)}


def slow_reference(runs, lead, power):
    """The errors and floors at the test points of one lead."""
    actual = ACTUAL[lead - 1, EARLIER:]
    errors = [np.append(one.held_out[lead - 1], actual - one.test[lead - 1]) for one in runs.values()]
    seen = [i for i in range(len(HELD_OUT)) if not np.isnan(ACTUAL[lead - 1, i])]
    parts = [i for i in seen if i < EARLIER], [i for i in seen if i >= EARLIER]
    counts = [min(len(part), 1 + (HELD_OUT[part[-1]] - HELD_OUT[part[0]]) / lead) for part in parts]
    weights = []
    for origin in ORIGINS.test:
        others = [j for j in parts[1] if abs(HELD_OUT[j] - origin) >= lead]
        before, after = (np.sum(np.abs(np.array(errors)[:, at] / STEP) ** power, axis=1) for at in (parts[0], others))
        odds = (before ** counts[0] * after ** (counts[1] - 1)) ** (-1 / power)
        odds[0] *= math.exp(3)
        weights.append(odds / odds.sum())
    error, shares = np.sum(np.transpose(weights) * np.array(errors)[:, EARLIER:], axis=0), np.mean(weights, axis=0)
    estimation = shares @ [one.n_parameters / (69 + 20) + one.local_variance for one in runs.values()]
    ordinary = np.minimum(np.abs(error), 3 * np.nanmean(np.abs(error)))
    return error, (np.abs(error) - ordinary + ordinary / math.sqrt(1 + estimation)) ** power


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("runs", [CLOSE, CLEAR])
def test_the_reference(runs, power):
    unfit = Run("linear", {}, 0, 0.0, np.full((3, EARLIER), np.nan), np.zeros((3, 20)), None)
    found = reference_forecast(ORIGINS, runs | {"too short to have held-out errors": unfit}, power == 2)
    assert found.squared == (power == 2)
    for lead in (1, 2, 3):
        error, floor = slow_reference(runs, lead, power)
        assert found.forecast[lead - 1] == approx(ACTUAL[lead - 1, EARLIER:] - error, nan_ok=True, rel=1e-4)
        assert found.floor[lead - 1] == approx(floor, nan_ok=True, rel=1e-4)


def test_no_reference_without_models_or_values():
    assert reference_forecast(ORIGINS, {}, False) is None
    few = Series("x", np.where(np.arange(90) > 80, X, np.nan))
    assert reference_forecast(plan_origins(few, 3, 70 / 90, ()), CLOSE, False) is None


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("wander", [3, 25, 200])
def test_the_paired_losses(wander, power):
    reference, unit = reference_forecast(ORIGINS, CLOSE, power == 2), 30.0
    actual, recommended = ACTUAL[:, EARLIER:], CLOSE["combination"].test
    forecast = reference.forecast + wander * np.sin(np.arange(60).reshape(3, 20) / 4)
    points, targets = ~np.isnan(actual), ORIGINS.test + np.arange(3)[:, None]
    weights = points / points.sum(axis=1, keepdims=True) / 3

    def mean(values):
        return np.sum(weights[points] * values[points])

    def by_target(values):
        return np.array([np.sum((weights * values)[points & (targets == t)]) for t in np.unique(targets[points])])

    def loss(made):
        return np.abs((actual - made) / unit) ** power

    def persistence(values, least=0):
        return max(np.sum(values[1:] * values[:-1]) / max(np.sum(values**2), least), 0)

    apart, noise = ((forecast - reference.forecast) / unit) ** 2, reference.variance[:, None] / unit**2 + 0 * actual
    foretold = apart if power == 2 else np.sqrt(apart + 2 * noise / np.pi) - np.sqrt(2 * noise / np.pi)
    excess = loss(forecast) - loss(reference.forecast)
    excess, foretold = excess - mean(excess), foretold - mean(foretold)
    parts = by_target(excess - np.clip(mean(excess * foretold) / mean(foretold**2), 0, 0.3) * foretold)
    least = np.sum(by_target(np.sqrt(4 * apart * noise if power == 2 else 1 / (1 / (apart + 1e-99) + 1 / noise))) ** 2)
    errors = by_target((actual - reference.forecast) / unit)
    signs = 2 / np.pi * np.arcsin(persistence(errors, 0.1 * np.sum(by_target(np.sqrt(noise)) ** 2)))
    rho, n, floor = max(persistence(parts), signs), len(parts), mean(reference.floor) / unit**power
    assert signs > 0
    assert astuple(paired_losses(actual, forecast, recommended, reference, weights, targets, unit)) == approx(
        (
            *(mean(loss(forecast)), mean(loss(reference.forecast)), floor, floor * reference.doubt.mean() * power / 2),
            *(mean(loss(recommended)), mean(loss(np.nanmedian(actual)))),
            max(n * parts.var(ddof=1) * (1 + rho) / (1 - rho), least * (1 + signs) / (1 - signs)),
            max(n * (1 - rho) / (1 + rho), 3) - 1,
        )
    )


def test_only_errors_that_clearly_lean_have_a_median():
    mixed = np.arange(100) * 37 % 100
    errors = np.array([np.where(mixed < 66, 2.0, -1.0), np.where(mixed < 64, 2.0, -1.0)])  # 3.2 and 2.8 standard errors
    assert lean(errors).tolist() == [[2], [0]]
    assert lean(np.sort(errors)).tolist() == [[0], [0]]  # two long runs are two errors
