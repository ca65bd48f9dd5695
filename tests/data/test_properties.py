"""Awkward tables come back as they were written, and no input gets anything but a clear error."""

import csv
import io
import re
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import weka_gudel as wg
from tests.data.loading import cells, load, saved
from tests.helpers import rows_of
from weka_gudel.store.arff import arff_of_rows

pytestmark = pytest.mark.usefixtures("no_report")
AWKWARD = "'\",;{}%\\?@=<>$ \t\n\r\x1bab1é中\U0001f600"
texts = st.text(AWKWARD, min_size=1, max_size=6)
numbers = st.floats(allow_nan=False, allow_infinity=False)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@st.composite
def tables(draw, words):
    """Columns of numbers or labels, each with a missing value, and then a class."""
    # A CSV row that equals the header is refused, so names differ from values.
    names = draw(st.lists(words.map("N{}".format), min_size=2, max_size=4, unique=True))
    table = {
        name: [
            *draw(st.lists(draw(st.sampled_from([words, numbers])), min_size=3, max_size=3)),
            None,
        ]
        for name in names[:-1]
    }
    return table | {names[-1]: draw(st.lists(words, min_size=2, max_size=2, unique=True)) * 2}


@pytest.mark.slow
@given(tables(texts))
def test_through_our_arff_and_both_readers(folder, table):
    rows = [dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True)]
    path = saved(folder, "".join(arff_of_rows("{a %'b", list(table), rows)), "table.arff")
    assert rows_of(path) == rows
    assert cells(load(path).table) == table


def fit_for_csv(text):
    """Padding is stripped, and a cell that holds what look like whole rows is refused."""
    text = text.replace("\r", "")
    return "x{}x".format(re.sub("[,;\t]", "", text) if "\n" in text else text)


@pytest.mark.slow
@given(tables(texts.map(fit_for_csv)), st.sampled_from(",;\t"))
def test_through_csv(folder, table, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([table, *zip(*table.values(), strict=True)])
    options = {"delimiter": delimiter, "header": True, "encoding": "utf-8", "decimal": "."}
    assert cells(load(saved(folder, text.getvalue()), **options).table) == table


def test_awkward_labels_reach_weka_and_the_results(tmp_path):
    labels = ["it's {a}, 50%", 'line\n"break" 中']
    frame = pd.DataFrame({"x\\": range(8), "y": labels * 4})
    wg.run({"=a'b\x1b[31m": frame}, folds=2, instances=True, out=tmp_path)
    rows = rows_of(tmp_path / "instances.arff")
    assert {row["label"] for row in rows} == set(labels)
    assert {row["Key_Dataset"] for row in rows_of(tmp_path / "results.arff")} == {"=a'b\x1b[31m"}


CSV = b"a,b,c\n1.5,x,p\n2,y,q\nNA,x,p\n4,y,q\n"
ARFF = b"""@relation r\n@attribute a real\n@attribute b date yyyy\n@attribute s string
@attribute c {p,q}\n@data\n1.5,2001,x,p\n{0 2,3 q},{2}\n?,?,'y z',q\n"""
SPLINTERS = [
    *(bytes([byte]) for byte in b",;\t|\"'{}%\\?@ \n\r\0\xff\xe9-.#"),
    *(
        b"1e999",
        b"@data",
        b"@attribute",
        b"@outputs",
        b"2024-01-01",
        b"\xff\xfe",
        b"\n\n",
        b",,",
        b"",
    ),
]


@pytest.mark.slow
@settings(max_examples=600)
@given(
    st.sampled_from([(CSV, "f.csv"), (ARFF, "f.arff"), (CSV, "f.csv.gz"), (ARFF, "f")]),
    st.lists(
        st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(SPLINTERS)), max_size=5
    ),
    st.fixed_dictionaries({}, optional={"header": st.booleans(), "missing": st.just("p,2")}),
)
def test_damaged_files_give_a_table_or_a_clear_error(folder, original, edits, options):
    content, name = original
    for place, length, splinter in edits:
        start = int(place * len(content))
        content = content[:start] + splinter + content[start + length :]
    path = saved(folder, content, name)
    with suppress(wg.GudelError):
        dataset = load(path, test=path, **options)
        assert len(dataset.classes) > 1
        assert cells(dataset.test) == cells(dataset.table)
