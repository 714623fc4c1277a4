import csv
import io
import json
import os
import queue
import re
import subprocess
import sys
from functools import partial
from pathlib import Path

import numba
import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability.assessment import table
from predictability.cli import output
from predictability.report import evidence, writing

SAMPLES = Path(__file__).parents[2] / "examples" / "data"
COMMAND = [sys.executable, "-m", "predictability.cli"]


def table_of(text, first="series"):
    """The rows of the table whose first title is `first`, by their columns' titles."""
    lines = text.splitlines()
    start = next(place for place, line in enumerate(lines) if line.lstrip().startswith(f"{first}  "))
    titles, *rows = (re.split(r" {2,}", line.strip()) for line in lines[start : lines.index("", start)])
    return [dict(zip(titles, row, strict=True)) for row in rows]


def test_a_table_and_a_paragraph_for_each_series(run):
    result = run("assess", "data.csv")
    row = pr.assess("data.csv").iloc[0]
    assert result.code == 0
    assert [line["series"] for line in table_of(result.out)] == ["walk", "two"]
    assert f"WPE {row['wpe']:.2f}, against {row['wpe_noise']:.2f} if shuffled" in result.out
    assert re.search(r"^walk: The series is .*\n.* Repeating the last value is near the floor", result.out, re.M)
    assert "two: Not assessed: " in result.out
    assert "can miss structure" in result.out
    assert "Values: 'walk', 'two'. Time: 't'." in result.err


def test_csv_has_the_librarys_digits(run):
    result = run("assess", "data.csv", "--format", "csv", "--word-length", 4, "--delay", 2, "--train-fraction", 0.8)
    expected = pr.assess("data.csv", word_length=4, delay=2, train_fraction=0.8)
    actual = pd.read_csv(io.StringIO(result.out), dtype=object)
    assert list(actual) == list(expected)
    numbers = expected.select_dtypes("number")
    pd.testing.assert_frame_equal(actual[list(numbers)].map(float), numbers, check_exact=True, check_dtype=False)
    assert next(csv.DictReader(io.StringIO(result.out)))["word_length"] == "4"


def test_json_is_strict(run):
    rows = json.loads(run("assess", "data.csv", "--format", "json").out, parse_constant=pytest.fail)
    assert [(row["series"], row["n"], row["word_length"]) for row in rows] == [("walk", 80, 3), ("two", 2, None)]
    assert rows[1]["mase_floor"] is None


def test_the_name_of_the_output_gives_the_format(run):
    result = run("assess", "data.csv", "--output", "new/results.JSON", "--report", "new/page.html")
    assert (result.code, result.out) == (0, "")
    assert len(json.loads(Path("new/results.JSON").read_text())) == 2
    assert sorted(path.name for path in Path("new").iterdir()) == ["page.html", "results.JSON"]


def test_a_planner_sees_which_forecast_to_improve_and_which_to_keep(run):
    """Coffee's forecast is ideal. On the usual training part its upper limit lies right at the verdict's 10%."""
    out = run("assess", SAMPLES / "sales.csv", "--forecast", "forecast", "--train-fraction", 0.7).out
    rows = {row["series"]: row for row in table_of(out)}
    assert out.startswith("Over 3 series, your forecast can be improved: headroom ")
    assert "bread has most to gain" in out
    assert next(iter(rows)) == "bread"
    # Bread's noise has a mean size of 8 * sqrt(2 / pi) = 6.4, and its weekly mean is about 30 off.
    assert (rows["bread"]["verdict"], rows["coffee"]["verdict"]) == ("can improve", "near floor")
    assert float(rows["bread"]["to gain"]) == pytest.approx(30 - 6.4, abs=1.5)
    assert rows["salt"]["horizon"] == "< 1 day"
    assert re.search(r"^coffee: Your forecast is near the floor: .* Keep it", out, re.M)
    assert not re.search("paper|curve|random_walk|naive", out)


