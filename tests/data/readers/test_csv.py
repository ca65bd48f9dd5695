import gzip
import re

import pytest

from tests.data.loading import cells, load, saved
from weka_gudel.errors import InputError

CLEAN = """mass,count,town,paid
1234.5,3,Köln,yes
-0.25,,none,no
7.125,12,Köln,no
20.5,5,New York,yes
3.75,8,none,no
9.5,1,Köln,yes
"""
EXPECTED = {
    "mass": [1234.5, -0.25, 7.125, 20.5, 3.75, 9.5],
    "count": [3, None, 12, 5, 8, 1],
    "town": ["Köln", "none", "Köln", "New York", "none", "Köln"],
    "paid": ["yes", "no", "no", "yes", "no", "yes"],
}
HEADER, *ROWS = LINES = CLEAN.splitlines()
GERMAN = CLEAN.replace(",", ";").replace(".", ",")


def text(*lines):
    return "\n".join(lines) + "\n"


# Each way to save the table, and what the user must be told about it.
SAVED = {
    "clean": (CLEAN, ""),
    "no last line break": (CLEAN.strip(), ""),
    "Windows lines": (CLEAN.replace("\n", "\r\n"), ""),
    "old Mac lines": (CLEAN.replace("\n", "\r"), ""),
    "byte-order mark": (CLEAN.encode("utf-8-sig"), ""),
    "Excel's Unicode text": (CLEAN.replace(",", "\t").encode("utf-16"), ""),
    "Windows text": (CLEAN.encode("cp1252"), "1252"),
    "decomposed accent": (CLEAN.replace("ö", "o\u0308", 1), ""),
    "bars": (CLEAN.replace(",", " | "), "split at '|'"),
    "padded": (CLEAN.replace(",", "\u00a0, ").replace("\n", " \n"), ""),
    "all quoted": (text(*('"' + line.replace(",", '" ,"') + '"' for line in LINES)), ""),
    "decimal commas": (GERMAN, "commas in numbers"),
    "German thousands": (GERMAN.replace("1234", "1.234"), "commas in numbers"),
    "English thousands": (CLEAN.replace("1234.5", '"1,234.5"'), "',' as a mark for thousands"),
    "true minus": (CLEAN.replace("-", "\u2212"), ""),
    "Excel's hint": ("sep=;\n" + GERMAN, "title above line 2"),
    "title with a comma": ("Sales, 2024\n\n" + GERMAN, "title above line 3"),
    "padded title": ("Sales,,,\nYear,2024,,\n,,,\n" + CLEAN, "title above line 4"),
    "empty rows": (text(HEADER, "", *ROWS, ",,,", ""), "empty rows"),
    "empty edges": (text(*(f",{line}," for line in LINES)), ""),
    "trailing separators": (text(HEADER, *(f"{row}," for row in ROWS)), ""),
    "pandas' index": (text(f",{HEADER}", *(f"{9 - i},{r}" for i, r in enumerate(ROWS))), "index"),
    "reset index": (text(f"index,{HEADER}", *(f"{i},{r}" for i, r in enumerate(ROWS))), "index"),
    "R's row names": (text(HEADER, *(f"r{i},{r}" for i, r in enumerate(ROWS))), "index"),
    "Weka's quotes": (CLEAN.replace("New York", "'New York'"), "single quotes"),
    "lined up": (
        CLEAN.replace(",,", ",?,").replace("New York", '"New York"').replace(",", "   "),
        "split at spaces",
    ),
    "a comment": (text(HEADER, ROWS[0], "| by Ann, in May", *ROWS[1:]), "comments"),
    "NA": (CLEAN.replace(",,", ",NA,"), "read 'NA' as missing in 'count'"),
}


@pytest.mark.parametrize("way", SAVED)
def test_an_ordinary_file_gives_the_clean_table(way, tmp_path, caplog):
    content, notice = SAVED[way]
    assert cells(load(saved(tmp_path, content), folds=2).table) == EXPECTED
    assert len(caplog.messages) == bool(notice)
    assert notice in caplog.text


@pytest.mark.parametrize("name", ["a.TSV.GZ", "a.data.gz"])
def test_gzip_and_other_endings(tmp_path, name):
    packed = gzip.compress(CLEAN.replace(",", "\t").encode())
    assert cells(load(saved(tmp_path, packed, name)).table) == EXPECTED


@pytest.mark.parametrize("content", [CLEAN, GERMAN, "Sales\n" + GERMAN])
def test_a_file_with_no_header_keeps_its_first_row(tmp_path, content):
    headless = "\n".join(line for line in content.splitlines() if "mass" not in line)
    assert list(cells(load(saved(tmp_path, headless)).table).values()) == list(EXPECTED.values())


