"""The page of a diagnosis, in a browser."""

import re

import numpy as np
import pandas as pd
import pytest
from naive_arima import SEASONAL

from predictability import diagnose
from predictability.reading import as_dataset
from predictability.report.diagnosis import diagnosis_page

HOSTILE = "</script><b>$x^$</b><img src=x onerror=alert(1)>"
PASSENGERS = pd.Series(SEASONAL["AirPassengers"]["values"], pd.date_range("1949", periods=144, freq="MS"))
NOISE = np.random.default_rng(0).normal(size=60)
AWKWARD = {
    "short": NOISE[:10],
    "flat": [7] * 20,
    "every other value": np.where(np.arange(60) % 2, NOISE, np.nan),
    "large level": 1e9 + NOISE,
    "huge": 1e12 * NOISE,
    "tiny": 1e-9 * NOISE,
    "seconds": pd.Series(NOISE, pd.date_range("2024", periods=60, freq="10s", tz="Europe/Paris")),
}
# For each chart: whether an axis has fewer than two labels, or any text is cut off or lies on other text.
FAULTS = """charts => charts.flatMap(chart => {
  const whole = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll("text")].filter(one => one.textContent);
  const boxes = texts.map(one => one.getBoundingClientRect());
  const meet = (a, b) => a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const isCut = box => box.left < whole.left - 1 || box.right > whole.right + 1;
  return [
    ...[".x", ".y"].filter(axis => chart.querySelectorAll(axis).length < 2),
    ...texts.filter((_, i) => isCut(boxes[i]) || boxes.some(box => meet(box, boxes[i]))).map(one => one.textContent),
  ].map(fault => `${chart.ariaLabel}: ${fault}`);
})"""


@pytest.fixture(scope="module")
def html():
    return diagnosis_page(diagnose(PASSENGERS, log=True), "passengers" * 9)


def read(page, chart, *keys):
    for key in keys:
        page.locator(f"#{chart} .chart > svg").press(key)
    return page.text_content(f"#{chart} .readout")


def point_at(page, mark):
    mark.scroll_into_view_if_needed()
    box = mark.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


def test_the_summary_has_the_forecast_and_the_winner_is_marked(show, html):
    page = show(html)
    assert "450.4 (418.9 to 484.3) for 1961-01-01" in page.inner_text("#summary")
    assert page.locator("tr.chosen td:first-child").all_inner_texts() == ["ARIMA(0,1,1)(0,1,1)[12]"]
    assert page.locator("details tbody tr").last.inner_text().startswith("1961-10-01\t10\t")


def test_a_phone_shows_each_answer_without_swiping_and_enlarges_figures(show, html):
    page = show(html, phone=True)
    for title in ("Reading", "Estimate", "Standard error", "Outcome", "Forecast", "Upper 95%"):
        box = page.get_by_role("columnheader", name=title, exact=True).first.bounding_box()
        assert box["x"] + box["width"] <= 390, title
    page.click("#acf .enlarge")
    assert page.locator("#enlarged .chart").bounding_box()["width"] >= 900
    assert read(page, "enlarged", "ArrowRight").startswith("lag 2\n")
    page.get_by_role("button", name="Close").click()
    page.wait_for_selector("#enlarged", state="detached")


def test_the_keyboard_reads_dated_values_at_each_stage(show, html):
    page = show(html)
    assert page.locator("#series text.x").all_text_contents()[:2] == ["1950", "1951"]
    assert read(page, "series", "ArrowRight") == "1949-02-01\n118"
    assert read(page, "logarithm", "End") == f"1960-12-01\n{np.log(432):.4f}"
    assert read(page, "differenced", "Home") == "1949-01-01\nno value"
    assert read(page, "differenced", "End") == f"1960-12-01\n{np.log(432 / 390 * 362 / 405):.5f}"
    assert read(page, "outlook", "End") == "1961-10-01\nforecast: 497.2\n95% interval: 428.4 to 577.1"
    assert read(page, "outlook", "PageUp") == "1960-12-01\nactual: 432"


def test_the_correlations_are_those_of_box_and_jenkins(show, html):
    page = show(html)
    assert page.locator("#acf text.x").all_text_contents() == ["12", "24", "36"]
    twelfth = ("Home", "PageDown", "ArrowRight")
    assert read(page, "acf", *twelfth) == f"lag 12\ncorrelation: -0.387\nwhite noise: ±{1.96 / 131**0.5:.3f}"
    assert read(page, "pacf", *twelfth).startswith("lag 12\ncorrelation: -0.339\n")
    point_at(page, page.locator("#acf .dots circle").first)
    assert page.text_content("#acf .readout").startswith("lag 1\ncorrelation: -0.341\n")


