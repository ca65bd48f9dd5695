"""Data and settings that once gave a constant, NaN or a wrong answer with no word."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import weka_gudel as wg
from tests.helpers import built, gudel, instances_of, only, python, uci
from weka_gudel.benchmark.commands import command_to_fit


def slopes(rows, seed):
    X = np.random.default_rng(seed).normal(size=(rows, 3))
    return X, X[:, 0] + 0.1 * X[:, 1]


@pytest.mark.parametrize("rate", ["-I 1000 -L 0.01", "-I 3000 -L 0.001"])
def test_boosting_learns_with_short_steps(rate):
    (X, y), (new, truth) = slopes(300, 1), slopes(300, 2)
    for target, expected, loss, most in ((y > 0, truth > 0, None, 0.1), (y, truth, "squared", 0.2)):
        options = {"learners": "ZeroR", "baselines": f"BoostedTrees {rate}", "loss_function": loss}
        summary = wg.run((X, target), test=(new, expected), **options).summary
        assert only(summary, learner=f"BoostedTrees {rate}").loss < most


def test_many_rounds_do_not_overflow_a_score():
    data = instances_of(uci("iris"))
    model = built("weka.classifiers.trees.BoostedTrees -I 20000 -L 0.002 -depth 2", data)
    shares = np.array(model.distributionsForInstances(data))
    assert (shares.argmax(axis=1) == np.repeat([0, 1, 2], 50)).mean() > 0.97


@pytest.mark.parametrize("learner", ["RidgeModel", "NeuralNet"])
def test_one_huge_value_does_not_hide_a_column(learner):
    (X, y), (new, truth) = slopes(300, 1), slopes(300, 2)
    X[7, 0] = 1e12
    assert wg.GudelClassifier(learner=learner).fit(X, y > 0).score(new, truth > 0) > 0.9


@pytest.mark.parametrize("scale", [2.0**515, 2.0**900])
def test_intervals_scale_with_a_huge_target(scale):
    X, y = slopes(100, 1)
    plain, huge = (wg.GudelStackRegressor(members=10).fit(X, y * by) for by in (1, scale))
    np.testing.assert_allclose(huge.predict_interval(X) / scale, plain.predict_interval(X))


def test_a_bag_that_cannot_predict_is_left_out(tmp_path, caplog):
    X = sparse.random(300, 600, density=0.01, random_state=1, format="csr")
    y = np.asarray(X[:, :100].sum(axis=1)).ravel() > 0.5
    model = wg.GudelStackClassifier(members=5).fit(X, y)
    assert "left out the bag of NaiveBayes" in caplog.text
    assert (len(model.trust_), model.trust_[1]) == (8, 0)
    model.save(tmp_path / "m.model")
    for same in (model, wg.GudelStackClassifier.load(tmp_path / "m.model")):
        np.testing.assert_allclose(same.predict_proba(X).sum(axis=1), 1)
    with pytest.raises(wg.GudelError, match="no probabilities"):
        wg.GudelStackClassifier(learner="NaiveBayes", members=5).fit(X, y)


def test_a_fit_that_fails_leaves_the_estimator_as_it_was():
    X, y = slopes(40, 1)
    model = wg.GudelStackClassifier(members=5).fit(X, np.where(y > 0, "up", "down"))
    before = model.predict(X)
    with pytest.raises(wg.GudelError, match="out-of-bag rows"):
        model.fit(X[:4, :2], ["cat", "dog"] * 2)
    assert (model.predict(X) == before).all()
    with pytest.raises(wg.GudelError):
        (fresh := wg.GudelStackClassifier()).fit(X[:4], ["cat", "dog"] * 2)
    assert not hasattr(fresh, "classes_")


def test_the_verdicts_model_is_judged_on_new_subjects(tmp_path):
    generator, who = np.random.default_rng(1), np.repeat(np.arange(60), 5)
    marks = generator.normal(size=(60, 2))
    y = marks[:, 0] + 0.8 * generator.normal(size=60) > 0
    visits = pd.DataFrame(marks[who] + 0.001 * generator.normal(size=(300, 2)), columns=["a", "b"])
    visits.assign(who=who, y=y[who]).to_csv(data := tmp_path / "visits.csv", index=False)
    results = wg.run(data, group="who", learners="RandomTree", members=20, folds=5)
    key = next(one.key for one in results._study.results if one.key.voting)
    words = shlex.split(command_to_fit(results._study.manifest, key, ["visits"]))
    assert "--group" in words
    said = gudel(*words[1:], cwd=tmp_path).stdout
    assert float(said.split("error is ")[1].partition("%")[0]) > 15


@pytest.mark.slow
def test_dates_are_read_alike_in_a_java_of_another_time_zone(tmp_path):
    rows = "".join(f"'1 Mar 2024 {hour}',{'ab'[hour > 11]}\n" for hour in list(range(24)) * 4)
    header = "@relation r\n@attribute at date 'd MMM yyyy H'\n@attribute y {a,b}\n@data\n"
    (data := tmp_path / "hours.arff").write_text(header + rows)
    source = """
import sys, weka.core.jvm, weka_gudel as wg, pandas as pd
weka.core.jvm.start()
from weka.core.converters import load_any_file
new = pd.DataFrame({"at": ["2024-03-01 09:00", "2024-03-01 14:00"], "y": ["a", "b"]})
pairs = (sys.argv[1], new), (load_any_file(sys.argv[1]), new), (new.iloc[[0, 1] * 9], sys.argv[1])
runs = [wg.run(training, test=test, learners="J48", members=1) for training, test in pairs]
print([results.summary["loss"].iloc[-1].item() for results in runs])
"""
    done = python(source, data, env={"JAVA_TOOL_OPTIONS": "-Duser.timezone=Asia/Tokyo"})
    # Trained on 9 and 14 o'clock, J48 cuts at 9, and so errs at 10 and 11.
    assert json.loads(done.stdout.splitlines()[-1]) == pytest.approx([0, 0, 2 / 24])
