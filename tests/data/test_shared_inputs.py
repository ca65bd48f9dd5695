"""Small files as people really save them, each with its right outcome."""

import csv
import json
import re
from functools import cache, partial

import pytest

import weka_gudel as wg
from tests.data.loading import load
from tests.helpers import cross_validated, incorrect_in, only, rows_of, shared, weka
from weka_gudel.errors import InputError

pytestmark = pytest.mark.slow

INPUTS = shared("inputs")
CASES = [
    case | {"folder": folder}
    for folder in (INPUTS, shared("more-inputs"))
    for case in csv.DictReader((folder / "expected.tsv").read_text().splitlines(), delimiter="\t")
]


@cache
def numbers_in(folder, name, test=None, folds=2):
    options = {"schemes": "democratic,probabilistic", "weightings": "uniform"}
    options |= {} if test else {"folds": folds}
    summary = wg.run(folder / name, test=test and folder / test, **options).summary
    return summary.drop(columns="dataset").to_json(double_precision=15)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["file"])
def test_outcome(case):
    outcome, _, detail = case["expected"].partition(":")
    numbers = partial(numbers_in, case["folder"])
    if outcome == "same-as":
        assert numbers(case["file"]) == numbers(detail)
    elif outcome == "test-as":
        assert numbers(detail, case["file"]) == numbers(detail, detail)
    elif outcome == "works":
        path = case["folder"] / case["file"]
        rows = rows_of(path) if path.suffix == ".arff" else [*csv.DictReader(path.open())]
        labelled = sum([*row.values()][-1] not in (None, "", "?") for row in rows)
        summary = json.loads(numbers(case["file"]))
        assert set(summary["instances"].values()) == {labelled}
        table = load(path).table
        assert len(table.columns) + len(table.unused) == len(rows[0])
    else:
        with pytest.raises(InputError) as refusal:
            numbers(case["file"], folds=10)
        message = str(refusal.value)
        assert case["file"] in message
        assert detail in (message if "." in detail else message.replace(case["file"], ""))
        assert not case["line"] or re.search(rf"line {case['line']}\b", message)


@pytest.mark.parametrize("name", ["weights.arff", "date.arff", "missing_class.arff", "sparse.arff"])
@pytest.mark.parametrize("learner", ["J48", "RandomTree"])
def test_special_rows_give_wekas_numbers(name, learner):
    if (name, learner) == ("date.arff", "RandomTree"):
        learner = "REPTree"  # RandomTree seeds itself from a row's text, and ours holds a number.
    summary = wg.run(INPUTS / name, learners=learner).summary
    wekas = cross_validated(f"Bagging -W {learner}", INPUTS / name).errorRate()
    assert only(summary, learner=f"Bagging -W {learner}").loss == pytest.approx(wekas)


@pytest.mark.parametrize(
    ("name", "which"),
    [
        ("wine", "first"),
        ("spect-train", "first"),
        ("spect-test", "first"),
        ("solar-flare1", "first"),
        ("solar-flare2", "first"),
        ("bridges-version1", "last"),
    ],
)
def test_awkward_uci_sets_give_wekas_numbers(name, which):
    path = shared(f"uci-awkward/{name}.arff")
    ours = only(wg.run(path, class_=which, learners="J48").summary, learner="Bagging -W J48")
    wekas = weka("weka.classifiers.meta.Bagging", "-t", path, "-c", which, "-W", "J48").stdout
    assert ours.loss * ours.instances == pytest.approx(incorrect_in(wekas))


@pytest.mark.parametrize("name", ["housing", "cpu", "wine"])
def test_a_numeric_last_column_is_predicted_unless_classes_are_asked_for(name, caplog):
    path = shared(f"uci-awkward/{name}.arff")
    found = wg.run(path, folds=2).summary
    assert "so numbers are predicted. To predict another column, name it with `cl" in caplog.text
    assert found.equals(wg.run(path, folds=2, loss_function="squared").summary)
    with pytest.raises(InputError, match=r"is numeric, .* `class_`"):
        wg.run(path, loss_function="zero_one")


def test_two_files_with_one_relation_name_stay_apart():
    files = [shared(f"uci-awkward/solar-flare{number}.arff") for number in (1, 2)]
    summary = wg.run(files, class_="class", learners="OneR", folds=2).summary
    assert summary.groupby("dataset")["instances"].first().tolist() == [323, 1066]
