"""Inputs that are easy to misread: each is read rightly, or refused with advice that leads to the right result."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import predictability as pr
from predictability import PredictabilityError
from predictability.reading import load

X = [k * 7 % 11 + 10 for k in range(30)]


def rows(cell="{}", count=30):
    return "".join(f"2024-01-{day + 1:02},{cell.format(x)}\n" for day, x in enumerate(X[:count]))


@pytest.mark.parametrize("kind", [np.int64, np.float32])
@pytest.mark.parametrize("round_number", [100_000, -100_000, 10_000, 1_000_000, 10_000_000])
def test_a_round_number_is_no_code(round_number, kind):
    values = np.array([1200, 1500, 900, round_number, 1400, 1100, 1300, 1600], dtype=kind)
    assert_array_equal(load(values).series[0].values, values)


def test_twelve_days_or_twelve_months(read):
    text = "date,x\n" + "".join(f"01/{month:02}/2023,{X[month]}\n" for month in range(1, 13))
    with pytest.raises(PredictabilityError, match="2 January 2023 or 1 February 2023; pass --dayfirst or --monthfirst"):
        read(text)
    assert [read(text, dayfirst=first).series[0].times.unit for first in (True, False)] == ["month", "day"]


@pytest.mark.parametrize("share", [0.2, 0.6, 0.9, 1])
@pytest.mark.parametrize("row", ["{t:16.9f},{n},,cycles,{n},100.00,,\n", "{t:16.9f} {n:18,}      cycles\n"])
def test_the_short_last_interval_of_perf_is_left_out(read, row, share):
    text = "".join(row.format(t=1.001 * k, n=10**6 + k) for k in range(1, 21))
    dataset = read(text + row.format(t=1.001 * (20 + share), n=int(10**6 * share)))
    assert len(dataset.series[0].values) == 20 + (share == 1)
    assert any(f"has {share:.0%} of the usual length" in caution for caution in dataset.cautions) == (share < 1)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("word", ["21.5°C", "Pepsi®", "été", "São João"])
def test_a_guessed_encoding_is_named(read, plain, word, encoding):
    dataset = read(("date,id,x\n" + rows(word + ",{}")).encode(encoding), id="id")
    assert plain(dataset) == {word: X}
    assert any(f"read as {encoding}" in caution for caution in dataset.cautions)


def test_a_value_below_a_limit_is_half_of_it(read, plain):
    dataset = read("year;a;b\n2001;<1;< 0,5\n2002;4;1,25\n2003;<1;2\n2004;3;<not counted>\n2005;2;1\n")
    assert plain(dataset) == {"a": [0.5, 4, 0.5, 3, 2], "b": [0.25, 1.25, 2, None, 1]}
    assert "A value such as '<1' in 'a' is taken as half its limit: 3 cells." in dataset.cautions


@pytest.mark.parametrize(
    "names", [[f"{k // 2 % 24}:{k % 2 * 30:02}" for k in range(1, 49)], [f"H{k}" for k in range(24)]]
)
def test_times_of_day_along_the_header_are_refused(read, names):
    text = f"Customer,date,{','.join(names)}\n" + "".join(
        f"1,{row}\n" for row in rows(",".join(["{0}.5"] * len(names))).split()
    )
    with pytest.raises(PredictabilityError, match=r"each row holds a day.*a row for each time"):
        read(text)
    assert set(names) <= {one.name for one in read(text, series_in="columns").series}


@pytest.mark.parametrize("between", ["\ndate,returns\n", "\nShop B\ndate,sales\n", "date,sales\n", "\ndate,a,b\n"])
def test_a_second_table_is_refused(read, between):
    with pytest.raises(PredictabilityError, match=r"starts a second table; save each table as a file"):
        read("date,sales\n" + rows() + between + rows())


def test_orders_are_dated_by_the_column_that_every_row_has(read, plain):
    text = "shipped,ordered,amount\n" + "".join(
        f"{'2024-02-01' * (k % 3 > 0)},{row}\n" for k, row in enumerate(rows().split() * 2)
    )
    with pytest.raises(PredictabilityError, match="--sum-by"):
        read(text)
    assert plain(read(text, sum_by="day")) == {"amount": [2 * x for x in X]}


def weeks(*spans):
    return [week for first, last in spans for week in range(first, last + 1)]


@pytest.mark.parametrize(
    "times",
    [
        pd.period_range("2020-01-06", periods=34, freq="W"),
        pd.period_range("2020-01-06", periods=34, freq="W-WED"),
        pd.timedelta_range(0, periods=34, freq="D"),
        pd.timedelta_range("-3h", periods=34, freq="6h"),
        pd.timedelta_range(0, periods=34, freq="500ms"),
        weeks((202021, 202053), (202101, 202101)),
        weeks((202121, 202152), (202201, 202202)),
        weeks((202040, 202052), (202101, 202152), (202201, 202202)),
    ],
    ids=lambda times: str(times[-1]),
)
def test_forecasts_are_dated_as_the_file_is(tmp_path, times):
    times = pd.Index(times, name="week")
    pd.Series(np.resize(X, len(times) - 4), times[:-4], name="x").to_csv(tmp_path / "a.csv")
    made = pr.predict(tmp_path / "a.csv", 4, models="naive", jobs=1)
    assert [str(time) for time in made.time] == [str(time) for time in times[-4:]]


def test_periods_before_1677():
    data = pd.Series(X, pd.period_range("1600-01", periods=30, freq="M"))
    assert str(load(data).series[0].times.at(30)[0]) == "1602-07-01 00:00:00"


@pytest.mark.parametrize("alone", [False, True])
@pytest.mark.parametrize(
    ("freq", "late"),
    [("D", "12h"), ("B", "12h"), ("W", "3D"), ("ME", "15D"), ("MS", "27D"), ("SMS", "2D"), ("h", "30min"), ("D", "0h")],
)
def test_a_cutoff_between_two_times_means_the_earlier(freq, late, alone):
    history = pd.DataFrame({"ds": pd.date_range("2020-01-01", periods=30, freq=freq), "y": X})
    windows = [history[k : k + 7].assign(cutoff=history.ds[k - 1] + pd.Timedelta(late)) for k in (13, 18, 23)]
    table = pd.concat(windows).assign(yhat=1.5)
    (one,) = (load(table) if alone else load(history, forecasts=table)).series
    assert_array_equal(one.forecasts["yhat"].origin + 13 * alone, np.repeat([13, 18, 23], 7))
    assert_array_equal(one.forecasts["yhat"].lead, np.tile(np.arange(1, 8), 3))
    assert_array_equal(one.values, X[13 * alone :])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (["SN", "SN.lo.90", "SN.hi.90", "ETS", "ETS-lo-80"], {"SN": {0.05: 1, 0.95: 2}, "ETS": {0.1: 4}}),
        (["NHITS_ql0.1", "NHITS_ql0.5", "NHITS_ql0.9"], {"NHITS_ql0.5": {0.1: 0, 0.9: 2}}),
        (["NHITS-median", "NHITS-lo-99.5", "SES_0.3"], {"NHITS-median": {0.0025: 1}, "SES_0.3": {}}),
        (["yhat", "yhat_lower", "yhat_upper"], {"yhat": {-np.inf: 1, np.inf: 2}}),
        (["mean", "0.1", "q0.9", "p25"], {"mean": {0.1: 1, 0.9: 2, 0.25: 3}}),
    ],
)
def test_the_limits_of_intervals_go_with_their_forecast(columns, expected):
    table = pd.DataFrame({"ds": [6, 5, 7], "cutoff": 4, "y": [3.0, 1, 2]})
    table[columns] = 10.0 * table[["ds"]].to_numpy() + np.arange(len(columns))
    forecasts = load(table).series[0].forecasts
    assert {name: {p: list(x) for p, x in one.quantiles.items()} for name, one in forecasts.items()} == {
        name: {p: [50 + k, 60 + k, 70 + k] for p, k in limits.items()} for name, limits in expected.items()
    }


def test_a_column_of_forecasts_has_its_limits_too(read):
    (one,) = read("t,x,plan,plan_lo_80,plan_hi_80\n1,5,,,\n2,6,5,4,7\n3,4,6,3,9\n", forecast="plan").series
    assert {p: list(x) for p, x in one.forecasts["plan"].quantiles.items()} == {0.1: [4, 3], 0.9: [7, 9]}
