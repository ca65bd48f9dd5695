import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.utils.estimator_checks import check_estimator

import weka_gudel as wg
from tests.helpers import classifier_of, instances_of, rows_of

EXCEPTIONS = {
    f"check_sample_weight_equivalence_on_{form}_data": "repeated rows change the bootstraps"
    for form in ("dense", "sparse")
}


@pytest.fixture
def frame(weighted_plants):
    return pd.DataFrame(rows_of(weighted_plants))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    outcomes = check_estimator(
        wg.GudelClassifier(), expected_failed_checks=EXCEPTIONS, on_fail=None
    )
    failed = {o["check_name"]: o["exception"] for o in outcomes if o["status"] == "failed"}
    assert not failed
    assert {o["check_name"] for o in outcomes if o["status"] == "xfail"} == set(EXCEPTIONS)


@pytest.mark.parametrize("scheme", ["quadratic", "confidence"])
def test_categories_missing_values_and_weights_give_wekas_shares(weighted_plants, frame, scheme):
    data = instances_of(weighted_plants)
    data.deleteWithMissingClass()
    bag = classifier_of(f"GudelBagging -scheme {scheme} -weighting oob -S 4 -W J48")
    bag.buildClassifier(data)
    frame = frame.dropna(subset="kind")
    X, weights = frame.drop(columns="kind"), [row.weight() for row in data]
    model = wg.GudelClassifier(scheme=scheme, weighting="oob", random_state=4)
    model = pickle.loads(pickle.dumps(model.fit(X, frame["kind"], sample_weight=weights)))
    # Backwards, so that the labels are met in another order.
    shares = model.predict_proba(X[::-1])[::-1]
    np.testing.assert_allclose(shares, np.array(bag.distributionsForInstances(data)), atol=1e-12)
    unseen, missing = (model.predict_proba(X.assign(site=site)) for site in ("moon", None))
    assert (unseen == missing).all()


def test_a_scheme_may_be_a_function(frame):
    frame = frame.dropna(subset="kind")
    X, y = frame.drop(columns="kind"), frame["kind"]
    own = wg.GudelClassifier(scheme=lambda proba, weights: (proba**2).sum(axis=0)).fit(X, y)
    built_in = wg.GudelClassifier(scheme="quadratic").fit(X, y)
    np.testing.assert_allclose(own.predict_proba(X), built_in.predict_proba(X))


@pytest.mark.slow
def test_a_grid_search_on_two_processes_equals_one_on_this(frame):
    frame = frame.dropna(subset="kind")
    grid = {"scheme": ["democratic", "aristocratic"], "ties": ["first", "probability"]}
    scores = [
        GridSearchCV(wg.GudelClassifier(), grid, cv=2, n_jobs=jobs, error_score="raise")
        .fit(frame.drop(columns="kind"), frame["kind"])
        .cv_results_["mean_test_score"]
        .tolist()
        for jobs in (2, 1)
    ]
    assert scores[0] == scores[1]
    assert len(set(scores[0])) > 1


@pytest.mark.parametrize(
    ("trained", "asked"),
    [
        ([True, False], [1, 0]),
        (pd.Categorical([3, 7]), [3.0, 7.0]),
        (["1", "9", "?"], ["1", "9"]),
    ],
)
def test_a_column_may_come_back_with_another_type(trained, asked):
    X = pd.concat([pd.DataFrame({"x": trained})] * 10)
    model = wg.GudelClassifier().fit(X, list("aba")[: len(trained)] * 10)
    assert model.predict(pd.DataFrame({"x": asked})).tolist() == ["a", "b"]
    with pytest.warns(UserWarning, match="feature names"):
        assert model.predict(np.array(asked)[:, None]).tolist() == ["a", "b"]


def test_with_costs_it_predicts_what_cost_sensitive_classifier_does(plants):
    frame, data = pd.DataFrame(rows_of(plants)), instances_of(plants)
    costs = '-cost-matrix "[0 1 1; 9 0 1; 1 1 0]"'
    wekas = classifier_of(f"CostSensitiveClassifier -M {costs} -W .Bagging -- -W J48")
    wekas.buildClassifier(data)
    X, y = frame.drop(columns="kind"), frame["kind"]
    predicted = wg.GudelClassifier(cost_matrix={"moss": {"fern": 9}}).fit(X, y).predict(X)
    assert predicted.tolist() == [
        data.classAttribute().value(int(wekas.classifyInstance(row))) for row in data
    ]
    assert (predicted != wg.GudelClassifier().fit(X, y).predict(X)).any()


def test_sparse_input_gives_what_dense_input_does():
    X = sparse.random_array((60, 5), density=0.4, rng=0).tocsr()
    y = X.toarray()[:, 0] > 0
    shares = [wg.GudelClassifier().fit(own, y).predict_proba(own) for own in (X, X.toarray())]
    np.testing.assert_array_equal(*shares)
