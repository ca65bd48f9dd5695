"""Estimators that differ are told apart, and each gets its seed, settings and weights."""

import numpy as np
import pytest
from sklearn import config_context, get_config
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier, StackingClassifier, VotingClassifier
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier, ExtraTreeClassifier

import weka_gudel as wg
from weka_gudel.learners.learner import as_learner
from weka_gudel.learners.sklearn.inputs import weights_keyword

pytestmark = pytest.mark.usefixtures("no_report")
X, Y = load_iris(return_X_y=True)
SMALL = {"members": 2, "folds": 2, "weightings": "uniform"}
MINE = """
from sklearn.naive_bayes import GaussianNB
SCALE, fits = {scale}, 0
def shown(X):
    return X[:, :{columns}] * SCALE
class Mine(GaussianNB):
    def fit(self, X, y):
        global fits
        fits += 1
        return super().fit(shown(X), y)
    def predict_proba(self, X):
        return super().predict_proba(shown(X))
    def predict(self, X):
        return super().predict(shown(X))
"""


def mine(scale=1, columns=2):
    exec(MINE.format(scale=scale, columns=columns), space := {"__name__": "mine"})
    return space["Mine"]()


def scaled_by(rows):
    return make_pipeline(FunctionTransformer(StandardScaler().fit(rows).transform), GaussianNB())


def seeded(seed):
    return ExtraTreeClassifier(random_state=np.random.RandomState(seed))


def test_a_bound_method_or_a_generator_tells_estimators_apart():
    for make, one, other in ((scaled_by, X, X[:50]), (seeded, 1, 2)):
        assert as_learner(make(one)) == as_learner(make(one)) != as_learner(make(other))


def test_an_edited_class_is_not_taken_for_the_stored_one(tmp_path):
    for same in [mine()] * 2:
        wg.run((X, Y), learners=same, out=tmp_path, **SMALL)
    for edited in (mine(scale=2), mine(columns=3)):
        with pytest.raises(wg.GudelError, match="now stands for another learner"):
            wg.run((X, Y), learners=edited, out=tmp_path, **SMALL)


@pytest.mark.parametrize(
    "source",
    [
        "P = {{'a': {}}}\nclass Mine(GaussianNB):\n def fit(self): return P",
        "class Mine(GaussianNB):\n columns = [{}]\n def fit(self): pass",
        "class Mine(GaussianNB):\n def fit(self, *, a={}): pass",
        "def f(a):\n class C(GaussianNB):\n  def fit(self): return a\n return C\nMine = f({})",
        "class H:\n def a(self): return {}\nclass Mine(GaussianNB):\n def fit(self): return H()",
    ],
)
def test_an_edit_is_seen_wherever_the_class_reaches(source):
    def version(value):
        exec(source.format(value), space := {"__name__": "mine", "GaussianNB": GaussianNB})
        return as_learner(space["Mine"]()).command().version_id

    assert version(1) == version(1) != version(2)


def test_a_folder_that_knew_only_the_classs_name_goes_on(tmp_path, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr("weka_gudel.learners.sklearn.learner.users_classes", lambda estimator: [])
        wg.run((X, Y), learners=mine(), out=tmp_path, **SMALL)
    assert wg.run((X, Y), learners=mine(), out=tmp_path, runs=2, **SMALL).summary["runs"].min() == 2
    assert "cannot tell if sklearn:Mine() is edited" in caplog.text


def test_a_random_state_inside_a_grid_or_a_splitter_is_seeded():
    def search(seed):
        grid = {"step": [ExtraTreeClassifier(random_state=seed, max_depth=n) for n in (3, 4, 5)]}
        pipeline = make_pipeline(GaussianNB()).set_params(steps=[("step", GaussianNB())])
        return GridSearchCV(pipeline, grid, cv=KFold(2, shuffle=True, random_state=seed))

    rows = wg.run((X, Y), baselines=[search(None), search(1)], metrics="brier", **SMALL).summary
    unseeded, by_one = rows[rows["learner"].str.startswith("sklearn")]["brier"]
    assert unseeded == by_one


def test_a_forest_in_a_pipeline_keeps_its_out_of_bag_rows():
    forest = RandomForestClassifier(10, max_depth=2)
    bare, piped = (
        wg.run((X, Y), ensembles=model, weightings="oob", folds=2).summary["member_loss"]
        for model in (forest, make_pipeline(FunctionTransformer(), forest))
    )
    assert bare.notna().any()
    np.testing.assert_allclose(piped, bare)


def test_the_callers_configuration_reaches_the_workers():
    def checked(rows):
        assert get_config()["working_memory"] == 77
        return rows

    with config_context(working_memory=77):
        model = make_pipeline(FunctionTransformer(checked), GaussianNB())
        assert len(wg.run((X, Y), learners=model, jobs=2, **SMALL).summary)


@pytest.mark.parametrize("kind", [VotingClassifier, StackingClassifier])
@pytest.mark.parametrize("part", [DecisionTreeClassifier(), KNeighborsClassifier()])
def test_a_committee_gets_weights_just_if_it_takes_them(kind, part):
    model = kind([("bayes", GaussianNB()), ("other", part)])
    try:
        model.fit(X, Y, sample_weight=np.ones(len(Y)))
    except TypeError:
        assert weights_keyword(model) is None
    else:
        assert weights_keyword(model) == "sample_weight"
