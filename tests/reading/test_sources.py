"""Binary files and objects in memory go by the same rules as text."""

import bz2
import datetime
import decimal
import gzip
import io
import lzma

import numpy as np
import openpyxl
import pandas as pd
import pytest

from predictability import PredictabilityError
from predictability.reading import dataset, load
from predictability.reading.sources import files

DATES = pd.to_datetime(["2024-01-31", "2024-02-29", "2024-04-30"])
FRAME = pd.DataFrame({"date": DATES, "a": [1.234, 2.5, 1 / 3], "b": [1, 2, 7]})
EXPECTED = {"a": [1.234, 2.5, None, 1 / 3], "b": [1, 2, None, 7]}


def saved(write):
    buffer = io.BytesIO()
    write(buffer)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)


FILES = {
    "a.xlsx": saved(lambda file: FRAME.to_excel(file, startrow=2, startcol=1)),
    "a.parquet": saved(FRAME.to_parquet),
    "indexed.parquet": saved(FRAME.set_index("date").to_parquet),
    "a.npy": saved(lambda file: np.save(file, FRAME.to_records(index=False))),
    "a.csv.gz": gzip.compress(FRAME.to_csv().encode()),
    "a.csv.bz2": bz2.compress(FRAME.to_csv().encode(), 1),
    "a.csv.xz": lzma.compress(FRAME.to_csv().encode()),
    "really text.xls": FRAME.to_csv(sep="\t").encode(),
}


@pytest.mark.parametrize("name", FILES)
def test_formats_read_alike(read, plain, name):
    assert plain(read(FILES[name], name)) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.npy", "really text.xls"])
def test_standard_input(plain, monkeypatch, name):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(FILES[name])))
    assert plain(load("-")) == EXPECTED


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.npy", "a.csv.gz", "a.csv.xz"])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.95])
def test_a_file_cut_short_is_refused(read, name, share):
    with pytest.raises(PredictabilityError):
        read(FILES[name][: int(share * len(FILES[name]))], name)


def test_pickles_are_not_loaded(read):
    with pytest.raises(PredictabilityError, match="array of numbers"):
        read(saved(lambda file: np.save(file, np.array([{}]))), "a.npy")


def test_sheets(read, plain):
    content = workbook(notes=[["Version", 2]], north=[["x"], [1], [None], [3], [4], [5], [6]], south=[["y"], [7], [8]])
    first = read(content, "a.xlsx")
    assert plain(first) == {"x": [1, None, 3, 4, 5, 6]}
    assert "'north'; --sheet" in first.notes[0]
    assert plain(read(content, "a.xlsx", sheet="South")) == plain(read(content, "a.xlsx", sheet=3)) == {"y": [7, 8]}
    with pytest.raises(PredictabilityError, match="the sheets are 'notes', 'north', 'south'"):
        read(content, "a.xlsx", sheet="east")


def test_true_numbers_in_a_sheet_are_not_swayed_by_text(read, plain):
    content = workbook(data=[["x"], [1.234], ["2,5"], ["1.000"]])
    assert plain(read(content, "a.xlsx")) == {"x": [1.234, 2.5, 1000]}


def test_a_sheet_with_dates_along_the_top(read, plain):
    content = workbook(data=[["species", *DATES], ["owl", 1, 2, 3], ["vole", 4, 0, 6]])
    assert plain(read(content, "a.xlsx")) == {"owl": [1, 2, None, 3], "vole": [4, 0, None, 6]}


def test_a_merged_cell_holds_for_all_its_rows(read, plain):
    book = openpyxl.Workbook()
    for row in [["year", "month", "x"], [2023, 11, 5], [None, 12, 3], [2024, 2, 8]]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    assert plain(read(saved(book.save), "a.xlsx")) == {"x": [5, 3, None, 8]}


