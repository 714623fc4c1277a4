"""Rows are placed by their times, with no gap lost and none invented."""

import numpy as np
import pandas as pd
import pytest

from predictability import PredictabilityError
from predictability.reading import load


def table(times, header="time"):
    """A file whose values tell the row that they came from."""
    return f"{header}\tx\n" + "".join(f"{time}\t{row * row}\n" for row, time in enumerate(times))


def places(dataset):
    """The step on which each row of `table` landed."""
    [series] = dataset.series
    steps = np.flatnonzero(~np.isnan(series.values))
    return steps[np.argsort(series.values[steps])].tolist()


def hours(start, zone="Europe/Berlin", freq="h"):
    return pd.date_range(start, periods=60, freq=freq, tz=zone)


REGULAR = {
    "month ends": pd.date_range("2019-11-30", periods=30, freq="ME"),
    "business month ends": pd.date_range("2019-11-01", periods=30, freq="BME"),
    "quarters": pd.date_range("2019-01-01", periods=30, freq="QS"),
    "years": pd.date_range("1890-01-01", periods=130, freq="YS"),
    "weeks": pd.date_range("2019-01-01", periods=130, freq="W"),
    "every fourth week": pd.date_range("2019-01-01", periods=40, freq="28D"),
    "every 30 days": pd.date_range("2019-01-01", periods=90, freq="30D"),
    "twice a month": pd.date_range("2019-01-01", periods=40, freq="SMS"),
    "business days": pd.bdate_range("2024-01-04", periods=30),
    "a few business days": pd.bdate_range("2024-01-04", periods=4),
    "closed on Sundays": pd.bdate_range("2024-01-04", periods=40, freq="C", weekmask="1111110"),
    "three days a week": pd.bdate_range("2024-01-04", periods=40, freq="C", weekmask="1010100"),
    "milliseconds": pd.date_range("2024-01-04", periods=40, freq="5ms"),
    "spring, with zone": hours("2024-03-30"),
    "autumn, with zone": hours("2024-10-26"),
    "days across spring": hours("2024-03-01", freq="D"),
    "months in London": hours("2020-01-01", "Europe/London", "MS"),
    "spring, local": hours("2024-03-30").tz_localize(None),
    "autumn, local": hours("2024-10-26").tz_localize(None),
    "autumn in America, local": hours("2024-11-02 20:00", "America/Chicago", "15min").tz_localize(None),
    "two-hourly on the wall clock": pd.date_range("2024-11-02 00:00", periods=40, freq="2h").tz_localize("US/Eastern"),
}


@pytest.mark.parametrize("name", REGULAR)
def test_regular_times_have_no_gaps(read, name):
    times = REGULAR[name]
    expected = list(range(len(times)))
    assert places(read(table(times))) == expected
    assert places(read(table(times[::-1]))) == expected[::-1]
    assert places(load(pd.Series(np.arange(len(times)) ** 2, index=times))) == expected


@pytest.mark.parametrize("name", [name for name in REGULAR if "local" not in name and len(REGULAR[name]) > 20])
def test_dropped_and_shuffled_rows_keep_their_places(read, name):
    rng = np.random.default_rng(3)
    times = REGULAR[name]
    for _ in range(3):
        kept = rng.permutation(np.setdiff1d(np.arange(len(times)), rng.integers(1, len(times) - 1, 3)))
        assert places(read(table(times[kept]))) == kept.tolist()


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d.%m.%y", "%m/%d/%y", "%d-%m-%Y"),
        *("%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%A, %d %B %Y", "%Y-%m-%dT09:30:00Z", "%m/%d/%Y 1:05 PM", "%d%b%Y"),
        *("%Y年%m月%d日", "%y-%m-%d"),
    ],
)
@pytest.mark.parametrize("freq", ["D", "MS"])
def test_spellings_of_a_date(read, spelling, freq):
    kept = [step for step in range(45) if step not in (3, 20)]
    assert places(read(table(pd.date_range("1998-12-01", periods=45, freq=freq)[kept].strftime(spelling)))) == kept


@pytest.mark.parametrize("spelling", ["%Y-%m", "%Y%m", "%Y.%m", "%m/%Y", "%b-%y", "%B %Y", "%Y %b", "%YM%m"])
def test_spellings_of_a_month(read, spelling):
    kept = [step for step in range(30) if step != 7]
    assert places(read(table(pd.date_range("1998-06-01", periods=30, freq="MS")[kept].strftime(spelling)))) == kept


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ([1, 2, 5, 6], [0, 1, 4, 5]),
        ([10, 20, 40], [0, 1, 3]),
        (["0.000", "0.333", "0.667", "1.333", "1.667"], [0, 1, 2, 4, 5]),
        ([0, 61, 119, 180, 302, 360], [0, 1, 2, 3, 5, 6]),
        (["2020.000", "2020.083", "2020.167", "2020.333"], [0, 1, 2, 4]),
        (["2023 Q3", "2023 Q4", "2024 Q2"], [0, 1, 3]),
        (["2010/11", "2011/12", "2013/14"], [0, 1, 3]),
        (["1998-1999", "1999-2000", "2001-2002"], [0, 1, 3]),
        (["2020-W52", "2020-W53", "2021-W02"], [0, 1, 3]),
        ([202151, 202152, 202201, 202203], [0, 1, 2, 4]),
        (["23:58", "23:59", "00:00", "00:02"], [0, 1, 2, 4]),
        (["11:00 AM", "12:00 PM", "1:00 PM", "3:00 PM"], [0, 1, 2, 4]),
        (["2024-01-15", "2024-02-03", "2024-03-27", "2024-05-11"], [0, 1, 2, 4]),
        (["2019-05-28", "2020-06-03", "2021-05-11", "2023-07-01"], [0, 1, 2, 4]),
        (["2024-01-01 08:00", "2024-01-02 17:30", "2024-01-03 09:10", "2024-01-05 06:00"], [0, 1, 2, 4]),
        (["07/01/2024 22:00", "07/01/2024 23:00", "07/02/2024 00:00"], [0, 1, 2]),
        (["01/07/2024 22:00", "01/07/2024 23:00", "02/07/2024 00:00"], [0, 1, 2]),
    ],
)
def test_places(read, times, expected):
    assert places(read(table(times))) == expected


