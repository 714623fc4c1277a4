"""The quick study, which reaches every rule, and its pages in a browser."""

import io
import json
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright
from studies import QUICK, ROOT, run

import predictability as pr
from predictability.assessment.entropies import Rate
from predictability.runtime.writing import csv_text
from predictability.study.loading import load_plan
from predictability.study.sections import SECTIONS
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


def pages(study):
    return [study / "results/report.html", *sorted(study.glob("results/pages/*.html"))]


def test_every_rule_runs_and_the_count_of_jobs_is_right(study):
    rules = {
        name
        for path in (ROOT / "workflow/rules").glob("*")
        for name in re.findall(r"^rule (\w+)", path.read_text(), re.M)
    }
    timings = pd.read_csv(study / "results/timings.csv")
    assert set(timings.rule) == rules
    jobs = len(timings) + 1
    assert f"30 series in 2 batches: {jobs} jobs" in (study / "log").read_text()
    assert f"{jobs} of {jobs} steps" in (study / "log").read_text()


def test_a_second_run_has_nothing_to_do(study):
    assert "Nothing to be done" in run(study, QUICK)


def test_the_study_gives_the_answers_of_assess(results):
    series = {
        record.series.name: record.series.values for record in generate_batch(load_plan(QUICK).generate("quick/0"))
    }
    alone = pr.assess(series, word_length=4, train_fraction=0.9, jobs=1)
    study = results["series"][: len(alone)]
    assert set(study.status) == {"ok"}
    alone = alone.rename(columns={"period": "assessed_period"})
    alone = alone.drop(columns=list(Rate().columns(1.0)))  # a study measures these on the training part
    written = (pd.read_csv(io.StringIO(csv_text(table[alone.columns]))) for table in (study, alone))
    pd.testing.assert_frame_equal(*written, check_dtype=False, check_exact=True)


def test_the_tables_hold_the_known_values(results):
    series = results["series"].set_index("signal")
    assert series.lyapunov_exact["logistic"] == pytest.approx(np.log(2), abs=0.003)
    assert series.mase_best["white_noise"] == pytest.approx(2**-0.5, rel=0.15)
    assert (series.mase_best == series[["mase_random_walk", "mase_naive", "mase_arima", "mase_lma"]].min(axis=1)).all()
    assert list(series.index[~series.in_fit]) == list(series.index[series.too_short]) == ["co2"]
    assert list(series.a["henon_a"]) == [1, 1.1, 1.2, 1.3, 1.4]
    claims, traces = results["claims"].set_index("claim"), series.family == "processor"
    for name, rows in (("error_rises_with_wpe", series.in_fit & ~traces), ("processor_error_rises_with_wpe", traces)):
        assert claims.value[name] == pytest.approx(series.wpe[rows].corr(series.mase_best[rows], "spearman"))
        assert claims.n[name] == rows.sum()
    assert claims.index.is_unique
    assert list(results["sections"].section) == [section.name for section in SECTIONS if section.name != "own_data"]
    assert set(claims.verdict[claims.section == "box_jenkins"]) == {"holds"}


