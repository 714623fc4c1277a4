"""Codes for gaps, absent rows, events, and columns that only sound like ids or times."""

import warnings
from itertools import product

import numpy as np
import pandas as pd
import pytest

from predictability import PredictabilityError, PredictabilityWarning
from predictability.reading import load

RNG = np.random.default_rng(0)
NOISE = RNG.normal(size=200)
DAYS = pd.date_range("2023-01-01", periods=365)
SPIKY = np.where(RNG.random(200) < 0.8, 0, np.rint(RNG.lognormal(3, 1, 200)))


def with_code(x, code, count):
    x = np.array(x, dtype=float)
    x[10 : 10 + 7 * count : 7] = code
    return x


@pytest.mark.parametrize(
    ("x", "code", "count"),
    [
        (np.linspace(315, 420, 200) + NOISE, -99.99, 5),
        (1013 + 8 * NOISE, -999, 1),
        (15 + NOISE, 9.96921e36, 2),
        (500 + 50 * NOISE, 65535, 1),
        (12 * NOISE, -99.9, 3),
        (NOISE, -9999, 1),
        (NOISE, -32768, 1),
        (20 + 3 * NOISE, 999.9, 1),
        (RNG.integers(0, 360, 200), 999, 9),
        (np.abs(5 * NOISE), 99, 9),
        (SPIKY, -999, 2),
        (SPIKY, 99999, 2),
        (np.full(200, 7.0), -999, 2),
        (np.abs(np.rint(70 * NOISE)), -1, 5),
        (np.abs(NOISE), -0.99, 5),
        (np.abs(NOISE), 99.99, 2),
    ],
)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_a_code_far_outside_is_a_gap(x, code, count, dtype):
    coded = with_code(x, code, count).astype(dtype)
    with pytest.warns(PredictabilityWarning, match="is taken as a gap.*--keep-codes"):
        [series] = load(coded).series
    np.testing.assert_array_equal(series.values, with_code(x, np.nan, count).astype(dtype))
    np.testing.assert_array_equal(load(coded, keep_codes=True).series[0].values, coded)


@pytest.mark.parametrize(
    ("x", "value", "count"),
    [
        (1000 + 3 * NOISE, 999, 3),
        (1013 + NOISE, 999, 1),
        (950 + 3 * NOISE, 999, 1),
        (SPIKY, 999, 1),
        (SPIKY, 999, 4),
        (np.zeros(200), 999, 20),
        (np.zeros(200), 99.99, 20),
        (RNG.poisson(3, 200), 99, 1),
        (RNG.choice([499, 699, 799], 200), 999, 20),
        (40 * NOISE - 20, -99, 1),
        (300 * NOISE, -999, 1),
        (5 + np.abs(NOISE), -9.9, 1),
        (20 + NOISE, 10_000, 1),
        (np.abs(np.rint(8 + 4 * NOISE)), -1, 5),
        (1 + NOISE / 100, -1, 20),
    ],
)
def test_a_true_value_stays(x, value, count):
    x = with_code(x, value, count)
    dataset = load(x)
    assert dataset.series[0].values.tolist() == x.tolist()
    assert not dataset.cautions


def test_a_return_among_sales_stays():
    x = with_code(np.rint(40 + 6 * NOISE), -1, 5)
    assert load({"quantity": x}).series[0].values.tolist() == x.tolist()


def test_each_series_of_a_long_table_has_its_own_codes(plain):
    frame = pd.DataFrame(
        {"id": [*"aaaaabbbbb"], "t": [*range(5)] * 2, "x": [3, 4, 999, 5, 3, 990, 1004, 999, 1010, 997]}
    )
    assert plain(load(frame)) == {"a": [3, 4, None, 5, 3], "b": [990, 1004, 999, 1010, 997]}


@pytest.mark.parametrize("name", ["y", "sales"])
@pytest.mark.parametrize("share", [0.3, 0.6])
def test_absent_days_among_sales_are_ambiguous(name, share):
    sold = np.where(RNG.random(365) < share, 0, 1 + RNG.poisson(4, 365)) * (1 if name == "y" else 2.5)
    sold[[0, -1]] = 1
    frame = pd.DataFrame({"date": DAYS, name: sold})[sold > 0]
    with pytest.raises(PredictabilityError, match=r"--absent zero.*--absent gap"):
        load(frame)
    np.testing.assert_array_equal(load(frame, absent="zero").series[0].values, sold)
    np.testing.assert_array_equal(load(frame, absent="gap").series[0].values, np.where(sold, sold, np.nan))


@pytest.mark.parametrize("x", [15 + RNG.normal(size=365), RNG.poisson(2, 365), RNG.integers(1000, 1030, 365)])
def test_absent_days_are_gaps_where_zero_is_written_or_implausible(x):
    kept = np.append(True, RNG.random(364) > 0.3)
    [series] = load(pd.Series(x, DAYS)[kept]).series
    assert np.flatnonzero(~np.isnan(series.values)).tolist() == np.flatnonzero(kept).tolist()


