"""A user's own combiner, which learns, gets all that a built-in scheme gets."""

import json
import pickle
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.naive_bayes import GaussianNB

import weka_gudel as wg
from tests.helpers import ROOT, assert_same, gudel, gudel_json, only, rows_of, write_plants

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"learners": "J48", "members": 5, "folds": 3}
KNORA = f"{ROOT / 'examples/knora.py'}:KnoraU"


class ByAccuracy:
    """Probabilistic voting with accuracy weights, worked out from the training rows."""

    def fit(self, training):
        is_right = training.proba.argmax(axis=2) == training.y
        self.weights = is_right @ training.instance_weights
        return self

    def predict_proba(self, proba, X):
        return np.tensordot(self.weights, proba, axes=1)


def spied(data, **options):
    """What each fitted copy saw: its training, and then the members' answers and the rows."""
    seen = []

    class Spy:
        def fit(self, training):
            assert not vars(self)
            self.training = training

        def predict_proba(self, proba, X):
            seen.append((self.training, proba, X))
            return proba.sum(axis=0)

    wg.run(data, schemes=Spy, **options)
    return seen


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"stock": True},
        {"label_noise": 20},
        {"filters": "unsupervised.instance.RemovePercentage -P 30"},
        {"learners": ["J48", "NaiveBayes"], "members": [3, 5], "stack": True},
        {"learners": None, "members": None, "ensembles": "RandomCommittee -I 4"},
        {"learners": "sklearn:DecisionTreeClassifier max_depth=3"},
        {"cost_matrix": "[0 1 1; 6 0 1; 1 1 0]"},
    ],
    ids=str,
)
def test_it_gives_the_numbers_of_the_vote_that_it_copies(plants, weighted_plants, options):
    # For these, Weka resamples weighted rows, and a combiner would get a bag of its own.
    data = plants if options.keys() & {"label_noise", "filters"} else weighted_plants
    schemes = ["probabilistic", ByAccuracy()]
    voting = {"weightings": "accuracy", "ties": "split", "metrics": "brier"}
    rows = wg.run(data, schemes=schemes, **voting | SMALL | options).folds
    ours, theirs = (rows[rows["scheme"] == name] for name in ("ByAccuracy", "probabilistic"))
    assert set(ours["weighting"]) == {"uniform"}
    np.testing.assert_allclose(ours.loc[:, "loss":], theirs.loc[:, "loss":], atol=1e-12)


def test_a_fresh_copy_sees_each_training_fold_and_no_test_row(plants):
    frame = pd.DataFrame(rows_of(plants)).assign(height=np.arange(90.0))
    seen = spied(frame, learners=["J48", "NaiveBayes"], members=2, folds=3, stack=True)
    pools = [what for what in seen if len(what[1]) == 4]
    assert (len(seen), len(pools)) == (9, 3)
    for training, proba, X in pools:
        assert sorted([*training.X["height"], *X["height"]]) == list(range(90))
        assert X.columns.tolist() == training.X.columns.tolist() == ["height", "width", "site"]
        as_given = frame.iloc[training.X["height"].astype(int)]
        assert training.X["site"].tolist() == as_given["site"].tolist()
        assert np.array(["fern", "moss", "reed"])[training.y].tolist() == as_given["kind"].tolist()
        assert (training.proba.shape, proba.shape) == ((4, 60, 3), (4, 30, 3))
        assert training.in_bag.shape == training.right.shape == (4, 60)
        assert training.learners == ("J48", "NaiveBayes") * 2


@pytest.mark.parametrize("stock", [False, True])
def test_it_sees_the_rows_as_the_filter_left_them(plants, stock):
    filters = ["Remove -R 3", "Normalize"]
    ((training, _, X),) = spied(plants, test=plants, learners="J48", filters=filters, stock=stock)
    numbers = pd.DataFrame(rows_of(plants))[["height", "width"]]
    expected = (numbers - numbers.min()) / (numbers.max() - numbers.min())
    pd.testing.assert_frame_equal(X, expected)
    pd.testing.assert_frame_equal(training.X, expected)