@pytest.fixture
def weekly(run):
    """A weekly cycle with noise of size 1, its true mean, and a forecast that is 5 too high."""
    rng = np.random.default_rng(0)
    mean = 50 + np.tile([0, 9, 4, -6, 2, 12, -21], 40)
    frames = [
        pd.DataFrame({"unique_id": name, "ds": pd.date_range("2024-01-01", periods=140), "ideal": mean[:140] * size})
        .assign(y=lambda frame, size=size: frame["ideal"] + size * rng.normal(size=140))
        .assign(high=lambda frame, size=size: frame["ideal"] + 5 * size)
        for name, size in (("small", 1), ("large", 100))
    ]
    frame = pd.concat(frames)
    frame.to_csv("weekly.csv", index=False)
    frame[["unique_id", "ds", "y"]].to_csv("history.csv", index=False)
    return frame


def test_several_forecasts_are_each_judged_and_pooled_on_standard_error(run, weekly):
    result = run("assess", "weekly.csv", "--forecast", "ideal", "--forecast", "high", "--format", "json")
    rows = {(row["series"], row["yours"]): row for row in json.loads(result.out)}
    assert len(rows) == 4
    assert rows["large", "high"]["headroom"] == pytest.approx(1 - 0.8 / 5, abs=0.04)
    assert rows["large", "high"]["error_to_gain"] == pytest.approx(100 * (5 - 0.8), rel=0.06)
    # The true headroom is 0. From 56 values its estimate is off by some 0.03 (one standard error), so only its
    # interval can be held to that. The next test has enough values to hold the estimate itself.
    assert rows["large", "ideal"]["headroom_low"] == 0
    assert re.search(r"Over 2 series, your forecast 'high' can be improved: headroom 8\d% \(95% interval", result.err)
    assert "your forecast 'ideal'" in result.err


def test_the_ideal_forecast_of_a_long_series_has_next_to_no_headroom(run):
    ideal = np.tile([10.0, 12, 15, 11, 18, 30, 25], 200)
    y = ideal + np.random.default_rng(0).normal(size=1400)
    pd.DataFrame({"ds": pd.date_range("2020", periods=1400), "y": y, "ideal": ideal}).to_csv("long.csv", index=False)
    [row] = json.loads(run("assess", "long.csv", "--forecast", "ideal", "--format", "json").out)
    assert (row["headroom"] < 0.05, row["verdict"]) == (True, "near_floor")


def test_two_forecasts_are_compared_and_the_better_comes_first(run):
    out = run("assess", SAMPLES / "sales.csv", "--forecasts", SAMPLES / "cutoffs.csv").out
    # A mean of four weeks has an error of the root of 1.25 where last week's value has the root of 2: 21% less.
    assert re.match(r"Over 3 series, 'four_weeks' is the better .* 2\d% less error than 'last_week' .* at lead", out)
    assert [row["forecast"] for row in table_of(out)] == ["four_weeks", "last_week"] * 3


def test_windows_have_a_line_each_with_their_dates(run):
    options = ["assess", SAMPLES / "sales.csv", "--window", 200, "--every", 100]
    for rows in (table_of(run(*options).out), list(csv.DictReader(io.StringIO(run(*options, "--format", "csv").out)))):
        assert [(row["start"], row["end"]) for row in rows] == [
            ("2024-01-01", "2024-07-18"),
            ("2024-04-10", "2024-10-26"),
        ] * 3


def test_the_ranking_is_in_the_users_units(run, weekly):
    rows = table_of(run("assess", "weekly.csv", "--forecast", "ideal", "--forecast", "high").out)
    assert [row["forecast"] for row in rows] == ["ideal", "high"] * 2  # the better one heads each series
    gains = {row["series"]: float(row["to gain"]) for row in rows[1::2]}
    assert gains == pytest.approx({"large": 420, "small": 4.2}, rel=0.1)


@pytest.mark.parametrize("history", [["history.csv"], []])
def test_a_table_of_cutoffs_is_scored_at_each_lead(run, weekly, history):
    """Each forecast is off by its lead times the series' size."""
    windows = [
        weekly.loc[cutoff + lead].assign(
            cutoff=weekly["ds"].iloc[cutoff], mine=lambda frame, lead=lead: frame["y"] + lead * np.array([1, 100])
        )
        for cutoff in range(20, 137, 2)
        for lead in (1, 2, 3)
    ]
    pd.concat(windows)[["unique_id", "ds", "cutoff", "y", "mine"]].to_csv("cutoffs.csv", index=False)
    out = run("assess", *history, "--forecasts", "cutoffs.csv", "--by-lead").out
    assert "up to 3 days ahead" in out
    assert [(row["ahead"], row["yours"]) for row in table_of(out, "ahead")] == [
        ("1 day", "100"),
        ("2 days", "200"),
        ("3 days", "300"),
    ]
    assert run("assess", *history, "--forecasts", "cutoffs.csv", "--output", "cutoffs.csv").code == 2


