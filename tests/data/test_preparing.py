"""Choosing columns, matching a test file, and the warnings."""

import re

import pandas as pd
import pytest

from tests.data.loading import cells, load, saved
from weka_gudel.errors import InputError

TRAINING = "x,code,y\n1.5,A,0\n2.5,01,1\n3.5,A,1\n4.5,A,0\n"


@pytest.mark.parametrize(
    ("options", "names", "class_name"),
    [
        ({}, "a 1 c d", "d"),
        ({"class_": "first"}, "a 1 c d", "a"),
        ({"class_": "#1"}, "a 1 c d", "a"),
        ({"class_": 3, "ignore": "a"}, "1 c d", "c"),
        ({"ignore": "last,#2"}, "a c", "c"),
    ],
)
def test_choosing_columns(options, names, class_name):
    dataset = load(pd.DataFrame({name: ["p", "q"] for name in "a1cd"}), **options)
    assert dataset.table.names == names.split()
    assert dataset.table.names[dataset.class_index] == class_name


@pytest.mark.parametrize(
    ("options", "message"),
    [({"class_": 1}, "place or its name"), ({"class_": "c", "ignore": "c"}, "names the class")],
)
def test_an_ambiguous_choice_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        load(pd.DataFrame({name: ["p", "q"] for name in "a1cd"}), **options)


def test_a_test_file_is_matched_by_name_and_label(tmp_path, caplog):
    test = saved(tmp_path, "y;note;code;x\n1.0;7;01;9,5\n0.0;oops;01;NA\n", "test.csv")
    dataset = load(saved(tmp_path, TRAINING), test=test)
    assert cells(dataset.test) == {"x": [9.5, None], "code": ["01", "01"], "y": ["1", "0"]}
    assert dataset.test.columns == dataset.table.columns
    assert "left out 'note'" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,codes,y\n1,A,0\n", "has no column 'code'.* Did you mean 'codes'"),
        ("y,z\n0,1\n", "has no column 'x'.* The same holds for 'code'"),
        ("x,code,y\n1,A,0\n1,A,2\n", "line 3, column 'y': the label '2' is unknown"),
        ("x,code,y\nlow,A,0\n", "line 2, column 'x': 'low' stands in a column of numbers"),
    ],
)
def test_a_test_file_that_does_not_fit(tmp_path, content, message):
    with pytest.raises(InputError, match=f"test.csv.*{message}"):
        load(saved(tmp_path, TRAINING), test=saved(tmp_path, content, "test.csv"))


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({}, None),
        ({"x": range(40)}, None),
        ({"column1": range(40)}, "'column1' looks like an identifier"),
        ({"x": [f"p{n % 39}" for n in range(40)]}, "'x' looks like an identifier"),
        ({"user_id": range(0, 280, 7)}, "left out 'user_id', which looks like an identifier"),
        ({"x": ["Clay", "clay", "sand", "sand"] * 10}, "differ only in case.*'Clay', 'clay'"),
        ({"x": [f"{n % 25}.5" for n in range(40)]}, "numbers as labels"),
        ({"y": ["a"] * 37 + ["b"] * 3}, "fewer rows than the 10 folds: 'b'"),
        ({"y": ["a", "b"] * 19 + [None] * 2}, "row 39 and 1 more: unlabelled"),
        ({"Class": ["p", "q"] * 20}, "'y', is taken as the class, but 'Class' sounds more like"),
        ({"y": [f"c{n % 30}" for n in range(40)]}, "it has 30 different values"),
    ],
)
def test_warnings(caplog, change, warning):
    columns = {"x": [n * 0.37 for n in range(40)], "y": ["a", "b"] * 20} | change
    columns["y"] = columns.pop("y")
    load(pd.DataFrame(columns))
    if warning is None:
        assert not caplog.messages
    else:
        assert re.search(warning, caplog.text)


@pytest.mark.parametrize(
    ("first", "read", "notice"),
    [("A", "A", "1 of 2 values count as missing.* 'c'"), ("B", None, "no label is known")],
)
def test_a_features_unknown_label_counts_as_missing(tmp_path, caplog, first, read, notice):
    test = saved(tmp_path, f"x,code,y\n1,{first},0\n1,c,0\n", "test.csv")
    assert cells(load(saved(tmp_path, TRAINING), test=test).test)["code"] == [read, None]
    assert re.search(f"column 'code': {notice}", caplog.text)


def test_a_full_stop_that_belongs_to_the_labels_stays(tmp_path):
    training = saved(tmp_path, "1,Inc.\n2,Ltd.\n3,none\n")
    dataset = load(training, test=saved(tmp_path, "1,Ltd.\n2,Inc.\n", "test.csv"))
    assert cells(dataset.test)["column2"] == ["Ltd.", "Inc."]


def test_a_test_file_inherits_the_decimal_mark(tmp_path):
    training = saved(tmp_path, "x\ty\n1.250,5\ta\n3\tb\n")
    dataset = load(training, test=saved(tmp_path, "x\ty\n1.250\ta\n", "test.csv"))
    assert cells(dataset.test)["x"] == [1250]
