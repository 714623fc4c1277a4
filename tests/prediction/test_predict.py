import numpy as np
import pandas as pd
import pytest
from pytest import approx

import predictability as pr
from predictability.forecast import DEFAULT_MODELS

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")
T = np.arange(156)
SEASON = 1 + 0.3 * np.sin(2 * np.pi * T / 12)


def monthly(values):
    return pd.Series(values, pd.date_range("2010-01-31", periods=len(values), freq="ME"), name="sales")


def test_a_forecast_has_the_next_dates():
    result = pr.predict(monthly((100 * SEASON)[:48]), 3)
    assert list(result) == ["series", "time", "lead", "forecast", "mean", "low", "high", "model", "reason", "notes"]
    assert [str(time.date()) for time in result.time] == ["2014-01-31", "2014-02-28", "2014-03-31"]
    assert (list(result.series), list(result.lead)) == (["sales"] * 3, [1, 2, 3])
    for column in ("forecast", "mean", "low", "high"):
        assert result[column].to_numpy() == approx(100 * SEASON[48:51], rel=1e-4)


def test_years_and_positions_run_on():
    assert list(pr.predict(pd.DataFrame({"year": range(1990, 2010), "y": 3.0 + np.arange(20)}), 2).time) == [2010, 2011]
    result = pr.predict(2.0 * np.arange(30), 2)
    assert (list(result.time), list(result.forecast)) == ([30, 31], approx([60, 62]))


def untidy(kind, rng):
    """A history of 144 months, and the median of the 12 after it."""
    truth = {
        "growth": 100 * 1.1 ** (T / 12) * SEASON,
        "shift": 100 * SEASON * np.where(T > 135, 1.8, 1),
        "launch": 100 * SEASON * (T > 90),
    }.get(kind, 100 * SEASON)
    x = (truth * rng.lognormal(0, 0.03, len(T)))[:144]
    if kind == "spikes":
        x[[40, 101, 143]] *= 10
    if kind == "gaps":
        x[1:-1][rng.random(142) < 0.25] = np.nan
    return x, truth[144:]


@pytest.mark.parametrize("kind", ["growth", "shift", "launch", "spikes", "gaps"])
def test_what_real_series_do(kind):
    for seed in range(3):
        x, truth = untidy(kind, np.random.default_rng(seed))
        result = pr.predict(monthly(x), 12)
        assert np.abs(result.forecast / truth - 1).mean() < (0.08 if kind == "shift" else 0.04)


@pytest.mark.parametrize("model", DEFAULT_MODELS)
def test_a_fading_count_is_never_forecast_below_zero(model):
    x = np.random.default_rng(0).poisson(np.linspace(200, 2, 150))
    assert (pr.predict(x, 24, models=model)[["forecast", "mean", "low"]] >= 0).all(axis=None)


def test_fourteen_values_are_enough():
    rng = np.random.default_rng(0)
    result = pr.predict({seed: 50 + 2 * np.arange(14) + rng.normal(size=14) for seed in range(10)}, 6)
    assert np.abs(result.forecast - (76 + 2 * result.lead)).mean() < 2.5


def test_the_interval_of_a_walk_widens_as_the_root_of_the_lead():
    result = pr.predict(np.random.default_rng(1).normal(size=3000).cumsum(), 16)
    assert ((result.high - result.low) / 2).to_numpy() == approx(1.645 * np.sqrt(result.lead), rel=0.12)


def test_the_median_and_the_mean_of_skewed_values_differ():
    rng = np.random.default_rng(0)
    result = pr.predict({"skewed": rng.exponential(size=3000), "sparse": rng.poisson(0.3, 3000)}, 1)
    assert list(result.forecast) == approx([np.log(2), 0], abs=0.06)
    assert list(result["mean"]) == approx([1, 0.3], abs=0.07)
    assert list(result.high) == approx([3, 1], rel=0.1)


def test_a_series_that_fails_gets_a_reason_and_costs_no_other():
    result = pr.predict({"short": [1.0, 2.0], "fine": np.arange(30.0)}, 2)
    assert result.forecast.isna().tolist() == [True, True, False, False]
    assert result.reason.tolist() == ["too short: a forecast needs 3 observed values, got 2"] * 2 + [""] * 2


def test_an_own_model_is_used_where_it_is_best_and_passed_over_where_it_fails():
    def logistic(train):
        return lambda history: 4 * history[-1] * (1 - history[-1])

    def broken(train):
        raise RuntimeError("no")

    x = pr.generate("logistic", 300)
    result = pr.predict(x[:-3], 3, models=["combination", broken, logistic])
    assert (set(result.model), list(result.forecast)) == ({"logistic"}, approx(x[-3:], abs=1e-6))
    assert pr.predict(x, 1, models=broken).reason[0] == "broken: RuntimeError: no"


def test_a_given_period_overrides_the_dates():
    x = monthly(np.tile([1.0, 5, 2, 9, 4], 12))
    assert list(pr.predict(x, 5, period=5, models="seasonal_naive").forecast) == [1, 5, 2, 9, 4]
    assert list(pr.predict(x, 2, period=1, models="seasonal_naive").forecast) == [4, 4]


@pytest.mark.parametrize(
    "option", [{"horizon": 0}, {"horizon": 10**6}, {"level": 90}, {"period": 0}, {"models": []}, {"models": "prophet"}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(pr.PredictabilityError, match=f"{next(iter(option)).rstrip('s')}s? must"):
        pr.predict(np.arange(30), **{"horizon": 1} | option)


def test_noisy_chaos_is_followed_at_first_however_long_the_horizon():
    x = pr.generate("rossler", 3300)
    noisy = x[:3000] + np.random.default_rng(0).normal(0, 0.01 * x.std(), 3000)
    result = pr.predict(noisy, 300, models=["naive", "combination", "kernel_ridge"])
    assert set(result.model) == {"kernel_ridge"}
    assert np.abs(result.forecast - x[3000:])[:40].max() < 0.4 * x.std()


def test_the_mean_of_a_few_wild_values_does_not_explode():
    rng = np.random.default_rng(0)
    series = {seed: rng.lognormal(0, 3, 4) for seed in range(20)}
    result = pr.predict(series, 40, jobs=1)
    assert (result["mean"] <= result.forecast + 1.001 * result.series.map(lambda name: series[int(name)].max())).all()


@pytest.mark.parametrize(("system", "length", "horizon"), [("rossler", 2000, 100), ("mackey_glass", 1500, 60)])
def test_a_smooth_flow_gets_its_map_though_its_errors_persist(system, length, horizon):
    for seed in range(2):
        x = pr.generate(system, length + horizon, seed=seed, noise=0.01)
        result = pr.predict(x[:length], horizon)
        assert result.model[0] == "kernel_ridge"
        assert np.abs(result.forecast - x[length:]).mean() < 0.2 * x.std()
