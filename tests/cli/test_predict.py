import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability.prediction import table


def written(times, values=None):
    values = np.resize([10, 20, 30, 40], len(times)) if values is None else values
    pd.DataFrame({"when": times, "tea": values}).to_csv("tea.csv", index=False)
    return "tea.csv"


def exactly(cell):
    return float(cell or "nan")


def test_people_get_a_table_with_the_model_and_the_dates(run):
    quarters = written(pd.date_range("2015", periods=40, freq="QS"))
    lines = run("predict", quarters, "--horizon", 2, "--model", "seasonal_naive").out.splitlines()
    assert lines[0] == "tea: Forecast by the value one season ago; the series has a season of 4 steps (4 quarters)."
    assert [line.split() for line in lines[1:4]] == [
        ["time", "lead", "forecast", "low", "high", "mean"],
        ["2025-01-01", "1", "10", "10", "10", "10"],
        ["2025-04-01", "2", "20", "20", "20", "20"],
    ]
    assert "90% should lie between low and high" in lines[-1]


def test_csv_has_the_librarys_digits_and_a_failure_is_said(run):
    result = run("predict", "data.csv", "--horizon", 3, "--level", 0.8, "--format", "csv")
    actual = pd.read_csv(
        io.StringIO(result.out), converters=dict.fromkeys(("forecast", "mean", "low", "high"), exactly)
    )
    actual = actual.astype({"notes": object}).fillna({"model": "", "reason": "", "notes": ""})
    pd.testing.assert_frame_equal(actual, pr.predict("data.csv", 3, level=0.8), check_exact=True, check_dtype=False)
    assert actual["time"][:3].tolist() == [80, 81, 82]
    assert "No forecast for two: too short" in result.err


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        (pd.date_range(end="2024-01-31", periods=24, freq="ME"), ["2024-02-29", "2024-03-31"]),
        (pd.date_range(end="2024-01-31", periods=24, freq="D", tz="UTC"), ["2024-02-01", "2024-02-02"]),
        (pd.date_range(end="2024-01-31 23:00", periods=24, freq="h"), ["2024-02-01 00:00", "2024-02-01 01:00"]),
        (pd.date_range(end="2024-01-31", periods=24, freq="15s"), ["2024-01-31 00:00:15", "2024-01-31 00:00:30"]),
        (range(2000, 2024), [2024, 2025]),
    ],
)
def test_times_are_written_plainly(run, times, expected):
    run("predict", written(times), "--horizon", 2, "--model", "naive", "--output", "out.json")
    run("predict", written(times), "--horizon", 2, "--model", "naive", "--output", "out.csv")
    rows = json.loads(Path("out.json").read_text(), parse_constant=pytest.fail)
    assert [row["time"] for row in rows] == pd.read_csv("out.csv")["time"].tolist() == expected


def test_the_period_is_the_users(run):
    options = ["--horizon", 3, "--period", 3, "--model", "seasonal_naive", "--format", "json"]
    rows = json.loads(run("predict", written(range(40), -(np.arange(40) ** 2)), *options).out)
    assert [row["forecast"] for row in rows] == pytest.approx([-(37**2), -(38**2), -(39**2)])


def test_many_series_are_summarised(run):
    pd.DataFrame({f"s{index}": [index + 1, index + 3] * 6 for index in range(21)}).to_csv("many.csv", index=False)
    lines = run("predict", "many.csv", "--horizon", 5, "--model", "naive").out.splitlines()
    assert lines[0] == "Forecasts of 21 series, by the historical mean for 21."
    assert [line.split()[:3] for line in lines[4:7]] == [["s0", "1", "2"], ["s0", "5", "2"], ["s1", "1", "3"]]


def test_a_report_changes_no_forecast(run):
    options = ["predict", "data.csv", "--horizon", 3, "--format", "csv"]
    assert run(*options, "--report", "page.html").out == run(*options).out
    assert "<h1>Forecasts of data.csv</h1>" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "--horizon"),
        ("--horizon 0", "--horizon must be a whole number from 1"),
        ("--horizon 1 --level 90", "--level must lie strictly between 0 and 1"),
        ("--horizon 1 --report data.csv", "is the input"),
    ],
)
def test_a_bad_call_is_refused_before_any_work(run, monkeypatch, arguments, message):
    monkeypatch.setattr(table, "predict_dataset", pytest.fail)
    result = run("predict", "data.csv", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_an_interrupt_keeps_the_old_file(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    monkeypatch.setattr(table, "predict_series", interrupt)
    assert run("predict", "data.csv", "--horizon", 1, "--output", "out.csv").code == 130
    assert Path("out.csv").read_text() == "old"
