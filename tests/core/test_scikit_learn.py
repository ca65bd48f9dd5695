"""Ensembles that scikit-learn and mlxtend have fitted."""

import numpy as np
import pandas as pd
import pytest
from mlxtend.classifier import EnsembleVoteClassifier
from sklearn import ensemble
from sklearn.datasets import load_wine
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import weka_gudel as wg

X, CODES = load_wine(return_X_y=True, as_frame=True)
X, Y = X.iloc[:, :4], np.array(["red", "dry", "old"])[CODES]


def unlike():
    tree = DecisionTreeClassifier(max_depth=2, random_state=0)
    return [tree, GaussianNB(), KNeighborsClassifier(3), KNeighborsClassifier(1)]


def named(*more):
    return [(str(number), member) for number, member in enumerate([*unlike(), *more])]


CASES = {
    "bagging": (ensemble.BaggingClassifier(max_features=2, random_state=0), "probabilistic"),
    "tiny bootstraps": (
        ensemble.BaggingClassifier(KNeighborsClassifier(1), max_samples=3, random_state=0),
        "probabilistic",
    ),
    "no probabilities": (
        ensemble.BaggingClassifier(RidgeClassifier(), random_state=0),
        "democratic",
    ),
    "forest": (ensemble.RandomForestClassifier(10, random_state=0), "probabilistic"),
    "extra trees": (ensemble.ExtraTreesClassifier(10, random_state=0), "probabilistic"),
    "hard": (ensemble.VotingClassifier(named()), "democratic"),
    "soft": (
        ensemble.VotingClassifier(named("drop"), voting="soft", weights=[1, 2, 3, 1, 9]),
        "probabilistic",
    ),
    "frozen": (
        ensemble.VotingClassifier(
            [(name, FrozenEstimator(own.fit(X[::2], Y[::2]))) for name, own in named()],
            voting="soft",
        ),
        "probabilistic",
    ),
    "pipeline": (
        make_pipeline(StandardScaler(), ensemble.BaggingClassifier(random_state=0)),
        "probabilistic",
    ),
    "search": (
        GridSearchCV(ensemble.BaggingClassifier(random_state=0), {"n_estimators": [5, 7]}, cv=2),
        "probabilistic",
    ),
    "ours": (wg.GudelClassifier(scheme="quadratic", weighting="oob"), "quadratic"),
    "mlxtend hard": (EnsembleVoteClassifier(unlike(), weights=[2, 1, 1, 2]), "democratic"),
    "mlxtend soft": (EnsembleVoteClassifier(unlike(), voting="soft"), "probabilistic"),
}


@pytest.mark.parametrize("case", CASES)
def test_we_predict_what_they_predict_or_tie_with_it(case):
    model, scheme = CASES[case]
    model.fit(X[::2], Y[::2])
    members = wg.MemberPredictions.from_sklearn(model, X[1::2], Y[1::2])
    tied = wg.vote(members, scheme=scheme).tied
    theirs = [members.classes.index(label) for label in model.predict(X[1::2])]
    assert tied[range(len(tied)), theirs].all()
    assert (tied.sum(axis=1) == 1).mean() > 0.7
    assert [members.classes[label] for label in members.y_true] == Y[1::2].tolist()


def test_hard_voting_follows_each_members_prediction():
    y = Y == "dry"
    members = [(name, FixedThresholdClassifier(own, threshold=0.1)) for name, own in named()[:3]]
    model = ensemble.VotingClassifier(members).fit(X[::2], y[::2])
    asked = wg.MemberPredictions.from_sklearn(model, X[1::2], y[1::2])
    by_probability = sum(own.predict_proba(X[1::2]).argmax(axis=1) for own in model.estimators_) > 1
    assert (model.predict(X[1::2]) != by_probability).any()
    for members in (asked, wg.MemberPredictions.from_sklearn(model.estimators_, X[1::2], y[1::2])):
        assert (wg.vote(members, scheme="democratic").predicted == model.predict(X[1::2])).all()


def test_a_list_of_models_votes_as_a_voting_classifier_would():
    models = [own.fit(X[::2], Y[::2]) for own in unlike()]
    soft = ensemble.VotingClassifier(named(), voting="soft").fit(X[::2], Y[::2])
    shares = wg.vote(wg.MemberPredictions.from_sklearn(models, X, Y)).shares
    np.testing.assert_allclose(shares, soft.predict_proba(X))


def test_pandas_missing_values():
    gaps, y = X.astype("Float64").mask(X > 14), pd.Series(Y, dtype="string")
    forest = ensemble.RandomForestClassifier(5, random_state=0).fit(gaps, Y)
    asked = wg.MemberPredictions.from_sklearn(forest, gaps, y.mask(y.index < 3))
    np.testing.assert_allclose(wg.vote(asked).shares, forest.predict_proba(gaps))
    assert (asked.y_true < 0).tolist() == (y.index < 3).tolist()


def test_a_forest_of_regressors():
    forest = ensemble.RandomForestRegressor(5, random_state=0).fit(X[::2], CODES[::2])
    d = wg.decompose(wg.MemberPredictions.from_sklearn(forest, X, CODES), loss_function="squared")
    assert d.loss == pytest.approx(((forest.predict(X) - CODES) ** 2).mean())


def test_what_is_refused():
    forest = ensemble.RandomForestClassifier(2)
    for model, features, labels, message in (
        (ensemble.GradientBoostingClassifier(), X, Y, "cannot be reached"),
        (ensemble.BaggingClassifier(), X, Y, "not fitted"),
        (ensemble.IsolationForest(n_estimators=2).fit(X), X, CODES, "neither a classifier nor"),
        (unlike(), X, Y, "must hold fitted classifiers"),
        (forest.fit(X, Y), X.iloc[:, ::-1], Y, "in that order"),
        (forest, X, CODES, "y holds '0', '1', '2', but the classes are"),
    ):
        with pytest.raises(wg.GudelError, match=message):
            wg.MemberPredictions.from_sklearn(model, features, labels)
