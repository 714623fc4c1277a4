import math
import subprocess
import sys
import tracemalloc

import naive_arima as naive
import numpy as np
import pytest
from naive_arima import R_RESULTS, simulate
from statsmodels.tsa.arima.model import ARIMA
from statsmodels.tsa.holtwinters import SimpleExpSmoothing

from predictability import PredictabilityError, SeriesTooShort, auto_arima, backtest, generate
from predictability.forecast.arima import fit_arima
from predictability.forecast.arima.differencing import kpss_statistic


@pytest.mark.parametrize("name", R_RESULTS)
def test_the_search_retraces_r(name):
    x, r = np.array(R_RESULTS[name]["values"], dtype=float), R_RESULTS[name]["auto_arima"]
    result = backtest(x, "arima")
    fit = result.fit
    assert kpss_statistic(fit.train) == pytest.approx(r["kpss"])
    assert [[c.order[0], c.order[2], c.constant] for c in fit.candidates] == r["tried"]
    assert list(fit.order) == r["order"]
    assert fit.aicc == pytest.approx(r["aicc"], abs=0.02)
    # R gives the unknown first level a variance of 1e6, and counts the first value as a residual.
    first = x[0] ** 2 / 1e6 / (len(fit.train) - 1 - len(fit.coefficients)) if fit.order[1] == 1 else 0
    assert fit.sigma2 + first == pytest.approx(r["sigma2"], rel=0.002)
    assert result.mase == pytest.approx(r["mase"], rel=0.002)


@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize(
    ("ar", "d", "ma", "length"),
    [([0.6, -0.3], 0, [0.5], 120), ([], 1, [-0.7, 0.2], 300), ([0.5], 2, [0.4], 90), ([0.8], 0, [-0.4], 1500)],
)
def test_likelihood_and_forecasts_match_statsmodels(ar, d, ma, length, gaps):
    x = naive.with_gaps(simulate(1, length, ar, ma, d, mean=0.4 * (d < 2))[0], 1, gaps)
    fit = fit_arima(x, order=(len(ar), d, len(ma)), constant=d < 2)
    parameters = np.array([*[fit.constant] * (d < 2), *fit.ar, *fit.ma, np.nanmean(fit.residuals() ** 2)])
    model = ARIMA(x, order=fit.order, trend=("c", "t", "n")[d])
    theirs = model.filter(parameters, cov_type="none")
    assert fit.loglik == pytest.approx(theirs.llf, abs=0.002)
    assert fit.one_step(x, 20) == pytest.approx(theirs.fittedvalues[20:], abs=1e-4)
    assert fit.forecast(5) == pytest.approx(theirs.forecast(5), abs=1e-4)
    low, high = fit.forecast_interval(5, 0.8)
    reach = 1.2815516 * theirs.get_forecast(5).se_mean * fit.sigma / math.sqrt(parameters[-1])
    assert (high - low) / 2 == pytest.approx(reach, rel=1e-4)
    for step in 0.005 * np.vstack([np.eye(len(parameters)), -np.eye(len(parameters))]):
        assert model.loglike(parameters + step) < theirs.llf


@pytest.mark.parametrize("factor", [1e-200, 1e-6, 1e12, -1.0])
@pytest.mark.parametrize("seed", range(6))
def test_units_change_neither_order_nor_error(seed, factor):
    x, _ = simulate(seed, (120, 900)[seed % 2], [0.6, -0.3], [0.5], d=seed % 3, mean=0.2)
    x = naive.with_gaps(x, seed, 0.05 * (seed > 2))
    plain, scaled = backtest(x, "arima"), backtest(x * factor, "arima")
    assert scaled.fit.order == plain.fit.order
    # Levels with gaps cannot be put on a grid, so their rounding moves the optimiser within its tolerance.
    assert scaled.mase == pytest.approx(plain.mase, rel=1e-5 if seed > 3 else 1e-8)


