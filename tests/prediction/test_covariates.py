"""Known and past covariates, on series whose ideal forecast is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter

import predictability as pr

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")


def table(length, step="D", **columns):
    return pd.DataFrame({"ds": pd.date_range("2020-01-01", periods=length, freq=step), **columns})


def forecast(data, horizon, **options):
    return pr.predict(data.assign(y=data.y.where(data.index < len(data) - horizon)), horizon, **options)


@pytest.mark.parametrize(("step", "length"), [("h", 1500), ("D", 700), ("W", 150), ("MS", 100)])
def test_a_curved_effect_and_a_category(step, length):
    rng = np.random.default_rng(0)
    warmth, offer = rng.uniform(0, 30, length), rng.choice(["none", "leaflet", "half price"], length)
    truth = 200 + 6 * np.abs(warmth - 15) + pd.Series(offer).map({"none": 0, "leaflet": 20, "half price": 70})
    data = table(length, step, y=truth + rng.normal(0, 3, length), warmth=warmth, offer=offer)
    result = forecast(data, 12, known=["warmth", "offer"])
    assert np.abs(result.forecast - truth[-12:].to_numpy()).mean() < 3.5
    assert (result.high - result.low).mean() < 25


def test_effects_that_multiply_without_dates():
    rng = np.random.default_rng(0)
    price, t = rng.uniform(1, 3, 300), np.arange(300)
    truth = 1000 * price**-2 * (1 + 0.4 * np.sin(2 * np.pi * t / 12)) * 1.004**t
    data = pd.DataFrame({"t": t, "y": truth * rng.lognormal(0, 0.03, 300), "price": price})
    assert forecast(data, 12, known="price").forecast.to_numpy() == approx(truth[-12:], rel=0.1)


@pytest.mark.parametrize("model", ["ets", "theta", "seasonal_arima"])
def test_a_single_model_gets_the_effects_too(model):
    rng = np.random.default_rng(0)
    offer = rng.random(300) < 0.3
    data = table(300, y=50 + 40 * offer + rng.normal(size=300), offer=offer)
    assert forecast(data, 14, known="offer", models=model).forecast.to_numpy() == approx(50 + 40 * offer[-14:], abs=2)


def test_a_promotion_multiplies_intermittent_demand():
    rng = np.random.default_rng(0)
    offer = np.arange(1000) % 11 < 2
    rate = np.where(offer, 1.5, 0.15)
    result = forecast(table(1000, y=rng.poisson(rate), offer=offer), 22, known="offer")
    assert result["mean"].groupby(offer[-22:]).mean().to_numpy() == approx([0.15, 1.5], rel=0.4)


def test_a_shop_is_closed_when_its_column_says_so():
    rng = np.random.default_rng(0)
    is_open = np.append(rng.random(300) < 0.8, [False, True, False])
    result = forecast(table(303, y=is_open * rng.poisson(50, 303), open=is_open), 3, known="open")
    assert list(result.high == 0) == [True, False, True]


@pytest.mark.parametrize("kind", ["constant", "nearly constant", "far outside", "gaps", "new category"])
def test_no_covariate_makes_a_forecast_explode(kind):
    rng = np.random.default_rng(0)
    x = rng.normal(size=400)
    y = np.exp(4 + 0.2 * x + rng.normal(0, 0.05, 400))
    column = {
        "constant": np.append(np.full(390, 2.0), np.full(10, 1e6)),
        "nearly constant": np.append(2 + 1e-9 * x[:390], np.full(10, 3.0)),
        "far outside": np.append(x[:390], np.full(10, 1e9)),
        "gaps": np.append(np.where(rng.random(390) < 0.7, np.nan, x[:390]), x[390:]),
        "new category": np.append(np.where(x[:390] > 0, "a", "b"), ["c"] * 10),
    }[kind]
    result = forecast(table(400, y=y, x=column), 10, known="x")
    assert y.min() / 2 < result.forecast.min() <= result.high.max() < 3 * y.max()


@pytest.mark.parametrize("role", ["known", "past"])
def test_a_useless_covariate_costs_under_two_percent(role):
    rng, ratios = np.random.default_rng(0), []
    for persistence in (0, 0.9, 1) * 2:
        y, x = lfilter([1], [1, -0.6], rng.normal(size=500)), lfilter([1], [1, -persistence], rng.normal(size=500))
        options = {"values": "y", "horizon": 3, "models": "combination", "train_fraction": 0.6}
        rows = [pr.assess(table(500, y=y, x=x), **options, **named) for named in ({role: "x"}, {})]
        ratios.append(rows[0].mase_combination[0] / rows[1].mase_combination[0])
    assert np.mean(ratios) < 1.02


@pytest.mark.parametrize("shape", [lambda x: 3 * x, lambda x: 4 * np.abs(x)])
def test_a_past_covariate_tells_as_many_leads_as_its_lag(shape):
    rng = np.random.default_rng(0)
    upstream = rng.normal(size=1000)
    data = table(1000, y=20 + shape(np.roll(upstream, 3)) + rng.normal(0, 0.5, 1000), upstream=upstream)
    result = pr.predict(data[:995], 5, values="y", past="upstream")
    assert result.forecast[:3].to_numpy() == approx(20 + shape(upstream[992:995]), abs=0.7)
    widths = (result.high - result.low).to_numpy()
    assert widths[:3].max() < 2.5 < 5 < widths[3:].min()


def test_many_covariates():
    rng = np.random.default_rng(0)
    columns = {f"x{i}": rng.normal(size=400) for i in range(40)}
    truth = 5 * columns["x3"] - 3 * columns["x20"]
    result = forecast(table(400, y=truth + rng.normal(size=400), **columns), 10, known=list(columns))
    assert np.abs(result.forecast - truth[-10:]).mean() < 0.6


@pytest.mark.parametrize("length", [4, 6, 11, 25, 50])
def test_a_short_history_keeps_the_blend_at_any_horizon(length):
    rng = np.random.default_rng(0)
    walks = [
        table(length, y=rng.normal(size=length).cumsum(), x=rng.normal(size=length), unique_id=i) for i in range(10)
    ]
    assert set(pr.predict(pd.concat(walks), 100, past="x", jobs=1).model) == {"combination"}
