import naive
import numpy as np
import pytest
from pytest import approx

import predictability as pr


@pytest.mark.parametrize("shrinkage", [0.001, 1])
def test_agrees_with_its_twin(shrinkage):
    x = pr.generate("henon", 300, noise=0.2)
    result = pr.backtest(x, "local_linear", lags=[1, 3], neighbours=40, shrinkage=shrinkage)
    linear = result.fit.base.one_step(x, 0)
    expected = [naive.local_linear(x, linear, t, [1, 3], 40, shrinkage) for t in range(270, 300)]
    assert result.forecast == approx(expected, abs=1e-6)


@pytest.mark.parametrize("lag", [1, 3, 6, 25])
def test_finds_the_lag_that_matters(lag):
    x = pr.generate("sine_ar", 5000, lag=lag)
    result = pr.backtest(x, "local_linear")
    assert result.fit.lags == (lag,)
    assert np.abs(x[4500:] - result.forecast).mean() < 1.04 * np.abs(x[4500:] - 3 * np.sin(x[4500 - lag : -lag])).mean()


def test_finds_lags_that_matter_only_together():
    x = np.random.default_rng(0).normal(0, 0.5, 4000)
    for t in range(5, len(x)):
        x[t] += np.tanh(2 * x[t - 2] * x[t - 5])
    assert {2, 5} <= set(pr.backtest(x, "local_linear").fit.lags)


@pytest.mark.parametrize("system", ["random_walk", "integrated_walk", "ma", "white_noise"])
def test_costs_little_on_linear_series(system):
    x = pr.generate(system, 5000)
    assert pr.backtest(x, "local_linear").mase < 1.02 * pr.backtest(x, "ar").mase


def test_beats_analogues_on_clean_chaos():
    x = pr.generate("lorenz", 5000)
    assert pr.backtest(x, "local_linear").mase < 0.1 * pr.backtest(x, "lma").mase
