"""One recipe serves fit, the estimators and a study: bags of any size, and of either library."""

import pickle
import shutil

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import weka_gudel as wg
from tests.helpers import built, gudel, gudel_json, instances_of
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")


@pytest.fixture(scope="module")
def rows():
    """Two clouds whose centres lie 2 apart, so the least error is 16%."""
    generator = np.random.default_rng(4)
    y = np.array(["no", "yes"] * 300)
    X = pd.DataFrame(generator.normal(size=(600, 2)), columns=["a", "b"])
    X["a"] += 2 * (y == "yes")
    X["site"] = generator.choice(["north", "south"], 600)
    return X, y


@pytest.mark.parametrize(
    "other", [LogisticRegression(), LGBMClassifier(n_estimators=5, verbose=-1)]
)
def test_a_stack_may_hold_scikit_learns_members(rows, tmp_path, other):
    X, y = rows
    model = wg.GudelStackClassifier(learner=["J48", other], members=[6, 4]).fit(X[:300], y[:300])
    assert (len(model.trust_), len(model.member_weights_)) == (2, 10)
    assert model.score(X[300:], y[300:]) > 0.78
    unseen = X[300:].assign(site="west")
    assert (
        pickle.loads(pickle.dumps(model)).predict_proba(unseen) == model.predict_proba(unseen)
    ).all()
    with pytest.raises(wg.GudelError, match=f"{type(other).__name__}.*not one of Weka's learners"):
        model.save(tmp_path / "m.model")


def test_a_model_of_scikit_learns_members_is_the_one_that_a_study_scores(rows):
    X, y = rows[0][["a", "b"]], rows[1]
    model = wg.GudelClassifier(learner=GaussianNB(), members=4).fit(X, y)
    study = wg.run((X, y), test=(X, y), learners=GaussianNB(), members=4, keep_members=True)
    (members,) = study.members("data", "sklearn:GaussianNB")
    np.testing.assert_allclose(model.predict_proba(X), members.proba.mean(axis=0))


def test_a_regressor_trusts_the_bag_that_is_right_whatever_its_size(rows):
    X = rows[0][["a", "b"]]
    model = wg.GudelStackRegressor(learner=["ZeroR", LinearRegression()], members=[9, 3])
    model.fit(X, 3 * X["a"] + 1)
    np.testing.assert_allclose(model.predict(X), 3 * X["a"] + 1, atol=1e-6)


@pytest.mark.parametrize("learners", [("J48", "NaiveBayes"), ("REPTree", "LinearRegression")])
def test_bags_of_two_sizes_predict_as_in_weka(plants, tmp_path, learners):
    data, flags = instances_of(plants), ["-W", learners[0], "-W", learners[1], "-I", "7,3"]
    if is_numeric := "REPTree" in learners:
        data.setClassIndex(0)
        flags += ["--loss-function", "squared", "-c", "first"]
    assert "bags of 7 and 3 members" in gudel("fit", plants, *flags, "-o", tmp_path / "m").stdout
    answers = gudel_json("predict", tmp_path / "m", plants)
    ours = [[row["predicted"]] if is_numeric else [*row.values()][2:] for row in answers]
    saved = java("weka.core.SerializationHelper").read(str(tmp_path / "m"))
    wekas = built(f"GudelStack -sizes 7,3 -B .{learners[0]} -B .{learners[1]}", data)
    for model in (saved, wekas):
        np.testing.assert_allclose(np.array(model.distributionsForInstances(data)), ours, atol=1e-5)
    estimator = wg.GudelStackRegressor if is_numeric else wg.GudelStackClassifier
    assert estimator.load(tmp_path / "m").members == [7, 3]


def test_the_pool_shares_a_bag_with_the_study(plants, trained):
    alone = wg.run(plants, learners="J48", members=50, folds=2).summary
    trained.clear()
    both = wg.run(plants, learners="J48", members=50, folds=2, pool=True).summary
    assert len(trained) == 2 * (50 * 6 + 1)
    assert both["loss"][: len(alone)].tolist() == alone["loss"].tolist()


def test_fit_takes_the_pool_by_name(plants, tmp_path):
    for name, flags in (("a", []), ("b", ["--pool"])):
        assert gudel("fit", plants, "-I", 3, *flags, "-o", tmp_path / name).returncode == 0
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    done = gudel("fit", plants, "--pool", "-W", "J48", "-o", tmp_path / "c")
    assert (done.returncode, "--learner cannot go with it" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("column", "step"),
    [
        (pd.Categorical([0, 1] * 30), OneHotEncoder(categories=[[0, 1]], handle_unknown="ignore")),
        ([False, True] * 30, StandardScaler()),
    ],
)
def test_a_pipeline_gets_labels_of_the_type_that_they_had(column, step):
    X, y = pd.DataFrame({"k": column}), ["a", "b"] * 30
    model = wg.GudelClassifier(learner=make_pipeline(step, LogisticRegression()), members=3)
    assert model.fit(X, y).predict(X[:3]).tolist() == y[:3]


def test_a_bootstrap_may_miss_a_rare_class():
    X, y = np.arange(60.0)[:, None], ["a"] * 59 + ["b"]
    model = wg.GudelClassifier(learner=LogisticRegression(), members=20).fit(X, y)
    members = wg.MemberPredictions.from_sklearn(model, X[-1:], y[-1:])
    assert 0 < (members.proba[:, 0, 1] == 0).sum() < 20


def test_a_members_error_names_its_learner(rows):
    with pytest.raises(wg.GudelError, match=r"LinearRegression' cannot be trained\. It is a regr"):
        wg.GudelStackClassifier(learner=["J48", LinearRegression()], members=3).fit(*rows)


def test_a_pool_that_is_unfinished_does_not_stop_the_scoring_of_its_bag(plants, tmp_path):
    options = {"learners": "J48", "folds": 2, "out": tmp_path / "out"}
    wg.run(plants, members=[5, 60], **options)
    kept = set((tmp_path / "out").rglob("*.npz"))
    shutil.copytree(tmp_path / "out/fits", tmp_path / "fits")
    wg.run(plants, members=5, pool=True, **options)
    for file in set((tmp_path / "out").rglob("*.npz")) - kept:
        file.unlink()
    shutil.copytree(tmp_path / "fits", tmp_path / "out/fits", dirs_exist_ok=True)
    scored = wg.load_results(tmp_path / "out").score(metrics="log_loss").summary
    assert set(scored.dropna(subset="log_loss")["learner"]) == {"J48", "Bagging -W J48"}


def test_a_stack_that_is_set_to_vote_saves_as_a_bag(rows, tmp_path):
    model = wg.GudelClassifier(scheme="stacked").fit(*rows).set_params(scheme="democratic")
    model.save(tmp_path / "m")
    assert (
        wg.GudelClassifier.load(tmp_path / "m").predict(rows[0]) == model.predict(rows[0])
    ).all()


def test_a_parameter_that_cannot_serve_is_refused(rows):
    with pytest.raises(wg.GudelError, match="`members` must not be None"):
        wg.GudelClassifier(members=None).fit(*rows)
    model = wg.GudelClassifier(learner=GaussianNB()).fit(*rows).set_params(scheme="confidence")
    with pytest.raises(wg.GudelError, match="needs bagged J48's leaf counts"):
        model.predict(rows[0])
