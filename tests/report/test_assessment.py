"""The page of an assessment and of a prediction, as data and in a browser."""

import json
import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest

import predictability as pr
from predictability.assessment.settings import Settings, choose_models
from predictability.assessment.table import assess_dataset
from predictability.assessment.windows import Windows
from predictability.prediction.request import Request
from predictability.prediction.table import predict_dataset
from predictability.reading import as_dataset
from predictability.report import assessment, evidence
from predictability.report.assessment import assessment_page, prediction_page
from predictability.report.writing import assess_and_draw
from predictability.series import Series

pytestmark = pytest.mark.filterwarnings("ignore::predictability.PredictabilityWarning")

HOSTILE = "</script><b>$x^$</b><img src=x onerror=alert(1)>#&=%"
CHARTS = "#detail .chart > svg:visible"


def assessed(dataset, settings=None, count=1, **options):
    settings = settings or Settings()
    summarise = partial(evidence.summarise_evidence, settings=settings, count=count, **options)
    return assess_dataset(dataset, settings, jobs=1, summarise=summarise)


def embedded(html):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', html)[1])


@pytest.fixture(scope="module")
def series():
    rng = np.random.default_rng(0)
    gappy = rng.normal(size=100)
    gappy[[20, 95]] = np.nan
    awkward = {"flat": [7] * 20, "two": [1, 2], "none": [], "huge": 1e12 * rng.normal(size=50)}
    awkward |= {"level": 1e9 + rng.normal(size=50), "rare": rng.poisson(0.2, 60)}
    return {"henon": pr.generate("henon", 2500), HOSTILE: gappy, "cycle": [1, 2, 3, 4] * 50} | awkward


@pytest.fixture(scope="module")
def few(series):
    return assessment_page(assessed(as_dataset(series), Settings(horizon=3)), HOSTILE)


@pytest.fixture(scope="module")
def line():
    """It rises by 1 a month, from 0 in January 2015 to 99 in April 2023, and its last value is h too low at lead h."""
    dataset = as_dataset(pd.Series(np.arange(100.0), pd.date_range("2015", periods=100, freq="MS"), name="line"))
    settings = Settings(horizon=4, models=choose_models(["ets", "random_walk"]))
    return dataset, settings


@pytest.fixture(scope="module")
def thousand():
    """One assessment with a forecast, repeated under a thousand names with ever more to gain."""
    y = pd.Series(np.random.default_rng(1).normal(size=200))
    frame = pd.DataFrame({"ds": pd.date_range("2024", periods=200), "y": y, "mine": y.shift()})
    results = assessed(as_dataset(frame, forecast="mine"), count=1000)
    [one] = results.series
    names = [f"item {index}" for index in range(998)] + ["Crème_brûlée", "item 999"]
    copies = [replace(one.findings[0], series=name, scale=1.0 + index) for index, name in enumerate(names)]
    return replace(results, series=[replace(one, findings=[found]) for found in copies])


@pytest.fixture(scope="module")
def long_page(thousand):
    return assessment_page(thousand, "data")


def test_the_evidence_is_the_series_and_its_forecasts(few, series):
    [shown] = [one for one in embedded(few)["series"] if one["name"] == HOSTILE]
    charts, x = shown["charts"], series[HOSTILE]
    np.testing.assert_allclose(np.array(charts["overview"]["values"], float), x, atol=1e-6)
    actual, last = (
        np.array(line, float) for line in (charts["test"]["actual"], charts["test"]["models"]["random_walk"])
    )
    np.testing.assert_allclose(actual, x[-len(actual) :], atol=1e-6)
    np.testing.assert_allclose(last[-10:], [*x[89:94], np.nan, x[94], *x[96:99]], atol=1e-3)
    shares = np.array(charts["patterns"]["weighted"])
    assert -(shares @ np.log(shares)) / np.log(6) == pytest.approx(pr.weighted_permutation_entropy(x, 3), abs=1e-3)


