"""What a model learns from weighted, unlabelled and missing values, and what it says of itself."""

import re

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.utils.class_weight import compute_sample_weight

import weka_gudel as wg
from tests.helpers import built, gudel, gudel_json, instances_of, shared
from weka_gudel.core.training import OutOfBag


def test_on_noise_the_estimate_is_that_of_guessing(tmp_path):
    draws = np.random.default_rng(1)
    noise = pd.DataFrame(draws.normal(size=(200, 5))).add_prefix("x")
    noise.assign(y=[f"c{n % 25}" for n in range(200)]).to_csv(tmp_path / "n.csv", index=False)
    learners = "-W", "J48", "-W", "RandomTree", "-W", "NaiveBayes"
    said = gudel("fit", "n.csv", *learners, "-I", 20, "-o", "m.model", cwd=tmp_path).stdout
    assert float(re.search(r"error is ([\d.]+)%", said)[1]) > 92  # Guessing errs on 96%.
    assert "too low" not in " ".join(said.split())


def test_each_class_keeps_its_weight_among_the_usable_rows():
    means = np.full((1, 5, 2), 0.5)
    means[0, [2, 3]] = np.nan
    left_out = OutOfBag(np.array([0, 0, 1, 1, 1]), np.array([1.0, 3, 5, 5, 2]), {1: means})
    assert left_out.usable(1)[2].tolist() == [1, 3, 12]


def test_the_stack_finds_a_class_that_weighs_much(tmp_path):
    training, new = (shared(f"predict-inputs/balanced_{part}.arff") for part in ("train", "new"))
    found = {}
    for scheme in ("probabilistic", "stacked"):
        done = gudel("fit", training, "-W", "J48", "--scheme", scheme, "-o", tmp_path / "m.model")
        found[scheme] = [
            row["predicted"] for row in gudel_json("predict", tmp_path / "m.model", new)
        ]
    assert not done.stderr
    assert found["stacked"].count("faulty") >= found["probabilistic"].count("faulty") > 5
    assert any(built("GudelStack -B .J48", instances_of(training)).coefficients().corrections())
    # Weka's own ensembles still draw by weight.
    said = gudel("run", training, "--ensemble", "Bagging -W J48", "--stack", "-x", 2).stderr
    assert "the rows of 'faulty' weigh so much, or are so few, that every bootstrap has" in said


def test_the_stack_finds_a_class_that_is_seldom_out_of_bag():
    draws = np.random.default_rng(2)
    y = np.arange(1200) % 10 == 0
    rows = draws.normal(size=(1200, 2)) + 1.5 * y[:, None]
    model = wg.GudelClassifier(learner="NaiveBayes", members=30, scheme="stacked")
    model.fit(rows[:600], y[:600], compute_sample_weight("balanced", y[:600]))
    # With even priors the best rule finds 86%, the normal's share below 1.06.
    assert model.predict(rows[600:][y[600:]]).mean() > 0.75


def test_the_default_pool_learns_from_a_few_labelled_rows_among_many(tmp_path):
    x = np.random.default_rng(3).random(20_000)
    labels = np.where(np.arange(len(x)) % 400 == 0, np.where(x > 0.5, "high", "low"), "?")
    pd.DataFrame({"x": x, "y": labels}).to_csv(tmp_path / "few.csv", index=False)
    done = gudel("fit", "few.csv", "-I", 30, "-o", "m.model", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert float(re.search(r"error is ([\d.]+)%", done.stdout)[1]) < 10


@pytest.mark.parametrize("learner", ["ObliqueTree", "RidgeModel", "NeuralNet"])
def test_a_missing_value_counts_as_the_mean(learner):
    rows = np.random.default_rng(4).normal(100, 1, (200, 2))
    model = wg.GudelClassifier(learner=learner).fit(rows, rows[:, 0] > 100)
    assert model.predict([[98, np.nan], [102, np.nan]]).tolist() == [False, True]


def test_dates_as_labels_survive_a_model_file(tmp_path):
    y = np.array(["2024-01-01", "2025-06-30"] * 10, "datetime64[ns]")
    wg.GudelClassifier().fit([[0], [1]] * 10, y).save(tmp_path / "m.model")
    found = wg.GudelClassifier.load(tmp_path / "m.model").predict([[0], [1]])
    assert (found.dtype, found.tolist()) == (y.dtype, y[:2].tolist())


def test_values_whose_squares_overflow_are_named(caplog):
    rows = np.random.default_rng(5).random((40, 2)) * [1, 1e160]
    with pytest.raises(wg.GudelError):
        wg.run((rows, rows[:, 0] > 0.5), learners="Logistic", folds=2)
    assert "the values of '1' have squares that overflow" in caplog.text


def test_where_naive_bayes_underflows_its_multinomial_kin_is_named():
    counts = sparse.random(60, 3000, density=0.02, format="csr", rng=6)
    data, small = (counts, np.arange(60) % 2), {"members": 3, "folds": 2}
    with pytest.raises(wg.GudelError, match="use NaiveBayesMultinomial"):
        wg.run(data, learners="NaiveBayes", **small)
    assert wg.run(data, learners="NaiveBayesMultinomial", **small).summary["loss"].notna().all()
