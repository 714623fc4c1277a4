"""Which points are tested, which model is recommended, and how far ahead a series can be forecast."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter

import predictability as pr
from predictability.assessment.origins import plan_origins
from predictability.forecast import DEFAULT_MODELS, Fit
from predictability.series import Forecasts, Series

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")


def walk(n, seed=0):
    return np.random.default_rng(seed).normal(size=n).cumsum()


@pytest.mark.parametrize(
    ("n", "horizon", "fraction", "split", "refits"),
    [
        (1000, 1, None, 900, [900]),
        (60, 1, None, 48, [48]),
        (100, 12, None, 77, [77]),
        (15, 1, None, 8, [8, 13]),
        (30, 1, 0.9, 27, [27]),
        (30, 1, 0.3, 9, [9]),
        (20_000, 1, None, 18_000, [18_000]),
    ],
)
def test_the_split(n, horizon, fraction, split, refits):
    origins = plan_origins(Series("x", walk(n)), horizon, fraction)
    assert (origins.split, origins.refits) == (split, refits)
    assert (list(origins.test), origins.training.held_out.origins[-1]) == (list(range(split, n)), split - 1)


def test_a_long_horizon_thins_the_origins():
    origins = plan_origins(Series("x", walk(20_000)), 1680, None)
    assert 100 < len(origins.test) < 200
    assert (origins.test[0], origins.test[-1]) == (18_000, approx(20_000, abs=15))


@pytest.mark.parametrize(
    ("covered", "periods", "split", "refits"),
    [
        (50, (), 50, [50, 76, 115, 173]),
        (49, (), 120, [120]),
        (72, (24,), 72, [72, 109, 164]),
        (71, (24,), 120, [120]),
        (100, (52,), 100, [100, 151]),
        (197, (), 197, [197]),
    ],
)
def test_a_users_forecast_is_used_as_far_back_as_leaves_history(covered, periods, split, refits):
    column = np.where(np.arange(200) >= covered, 0.0, np.nan)
    origins = plan_origins(Series("x", walk(200), None, periods, {"mine": Forecasts.one_step(column)}), 1, None)
    assert (list(origins.test), origins.refits) == (list(range(split, 200)), refits)


def test_origins_whose_targets_are_unseen_or_too_far_are_left_out():
    x = walk(200)
    x[172] = np.nan
    given = Forecasts(np.array([100, 170, 171, 180, 190, 199]), np.array([1, 3, 3, 4, 3, 2]), np.zeros(6))
    series = Series("x", x, None, (), {"mine": given})
    assert list(plan_origins(series, 3, None).test) == [100, 171, 190]
    assert list(plan_origins(series, 3, 0.8).test) == [171, 190]


def test_the_held_out_errors_begin_after_a_launch():
    origins = plan_origins(Series("x", np.append(np.zeros(500), walk(500))), 1, None)
    assert origins.training.held_out.origins[0] == 800


def test_a_filled_forecast_column_is_judged_after_a_late_launch():
    sales = np.append(np.zeros(250), np.random.default_rng(0).poisson(30, 150))
    row = pr.assess(pd.DataFrame({"y": sales, "mine": 1.5 * 30 * (sales > 0)}), forecast="mine").iloc[0]
    assert (row.verdict, row.test_points) == ("can_improve", 60)


def test_a_table_of_cutoffs_is_scored_at_each_lead():
    history = pd.DataFrame(
        {"unique_id": "a", "ds": pd.date_range("2015", periods=80, freq="MS"), "y": np.arange(80.0) ** 1.5}
    )
    windows = pd.concat(
        history[cutoff + 1 : cutoff + 5].assign(cutoff=history.ds[cutoff], Last=history.y[cutoff], Late=history.y - 3)
        for cutoff in (70, 72, 75)
    )
    result = pr.assess(history, forecasts=windows, by_lead=True).set_index(["yours", "lead"])
    scale = history.y[70] / 70
    assert set(result.test_points) == {3}
    assert result.mase_yours["Last"].to_numpy() == approx(result.mase_random_walk["Last"])
    assert result.mase_yours["Late"].to_numpy() == approx([3 / scale] * 4)
    whole = pr.assess(history, forecasts=windows).set_index("yours")
    assert whole.test_points["Last"] == 12
    for column in ("mase_yours", "mase_floor", "mase_ets"):
        assert whole[column]["Last"] == approx(result[column]["Last"].mean())
    assert pr.assess(history, horizon=2, forecasts=windows).test_points[0] == 6


def test_errors_are_those_of_a_backtest():
    x = walk(400)
    row = pr.assess(x, horizon=5).iloc[0]
    for model in DEFAULT_MODELS:
        assert row[f"mase_{model}"] == approx(pr.backtest(x, model, horizon=5).mase)


def test_one_models_gaps_do_not_shrink_the_test():
    x = pr.generate("ar", 750)
    x[1:-1][np.random.default_rng(0).random(748) < 0.3] = np.nan
    row = pr.assess(x).iloc[0]
    assert (row.status, row.test_points) == ("ok", np.isfinite(x[675:]).sum())
    assert row.mase_random_walk == pr.backtest(x, "random_walk").mase


def test_a_word_too_long_for_the_series_is_said_to_be():
    row = pr.assess(walk(30), word_length=6).iloc[0]
    assert row.status == "partial"
    assert "too short for word length 6: 30 values cannot show its 720 patterns" in row.reason
    assert "word length" not in pr.assess(walk(240), word_length=5).reason[0]


def test_leads_that_cannot_be_tested_are_named():
    assert "too short to test leads beyond 20" in pr.assess(walk(40), horizon=30).reason[0]


def test_the_recommended_model_is_sound_after_leading_zeros():
    row = pr.assess(np.append(np.zeros(300), np.random.default_rng(0).poisson(3, 100))).iloc[0]
    assert max(row[f"mase_{model}"] for model in DEFAULT_MODELS) < 2 * row.mase_random_walk
    assert row.mase_recommended < row.mase_random_walk


def test_the_season_comes_from_the_dates_and_is_confirmed():
    rng, dates = np.random.default_rng(1), pd.date_range("2010", periods=96, freq="MS")
    season = np.tile(rng.normal(size=12), 8)
    table = pd.DataFrame({"seasonal": 3 * season, "plain": 0, "five": 9.0 * (np.arange(96) % 5)}, dates)
    table += rng.normal(size=table.shape)
    assert list(pr.assess(table).period) == approx([12, np.nan, np.nan], nan_ok=True)
    assert list(pr.assess(table.reset_index(drop=True)).period) == approx([12, np.nan, 5], nan_ok=True)
    assert list(pr.assess(table, period=[5, 10]).periods) == ["5 10"] * 3


def test_the_exponent_is_given_per_unit_of_time():
    row = pr.assess(pd.DataFrame({"t": 0.1 * np.arange(2000), "x": pr.generate("logistic", 2000)})).iloc[0]
    assert (row.lyapunov, row.lyapunov_per_time) == approx((np.log(2), 10 * np.log(2)), rel=0.05)


def test_the_blend_is_advised_unless_another_wins_decisively():
    rng = np.random.default_rng(0)
    e = rng.normal(size=600)
    usual = {"noise": e, "walk": e.cumsum(), "short": e[:30], "autoregression": lfilter([1], [1, -0.6], e)}
    assert set(pr.assess(usual, jobs=1).recommended) == {"combination"}
    assert pr.assess(rng.poisson(0.3, 300)).recommended[0] == "intermittent"
    assert pr.assess(pr.generate("henon", 600)).recommended[0] in ("local_linear", "kernel_ridge")


@pytest.mark.parametrize("system", ["ar", "logistic", "cosine"])
def test_the_advice_is_what_predict_does(system):
    x = pr.generate(system, 500, noise=0.02)
    row = pr.assess(x, 3, train_fraction=0.9).iloc[0]
    assert pr.predict(x[:450], 3).model[0] == row.recommended


def test_the_forecast_horizon_belongs_to_the_series():
    x = lfilter([1], [1, -0.8], np.random.default_rng(0).normal(size=240))
    table = pd.DataFrame({"ds": pd.date_range("2000", periods=240, freq="MS"), "y": x, "mine": np.roll(x, 1)})
    options = [
        {"values": "y"},
        {"values": "y", "horizon": 12},
        {"forecast": "mine"},
        {"values": "y", "models": "naive"},
    ]
    rows = pd.concat(pr.assess(table, **one) for one in options)
    assert len(rows[["forecast_horizon", "forecast_horizon_low"]].drop_duplicates()) == 1
    assert (rows.forecast_horizon_low <= 4).all() and not (rows.forecast_horizon_high < 4).any()


@dataclass
class PhaseMeans(Fit):
    means: np.ndarray

    def from_origins(self, x, origins, horizon):
        return self.means[(origins + np.arange(horizon)[:, None]) % 52]


def phase_means(train):
    phase = np.arange(len(train)) % 52
    return PhaseMeans(np.bincount(phase, train) / np.bincount(phase))


def test_a_model_with_many_parameters_is_recommended_only_where_they_are_real():
    rng = np.random.default_rng(0)
    plain = {seed: rng.normal(size=400) for seed in range(10)}
    assert "phase_means" not in set(pr.assess(plain, models=["naive", "ar", phase_means], jobs=1).recommended)
    seasonal = 2 * rng.normal(size=52)[np.arange(400) % 52] + plain[0]
    assert pr.assess(seasonal, models=["naive", "arima", phase_means]).recommended[0] == "phase_means"


@pytest.mark.parametrize(("phi", "steps"), [(0, 1), (0.6, 2), (0.8, 4), (0.9, 8), (0.97, 28)])
def test_the_forecast_horizon_of_an_autoregression(phi, steps):
    assert phi ** (2 * steps) <= 0.19 < (phi ** (2 * steps - 2))
    x = lfilter([1], [1, -phi], np.random.default_rng(3).normal(size=8000))
    row = pr.assess(pd.Series(x, pd.date_range("2020", periods=8000, freq="15min")), models="ar").iloc[0]
    assert row.forecast_horizon == approx(steps, rel=0.2)
    assert (row.forecast_horizon_time, row.forecast_horizon_reason) == (f"{15 * row.forecast_horizon} minutes", "")


def test_a_cycle_and_a_walk_have_no_forecast_horizon():
    result = pr.assess({"cycle": pr.generate("cosine", 500, noise=0.3), "walk": walk(500), "short": walk(19)})
    assert result.forecast_horizon.isna().all()
    assert list(result.forecast_horizon_reason) == [
        *["forecasts still beat the median at lead 50, the longest that can be tested"] * 2,
        "it takes 20 values that vary to tell",
    ]