def test_the_sample_of_cutoffs_fits_the_sample_of_sales(run):
    out = run("assess", SAMPLES / "sales.csv", "--forecasts", SAMPLES / "cutoffs.csv", "--format", "csv").out
    rows = pd.read_csv(io.StringIO(out))
    assert set(rows["test_points"]) == {12 * 7}
    # Last week's value adds noise of its own, which makes its error the root of 2 times the least.
    assert rows.query("yours == 'last_week'")["headroom"].mean() == pytest.approx(1 - 2**-0.5, abs=0.05)


def test_horizon_period_and_model_reach_the_assessment(run):
    pd.DataFrame({"line": np.arange(100.0)}).to_csv("line.csv", index=False)
    options = ["--horizon", 3, "--period", 5, "--model", "random_walk", "--model", "seasonal_naive", "--format", "json"]
    rows = json.loads(run("assess", "line.csv", *options, "--by-lead").out)
    assert [row["lead"] for row in rows] == [1, 2, 3]
    assert [row["mase_random_walk"] for row in rows] == pytest.approx([1, 2, 3])
    assert [row["mase_seasonal_naive"] for row in rows] == pytest.approx([5, 5, 5])
    [row] = json.loads(run("assess", "line.csv", *options).out)
    assert (row["period"], row["recommended"], row["mase_random_walk"]) == (5, "random_walk", pytest.approx(2))
    assert "mase_ets" not in row