def test_figures_and_provenance(study):
    figures = {
        suffix: {path.stem for path in (study / "results/figures").glob(f"*.{suffix}")} for suffix in ("png", "pdf")
    }
    assert figures["png"] == figures["pdf"]
    assert figures["png"] == set(
        re.findall(r'<figure id="([^"]+)"', "".join(page.read_text() for page in pages(study)))
    )
    assert {"series", "forecasts", "wpe_vs_mase", "wpe_vs_mase_by_model", "sliding_wpe", "wpe_vs_exponent"} < figures[
        "png"
    ]
    provenance = json.loads((study / "results/provenance.json").read_text())
    assert (provenance["seed"], provenance["versions"]["numpy"]) == (2014, np.__version__)
    assert list(provenance["config"]["experiments"]) == ["quick"]


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.mark.parametrize("width", [390, 1280])
def test_every_page_stands_alone_and_shows_its_answers_without_swiping(study, results, browser, width):
    page, text, requests = browser.new_page(viewport={"width": width, "height": 800}), "", []
    page.on("request", lambda request: requests.append(request.url))
    for path in pages(study):
        page.goto(path.as_uri())
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), path.name
        for table in page.locator("table").all():
            answer = table.locator("th.answer").bounding_box()
            assert answer["x"] + answer["width"] <= width - 15, path.name
        for link in page.eval_on_selector_all("a", "links => links.map(link => link.getAttribute('href'))"):
            target, _, anchor = link.partition("#")
            if not target.startswith("https:"):
                assert not anchor or f'id="{anchor}"' in (path.parent / (target or path.name)).read_text()
                assert (path.parent / target).exists()
        text += page.inner_text("body")
    assert [url for url in requests if not url.startswith("data:")] == [path.as_uri() for path in pages(study)]
    assert not re.search(r"\bnan\b|\bNone\b|\{\{", text)
    assert all(statement in text for statement in results["claims"].statement)


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_a_figure_can_be_enlarged_on_a_phone(study, browser, by_keyboard):
    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((study / "results/report.html").as_uri())
    picture = page.locator("figure img").first
    picture.press("Enter") if by_keyboard else picture.click()
    assert page.locator("#enlarged img").bounding_box()["width"] > 900
    page.get_by_role("button", name="Close").click()
    page.locator("#enlarged").wait_for(state="detached")


def test_the_report_is_short_and_answers_its_title_first(study, results, browser):
    page, claims = browser.new_page(), results["claims"]
    page.goto((study / "results/report.html").as_uri())
    assert page.locator("figure").count() <= 12
    assert page.locator(".claims tbody tr").count() == claims.primary.sum() <= 12
    assert len(page.inner_text("body").split()) <= 3_000
    answer = page.locator("h1 + p").inner_text()
    assert (answer.count("."), re.findall("WPE|MASE", answer)) == (3, [])
    assert page.locator("h2").all_inner_texts() == [
        "The paper's claims",
        "Questions from a review of the paper",
        "Our own findings",
        "When to trust which measure",
    ]
    assert set(claims.source) == {"paper", "review", "ours"}
    cells = page.eval_on_selector_all("#verdicts td a", "links => links.map(link => [link.hash, link.innerText])")
    on_the_paper = claims[(claims.source == "paper") & claims.topic.notna() & (claims.topic != "rise_within")]
    shown = {name.removeprefix("#claim-"): verdict for name, verdict in cells if name != "#contrast"}
    assert shown == on_the_paper.set_index("claim").verdict.to_dict()


def test_each_claim_links_to_its_figure_and_its_table_and_back(study, results):
    html = "".join(page.read_text() for page in pages(study))
    for name in results["claims"].claim:
        (row,) = re.findall(rf'<tr id="claim-{name}">.*?</tr>', html, re.DOTALL)
        figure, table = re.findall(r'href="[^"#]*#([^"]+)"', row)
        for start, end in ((f'<figure id="{figure}">', "</figure>"), (f'id="{table}">', "</p>")):
            assert f'#claim-{name}"' in html.partition(start)[2].partition(end)[0], (name, start)


def test_the_manuals_findings_are_written_from_the_claims(study, results, tmp_path):
    (tmp_path / "README.md").write_text("Before\n<!-- findings -->\nold\n<!-- end of findings -->\nAfter\n")
    command = [sys.executable, ROOT / "docs/write_findings.py", study / "results", tmp_path]
    subprocess.run([*command, "--hardware", study / "results"], check=True)
    readme, manual = (tmp_path / "README.md").read_text(), (tmp_path / "docs/findings.md").read_text()
    claims = results["claims"].set_index("claim")
    assert f"rank correlation {claims.value['error_rises_with_wpe']:.2f}" in manual
    assert f"costs {claims.value['wpe_picks_model']:.2f} times" in manual
    assert len(re.findall(r"[a-z]\.\s", readme)) == 5
    assert (readme[:7], readme[-6:], "\nold" in readme) == ("Before\n", "After\n", False)
    assert set(re.findall(r"figures/(\w+.png)", manual)) == {path.name for path in tmp_path.glob("docs/figures/*")}
    subprocess.run(command, check=True)
    assert "## Hardware counters" in manual == (tmp_path / "docs/findings.md").read_text()
