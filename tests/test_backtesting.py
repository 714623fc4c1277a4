import math

import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.backtesting import Score, mean_errors, score, split_point
from predictability.forecast import MODELS, load_model

BUILT_IN = [model for model in MODELS if load_model(model).kind != "pretrained"]  # which has its own tests
every_model = pytest.mark.parametrize("model", BUILT_IN)


def test_mase_skips_gaps():
    assert pr.mase([5, np.nan, 7], [4, 5, 5], train=[1, 2, 4]) == 1.0
    assert pr.mase([5], [4], train=[1, 3, np.nan, 100, 102]) == 0.5


def test_mase_refuses_unequal_lengths():
    with pytest.raises(pr.PredictabilityError, match="equally long, got 2 and 1"):
        pr.mase([1, 2], [1], train=[1, 2])


def test_the_split_is_exact():
    assert [split_point(100, 0.57), split_point(10), split_point(19), split_point(100, np.float64(0.29))] == [
        57,
        9,
        17,
        29,
    ]


def test_scores_are_long_and_their_mean_weighs_each_lead_alike():
    actual, points = np.zeros((3, 2)), np.array([[True, True], [True, False], [False, False]])
    scores = score(actual, {"a": np.array([[1.0, -3], [6, 99], [99, 99]])}, points)
    assert scores == [Score("a", 1, 2.0, 2), Score("a", 2, 6.0, 1)]
    assert mean_errors(scores) == {"a": 4.0}


def test_mase_at_a_period():
    assert pr.mase([5], [8], train=[1, 10, 3, 14], period=2) == 1.0


def test_the_error_of_the_last_value_grows_with_the_lead():
    result = pr.backtest(np.arange(100), "random_walk", horizon=12)
    assert result.forecast.shape == result.actual.shape == (12, 10)
    assert result.mase_by_lead == approx([*range(1, 11), math.nan, math.nan], nan_ok=True)
    assert result.mase == 5.5


@pytest.mark.parametrize(
    ("model", "system", "options"),
    [
        ("ar", "arima", {}),
        ("ma", "ma", {"order": 3}),
        *(("arima", "arima", {"order": order}) for order in [(2, 0, 1), (1, 2, 2), (0, 0, 0)]),
        ("arima", "arima", {"order": (1, 1, 3), "constant": True}),
    ],
)
def test_a_linear_model_forecasts_as_if_its_own_forecasts_had_come_true(model, system, options):
    x = pr.generate(system, 200)
    x[[50, 185]] = np.nan
    result = pr.backtest(x, model, horizon=6, **options)
    for i in (0, 6, 19):
        path = x[: 180 + i]
        for _ in range(6):
            path = np.append(path, result.fit.one_step(np.append(path, 0), len(path)))
        assert result.forecast[:, i] == approx(path[-6:])


@pytest.mark.parametrize("model", ["lma", "local_linear"])
def test_neighbours_follow_a_map_for_several_steps(model):
    assert pr.backtest(pr.generate("logistic", 3000), model, horizon=4).mase_by_lead.max() < 0.02


class Halves:
    settings = {"factor": 0.5}  # noqa: RUF012

    def one_step(self, x, start):
        return x[start - 1 : -1] / 2


class HalvesAtAnyLead:
    n_parameters = 3

    def predict(self, x, start, horizon):
        return x[start - 1 : -1] / 2.0 ** np.arange(1, horizon + 1)[:, None]


@pytest.mark.parametrize("own", [lambda history: history[-1] / 2, Halves(), HalvesAtAnyLead()])
def test_users_models_of_one_step_are_iterated(own):
    result = pr.backtest([1, 1, 8, 16, 4], lambda train: own, 0.6, horizon=3)
    assert result.forecast.tolist() == [[4, 8], [2, 4], [1, 2]]


@every_model
@pytest.mark.parametrize(("rest", "blip"), [(0, 0), (0, 2), (50, 0)])
def test_no_model_explodes_after_a_constant_stretch(model, rest, blip):
    for seed in range(3):
        x = rest + np.append(np.zeros(300), np.random.default_rng(seed).poisson(3, 100))
        x[100] += blip
        result = pr.backtest(x, model, horizon=3)
        assert result.mase < 2 * pr.backtest(x, "random_walk", horizon=3).mase


