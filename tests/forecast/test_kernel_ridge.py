import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.forecast import load_model
from predictability.forecast.kernel_ridge.paths import iterate

fit = load_model("kernel_ridge").fit


def test_the_kernel_agrees_with_a_naive_twin():
    rng = np.random.default_rng(0)
    starts, shocks, axes = rng.normal(size=(3, 4)), rng.normal(size=(2, 5)), rng.normal(size=(2, 4))
    centres, weights = rng.normal(size=(2, 30)), rng.normal(size=30)
    paths = iterate(starts, shocks, axes, centres, weights, (0.3, -1.0, 2.0, np.inf))
    for i, k in np.ndindex(3, 2):
        past = list(starts[i])
        for h in range(5):
            squares = np.sum((centres.T - axes @ past[-4:]) ** 2, axis=1)
            value = np.clip(0.3 + weights @ np.exp(-squares / 2), -1, 2)
            assert paths[i, k, h] == approx(value, abs=1e-9)
            past.append(value + shocks[k, h])


@pytest.mark.parametrize(
    ("system", "exponent", "noise", "least"),
    [("henon", 0.419, 0, 9), ("lorenz", 0.0453, 0, 6), ("lorenz", 0.0453, 0.01, 2.5)],
)
def test_chaos_is_followed_for_many_lyapunov_times_and_then_given_up(system, exponent, noise, least):
    x, horizon = pr.generate(system, 4000, noise=noise), round(35 / exponent)
    origins = np.arange(2000, 3200, 40)
    forecasts = fit(x[:2000]).from_origins(x, origins, 2 * horizon)
    errors = np.abs(forecasts[:horizon] - x[origins + np.arange(horizon)[:, None]]) / x.std()
    assert exponent * (errors > 0.4).argmax(axis=0).mean() > least
    assert np.mean(np.isclose(forecasts[-1], np.median(x[:2000]))) > 0.95


@pytest.mark.parametrize("lag", [1, 6])
def test_a_map_driven_by_noise_is_forecast_nearly_as_well_as_by_its_equations(lag):
    x, rng = pr.generate("sine_ar", 6000, lag=lag), np.random.default_rng(0)
    origins = np.arange(4000, 5980, 2)
    paths = [np.repeat(x[origins - back, None], 200, axis=1) for back in range(lag, 0, -1)]
    for _ in range(12):
        paths.append(3 * np.sin(paths[-lag]) + rng.normal(size=paths[0].shape))
    actual = x[origins + np.arange(12)[:, None]]
    ours, ideal = fit(x[:4000]).from_origins(x, origins, 12), np.median(paths[lag:], axis=2)
    assert np.abs(ours - actual).mean(axis=1) == approx(np.abs(ideal - actual).mean(axis=1), rel=0.03)


def test_a_forecast_is_the_same_at_any_horizon_and_among_any_origins():
    x = pr.generate("henon", 400, noise=0.02)
    fitted, origins = fit(x[:300]), np.arange(300, 401)
    long = fitted.from_origins(x, origins, 30)
    assert fitted.from_origins(x, origins[7::9], 4) == approx(long[:4, 7::9])
    assert fitted.from_origins(x, origins, 1) == approx(long[:1])


def test_gaps_are_bridged_by_its_own_forecasts():
    x = pr.generate("henon", 1500)
    holed = np.where(np.random.default_rng(0).random(1500) < 0.15, np.nan, x)
    assert np.median(np.abs(fit(holed[:1300]).predict(holed, 1300, 1)[0] - x[1300:])) < 0.001


def test_a_series_that_leaves_its_range_is_not_followed_out():
    x = pr.generate("logistic", 600)
    forecasts = fit(x[:500]).predict(np.append(x, [1e9, -1e9, 0.5]), 598, 50)
    assert -0.1 < forecasts.min() < forecasts.max() < 1.1


@pytest.mark.parametrize("system", ["white_noise", "ar", "random_walk", "cosine"])
def test_without_a_nonlinear_map_it_is_the_autoregression(system):
    x = pr.generate(system, 1000)
    assert pr.backtest(x, "kernel_ridge").mase == pr.backtest(x, "ar").mase
