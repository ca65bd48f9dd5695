"""DataFrames and OpenML."""

import gzip
import io
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets.tests.test_openml import _monkey_patch_webbased_functions as replay

import weka_gudel as wg
from tests.data.loading import cells, load
from tests.helpers import rows_of
from weka_gudel.errors import InputError


def test_a_frame_gives_the_numbers_of_its_file(plants):
    frame = pd.DataFrame(rows_of(plants)).set_axis(range(500, 410, -1))
    pd.testing.assert_frame_equal(wg.run({"plants": frame}).summary, wg.run(plants).summary)


def test_a_frames_types_are_taken_at_their_word():
    frame = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], "Int64"),
            "zip": ["01", "1", None],
            "when": pd.to_datetime(["1970-01-02", None, "1970-01-01"]),
            "mixed": [1.5, "lost", 2],
            7: pd.array([True, None, False], "boolean"),
            "size": pd.Categorical(["S", "L", "S"], ["L", "M", "S"]),
        }
    )
    dataset = load(frame, missing="lost")
    assert dataset.classes == ("L", "M", "S")
    assert cells(dataset.table) == {
        "count": [1, None, 3],
        "zip": ["01", "1", None],
        "when": [86_400_000, None, 0],
        "mixed": [1.5, None, 2],
        "7": ["True", None, "False"],
        "size": ["S", "L", "S"],
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"x": [1, "lost", 2], "y": list("aba")}), "row 2, column 'x': 'lost'"),
        (pd.DataFrame({"x": [1, np.inf], "y": list("ab")}), "row 2, column 'x': .* infinite"),
        (pd.DataFrame([[1, 2, "a"]], columns=["x", "x", "y"]), "both named 'x'"),
        (pd.DataFrame({"x": [], "y": []}), "no rows"),
        (pd.DataFrame({"y": list("ab")}), "at least one more column"),
        (np.zeros((3, 3)), "not ndarray"),
        ("sample:whine", "Did you mean 'wine'"),
        ("openml:iris", "give the data set's number"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        load(data)


@pytest.mark.filterwarnings("ignore:Version 1 of dataset", "ignore:OpenML raised")
@pytest.mark.parametrize("number", [61, 3, 292], ids=["numeric", "nominal", "sparse"])
def test_openml_gives_what_weka_reads_from_the_same_reply(number, monkeypatch, tmp_path):
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    replay(monkeypatch, number, True)
    replies = files("sklearn.datasets.tests.data.openml") / f"id_{number}"
    (reply,) = (file for file in replies.iterdir() if file.name.endswith(".arff.gz"))
    (tmp_path / "reply.arff").write_bytes(gzip.decompress(reply.read_bytes()))
    fetched = load(f"openml:{number}")
    target = fetched.table.names[fetched.class_index]
    wekas = load(tmp_path / "reply.arff", class_=target)
    assert fetched.name == f"openml-{number}"
    assert cells(fetched.table) == cells(wekas.table)
    if number != 292:  # Its reply declares the class numeric, so the labels have no order.
        assert fetched.table.columns == wekas.table.columns


def test_openml_data_with_columns_of_text(monkeypatch, tmp_path):
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path))
    replay(monkeypatch, 40945, True)
    titanic = load("openml:40945", ignore="name")
    assert (titanic.table.names[titanic.class_index], len(titanic.table)) == ("survived", 1309)


def test_the_question_marks_that_pandas_leaves_are_missing(caplog):
    frame = pd.read_csv(io.StringIO("x,y\n1,a\n?,b\n3,?\n"))
    assert cells(load(frame).table) == {"x": [1, None, 3], "y": ["a", "b", None]}
    assert "read '?' as missing" in caplog.text