def column_of(values):
    return text("x,y", *(f'"{value}",{"ab"[i % 2]}' for i, value in enumerate(values)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("12,", ""), "line 4: expected 4 values, but the row has 3"),
        (CLEAN.replace("New York", "York, PA"), "line 5: expected 4 values, but the row has 5"),
        (CLEAN.replace("New", '"New'), "line 5: .*open quote"),
        (text(HEADER, "1,2,yes", *ROWS), "line 2: expected 4 values"),
        (text("1,2,yes", *ROWS), "line 1"),
        (text("mass,count,paid", *ROWS), "line 1: expected 4 values"),
        (CLEAN.replace("12,", "1O,"), "line 4, column 'count': '1O' stands in .* `missing`"),
        (CLEAN.replace("20.5", "1e999"), "line 5, column 'mass': the value is infinite"),
        (CLEAN.replace("20.5", '"20,5"'), "line 5, column 'mass': '20,5' has another decimal"),
        (CLEAN.replace("count", "mass"), "line 1: columns 1 and 2 are both named 'mass'"),
        (CLEAN.replace("count", ""), "line 1: column 2 has values but no name"),
        (CLEAN + CLEAN, "line 8: .* repeats the header"),
        (CLEAN + "Total,29,,\n", "line 8: .* looks like a total"),
        (text(HEADER, ",-,,", *ROWS), "line 2: .* row of units"),
        (text(HEADER, "-,-,-,-", *ROWS), "line 2: .* row of units"),
        (text("2019,2020,town,paid", *ROWS), "line 1: .* `header=True` or `header=False`"),
        (CLEAN.replace(",", "/").replace("New ", ""), "only one column"),
        (CLEAN.replace(",", " "), "line 3: expected 4 values, but the row has 3"),
        (text(*(f'"{line}"' for line in LINES)), "line 1: .* one quoted cell"),
        (CLEAN.replace(ROWS[3], f'"{ROWS[3]}"'), "line 5: .* one quoted cell"),
        (text(*(f"New York,{n},a" for n in range(9)), "New York,b"), "line 10: expected 3"),
        (column_of([*range(10)] * 6 + ["O"] * 2), "'O' stands in"),
        (column_of([*range(30), *(f"<0.{n}" for n in range(9))]), "'<0.0' stands in"),
        (column_of([*range(5)] * 9 + ["4x"]), "line 47, column 'x': '4x' stands in"),
        (column_of(f"{n}{'KM'[n % 2]}" for n in range(20)), "is a number with a unit"),
        (column_of(["1,234", "5,678", "12"]), "line 2, column 'x': '1,234' could be 1234 or 1.234"),
        (column_of(f"{n} kg" for n in range(20)), "line 2, column 'x': '0 kg' is a number with a"),
        (column_of(f"{n} Mai 2024" for n in range(1, 20)), "a date that cannot be read"),
        (column_of(["2024-01-31", "2024-02-31"]), "line 3, .* stands in a column of dates"),
        (column_of([*range(12), *["unknown"] * 30]), "line 14, column 'x': 'unknown'"),
        (CLEAN.replace("no\n7", '"no\n7'), "line 3: a quote opens here"),
        (CLEAN.replace("none", '"none'), "line 3: a quote opens here"),
        (text(HEADER, *ROWS * 2, "2550.25,58,,"), "line 14: .* looks like a total"),
        (column_of(["1", "01", "2"]), "'01' and '1' would be one number"),
        (column_of(f"{n}.5 mg/dL" for n in range(20)), "is a number with a unit"),
        ("x;z;y\n1,100;0.5;a\n2,107;1;b\n", "'1,100' could be 1100 or 1.1"),
        (text("p,q", *["a,b", "a,c"] * 3, "p,q"), "line 8: .* repeats the header"),
        (text("x,y", "7,1,a", "3,2,b", "5,3,a"), "line 1: expected 3 values"),
        (HEADER, "has no rows"),
        ("", "has no rows"),
        (b"PK\x03\x04\x00\x00\x08\x00" * 50, "not a text file"),
    ],
)
def test_a_broken_or_ambiguous_file_is_refused(tmp_path, content, message):
    with pytest.raises(InputError, match=f"data.csv.*{message}"):
        load(saved(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        (column_of(["1,234", "12"]), {"decimal": ","}, [1.234, 12]),
        (column_of(["1,234", "12"]), {"decimal": "."}, [1234, 12]),
        (column_of(["1.234", "12"]), {}, [1.234, 12]),
        ("x;z;y\n1.234;0,5;a\n12;1;b\n", {}, [1234, 12]),
        (column_of(["01", "1", "x"]), {"nominal": "x"}, ["01", "1", "x"]),
        (column_of(["1", "lost", "-999.0", "2"]), {"missing": "lost,-999"}, [1, None, None, 2]),
        ("x;y\n-99,90;a\n1,5;b\n", {"missing": '"-99,9"'}, [None, 1.5]),
        ("x,ip,y\n1.250,192.168.100.101,a\n2,192.168.100.102,b\n", {}, [1.25, 2]),
        (column_of(["NA", "EU", "EU"]), {}, ["NA", "EU", "EU"]),
        (column_of(["NA", "EU", "EU"]), {"missing": "NA"}, [None, "EU", "EU"]),
        (column_of(["1970-01-02", "1970-01-01T01:00+01:00"]), {}, [86_400_000, 0]),
        (column_of(["'s-Gravendeel", "'a'"]), {}, ["'s-Gravendeel", "'a'"]),
        ("x,y\n's-Gravendeel,a\n'b',b\n", {}, ["'s-Gravendeel", "'b'"]),
        ("1 234\ta\n5 678\tb\n", {}, [1234, 5678]),
        ('1.5   8  \t"a b"\n2.5   4  \t"c d"\n', {}, [1.5, 2.5]),
        ("1,5 7 a\n2,5 8 b\n", {}, [1.5, 2.5]),
        ("5,a.|17\n6,b.|18\n", {"class_": 1}, ["5", "6"]),
        (column_of([2, 4, "more"] * 2), {}, ["2", "4", "more"] * 2),
        ("x,z,y\na,1,a\nb,2,b\nTotal,,\n", {"keep_rows": True}, ["a", "b", "Total"]),
        ("x,y\nx,y\n-,-\n", {"keep_rows": True, "header": True}, ["x", "-"]),
        ("more,a\n" + "2,b\n4,a\nmore,b\n" * 2, {}, ["more", *["2", "4", "more"] * 2]),
        ('x\ty\n"a\tp\nb "c"\tq\n', {"quote": "none"}, ['"a', 'b "c"']),
        ("x,y\n'1',a\n'2',b\n", {}, ["'1'", "'2'"]),
        ("x,y\n'1',a\n'2',b\n", {"quote": "single"}, [1, 2]),
        ('x,z,y\nd,z,a\n|c,"x, y",b\ne,z,a\n', {}, ["d", "|c", "e"]),
        ("Jan  5\t1\ta\nMar 12\t2\tb\n", {"header": False}, ["Jan  5", "Mar 12"]),
        ("x,y,,\n1,a,,\n2,b,stray,\n", {"ignore": "3,4"}, [1, 2]),
        (column_of(["10-19", "20-29"]), {}, ["10-19", "20-29"]),
        (column_of(["да", "нет"]).encode("koi8-r"), {"encoding": "koi8-r"}, ["да", "нет"]),
        ("x  y\n1 a\n2   b\n", {"delimiter": "space"}, [1, 2]),
        ("1,2\n5,a\n6,b\n", {"header": True}, [5, 6]),
        ("p,q\nr,s\n", {"header": False}, ["p", "r"]),
        ("junk,x,y\n1,5,a\noops,6,b\n3,7,a\n", {"ignore": "1"}, [5, 6, 7]),
    ],
)
def test_the_first_column_under_options(tmp_path, content, options, expected):
    assert next(iter(cells(load(saved(tmp_path, content), **options).table).values())) == expected


