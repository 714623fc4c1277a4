"""Headroom, its interval and the verdict."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.signal import lfilter
from scipy.stats import t as student

import predictability as pr
from predictability.assessment.floor import Reference
from predictability.assessment.headroom import Losses, headroom, paired_losses, pool

LOSSES = Losses(
    judged=2, reference=1.1, floor=1, floor_bias=0.1, recommended=1.5, variation=3, variance=0.01, freedom=9
)
MARGIN = student.ppf(0.975, 9) * 0.1


def test_the_figures_by_hand():
    room = headroom(LOSSES, False)
    assert (room.share, room.gain, room.verdict, room.seen_answer) == (0.5, 0.25, "can_improve", False)
    assert (room.low, room.high) == approx((1 - (1.1 + MARGIN) / 2, 1 - (0.9 - MARGIN) / 2), rel=1e-4)


@pytest.mark.parametrize(
    ("changes", "verdict", "interval"),
    [
        ({"judged": 1.3}, "cannot_tell", (0, 1 - (0.9 - MARGIN) / 1.3)),
        ({"judged": 0.99, "variance": 0}, "near_floor", (0, 1 - 0.9 / 0.99)),
        ({"judged": 1.01, "variance": 0}, "cannot_tell", (0, 1 - 0.9 / 1.01)),
        ({"freedom": 1}, "cannot_tell", (0, 1)),
        ({"judged": 0.09}, "cannot_tell", (0, 0)),  # it has seen the answer
        ({"judged": 0.11}, "below_floor", (0, 0)),
        ({"judged": 0.7}, "near_floor", (0, 1 - (0.9 - MARGIN) / 0.7)),  # under the floor, but not surely
        ({"judged": 0.0, "variation": 0}, "near_floor", (0, 0)),  # nothing happened, as it said
    ],
)
def test_verdicts(changes, verdict, interval):
    room = headroom(replace(LOSSES, **changes), False)
    assert (room.verdict, (room.low, room.high)) == (verdict, approx(interval, rel=1e-4))


def test_series_that_cannot_tell_alone_can_together():
    one = headroom(replace(LOSSES, judged=1.3), False)
    few, many = pool([one] * 4), pool([one] * 16)
    assert (one.verdict, few.verdict, pool([one])) == ("cannot_tell", "can_improve", one)
    assert few.low == approx(1 - (1.1 + student.ppf(0.975, 36) * 0.05) / 1.3, rel=1e-3)
    assert many.low == approx(1 - (1.1 + student.ppf(0.975, 15) * 0.025) / 1.3, rel=1e-3)
    scattered = pool([headroom(replace(LOSSES, judged=judged), False) for judged in (0.3, 2.3) * 8])
    assert scattered.high == approx(1 - (0.9 - student.ppf(0.975, 15) / np.sqrt(15)) / 1.3, rel=1e-3)


def against_zero(actual, forecast, squared=False, unit=1.0):
    """The reference forecasts 0, and is the ideal."""
    actual, loss = actual[None], (actual**2 if squared else np.abs(actual))[None]
    ideal = Reference(
        squared, 0 * actual, loss, loss, np.zeros(1), np.array([np.mean(actual**2)]), np.arange(actual.size)
    )
    weights, targets = np.full(actual.shape, 1 / actual.size), np.arange(actual.size)[None]
    return paired_losses(actual, forecast[None], actual / 2, ideal, weights, targets, unit)


def test_the_losses_by_hand():
    actual, forecast = np.array([2.0, 2, -2, -2, 2, -2]), np.ones(6)
    mean = against_zero(actual, forecast, unit=2.0)
    assert (mean.judged, mean.reference, mean.recommended, mean.variation) == approx((1, 1, 0.5, 1))
    assert (mean.variance, mean.freedom) == approx((0.25 / 5, 5))
    mean = against_zero(actual, forecast, squared=True)
    assert (mean.judged, mean.reference, mean.recommended, mean.variance) == approx((5, 4, 1, 16 / 5))


@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("phi", [0, 0.8])
def test_the_interval_holds_the_true_headroom_with_correlated_errors(phi, squared):
    rng, rooms = np.random.default_rng(0), []
    for _ in range(300):
        actual, wrong = lfilter([1], [1, -phi], rng.normal(size=(2, 130)))[:, 50:]
        rooms.append(headroom(against_zero(actual, wrong, squared), squared))
    truth = 1 - (0.5 if squared else 0.5**0.5)
    assert np.mean([room.low <= truth <= room.high for room in rooms]) >= 0.92
    assert np.median([room.high - room.low for room in rooms]) < (0.6 if phi == 0 else 1)


def test_two_forecasts_as_good_as_each_other_are_seldom_told_apart():
    rng = np.random.default_rng(0)
    for n in (4, 8, 30):
        draws = (rng.normal(size=(3, n)) for _ in range(300))
        assert np.mean([headroom(against_zero(e + a, a - b), False).low > 0 for e, a, b in draws]) <= 0.04


def test_a_catalogue_end_to_end():
    rng, tables = np.random.default_rng(0), []
    for name in range(12):
        y = 10 * (name + 1) * (10 + rng.normal(size=120))
        good = np.where(np.arange(120) < 108, np.nan, 100.0 * (name + 1))
        table = {"unique_id": f"s{name:02}", "ds": np.arange(120), "y": y, "good": good}
        tables.append(pd.DataFrame(table | {"poor": good + 10 * (name + 1) * rng.normal(0, 1.2, 120)}))
    result = pr.assess(pd.concat(tables), forecast=["good", "poor"], jobs=1)
    assert (list(result.yours[:3]), set(result.test_points)) == (["good", "poor", "good"], {12})
    assert result.gain.to_numpy() == approx(1 - result.mase_recommended / result.mase_yours)
    assert result.headroom.to_numpy() == approx(np.maximum(1 - result.mase_floor / result.mase_yours, 0))
    errors = [np.abs(table.y - table[name]).mean() for table in tables for name in ("good", "poor")]
    assert result.error_to_gain.to_numpy() == approx(result.headroom * errors)
    pooled = result.attrs["pooled"]
    assert (pooled["poor"]["verdict"], pooled["poor"]["series"]) == ("can_improve", 12)
    assert pooled["poor"]["headroom_low"] < 1 - 1 / np.hypot(1, 1.2) < pooled["poor"]["headroom_high"]
    assert pooled["good"]["headroom_low"] == 0
    assert (result[result.yours == "poor"].verdict == "can_improve").mean() <= 0.5


def test_always_forecasting_zero_is_not_good_for_intermittent_demand():
    y = np.random.default_rng(0).poisson(0.6, 1200)
    row = pr.assess({"y": y, "zero": np.zeros(1200)}, forecast="zero").iloc[0]
    assert row.mase_yours == approx(row.mase_floor, rel=0.03)
    assert (row.verdict, row.headroom) == ("can_improve", approx(1 - 0.6 / 0.96, abs=0.04))
    assert row.error_to_gain == approx(0.96**0.5 - 0.6**0.5, abs=0.03)


def test_pooling_weighs_each_series_by_its_own_steps():
    small = headroom(LOSSES, True)
    large = replace(headroom(Losses(400, 100, 100, 0, 100, 300, 100.0, 9), True), step=100)
    both = pool([small, large])
    assert (both.share, both.losses.variance, both.losses.freedom, both.squared) == approx((2 / 3, 0.005, 18, True))
    assert not pool([headroom(LOSSES, False), large]).squared


def test_only_the_scatter_of_the_differences_widens_a_pool():
    def interval(count, levels):
        each = [replace(LOSSES, judged=level + 0.2, reference=level, variance=0) for level in levels]
        pooled = pool([headroom(one, False) for one in each * (count // 2)])
        return pooled.losses.variance, pooled.losses.freedom

    assert (interval(10, (1, 5)), interval(8, (1, 5))) == (approx((0, 9)), approx((0, 72)))
