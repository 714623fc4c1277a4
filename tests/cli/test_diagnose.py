import re

import numpy as np
import pandas as pd
import pytest
from naive_arima import R_RESULTS, SEASONAL, simulate, with_gaps

from predictability import generate

NILE = R_RESULTS["Nile"]["values"]


@pytest.fixture
def diagnose(run):
    """What the command prints for these columns: its results, or with status 2 its refusal."""

    def diagnose(columns, *arguments, status=0):
        pd.DataFrame(columns).to_csv("data.csv", index_label="t")
        result = run("diagnose", "data.csv", *arguments)
        assert result.code == status, result.err
        return result.err if status else result.out

    return diagnose


def test_prints_the_order_and_the_verdict(diagnose):
    lines = diagnose({"flow": NILE}).splitlines()
    assert lines[0].startswith("flow: ARIMA(1,1,1), chosen from")
    assert lines[1] == "The checks find nothing that the model has missed."


def test_a_given_order_prints_rs_estimates(diagnose):
    text = diagnose({"flow": NILE}, "--order", "0,1,1")
    assert "flow: ARIMA(0,1,1);" in text
    assert "ma1 -0.73 (s.e. 0.11)" in text
    assert "with drift" in diagnose({"flow": NILE}, "--order", "0,1,1", "--constant")


def test_warns_of_structure_that_a_linear_model_misses(diagnose):
    assert "Warning: the residuals are uncorrelated, but their WPE" in diagnose({"x": generate("logistic", 2000)})


def test_warns_of_a_needless_difference(diagnose):
    assert "differenced once too often" in diagnose({"x": simulate(0, 300)[0]}, "--order", "0,1,1")


def test_offers_a_log_until_it_is_taken(diagnose):
    sales = {"sales": np.exp(simulate(0, 200, d=1, mean=0.5)[0] / 30)}
    assert "Try --log" in diagnose(sales)
    text = diagnose(sales, "--log")
    assert "of the logarithm" in text
    assert "Try --log" not in text


def test_a_season_is_named_and_fitted_and_the_forecast_is_dated(diagnose):
    columns = pd.DataFrame({"y": SEASONAL["AirPassengers"]["values"]}, pd.date_range("1949", periods=144, freq="MS"))
    text = diagnose(columns, "--log", "--steps", "12")
    assert text.startswith("y: ARIMA(0,1,1)(0,1,1)[12] of the logarithm, chosen from")
    assert "a season of 12 steps (12 months)" in text
    assert "ma1 -0.402 (s.e. 0.090), sma1 -0.557 (s.e. 0.073)" in text
    assert re.search(r"450.4 \(418.9 to 484.3\) for 1961-01-01; 477.2 \(.*\) for 1961-12-01\.", text)
    assert "y: ARIMA(1,1,0)(1,1,0)[12];" in diagnose(columns, "--order", "1,1,0", "--seasonal-order", "1,1,0")
    assert "which this model leaves out. Add `--period 12`" in diagnose(columns, "--order", "1,1,0")
    assert not re.search(r"\[12]|Season:", diagnose(columns, "--period", "1"))


def test_an_outlier_is_named_with_its_date(diagnose):
    x = simulate(0, 300, [0.8])[0]
    x[31] = 10_000
    lines = diagnose(pd.DataFrame({"y": x}, pd.date_range("2024-01-01", periods=300))).splitlines()
    assert lines[1].startswith("Warning: the model cannot explain some values")
    assert lines[2].startswith("Outlier: a spike of 10,000 at 2024-02-01. With spikes left out, the search chooses")


def test_one_series_can_be_chosen_from_several(diagnose):
    columns = {"noise": simulate(0, 100)[0], "flow": NILE}
    assert diagnose(columns, "--value", "flow") == diagnose(columns, "--series", "flow") == diagnose({"flow": NILE})
    assert "choose with --value or --series from: noise, flow" in diagnose(columns, status=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--order", "1,1"], "--order must be three whole numbers"),
        (["--order", "9,1,1"], "p must be a whole number from 0 to 5"),
        (["--seasonal-order", "1"], "--seasonal-order must be three whole numbers"),
        (["--seasonal-order", "0,1,1"], "--seasonal-order needs a season"),
        (["--period", "60"], "--period 60 needs 123 observed values, got 100"),
        (["--period", "4", "--order", "4,0,0"], "--order may have p and q up to 3 beside a season"),
        (["--level", "95"], "--level must lie strictly between 0 and 1"),
        (["--constant"], "--constant needs an order"),
        (["--series", "other"], "no series is named 'other'"),
    ],
)
def test_a_bad_option_is_named(diagnose, arguments, message):
    assert message in diagnose({"flow": NILE}, *arguments, status=2)


@pytest.mark.parametrize(("values", "charts"), [(with_gaps(simulate(0, 7000, [0.5], d=1)[0], 0), 12), ([7] * 20, 2)])
def test_the_page_has_every_step_and_keeps_a_name_as_text(diagnose, tmp_path, values, charts):
    diagnose({"<b>$x^$": values}, "--report", str(tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert re.findall(r'<h2 id="(\w+)"', page) == ["stationarity", "identification", "fitting", "checking", "forecast"]
    assert page.count("<figure id=") == charts
    assert "src=" not in page
    assert "&lt;b&gt;$x^$" in page
    assert "<b>" not in page
    assert not re.search(r"\b(nan|inf)\b", page)
