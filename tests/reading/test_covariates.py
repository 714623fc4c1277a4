import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_array_equal

import predictability as pr
from predictability import PredictabilityError, PredictabilityWarning
from predictability.reading import load
from predictability.reading.horizon import for_horizon

NAN = np.nan
DAYS = pd.date_range("2024-03-01", periods=13)


def shops(ids=("a", "b")):
    """Ten days with a value and three without. The price of shop k on day t is 100 k + t."""
    t = np.arange(13)
    parts = [
        pd.DataFrame({"unique_id": key, "ds": DAYS, "y": np.where(t < 10, 5.0 + t % 3, NAN), "price": 100.0 * k + t})
        for k, key in enumerate(ids)
    ]
    return pd.concat(parts, ignore_index=True)


def apart(table):
    return table.dropna(subset="y"), table[table.y.isna()].drop(columns="y")


@pytest.mark.parametrize("named", [{"known": "price"}, {}])
@pytest.mark.parametrize("in_a_table", [True, False])
def test_the_future_comes_from_rows_without_a_value_or_from_a_table(named, in_a_table):
    table = shops().sample(frac=1, random_state=0)
    history, future = apart(table)
    dataset = load(history, future=future, **named) if in_a_table else load(table, **named)
    for k, one in enumerate(dataset.series):
        assert len(one.values) == 10
        assert_array_equal(one.known["price"].values, 100 * k + np.arange(13))


def test_a_past_covariate_ends_with_its_series_and_both_start_with_it():
    table = shops(["a"]).assign(prey=np.arange(13.0) ** 2).drop(index=5)
    table.loc[:1, "y"] = NAN
    (one,) = load(table, known="price", past="prey").series
    assert_array_equal(one.past["prey"].values, [4, 9, 16, NAN, 36, 49, 64, 81])
    assert_array_equal(one.known["price"].values, [2, 3, 4, NAN, 6, 7, 8, 9, 10, 11, 12])


def test_a_column_without_a_future_is_only_suggested():
    history = apart(shops())[0].assign(region="north", forecast=np.arange(20.0))
    with pytest.warns(PredictabilityWarning, match="Left out: 'price', 'region', 'forecast'. To use 'price' as cov"):
        dataset = load(history)
    assert not any(one.known or one.past for one in dataset.series)


def test_a_forecast_is_no_covariate_and_naming_one_column_leaves_out_the_others():
    table = shops().assign(yhat=np.arange(26.0), rain=np.arange(26) % 2)
    assert list(load(table).series[0].known) == ["price", "rain"]
    assert list(load(table, known="rain").series[0].known) == ["rain"]


def test_one_series_with_a_blank_end_does_not_make_the_other_columns_known():
    table = shops("abc")
    assert not load(table[table.y.notna() | (table.unique_id == "a")]).series[0].known


def test_a_wide_table_shares_its_covariates(read):
    text = "date,tea,milk,heat\n" + "".join(f"2024-03-0{d},{d},{2 * d},{20 + d}\n" for d in range(1, 6))
    dataset = read(text + "2024-03-06,,,31\n", known="heat")
    assert [one.name for one in dataset.series] == ["tea", "milk"]
    for one in dataset.series:
        assert_array_equal(one.known["heat"].values, [21, 22, 23, 24, 25, 31])


def test_a_wide_column_that_ends_early_is_the_outcome_only_if_it_is_named_so():
    table = shops(["a"]).drop(columns="unique_id").rename(columns={"ds": "date"})
    assert [list(one.known) for one in load(table.rename(columns={"y": "sales"})).series] == [["price"]]
    assert [one.name for one in load(table.rename(columns={"y": "tea"})).series] == ["tea", "price"]


def test_a_future_without_ids_serves_every_series():
    future = pd.DataFrame({"ds": DAYS[8:], "price": [-1.0, -2, 7, 8, 9]})
    for k, one in enumerate(load(apart(shops())[0], future=future).series):
        assert_array_equal(one.known["price"].values[8:], [100 * k + 8, 100 * k + 9, 7, 8, 9])


