"""The words for findings whose figures are set by hand."""

from dataclasses import replace

import pandas as pd
import pytest

from predictability.assessment.findings import Exponent, Finding
from predictability.assessment.headroom import Headroom, Losses
from predictability.assessment.reach import Reach
from predictability.assessment.settings import Settings
from predictability.assessment.structure import Structure
from predictability.numerics.arrays import as_timed_series
from predictability.report import sentences

TITLES = sentences.model_titles(Settings())
HOURS = as_timed_series(pd.Series(1.0, pd.date_range("2024", periods=9, freq="2h")))[1]


def finding(verdict, ours=1.0, rival=3.0, yours="mine", squared=False, seen=False, freedom=39):
    """The judged forecast has a loss of 2 and the floor one of 0.5, in units of 10."""
    losses = Losses(2.0, 0.5, 0.5, 0.0, ours, 9.0, 0.1, freedom)
    room = Headroom(0.75, 0.6, 0.9, verdict, 1 - ours / 2, squared, seen, losses)
    errors = {"ets": 10 * ours, "naive": 10 * rival, "yours": 20.0}
    return Finding(
        "tea",
        99,
        0,
        yours=yours,
        scale=10,
        errors=errors,
        points=40,
        headroom=room,
        recommended="ets",
        structure=Structure("linear"),
    )


def answer(*arguments, **options):
    return " ".join(sentences.answer(finding(*arguments, **options), TITLES))


def test_the_verdict_comes_first_and_the_errors_are_in_the_users_units():
    assert answer("can_improve") == (
        "Your forecast 'mine' can be improved: headroom 75% (95% interval 60% to 90%). "
        "Use exponential smoothing (ETS): on the same values it had 50% less error. "
        "Your mean error is 20.0 and the floor is 5.00, which leaves 15.0 to gain."
    )


@pytest.mark.parametrize("verdict", ["can_improve", "near_floor", "cannot_tell"])
def test_a_model_that_did_worse_is_never_advised(verdict):
    best, beaten = answer(verdict, ours=2.5), answer(verdict, ours=2.5, rival=1.5)
    assert "Keep it: it is the best of all" in best
    assert "Keep it: our recommended model" in beaten
    assert "had 25% more error" in best
    assert "Use " not in best + beaten + answer(verdict, ours=2.5, yours=None)


def test_cannot_tell_says_why():
    assert "It would take more than its 40 tested forecasts" in answer("cannot_tell")
    assert "may be luck" in answer("cannot_tell")
    assert "run together and count as about 6" in answer("cannot_tell", freedom=5)
    assert "check that it was made before the values were known" in answer("cannot_tell", seen=True)
    assert "Keep" not in answer("cannot_tell", ours=9, seen=True)


def test_intermittent_demand_is_said_to_be_judged_by_squared_error():
    text = answer("can_improve", squared=True)
    assert "50% less squared error" in text
    assert "squared error judges this series: your root mean square error is 14.1 and the floor is 7.07" in text


def test_without_a_forecast_the_last_value_is_judged():
    assert answer("can_improve", yours=None).startswith("Repeating the last value can be improved on: headroom 75%")


@pytest.mark.parametrize(
    ("reach", "text"),
    [
        (Reach(3, 12), "Forecast horizon: 3 steps (6 hours); from there on"),
        (Reach(None, 12), "Forecast horizon: beyond 12 steps (24 hours), the furthest that can be tested."),
        (Reach(42, 64), "Forecast horizon: 42 steps (3.5 days);"),
        (Reach(), "No forecast horizon: it takes 20 values"),
    ],
)
def test_the_horizon_is_in_steps_and_time(reach, text):
    assert sentences.forecast_horizon(replace(finding("near_floor"), times=HOURS, reach=reach)).startswith(text)


def test_the_exponent_is_per_step_and_per_unit_of_time():
    found = replace(finding("near_floor"), times=HOURS, exponent=Exponent(0.5, 0.4, 0.6))
    assert sentences.exponent(found) == "Lyapunov exponent: 0.50 per step (0.40 to 0.60), or 0.25 per hour."