def test_the_best_mase_of_white_noise_is_one_over_root_two():
    assert pr.backtest(pr.generate("white_noise", 200_000), "naive").mase == approx(2**-0.5, rel=0.015)


def test_baselines_use_observed_values():
    x = [1, 3, 8, np.nan, 4, 9]
    assert list(pr.backtest(x, "random_walk", 0.5).forecast) == [8, 8, 4]
    assert list(pr.backtest(x, "naive", 0.5).forecast) == [4, 4, 4]


@every_model
@pytest.mark.parametrize("refit_every", [None, 25])
@pytest.mark.parametrize(("system", "gaps"), [("lorenz", []), ("arima", [3, 200, 539, 555])])
def test_no_forecast_or_setting_depends_on_a_later_value(model, refit_every, system, gaps):
    x = pr.generate(system, 600, noise=0.02)
    x[gaps] = np.nan
    before = pr.backtest(x, model, horizon=5, refit_every=refit_every)
    for cut in (540, 571):
        changed = np.concatenate([x[:cut], 1e4 * np.random.default_rng(0).normal(size=600 - cut)])
        changed[cut + 2] = np.nan
        after = pr.backtest(changed, model, horizon=5, refit_every=refit_every)
        np.testing.assert_array_equal(after.forecast[:, : cut - 539], before.forecast[:, : cut - 539])
        assert after.fit.settings == before.fit.settings


@every_model
@pytest.mark.parametrize("scale", [1e-6, 1e12])
def test_units_do_not_matter_even_with_ties(model, scale):
    for x in (pr.generate("henon", 800, noise=0.05), np.random.default_rng(0).poisson(2, 800) * 1.0):
        assert pr.backtest(x * scale, model, horizon=5).mase_by_lead == approx(
            pr.backtest(x, model, horizon=5).mase_by_lead, rel=1e-5
        )


@pytest.mark.parametrize("model", [model for model in BUILT_IN if model != "local_linear"])
def test_a_constant_is_forecast_but_has_no_mase(model):
    result = pr.backtest([7] * 20, model)
    assert list(result.forecast) == [7, 7]
    assert math.isnan(result.mase)
    assert "never changes" in result.reason


def test_refitting_equals_fitting_on_all_earlier_values():
    x = pr.generate("ar", 200)
    refitted = pr.backtest(x, "ar", refit_every=10, order=2).forecast
    assert refitted[10:] == approx(pr.backtest(x, "ar", 0.95, order=2).forecast)
    assert refitted[10:] != approx(pr.backtest(x, "ar", order=2).forecast[10:])


@every_model
def test_input_is_left_alone_and_calls_repeat(model):
    x = pr.generate("sine_ar", 300)
    x[50] = np.nan
    kept = x.copy()
    np.testing.assert_array_equal(pr.backtest(x, model).forecast, pr.backtest(x, model).forecast)
    np.testing.assert_array_equal(x, kept)


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("naive", {"train_fraction": 1}, "train_fraction must lie strictly between 0 and 1"),
        ("prophet", {}, "model must be one of naive, random_walk"),
        ("lma", {"dimention": 3}, "no option 'dimention'; it takes dimension, delay, refit_every"),
        ("lma", {"dimension": 30, "delay": 9}, "needs 263 training values, got 90"),
        ("ar", {"refit_every": 0}, "refit_every must be a whole number from 1"),
        ("local_linear", {"shrinkage": -1}, "shrinkage must be 0 or more"),
    ],
)
def test_refusals(model, options, message):
    with pytest.raises(pr.PredictabilityError, match=message):
        pr.backtest(np.arange(100), model, **options)


def test_nothing_to_score_gives_no_mase():
    assert math.isnan(pr.mase([np.nan], [1], train=[1, 2]))
    result = pr.backtest([1, 2, 4, np.nan], "naive", 0.75)
    assert (result.split, math.isnan(result.mase)) == (3, True)
    assert result.reason == "MASE is undefined: no test value is both observed and forecast"
    assert pr.backtest([1, 2, 4, 5], "naive", 0.75).reason == ""


def test_a_refit_keeps_the_options():
    x = pr.generate("ar", 200)
    assert pr.backtest(x, "ar", refit_every=10, order=0).forecast[10:] == approx([x[:190].mean()] * 10)
