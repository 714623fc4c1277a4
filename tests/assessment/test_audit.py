"""What is wrong with a user's forecast, which of several is best, and whether their intervals hold."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scipy.signal import lfilter

import predictability as pr
from predictability.assessment.audit import Auditor
from predictability.assessment.audit.corrections import corrections
from predictability.assessment.audit.coverage import Coverage, coverages
from predictability.assessment.audit.record import TrackRecord
from predictability.assessment.standings import pool_standings, standings
from predictability.series import Forecasts, Series

DAYS = pd.date_range("2022-01-03", periods=600)


@pytest.fixture(scope="module")
def load():
    """It follows the weather, which only the forecasts know."""
    rng = np.random.default_rng(0)
    ideal = 200 + 20 * rng.normal(size=600)
    table = pd.DataFrame({"ds": DAYS, "y": ideal + 3 * rng.normal(size=600), "ideal": ideal, "high": 1.02 * ideal})
    table["mondays"] = ideal - 12 * (DAYS.day_of_week == 0)
    table["drifting"] = ideal + lfilter([1], [1, -0.95], 1.5 * rng.normal(size=600))
    table["timid"] = 200 + 0.8 * (ideal - 200)
    result = pr.assess(table, values="y", forecast=list(table)[2:], jobs=1)
    return table[-240:], result.set_index("yours")


def test_a_forecast_that_knows_more_is_below_the_floor_unless_it_has_a_fault(load):
    _, rows = load
    assert (rows.mase_yours < rows.mase_floor_low).all()
    assert rows.verdict.tolist() == ["below_floor"] + ["can_improve"] * 4
    assert rows.fault.replace("scale", "bias").tolist() == ["", "bias", "season", "persistence", "swing"]
    assert "2%" in rows.fault_detail["high"]
    assert rows.fault_detail["mondays"].endswith("too low on Mondays")
    assert rows.fault_detail["timid"] == "rises and falls too little"


@pytest.mark.parametrize("name", ["high", "mondays", "timid"])
def test_a_correction_removes_what_the_spoiling_added(load, name):
    tested, rows = load
    spoilt, ideal = ((tested[column] - tested.y).abs().mean() for column in (name, "ideal"))
    assert rows.fault_gain[name] == approx(1 - ideal / spoilt, abs=0.03)
    assert rows.error_to_gain[name] == approx(spoilt - ideal, abs=0.15)


def test_a_large_bias_is_named_before_a_slight_pattern_whose_correction_mends_it_too():
    days = np.arange(600)
    ideal = 200 + 20 * np.random.default_rng(1).normal(size=600)
    table = pd.DataFrame({"ds": DAYS, "y": ideal + 3 * np.random.default_rng(2).normal(size=600)})
    table["mine"] = ideal + 10 + 6 * (days % 7 == 0)
    [found] = pr.assess(table, forecast="mine").itertuples()
    assert found.fault in ("bias", "scale")
    assert found.bias == approx(10 + 6 / 7, abs=0.5)


def test_the_bias_and_the_best_forecast_against_students_test(load):
    tested, rows = load
    errors, row = tested.high - tested.y, rows.loc["high"]
    assert (row.bias_low, row.bias_high) == approx(stats.ttest_1samp(errors, 0).confidence_interval(), abs=0.05)
    assert (row.bias, row.best_forecast) == (approx(errors.mean()), "ideal")
    paired = stats.ttest_rel(errors.abs(), (tested.ideal - tested.y).abs()).confidence_interval()
    assert (row.gain_of_best_low, row.gain_of_best_high) == approx(np.array(paired) / errors.abs().mean(), abs=0.01)
    assert (row.gain_of_best, rows.gain_of_best["ideal"]) == approx((1 - rows.mase_yours.min() / row.mase_yours, 0))


def audited(y, origin, lead, forecast, ours):
    """All of it is tested."""
    test = np.unique(origin)
    table = np.full((lead.max(), len(test)), np.nan)
    table[lead - 1, np.searchsorted(test, origin)] = ours
    auditor = Auditor(Series("y", y), Forecasts(origin, lead, forecast), test, table, (7,))
    return auditor.audit(np.ones(table.shape), squared=False)


@pytest.mark.parametrize(("horizon", "every"), [(1, 1), (7, 1), (7, 7)])
@pytest.mark.parametrize("law", [stats.norm(), stats.t(2.5), stats.expon(-1), stats.expon(-np.log(2))])
def test_an_ideal_forecast_is_seldom_faulted_and_its_bias_is_held(law, horizon, every):
    rng, faulted, held = np.random.default_rng(0), 0, 0
    origin, lead = (grid.ravel() for grid in np.mgrid[1 : 200 - horizon : every, 1 : horizon + 1])
    for _ in range(100):
        y = lfilter([1], [1, -0.8], law.rvs(200, random_state=rng))
        ideal = y[origin - 1] * 0.8**lead
        if horizon > 1:
            ideal += law.mean() * (1 - 0.8**lead) / 0.2
        audit = audited(50 + y, origin, lead, 50 + ideal, 50 + y[origin - 1] * 0.7**lead)
        truth = 0 if horizon > 1 else -law.mean()
        faulted, held = faulted + bool(audit.faults), held + (audit.bias.low <= truth <= audit.bias.high)
    assert faulted <= 5
    assert stats.binomtest(int(held), 100, 0.95, alternative="less").pvalue > 0.005


def test_a_blend_is_named_only_if_it_beats_both():
    mine, theirs, noise = np.random.default_rng(0).normal(size=(3, 2000))
    y, origin, lead = mine + theirs + 0.3 * noise, np.arange(2000), np.ones(2000, dtype=int)
    [fault] = audited(y, origin, lead, mine, theirs).faults
    assert (fault.kind, fault.removed) == ("blend", approx(1 - (0.59 / 1.09) ** 0.5, abs=0.03))
    assert not audited(y, origin, lead, mine, mine + theirs).faults


def test_no_correction_sees_an_outcome_that_was_not_yet_known():
    rng = np.random.default_rng(0)
    origin, lead = (grid.ravel() for grid in np.mgrid[0:60, 1:5])
    order = np.lexsort((origin, origin + lead))
    origin, lead, (forecast, actual, ours) = origin[order], lead[order], 9 + rng.normal(size=(3, 240))
    changed = np.where(origin + lead - 1 >= 30, 99, actual)
    before, after = (corrections(TrackRecord(origin, lead, forecast, y, ours), None, (7,)) for y in (actual, changed))
    assert len(before) == 7
    for one, other in zip(before, after, strict=True):
        assert one.foreseen[origin <= 30] == approx(other.foreseen[origin <= 30], abs=1e-9), one.kind
        assert one.foreseen[origin > 30] != approx(other.foreseen[origin > 30]), one.kind


@pytest.mark.parametrize(("spread", "width"), [(0.7, "too_narrow"), (1, "plausible"), (1.4, "too_wide")])
def test_the_coverage_of_a_tables_interval(spread, width):
    y, half = np.random.default_rng(1).normal(50, 1, 600), spread * stats.norm.ppf(0.9)
    table = pd.DataFrame({"ds": DAYS, "y": y, "mine": 50.0, "mine-lo-80": 50 - half, "mine-hi-80": 50 + half})
    row = pr.assess(table, values="y", forecast="mine", jobs=1).iloc[0]
    assert (row.coverage, row.coverage_level) == approx((np.mean(np.abs(y[-240:] - 50) <= half), 0.8))
    assert row.coverage_verdict == width


def test_coverage_is_judged_by_the_binomial_law_and_allows_for_counts():
    for inside in range(60, 101):
        tail = min(stats.binom.cdf(inside, 100, 0.8), stats.binom.sf(inside - 1, 100, 0.8))
        assert (Coverage(0.8, inside / 100, inside / 100, 100).width == "plausible") == (tail >= 0.025)
    y, ones = np.random.default_rng(0).poisson(2, 2000) * 1.0, np.ones(2000, dtype=int)
    [exact] = coverages({0.1: 0.0 * ones, 0.9: 4.0 * ones}, y, np.arange(2000), ones)
    assert (exact.share, exact.width) == (approx(stats.poisson.cdf(4, 2), abs=0.02), "plausible")
    [unstated] = coverages({-np.inf: 0.0 * ones, np.inf: 1.0 * ones}, y, np.arange(2000), ones)
    assert unstated.width == ""


def test_forecasts_as_good_as_each_other_are_seldom_told_apart_though_their_leads_overlap():
    rng, origins, each = np.random.default_rng(0), np.arange(120), []
    for _ in range(300):
        errors = np.lib.stride_tricks.sliding_window_view(rng.normal(size=(2, 125)), 6, axis=1).cumsum(axis=2)
        each.append(standings({"a": np.abs(errors[0].T), "b": np.abs(errors[1].T)}, origins, False))
    pools = [pool_standings(each[start : start + 3]) for start in range(0, 300, 3)]
    for found in (each, pools):
        apart = sum(max(one.behind(name).low for name in "ab") > 0 for one in found)
        assert stats.binomtest(apart, len(found), 0.05, alternative="greater").pvalue > 0.01


def test_a_catalogue_with_one_cutoff_tells_the_best_forecast_at_each_lead():
    rng, history, windows = np.random.default_rng(0), [], []
    for name in range(12):
        y, lead = 50 + rng.normal(size=40), np.arange(1, 5)
        history.append(pd.DataFrame({"unique_id": f"s{name}", "ds": DAYS[:40], "y": y}))
        made = {"near": y[36:] + lead**2, "far": y[36:] + 6 + rng.normal(size=4) / 9}
        windows.append(pd.DataFrame({"unique_id": f"s{name}", "ds": DAYS[36:40], "cutoff": DAYS[35], **made}))
    rows = pr.assess(pd.concat(history), forecasts=pd.concat(windows), by_lead=True, jobs=1)
    assert rows.groupby("lead").best_forecast.agg(set).tolist() == [{"near"}, {"near"}, {"far"}, {"far"}]
    assert rows.query("yours != best_forecast").gain_of_best_low.isna().all()
    pooled = rows.attrs["pooled"]["near"]
    assert (pooled["best_forecast"], pooled["gain_of_best"]) == ("far", approx(1 - 6 / 7.5, abs=0.01))
    assert 0.15 < pooled["gain_of_best_low"] < 0.2 < pooled["gain_of_best_high"] < 0.25