def test_limits(read, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    with pytest.raises(PredictabilityError, match="XFD1048576, over the limit"):
        read(saved(book.save), "a.xlsx")
    with pytest.raises(PredictabilityError, match="limit of 500,000,000"):
        load(range(10**10))
    monkeypatch.setattr(dataset, "MAX_SERIES", 2)
    with pytest.raises(PredictabilityError, match="3 series are more than the limit"):
        read("id,x\na,1\nb,2\nc,3\n", id="id")
    monkeypatch.setattr(files, "MAX_BYTES", 100)
    for content, name in [("1\n" * 51, "a.csv"), (gzip.compress(b"1\n" * 500), "a.gz")]:
        with pytest.raises(PredictabilityError, match="limit of 100 bytes"):
            read(content, name)


@pytest.mark.parametrize(
    "data",
    [
        [3, None, 1],
        (3.0, np.nan, 1.0),
        ["3", "NA", "1"],
        [decimal.Decimal(3), pd.NA, 1],
        iter([3, None, 1]),
        np.array([3, np.nan, 1], dtype=">f4"),
        np.array([[3], [np.nan], [1]]),
        np.array([[3, np.nan, 1]]),
        np.ma.masked_equal([3, 0, 1], 0),
        pd.Series([3, None, 1], dtype="Int64"),
        pd.Series([3, None, 1], index=[7, 2, 90]),
        pd.Series([3, None, 1], dtype="category"),
        pd.DataFrame({"x": [3, None, 1]}),
        {"x": [3, None, 1]},
    ],
    ids=lambda data: type(data).__name__,
)
def test_one_series_in_any_container(plain, data):
    assert plain(load(data)) == {"x": [3, None, 1]}


@pytest.mark.parametrize(
    "data",
    [
        FRAME,
        FRAME.iloc[::-1],
        FRAME.set_index(DATES).drop(columns="date"),
        FRAME.set_index(DATES.to_period("M")).drop(columns="date"),
        FRAME.assign(date=[day.date() for day in DATES]),
        FRAME.assign(date=DATES.strftime("%d.%m.%Y")),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
        FRAME.set_index("date").T,
        FRAME.melt("date"),
        FRAME.melt("date").set_index(["variable", "date"])["value"],
        FRAME.melt("date").set_axis(["ds", "unique_id", "y"], axis=1).astype({"unique_id": "category"}),
        FRAME.to_dict("list"),
        dict(FRAME.set_index("date").items()),
    ],
    ids=lambda data: type(data).__name__,
)
def test_tables_in_any_container(plain, data):
    assert plain(load(data)) == EXPECTED


def test_each_entry_of_a_dict_is_a_series_whatever_it_holds(plain):
    data = {"ramp": [1, 2, 3], "id": [5, 5], 7: [], "flag": [True, False]}
    assert plain(load(data)) == {"ramp": [1, 2, 3], "id": [5, 5], "7": [], "flag": [1, 0]}


def test_twelve_columns_of_an_array_are_no_months():
    array = np.column_stack([np.arange(1990, 2020), np.random.default_rng(0).normal(size=(30, 12))])
    assert [one.values.tolist() for one in load(array).series] == array.T[1:].tolist()


def test_the_callers_array_is_left_alone():
    x = np.array([1.0, -999.0, 2.0])
    load(x, missing=-999).series[0].values[:] = 0
    assert np.isnan(load(x).series[0].values[1])
    assert x.tolist() == [1, -999, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (3.0, "got float"),
        ({1, 2}, "got set"),
        ([], "no rows"),
        ({}, "empty dict"),
        ([[1, 2], [3]], "as a dict"),
        (np.zeros((2, 2, 2)), "one or two dimensions"),
        (np.arange(60.0).reshape(2, 30), "--series-in"),
        ([1j, 2], "complex"),
        ([1, np.inf], "row 2, column 'x': 'inf' is infinite"),
        ({"a": ["u", "v"]}, "row 1, column 'a': 'u' is not a number"),
        ([datetime.date(2024, 1, 1)] * 2, "no column of numbers"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(PredictabilityError, match=message):
        load(data)