def test_without_times_the_future_follows_in_order():
    history = pd.DataFrame({"sales": [5.0, 3, 8, 2], "heat": [1.5, 0.5, 4, 3]})
    (one,) = load(history, known="heat", future={"heat": [7, 9]}).series
    assert_array_equal(one.known["heat"].values, [1.5, 0.5, 4, 3, 7, 9])


@pytest.mark.parametrize(
    ("cells", "ahead", "values", "categories"),
    [
        ([True, False, False, True], [False, True], [1, 0, 0, 1, 0, 1], ()),
        (["yes", "No", "no", None], [True, False], [1, 0, 0, NAN, 1, 0], ()),
        (["tv", "none", None, "tv"], ["none", "flyer"], [1, 0, NAN, 1, 0, 2], ("none", "tv", "flyer")),
        ([None, "Easter", None, None], [None, "Easter"], [0, 1, 0, 0, 0, 1], ("", "Easter")),
        (["Sun", "rain", "sun", "rain."], ["RAIN", "sun"], [1, 0, 1, 0, 0, 1], ("rain", "Sun")),
        ([NAN] * 4, [None, "Easter"], [0, 0, 0, 0, 0, 1], ("", "Easter")),
        (["0", "0", "a", "b"], [0, 0], [0, 0, 1, 2, 0, 0], ("0", "a", "b")),
        (pd.Categorical([7, 3, 3, 7]), [3, 7], [1, 0, 0, 1, 0, 1], ("3", "7")),
        (["$1.50", "$2", "n/a", "$3"], ["$4", "$5.25"], [1.5, 2, NAN, 3, 4, 5.25], ()),
    ],
)
def test_numbers_truths_and_categories(cells, ahead, values, categories):
    history = pd.DataFrame({"ds": DAYS[:4], "y": [1.0, 4, 2, 3], "x": cells})
    covariate = load(history, known="x", future=pd.DataFrame({"ds": DAYS[4:6], "x": ahead})).series[0].known["x"]
    assert_array_equal(covariate.values, values)
    assert covariate.categories == categories


def test_absent_rows_are_zeros_only_up_to_the_last_value():
    table = shops().drop(index=[3, 11, 21, 22])
    for one in load(table, known="price", absent="zero").series:
        assert len(one.values) == 10
    assert_array_equal(one.values[-3:], [6, 0, 0])


def test_sums_take_the_mean_of_a_covariate():
    days = pd.date_range("2024-01-01", periods=35)
    table = pd.DataFrame({"ds": days, "y": 1.0, "price": np.arange(35.0)})
    (one,) = load(table[:21], future=table[21:].drop(columns="y"), sum_by="week").series
    assert_array_equal(one.known["price"].values, [3, 10, 17, 24, 31])


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
def test_a_future_in_local_time_crosses_the_clock_change(zone):
    hours = pd.date_range("2024-03-29", "2024-10-28", freq="h", tz="Europe/Berlin")
    table = pd.DataFrame({"ds": hours, "y": 1.0, "x": np.arange(len(hours), dtype=float)})
    local = table.assign(ds=hours.tz_localize(None))
    (one,) = load((table if zone else local)[:-48], future=local[-48:].drop(columns="y")).series
    assert_array_equal(one.known["x"].values, table.x)


@pytest.mark.parametrize(
    "times",
    [pd.date_range("2024-04-21", periods=14).strftime("%d/%m/%Y"), [*range(202143, 202153), *range(202201, 202205)]],
)
def test_the_times_of_the_future_are_read_as_those_before(times):
    table = pd.DataFrame({"date": times, "y": 1.5, "x": np.arange(14.0) ** 2})
    (one,) = load(table[:10], future=table[10:].drop(columns="y")).series
    assert_array_equal(one.known["x"].values, table.x)


