"""Which column is taken for what."""

import numpy as np
import pandas as pd
import pytest

from predictability import PredictabilityError
from predictability.reading import load

TWO = {"1": [5, 3, 8, 1], "2": [2, 9, 4, 7]}


def long_table(header, line="{id},{t},{x}"):
    rows = [line.format(id=name, t=2001 + t, x=x) for name in TWO for t, x in enumerate(TWO[name])]
    return "\n".join([header, *rows]).lstrip()


@pytest.mark.parametrize(
    "text",
    [
        long_table("unique_id,ds,y"),
        long_table("Unique ID,DS,Y"),
        long_table("id,year,count"),
        long_table("plot,Year,count"),
        long_table("trap,Jahr,count"),
        long_table("store_id,t,sales"),
        long_table("count,year,site", "{x},{t},{id}"),
        long_table("unique_id,ds,y,price", "{id},{t},{x},1.5"),
        long_table("site,year,count,observer_id,remark", "{id},{t},{x},{t}7,fine"),
        long_table("id,count", "{id},{x}"),
        long_table("", "{id},{t},{x}"),
        long_table("", "{id},{t}-01-01,{x}"),
        long_table("id,year,count") + "\nTotal,,39",
        "id,2001,2002,2003,2004\n1,5,3,8,1\n2,2,9,4,7\n",
        "id,2004-01,2003-12,2003-11,2003-10,Total\n1,1,8,3,5,17\n2,7,4,9,2,22\nTotal,8,12,12,7,39\n",
    ],
)
def test_ids_and_times_are_never_series(read, plain, text):
    assert plain(read(text)) == TWO


def test_shuffled_rows_give_the_same_series_in_the_same_order(plain):
    rng = np.random.default_rng(5)
    x = rng.normal(size=(12, 20))
    frame = pd.DataFrame(
        {"sku": np.repeat([f"item {i}" for i in range(12)], 20), "week": [*range(20)] * 12, "x": x.flat}
    )
    dataset = load(frame.sample(frac=1, random_state=rng))
    assert list(plain(dataset).items()) == [(f"item {i}", x[i].tolist()) for i in range(12)]


def test_several_ids_and_values_make_the_names(read, plain):
    text = "site,species,year,n,kg\n" + "".join(
        f"{s},{b},{y},1,2.5\n" for s in "NS" for b in "ab" for y in (2001, 2002)
    )
    assert list(plain(read(text, values="n"))) == ["N / a", "N / b", "S / a", "S / b"]
    assert list(plain(read(text)))[:2] == ["N / a / n", "N / a / kg"]


@pytest.mark.parametrize("name", ["NA", "001", "Total", "=SUM(A1)", "<b>", "$x^$", "../a b", "#1", "cpu: 0"])
def test_an_id_stays_as_written(read, plain, name):
    assert plain(read(f"id,t,x\nb,1,1\nb,2,2\n{name},1,3\n{name},2,4\n")) == {"b": [1, 2], name: [3, 4]}


def test_names_that_look_alike_are_one_series(read, plain):
    assert plain(read("id,t,x\nS\u00fcd a,1,1\n Su\u0308d\u00a0a ,2,2\n")) == {"Süd a": [1, 2]}


def test_a_slip_in_a_name_joins_its_series_unless_the_times_clash(read, plain):
    assert plain(read("id,t,x\nowl,1,1\nOwl,2,2\nowl,3,3\nowl.,4,4\nowl,5,5\nowl,6,6\n")) == {"owl": [1, 2, 3, 4, 5, 6]}
    assert plain(read("id,t,x\na,1,1\na,2,2\nA,1,3\nA,2,4\n")) == {"A": [3, 4], "a": [1, 2]}


