"""The assembly of an assessment, from forecasts that are written out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

import predictability as pr
from predictability.assessment.comparison import Contest
from predictability.assessment.findings import findings
from predictability.assessment.floor import Reference
from predictability.assessment.origins import plan_origins
from predictability.assessment.runs import Run
from predictability.assessment.series import assemble
from predictability.series import Forecasts, Series

X = np.array([0.0, 1, 2, 3, 5, 4, 8, 7])
ORIGINS = plan_origins(Series("x", X), 2, 0.5, ())
ACTUAL = np.array([[5, 4, 8, 7], [4, 8, 7, np.nan]])
MINE = Forecasts(np.array([4, 4, 5, 6]), np.array([1, 2, 1, 1]), np.array([8.0, 9, 5, 6]))  # errors 3, 5, 1 and 2
LOSS = np.array([[1.0] * 4, [2] * 4])
IDEAL = Reference(False, ACTUAL - LOSS, LOSS, LOSS / 2, np.zeros(2), np.zeros(2), ORIGINS.test)
CONTEST = Contest(Series("x", X, forecasts={"mine": MINE}), ORIGINS, {"model": ACTUAL - 2}, "model", 2.0, IDEAL, IDEAL)


def test_every_lead_weighs_alike_on_the_points_of_the_users_forecast():
    whole = CONTEST.compare("mine")
    assert (whole.errors, whole.points, whole.floor.error) == ({"model": 2, "yours": 3.5}, 4, approx(0.75))
    assert (whole.headroom.share, whole.headroom.gain) == approx((1 - 0.75 / 3.5, 1 - 2 / 3.5))
    assert whole.headroom.step == approx(11 / 7 / 2)
    assert whole.headroom.losses.freedom == 2  # the four forecasts have three targets
    second = CONTEST.compare("mine", 2)
    assert (second.yours, second.lead, second.errors["yours"], second.floor.error) == ("mine", 2, 5, 1)


def test_without_a_forecast_the_last_value_is_judged():
    assert CONTEST.compare(None).headroom.losses.judged == approx((8 / 4 + 7 / 3) / 2 / 2)


@pytest.mark.parametrize(
    ("changes", "floor"),
    [
        ({"floor": None}, np.nan),
        ({"judge": None}, np.nan),
        ({"floor": replace(IDEAL, loss=LOSS * np.nan)}, np.nan),
        ({"scale": 0.0}, 0.5),
        ({"series": Series("x", X, forecasts={"mine": Forecasts.one_step(X * np.nan)})}, 0.5),
    ],
)
def test_what_cannot_be_judged_keeps_its_scores(changes, floor):
    found = replace(CONTEST, **changes).compare("mine", 1)
    assert (found.yours, found.lead, found.errors["model"], found.headroom) == ("mine", 1, 2, None)
    assert found.floor.error == approx(floor, nan_ok=True)


def test_without_a_recommended_model_there_is_no_gain():
    assert np.isnan(replace(CONTEST, recommended="").compare("mine").headroom.gain)


def assembled(x, misses, hidden=()):
    """Each model misses by so much on average, to either side in turn."""
    series = Series("x", x)
    origins = plan_origins(series, 1, 0.8)

    def run(miss):
        forecasts = x + miss * np.resize([0.5, -0.5, 1.5, -1.5], len(x))
        errors = (x - forecasts)[None, origins.training.held_out.origins]
        return Run("linear", {}, 0, 0.0, errors, forecasts[None, origins.test], None)

    return assemble(series, origins, {name: run(miss) for name, miss in misses.items()}, None, hidden)


def test_a_hidden_model_sets_the_floor_and_is_not_advised():
    walk = np.random.default_rng(0).normal(size=60).cumsum()
    misses = {"ar": 1.0, "local_linear": 1.01, "combination": 0.1, "intermittent": 1.02}
    assert assembled(walk, misses).recommended == "combination"
    found = assembled(walk, misses, hidden=["combination"])
    assert (found.recommended, "combination" in found.runs) == ("ar", False)
    assert findings(found)[0].floor.error == approx(0.1)
    sparse = np.random.default_rng(0).poisson(0.3, 60) * 1.0
    assert assembled(sparse, misses | {"combination": 1.02}).recommended == "intermittent"
    assert assembled(sparse, misses).recommended == "combination"


def test_a_floor_needs_a_linear_and_a_nonlinear_model():
    x = np.random.default_rng(0).normal(size=60)
    assert findings(assembled(x, {"ar": 1.0, "local_linear": 1.0}))[0].floor.error == approx(1)
    assert np.isnan(findings(assembled(x, {"ar": 1.0, "ets": 1.0}))[0].floor.error)


def test_a_forecast_of_one_step_is_compared_at_one_step():
    x = np.random.default_rng(0).normal(size=100).cumsum()
    row = pr.assess({"y": x, "mine": np.roll(x, 1)}, horizon=3, forecast="mine").iloc[0]
    assert row.mase_yours == row.mase_random_walk
    assert row.notes == "mine reaches only lead 1, so it is compared no further"
