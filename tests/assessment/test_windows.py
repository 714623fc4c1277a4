"""A row for each stretch of a series, and the page from Python."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import predictability as pr
from predictability.assessment.windows import Windows
from predictability.series import Covariate, Forecasts, Series


def test_each_row_is_the_assessment_of_its_stretch():
    y = np.random.default_rng(0).normal(size=250).cumsum()
    table = pd.DataFrame({"ds": pd.date_range("2024", periods=250), "y": y, "mine": np.roll(y, 1) + 0.1})
    rows = pr.assess(table, forecast="mine", window=100, every=70, jobs=1)
    assert (rows.start.tolist(), rows.end.tolist()) == (
        table.ds[[0, 70, 140]].tolist(),
        table.ds[[99, 169, 239]].tolist(),
    )
    alone = [pr.assess(table[start : start + 100], forecast="mine", jobs=1) for start in (0, 70, 140)]
    pd.testing.assert_frame_equal(rows.drop(columns=["start", "end"]), pd.concat(alone, ignore_index=True))


def test_windows_show_when_a_series_was_predictable():
    noise = np.random.default_rng(0).normal(size=1200) * np.repeat([0.1, 1, 0.1], 400)
    rows = pr.assess(
        {"phases": 3 * np.sin(np.arange(1200) * np.pi / 6) + noise, "short": noise[:50]}, window=400, jobs=1
    )
    assert (rows.start[:3].tolist(), rows.end[:3].tolist()) == ([0, 400, 800], [399, 799, 1199])
    assert rows.entropy_rate[:3].tolist() == approx(
        np.log(np.array([0.1, 1, 0.1]) * (2 * np.pi * np.e) ** 0.5), abs=0.2
    )
    assert (rows.status[3], rows.reason[3]) == ("failed", "too short: a window needs 400 steps, got 50")


def test_covariates_and_limits_are_cut_with_their_series():
    x = np.arange(10.0)
    given = Forecasts(np.array([3, 5, 7, 7]), np.array([2, 1, 1, 2]), np.arange(4.0), {0.9: np.arange(4.0) + 9})
    series = Series("x", x, forecasts={"f": given}, known={"k": Covariate(np.arange(12.0))}, past={"p": Covariate(-x)})
    second = Windows(4, 4).cut_all([series])[1]
    assert (
        second.known["k"].values.tolist()
        == (-second.past["p"].values).tolist()
        == second.values.tolist()
        == [4, 5, 6, 7]
    )
    cut = second.forecasts["f"]
    assert (cut.origin.tolist(), cut.value.tolist(), cut.quantiles[0.9].tolist()) == ([1, 3], [1, 2], [10, 11])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 1}, "window must"),
        ({"window": 9, "every": 0}, "every must"),
        ({"every": 3}, "give a window too"),
        ({"window": 2, "every": 1}, "more than the limit"),
        ({"report": True}, "report must be the path"),
        ({"report": "."}, "is a folder"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(pr.PredictabilityError, match=message):
        pr.assess(np.zeros(600_000), **options)


def test_python_writes_the_page_and_never_over_its_input(tmp_path):
    source, page = tmp_path / "tea.csv", tmp_path / "new" / "page.html"
    pd.DataFrame({"y": np.random.default_rng(0).normal(size=60)}).to_csv(source, index=False)
    pd.testing.assert_frame_equal(pr.assess(source, report=page, jobs=1), pr.assess(source, jobs=1))
    assert "<title>Predictability of tea.csv</title>" in page.read_text(encoding="utf-8")
    with pytest.raises(pr.PredictabilityError, match="is the input"):
        pr.assess(source, report=source)
