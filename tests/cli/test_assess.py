import csv
import gc
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability import cli
from predictability.assessment import table
from predictability.cli import output

SAMPLES = Path(__file__).parents[2] / "examples" / "data"
COMMAND = [sys.executable, "-m", "predictability.cli"]


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    """Call the command in this process, in a folder that holds a small data.csv."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr(cli, "gc", SimpleNamespace(set_threshold=lambda _: None, freeze=gc.isenabled))
    x = np.random.default_rng(0).normal(size=80).cumsum()
    pd.DataFrame({"t": range(80), "walk": x, "two": [1, 2] + [None] * 78}).to_csv("data.csv", index=False)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["predictability", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        out, err = capsys.readouterr()
        return SimpleNamespace(code=stop.value.code or 0, out=out, err=err)

    return run


def test_a_table_and_a_sentence_for_each_series(run):
    result = run("assess", "data.csv")
    row = pr.assess("data.csv").iloc[0]
    assert result.code == 0
    assert result.out.splitlines()[1].split()[:3] == ["walk", "80", f"{row['wpe']:.2f}"]
    assert f"walk is {row['structure']}: {row['recommended']} reaches MASE" in result.out
    assert f"the floor is about {row['mase_floor']:.2f}" in result.out
    assert "two is not assessed" in result.out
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


def test_a_planner_sees_the_headroom(run):
    result = run("assess", SAMPLES / "sales.csv", "--forecast", "forecast")
    headroom = {line.split()[0]: int(line.split()[-1].rstrip("%")) for line in result.out.splitlines()[1:4]}
    assert headroom["bread"] > 70 > headroom["coffee"] > headroom["salt"]  # a weekly mean misses the weekly cycle


def test_an_ecologist_gets_what_can_be_said(run):
    rows = json.loads(run("assess", SAMPLES / "counts.csv", "--format", "json").out)
    assert [(row["n"], row["gaps"]) for row in rows] == [(28, 2)] * 3
    assert rows[0]["structure"] == "undecided"
    assert all(0 < row["wpe"] < 1 for row in rows)


def test_many_series_are_summarised_with_the_most_to_gain_first(run):
    rng = np.random.default_rng(1)
    series = {f"walk{index}": rng.normal(size=60).cumsum() for index in range(21)}
    pd.DataFrame(series | {"zigzag": np.tile([0, 9], 30) + rng.normal(size=60)}).to_csv("many.csv", index=False)
    lines = run("assess", "many.csv").out.splitlines()
    assert lines[0].startswith("22 series: ")
    assert lines[lines.index("Most to gain over repeating the last value:") + 2].startswith("zigzag")
    assert len(lines) < 25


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
    monkeypatch.setattr(table, "assess_dataset", pytest.fail)
    os.link("data.csv", "link.html")
    before = Path("data.csv").read_bytes()
    result = run("assess", *arguments.split())
    assert (result.code, result.out) == (2, "")
    assert message in result.err
    assert Path("data.csv").read_bytes() == before


def test_an_interrupt_is_quiet_and_leaves_no_file(run, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(table, "assess_series", interrupt)
    assert run("assess", "data.csv", "--output", "out.csv").code == 130
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_progress_is_a_bar_on_a_terminal_and_lines_in_a_log(monkeypatch, capsys):
    monkeypatch.setattr(output, "_QUIET_SECONDS", -1)
    with output.progress("Assessing", 10) as advance:
        advance(4)
    assert capsys.readouterr() == ("", "Assessing: 4 of 10\n")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with output.progress("Assessing", 10) as advance:
        advance(4)
    out, err = capsys.readouterr()
    assert out == ""
    assert "4/10" in err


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
    assert rb"\xe9 is " in done.stdout


def test_a_closed_pipe_is_quiet():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "assess", "-"], **pipes) as process:
        process.stdout.close()
        process.stdin.write(b"x\n5\n1\n3\n")
        process.stdin.close()
        errors = process.stderr.read()
    assert b"Values: 'x'." in errors
    assert b"Error" not in errors