def test_a_lag_plot_pairs_each_value_with_an_earlier_one_across_gaps(show):
    x = pd.Series([3, 1, 4, np.nan, 5, 9, 2, 6, 5, 3, 5, 8], pd.date_range("2024-01-01", periods=12))
    page = show(diagnosis_page(diagnose(x, (0, 0, 0))))
    assert page.inner_text("#lag-2 .title") == f"Lag 2: r = {x.corr(x.shift(2)):.2f}".replace("-", "\N{MINUS SIGN}")
    assert page.locator("#lag-2 circle").count() == 8
    assert read(page, "lag-2", "End") == "t = 2024-01-08\nat t: 6\nat t \N{MINUS SIGN} 2: 9"
    point_at(page, page.locator("#lag-1 circle").first)
    assert page.text_content("#lag-1 .readout") == "t = 2024-01-02\nat t: 1\nat t \N{MINUS SIGN} 1: 3"
    assert read(page, "residuals", "End") == f"2024-01-12\n{8 - x.mean():.4f}"
    assert read(page, "residual-lag", "Home").startswith(f"t = 2024-01-03\nat t: {4 - x.mean():.4f}\n")
    acf = (x - x.mean()).pipe(lambda centred: (centred * centred.shift()).sum() / 10 / x.var(ddof=0))  # 9 pairs, and 1
    assert read(page, "residual-acf", "Home").startswith(f"lag 1\ncorrelation: {round(acf, 3)}\n")


def test_a_long_series_makes_a_small_page_that_keeps_its_spike(show):
    x = pd.Series(np.random.default_rng(0).normal(size=100_000), pd.date_range("2020", periods=100_000, freq="h"))
    x["2025-06-07 08:00"] = 99
    html = diagnosis_page(diagnose(x, (0, 0, 0)))
    assert len(html) < 1_000_000
    page = show(html, phone=True)
    point_at(page, page.locator("#series .ring"))
    reading = page.text_content("#series .readout")
    assert reading.endswith("to 99 in the stretch from here\noutlier: a spike of 99 at 2025-06-07 08:00")
    box = page.locator("#series .readout").bounding_box()
    assert 0 <= box["x"] < box["x"] + box["width"] <= 390
    assert "A random 3,000 of 99,999 pairs" in page.inner_text("#lag-1")


def test_years_label_the_axis_and_charts_follow_the_window(show):
    [series] = as_dataset(pd.DataFrame({"year": range(1901, 1961), "y": NOISE})).series
    page = show(diagnosis_page(diagnose(series)))
    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function("document.querySelector('#series svg').viewBox.baseVal.width < 390")
    assert page.locator("#series text.x").all_text_contents() == ["1920", "1940", "1960"]


@pytest.mark.parametrize("kind", AWKWARD)
def test_every_kind_of_series_has_readable_axes_and_its_name_stays_text(show, kind):
    html = diagnosis_page(diagnose(AWKWARD[kind]), HOSTILE)
    for phone in (False, True):
        page = show(html, phone)
        charts = page.locator(".chart > svg")
        assert charts.count() >= 2
        assert charts.evaluate_all(FAULTS) == []
        assert not re.search(
            "NaN|undefined|Infinity|null", "".join(charts.evaluate_all("all => all.map(one => one.outerHTML)"))
        )
        assert page.inner_text("h1") == f"Box-Jenkins diagnosis of {HOSTILE}"
        assert page.locator("img").count() == 0


def monthly_counts(seed):
    months = pd.date_range("2017", periods=84, freq="MS")
    return pd.Series(np.random.default_rng(seed).poisson(2.5 + 1.6 * np.cos(months.month * np.pi / 6)), months)


@pytest.mark.parametrize("seed", range(12))
def test_the_page_of_monthly_counts_agrees_with_itself(seed):
    found = diagnose(monthly_counts(seed), period=12)
    page, shown = diagnosis_page(found, "counts"), found.identification.correlogram
    if abs(shown.acf[11]) > shown.band[11]:
        assert not re.search(r"seasonal orders \(0,\d,0\)", page)
    (table,) = [table for table in re.findall(r"<table>.*?</table>", page, re.S) if "&nbsp;chosen" in table]
    scores = [float(score) for score in re.findall(r'"num">([\d.]+)<', table)]
    assert min(scores) == pytest.approx(found.model.aicc, abs=0.005)
    assert found.forecast.low.min() >= 0
    assert ("weight of the value 1 season back" in page) == ("sar1" in found.model.coefficients)
    assert ("weight of the error 1 season back" in page) == ("sma1" in found.model.coefficients)
