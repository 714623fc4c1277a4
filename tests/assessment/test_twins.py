"""The floor and the paired losses beside slow twins that follow docs/floor.md one point at a time."""

import math
from dataclasses import astuple

import numpy as np
import pytest
from pytest import approx

from predictability.assessment.floor import reference_forecast
from predictability.assessment.headroom import paired_losses
from predictability.assessment.origins import Origins
from predictability.assessment.recommendation import about_median, recommend
from predictability.assessment.runs import Run

RNG = np.random.default_rng(0)
X = 40 * RNG.normal(size=90).cumsum()
X[[50, 80]] = np.nan
ORIGINS = Origins(3, 70, np.arange(45, 70, 2), np.arange(70, 90), {70: ()})
HELD_OUT = np.append(ORIGINS.validation, ORIGINS.test)
ACTUAL = np.array([np.append(X, [np.nan] * 3)[HELD_OUT + ahead] for ahead in range(3)])
STEP = np.nanmean(np.abs(np.diff(X)))


def run(kind, spread, n_parameters, local_variance):
    drift = spread * (0.6 * np.sin(HELD_OUT / 3) + RNG.normal(size=ACTUAL.shape))
    validation, test = np.hsplit(np.nan_to_num(ACTUAL) + drift, [13])
    return Run(kind, False, {}, n_parameters, local_variance, validation, test, None, None)


CLOSE = {"a": run("linear", 30, 4, 0), "b": run("nonlinear", 31, 9, 0.05), "c": run("baseline", 34, 0, 0)}
CLEAR = CLOSE | {"b": run("nonlinear", 5, 9, 0.05)}


def slow_reference(runs, lead, power):
    """The errors and floors at the held-out points of one lead, the doubt and the variance."""
    errors = {
        name: ACTUAL[lead - 1] - np.append(one.validation[lead - 1], one.test[lead - 1]) for name, one in runs.items()
    }
    seen = [i for i in range(len(HELD_OUT)) if not np.isnan(ACTUAL[lead - 1, i])]
    count = min(len(seen), 1 + (HELD_OUT[seen[-1]] - HELD_OUT[seen[0]]) / lead)
    weights = []
    for origin in HELD_OUT:
        others = [j for j in seen if abs(HELD_OUT[j] - origin) >= lead]
        odds = np.array(
            [np.sum(np.abs(errors[name][others] / STEP) ** power) ** (-(count - 1) / power) for name in runs]
        )
        odds[0] *= math.exp(3)
        weights.append(odds / odds.sum())
    error, shares = np.sum(np.transpose(weights) * list(errors.values()), axis=0), np.mean(weights, axis=0)
    local = shares @ [one.local_variance for one in runs.values()]
    estimation = shares @ [one.n_parameters / (69 + 20) for one in runs.values()] + local
    ordinary = np.minimum(np.abs(error), 3 * np.nanmean(np.abs(error)))
    floor = (np.abs(error) - ordinary + ordinary / math.sqrt(1 + estimation)) ** power
    doubt = estimation + 2 * local + 3 * (lead - 1) / 69 + 0.25 / math.sqrt(69)
    return error, floor, doubt, np.nanmean(error**2) + (power - 1) * STEP**2 / 69


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize(("runs", "iterated"), [(CLOSE, 0), (CLEAR, 0.15)])
def test_the_reference(runs, iterated, power):
    unfit = Run("linear", False, {}, 0, 0.0, np.full((3, 13), np.nan), np.zeros((3, 20)), None, None)
    found = reference_forecast(X, ORIGINS, runs | {"too short to validate": unfit}, "a", power == 2)
    assert found.squared == (power == 2)
    for lead in (1, 2, 3):
        error, floor, doubt, variance = slow_reference(runs, lead, power)
        assert found.forecast[lead - 1] == approx((ACTUAL[lead - 1] - error)[13:], nan_ok=True, rel=1e-5)
        assert found.floor[lead - 1] == approx(floor[13:], nan_ok=True, rel=1e-4)
        assert (found.doubt[lead - 1], found.variance[lead - 1]) == approx(
            (doubt + iterated * (lead > 1), variance), 1e-4
        )


def test_no_reference_without_models_or_values():
    assert reference_forecast(X, ORIGINS, {}, "", False) is None
    few = np.where(np.arange(90) > 80, X, np.nan)
    assert reference_forecast(few, ORIGINS, CLOSE, "", False) is None


@pytest.mark.parametrize("power", [1, 2])
@pytest.mark.parametrize("wander", [3, 25, 200])
def test_the_paired_losses(wander, power):
    reference, unit = reference_forecast(X, ORIGINS, CLOSE, "a", power == 2), 30.0
    actual, recommended = ACTUAL[:, 13:], CLOSE["a"].test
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


def test_only_errors_that_clearly_lean_lose_their_median():
    leaning = np.where(np.arange(100) < 66, 2.0, -1.0)  # 3.2 standard errors
    errors = np.array([[leaning, leaning], [np.where(np.arange(100) < 64, 2.0, -1.0), -leaning]])
    centred = about_median(errors, np.ones((2, 100), dtype=bool), np.array([100, 59]))
    assert (errors - centred)[:, :, 0].tolist() == [[2, 0], [0, 0]]


def chosen(train, misses, presumed=""):
    """Each model misses by so much at leads 1 and 2, to either side in turn, from the last 41 origins."""
    origins = Origins(2, len(train), np.arange(len(train) - 41, len(train)), np.empty(0), {})
    actual = np.array([np.append(train, 0)[origins.validation + ahead] for ahead in range(2)])
    turns = (-1.0) ** np.arange(41)
    return recommend(train, origins, {name: actual + turns * np.c_[miss] for name, miss in misses.items()}, presumed)


def test_the_evidence_is_the_mean_over_leads_of_independent_errors_times_log_ratios():
    line, sparse = 7 * np.arange(200.0), 7.0 * (np.arange(200) % 5 == 0)
    for train in (line, sparse):  # a Gaussian likelihood of squares gives the same nats as Laplace's of sizes
        for nats, winner in ((4.9, "combination"), (5.1, "ets")):
            assert chosen(train, {"ets": [1, 1], "combination": [np.exp(2 * nats / 41), 1]}, "combination") == winner
            assert chosen(train, {"ets": [1, 1], "combination": [1, np.exp(2 * nats / 20.5)]}, "combination") == winner
    assert chosen(line, {"near": [1, 11], "far": [1.5, 10]}) == "near"  # though its plain mean is larger
    assert chosen(line, {"near": [1, 11], "far": [1.05, 10]}) == "far"
    assert chosen(line, {"mine": [np.nan] * 2, "ets": [np.nan] * 2}) == "ets"
