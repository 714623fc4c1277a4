import math

import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.assessment.structure.whiteness import is_uncorrelated, reverts_to_its_mean
from predictability.backtesting import mase_scale
from predictability.forecast import DEFAULT_MODELS
from predictability.systems import SYSTEMS, random_stream, realise

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")


def row(x, forecast=None, **options):
    data = {"x": x} if forecast is None else {"x": x, "mine": forecast}
    return pr.assess(data, forecast=None if forecast is None else "mine", **options).to_dict("records")[0]


@pytest.mark.parametrize(
    ("system", "parameters", "noise", "models"),
    [
        ("white_noise", {}, 0, {"combination"}),
        ("random_walk", {}, 0, {"combination"}),
        ("integrated_walk", {}, 0, {"combination"}),
        ("ar", {"phi": 0.95}, 0, {"combination"}),
        ("ar", {"phi": 1.8, "phi2": -0.97}, 0, {"combination"}),
        ("ar", {"lag": 12}, 0, {"combination"}),
        ("ma", {}, 0, {"combination"}),
        ("cosine", {}, 1, {"combination"}),
        ("tones", {"harmonics": 20}, 0.1, {"combination"}),
        ("quasi_periodic", {}, 0.3, {"combination"}),
        ("threshold_ar", {"lag": 6}, 0, {"local_linear", "kernel_ridge"}),
        ("sine_ar", {"lag": 3}, 0, {"local_linear", "kernel_ridge"}),
    ],
)
def test_structure_floor_and_advice_where_the_truth_is_known(system, parameters, noise, models):
    series = realise(SYSTEMS[system], 5000, random_stream(11), parameters, noise)
    found, floor = row(series.values), series.least_error / mase_scale(series.values[:4500])
    assert (found["status"], found["structure"]) == ("ok", series.structure)
    assert found["mase_floor"] == approx(floor, rel=0.04)
    assert found["mase_floor_low"] < found["mase_floor"] < found["mase_floor_high"]
    assert found["recommended"] in models
    assert found["mase_recommended"] < 1.07 * floor
    assert math.isnan(found["lyapunov"]) or series.structure in ("periodic", "nonlinear")


@pytest.mark.parametrize(("system", "parameters"), [("logistic", {}), ("logistic", {"r": 3.6}), ("lorenz", {})])
def test_chaos(system, parameters):
    found = row(pr.generate(system, 5000, **parameters))
    assert found["structure"] == "chaotic"
    assert found["lyapunov"] > 0
    assert found["mase_floor"] < 0.01


def test_settled_logistic_orbits():
    fixed, cycle = row(pr.generate("logistic", 500, r=2.9)), row(pr.generate("logistic", 500, r=3.3), word_length=4)
    assert (fixed["structure"], fixed["wpe"]) == ("constant", 0)
    assert (cycle["structure"], cycle["wpe"]) == ("periodic", approx(0.218, abs=5e-4))


def test_a_repeating_series():
    found = row([1, 2, 3, 4] * 250)
    assert (found["structure"], found["mase_lma"]) == ("periodic", 0)
    assert found["cycle_period"] == approx(4, abs=0.01)
    assert not math.isinf(found["lyapunov"])


def test_a_season_on_a_trend_is_periodic_and_a_drifting_cycle_is_not():
    assert row(pr.generate("co2"))["structure"] == "periodic"
    rng = np.random.default_rng(0)
    drifting = np.sin(np.cumsum(rng.normal(0.5, 0.05, 5000))) + rng.normal(0, 0.3, 5000)
    assert row(drifting)["structure"] in ("linear", "nonlinear")


def test_a_constant_has_no_mase_and_says_why():
    found = row([7] * 20)
    assert (found["structure"], found["status"]) == ("constant", "partial")
    assert "never changes" in found["reason"]
    assert all(math.isnan(found[f"mase_{model}"]) for model in DEFAULT_MODELS)


def test_counts_are_noise_whose_floor_is_that_of_the_median():
    counts = np.random.default_rng(2).poisson(0.3, 1000)
    found = row(counts)
    assert found["structure"] == "noise"
    assert found["mase_floor"] == approx(0.3 / mase_scale(counts[:900] * 1.0), rel=0.12)


def test_noise_is_not_given_a_model_that_fits_chance():
    rows = [row(pr.generate("white_noise", 200, seed=seed)) for seed in range(25)]
    assert {found["recommended"] for found in rows} == {"combination"}
    assert np.mean([found["mase_recommended"] / found["mase_naive"] for found in rows]) < 1.02


