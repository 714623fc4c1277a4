import naive
import numpy as np
import pytest

import predictability as pr


@pytest.mark.parametrize(("dimension", "delay"), [(1, 1), (3, 2), (5, 4)])
def test_agrees_with_its_twin_through_gaps(dimension, delay):
    x = pr.generate("lorenz", 400, noise=0.1)
    x[[20, 200, 370]] = np.nan
    forecast = pr.backtest(x, "lma", dimension=dimension, delay=delay).forecast
    np.testing.assert_array_equal(forecast, naive.analogues(x, 360, dimension, delay))


def test_a_repeating_series_is_forecast_exactly():
    assert pr.backtest([1, 2, 3, 4] * 250, "lma").mase == 0


def test_test_values_join_the_library():
    x = np.concatenate([np.random.default_rng(0).random(90), [10, 20] * 5])
    assert list(pr.backtest(x, "lma", dimension=1).forecast[3:]) == list(x[93:])


@pytest.mark.parametrize("system", ["logistic", "henon", "lorenz", "rossler"])
def test_chaos_is_forecast_without_settings(system):
    assert pr.backtest(pr.generate(system), "lma").mase < 0.1
