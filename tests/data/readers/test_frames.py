"""DataFrames."""

import io

import numpy as np
import pandas as pd
import pytest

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
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        load(data)


def test_the_question_marks_that_pandas_leaves_are_missing(caplog):
    frame = pd.read_csv(io.StringIO("x,y\n1,a\n?,b\n3,?\n"))
    assert cells(load(frame).table) == {"x": [1, None, 3], "y": ["a", "b", None]}
    assert "read '?' as missing" in caplog.text


@pytest.mark.parametrize(
    ("trained", "tested", "expected"),
    [
        ([True, False], [0, 1], ["False", "True"]),
        ([True, False], [0.0, np.nan], ["False", None]),
        ([True, False], ["TRUE", "false"], ["True", "False"]),
        (pd.Categorical([3, 7]), [7.0, 3.0], ["7", "3"]),
        (pd.Categorical([1, 0]), [False, True], ["0", "1"]),
        (["1.5", "?"], ["2", "3.5"], [2, 3.5]),
        ([1.5, 2], [True, False], [1, 0]),
        ([1.5, 2], pd.Categorical([9, 4]), [9, 4]),
        (["01", "1"], ["01", "?"], ["01", None]),
        (pd.to_datetime(["1970-01-01"] * 2), ["1970-01-02", None], [86_400_000, None]),
    ],
)
def test_training_decides_a_columns_type_and_labels_match_by_value(trained, tested, expected):
    training, test = (pd.DataFrame({"x": x, "y": ["a", "b"]}) for x in (trained, tested))
    assert cells(load(training, test=test).test)["x"] == expected
