import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import optimize, stats

from predictability.entropy.curve import PAPER_POINTS, paper_mase, paper_wpe
from predictability.study.sections.common.claims import NO_RELATION, Claim, Rival, judge, verdict
from predictability.study.sections.common.statistics import (
    Bootstrapped,
    balanced,
    bootstrap,
    interval,
    mean,
    mean_deviation,
    mean_distance,
    median,
    permutation_p,
    spearman,
)
from predictability.study.sections.common.trend import explained, fit_trend


@pytest.mark.parametrize("seed", range(5))
def test_a_weight_acts_as_that_many_copies(seed):
    rng = np.random.default_rng(seed)
    x, y, copies = rng.integers(0, 9, 60), rng.normal(size=60), rng.integers(0, 4, 60)
    assert spearman(x, y).of(copies * 1.0) == approx(stats.spearmanr(x.repeat(copies), y.repeat(copies)).statistic)
    assert median(y).of(copies * 1.0) == approx(np.median(y.repeat(copies)))
    assert mean(y, where=x > 3).of(copies * 1.0) == approx(y.repeat(copies * (x > 3)).mean())
    xs, ys = x.repeat(copies), y.repeat(copies)
    assert mean_distance(x, y).of(copies * 1.0) == approx(np.abs(xs[:, None] - ys).mean())
    assert mean_deviation(y).of(copies * 1.0) == approx(min(np.abs(ys - constant).mean() for constant in ys))


@pytest.mark.parametrize("count", [6, 12])
def test_the_permutation_test_agrees_with_scipy(count):
    rng = np.random.default_rng(0)
    x = rng.normal(size=count)
    y = x + 2 * rng.normal(size=count)
    ranks = stats.rankdata(x), stats.rankdata(y)
    theirs = stats.permutation_test(ranks[:1], lambda one: one @ ranks[1], permutation_type="pairings")
    assert permutation_p(x.repeat(3), y.repeat(3), np.arange(count).repeat(3)) == approx(theirs.pvalue, abs=0.03)


def test_copies_within_a_unit_do_not_narrow_the_interval():
    values, units = np.random.default_rng(0).normal(size=30), np.arange(30)
    once, copied = bootstrap(mean(values), units), bootstrap(mean(values.repeat(50)), units.repeat(50))
    assert (copied.low, copied.high) == approx((once.low, once.high))
    assert once.high - once.low == approx(2 * 1.96 * values.std() / 30**0.5, rel=0.1)


@pytest.mark.parametrize(("statistic", "value"), [(mean, 28 / 6), (median, 4), (lambda x: spearman(x, range(8)), 1)])
def test_a_missing_value_is_no_row_and_no_unit(statistic, value):
    values, units = [1, 2, np.nan, 3, 5, 8, 9, np.nan], list("aabcdefg")
    found = bootstrap(statistic(values), units)
    assert (found.n, found.units) == (6, 5)
    assert found.value == approx(value)
    assert math.isnan(bootstrap(statistic(values), list("aabcdeeg")).value)


def test_the_interval_is_the_central_95_percent_of_what_is_defined():
    assert interval([*range(201), *[np.nan] * 200]) == (5, 195)
    assert np.isnan(interval([1, 2, np.nan, np.nan])).all()


def claim(baseline=NO_RELATION, **bounds):
    return Claim("c", "", "", pd.DataFrame({"unit": range(6)}), mean([0, 10, 20, 30, 40, 50]), baseline, **bounds)


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(1.1, 1.9, "holds"), (1, 1.5, "inconclusive"), (1.5, 2, "inconclusive"), (0, 1, "fails"), (2, 3, "fails")],
)
def test_verdicts(low, high, expected):
    assert verdict(claim(above=1, below=2), Bootstrapped(low, low, high), Bootstrapped()) == expected


@pytest.mark.parametrize(
    ("margins", "less_is_better", "above", "expected"),
    [
        ([0.5] * 6, False, -1, "holds"),
        ([0.5] * 6, True, -1, "fails"),
        ([-0.5] * 6, True, -1, "holds"),
        ([-0.5] * 6, False, -1, "fails"),
        ([1, -1] * 3, False, -1, "inconclusive"),
        ([0.5] * 6, False, 25, "inconclusive"),
        ([0.5] * 6, False, 60, "fails"),
    ],
)
def test_a_rival_is_met_on_the_same_resamples(margins, less_is_better, above, expected):
    rival = Rival("r", mean(np.arange(0, 60, 10) - margins), less_is_better)
    row = judge(claim(rival, above=above), "unit")
    assert (row["verdict"], row["margin"]) == (expected, approx(np.mean(margins)))
    assert min(margins) - 1e-9 <= row["margin_low"] <= row["margin_high"] <= max(margins) + 1e-9


def test_copies_within_a_unit_do_not_narrow_the_margin_over_a_rival():
    margins = np.array([3.0, -2, 1, -1, 2, -2]).repeat(200)
    rows = pd.DataFrame({"unit": np.arange(6).repeat(200)})
    row = judge(Claim("c", "", "", rows, mean(margins), Rival("r", mean(0 * margins))), "unit")
    assert row["margin_high"] - row["margin_low"] == approx(2 * 1.96 * margins.std() / 6**0.5, rel=0.15)
    assert row["verdict"] == "inconclusive"


def test_the_papers_curve_at_its_two_points():
    assert [paper_wpe(mase) for mase, _ in PAPER_POINTS.values()] == approx([0.50, 0.86], abs=0.005)
    assert paper_mase(paper_wpe(0.3)) == approx(0.3)


def test_the_trend_agrees_with_scipy():
    rng = np.random.default_rng(0)
    mase, units = np.geomspace(1e-3, 2, 300), np.arange(300) % 20
    wpe = paper_wpe(mase) + rng.normal(0, 0.03, 300)
    trend, (a, b) = fit_trend(mase, wpe, units, mase), optimize.curve_fit(paper_wpe, mase, wpe, (0.1, 1000))[0]
    assert (trend.a.value, trend.b.value) == approx((a, b), rel=0.02)
    assert np.mean((trend.low < paper_wpe(mase)) & (paper_wpe(mase) < trend.high)) > 0.8
    assert (trend.high - trend.low).max() < 0.03
    assert explained(mase, wpe, units).value == approx(
        1 - np.mean((wpe - paper_wpe(mase, a, b)) ** 2) / wpe.var(), abs=1e-4
    )
    assert list(trend.wpe) == approx(list(paper_wpe(mase, trend.a.value, trend.b.value)))
    assert trend.a.low < 0.0797 < trend.a.high < 0.09
    assert (trend.b.n, trend.b.units) == (300, 20)
    assert math.isnan(explained(mase, np.full(300, 0.3), units).value)
    assert not trend.unbounded
    assert fit_trend(mase, mase / 2, units, mase).unbounded


def test_statistics_of_few_rows():
    assert spearman([1, 1, 2, 2], [1, 1, 2, 2]).value == 1
    assert math.isnan(spearman([1, 1, 1], [1, 2, 3]).value)
    assert median([1, 2, 3]).of(np.array([0, 0, 2.0])) == 3
    assert math.isnan(median([1, 2, 3]).of(np.zeros(3)))


def test_a_unit_weighs_one_however_many_of_its_rows_are_used():
    assert balanced(mean([0, 2, np.nan, 7]), list("aaab")).value == 4