@pytest.mark.parametrize(
    ("header", "times", "expected"),
    [
        ("Year\tMonth", ["2023\t11", "2023\t12", "2024\t2"], [0, 1, 3]),
        ("month\tyear", ["Nov\t2023", "december\t2023", "Feb\t2024"], [0, 1, 3]),
        ("year\tquarter", ["2023\tQ3", "2023\tQ4", "2024\tQ2"], [0, 1, 3]),
        ("year\tweek", ["2023\t51", "2023\t52", "2024\t2"], [0, 1, 3]),
        ("year\tdoy", ["2023\t364", "2023\t365", "2024\t2"], [0, 1, 3]),
        ("year\tmonth\tday", ["2024\t2\t27", "2024\t2\t28", "2024\t3\t1"], [0, 1, 3]),
        ("date\thour", ["2024-01-01\t22", "2024-01-01\t23", "2024-01-02\t1"], [0, 1, 3]),
        ("Date\tTime", ["31.01.2024\t22:00", "31.01.2024\t23:00", "01.02.2024\t01:00"], [0, 1, 3]),
        ("date", [45295, 45296, 45299, 45300], [0, 1, 2, 3]),  # a spreadsheet's Thursday to Tuesday
    ],
)
def test_times_in_parts(read, header, times, expected):
    assert places(read(table(times, header))) == expected


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ([1, 2, 2, 3], "the time 2 is repeated, in rows 3 and 4.*--id"),
        (["2024-01-01", "2024-01-02", "2024-01-02"], "'2024-01-02' is repeated"),
        ([1, 2, "", 4], "row 4, column 'time'.*without a time"),
        (["2023-02-27", "2023-02-28", "2023-02-29"], "row 4, column 'time': '2023-02-29' is not a time"),
        ([20230227, 20230228, 20230231, 20230302], "row 4, column 'time': '20230231' is not a time"),
        (["01/02/2024", "02/01/2024", "03/02/2024", "01/03/2024"], "could be two dates.*--dayfirst"),
        (["2024-01-01 00:00Z", "2024-01-01 01:00", "2024-01-01 02:00Z"], "row 3.*no time zone"),
        ([1, 2, 3, 10**12], r"spread over .* 3 \(row 4\) and 1000000000000 \(row 5\); correct the time$"),
        (["2024-01-01", "2024-01-02", "2024-01-03", "2204-01-04"], "2204-01-04"),
        ([*range(0, 300, 10), 291], r"not evenly spaced: 290 \(row 31\) and 291 \(row 32\).*--no-time"),
        (np.random.default_rng(4).exponential(size=50).cumsum(), "not evenly spaced"),
    ],
)
def test_refusals_name_the_cause(read, times, message):
    with pytest.raises(PredictabilityError, match=message):
        read(table(times))


def test_options_settle_the_time(read):
    text = table(["01/02/2024", "02/02/2024", "02/01/2024"])
    assert places(read(text, dayfirst=True)) == [30, 31, 0]
    assert places(read(text, dayfirst=False)) == [0, 31, 30]
    assert places(read(table([1, 2, 2, 9]), no_time=True)) == [0, 1, 2, 3]


def test_an_hour_missing_on_another_sunday_is_a_gap(read):
    kept = [step for step in range(40) if step != 26]
    assert places(read(table(pd.date_range("2024-06-01", periods=40, freq="h")[kept]))) == kept


def test_series_share_the_step_unless_they_clearly_have_their_own(plain):
    times = {
        "full": range(30),
        "sparse": [0, 4, 8],
        "coarse": range(0, 100, 10),
        "uneven": [0, 1.4, 2, 2.1, 7.7, 9.9, 9.95],
    }
    frame = pd.DataFrame([(name, t, 1.0) for name in times for t in times[name]], columns=["id", "t", "x"])
    dataset = load(frame)
    assert {name: len(x) for name, x in plain(dataset).items()} == {"coarse": 10, "full": 30, "sparse": 9, "uneven": 0}
    assert [bool(one.problem) for one in dataset.series] == [False, False, False, True]
