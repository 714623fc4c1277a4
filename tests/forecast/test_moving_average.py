import numpy as np
import pytest
from naive_arima import simulate, with_gaps
from scipy.signal import lfilter

from predictability import SeriesTooShort, backtest
from predictability.forecast.arima import fit_arima
from predictability.forecast.hannan_rissanen import hannan_rissanen
from predictability.forecast.moving_average import fit_ma


@pytest.mark.parametrize("ma", [[0.8], [-0.95], [1.5, 0.7], [-1.8, 0.81], [0.5, 0.4, 0.3], [0] * 11 + [0.7]])
def test_comes_within_two_percent_of_the_least_possible_error(ma):
    x, shocks = simulate(0, 4000, ma=ma, mean=5)
    result = backtest(x, "ma")
    assert result.fit.order >= len(ma)
    assert np.abs(result.actual - result.forecast).mean() < 1.02 * np.abs(shocks[result.split :]).mean()


def test_agrees_with_maximum_likelihood():
    x, _ = simulate(1, 3000, ma=[0.9, 0.5, 0.2])
    assert fit_ma(x, order=3).coefficients == pytest.approx(fit_arima(x, order=(0, 0, 3)).ma, abs=0.003)


def test_errors_are_the_series_passed_through_the_inverse_filter():
    x, _ = simulate(2, 200, ma=[0.6, 0.3], mean=2)
    fit = fit_ma(x, order=2)
    assert x - fit.one_step(x, 0) == pytest.approx(lfilter([1], [1, *fit.coefficients], x - fit.mean))


def test_a_process_that_cannot_be_inverted_gets_its_invertible_twin():
    assert fit_ma(simulate(3, 5000, ma=[2.0])[0], order=1).coefficients == pytest.approx([0.5], abs=0.04)


def test_forecasts_go_on_through_gaps():
    x = with_gaps(simulate(4, 4000, ma=[0.5])[0], 4, 0.05)
    result = backtest(x, "ma", order=1)
    assert np.isfinite(result.forecast).all()
    assert result.fit.coefficients == pytest.approx([0.5], abs=0.05)


@pytest.mark.parametrize("factor", [1e-6, 1e12])
def test_units_do_not_matter(factor):
    x, _ = simulate(5, 500, ma=[0.7, 0.2])
    assert backtest(x * factor, "ma").mase == pytest.approx(backtest(x, "ma").mase)


def test_a_constant_is_its_own_forecast():
    assert backtest([7] * 20, "ma").forecast == pytest.approx(7)


def test_an_order_too_high_for_the_series_is_refused():
    with pytest.raises(SeriesTooShort, match="needs 22 observed values"):
        fit_ma(np.arange(10.0), order=10)


@pytest.mark.parametrize("gaps", [0, 0.03])
def test_hannan_rissanen_recovers_an_arma_process(gaps):
    ar, ma = hannan_rissanen(with_gaps(simulate(6, 30_000, [0.6, -0.3], [0.5])[0], 6, gaps), 2, 1)
    assert [*ar, *ma] == pytest.approx([0.6, -0.3, 0.5], abs=0.06)