def test_a_narrow_terminal_keeps_the_answer(run, weekly, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("COLUMNS", "50")
    out = run("assess", "weekly.csv", "--forecast", "high").out
    assert max(map(len, out.splitlines())) <= 50
    assert {"series", "verdict", "headroom", "to gain"} <= set(table_of(out)[0])


def test_an_ecologist_gets_what_can_be_said(run):
    rows = json.loads(run("assess", SAMPLES / "counts.csv", "--format", "json").out)
    assert [(row["n"], row["gaps"]) for row in rows] == [(28, 2)] * 3
    assert rows[0]["structure"] == "undecided"
    assert all(0 < row["wpe"] < 1 for row in rows)


def test_many_series_are_summarised_with_the_most_to_gain_first(run):
    rng = np.random.default_rng(1)
    series = {f"walk{index}": rng.normal(size=60).cumsum() for index in range(21)}
    pd.DataFrame(series | {"zigzag": np.tile([0, 9], 30) + rng.normal(size=60)}).to_csv("many.csv", index=False)
    out = run("assess", "many.csv", "--horizon", 2, "--by-lead").out
    assert out.startswith("Structure of 22 series: ")
    assert [len(table_of(out)), table_of(out)[0]["series"]] == [10, "zigzag"]
    assert [(row["lead"], row["series"]) for row in table_of(out, "lead")] == [("1", "22"), ("2", "22")]
    assert len(out.splitlines()) < 40


def test_names_stay_text(run):
    names = ["=SUM(A1)", "[bold]x[/]", "[/oops]", "\x1b[2Jred", "$x^$", "../a b"]
    pd.DataFrame(dict.fromkeys(names, (5, 1, 3))).to_csv("names.csv", index=False)
    shown = run("assess", "names.csv")
    assert "\x1b" not in shown.out + shown.err
    assert all(name.replace("\x1b", r"\x1b") in shown.out for name in names)
    cells = [row["series"] for row in csv.DictReader(io.StringIO(run("assess", "names.csv", "--format", "csv").out))]
    assert cells == ["'=SUM(A1)", "[bold]x[/]", "[/oops]", r"\x1b[2Jred", "$x^$", "../a b"]
    assert [row["series"] for row in json.loads(run("assess", "names.csv", "--format", "json").out)] == names


def test_the_readers_options_reach_it(run):
    Path("odd.txt").write_bytes("day!é\n01/02/2024!1.000\n02/02/2024!-9\n03/02/2024!7\n".encode("cp1252"))
    options = "--separator ! --encoding cp1252 --decimal , --dayfirst --missing -9 --header-row 1 --series-in columns"
    [row] = json.loads(run("assess", "odd.txt", *options.split(), "--format", "json").out)
    assert (row["series"], row["n"], row["gaps"]) == ("é", 2, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nothing.csv", "cannot read nothing.csv"),
        (".", "cannot read ."),
        ("data.csv --value nothing", "the columns are 't', 'walk', 'two'"),
        ("data.csv --word-length 21", "--word-length must be a whole number from 2 to 20"),
        ("data.csv --delay 0", "--delay must be a whole number from 1"),
        ("data.csv --train-fraction 1", "--train-fraction must lie strictly between 0 and 1"),
        ("data.csv --horizon 0", "--horizon must be a whole number from 1"),
        ("data.csv --window 1", "--window must be a whole number from 2"),
        ("data.csv --every 5", "--every is the distance between windows"),
        ("data.csv --period 0", "--period must be a whole number from 1"),
        ("data.csv --model prophet", "--model must be one of"),
        ("data.csv --jobs 0", "--jobs"),
        ("data.csv --format xml", "--format"),
        ("data.csv --output ./data.csv", "is the input"),
        ("data.csv --report link.html", "is the input"),
        ("data.csv --output a.txt --report a.txt", "choose two names"),
        ("data.csv --report .", "is a folder"),
        ("data.csv --output data.csv/a.csv", "cannot write"),
        ("data.csv --output a.xlsx", "end the name in .csv"),
    ],
)
def test_a_bad_call_is_refused_before_any_work(run, monkeypatch, arguments, message):
    monkeypatch.setattr(writing, "assess_dataset", pytest.fail)
    os.link("data.csv", "link.html")
    before = Path("data.csv").read_bytes()
    result = run("assess", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert Path("data.csv").read_bytes() == before


def test_an_interrupt_is_quiet_and_keeps_the_old_files(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    Path("out.csv").write_text("old")
    monkeypatch.setattr(evidence, "predict_assessed", interrupt)
    assert run("assess", "data.csv", "--output", "out.csv", "--report", "page.html").code == 130
    monkeypatch.setattr(table, "assess_series", interrupt)
    assert run("assess", "data.csv", "--output", "out.csv").code == 130
    assert sorted(path.name for path in Path().iterdir()) == ["data.csv", "out.csv"]
    assert Path("out.csv").read_text() == "old"


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(monkeypatch, capsys):
    lines = queue.Queue()
    monkeypatch.setattr(output, "say", lines.put)
    monkeypatch.setattr(output, "_QUIET_SECONDS", 0.001)
    with output.progress("Assessing", 10) as advance:
        advance(4)
        assert any(line.startswith("Assessing: 4 of 10 after") for line in iter(partial(lines.get, timeout=60), None))
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with output.progress("Assessing", 10) as advance:
        advance(4)
    out, err = capsys.readouterr()
    assert out == ""
    assert "4/10" in err


@pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")
def test_compilation_shows_progress_only_if_it_happens(monkeypatch, capsys):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    kernel = numba.njit(lambda: 1)
    for expected in (True, False):
        with output.compilation_progress(lambda: (3, 12)):
            kernel()
        err = capsys.readouterr().err
        assert ("This happens once" in err, "3/12" in err) == (expected, expected)


def test_version(run):
    assert run("--version").out == f"predictability {pr.__version__}\n"


def test_help_loads_no_numerics():
    done = subprocess.run([sys.executable, "-X", "importtime", *COMMAND[1:], "assess", "--help"], capture_output=True)
    loaded = {line.rpartition(b"|")[2].strip() for line in done.stderr.splitlines()}
    assert b"--forecast" in done.stdout
    assert b"typer" in loaded
    assert not loaded & {b"numpy", b"pandas", b"numba"}


def test_standard_input_in_an_ascii_locale():
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = subprocess.run(
        [*COMMAND, "assess", "-"], input="é\n5\n1\n3\n".encode(), capture_output=True, env=environment
    )
    assert done.returncode == 0
    assert rb"\xe9: " in done.stdout


def test_a_closed_pipe_is_quiet():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "assess", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"x\n5\n1\n3\n")
        process.stdin.close()
        errors = process.stderr.read()
    assert b"Values: 'x'." in errors
    assert b"Error" not in errors