@pytest.mark.parametrize("d", [0, 1])
def test_an_offset_moves_only_the_level(d):
    x, _ = simulate(3, 400, [0.4], [0.5], d)
    near, far = auto_arima(x + 100), auto_arima(x + 1e9)
    assert far.order == near.order
    assert far.forecast(3) - 1e9 == pytest.approx(near.forecast(3) - 100, abs=1e-4)


@pytest.mark.parametrize(
    ("x", "order", "following"),
    [
        ([7] * 20, (0, 0, 0), [7, 7]),
        ([0] * 20, (0, 0, 0), [0, 0]),
        ([5], (0, 0, 0), [5, 5]),
        (range(1, 13), (0, 1, 0), [13, 14]),
        (np.arange(1, 13) * 1e-6, (0, 1, 0), [13e-6, 14e-6]),
        ([1, 2, 3, np.nan, np.nan, 6, 7, 8, 9, 10, 11, np.nan], (0, 1, 0), [13, 14]),
        (np.arange(30) ** 2, (0, 2, 0), [898, 955]),  # the last step, 57, goes on: d = 2 has no constant
    ],
)
def test_series_without_noise(x, order, following):
    fit = auto_arima(x)
    assert fit.order == order
    assert fit.forecast(2) == pytest.approx(following)


@pytest.mark.parametrize("seed", range(40))
def test_any_short_or_gappy_series_gets_a_finite_forecast(seed):
    rng = np.random.default_rng(seed)
    length = rng.choice([2, 3, 4, 5, 8, 12, 30])
    x = (rng.normal(size=length), rng.poisson(0.5, length) * 1.0, simulate(seed, length, d=2)[0])[seed % 3]
    x[1:][rng.random(length - 1) < rng.choice([0, 0.3, 0.7])] = np.nan
    assert np.isfinite(auto_arima(x).forecast_interval(3)).all()


def test_gaps_that_leave_few_usable_values_limit_the_order():
    x, _ = simulate(0, 64, d=2, mean=1)
    x[1:60:2] = np.nan  # the slope is first known four values from the end
    fit = auto_arima(x)
    assert fit.order == (0, 2, 0)
    assert fit.forecast(1) == pytest.approx(2 * x[-1] - x[-2])


def test_a_walk_observed_every_other_step_is_still_a_walk():
    x, _ = simulate(0, 600, d=1)
    x[1::2] = np.nan
    fit = fit_arima(x, order=(0, 1, 0))
    assert fit.one_step(x, 2)[::2] == pytest.approx(x[:-2:2])
    assert fit.sigma == pytest.approx(1, abs=0.1)
    assert auto_arima(x).order[1] == 1


@pytest.mark.parametrize("model", ["arima", "ma"])
@pytest.mark.parametrize("d", [0, 1, 2])
def test_no_forecast_depends_on_a_later_value(model, d):
    x = naive.with_gaps(simulate(d, 300, [0.5], [0.4], d)[0], d, 0.05)
    changed = np.concatenate([x[:285], 1e6 * np.ones(15)])
    before, after = (backtest(values, model).forecast for values in (x, changed))
    assert np.array_equal(before[:16], after[:16])
    assert not np.array_equal(before[16:], after[16:])


def test_a_fit_keeps_its_own_copy_of_the_series():
    x, _ = simulate(0, 100, [0.5])
    fit = auto_arima(x)
    before = fit.forecast(2)
    x[:] = 0
    assert np.array_equal(fit.forecast(2), before)


def test_the_search_rejects_the_exact_model_of_a_cosine_and_a_given_order_keeps_it():
    x = generate("cosine", 12_000)
    searched = backtest(x, "arima")
    assert any(c.order == (2, 0, 0) and "AR root" in c.rejected for c in searched.fit.candidates)
    assert 0.5 < searched.mase < 1
    assert backtest(x, "arima", order=(2, 0, 0)).mase < 1e-4


