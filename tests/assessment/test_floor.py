"""The floor, on processes whose ideal forecast is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter

import predictability as pr
from predictability.assessment.floor import Reference, reference_forecast
from predictability.assessment.origins import plan_origins
from predictability.assessment.runs import Run
from predictability.series import Series

X = np.tile([1.0, -1], 50)
ORIGINS = plan_origins(Series("x", X), 1, 0.8, ())
EARLIER = ORIGINS.training.held_out.origins


def run(forecasts, n_parameters=0, local_variance=0.0, medians=None):
    """From its forecast of each value."""
    errors = (X - forecasts)[None, EARLIER]
    return Run("linear", {}, n_parameters, local_variance, errors, forecasts[None, 80:], None, medians)


def reference(runs, x=X, squared=False):
    return reference_forecast(plan_origins(Series("x", x), 1, 0.8, ()), runs, squared)


@pytest.mark.parametrize(
    ("traits", "estimation"), [({}, 0), ({"n_parameters": 21}, 0.21), ({"local_variance": 0.44}, 0.44)]
)
def test_what_estimation_adds_is_taken_out(traits, estimation):
    found = reference({"zero": run(0 * X, **traits)})
    assert found.loss == approx(np.ones((1, 20)))
    assert found.floor == approx(found.loss / np.sqrt(1 + estimation))
    assert reference({"zero": run(0 * X, **traits)}, squared=True).floor == approx(found.loss / (1 + estimation))


def test_a_spike_stays_whole():
    x = X.copy()
    x[90] = 601
    found = reference({"zero": run(0 * X, n_parameters=21)}, x=x)
    assert found.floor[0, 10] == approx(601 - 3 * 31 * (1 - 1 / 1.1))  # all but three mean errors


@pytest.mark.parametrize(("name", "nats"), [("worse", 0), ("combination", 3)])
def test_weights_are_likelihoods_at_the_other_points(name, nats):
    runs = {name: run(-0.02 * X), "better": run(0 * X)}
    odds = np.exp(nats) / 1.02 ** (len(EARLIER) + 19)
    error = np.full((1, 20), 1 + 0.02 * odds / (1 + odds))
    assert reference(runs).loss == approx(error)
    assert reference(runs, squared=True).loss == approx(error**2)  # Gaussian likelihoods happen to give the same


def test_one_lucky_forecast_does_not_earn_its_own_weight():
    lucky = np.where(np.arange(100) == 90, X, 0)
    assert reference({"plain": run(0 * X), "lucky": run(lucky)}).loss[0, 10] == approx(0.5)


def test_medians_serve_absolute_error_and_means_squared_error():
    runs = {"skewed": run(0 * X, medians=run(0.5 * X))}
    assert (reference(runs).loss.mean(), reference(runs, squared=True).loss.mean()) == approx((0.5, 1))


def test_the_interval_by_hand():
    ones = np.ones((2, 24))
    found = Reference(False, ones, ones, 2 * ones, np.array([0.04, 0.12]), np.ones(2), np.arange(24))
    below, above = 2 * np.sqrt(np.pi / 2 * np.array([0.08 + 0.06, 0.08]) / (25 / 1.5))
    floor = found.floor_on(ones / 48, achieved=9)
    assert (floor.error, floor.low, floor.high) == approx((2, 2 * np.exp(-below - 0.04), 2 * np.exp(above)))
    assert found.floor_on(ones / 48, achieved=1).low == 1


def test_the_floor_at_each_lead_is_the_ideal_error_and_its_interval_holds_it():
    rng, held, biases, widths = np.random.default_rng(0), [], [], []
    for phi in rng.uniform(0.3, 0.9, 12):
        x = lfilter([1], [1, -phi], rng.normal(size=600))
        found = pr.assess(x, horizon=4, by_lead=True, models=["ar"])
        ideal = [np.abs(x[539 + h :] - phi**h * x[539:-h]).mean() for h in range(1, 5)]
        ideal /= np.abs(np.diff(x[:540])).mean()
        held += list((found.mase_floor_low <= ideal) & (ideal <= found.mase_floor_high))
        biases += list(found.mase_floor / ideal - 1)
        widths += list(found.mase_floor_high / found.mase_floor_low)
    assert np.mean(held) >= 0.9
    assert max(widths[::4]) < 1.4  # at lead 1
    assert max(widths) < 1.6  # the 60 points of lead 4 are worth only 15 independent ones
    assert np.median(np.abs(biases)) < 0.02


def test_many_parameters_do_not_raise_the_floor():
    rng, ratios = np.random.default_rng(0), []
    for _ in range(12):
        noise = rng.normal(size=300)
        x = 5 * rng.normal(size=52)[np.arange(300) % 52] + noise
        row = pr.assess(x, period=52, models="theta", train_fraction=0.7).iloc[0]
        ideal = np.abs(noise[210:]).mean() / np.abs(np.diff(x[:210])).mean()
        ratios.append([row.mase_floor / ideal, row.mase_theta / ideal])
    floor, best_model = np.mean(ratios, axis=0)
    assert floor == approx(1, abs=0.04)
    assert best_model > 1.1


def judged(y, forecast, tested=40, step="MS", **options):
    table = pd.DataFrame({"ds": pd.date_range("2000", periods=len(y), freq=step), "y": y, "mine": forecast * 1.0})
    table.loc[: len(y) - tested - 1, "mine"] = np.nan
    return pr.assess(table, forecast="mine", **options).iloc[0]


T = np.arange(240)


def ideal_forecasts(rng):
    growth = 100 * 1.07 ** (T / 12) * (1 + 0.3 * np.sin(2 * np.pi * T / 12))
    prices = 100 * np.exp(np.cumsum(rng.normal(0.01, 0.05, 240)))
    week = 100 + 20 * np.sin(2 * np.pi * T / 7)
    yield "growth", growth * rng.lognormal(0, 0.05, 240), growth, "MS"
    yield "prices", prices, np.roll(prices, 1), "D"
    for spike in (100, 220):
        yield f"spike at {spike}", (week + rng.normal(0, 3, 240)) * np.where(spike == T, 10, 1), week, "D"
    yield "zeros", rng.poisson(0.22, 240), np.full(240, 0.22), "D"


def test_the_ideal_forecast_has_no_headroom():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {"kind": kind, **judged(y, ideal, step=step)} for _ in range(5) for kind, y, ideal, step in ideal_forecasts(rng)
    )
    assert rows.groupby("kind").headroom.median().max() < 0.06
    assert (rows.verdict == "can_improve").sum() <= 1
    smooth = rows[rows.kind != "zeros"]
    assert (smooth.mase_floor / smooth.mase_yours).groupby(smooth.kind).median().to_numpy() == approx(1, abs=0.08)
    assert rows[rows.kind == "spike at 220"].notes.str.fullmatch(r"a spike of 1\d\d\d.\d+ at 2000-08-08").all()


@pytest.mark.parametrize("tested", [40, 400])
def test_a_series_that_has_stopped_has_a_floor_of_zero(tested):
    y = np.append(np.random.default_rng(0).poisson(20, 200), np.zeros(200))
    row = judged(y, np.ones(400), tested, step="D")
    assert (row.mase_floor, row.headroom, row.verdict) == (approx(0, abs=1e-6), approx(1), "can_improve")


def test_the_floor_does_not_depend_on_the_users_forecast():
    y = np.random.default_rng(0).normal(size=240).cumsum()
    rows = [judged(y, forecast) for forecast in (y, np.roll(y, 1), y * 0)]
    assert len({(row.mase_floor, row.mase_floor_low, row.mase_floor_high, row.recommended) for row in rows}) == 1
    assert (rows[0].verdict, rows[0].notes) == (
        "cannot_tell",
        "mine is so near the actual values that it may have seen them",
    )


def test_an_own_model_sets_the_floor_and_is_recommended():
    def exact(train):
        return lambda history: (history[-1] * 1103 + history[-2] * 17 + 7) % 1009

    x = [1.0, 2.0]
    for _ in range(300):
        x.append(exact(None)(x))
    row = pr.assess(x, models=["naive", "ma", exact]).iloc[0]
    assert (row.recommended, row.mase_exact, row.mase_floor) == ("exact", 0, 0)
    assert pr.assess(x, models=["naive", "ma"]).mase_floor[0] > 0.5


MAPS = {
    "logistic": (0.02, lambda x: 3.7 * np.clip(x, 0, 1) * (1 - np.clip(x, 0, 1))),
    "Ricker": (0.1, lambda x: x + 2.8 * (1 - np.exp(x))),
    "sine": (0.3, lambda x: 2 * np.sin(1.5 * x)),
}


@pytest.mark.parametrize("length", [500, 3000])
@pytest.mark.parametrize("name", MAPS)
def test_the_floor_of_a_map_driven_by_noise_is_that_noise(name, length):
    (size, rule), ratios = MAPS[name], []
    for seed in range(3):
        noise = np.random.default_rng(seed).normal(0, size, length)
        x, split = noise + 0.3, length * 9 // 10
        for t in range(1, length):
            x[t] = rule(x[t - 1]) + noise[t]
        ratios.append(pr.assess(x).mase_floor[0] * np.abs(np.diff(x[:split])).mean() / np.abs(noise[split:]).mean())
    assert np.mean(ratios) == approx(1, abs=0.05)