def test_a_missing_future_value_is_named():
    table = shops()
    table.loc[24, "price"] = NAN
    lack = "'price' has no value for 'b' at 2024-03-12"
    with pytest.raises(PredictabilityError, match=lack):
        pr.predict(table[13:], 3, known="price")
    with pytest.warns(PredictabilityWarning, match=lack):
        result = pr.predict(table, 3, known="price", models="naive", jobs=1).set_index("series")
    assert result.forecast["a"].notna().all()
    assert result.forecast["b"].isna().all()
    assert result.reason["b"].str.contains(lack).all()


def test_a_column_that_was_not_named_is_left_out_where_its_future_is_too_short():
    with pytest.warns(PredictabilityWarning, match="'price' has no value for 'a' at 2024-03-14 .* without it"):
        assert not for_horizon(load(shops()), 4).series[0].known


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"holidays": "XX"}, "no country has the code 'XX'"),
        ({"holidays": "NYSE"}, "no country has the code 'NYSE'"),
        ({"holidays": "de-xx"}, "DE has no region 'xx'"),
        ({"holidays": "DE", "no_time": True}, "needs a column of dates"),
        ({"known": "cost"}, "--known: no single column is named 'cost'"),
        ({"known": "price", "past": "price"}, "named twice"),
        ({"known": [f"x{k}" for k in range(101)]}, "101 covariates are more than the limit of 100"),
        ({"known": "price", "future": pd.DataFrame({"ds": DAYS})}, "--future: no single column is named 'price'"),
        ({"future": apart(shops())[1].drop(columns="unique_id")}, "is twice in the future"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(PredictabilityError, match=message):
        load(shops(), **options)


def test_too_many_categories_are_refused():
    table = pd.DataFrame({"ds": range(101), "y": 1.0, "remark": [f"word{k}x" for k in range(101)]})
    with pytest.raises(PredictabilityError, match="101 categories, more than the limit of 100"):
        load(table, past="remark")


def test_a_country_and_percentages_reach_the_series(read):
    dataset = read("date,up,load\n2024-01-01,97.5%,3\n2024-01-02,99%,4\n2024-01-03,98%,2\n", holidays="de-he")
    assert [(one.percent, one.holidays) for one in dataset.series] == [(True, "DE-HE"), (False, "DE-HE")]


@pytest.mark.parametrize("ids", [(10, 7), (" a", "b  c"), (1.5, 2.0)])
def test_ids_come_back_as_given(ids):
    history, future = apart(shops(ids))
    made = pr.predict(history, 3, future=future, models="naive", jobs=1)
    assert len(made.merge(future, left_on=["series", "time"], right_on=["unique_id", "ds"])) == 6
    assert set(pr.assess(history, jobs=1).series) == set(ids)


def test_labels_of_columns_and_keys_come_back_as_given():
    values = {10: [1.0, 5, 2, 4], 7: [3.0, 1, 4, 1]}
    for data in (values, pd.DataFrame(values, index=DAYS[:4])):
        assert pr.predict(data, 1, models="naive", jobs=1).series.tolist() == [10, 7]


@pytest.mark.parametrize("kind", [pl.UInt8, pl.Categorical])
@pytest.mark.parametrize("lazy", [False, True])
def test_polars_comes_back_and_joins(kind, lazy):
    table = shops((1, 2) if kind == pl.UInt8 else "ab")
    table = pl.from_pandas(table).cast({"unique_id": kind, "ds": pl.Date})
    given = table.lazy() if lazy else table
    made = pr.predict(given, 3, models="naive", jobs=1)
    assert len(made.join(table, left_on=["series", "time"], right_on=["unique_id", "ds"])) == 6
    assert pr.assess(given, jobs=1).schema["series"] == table.schema["unique_id"]


def test_a_series_that_ended_early_says_so():
    history = apart(shops("abc"))[0].drop(index=[6, 7, 8, 9, 22]).drop(columns="price")
    made = pr.predict(history, 1, models="naive", jobs=1)
    assert made.notes.tolist() == ["ended early: its last value is of 2024-03-06, and others run to 2024-03-10", "", ""]
    assert "Ended early, while other series run to 2024-03-10: 'a'." in made.attrs["notes"]