def test_a_long_series_is_small_and_keeps_its_spike():
    x = np.zeros(500_000)
    x[123_456], x[300_000:400_000] = 9, np.nan
    overview = evidence._overview(Series("x", x), 600, 450_000)
    most = np.array(overview["most"], float)
    assert len(json.dumps(overview)) < 10_000
    assert np.flatnonzero(most == 9).tolist() == [123_456 * len(most) // len(x)]
    assert np.isnan(most).mean() == pytest.approx(0.2, abs=0.005)


def test_a_thousand_series_make_a_modest_page(long_page):
    assert len(long_page) < 7_000_000


def test_beyond_its_limit_the_page_keeps_those_with_most_to_gain(thousand, monkeypatch):
    monkeypatch.setattr(assessment, "MOST_SERIES", 2)
    html = assessment_page(thousand, "data")
    assert [one["name"] for one in embedded(html)["series"]] == ["item 999", "Crème_brûlée"]
    assert "Of 1,000 series, this page holds the 2" in html


@pytest.mark.parametrize("width", [390, 1152, 1366])
def test_every_kind_of_series_is_drawn_with_labels_and_names_stay_text(show, few, series, width):
    page = show(few, width=width)
    for name in series:
        page.get_by_role("link", name=name, exact=True).click()
        assert page.text_content("#name") == name
        assert not re.search(r"NaN|\bnan\b|undefined(?![.:])|Infinity|null", page.inner_html("main"))
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        labels = page.locator(CHARTS).evaluate_all(
            "all => all.flatMap(one => ['.x', '.y'].map(axis => one.querySelectorAll(axis).length))"
        )
        assert name in ("flat", "cycle") or min(labels) >= 2, name
        if name == "henon":
            assert len(labels) == 2 * 7
            assert "Lyapunov exponent: 0.4" in page.inner_text("#divergence")
    assert page.locator("img").count() == 0
    assert page.title() == f"Predictability of {HOSTILE}"


def test_a_series_has_a_link_of_its_own(show, few):
    page = show(few)
    first = page.text_content("#name")
    page.get_by_role("link", name=HOSTILE).click()
    page.reload()
    assert page.text_content("#name") == page.text_content("[aria-current] a") == HOSTILE
    page.go_back()
    page.wait_for_function("name => document.getElementById('name').textContent === name", arg=first)


def test_charts_give_dated_values_to_the_pointer_and_the_keyboard(show, line):
    page = show(assessment_page(assessed(*line), "data"))
    assert page.locator("#overview text.x").all_text_contents()[:2] == ["2016", "2017"]
    page.locator("#overview .chart > svg").press("ArrowRight")
    assert page.text_content("#overview .readout") == "2015-02-01\n1"
    page.locator("#leads .chart > svg").press("End")
    assert page.text_content("#leads .readout").startswith("4 months ahead\nthe last value: 4\n")
    assert page.text_content("#leads .readout").endswith("the floor: 0")
    chart = page.locator("#outlook .chart > svg")
    chart.hover(position={"x": chart.bounding_box()["width"] - 2, "y": 50})
    assert re.match(r"2023-08-01\nforecast: 103\b.*\n90% interval: 103", page.text_content("#outlook .readout"))
    assert page.locator("#outlook .band").count() == 1


def test_a_prediction_has_the_same_page_with_its_forecast_first(show, line):
    predictions = predict_dataset(*line, Request(0.8), jobs=1)
    page = show(prediction_page(assessed(*line, predict=False), predictions, 0.8, "data"))
    assert re.match(r"Forecast with 80% intervals: 100\b.* for 2023-05-01; 103\b", page.inner_text("#outlook-text"))
    assert page.locator("#outlook").bounding_box()["y"] < page.locator("#answer").bounding_box()["y"]


def test_the_page_of_a_prediction_has_the_totals_and_quantiles_of_its_table(show, tmp_path):
    rng = np.random.default_rng(0)
    sales = {name: pd.Series(rng.poisson(20, 200), pd.date_range("2024", periods=200)) for name in ("tea", "jam")}
    rows = pr.predict(sales, 7, total=True, quantiles=[0.1, 0.99], report=tmp_path / "made.html", jobs=1)
    page = show((tmp_path / "made.html").read_text(encoding="utf-8"), phone=True)
    last = rows[rows.series == page.inner_text("#name")].iloc[-1]
    assert last.forecast == pytest.approx(140, abs=10)
    assert page.inner_text("#outlook-text").startswith(f"Total of the next 7 days: {last.forecast:.1f} ")
    assert page.locator("#list [aria-current] td").first.inner_text() == f"{last.forecast:.1f}"
    assert page.locator("#steps th").all_text_contents()[-2:] == ["q0.1", "q0.99"]
    cells = page.locator("#steps tr:last-child td.num").all_text_contents()
    expected = last[["forecast", "low", "high", "mean", "q0.1", "q0.99"]].tolist()
    assert list(map(float, cells)) == pytest.approx(expected, abs=0.1)
    assert "last value" not in page.inner_text("#summary")


def test_after_a_test_of_one_step_the_page_shows_how_the_floor_grows_and_the_columns_left_out(show):
    rng = np.random.default_rng(0)
    y = pd.Series(rng.normal(size=3000).cumsum())
    table = pd.DataFrame({"ds": range(3000), "y": y, "mine": y.shift(), "price": rng.random(3000)})
    html = assessment_page(assessed(as_dataset(table, values="y", forecast="mine")), "data")
    leads = embedded(html)["series"][0]["charts"]["leads"]
    assert leads["floor"] == pytest.approx(np.sqrt(2 / np.pi * np.arange(1, 13)), rel=0.15)  # of a random walk
    assert leads["judged"][0][1:] == [None] * 11
    assert "To use 'price' as covariates" in show(html).inner_text("#cautions")


def test_the_plane_shows_one_word_length_at_a_time(show, few):
    page = show(few)
    page.get_by_role("link", name="henon").click()
    assert page.locator("#plane [data-index]").count() == 1  # only henon is long enough for words of 4
    page.select_option("#word", "3")
    page.locator("#plane .chart > svg").press("Enter")  # its first point has the least error
    assert page.text_content("#name") == "cycle"


def test_the_list_and_the_chosen_series_share_a_laptops_screen(show, long_page):
    page = show(long_page)
    assert "item 999 has most to gain" in page.inner_text("#summary")
    page.get_by_role("link", name="item 950").click()
    for part in ("#summary", "#list-box", "[aria-current]", "#answer", "#outlook"):
        box = page.locator(part).bounding_box()
        assert 0 <= box["y"] <= box["y"] + box["height"] <= 768, part


def test_a_phone_shows_the_answer_without_swiping_and_enlarges_charts(show, long_page):
    page = show(long_page, width=390)
    assert page.locator("#list th:visible").all_inner_texts()[:4] == ["Series", "Verdict", "Headroom", "To gain"]
    assert page.evaluate("box => box.scrollWidth <= box.clientWidth", page.query_selector("#list-box"))
    page.get_by_role("link", name="item 997").click()
    assert 0 <= page.locator("#answer").bounding_box()["y"] < 200
    page.click("#outlook .enlarge")
    assert page.locator("#enlarged .chart").bounding_box()["width"] >= 900
    band = page.locator("#enlarged .band").bounding_box()
    assert 0 <= band["x"] < band["x"] + band["width"] <= 390  # it opens at the forecast


def test_a_thousand_series_can_be_searched_sorted_and_walked_by_keyboard(show, long_page):
    page = show(long_page)
    assert page.locator("#plane [data-index]").count() == 1000
    assert page.text_content("#name") == "item 999"
    assert "yours (mine)" in page.inner_text("#test")
    page.get_by_role("button", name="Series").press("Enter")
    page.locator("#list thead button:visible").last.press("Tab")
    for key, name in [("ArrowDown", "item 0"), ("PageDown", "item 10"), ("End", "item 999"), ("ArrowUp", "item 997")]:
        page.keyboard.press(key)
        assert page.text_content("#name") == page.text_content(":focus") == name
    page.fill("#search", "ITEM_77")
    assert page.text_content("#count") == "19 of 1,000 series"
    assert page.locator("#plane [data-index]").count() == 19
    for typed in ("creme brulee", "CRÈME_BR"):
        page.fill("#search", typed)
        assert page.locator("#list tbody a").all_inner_texts() == [page.text_content("#name")] == ["Crème_brûlée"]
    page.fill("#search", "nothing like it")
    assert page.locator("#list tbody tr").count() == 0


@pytest.fixture(scope="module")
def rivals():
    """Two forecasts of one step, whose errors are 1 and 3, tested up to 4 steps ahead."""
    rng, tables = np.random.default_rng(0), []
    for name in ("hospital362", "hospital3", *(f"{'a very long name ' * 5}{end}" for end in "AB")):
        y = rng.normal(size=150).cumsum()
        worse, better = (y + size * rng.choice([-1, 1], 150) for size in (3, 1))
        tables.append(pd.DataFrame({"unique_id": name, "ds": range(150), "y": y, "worse": worse, "better": better}))
    dataset = as_dataset(pd.concat(tables), forecast=["worse", "better"])
    return assess_and_draw(dataset, Settings(horizon=4), Windows(100, 25), "data", jobs=1)


def test_several_forecasts_are_drawn_together_and_ours_goes_on_beyond_their_leads(show, rivals):
    page = show(rivals[1])
    assert page.inner_text("#summary").startswith("Over 4 series, 'better' is the better of your forecasts.")
    assert page.locator("#list small").all_inner_texts() == ["better", "worse"] * 4
    assert "67% less error than 'worse'" in page.inner_text("#answer p")
    assert "yours (worse)\nyours (better)" in page.inner_text("#test .key")
    page.locator("#leads .chart > svg").press("Home")
    assert "yours (worse): 3\nyours (better): 1\n" in page.text_content("#leads .readout")
    page.locator("#leads .chart > svg").press("End")
    assert re.fullmatch(r"4 steps ahead\n.*: [\d.]+\nthe floor: [\d.]+", page.text_content("#leads .readout"))


def test_the_page_draws_the_rows_of_the_windows(show, rivals):
    page, rows = show(rivals[1]), rivals[0].frame()
    page.get_by_role("link", name="hospital3", exact=True).first.click()
    last = rows[rows.series == "hospital3"].iloc[-1]
    for chart, expected in (("wpe", last.wpe), ("rate", last.entropy_rate)):
        page.locator(f"#{chart}-over-time .chart > svg").press("End")
        middle, reading = page.text_content(f"#{chart}-over-time .readout").split("\n")
        assert (middle, float(reading.split(": ")[1])) == ("100", pytest.approx(expected, abs=1e-3))
    assert "the floor" in page.inner_text("#floor-over-time .key")


@pytest.mark.parametrize("width", [390, 1152, 1366])
def test_the_list_is_whole_and_its_names_differ_at_any_width(show, rivals, width):
    page = show(rivals[1], width=width)
    assert page.evaluate("box => box.scrollWidth <= box.clientWidth", page.query_selector("#list-box"))
    assert {"Series", "Verdict", "Headroom", "To gain"} <= set(page.locator("#list th:visible").all_inner_texts())
    assert len(set(page.locator("#list tbody a").all_inner_texts())) == 4
    assert page.locator("#list tbody a").evaluate_all("all => all.every(a => a.scrollHeight <= a.clientHeight + 1)")


def test_an_exact_name_is_found_first_and_an_unknown_one_is_said_to_be(show, rivals):
    page = show(rivals[1])
    page.get_by_role("link", name="hospital362").first.click()
    page.fill("#search", "hospital3")
    assert page.text_content("#name") == "hospital3 · better"
    page.evaluate("location.hash = 'series=<b>nothing'")
    page.wait_for_selector("#unknown")
    assert "no series named “<b>nothing”" in page.inner_text("#unknown")
    assert not page.is_visible("#answer")
    page.get_by_role("link", name="hospital362").first.click()
    assert (page.is_visible("#unknown"), page.is_visible("#answer")) == (False, True)


def test_back_after_a_search_on_a_phone_returns_to_the_list(show, rivals):
    page = show(rivals[1], width=390)
    page.fill("#search", "hospital3")
    page.get_by_role("link", name="hospital3", exact=True).first.click()
    page.go_back()
    page.wait_for_function("document.getElementById('list-box').getBoundingClientRect().top > 0")
    assert page.url.endswith("page.html#overall")


def test_without_a_forecast_the_page_leads_with_what_the_series_is(show, few):
    page = show(few)
    page.get_by_role("link", name="henon").click()
    first = page.inner_text("#answer p")
    assert re.match(r"The series is chaotic: .* exponent: 0\.4.* from maps .* Forecast horizon: under", first)
    assert page.locator("#answer").bounding_box()["y"] < 100
    assert "not the slope of this curve" in page.inner_text("#divergence")
