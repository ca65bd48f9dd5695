"""BoostedTrees, ObliqueTree, RidgeModel and NeuralNet, and the compact form of all members."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression, Ridge

import weka_gudel as wg
from tests.helpers import assert_same, built, classifier_of, gudel, gudel_json, instances_of, uci
from weka_gudel.learners.weka.jvm import java

OURS = ["BoostedTrees", "ObliqueTree", "RidgeModel", "NeuralNet -I 2000"]


@pytest.mark.parametrize("target", [{}, {"class_": "height", "loss_function": "squared"}], ids=str)
def test_wekas_bagging_trains_the_same_members(weighted_plants, target):
    options = {"learners": OURS, "members": 3, "folds": 2, **target}
    fast, stock = (wg.run(weighted_plants, stock=stock, **options) for stock in (False, True))
    assert_same(fast.folds, stock.folds)


@pytest.mark.parametrize(
    "recipe",
    [
        ["-W", "J48", "-W", "NaiveBayes", "-W", "RandomTree", "-W", "BoostedTrees", "-W", "IBk"],
        ["-W", "J48 -A", "--scheme", "confidence"],
    ],
    ids=["stack", "leaves"],
)
@pytest.mark.parametrize("name", ["plants", "labor", "soybean"])
def test_compact_members_equal_wekas_own_to_the_bit(name, recipe, weighted_plants, tmp_path):
    data, answers = weighted_plants if name == "plants" else uci(name), []
    for flags in ([], ["--stock"]):
        gudel("fit", data, "-I", 4, *recipe, *flags, "-o", model := tmp_path / "m.model")
        member = java("weka.core.SerializationHelper").read(str(model)).members()[0]
        assert member.getClass().getSimpleName() == ("J48" if flags else "CompactMember")
        answers.append(gudel_json("predict", model, data))
    assert answers[0] == answers[1]


def test_the_ridge_model_is_near_scikit_learns():
    draws = np.random.default_rng(1)
    X = draws.uniform(-1, 1, (2000, 4))
    score = X @ [2, -1, 0.5, 0]
    y = score + draws.logistic(size=len(X)) > 0
    ours = wg.GudelClassifier(learner="RidgeModel").fit(X, y).predict_proba(X)
    assert abs(ours - LogisticRegression().fit(X, y).predict_proba(X)).max() < 0.04
    y = score + draws.normal(size=len(X))
    summary = wg.run((X, y), test=(X, y), learners="RidgeModel", loss_function="squared").summary
    least = np.mean((Ridge().fit(X, y).predict(X) - y) ** 2)
    assert summary["loss"].tolist() == pytest.approx([least] * 3, rel=0.01)


@pytest.mark.parametrize("learner", ["BoostedTrees", "ObliqueTree", "NeuralNet"])
@pytest.mark.parametrize("classes", [2, 4, 9])
def test_a_board_of_squares_is_learned(learner, classes):
    X = np.random.default_rng(2).random((3000, 2))
    y = (np.floor(3 * X) @ [1, 3]).astype(int) % classes
    model = wg.GudelClassifier(learner=learner, members=3).fit(X[:2000], y[:2000])
    assert model.score(X[2000:], y[2000:]) > (0.8 if learner == "NeuralNet" else 0.93)


def test_boosting_learns_from_labels_and_from_gaps():
    draws = np.random.default_rng(3)
    X = pd.DataFrame({"label": draws.choice(list("abcde"), 400), "number": draws.random(400)})
    X.loc[draws.random(400) < 0.3, "number"] = np.nan
    y = (X["label"] == "c") != X["number"].isna()
    assert wg.GudelClassifier(learner="BoostedTrees").fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("learner", [*OURS, "GudelStack -I 3"])
def test_a_row_gets_one_answer_alone_and_in_a_batch(learner, plants):
    model = built(learner, data := instances_of(plants))
    alone = [model.distributionForInstance(row) for row in data]
    assert (np.array(alone) == np.array(model.distributionsForInstances(data))).all()


_MUST_PASS = (
    *("options", "serialVersionUID", "doesn't alter original datasets", "missing predictor"),
    *("missing class values", "correct initialisation", "ignores test instance class vals"),
)


@pytest.mark.parametrize("learner", OURS)
def test_wekas_own_checks_find_no_fault(learner):
    for checker, setter in (
        ("classifiers.CheckClassifier", "setClassifier"),
        ("core.CheckOptionHandler", "setOptionHandler"),
        ("core.CheckGOE", "setObject"),
    ):
        check = java(f"weka.{checker}")()
        getattr(check, setter)(classifier_of(learner))
        system, text = java("java.lang.System"), java("java.io.ByteArrayOutputStream")()
        before = system.out
        system.setOut(java("java.io.PrintStream")(text))
        try:
            check.doTests()
        finally:
            system.setOut(before)
        said = str(text.toString())
        if checker.endswith("Classifier"):
            # It may lack a capability, and must then say so. It must pass every other check.
            refusals = re.findall(r"\.\.\.no\n(?:Problem during .*)?", said)
            assert all("Cannot handle" in one or "Problem" not in one for one in refusals), said
            for name in _MUST_PASS:
                assert re.search(rf"{name}.*\.\.\.yes", said), (name, said)
                assert not re.search(rf"{name}.*\.\.\.no", said), (name, said)
        else:
            assert check.getSuccess(), said


def test_an_option_out_of_range_is_refused_before_training(plants):
    with pytest.raises(wg.GudelError, match="-depth must be from 1 to 12"):
        wg.run(plants, learners="BoostedTrees -depth 40")
