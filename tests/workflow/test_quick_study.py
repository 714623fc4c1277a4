"""The quick study, which reaches every rule: on two cores, and through Slurm."""

import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
import slurm
from playwright.sync_api import sync_playwright
from studies import QUICK, ROOT, run, tables

import predictability as pr
from predictability.study.loading import load_plan
from predictability.study.stages.generate import generate_batch
from predictability.study.tables import read_tables

pytestmark = pytest.mark.xdist_group("quick")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quick study")
    (folder / "log").write_text(run(folder, QUICK, "--cores", "2"))
    return folder


@pytest.fixture(scope="module")
def results(study):
    return read_tables(study / "results/tables")


def test_every_rule_runs_and_the_count_of_jobs_is_right(study):
    rules = {
        name
        for path in (ROOT / "workflow/rules").glob("*")
        for name in re.findall(r"^rule (\w+)", path.read_text(), re.M)
    }
    timings = pd.read_csv(study / "results/timings.csv")
    assert set(timings.rule) == rules
    jobs = len(timings) + 1
    assert f"19 series in 1 batches: {jobs} jobs" in (study / "log").read_text()
    assert f"{jobs} of {jobs} steps" in (study / "log").read_text()


def test_a_second_run_has_nothing_to_do(study):
    assert "Nothing to be done" in run(study, QUICK)


def test_the_study_gives_the_answers_of_assess(results):
    records = generate_batch(load_plan(QUICK).generate("quick/0"))
    alone = pr.assess({record["columns"]["series"]: record["values"] for record in records}, word_length=4, jobs=1)
    series = results["series"].rename(columns={"lyapunov_estimate": "lyapunov"})
    assert set(series.status) == {"ok"}
    for column in alone.columns.drop(["reason"]):
        np.testing.assert_array_equal(series[column], alone[column], column)


def test_the_tables_hold_the_known_values(results):
    series = results["series"].set_index("signal")
    assert series.lyapunov_exact["logistic"] == pytest.approx(np.log(2), abs=1e-4)
    assert series.mase_best["white_noise"] == pytest.approx(2**-0.5, rel=0.15)
    assert (series.mase_best == series[["mase_random_walk", "mase_naive", "mase_arima", "mase_lma"]].min(axis=1)).all()
    assert list(series.index[~series.in_fit]) == list(series.index[series.too_short]) == ["co2"]
    assert list(series.a["henon_a"]) == [1, 1.1, 1.2, 1.3, 1.4]
    claims = results["claims"].set_index("claim")
    fitted = series[series.in_fit]
    assert claims.value["error_rises_with_wpe"] == pytest.approx(fitted.wpe.corr(fitted.mase_best, "spearman"))
    assert claims.index.is_unique
    assert set(claims.verdict) <= {"holds", "fails", "inconclusive"}


def test_figures_and_provenance(study):
    figures = {
        suffix: {path.stem for path in (study / "results/figures").glob(f"*.{suffix}")} for suffix in ("png", "pdf")
    }
    assert figures["png"] == figures["pdf"]
    assert figures["png"] == set(re.findall(r'<figure id="([^"]+)"', (study / "results/report.html").read_text()))
    assert {"series", "forecasts", "wpe_vs_mase", "wpe_vs_mase_by_model", "sliding_wpe", "wpe_vs_exponent"} < figures[
        "png"
    ]
    provenance = json.loads((study / "results/provenance.json").read_text())
    assert (provenance["seed"], provenance["versions"]["numpy"]) == (2014, np.__version__)
    assert list(provenance["config"]["experiments"]) == ["quick"]


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_the_report_stands_alone_in_a_browser(study, results):
    with sync_playwright() as playwright:
        page, requests = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((study / "results/report.html").as_uri())
        assert [url for url in requests if not url.startswith("data:")] == [page.url]
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        text = page.inner_text("body")
    assert not re.search(r"\bnan\b|\bNone\b|\{\{", text)
    assert all(statement in text for statement in results["claims"].statement)


@pytest.mark.skipif(bool(slurm.why_unavailable()), reason=slurm.why_unavailable())
def test_slurm_gives_the_same_bytes(study, tmp_path):
    folder = tmp_path / "on slurm"
    with slurm.cluster() as env:
        run(folder, QUICK, "--profile", ROOT / "profiles/slurm", "--seconds-between-status-checks", "1", env=env)
        jobs = subprocess.check_output(
            ["squeue", "--states=all", "--noheader", "--format=%T %m %l"], env=env, text=True
        )
    assert tables(folder) == tables(study)
    assert len(jobs.splitlines()) == len(pd.read_csv(study / "results/timings.csv"))
    assert all(re.fullmatch(r"COMPLETED \d+M 1\d:00", job) for job in jobs.splitlines())
