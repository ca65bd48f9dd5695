"""A model's answer to a row depends on that row alone."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import weka_gudel as wg
from tests.helpers import built, instances_of

DRAWS = np.random.default_rng(1)
X = DRAWS.normal(size=(300, 4))
Y = X[:, 0] + X[:, 1] > 0


@pytest.mark.parametrize("learner", ["Logistic", "SMO", "IBk", wg.default_pool("classes")])
def test_threads_that_share_a_model_get_what_one_would(learner):
    model = wg.GudelClassifier(learner=learner, members=3).fit(X, Y)
    parts = [X[start::8] for start in range(8)] * 5
    alone = [model.predict_proba(part) for part in parts[:8]] * 5
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(model.predict_proba, parts))
    np.testing.assert_array_equal(np.concatenate(together), np.concatenate(alone))


@pytest.mark.parametrize("name", ["GudelBagging -W .Logistic", "GudelStack -I 3"])
def test_the_packages_models_can_be_shared_too(plants, name):
    data = instances_of(plants)
    model = built(name, data)

    def answers(_):
        return [list(model.distributionForInstance(row)) for row in data]

    alone = answers(None)
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(answers, range(12))) == [alone] * 12


@pytest.mark.parametrize(
    "learner",
    [
        "IBk -K 3",
        "IBk -A weka.core.neighboursearch.KDTree",
        "LWL -K 20",
        "FilteredClassifier -F Standardize -W IBk",
    ],
)
def test_an_outlier_changes_no_other_rows_answer(learner):
    model = wg.GudelClassifier(learner=learner, members=3).fit(X[:200], Y[:200])
    rows = np.vstack([[1e6, 0, 0, 0], X[200:230] * 2])
    one_by_one = [model.predict_proba([row])[0] for row in rows[::-1]][::-1]
    np.testing.assert_array_equal(model.predict_proba(rows), one_by_one)
    assert (model.predict(rows)[1:] == Y[200:230]).mean() > 0.8