def test_the_forecast_keeps_to_its_values(read):
    text = "unique_id,ds,y,forecast\na,4,40,41\na,1,10,\na,2,20,21\na,5,,51\n"
    [series] = read(text, forecast="Forecast").series
    np.testing.assert_array_equal(series.values, [10, 20, np.nan, 40])
    assert series.forecasts["forecast"].origin.tolist() == [1, 3]
    assert series.forecasts["forecast"].value.tolist() == [21, 41]
    unasked = read(text)
    assert not unasked.series[0].forecasts
    assert "--forecast" in " ".join(unasked.notes)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        (
            "date,T,hours\n2024-01-01,12,7\n2024-01-02,15,3\n2024-01-03,11,9\n",
            {},
            {"T": [12, 15, 11], "hours": [7, 3, 9]},
        ),
        ("date,year,x\n2024-01-01,2024,7\n2024-01-02,2024,3\n", {}, {"x": [7, 3]}),
        ("a,b\n1,7\n2,3\n3,9\n", {}, {"b": [7, 3, 9]}),
        ("a,b\n1,7\n2,3\n3,9\n", {"no_time": True}, {"a": [1, 2, 3], "b": [7, 3, 9]}),
        ("a,b\n1,7\n2,3\n3,9\n", {"values": ["a"]}, {"a": [1, 2, 3]}),
        ("5,,1,7\n3,,3,2\n4,,9,8\n", {"values": 3}, {"column 3": [1, 3, 9]}),
        ("5 1 7\n3 3 2\n4 4 8\n", {"values": 3, "time": 2}, {"column 3": [7, None, 2, 8]}),
        (
            "a,b,c\n" + "1,5,0\n2,3,1\n3,8,0\n4,6,2\n" * 2,
            {},
            {"a": [1, 2, 3, 4] * 2, "b": [5, 3, 8, 6] * 2, "c": [0, 1, 0, 2] * 2},
        ),
        (
            "Year,Jan,Feb,Mar,Apr,May,Jun,Total\n2002,7,8,9,,,,24\n2001,1,2,3,4,5,6,21\n",
            {},
            {"value": [1, 2, 3, 4, 5, 6, *[None] * 6, 7, 8, 9]},
        ),
        ("x\n" + "".join(f"{i}\n" for i in range(5)), {}, {"x": [0, 1, 2, 3, 4]}),
        ("month,owls\nJan,7\nFeb,3\nMar,9\n", {}, {"owls": [7, 3, 9]}),
        ("kind,x\nu,7\nv,3\nu,9\nv,1\n", {}, {"u": [7, 9], "v": [3, 1]}),
        ("species,Jan,Feb,Mar,Apr,May,Jun\nowl,1,2,3,4,5,7\n", {}, {"owl": [1, 2, 3, 4, 5, 7]}),
        ("species,2001,2002,2004\nowl,1,2,3\nowl,4,5,6\n", {}, {"owl": [1, 2, None, 3], "owl (2)": [4, 5, None, 6]}),
        ("k,v1,v2,v3\nu,7,3,9\nv,1,,2\n", {"series_in": "rows"}, {"u": [7, 3, 9], "v": [1, None, 2]}),
        ("2003,2002,2001,species\n1,8,3,owl\n7,4,9,bat\n", {}, {"owl": [3, 8, 1], "bat": [9, 4, 7]}),
        ("a,b\n1e308,1\n-1e308,7\n1e308,2\n", {}, {"a": [1e308, -1e308, 1e308], "b": [1, 7, 2]}),
        ("4,8,1,6,3\n", {}, {"row 1": [4, 8, 1, 6, 3]}),
    ],
)
def test_roles(read, plain, text, options, expected):
    assert plain(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("t,x\n1,2\n", {"values": "z"}, "--value: no single column is named 'z'; the columns are 't', 'x'"),
        ("5,,1\n3,,3\n4,,9\n", {"values": 2}, "--value: no single column is named '2'"),
        ("t,x\n1,2\n", {"values": "x", "time": "x"}, "'x' is named twice"),
        ("t,a,b,f\n1,2,3,4\n", {"forecast": "f"}, "'a', 'b'; pick it with --value"),
        ("id,t,x\na,1,2\n,2,3\nb,1,4\nb,2,5\n", {"id": "id"}, "row 3, column 'id'.*without a series"),
        ("id,t,x\na,1,2\na,1,3\nb,1,4\nb,2,5\n", {}, "time 1 is repeated, in rows 2 and 3; both belong to one series"),
        ("id,year\n1,2001\n1,2002\n", {}, "no column of numbers to assess"),
        ("k," + ",".join(f"d_{i}" for i in range(9)) + "\nu" + ",3" * 9 + "\nv" + ",4" * 9, {}, "--series-in rows"),
        ("t,x\n1,2\n", {"value": "x"}, "no option 'value'"),
        ("t,x\n1,2\n", {"decimal": ";"}, "--decimal must be"),
        ("t,x\n1,2\n", {"encoding": "morse"}, "--encoding"),
    ],
)
def test_refusals_name_the_cause(read, text, options, message):
    with pytest.raises(PredictabilityError, match=message):
        read(text, **options)
