"""Weka's own CSV, libsvm, C4.5 and free text are read. Weka converts its other formats."""

import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file

import weka_gudel as wg
from tests.data.loading import cells, load, saved
from tests.helpers import cross_validated, only, shared, weka
from weka_gudel.errors import InputError

AWKWARD = r"""@relation awkward
@attribute 'home town' {'Upper Hill, east','it\'s "x"',dale,'50\% a\\b','two\nlines'}
@attribute depth numeric
@attribute kind {a,b}
@data
'Upper Hill, east',0.5,a
'it\'s "x"',?,b
dale,2,a
'50\% a\\b',3,b
'two\nlines',4,a
"""


def converted(source, saver, target):
    weka(f"weka.core.converters.{saver}", "-i", source, "-o", target)
    return target


@pytest.mark.slow
def test_what_wekas_csv_saver_writes(tmp_path):
    arff = saved(tmp_path, AWKWARD, "awkward.arff")
    csv = converted(arff, "CSVSaver", tmp_path / "awkward.csv")
    assert cells(load(csv).table) == cells(load(arff).table)


@pytest.mark.slow
@pytest.mark.parametrize(("saver", "name"), [("XRFFSaver", "a b.xrff"), ("JSONSaver", "a.json")])
def test_the_command_in_the_refusal_converts_the_file(tmp_path, plants, saver, name):
    foreign = converted(plants, saver, tmp_path / name)
    with pytest.raises(InputError, match="Weka converts it") as refusal:
        load(foreign)
    weka(*shlex.split(str(refusal.value).partition("java -cp weka.jar")[2]))
    assert cells(load(foreign.with_suffix(".arff")).table) == cells(load(plants).table)


@pytest.mark.slow
def test_the_command_in_the_refusal_converts_c45s_pair_of_files(tmp_path):
    names = saved(tmp_path, "a, b.\nx: continuous.\n", "pair.names")
    saved(tmp_path, "0.125,a\n2,b\n", "pair.data")
    with pytest.raises(InputError, match=r"name the \.data file") as refusal:
        load(names)
    *command, _, target = shlex.split(str(refusal.value).partition("java -cp weka.jar")[2])
    saved(tmp_path, weka(*command).stdout, target)
    expected = [[0.125, 2], ["a", "b"]]
    for name in (target, "pair.data"):
        assert list(cells(load(tmp_path / name, header=False).table).values()) == expected


@pytest.mark.parametrize("zero_based", [False, True])
def test_libsvm_as_scikit_learn_writes_it(tmp_path, zero_based):
    X, y = np.array([[1.5, 0, 2], [0, 0, 0], [0, -3e-7, 4]]), [1, -1, 1]
    for name, rows in (("train", X), ("test.svm", X * [1, 1, 0])):
        dump_svmlight_file(rows, y, str(tmp_path / name), zero_based=zero_based, comment="made up")
    dataset = load(tmp_path / "train", test=tmp_path / "test.svm")
    assert list(cells(dataset.table).values()) == [*X.T.tolist(), ["1", "-1", "1"]]
    assert dataset.test.values[:, :3].toarray().tolist() == (X * [1, 1, 0]).tolist()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("1 3:1 2:1", "line 3: '1 3:1 2:1' is not a row"),
        ("yes 1:1", "line 3: 'yes 1:1' is not a row"),
        ("1 2000000000:1", "more than 50,000 columns"),
    ],
)
def test_a_broken_libsvm_row(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        load(saved(tmp_path, f"1 1:2\n\n{row}\n-1 2:2\n", "a.libsvm"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "command"),
    [
        ({"filters": "StringToWordVector"}, "FilteredClassifier -F .StringToWordVector -W J48"),
        (
            {"filters": "StringToWordVector", "text": "message"},
            "FilteredClassifier -F .StringToWordVector -W J48",
        ),
        ({"learners": "NaiveBayesMultinomialText"}, "NaiveBayesMultinomialText"),
    ],
)
def test_free_text_gives_wekas_numbers_on_a_string_attribute(tmp_path, options, command):
    path = shared("more-inputs/messages.csv")
    frame = pd.read_csv(path)
    header = "@relation m\n@attribute message string\n@attribute kind {fine,junk}\n@data\n"
    arff = saved(tmp_path, header + frame.to_csv(header=False, index=False, quoting=1), "m.arff")
    expected, options = cross_validated(command, arff).errorRate(), {"learners": "J48"} | options
    assert expected < 0.1
    for data in (path, frame):
        found = only(
            wg.run(data, **options).summary, learner=options["learners"], scheme="baseline"
        )
        assert found.loss == pytest.approx(expected)


@pytest.mark.parametrize(
    ("filters", "idle"),
    [
        ("StringToWordVector", "StringToWordVector"),
        (["Normalize", "NumericToNominal -R 3"], "NumericToNominal -R 3"),
        (["Normalize", "AllFilter"], None),
    ],
)
def test_a_filter_that_finds_nothing_to_do_is_named(plants, caplog, filters, idle):
    wg.run(plants, filters=filters, learners="J48", folds=2)
    said = [message for message in caplog.messages if "changes nothing" in message]
    assert [f"'{idle}'" in message for message in said] == ([True] if idle else [])
