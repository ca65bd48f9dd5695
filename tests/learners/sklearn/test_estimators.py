"""scikit-learn's estimators as learners, ensembles and baselines."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import clone
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.datasets import load_diabetes, load_wine
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import weka_gudel as wg
from tests.helpers import assert_same, gudel, gudel_json, instances_of, only, rows_of
from weka_gudel.errors import InputError
from weka_gudel.learners.learner import as_learner
from weka_gudel.learners.sklearn.learner import SklearnLearner
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")
QUICK = {"learners": "J48", "members": 2, "folds": 3}
PIPELINE = make_pipeline(
    make_column_transformer(
        (OneHotEncoder(), make_column_selector(dtype_include="category")), remainder=SimpleImputer()
    ),
    LogisticRegression(max_iter=1000),
)


def one_hot(frame):
    return pd.get_dummies(frame, dtype=float).to_numpy()


@pytest.mark.slow
@pytest.mark.parametrize(
    "estimator",
    [RandomForestClassifier(5, random_state=3), DecisionTreeClassifier(random_state=0), PIPELINE],
    ids=["forest", "tree", "pipeline"],
)
def test_a_baseline_is_cross_val_predict_on_our_folds(plants, estimator):
    results = wg.run(plants, baselines=estimator, metrics="log_loss", **QUICK)
    name = results.summary["learner"].iloc[-1]
    rows = results.instances.query("learner == @name").sort_values("row")
    frame = pd.DataFrame(rows_of(plants)).astype({"site": "category"})
    X, y = frame.drop(columns="kind"), frame["kind"]
    given = {
        "X": X if estimator is PIPELINE else one_hot(X),
        "y": y,
        "cv": PredefinedSplit(rows.fold),
    }
    assert rows["predicted"].tolist() == cross_val_predict(estimator, **given).tolist()
    if estimator is PIPELINE:
        proba = cross_val_predict(estimator, **given, method="predict_proba")
        assert only(results.summary, learner=name).log_loss == pytest.approx(log_loss(y, proba))


def test_a_baseline_follows_predict_and_gets_the_labels_as_they_are():
    X, y = load_wine(return_X_y=True)
    X, y = (
        X[::-1, :2],
        y[::-1] * 5,
    )  # The labels appear in falling order, and sort otherwise as text.
    for estimator in (KNeighborsClassifier(2), SVC(class_weight={10: 9})):
        rows = (
            wg.run((X, y), baselines=estimator, **QUICK).instances.tail(len(y)).sort_values("row")
        )
        expected = cross_val_predict(estimator, X, y, cv=PredefinedSplit(rows.fold))
        assert rows["predicted"].astype(int).tolist() == expected.tolist()


def test_a_bag_gets_wekas_folds_and_bootstraps(weighted_plants):
    tree, seen = DecisionTreeClassifier(max_depth=2, random_state=0), []

    def noting(training):
        seen.append(training)
        return training.oob_accuracy

    options = {"folds": 2, "members": 3, "bag_seed": 4, "keep_members": True, "jobs": 1}
    results = wg.run(weighted_plants, learners=tree, weightings=noting, **options)
    ours = results.members("weighted", "sklearn:DecisionTreeClassifier max_depth=2 random_state=0")[
        0
    ]

    data, generator = instances_of(weighted_plants), java("java.util.Random")(1)
    data.randomize(generator)
    data.stratify(2)
    training, test = data.trainCV(2, 0, generator), data.testCV(2, 0)

    def arrays(rows):
        values = np.array([row.toDoubleArray() for row in rows])
        return np.column_stack([values[:, :2], np.eye(3)[values[:, 2].astype(int)]]), values[:, 3]

    (X, y), weights = arrays(training), np.array([row.weight() for row in training])
    fold = next(own for own in seen if len(own.instance_weights) == (~np.isnan(y)).sum())
    for member in range(3):
        drawn, labels = arrays(training.resampleWithWeights(java("java.util.Random")(4 + member)))
        model = clone(tree).fit(drawn[~np.isnan(labels)], labels[~np.isnan(labels)])
        np.testing.assert_allclose(ours.proba[member], model.predict_proba(arrays(test)[0]))
        right = (model.predict(X) == y)[~np.isnan(y)]
        assert fold.accuracy[member] == pytest.approx(
            np.average(right, weights=weights[~np.isnan(y)])
        )


@pytest.mark.slow
def test_bags_ensembles_and_baselines_together_equal_each_alone(plants, caplog):
    parts = [
        {"learners": ["J48", DecisionTreeClassifier()], "members": 3},
        {"ensembles": ["AdaBoostM1 -I 3", ExtraTreesClassifier(4)], "baselines": "OneR"},
    ]
    common = {"folds": 3, "ties": "first"}
    together = wg.run(plants, **parts[0], **parts[1], **common).summary
    apart = pd.concat([wg.run(plants, **part, **common).summary for part in parts])
    assert_same(together, apart.reset_index(drop=True))
    forest = together[together["learner"].str.contains("ExtraTrees")]
    soft = only(forest, scheme="probabilistic", weighting="uniform")
    assert (soft.members, soft.loss) == (4, only(forest, scheme="baseline").loss)
    assert not caplog.messages


def test_an_opened_forest_knows_its_bootstraps(plants):
    seen = []
    forest = RandomForestClassifier(30, oob_score=True, random_state=0)
    wg.run(plants, test=plants, ensembles=forest, weightings=lambda t: seen.append(t) or t.accuracy)
    frame = pd.DataFrame(rows_of(plants))
    forest.fit(one_hot(frame.drop(columns="kind")), frame["kind"])
    expected = [np.isin(range(90), own) for own in forest.estimators_samples_]
    np.testing.assert_array_equal(seen[-1].in_bag, expected)


@pytest.mark.slow
def test_text_and_object_are_one_learner_and_a_study_resumes(plants, tmp_path, monkeypatch):
    options = {"folds": 2, "members": 3, "out": tmp_path / "out", "baselines": PIPELINE}
    spec = "sklearn:DecisionTreeClassifier criterion=entropy max_depth=2"
    first = wg.run(plants, learners=spec, **options)
    monkeypatch.setattr(SklearnLearner, "fit", None)
    monkeypatch.setattr("weka_gudel.benchmark.plan.try_learner", lambda *arguments: None)
    tree = DecisionTreeClassifier(max_depth=2, criterion="entropy")
    assert_same(wg.run(plants, learners=tree, **options).summary, first.summary)
    assert len(wg.run(plants, learners=tree, schemes="median", **options).summary) == 5
    monkeypatch.undo()
    rows = gudel_json("run", plants, "-W", spec, "-x", 2, "-I", 3)
    assert [row["loss"] for row in rows] == first.summary["loss"].tolist()[:-1]


COLUMNS = []


@pytest.mark.parametrize("way", ["closure", "constant", "default", "global"])
def test_estimators_that_differ_only_inside_a_function_have_two_names(way):
    def named(columns):
        COLUMNS[:] = columns
        functions = {
            "closure": lambda X: X[columns],
            "constant": (lambda X: X[["a", "b", "c"]])
            if "a" in columns
            else lambda X: X[["d", "b", "c"]],
            "default": lambda X, *, own=tuple(columns): X[list(own)],
            "global": lambda X: X[COLUMNS],
        }
        return as_learner(make_pipeline(FunctionTransformer(functions[way]), GaussianNB())).spec

    assert named(["a"]) == named(["a"]) != named(["d"])


def test_a_pair_with_a_numeric_target_or_sparse_features():
    X, y = load_diabetes(return_X_y=True)
    options = {"loss_function": "squared", "learners": Ridge(), "members": 2}
    found = wg.run((X, y), test=(sparse.csr_array(X[:50]), y[:50, None]), **options).summary
    expected = ((Ridge().fit(X, y).predict(X[:50]) - y[:50]) ** 2).mean()
    assert only(found, learner="sklearn:Ridge", scheme="baseline").loss == pytest.approx(expected)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baselines": GaussianNB()}, "cannot be trained.* contains NaN"),
        ({"learners": "sklearn:DecisionTreeClassifier max_depth=-1"}, "'max_depth' parameter"),
        ({"learners": "sklearn:DecisionTreeClassifier depth=2"}, "Did you mean 'max_depth'"),
        ({"learners": "sklearn:RandomForestClasifier"}, "Did you mean 'RandomForestClassifier'"),
        ({"learners": "sklearn:SVC C = 2"}, "'C' is not PARAMETER=VALUE"),
        ({"learners": GaussianNB}, r"such as GaussianNB\(\)"),
        ({"learners": "sklearn:DecisionTreeRegressor"}, "is a regressor"),
        ({"ensembles": "sklearn:GradientBoostingClassifier"}, "cannot be reached"),
        ({"baselines": PIPELINE, "filters": "Normalize"}, "into a Pipeline"),
    ],
)
def test_what_is_refused_before_any_training(plants, tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, out=tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_what_an_estimator_cannot_do_is_said(weighted_plants):
    flags = "-W", "sklearn:KNeighborsClassifier", "--baseline", "sklearn:RidgeClassifier"
    done = gudel("run", weighted_plants, "--ignore", "width", "--metrics", "roc_auc", *flags)
    said = [line.partition(", so")[0] for line in done.stderr.splitlines() if "sklearn" in line]
    assert said == [
        "gudel: weighted: 'sklearn:KNeighborsClassifier' takes no sample_weight",
        "gudel: weighted: 'sklearn:RidgeClassifier' has no predict_proba",
    ]
    assert done.returncode == 0
