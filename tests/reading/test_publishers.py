"""Files in the shapes in which agencies and tools write them. The numbers are made up."""

import datetime
import io
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

X = [12.5, 13.25, 11.75, 14.5, 12.25, 15.5, 13.75, 12.5, 16.25, 11.5, 14.75, 13.5] * 3
Y = X[::-1]
MONTHS = pd.date_range("1950-01-01", periods=36, freq="MS")
DAYS = pd.date_range("2020-01-01", periods=36)
COUNTS = [247_318_869 + 104_729 * (7 * i % 11) ** 3 for i in range(36)]


def lines(form, times=MONTHS):
    return "".join(
        form.format(i=i, t=t, x=x, y=y, year=t.year + (t.month - 0.5) / 12, s=0.1003 * (i + 1), ms=i / 360, n=n) + "\n"
        for i, (t, x, y, n) in enumerate(zip(times, X, Y, COUNTS, strict=True))
    )


def tickers(*names, **options):
    columns = pd.MultiIndex.from_product([["Close", "Open"], names], **options)
    return pd.DataFrame(np.transpose([X, Y] * len(names)), DAYS.rename("Date"), columns)


TWO_TICKERS = {"Close A": X, "Close B": Y, "Open A": X, "Open B": Y}
HOURS = pd.date_range("2020-01-31 12:00", periods=36, freq="h")
BY_YEAR = "".join(f" {1950 + row} " + " ".join(map(str, X[:12])) + "\n" for row in range(9))
MONTH_NAMES = " ".join(MONTHS[:12].strftime("%b"))
EVENTS = {"cycles": COUNTS, "task-clock": X}
SHAPES = {
    "FRED-MD": ("sasdate,RPI,W8\nTransform:,5,5\n" + lines("{t.month}/1/{t.year},{x},{y}"), {"RPI": X, "W8": Y}),
    "FRED-QD": ("sasdate,A,B\nfactors,0,1\ntransform,5,2\n" + lines("{t:%m/%d/%Y},{x},{y}"), {"A": X, "B": Y}),
    "codes under years": ("year,a\nunit code,7\n" + lines("{i},{x}"), {"a": X}),
    "USGS": (
        '# Data are "provisional, and\n# subject" to revision\n#\n'
        "agency_cd\tsite_no\tdatetime\t149_00060\t149_00060_cd\n"
        "5s\t15s\t20d\t14n\t10s\n" + lines("USGS\t01646500\t{t:%F}\t{x}\tA", DAYS),
        {"149_00060": X},
    ),
    "widths": ("date\tflow\tstage\n20d\t14n\t14n\n" + lines("{t:%F}\t{x}\t{y}"), {"flow": X, "stage": Y}),
    "PhysioNet": (
        "'Elapsed time','MLII','V5'\n'hh:mm:ss.mmm','mV','mV'\n" + lines("'0:{ms:06.3f}',{x},{y}"),
        {"MLII": X, "V5": Y},
    ),
    "PhysioNet, one lead": ("'time','ECG'\n'seconds','mV'\n" + lines("{s:.4f},{x}"), {"ECG": X}),
    "NDBC": (
        "#YY  MM DD hh WSPD GST\n#yr  mo dy hr m/s m/s\n" + lines("{t:%Y %m %d %H} {x} {y}", HOURS),
        {"WSPD": X, "GST": Y},
    ),
    "NOAA": ("# CO2\nyear,month,decimal date,average\n" + lines("{t.year},{t.month},{year:.4f},{x}"), {"average": X}),
    "SILSO": (lines("{t:%Y;%m};{year:.3f};{x:7.2f};1"), {"column 4": X}),
    "SILSO, daily": (lines("{t:%Y;%m;%d};{year:.3f};{x};1", DAYS), {"column 5": X}),
    "SILSO, provisional": (lines("{t:%Y %m} {year:.3f} {x}")[:-1] + " *\n", {"column 4": X}),
    "quarters": (lines("{t.year},{t.quarter},{x}", pd.date_range("1990", periods=36, freq="QS")), {"column 3": X}),
    "perf": (lines("{s:15.9f}   {n:,}   cycles\n{s:15.9f}   {n:,}   loads"), {"cycles": COUNTS, "loads": COUNTS}),
    "perf, with remarks": (
        "#           time             counts unit events\n"
        + lines("{s:15.9f} {x:18} msec task-clock  #  0.99 CPUs utilized\n{s:15.9f} {n:18,}      cycles     (50.01%)"),
        EVENTS,
    ),
    "perf, not counted": (
        lines("{s:15.9f} {n:,} cycles\n{s:15.9f} {x} task-clock").replace(" 15.5 ", " <not counted> "),
        EVENTS | {"task-clock": [None if x == 15.5 else x for x in X]},
    ),
    "perf -x,": (
        "# started on Monday\n\n"
        + lines(
            "{s:15.9f},{x},msec,task-clock,{n},100.00,{y},CPUs utilized\n"
            "{s:15.9f},{n},,cycles,{n},{y:.2f},{x},GHz\n{s:15.9f},,,,,,{y},stalled cycles per insn"
        ),
        EVENTS,
    ),
    "perf -x;, one event": (lines("{s:15.9f};{x};;faults;{n};100.00;;"), {"faults": X}),
    "perf -x, -A": (
        lines("{s:15.9f},CPU0,{x},,faults,{n},100.00,,\n{s:15.9f},CPU1,{y},,faults,{n},100.00,,"),
        {"CPU0 / faults": X, "CPU1 / faults": Y},
    ),
    "degrees": ("date,air\n" + lines("{t:%F},{x} °C"), {"air": X}),
    "degrees alone": ("air\n" + lines("{x} °C"), {"air": X}),
    "kilograms alone": ("net weight\n" + lines("{x} kg"), {"net weight": X}),
    "units without a space": ("date;a;b\n" + lines("{t:%F};{x}kWh;{y} µg/m³").replace(".", ","), {"a": X, "b": Y}),
    "degrees among spaces": ("date air\n" + lines("{t:%F} {x} °C"), {"air": X}),
    "flags": ("date,x\n" + lines("{t:%F},{x}").replace("12.5\n", "12.5 b\n").replace("13.5\n", "13.5(p)\n"), {"x": X}),
    "Eurostat": (
        "freq,geo\\TIME_PERIOD\t2019-01 \t2019-02 \t2019-03 \t2019-04 \nM,DE\t95.35 b\t: \t96.1 \t97.2 ep\n"
        "M,FR\t91.5 \t92.5 \t: c\t93.5 p\n",
        {"M,DE": [95.35, None, 96.1, 97.2], "M,FR": [91.5, 92.5, None, 93.5]},
    ),
    "longer units": ("date,a,b,c\n" + lines("{t:%F},{x} m3/s,{y} deg C,{x} kΩ"), {"a": X, "b": Y, "c": X}),
    "a unit for each series": ("date,what,value\n" + lines("{t:%F},air,{x} °C\n{t:%F},rh,{y} %"), {"air": X, "rh": Y}),
    "SILSO, before counts were kept": (lines("{t:%Y;%m};{year:.3f};{x}; -1.0;   -1;1"), {"column 4": X}),
    "a count of each series' steps": (
        "MainID,SeriesStep,x\n" + lines("1,{i},{x}") + lines("56,{i},{y}").replace("56,3,", "56,2,"),
        {"1": X, "56": Y},
    ),
    "ids of digits and letters": (
        "plot,t,x\n" + lines("1a,{i},{x}\n2c,{i},{y}\nA-3,{i},{x}"),
        {"1a": X, "2c": Y, "A-3": X},
    ),
    "counts after a year": ("year,species,n\n" + lines("19{i:02},a,3\n19{i:02},b,9"), {"a": [3] * 36, "b": [9] * 36}),
    "maturities as names": ("Date,1 Mo,10 Yr\n" + lines("{t:%F},{x},{y}"), {"1 Mo": X, "10 Yr": Y}),
    "maturities as ids": ("date,term,rate\n" + lines("{t:%F},3M,{x}\n{t:%F},10Y,{y}"), {"3M": X, "10Y": Y}),
    "NOAA, names in a comment that do not line up": (
        "#  decimal  monthly  de-season\n#  date  average  alized  of\n"
        + lines("{t.year} {t.month} {year:.4f} {x} {y}"),
        {"column 4": X, "column 5": Y},
    ),
    "NOAA PSL": (
        f" 1950 1958\n{BY_YEAR[:-5]}-99.99\n -99.99\n Nino 3.4 Index\n https://psl.noaa.gov\n",
        {"value": (X * 3)[:-1]},
    ),
    "years without a name, and their mean": (
        f"{MONTH_NAMES} YEAR\n" + BY_YEAR.replace("\n", " 13.4\n"),
        {"value": X * 3},
    ),
    "a year that is not over": (f"{MONTH_NAMES}\n{BY_YEAR} 1959 3.5 4.5\n", {"value": [*X * 3, 3.5, 4.5]}),
    "months by number": ("year 1 2 3 4 5 6 7 8 9 10 11 12\n" + BY_YEAR, {"value": X * 3}),
    "NDBC, at a fixed minute": ("#YY MM DD hh mm WSPD\n" + lines("{t:%Y %m %d %H} 50 {x}", HOURS), {"WSPD": X}),
    "DWD": ("STATIONS_ID;MESS_DATUM;TT;eor\n" + lines("433;{t:%Y%m%d%H};{x};eor", HOURS[::-1]), {"TT": Y}),
    "FLUXNET": (
        "TIMESTAMP_START,TIMESTAMP_END,TA\n" + lines("{t:%Y%m%d%H}00,{t:%Y%m%d%H}59,{x}", HOURS[::-1]),
        {"TA": Y},
    ),
    "KNMI": ("# YYYYMMDD,HH,T\n" + lines("{t:%Y%m%d},{t.hour},{x}", HOURS[::-1]), {"T": Y}),
    "BLS": ("year,period,value\n" + lines("{t.year},M{t:%m},{x}"), {"value": X}),
    "machines named like months": ("year,unit,x\n" + lines("19{i:02},M01,{x}\n19{i:02},M02,{y}"), {"M01": X, "M02": Y}),
    "Federal Reserve": (
        "Currency:,USD,USD\nIdentifier:,H/A,H/B\nTime Period,A,B\n" + lines("{t:%F},{x},{y}"),
        {"A": X, "B": Y},
    ),
    "World Bank DataBank": (
        "Country,1990 [YR1990],1991 [YR1991],1992 [YR1992],1993 [YR1993]\nAruba,1.5,..,2.5,2\nChile,4,3.5,5,1\n",
        {"Aruba": [1.5, None, 2.5, 2], "Chile": [4, 3.5, 5, 1]},
    ),
    "a code that one series lacks": (
        "Entity,Code,Year,x\n" + lines("Chile,CHL,19{i:02},{x}\nAfrica,,19{i:02},{y}"),
        {"Africa": Y, "Chile": X},
    ),
    "ids of digits, a few with a letter": (
        "date,StockCode,x\n" + lines("{t:%F},71053,{x}\n{t:%F},22752,{x}\n{t:%F},85123A,{y}"),
        {"22752": X, "71053": X, "85123A": Y},
    ),
    "named row numbers beside a date": ("instant,day,x\n" + lines("{i},{t:%F},{x}"), {"x": X}),
    "yfinance": (tickers("A", "B", names=["Price", "Ticker"]).to_csv(), TWO_TICKERS),
    "yfinance, one ticker": (tickers("A", names=["Price", "Ticker"]).to_csv(), {"Close A": X, "Open A": Y}),
    "levels without names": (tickers("A", "B").rename_axis(None).to_csv(), TWO_TICKERS),
    "levels without an index name": (tickers("A", "B", names=["f", "k"]).rename_axis(None).to_csv(), TWO_TICKERS),
    "a level of numbers": ("var,a,a\nsite,101,102\ndate,,\n" + lines("{t:%F},{x},{y}"), {"a 101": X, "a 102": Y}),
    "units without a time": ("Voltage,Current\nV,A\n" + lines("{x},{y}"), {"Voltage": X, "Current": Y}),
    "merged levels": (",Close,,Open,\ndate,A,B,A,B\n" + lines("{t:%F},{x},{y},{x},{y}"), TWO_TICKERS),
    "M5": (
        pd.DataFrame([X, Y], ["p", "q"], [f"d_{i + 1}" for i in range(36)])
        .assign(store_id="CA")
        .to_csv(index_label="id"),
        {"p": X, "q": Y},
    ),
    "milliseconds since 1970": (
        "timestamp,x\n" + "".join(f"{t.value // 10**6},{x}\n" for t, x in zip(MONTHS, X, strict=True)),
        {"x": X},
    ),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(read, plain, name):
    text, expected = SHAPES[name]
    assert plain(read(text)) == expected


def test_what_stands_under_the_header_is_reported(read):
    assert "row 2 ('Transform: 5 5')" in read(SHAPES["FRED-MD"][0]).cautions[0]
    assert len(read(SHAPES["FRED-MD"][0], header_row=1).series[0].values) == 36


def test_the_other_columns_of_perf_can_be_named(read, plain):
    assert plain(read(SHAPES["perf -x;, one event"][0], values=5)) == {"faults": COUNTS}


def test_parts_of_a_date_by_position(read):
    [series] = read(SHAPES["SILSO"][0], time=[1, 2]).series
    assert (series.values.tolist(), series.periods) == (X, (12,))
    assert series.times.at([0, 36]).strftime("%F").tolist() == ["1950-01-01", "1953-01-01"]


def test_levels_in_a_workbook(read, plain):
    tickers("A", "B", names=["Price", "Ticker"]).to_excel(file := io.BytesIO())
    assert plain(read(file.getvalue(), "a.xlsx")) == TWO_TICKERS


@pytest.mark.parametrize(
    "error", ["#SPILL!", "#CALC!", "#WERT!", "#¡VALOR!", "#NAME?", "#GETTING_DATA", "#######", "Err:502"]
)
def test_a_spreadsheet_error_keeps_its_step(read, plain, error):
    assert plain(read(f"x\n1\n{error}\n3\n# checked\n4\n")) == {"x": [1, None, 3, 4]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Größe", "São Paulo", "µg/m³ §¶", "é", "£ \N{EN DASH} €"])
def test_encodings(read, plain, encoding, name):
    assert plain(read((f"date\t{name}\r\n" + lines("{t:%F}\t{x} °C")).encode(encoding))) == {name: X}


@pytest.mark.parametrize("name", ["x 📈📉 ✓✓✓", "売上", "Продажи", "x ±÷≤≥→", "aÉbÉ"])
def test_utf8_is_never_taken_for_another_encoding(read, plain, name):
    assert plain(read(f"{name}\n1\n5\n2\n")) == {name: [1, 5, 2]}


def test_a_zipped_file(read, plain):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("folder/a.csv", "x\n1\n5\n")
        archive.writestr("Metadata_Country.csv", "code,region\n")
        archive.writestr("__MACOSX/folder/._a.csv", "")
    assert plain(read(file.getvalue(), "a.zip")) == {"x": [1, 5]}
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("b.csv", "x\n1\n5\n")
    with pytest.raises(ValueError, match=r"'folder/a\.csv', 'b\.csv'; unpack it"):
        read(file.getvalue(), "a.zip")


def test_a_workbook_with_far_colour_and_times_past_midnight(read, plain):
    book = openpyxl.Workbook()
    book.active.append(["time", "x"])
    for hour, x in enumerate(X, start=20):
        book.active.append([hour / 24, x])
        book.active.cell(book.active.max_row, 1).number_format = "h:mm"
    book.active["XFD1048576"].fill = openpyxl.styles.PatternFill("solid", fgColor="FF0000")
    book.save(file := io.BytesIO())
    dataset = read(file.getvalue(), "a.xlsx")
    assert plain(dataset) == {"x": X}
    assert dataset.series[0].times.at([5])[0] == datetime.timedelta(hours=25)


def test_little_address_space_and_no_zoneinfo_folder(tmp_path):
    frame = pd.DataFrame({"x": X}, pd.date_range("2024-03-30", periods=36, freq="h", tz="Europe/Berlin"))
    frame.to_csv(tmp_path / "a.csv")
    frame.to_parquet(tmp_path / "a.parquet")
    code = (
        "from predictability.reading import load\n"
        "for name in 'a.csv', 'a.parquet': print(load(name).series[0].times.at([36])[0])"
    )
    shell = 'ulimit -v 1500000; OPENBLAS_NUM_THREADS=1 PYTHONTZPATH= TZDIR=/nowhere "$0" -c "$1"'
    done = subprocess.run(["bash", "-c", shell, sys.executable, code], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "2024-03-31 13:00:00+02:00\n" * 2, done.stderr