def test_spikes_do_not_hide_the_structure_between_them():
    x = pr.generate("ar", 4000)
    x[np.random.default_rng(0).integers(4000, size=12)] += 500
    assert row(x)["structure"] in ("linear", "nonlinear")


def test_the_floors_interval_reaches_down_to_what_a_model_did():
    for seed in range(12):
        found = row(pr.generate("white_noise", 200, seed=seed))
        assert found["mase_floor_low"] <= min(found[f"mase_{model}"] for model in DEFAULT_MODELS)


def test_short_noise_is_rarely_given_structure():
    rng = np.random.default_rng(4)
    draws = [draw(n) for n in (30, 60, 100, 150) for draw in (rng.standard_normal, rng.standard_exponential) * 8]
    assert np.mean([row(x)["structure"] not in ("noise", "undecided") for x in draws]) <= 0.05


def test_thirty_counts_with_gaps_say_what_they_can():
    x = np.random.default_rng(0).poisson(2, 30) * 1.0
    x[[7, 19]] = np.nan
    found = row(x)
    assert (found["n"], found["gaps"], found["structure"]) == (28, 2, "undecided")
    assert math.isfinite(found["wpe"] + found["mase_random_walk"])


@pytest.mark.parametrize("x", [[], [np.nan] * 5, [1], [1, 2]])
def test_next_to_nothing_gets_a_reason(x):
    assert row(x)["status"] == "failed"
    assert "too short" in row(x)["reason"]


@pytest.mark.parametrize("seed", range(40))
def test_awkward_series_always_get_a_row(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([3, 6, 12, 25, 40, 90, 400, 900]))
    shapes = (
        rng.poisson(0.05, n),
        np.arange(n) > n * rng.random(),
        1.1 ** np.arange(n),
        rng.standard_cauchy(n),
        np.arange(n) % 2,
    )
    x = shapes[seed % 5] * rng.choice([1e-9, 1, 1e9])
    x[rng.random(n) < rng.choice([0, 0.1, 0.6])] = np.nan
    found = row(x)
    assert (found["status"] == "ok") == (found["reason"] == "")
    assert not any(isinstance(value, float) and math.isinf(value) for value in found.values())
    assert found["structure"] != "chaotic"


def test_the_advice_ignores_the_test_part():
    x = pr.generate("ar", 2000)
    assert row(np.concatenate([x[:1800], pr.generate("logistic", 200)]))["recommended"] == "combination"


def test_the_floor_follows_a_test_part_that_is_wilder():
    x = pr.generate("white_noise", 5000) * np.repeat([1, 3], [4500, 500])
    assert row(x)["mase_floor"] == approx(3 / math.sqrt(2), rel=0.1)


def test_empty_cells_around_a_series_are_not_gaps():
    x = pr.generate("ar", 300)
    assert pr.assess(np.pad(x, 60, constant_values=np.nan)).equals(pr.assess(x))


@pytest.mark.parametrize("scale", [1e-6, 1e12])
def test_units_do_not_matter(scale):
    x = pr.generate("cosine", 600, noise=0.3)
    expected = {k: v if isinstance(v, str) else approx(v, rel=1e-4, nan_ok=True) for k, v in row(x).items()}
    expected["entropy_rate"] = approx(row(x)["entropy_rate"] + np.log(scale))  # it is in the units of the series
    assert row(x * scale) == expected


def test_a_users_forecast_sets_the_points_for_every_model():
    x = pr.generate("ar", 5000, phi=0.5)
    last = np.concatenate([np.full(4800, np.nan), x[4799:-1]])
    found = row(x, forecast=last)
    assert found["test_points"] == 200
    assert found["mase_yours"] == found["mase_random_walk"]
    assert found["headroom"] == approx(1 - found["mase_floor"] / found["mase_yours"])
    assert found["versus_curve"] == "better"
    assert row(x, forecast=np.concatenate([[0], 0.5 * x[:-1]]))["headroom"] < 0.06
    assert row(x, forecast=x + 100)["versus_curve"] == "worse"


def test_the_tests_of_whiteness_keep_their_level():
    rng = np.random.default_rng(0)
    for draw in (
        rng.standard_normal,
        lambda n: rng.poisson(0.05, n) * 1.0,
        lambda n: rng.normal(size=n) * np.linspace(0, 1, n) ** 4,
    ):
        assert np.mean([is_uncorrelated(draw(500)) for _ in range(300)]) > 0.97
    assert np.mean([reverts_to_its_mean(rng.normal(size=500).cumsum()) for _ in range(300)]) < 0.03
