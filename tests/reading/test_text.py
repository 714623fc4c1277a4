"""Text files as people save and type them."""

import numpy as np
import pytest

from predictability import PredictabilityError

CLEAN = "date,owls,mice\n2024-01-01,1.5,10\n2024-01-02,2.25,20\n2024-01-03,3,\n2024-01-04,-4.5,40\n"
WIDE = {"owls": [1.5, 2.25, 3, -4.5], "mice": [10, 20, None, 40]}
HEADER, BODY = CLEAN.split("\n", 1)

FORMS = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n") + "\x1a",
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal comma": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal comma": CLEAN.replace(",", "\t").replace(".", ","),
    "spaces": CLEAN.replace(",\n", ",NA\n").replace(",", "   "),
    "spaces and decimal comma": CLEAN.replace(",\n", ",NA\n").replace(",", " ").replace(".", ","),
    "tabs that line up": CLEAN.replace(",\n", ",NA\n").replace(",", "\t").replace("\t3\t", "\t3\t\t"),
    "padded": CLEAN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "markdown": "| date | owls | mice |\n|---|---|---|\n"
    + "".join(f"| {line.replace(',', ' | ')} |\n" for line in BODY.splitlines()),
    "code fence": f"```csv\n{CLEAN}```\n",
    "title": "Survey of 2024, north side\n\n" + CLEAN,
    "padded title": "Survey,,\n,,\n" + CLEAN,
    "details": "Station:,1234,\nExported:,2024-05-01,\n\n" + CLEAN,
    "comments": "# made by a logger\n" * 300 + CLEAN.replace("20\n", "20\n# battery changed\n"),
    "commented header": "# " + CLEAN,
    "commented header and spaces": "# run 3\n# " + CLEAN.replace(",\n", ",nan\n").replace(",", " "),
    "group names": "When,Animals,\n" + CLEAN,
    "units": f"{HEADER}\n,kg,(count)\n{BODY}",
    "empty rows": CLEAN.replace("20\n", "20\n\n,,\n   \n") + ",,\n\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "short row": CLEAN.replace("3,\n", "3\n"),
    "total": CLEAN + "Total,2.25,70\n",
    "subtotal": CLEAN.replace("20\n", "20\nSubtotal,3.75,30\n"),
    "statistics and notes": CLEAN + "\nMean,0.56,23\nSD,3,15\n\n* counted twice\nSource: survey 12, 2024\nRows:,4\n",
    "remarks": CLEAN.replace("mice", "mice,remarks").replace("10\n", '10,"wet,\nand cold"\n'),
    "row numbers": "".join(f"{i - 1 if i else ''},{line}\n" for i, line in enumerate(CLEAN.splitlines())),
    "row names from R": '"date" "owls" "mice"\n'
    + "".join(f'"{i}" {line.replace(",", " ")}\n' for i, line in enumerate(BODY.replace(",\n", ",NA\n").split(), 1)),
    "newest first": "\n".join([HEADER, *BODY.split()[::-1]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_alike(read, plain, form):
    assert plain(read(FORMS[form])) == WIDE


@pytest.mark.parametrize("gap", ["NA", "n/a", "NaN", "null", "None", "-", "?", "#N/A", "#DIV/0!", '""', " . "])
def test_spellings_of_a_gap(read, plain, gap):
    assert plain(read(CLEAN.replace("3,\n", f"3,{gap}\n"))) == WIDE
    assert plain(read(f"x\n1\n{gap}\n3\n")) == {"x": [1, None, 3]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("t;x\n1;1,5\n2;2,25\n", {"x": [1.5, 2.25]}),
        ("x\n1,5\n2,25\n7,5\n", {"x": [1.5, 2.25, 7.5]}),
        ("1,5\n2\n7,25\n", {"column 1": [1.5, 2, 7.25]}),
        ("x\n1,234.5\n987.25\n2,000.5\n", {"x": [1234.5, 987.25, 2000.5]}),
        ("x\n1 234,5\n987,25\n2 000,5\n", {"x": [1234.5, 987.25, 2000.5]}),
        ("1,5\n2,25\n3,7\n", {"column 2": [5, 25, 7]}),
        ("3\n1\n2", {"column 1": [3, 1, 2]}),
        ("my signal\n3\n1\n2", {"my signal": [3, 1, 2]}),
        ("time\n3\n1\n2", {"time": [3, 1, 2]}),
        ("0.0 5.5\n0.1 3.5\n0.2 4.5\n", {"column 2": [5.5, 3.5, 4.5]}),
        ("# time (s)  U [V]\n0.0 5.5\n0.1 3.5\n0.2 4.5\n", {"U [V]": [5.5, 3.5, 4.5]}),
        ("2024-01-01 23:00 5\n2024-01-02 00:00 3\n2024-01-02 02:00 4\n", {"column 3": [5, 3, None, 4]}),
        ("date,101,102\n2024-01-01,1,2\n2024-01-02,3,4\n", {"101": [1, 3], "102": [2, 4]}),
        (",0,1\n0,1.5,2\n1,3.5,4\n2,0.5,1\n", {"0": [1.5, 3.5, 0.5], "1": [2, 4, 1]}),
        ("a,a\n5,2\n1,9\n", {"a (column 1)": [5, 1], "a (column 2)": [2, 9]}),
        ("a,b\n5,2\n,\n1,9\n", {"a": [5, None, 1], "b": [2, None, 9]}),
        ("site,n\nSite 1,5\nSite 1,3\nSite 2,4\nSite 2,8\n", {"Site 1": [5, 3], "Site 2": [4, 8]}),
        (",0\n0,5\n1,3\n2,9\n", {"0": [5, 3, 9]}),
        ("% model\n% t x\n0 5\n#pause\n1 3\n2 9\n", {"x": [5, 3, 9]}),
        ("TOA5,7\nTIMESTAMP,RECORD,Air\nTS,RN,Deg C\n,,Avg\n2024-01-01,0,5\n2024-01-02,1,3\n", {"Air": [5, 3]}),
        ("T,p\n12.5,3\n11.2,5\n14.9,4\n", {"T": [12.5, 11.2, 14.9], "p": [3, 5, 4]}),
        ("unique_id,ds,y\nA,1,5\nB,1,3\n", {"A": [5], "B": [3]}),
        ("t,x\n1,\n2,5\n3,7\n4,\n", {"x": [5, 7]}),
        ("x\n" + "NA\n" * 500 + "4\n5\n" + "NA\n" * 500, {"x": [4, 5]}),
    ],
)
def test_small_tables(read, plain, text, expected):
    assert plain(read(text)) == expected


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "12", "1,234,567"], [1234.5, 12, 1234567]),
        (["1.234,5", "12", "1.234.567"], [1234.5, 12, 1234567]),
        (["1\u00a0234,5", "1\u202f000", "1'000"], [1234.5, 1000, 1000]),
        (["12,34,567", "5"], [1234567, 5]),
        (["\u22121.5", "(2.5)", "3.5-", "+4"], [-1.5, -2.5, -3.5, 4]),
        (["$1,200.50", "-$3", "4 €", "($5)"], [1200.5, -3, 4, -5]),
        (["12%", "0", "7.5 %"], [12, 0, 7.5]),
        (["1.5D+02", "1E3", "\uff11\uff12"], [150, 1000, 12]),
        (["1.234", "2.345"], [1.234, 2.345]),
        (["0,123", "1,234"], [0.123, 1.234]),
    ],
)
def test_spellings_of_a_number(read, plain, cells, expected):
    assert plain(read("t\tx\n" + "".join(f"{t}\t{cell}\n" for t, cell in enumerate(cells)))) == {"x": expected}