@pytest.mark.slow
def test_a_late_surprise_in_a_long_file_is_still_seen(tmp_path):
    values = [f"{n}.5" for n in range(55_000)]
    with pytest.raises(InputError, match="line 55002, column 'x': 'oops'"):
        load(saved(tmp_path, column_of([*values, "oops"])))
    read = cells(load(saved(tmp_path, column_of([*values, "NA"]))).table)["x"]
    assert read == [*map(float, values), None]


def test_one_refusal_names_every_column_with_the_fault_and_its_remedy_works(tmp_path):
    rows = [f"{n}.5,{n}%,{n}.25,{n},{'ab'[n % 2]}" for n in range(20)]
    path = saved(tmp_path, text('a,share,"b, c",d,y', *rows, "oops,1%,lost,7,a"))
    with pytest.raises(InputError, match=r"column 'a': 'oops' .* holds for 'b, c'\.") as refusal:
        load(path)
    ignored = re.search("ignore='(.*)' leaves them", str(refusal.value))[1]
    assert load(path, ignore=f"{ignored},share").table.names == ["d", "y"]


def test_a_label_that_pandas_takes_for_missing_is_named(tmp_path, caplog):
    load(saved(tmp_path, CLEAN.replace("none", "None")), folds=2)
    assert "kept 'None' as a label" in caplog.text
