"""The page of an assessment, as data and in a browser."""

import base64
import json
import re
import shutil
from functools import partial

import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability.assessment.series import Assessment
from predictability.assessment.table import Results, Settings, assess_dataset
from predictability.reading import as_dataset
from predictability.report import assessment
from predictability.report.assessment import assessment_page
from predictability.report.evidence import summarise_evidence

HOSTILE = "</script><b>$x^$</b><img src=x onerror=alert(1)>"


def assessed(data, company=1, **options):
    summarise = partial(summarise_evidence, delay=1, company=company)
    return assess_dataset(as_dataset(data, **options), Settings(), jobs=1, summarise=summarise)


def embedded(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


def unpack(packed, name):
    steps = np.frombuffer(base64.b64decode(packed["lines"][name]), "<u2")
    return np.where(steps == 65535, np.nan, packed["low"] + steps / 65534 * (packed["high"] - packed["low"]))


@pytest.fixture(scope="module")
def series():
    rng = np.random.default_rng(0)
    gappy = rng.normal(size=100)
    gappy[[20, 95]] = np.nan
    awkward = {"flat": [7] * 20, "two": [1, 2], "none": [], "huge": 1e12 * rng.normal(size=50)}
    return {"henon": pr.generate("henon", 2500), HOSTILE: gappy, "cycle": [1, 2, 3, 4] * 50} | awkward


@pytest.fixture(scope="module")
def few(series):
    return assessed(series)


@pytest.fixture(scope="module")
def thousand():
    """Five assessments with a forecast, repeated under a thousand names."""
    y = pd.Series(np.random.default_rng(1).normal(size=1000))
    five = assessed({"id": np.repeat(list("abcde"), 200), "y": y, "mine": y.shift()}, company=1000, forecast="mine")
    frame = five.frame.iloc[np.arange(1000) % 5].assign(series=[f"item {index}" for index in range(1000)])
    frame["headroom"] = np.arange(1000) / 1000
    return Results(frame, five.evidence * 200)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("Chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def show(browser, tmp_path):
    """Open a page. It must raise no error, and ask for nothing but itself."""
    page, faults, path = browser.new_page(), [], tmp_path / "page.html"
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))

    def show(results):
        path.write_text(assessment_page(results, HOSTILE, Settings()), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield show
    page.close()
    assert faults == []


def test_the_evidence_is_the_series_and_its_forecasts(few, series):
    evidence, x = embedded(assessment_page(few, "data", Settings()))["evidence"][1], series[HOSTILE]
    np.testing.assert_allclose(unpack(evidence["overview"], "values"), x, atol=1e-4)
    np.testing.assert_allclose(unpack(evidence["forecasts"], "actual"), x[80:], atol=1e-4)
    np.testing.assert_allclose(unpack(evidence["forecasts"], "arima")[10:], pr.backtest(x, "arima").forecast, atol=1e-4)
    shares = np.array(evidence["patterns"]["weighted"])
    assert -(shares @ np.log(shares)) / np.log(6) == pytest.approx(few.frame["wpe"][1], abs=1e-3)


def test_a_long_series_is_small_and_keeps_its_spike():
    x = np.zeros(500_000)
    x[123_456], x[300_000:400_000] = 9, np.nan
    evidence = summarise_evidence(Assessment({"wpe": np.nan}, x, None, {}, None), delay=1, company=1)
    most = unpack(evidence["overview"], "most")
    assert len(json.dumps(evidence)) < 5000
    assert np.flatnonzero(most == 9).tolist() == [123_456 * len(most) // len(x)]
    assert np.isnan(most).mean() == pytest.approx(0.2, abs=0.005)


def test_a_thousand_series_make_a_modest_page(thousand):
    assert len(assessment_page(thousand, "data", Settings())) < 3_000_000


def test_beyond_its_limit_the_page_keeps_those_with_most_to_gain(thousand, monkeypatch):
    monkeypatch.setattr(assessment, "MOST_SERIES", 2)
    html = assessment_page(thousand, "data", Settings())
    assert [row[0] for row in embedded(html)["rows"]] == ["item 998", "item 999"]
    assert "Of 1,000 series, this page holds the 2" in html


def test_every_kind_of_series_is_drawn_and_names_stay_text(show, few, series):
    page = show(few)
    assert page.locator("#detail figure > svg").count() == 4
    assert "Lyapunov exponent is 0.4" in page.inner_text("#divergence")
    for index, name in enumerate(series):
        page.click(f'#list [data-index="{index}"] button')
        assert page.text_content("#name") == name
        assert not re.search("NaN|undefined(?![.:])|Infinity|null", page.inner_html("main"))
    assert page.locator("b, img").count() == 0
    assert page.title() == f"Predictability of {HOSTILE}"


def test_the_plane_shows_one_word_length_at_a_time(show, few):
    page = show(few)
    assert page.locator("#plane [data-index]").count() == 1  # only henon is long enough for words of 4
    page.select_option("#word", "3")
    page.click('#plane [data-index="2"]')
    assert page.text_content("#name") == "cycle"
    cycle, noise = (page.locator(f'#plane [data-index="{index}"]').bounding_box() for index in (2, 1))
    assert cycle["x"] < noise["x"]
    assert cycle["y"] > noise["y"]


def test_a_thousand_series_can_be_searched_sorted_and_walked_by_keyboard(show, thousand):
    page = show(thousand)
    assert page.locator("#plane [data-index]").count() == 1000
    assert page.text_content("#name") == "item 999"
    assert "yours" in page.inner_text("#forecasts")
    page.get_by_role("button", name="Series").press("Enter")
    page.locator("#list thead button").last.press("Tab")
    for key, name in [("ArrowDown", "item 1"), ("PageDown", "item 11"), ("End", "item 999"), ("ArrowUp", "item 998")]:
        page.keyboard.press(key)
        assert page.text_content("#name") == page.text_content(":focus") == name
    page.fill("#search", "ITEM 77")
    assert page.text_content("#count") == "19 of 1,000 series"
    assert page.locator("#plane [data-index]").count() == 19
    assert page.text_content("#name") == "item 77"
    page.fill("#search", "nothing like it")
    assert page.locator("#list tbody tr").count() == 0