def test_a_column_takes_the_decimal_mark_of_the_others(read, plain):
    assert plain(read("t;a;b\n1;1.234;0,5\n2;987;1,5\n"))["a"] == [1234, 987]


@pytest.mark.parametrize("style", [repr, "{:.17e}".format, lambda x: repr(x).replace(".", ",")])
def test_floats_keep_every_bit(read, style):
    rng = np.random.default_rng(1)
    x = np.append(rng.normal(size=3000) * 10.0 ** rng.integers(-300, 300, 3000), [5e-324, 1.7976931348623157e308])
    text = "t;x\n" + "".join(f"{t};{style(value)}\n" for t, value in enumerate(x.tolist()))
    assert read(text).series[0].values.tobytes() == x.tobytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("t,x\n1,3\n2,12..5\n3,4\n", r"row 3, column 'x': '12\.\.5' is not a number"),
        ("x\n12..5\n3\n4\n", r"row 2, column 'x': '12\.\.5'"),
        ("x\n3\n4\n12..5\n", r"row 4, column 'x': '12\.\.5'"),
        ("12..5\n3\n4\n", r"row 1, column 1: '12\.\.5'"),
        ("x\nabout 5\n3\n4\n", "row 2, column 'x': 'about 5'"),
        ("t,x\n1,>5\n2,3\n3,4\n", "row 2, column 'x': '>5'.*--missing"),
        ("t,x\n1,3\n2,4\n3,many\n", "row 4, column 'x': 'many'"),
        ("t,x\n1,3\n2,4²\n3,5\n", "row 3, column 'x': '4²'"),
        ("t,x\n1,12%\n2,0.12\n3,0.2\n", "row 2, column 'x': '12%'"),
        ("t;x\n1;1.5\n2;2,5\n3;3.5\n", "row 3, column 'x': '2,5' is not written like"),
        ("t,x\n1,3\n2,1e999\n", "row 3, column 'x': '1e999' is infinite"),
        ("t;x\n1;1.234\n2;987\n", "'1.234' could be 1.234 or 1234.*--decimal"),
        ('t,x\n1,"1,234"\n2,987\n', "'1,234' could be 1234 or 1.234.*--decimal"),
        ("7,5\n2,25\n3,75\n", "one number or two.*--decimal , .*--separator ,"),
        ("t,x\n1,1.5\n2,2,5\n3,4.5\n", "row 3 has 3 cells where the table has 2"),
        ("t,x\n1,1,5\n2,2,5\n3,4,5\n", "row 2 has 3 cells where the table has 2"),
        ("t a b\n1 2 3\n2 5\n3 4 5\n", "row 3 has 2 cells where the table has 3"),
        ('id,x\na,1\n"a,2\na,3\na,4\n', "row 3 opens a quotation mark"),
        ("t,x\n1,3\n2,4\nt,x\n3,5\n", "row 4 .* starts a second table"),
        ("t,a,b\n1,1,>5\n2,2,>5\n3,1,7\n", "row 2, column 'b': '>5'"),
        ("id,x\na,1\na,2\nb,3\nb,oops\n", "row 5, column 'x': 'oops'"),
        ("[1.5, 2.5, 0.5, 4]\n", "JSON"),
        ("t,x\n", "no column of numbers"),
        ("\n \n", "no rows of data"),
        ("", "empty"),
        ('{"a": [1, 2, 3]}\n{"a": [4, 5, 6]}\n', "JSON"),
        ('[\n {"date": "2024-01-01", "x": 1},\n' + ' {"date": "2024-01-02", "x": 2},\n' * 2000 + "]", "JSON"),
        ("# M3\n#\n@relation M3\n@attribute series_name string\n@data\nT1:1990-01-01 00-00-00:1,2,3\n", r"\.tsf"),
        (bytes(range(256)) * 9, "no text.*--encoding"),
        ("t,x\n1,900\n2,1.2k\n3,950\n", "row 3, column 'x': '1.2k' has a unit"),
        ("t,x\n1,900\n2,1.2b\n3,950\n", "'1.2b' has a unit"),
        ("t,x\n1,9\n2,1O\n3,12\n", "'1O'"),
        ("t,value\n1,5 kg\n2,500 g\n3,2 kg\n", "has a unit"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(PredictabilityError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("t;x\n1;1.234\n2;987\n", {"decimal": ","}, {"x": [1234, 987]}),
        ("t;x\n1;1.234\n2;987\n", {"decimal": "."}, {"x": [1.234, 987]}),
        ("7,5\n2,25\n3,75\n", {"decimal": ","}, {"column 1": [7.5, 2.25, 3.75]}),
        ("7,5\n2,25\n3,75\n", {"separator": ","}, {"column 1": [7, 2, 3], "column 2": [5, 25, 75]}),
        ("x\n1\n-999.0\n<5\n2\n", {"missing": [-999, "<5"]}, {"x": [1, None, None, 2]}),
        ("x\n1\ninf\n2\n", {"missing": "inf"}, {"x": [1, None, 2]}),
        ("x\n1\n\n2\n", {}, {"x": [1, 2]}),
        ("x\n1\n\n2\n", {"keep_blank_lines": True}, {"x": [1, None, 2]}),
        ("17\n1\n2\n", {"header_row": 1}, {"17": [1, 2]}),
        ("n,3\nt,x\n1,5\n2,6\n", {"header_row": 2}, {"x": [5, 6]}),
        ("0,1\n5.5,2.5\n", {"header_row": 0}, {"column 1": [0, 5.5], "column 2": [1, 2.5]}),
        ("t\té\n1\t2\n2\t5\n".encode("utf-16"), {"encoding": "utf-16"}, {"é": [2, 5]}),
    ],
)
def test_options_settle_what_is_ambiguous(read, plain, text, options, expected):
    assert plain(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (FORMS["clean"], "Values: 'owls', 'mice'. Time: 'date'."),
        (FORMS["total"], "row 6 ('Total 2.25 70')"),
        (FORMS["short row"], "gaps: row 4"),
        ("t,a,b\n1,1,few\n2,2,many\n3,1,7\n", "Column 'b' has more text than numbers"),
        ("x\n1\n\n2\n", "--keep-blank-lines"),
        ("x\n1\n2\n-999\n3\n4\n", "-999 is taken as a gap in 'x'; --keep-codes"),
        ("x\n1\n2\n3\n2\n1\n9\n", "is the sum of the others"),
    ],
)
def test_notes_tell_what_was_assumed(read, text, note):
    assert note in " ".join(read(text).notes)


def test_damaged_text_is_read_or_refused_but_never_crashes(read):
    rng = np.random.default_rng(2)
    pieces = [*',;\t \n"#-.:/(e0a%\x00é', "", "\n\n", "1e400", "NA", "Total", "2024", "9" * 30]
    forms = [text for text in FORMS.values() if len(text) < 400]
    read_count = 0
    for _ in range(300):
        text = list(forms[rng.integers(len(forms))])
        for at in rng.integers(len(text), size=rng.integers(1, 5)):
            text[at] = pieces[rng.integers(len(pieces))]
        try:
            dataset = read("".join(text))
        except PredictabilityError:
            continue
        read_count += 1
        assert not any(np.isinf(one.values).any() for one in dataset.series)
    assert 30 < read_count < 300
