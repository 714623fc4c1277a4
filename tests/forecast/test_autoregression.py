import naive
import numpy as np
import pytest
from pytest import approx
from statsmodels.tsa.ar_model import AutoReg

import predictability as pr
from predictability.forecast.autoregression import fit_ar


@pytest.mark.parametrize("order", [1, 2, 7])
def test_agrees_with_statsmodels(order):
    x = 50 + pr.generate("arima", 500)
    theirs, ours = AutoReg(x, order).fit(), fit_ar(x, order=order)
    assert ours.coefficients == approx(theirs.params[1:], abs=1e-9)
    assert ours.one_step(x, order) == approx(theirs.fittedvalues)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_has_the_least_aicc(seed):
    x, rows = pr.generate("ma", 120, seed=seed), 90
    squares = np.array([naive.autoregression(x, order, first=30)[1] for order in range(31)])
    k = np.arange(31) + 2
    assert fit_ar(x).order == np.argmin(rows * np.log(squares / rows) + 2 * k * rows / (rows - k - 1))


@pytest.mark.parametrize("gaps", [0, 0.02])
def test_within_two_percent_of_the_least_error_on_a_seasonal_process(gaps):
    x = pr.generate("ar", 20_000, phi=0.8, lag=52)
    best = np.abs(x[18_000:] - 0.8 * x[18_000 - 52 : -52]).mean()
    x[:18_000][np.random.default_rng(0).random(18_000) < gaps] = np.nan
    assert np.abs(x[18_000:] - pr.backtest(x, "ar").forecast).mean() < 1.02 * best


def test_a_cosine_and_a_line_are_exact():
    assert pr.backtest(pr.generate("cosine", 500), "ar").mase < 1e-6
    assert pr.backtest(np.arange(100), "ar").mase < 1e-6


def test_a_long_twice_summed_series_keeps_its_digits():
    x = pr.generate("integrated_walk", 300_000)
    assert np.abs(x[270_000:] - pr.backtest(x, "ar").forecast).mean() == approx(np.sqrt(2 / np.pi), rel=0.02)


@pytest.mark.parametrize("order", [None, 60])
@pytest.mark.parametrize(("system", "step"), [("lorenz", 0.01), ("lorenz", 0.02), ("rossler", 0.05)])
def test_a_finely_sampled_flow_is_forecast_as_well_as_by_an_svd(system, step, order):
    for seed in range(6):
        x = pr.generate(system, 1_000, seed=seed, sampling_step=step)
        fit = fit_ar(x[:900], order=order)
        intercept, *weights = naive.autoregression(x[:900], fit.order)[0]
        exact = intercept + sum(weight * x[900 - lag : -lag] for lag, weight in enumerate(weights, 1))
        assert np.abs(x[900:] - fit.one_step(x, 900)).mean() < 3 * np.abs(x[900:] - exact).mean()
