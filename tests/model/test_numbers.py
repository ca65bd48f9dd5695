"""A numeric target: the stack in a study, in a file, in Python and in Weka."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from sklearn import metrics
from sklearn.utils.estimator_checks import check_estimator

import weka_gudel as wg
from tests.helpers import assert_same, built, gudel, gudel_json, instances_of, only, rows_of, shared
from tests.model.test_estimator import EXCEPTIONS
from weka_gudel.core.stack import learn_mean
from weka_gudel.core.training import OutOfBag
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")
SQUARED = {"loss_function": "squared"}
FIT = "fit", "--loss-function", "squared"


def houses(rows, seed):
    """The noise grows with `age`, and `colour` tells nothing."""
    draws = np.random.default_rng(seed)
    X = pd.DataFrame({"size": draws.normal(size=rows), "age": draws.random(rows)}).round(4)
    X["colour"] = draws.choice(["red", "blue"], rows)
    return X, (3 * X["size"] + draws.normal(0, 0.1 + 2 * X["age"] ** 2)).round(4).rename("price")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("numbers")
    for name, rows, seed in (("train", 600, 1), ("test", 2000, 2)):
        pd.concat(houses(rows, seed), axis=1).to_csv(root / f"{name}.csv", index=False)
    assert gudel(*FIT, "train.csv", "-o", "m.model", cwd=root).returncode == 0
    return root


def predicted(folder, *flags):
    return pd.DataFrame(
        gudel_json("predict", "m.model", "test.csv", "--keep", "price,age", *flags, cwd=folder)
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_weights_minimise_their_formula_in_any_units(seed):
    draws = np.random.default_rng(seed)
    y = draws.normal(size=40)
    means = y + draws.normal(size=(4, 1)) * draws.normal(size=40) + draws.normal(0, 0.3, (4, 40))
    products = (means - y) @ (means - y).T / 40
    form = products / products.diagonal().min() + np.eye(4) / 40
    rules = {"bounds": [(0, 1)] * 4, "constraints": {"type": "eq", "fun": lambda w: w.sum() - 1}}
    best = minimize(lambda w: w @ form @ w, np.full(4, 0.25), tol=1e-14, **rules).x
    for unit in (1, 1e-100, 1e100):
        stack = learn_mean(OutOfBag(unit * y, np.ones(40), {4: unit * means[..., None]}), 4)
        np.testing.assert_allclose(stack.trust, best, atol=1e-5)


def test_a_studys_metrics_are_scikit_learns_and_the_stack_decomposes(tmp_path):
    X, y = houses(150, 1)
    learners = ["REPTree", "sklearn:Ridge", "RidgeModel"]
    results = wg.run(
        (X, y + 1e9),
        learners=learners,
        stack=True,
        metrics="rmse,mae,r2",
        runs=2,
        folds=3,
        out=tmp_path,
        **SQUARED,
    )
    key = {"learner": " + ".join(learners), "scheme": "stacked"}
    stack, rows = only(results.summary, **key), results.instances
    pair = rows[(rows[list(key)] == pd.Series(key)).all(axis=1)][["true", "predicted"]].T.to_numpy()
    assert pair.shape == (2, 300)
    expected = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert stack[["rmse", "mae", "r2"]].tolist() == pytest.approx([one(*pair) for one in expected])
    assert stack.loss == pytest.approx(stack.member_loss - stack.diversity, rel=1e-6)
    assert f"stacked  {stack.rmse:#.5g}" in repr(results)
    assert_same(wg.load_results(tmp_path).instances, rows)
    worst = gudel_json("inspect", tmp_path, "--learner", key["learner"])
    assert abs(worst[0]["error"]) == max(abs(row["error"]) for row in worst)
    assert len(wg.plot.predicted(results).lines[0].get_xdata()) == 150


class Median:
    def fit(self, training):
        assert training.proba.shape == (len(training.in_bag), len(training.X), 1)
        assert training.y.dtype == float
        return self

    def predict(self, proba, X):
        return np.median(proba[..., 0], axis=0)


@pytest.mark.parametrize("learner", ["REPTree", "RidgeModel", "sklearn:Ridge"])
def test_a_users_combiner_predicts_numbers(learner):
    results = wg.run(
        houses(90, 1), learners=learner, schemes=[Median()], keep_members=True, folds=3, **SQUARED
    )
    row = only(results.summary, scheme="Median")
    folds = results.members(row.dataset, learner)
    errors = np.concatenate([np.median(fold.proba[..., 0], axis=0) - fold.y_true for fold in folds])
    assert row.loss == pytest.approx((errors**2).mean())
    assert row.loss == pytest.approx(row.member_loss - row.good_diversity + row.bad_diversity)


def test_a_combiner_needs_the_method_for_its_target(plants):
    with pytest.raises(wg.GudelError, match=r"needs a method predict_proba\(proba, X\)"):
        wg.run(plants, schemes=[Median()])


@pytest.mark.full_pool
def test_a_study_the_command_and_the_estimator_have_one_model(folder):
    answers, (X, y) = predicted(folder), houses(600, 1)
    results = wg.run(folder / "train.csv", test=folder / "test.csv", pool=True, **SQUARED)
    error = ((answers["predicted"] - answers["price"]) ** 2).mean()
    assert only(results.summary, learner="pool").loss == pytest.approx(error, rel=1e-9)
    fitted, new = wg.GudelStackRegressor(n_jobs=2).fit(X, y), houses(2000, 2)[0]
    fitted.save(folder / "again.model")
    loaded = (wg.GudelStackRegressor.load(folder / name) for name in ("m.model", "again.model"))
    for model in (fitted, *loaded, pickle.loads(pickle.dumps(fitted))):
        np.testing.assert_allclose(model.predict(new), answers["predicted"], atol=1e-9)
        np.testing.assert_allclose(
            model.predict_interval(new[:9]), fitted.predict_interval(new[:9])
        )


def test_weka_predicts_alike_from_the_file_and_from_its_own_training(tmp_path):
    data = shared("uci-awkward/cpu.arff")
    gudel(*FIT, data, "-I", 5, "-o", tmp_path / "m.model")
    ours = [row["predicted"] for row in gudel_json("predict", tmp_path / "m.model", data)]
    saved, rows = (
        java("weka.core.SerializationHelper").read(str(tmp_path / "m.model")),
        instances_of(data),
    )
    for model in (saved, built("GudelStack -I 5", rows)):
        np.testing.assert_allclose([model.classifyInstance(row) for row in rows], ours, rtol=1e-6)


def test_wekas_command_line_gives_the_stacks_error(tmp_path):
    data = shared("uci-awkward/cpu.arff")
    options = {"learners": ["REPTree", "LinearRegression"], "stack": True, "out": tmp_path}
    wg.run(data, test=data, **options, **SQUARED)
    row = only(pd.DataFrame(rows_of(tmp_path / "results.arff")), Scheme="stacked", Members=20)
    model = built(f"{row.Key_Scheme} {row.Key_Scheme_options}", rows := instances_of(data))
    errors = [model.classifyInstance(one) - one.classValue() for one in rows]
    assert np.mean(np.square(errors)) == pytest.approx(row.Loss)


@pytest.mark.parametrize("coverage", [0.5, 0.9])
def test_intervals_cover_as_was_asked_and_are_wider_where_the_noise_is(folder, coverage):
    rows = predicted(folder, "--coverage", coverage)
    assert rows["price"].between(rows["low"], rows["high"]).mean() == pytest.approx(
        coverage, abs=3 * (coverage * (1 - coverage) * (1 / 600 + 1 / 2000)) ** 0.5
    )
    widths = (rows["high"] - rows["low"]).groupby(rows["age"] > 0.7).median()
    assert widths[True] > 1.1 * widths[False]
    np.testing.assert_allclose(rows["predicted"], predicted(folder)["predicted"], atol=1e-12)


def test_importance_is_the_rise_in_squared_error(folder):
    first, *others = gudel_json("explain", "m.model", "test.csv", cwd=folder)
    assert (first["column"], first["importance"]) == ("size", pytest.approx(2 * 3**2, rel=0.1))
    assert max(abs(row["importance"]) for row in others) < 0.2


def test_a_far_out_row_gets_no_absurd_prediction():
    X, y = houses(200, 1)
    for learner in (None, "RidgeModel", "NeuralNet"):
        model = wg.GudelStackRegressor(learner=learner, members=5).fit(X, y)
        far = model.predict(X[:2].assign(size=[1e9, -1e300]))
        assert (abs(far) < 3 * abs(y).max()).all()


def test_threads_share_a_model(folder):
    model, X = wg.GudelStackRegressor.load(folder / "m.model"), houses(40, 3)[0]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda row: model.predict(X[row : row + 1])[0], range(40)))
    np.testing.assert_allclose(found, model.predict(X), atol=1e-12)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    outcomes = check_estimator(
        wg.GudelStackRegressor(learner=["RidgeModel", "LeafwiseTrees"], members=[25, 6]),
        expected_failed_checks=EXCEPTIONS,
        on_fail=None,
    )
    assert not {o["check_name"]: o["exception"] for o in outcomes if o["status"] == "failed"}


@pytest.mark.parametrize("command", ["run", "fit"])
@pytest.mark.parametrize(
    ("targets", "status", "cause"),
    [
        (["7"] * 30, 2, "is constant, at 7"),
        ([*range(29), "inf"], 2, "line 31, column 'y': the value is infinite"),
        ([*range(29), "many"], 2, "line 31, column 'y': 'many'"),
        ([1, 2, "many"] * 10, 2, "such as 'many'"),
        ([*range(28), "", "?"], 0, "line 30 and 1 more: no target, so left out"),
    ],
)
def test_a_bad_target_gets_one_message(command, targets, status, cause, tmp_path):
    (tmp_path / "d.csv").write_text(
        "x,y\n" + "".join(f"{n / 7},{y}\n" for n, y in enumerate(targets))
    )
    done = gudel(command, "d.csv", *FIT[1:], "-W", "REPTree", "-o", "out", cwd=tmp_path)
    assert done.returncode == status
    assert cause in done.stderr.splitlines()[-1]


def test_a_metric_must_suit_the_target(plants):
    with pytest.raises(wg.GudelError, match="'rmse' needs a numeric target"):
        wg.run(plants, metrics="rmse")


def test_text_among_an_estimators_targets_is_named():
    with pytest.raises(wg.GudelError, match="y must hold numbers, but it has 'x'"):
        wg.GudelStackRegressor().fit([[0], [1]] * 10, [1, "x"] * 10)