def test_nothing_of_the_training_rows_is_kept_unless_a_combiner_asks(plants, tmp_path):
    wg.run(plants, out=tmp_path / "out", stack=True, **SMALL)
    held = {name for file in tmp_path.glob("out/fits/*") for name in np.load(file)}
    assert "proba" in held
    assert not held & {"member_proba", "features", "training_features"}


@pytest.mark.slow
@pytest.mark.usefixtures("empty_figures")
def test_score_names_the_run_that_it_needs_and_then_needs_no_java(plants, tmp_path):
    out = tmp_path / "out"
    wg.run(plants, out=out, **SMALL)
    refused = gudel("score", out, "--schemes", KNORA)
    assert refused.returncode == 2
    assert "lacks the members' answers to the training rows" in refused.stderr
    ran = gudel_json(*shlex.split(refused.stderr.partition("missing: gudel ")[2]))
    assert ran[0]["scheme"] == "knora-u"
    assert gudel_json("score", out, "--schemes", KNORA, "--report", java=False) == ran
    assert "<dt>knora-u</dt> <dd>your own code" in (out / "report.html").read_text()
    stored = wg.load_results(out)
    assert only(stored.summary, scheme="knora-u").loss == ran[0]["loss"]
    assert "knora-u" in set(wg.compare(stored)["scheme"])
    larger = wg.run(plants, schemes=KNORA, out=out, **SMALL | {"members": 8})
    assert_same(larger.folds, wg.run(plants, schemes=KNORA, **SMALL | {"members": 8}).folds)
    assert len(larger.per_member) == 8


def test_a_changed_combiner_is_not_pooled_with_its_earlier_self(plants, tmp_path, caplog):
    class Power(ByAccuracy):
        def __init__(self, power):
            self.power = power

        def predict_proba(self, proba, X):
            return super().predict_proba(abs(proba) ** self.power, X)

    options = SMALL | {"out": tmp_path / "out"}
    for runs in (2, 1):
        wg.run(plants, schemes=Power(2), runs=runs, **options)
    assert only(wg.load_results(options["out"]).summary, scheme="Power").runs == 2
    assert "has changed" not in caplog.text
    wg.run(plants, schemes=Power(3), **options)
    assert "The scheme 'Power' has changed" in caplog.text
    assert only(wg.load_results(options["out"]).summary, scheme="Power").runs == 1


def test_the_estimator_is_the_model_that_the_study_scored(plants, tmp_path):
    train, new = (
        pd.DataFrame(rows_of(path)) for path in (plants, write_plants(tmp_path / "n.arff", seed=4))
    )
    model = clone(wg.GudelClassifier(learner=["J48", "RandomTree"], scheme=ByAccuracy()))
    model = pickle.loads(pickle.dumps(model.fit(train.drop(columns="kind"), train["kind"])))
    shares = model.predict_proba(new.drop(columns="kind"))
    study = wg.run(train, test=new, learners=model.learner, schemes=ByAccuracy, stack=True).summary
    pool = only(study, members=20, scheme="ByAccuracy")
    assert 1 - shares[np.arange(90), np.arange(90) % 3].mean() == pytest.approx(pool.member_loss)
    assert not vars(model.scheme)
    with pytest.raises(wg.GudelError, match="cannot hold the combiner 'ByAccuracy'"):
        model.save(tmp_path / "a.model")


def test_bvd_takes_one(plants):
    table = wg.bvd(plants, learners="J48", trials=3, schemes=["probabilistic", ByAccuracy])
    assert table["scheme"].tolist() == ["probabilistic", "ByAccuracy"]
    assert table["bias"].nunique() == 1


def faulty(fit=lambda self, training: self, predict_proba=ByAccuracy.predict_proba, **others):
    return type("Faulty", (), {"fit": fit, "predict_proba": predict_proba, **others})


