import re

import numpy as np
import pandas as pd
import pytest
from naive_arima import R_RESULTS, simulate, with_gaps
from typer.testing import CliRunner

from predictability import PredictabilityError, generate
from predictability.cli import app

NILE = R_RESULTS["Nile"]["values"]


@pytest.fixture
def run(tmp_path):
    def run(columns, *arguments):
        pd.DataFrame(columns).to_csv(tmp_path / "data.csv", index_label="t")
        result = CliRunner().invoke(app, ["diagnose", str(tmp_path / "data.csv"), *arguments], catch_exceptions=False)
        assert result.exit_code == 0
        return result.stdout

    return run


def test_prints_the_order_and_the_verdict(run):
    lines = run({"flow": NILE}).splitlines()
    assert lines[0].startswith("flow: ARIMA(1,1,1), chosen from")
    assert lines[1] == "The checks find nothing that the model has missed."


def test_a_given_order_prints_rs_estimates(run):
    text = run({"flow": NILE}, "--order", "0,1,1")
    assert "flow: ARIMA(0,1,1);" in text
    assert "ma1 -0.73 (s.e. 0.11)" in text
    assert "with drift" in run({"flow": NILE}, "--order", "0,1,1", "--constant")


def test_warns_of_structure_that_a_linear_model_misses(run):
    assert "Warning: the residuals are uncorrelated, but their WPE" in run({"x": generate("logistic", 2000)})


def test_warns_of_a_needless_difference(run):
    assert "differenced once too often" in run({"x": simulate(0, 300)[0]}, "--order", "0,1,1")


def test_offers_a_log_until_it_is_taken(run):
    sales = {"sales": np.exp(simulate(0, 200, d=1, mean=0.5)[0] / 30)}
    assert "Try --log" in run(sales)
    text = run(sales, "--log")
    assert "of the logarithm" in text
    assert "Try --log" not in text


def test_one_series_can_be_chosen_from_several(run):
    columns = {"noise": simulate(0, 100)[0], "flow": NILE}
    assert run(columns, "--value", "flow") == run(columns, "--series", "flow") == run({"flow": NILE})
    with pytest.raises(PredictabilityError, match="choose with --value or --series from: noise, flow"):
        run(columns)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--order", "1,1"], "--order must be three whole numbers"),
        (["--order", "9,1,1"], "p must be a whole number from 0 to 5"),
        (["--level", "95"], "--level must lie strictly between 0 and 1"),
        (["--constant"], "--constant needs an order"),
        (["--series", "other"], "no series is named 'other'"),
    ],
)
def test_a_bad_option_is_named(run, arguments, message):
    with pytest.raises(PredictabilityError, match=message):
        run({"flow": NILE}, *arguments)


@pytest.mark.parametrize(("values", "pictures"), [(with_gaps(simulate(0, 7000, [0.5], d=1)[0], 0), 5), ([7] * 20, 2)])
def test_the_page_has_every_step_and_keeps_a_name_as_text(run, tmp_path, values, pictures):
    run({"<b>$x^$": values}, "--report", str(tmp_path / "page.html"))
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert re.findall(r'<h2 id="(\w+)"', page) == ["stationarity", "identification", "fitting", "checking", "forecast"]
    assert page.count('src="data:image/png') == page.count("src=") == pictures
    assert "&lt;b&gt;$x^$" in page
    assert "<b>" not in page
    assert not re.search(r"\b(nan|inf)\b", re.sub(r'src="[^"]*"', "", page))
