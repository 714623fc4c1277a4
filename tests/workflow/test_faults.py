"""A small study with a user's code and file, some of which fails: killed, rerun and changed."""

import os
import re
import shutil
import signal
import subprocess
import time

import pandas as pd
import pytest
from studies import command, run, tables

import predictability as pr
from predictability.study.tables import read_tables

pytestmark = pytest.mark.xdist_group("faults")

CODE = """
import os, pathlib, time, threadpoolctl

def steps(length, rng, size=1.0):
    assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {1}, "a job has the threads it asks for"
    while os.path.exists("hold") and size == 2:
        pathlib.Path("held").touch()
        time.sleep(0.05)
    return size * rng.normal(size=length).cumsum() + 1000 * (size == 3)

def last_value(train):
    if train.mean() > 500:
        raise RuntimeError("too <b>high</b>")
    return lambda history: history[-1]
"""
CONFIG = """
length: 600
word_length: 3
models: {random_walk: , last: {function: "forecast:last_value"}}
experiments:
  logistic: {parameters: {r: [2.9, 3.9, 4.5]}, word_length: [3, 4]}
  walks: {system: "forecast:steps", parameters: {size: [1, 2, 3]}}
data: {sheet: my sheet.csv}
"""
NAMES = ["=SUM(A1)", "<b>", "$x^$", "../a b"]
TABLE = "results/tables/series.csv"


def prepare(folder, config=CONFIG):
    (folder / "forecast.py").write_text(CODE)  # named like one of the workflow's own scripts
    (folder / "study.yaml").write_text(config)
    columns = {name: pr.generate("ar", 80, seed=seed) for seed, name in enumerate(NAMES)}
    pd.DataFrame(columns).to_csv(folder / "my sheet.csv", sep=";", decimal=",", index=False)
    return folder / "study.yaml"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    run(folder, prepare(folder), "--cores", "1")
    return folder


def test_a_failure_is_a_row_with_a_reason_and_no_model_stands_in(study):
    series = read_tables(study / "results/tables")["series"].set_index("series")
    diverged, constant = (series.loc[f"logistic r={r} #1 word_length=3"] for r in (4.5, 2.9))
    assert diverged.status == "failed"
    assert diverged.reason.startswith("the trajectory diverges (with r=4.5")
    assert (constant.status, constant.wpe, constant.in_fit) == ("partial", 0, False)
    refused, fine = series.loc["walks size=3 #1"], series.loc["walks size=1 #1"]
    assert refused.reason == "last: RuntimeError: too <b>high</b>"
    assert pd.isna(refused.mase_last)
    assert refused.mase_random_walk > 0
    assert fine.mase_last == fine.mase_random_walk


def test_the_report_counts_failures_keeps_text_as_text_and_leaves_out_what_has_no_data(study):
    page = (study / "results/report.html").read_text()
    assert "2 series failed, and 3 lack some figure" in page
    assert "too &lt;b&gt;high" in (study / "results/pages/overview.html").read_text()
    assert re.findall(r'<h3 id="section-([^"]+)"', page) == ["generated", "own_data", "exponent", "measures"]
    assert "sheet/&lt;b&gt;" in page
    assert pd.read_csv(study / "results/tables/claims.csv").empty  # two systems are too few
    assert not (study / "results/figures/sliding_wpe.png").exists()
    assert (study / "results/figures/sweep_walks.pdf").exists()
    series = pd.read_csv(study / TABLE)
    assert list(series.series[series.family == "data"]) == [f"sheet/{name}" for name in NAMES]


def test_a_killed_run_carries_on_to_the_same_bytes_with_other_batches_and_cores(study, tmp_path):
    config = prepare(tmp_path, CONFIG + "batch_size: 2\n")
    (tmp_path / "hold").touch()
    finished = tmp_path / "results/work/logistic/0/rows.pickle"
    with subprocess.Popen(command(tmp_path, config, "--cores", "2", TABLE), start_new_session=True) as process:
        try:
            deadline = time.monotonic() + 600
            while not ((tmp_path / "held").exists() and len(list(tmp_path.glob("results/work/*/*/rows.pickle"))) > 4):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)
            assert "another run is using this folder" in run(tmp_path, config, TABLE, status=1)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
    (tmp_path / "hold").unlink()
    (tmp_path / "results/work/walks/1").mkdir(exist_ok=True)
    (tmp_path / "results/work/walks/1/series.pickle").write_bytes(b"half a file")
    written = finished.stat().st_mtime_ns
    run(tmp_path, config, "--cores", "2", TABLE)
    assert finished.stat().st_mtime_ns == written
    assert tables(tmp_path) == tables(study)


@pytest.mark.parametrize(
    ("file", "old", "new", "jobs"),
    [
        (
            "study.yaml",
            "4.5]",
            "4]",
            {"generate": 1, "forecast": 2, "measure_entropy": 1, "measure_lyapunov": 1, "assess": 1, "experiment": 1},
        ),
        ("study.yaml", "{random_walk: ,", "{naive: , random_walk: ,", {"forecast": 3, "assess": 3}),
        ("study.yaml", "[3, 4]", "[3, 5]", {"measure_entropy": 1, "assess": 1}),
        (
            "study.yaml",
            "length: 600",
            "length: 600\ntrain_fraction: 0.8",
            {"forecast": 6, "follow_leads": 2, "assess": 3},
        ),
        (
            "forecast.py",
            "> 500",
            "> 501",
            {"generate": 1, "forecast": 4, "measure_entropy": 1, "measure_lyapunov": 1, "follow_leads": 1, "assess": 3},
        ),
    ],
)
def test_a_change_reruns_what_it_affects(study, file, old, new, jobs):
    original = (study / file).read_text()
    try:
        (study / file).write_text(original.replace(old, new))
        log = run(study, study / "study.yaml", "--dry-run", "--quiet", "rules")
    finally:
        (study / file).write_text(original)
    planned = {rule: int(count) for rule, count in re.findall(r"^([a-z_]+) +(\d+)$", log, re.M) if rule != "total"}
    assert planned == jobs | dict.fromkeys(["aggregate", "figures", "report", "all"], 1)


def test_a_deleted_figure_is_drawn_again_and_then_nothing_is_left_to_do(study):
    figure = study / "results/figures/sweep_walks.pdf"
    content = figure.read_bytes()
    figure.unlink()
    assert "3 of 3 steps" in run(study, study / "study.yaml")
    assert figure.read_bytes() == content
    assert "Nothing to be done" in run(study, study / "study.yaml")


def test_a_bad_config_stops_before_any_job(tmp_path):
    log = run(tmp_path, prepare(tmp_path, CONFIG + "sede: 1\n"), status=2)
    assert "unknown key 'sede'" in log
    assert "Traceback" not in log
    assert not (tmp_path / "results").exists()


def test_a_new_study_removes_the_old_ones_files_and_no_others(study, tmp_path):
    shutil.copytree(study / "results", tmp_path / "results", ignore=shutil.ignore_patterns("work"))
    (tmp_path / "results/tables/my notes.csv").write_text("mine")
    run(tmp_path, prepare(tmp_path, "models: [naive]\ndata: my sheet.csv"), "--forceall")
    for folder in ("tables", "figures", "pages"):
        assert list((study / "results" / folder).glob("sweep*"))
        assert not list((tmp_path / "results" / folder).glob("sweep*"))
    assert (tmp_path / "results/tables/my notes.csv").read_text() == "mine"
    assert "4 series come from data files" in (tmp_path / "results/report.html").read_text()
