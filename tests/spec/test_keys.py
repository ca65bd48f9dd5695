"""A result is known by what it is, whatever its name looks like."""

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import assert_same, built, gudel_json, instances_of, rows_of
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")
SUM = 'FilteredClassifier -F "weka.filters.unsupervised.attribute.AddExpression -E \\"a1 + a2\\""'


def test_a_spec_that_holds_a_plus_is_no_pool(plants, tmp_path):
    results = wg.run(plants, learners=SUM, folds=2, curves=True, out=tmp_path / "out")
    for source in (results, tmp_path / "out", tmp_path / "out/results.arff"):
        names = " ".join(wg.verdict(source).table["name"])
        assert "Bagging of 10 x FilteredClass" in names
        assert "pool" not in names
        assert " from " not in names
    assert results.curves["members"].max() == 10


def test_a_pool_is_one_in_its_arff_too(plants, tmp_path):
    results = wg.run(plants, learners=["J48", SUM], folds=2, stack=True, out=tmp_path / "out")
    control = f"stacked, 20 from J48 + {SUM}"
    one, other = (
        wg.compare(source, all=True, control=control)
        for source in (results, tmp_path / "out/results.arff")
    )
    pd.testing.assert_frame_equal(one, other)


@pytest.mark.parametrize("spaced", ["J48 -C  0.1", "J48  -C 0.1", " J48\t-C 0.1 "])
def test_spaces_between_words_make_no_other_learner(plants, tmp_path, spaced):
    plain = wg.run(plants, learners="J48 -C 0.1", folds=2, out=tmp_path / "out").summary
    assert_same(wg.run(plants, learners=[spaced, "J48 -C 0.1"], folds=2).summary, plain)
    wg.run(plants, learners=spaced, baselines=spaced, folds=2, out=tmp_path / "out")
    assert_same(wg.load_results(tmp_path / "out").summary, plain)


def test_a_folder_that_has_more_spaces_keeps_them_and_grows(plants, tmp_path, monkeypatch, caplog):
    options = {"learners": "J48  -C 0.1", "folds": 2, "out": tmp_path / "out"}
    with monkeypatch.context() as earlier:  # As a release that kept the spaces stored it.
        earlier.setattr("weka_gudel.learners.learner.single_spaced", str)
        wg.run(plants, **options)
    wg.run(plants, runs=2, **options)
    assert "holds 4 of 8 folds already" in caplog.text
    assert set(wg.load_results(options["out"]).summary["runs"]) == {2}
    assert wg.run(plants, learners="J48  -C 0.1").confusion(learner="J48  -C 0.1").shape == (3, 3)


def test_a_learner_given_twice_keeps_the_trust_in_its_order(plants, tmp_path):
    frame, learners = pd.DataFrame(rows_of(plants)), ["J48", "NaiveBayes", "J48"]
    model = wg.GudelClassifier(learner=learners, scheme="stacked")
    model.fit(frame.drop(columns="kind"), frame["kind"]).save(tmp_path / "a.model")
    wekas = built("GudelStack -B .J48 -B .NaiveBayes -B .J48 -I 10", instances_of(plants))
    np.testing.assert_allclose(model.trust_, wekas.coefficients().trust(), atol=1e-4)
    loaded = wg.GudelClassifier.load(tmp_path / "a.model")
    assert [spec.rpartition(".")[2] for spec in loaded.learner] == learners
    assert (loaded.trust_ == model.trust_).all()


@pytest.mark.parametrize("spec", ["GudelBagging -S -7 -W .J48", "GudelStack -S -7 -I 9 -B .J48"])
def test_a_model_whose_seed_is_negative(plants, tmp_path, spec):
    data, frame = instances_of(plants), pd.DataFrame(rows_of(plants))
    model, path = built(spec, data), tmp_path / "a.model"
    java("weka.core.SerializationHelper").writeAll(str(path), [model, data.stringFreeStructure()])
    wekas, X = np.array(model.distributionsForInstances(data)), frame.drop(columns="kind")
    np.testing.assert_allclose(pd.DataFrame(gudel_json("predict", path, plants)).iloc[:, 2:], wekas)
    loaded = wg.GudelClassifier.load(path)
    assert loaded.random_state == -7
    np.testing.assert_allclose(loaded.predict_proba(X), wekas)
    np.testing.assert_allclose(loaded.fit(X, frame["kind"]).predict_proba(X), wekas, atol=1e-5)