def test_a_million_values_give_the_true_model_in_linear_memory():
    x, _ = simulate(0, 1_000_000, [0.5], [0.4])
    auto_arima(x[:1000])
    tracemalloc.start()
    fit = auto_arima(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20 * x.nbytes
    assert fit.sigma == pytest.approx(1, abs=0.003)
    assert fit.forecast(1) == pytest.approx(fit_arima(x, order=(1, 0, 1)).forecast(1), abs=0.02)


@pytest.mark.parametrize(("ar", "d", "ma"), [([0.7], 0, [0.3]), ([], 1, [-0.5]), ([0.4], 2, [])])
def test_intervals_cover_as_often_as_they_claim(ar, d, ma):
    inside = []
    for seed in range(500):
        x, _ = simulate(seed, 408, ar, ma, d)
        fit = fit_arima(x[:400], order=(len(ar), d, len(ma)))
        limits = [fit.forecast_interval(8, level) for level in (0.8, 0.95)]
        inside.append([(low < x[400:]) & (x[400:] < high) for low, high in limits])
    for level, coverage in zip((0.8, 0.95), np.mean(inside, axis=0), strict=True):
        assert coverage == pytest.approx(level, abs=3.5 * math.sqrt(level * (1 - level) / 500))


def test_arima_010_is_a_random_walk_with_drift():
    x, _ = simulate(0, 200, d=1, mean=0.3)
    drift = (x[-1] - x[0]) / 199
    assert fit_arima(x, order=(0, 1, 0), constant=True).forecast(4) == pytest.approx(x[-1] + drift * np.arange(1, 5))
    assert fit_arima(x, order=(0, 1, 0)).forecast(4) == pytest.approx(x[-1])


def test_arima_011_is_simple_exponential_smoothing():
    x, _ = simulate(0, 500, ma=[-0.6], d=1)
    fit = fit_arima(x, order=(0, 1, 1))
    smoother = SimpleExpSmoothing(x, initialization_method="known", initial_level=x[0])
    smoothed = smoother.fit(smoothing_level=1 + fit.ma[0], optimized=False)
    assert fit.one_step(x, 100) == pytest.approx(smoothed.fittedvalues[100:], abs=1e-9)


def test_arima_100_is_a_sampled_ornstein_uhlenbeck_process():
    rate, mean, step = 0.7, 3.0, 0.005
    fine, _ = simulate(0, 2_000_000, [1 - rate * step])  # Euler's steps of dx = rate (mean - x) dt + dW
    fit = fit_arima(mean + math.sqrt(step) * fine[::200], order=(1, 0, 0))
    assert fit.ar[0] == pytest.approx(math.exp(-rate), abs=0.025)
    assert fit.constant == pytest.approx(mean, abs=0.05)
    assert fit.sigma2 == pytest.approx((1 - math.exp(-2 * rate)) / (2 * rate), rel=0.04)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"order": (6, 0, 0)}, "p must be a whole number from 0 to 5"),
        ({"order": (0, 3, 0)}, "d must be a whole number from 0 to 2"),
        ({"order": "111"}, "three whole numbers"),
        ({"order": 2}, "three whole numbers"),
        ({"order": (0, 2, 1), "constant": True}, "needs d of 0 or 1"),
        ({"constant": True}, "needs an order"),
        ({"order": (5, 1, 5)}, "needs 14 observed values, got 12"),
    ],
)
def test_refusals_say_what_is_allowed(options, message):
    with pytest.raises(PredictabilityError, match=message):
        fit_arima(simulate(0, 12)[0], **options)


def test_a_series_of_gaps_is_too_short():
    with pytest.raises(SeriesTooShort):
        auto_arima([np.nan] * 5)


def test_the_search_loads_no_heavy_library():
    program = "import sys, predictability as pr; pr.auto_arima([1, 3, 2, 5, 4, 4, 6, 1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert "predictability.forecast.arima" in loaded
    assert not {"pandas", "statsmodels", "scipy.stats", "scipy.optimize", "matplotlib"} & set(loaded)
