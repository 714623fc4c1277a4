"""The words for findings whose figures are set by hand."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from predictability.assessment.audit import Audit, Fault
from predictability.assessment.findings import Exponent, Finding
from predictability.assessment.floor import Floor
from predictability.assessment.headroom import Headroom, Losses
from predictability.assessment.means import Mean
from predictability.assessment.reach import Reach
from predictability.assessment.rows import row
from predictability.assessment.settings import Settings
from predictability.assessment.structure import Structure
from predictability.assessment.worth import Share, Worth
from predictability.numerics.arrays import as_timed_series
from predictability.report import catalogue, portrait, sentences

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


def test_without_a_forecast_the_series_comes_first_and_the_last_value_last():
    kind, errors = sentences.paragraphs([finding("can_improve", yours=None)], TITLES, {})
    assert kind[0].startswith("The series is linear")
    assert errors[0] == "The least possible mean error 1 step ahead is about 5.00."
    assert errors[2].startswith("Repeating the last value can be improved on: headroom 75%")


@pytest.mark.parametrize(
    ("reach", "text"),
    [
        (
            Reach(3, 12, 2, 5),
            "Forecast horizon: under 6 hours (the limit lies between 4 hours and 10 hours). From there on",
        ),
        (Reach(1, 12, 1, 1), "Forecast horizon: not even 2 hours. "),
        (Reach(None, 12), "Forecast horizon: beyond 24 hours, the furthest that can be tested."),
        (Reach(42, 64, 30), "Forecast horizon: under 3.5 days (the limit lies at 2.5 days or more)."),
        (Reach(), "No forecast horizon: it takes 20 values"),
    ],
)
def test_the_horizon_is_in_the_users_time(reach, text):
    assert portrait.forecast_horizon(replace(finding("near_floor"), times=HOURS, reach=reach)).startswith(text)


def test_the_exponent_is_per_step_and_per_unit_of_time():
    found = replace(finding("near_floor"), times=HOURS, exponent=Exponent(0.5, 0.4, 0.6))
    assert portrait.exponent(found) == (
        "Lyapunov exponent: 0.50 per step (0.40 to 0.60), or 0.25 per hour, from maps fitted to the values."
    )


@pytest.mark.parametrize(("low", "kind"), [(0.1, "chaotic"), (-0.1, "probably chaotic")])
def test_chaos_is_probable_while_the_interval_spans_zero(low, kind):
    found = replace(finding("near_floor"), structure=Structure("chaotic"), exponent=Exponent(0.5, low, 0.9))
    assert sentences.paragraphs([found], TITLES, {})[0][0].startswith(f"The series is {kind}: ")
    assert catalogue.KIND.cell(found).text == kind


def test_a_fault_is_named_with_what_its_correction_removed():
    found = finding("can_improve", ours=9)
    faulty = replace(found, audit=Audit(Mean(1, 1, 9), (Fault("scale", 0.36, "is 2% too high"),)))
    text = " ".join(sentences.answer(faulty, TITLES))
    assert "It is 2% too high; correcting that removes 36% of its error. Correct it and keep it" in text
    assert "Keep it" not in text


def test_below_the_floor_names_the_options_that_would_check_it():
    assert re.search("below the floor: .* --known or --past, .* --holidays", answer("below_floor"))


def test_no_message_of_a_model_or_of_python_is_passed_on():
    found = replace(finding("near_floor"), failures={"ets": "ValueError: array must not contain infs"})
    assert sentences.notes(found, TITLES) == ["Note: exponential smoothing (ETS) could not forecast this series."]
    broken = Finding("tea", 99, 0, reasons=("LinAlgError: singular",))
    assert "singular" not in sentences.answer(broken, TITLES)[0]


def test_a_model_under_the_floor_is_explained():
    found = replace(finding("near_floor", yours=None), floor=Floor(11, 9, 13))
    assert "(ETS) is under the floor here: the floor is an estimate" in sentences.answer(found, TITLES)[-1]
    assert not sentences.luck(replace(found, floor=Floor(10, 9, 13)), TITLES, "ets")


def test_the_worth_of_columns_leads():
    worth = Worth(8.0, Share(0.4, 0.3, 0.5), {"price": Share(0.0, -0.02, 0.02), "weather": Share(0.38, 0.3, 0.45)})
    found = replace(finding("near_floor"), worth=worth, has_known=True)
    text = " ".join(sentences.paragraphs([found], TITLES, {})[0])
    assert text.startswith("Knowing all that you gave removes 40% (30% to 50%) of the floor.")
    assert "'weather' 38% (30% to 45%) and 'price' nothing (at most 2%)" in text
    assert "observed weather is worth more than a weather forecast" in text


def test_no_covariates_name_takes_another_figures_column():
    parts = {name: Share(place, place - 0.5, place + 0.5) for place, name in enumerate(["low", "a_high", "a"])}
    cells = row(replace(finding("near_floor"), worth=Worth(8.0, Share(9, 8, 10), parts)))
    assert [cells[name] for name in ("mase_floor_alone", "worth_low", "worth_low_", "worth_a_high")] == [0.8, 8, 0, 2.5]
    assert (cells["worth_a_high_"], cells["worth_a_high__low"]) == (1, 0.5)