def test_zeros_run_from_a_products_first_sale_to_the_end_of_the_table(plain):
    days = [*range(12), 2, 6]
    frame = pd.DataFrame({"id": ["a"] * 12 + ["b"] * 2, "date": DAYS[days], "x": 1})
    assert plain(load(frame, absent="zero"))["b"] == [1, 0, 0, 0, 1, 0, 0, 0, 0, 0]


def sales(customers, seconds=False):
    rng = np.random.default_rng(1)
    when = DAYS[rng.integers(0, 365, 3000)] + pd.to_timedelta(rng.integers(0, 86400, 3000) * seconds, "s")
    return pd.DataFrame(
        {"date": when, "customer_id": rng.integers(0, customers, 3000), "amount": rng.integers(1, 90, 3000)}
    )


@pytest.mark.parametrize("customers", [5, 100, 800, 100_000])
@pytest.mark.parametrize("seconds", [False, True])
def test_a_row_for_each_sale_is_refused_with_advice(customers, seconds):
    with pytest.raises(PredictabilityError, match="--sum-by day"):
        load(sales(customers, seconds))


@pytest.mark.parametrize(
    ("period", "rule", "whole"),
    [("day", "D", slice(None)), ("month", "MS", slice(None)), ("week", "W-SUN", slice(1, None))],
)
def test_sums(period, rule, whole):
    frame = sales(800, seconds=True)
    dataset = load(frame, sum_by=period)
    assert [one.values.tolist() for one in dataset.series] == [
        frame.resample(rule, on="date").amount.sum()[whole].tolist()
    ]
    assert dataset.series[0].times.unit == period
    assert ("is not whole" in dataset.cautions[-1]) == (period == "week")  # the year starts on a Sunday


def test_sums_for_each_id():
    frame = sales(5)
    dataset = load(frame, sum_by="day", id="customer_id")
    assert [one.values.sum() for one in dataset.series] == frame.groupby("customer_id").amount.sum().tolist()
    assert {one.times.at([len(one.values) - 1])[0] for one in dataset.series} == {DAYS[-1]}


@pytest.mark.parametrize(
    "name", ["run", "trial", "store", "hr", "hour", "day", "year", "time", "step", "index", "t", "id", "date"]
)
@pytest.mark.parametrize("dated", [False, True])
def test_a_name_alone_makes_no_id_or_time(plain, name, dated):
    rng = np.random.default_rng(2)
    columns = {
        name: rng.poisson(400 if name in ("day", "year") else 70, 365).tolist(),
        "walk": rng.poisson(5, 365).tolist(),
    }
    assert plain(load(pd.DataFrame(columns, DAYS if dated else None))) == columns


MISTYPED = set(product([2013, 2022, 2024, 2032, 2203], [0, 100, 340, 364]))
MISTYPED -= {(2024, 0), (2022, 364)}  # the day after the last and the one before the first, which may be true


@pytest.mark.parametrize(("year", "row"), sorted(MISTYPED))
def test_a_mistyped_year_is_named(read, year, row):
    dates = DAYS.strftime("%F").tolist()
    dates[row] = f"{year}{dates[row][4:]}"
    with pytest.raises(PredictabilityError, match=rf"'{dates[row]}' \(row {row + 2}\)") as refusal:
        read("date,x\n" + "".join(f"{date},{i % 7 + 0.5}\n" for i, date in enumerate(dates)))
    assert "--no-time" not in str(refusal.value)


def test_row_order_is_advised_only_where_it_is_the_order_in_time():
    times = np.random.default_rng(4).exponential(size=50).cumsum()
    for order, advised in ((1, True), (-1, False)):
        with pytest.raises(PredictabilityError, match="not evenly spaced") as refusal:
            load(pd.DataFrame({"time": times[::order], "x": NOISE[:50]}))
        assert ("--no-time" in str(refusal.value)) == advised


@pytest.mark.parametrize(("freq", "every", "step"), [("MS", 3, "1 quarter"), ("ME", 12, "1 year"), ("D", 7, "1 week")])
def test_a_column_has_its_own_step(freq, every, step):
    frame = pd.DataFrame({"fine": NOISE, "coarse": np.nan}, pd.date_range("2000-01-01", periods=200, freq=freq))
    frame.iloc[2::every, 1] = NOISE[2::every]
    fine, coarse = load(frame).series
    assert (fine.values.tolist(), coarse.values.tolist()) == (NOISE.tolist(), NOISE[2::every].tolist())
    assert coarse.times.span(1) == step
    assert coarse.times.at(range(len(coarse.values))).tolist() == frame.index[2::every].tolist()


def test_only_notes_that_bear_on_results_warn(read):
    with warnings.catch_warnings(record=True, action="always") as caught:
        read("# made today\ndate,x\n2024-01-01,5\n2024-01-02,3\n2024-01-03,4\n")
        assert not caught
        dataset = load(pd.Series([5.5, 3.5, 4.5], DAYS[[0, 1, 3]]))
    assert [str(warning.message) for warning in caught] == dataset.cautions == ["Gaps: 1 step."]
    assert caught[0].filename == __file__