FAULTS = [
    (faulty(predict_proba=lambda s, p, X: p.sum(axis=1)), r"must return the shape \(rows, cl"),
    (faulty(predict_proba=lambda s, p, X: p[0] - 0.5), "not negative; it returned -0"),
    (faulty(predict_proba=lambda s, p, X: None), "must return an array of real numbers"),
    (faulty(fit=lambda self, training: training.X["age"]), r"failed at line \d+ .*KeyError: 'age'"),
    (faulty(fit=lambda self, training: training.proba.fill(0)), "failed .* read-only"),
    (faulty(), r"failed at line \d+ .*no attribute 'weights'"),
]


@pytest.mark.parametrize(("combiner", "message"), FAULTS)
def test_a_fault_is_one_error_that_names_it_and_loses_nothing_else(plants, combiner, message):
    with pytest.raises(wg.GudelError, match=f"The combiner 'Faulty' .*{message}") as caught:
        wg.run(plants, schemes=["democratic", combiner], **SMALL)
    assert str(caught.value).count("\n") == 1
    assert set(caught.value.results.summary["scheme"]) == {"democratic", "baseline"}
    X = pd.DataFrame({"x": range(20)})
    with pytest.raises(wg.GudelError, match=f"The combiner 'Faulty' .*{message}"):
        wg.GudelClassifier(scheme=combiner()).fit(X, X["x"] % 2).predict(X)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"schemes": faulty(predict_proba=None)}, "'Faulty' needs a method predict_proba"),
        ({"schemes": faulty(__init__=lambda self, k: None)}, "'Faulty' failed: TypeError"),
        ({"schemes": faulty(name="stacked")}, "'stacked' is taken"),
        ({"schemes": [ByAccuracy(), ByAccuracy()]}, "Two schemes are named 'ByAccuracy'"),
        ({"schemes": ByAccuracy, "loss_function": "log"}, "go with the combiner 'ByAccuracy'"),
        ({"schemes": GaussianNB()}, r"'GaussianNB' needs a method fit\(training\)"),
        ({"weightings": ByAccuracy()}, "'ByAccuracy' is a combiner, so give it as a scheme"),
    ],
)
def test_what_is_refused_before_any_training(plants, trained, options, message):
    with pytest.raises(wg.GudelError, match=message) as caught:
        wg.run(plants, **options)
    assert (caught.value.exit_code, trained) == (2, [])


def test_decompose_says_that_it_needs_a_training_fold(tmp_path):
    np.savez(tmp_path / "a.npz", proba=[[[1.0, 0]]], y_true=[0])
    done = gudel("decompose", tmp_path / "a.npz", "--schemes", KNORA)
    assert (done.returncode, "'knora-u' learns from the training fold" in done.stderr) == (2, True)


def test_a_config_file_names_it(plants, tmp_path):
    (tmp_path / "study.toml").write_text(f"schemes = [{json.dumps(KNORA)}]\nfolds = 2")
    assert "knora-u" in set(wg.run(plants, config=tmp_path / "study.toml").summary["scheme"])


def test_an_estimator_that_names_a_file_can_be_pickled():
    X = pd.DataFrame({"x": range(40)})
    model = wg.GudelClassifier(scheme=KNORA).fit(X, X["x"] > 20)
    assert (pickle.loads(pickle.dumps(model)).predict_proba(X) == model.predict_proba(X)).all()


def test_the_example_takes_an_ensemble_without_bootstraps():
    rows = wg.run("sample:iris", ensembles="Vote -B J48 -B IBk", folds=3, schemes=KNORA).summary
    assert only(rows, scheme="knora-u").loss < 0.1


def test_a_command_that_would_rename_the_data_is_not_offered(plants, tmp_path):
    wg.run({"mine": plants}, out=tmp_path / "out", **SMALL)
    assert (
        "Repeat the run with these" in gudel("score", tmp_path / "out", "--schemes", KNORA).stderr
    )
