"""What a model promises must hold on fresh rows, also for tables as people keep them."""

import json
import pickle
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils.class_weight import compute_sample_weight

import weka_gudel as wg
from tests.helpers import gudel, gudel_json
from tests.model import tables

pytestmark = pytest.mark.slow
SEEDS = 1, 2, 3
QUICK = wg.default_pool("numbers")[:4]


def regressor(**parameters):
    return wg.GudelStackRegressor(members=20, **parameters)


def quick(**parameters):
    """Without LeafwiseTrees, for what does not depend on the learners."""
    return regressor(learner=QUICK, **parameters)


def classifier(**parameters):
    return wg.GudelStackClassifier(members=20, **parameters)


def coverage_of(model, X, y):
    low, high = model.predict_interval(X).T
    return ((low <= y) & (y <= high)).mean()


def fitted(data, folder, *flags):
    """What gudel fit says of it, with the model in m.model."""
    tables.saved(*data, folder / "data.csv")
    done = gudel("fit", "data.csv", "-I", 20, *flags, "-o", "m.model", cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.full_pool
def test_intervals_cover_although_each_row_stands_four_times(caplog):
    fresh = tables.prices(2000, 0)
    for seed in SEEDS:
        X, y = tables.repeated(*tables.prices(300, seed), 4)
        assert 0.86 < coverage_of(regressor().fit(X, y), *fresh) < 0.96
    assert "900 of the 1,200 rows are copies of others" in caplog.text
    assert "(groups=range(len(X)) takes each row alone)" in caplog.text
    assert coverage_of(quick().fit(X, y, groups=range(len(X))), *fresh) < 0.6


@pytest.mark.parametrize("balance", ["copies", "weights"])
@pytest.mark.full_pool
def test_the_recall_holds_for_a_class_that_was_made_as_large_as_the_other(balance):
    X_new, y_new = tables.faults(20_000, 0)
    recalls = []
    for seed in SEEDS:
        X, y = tables.faults(2000, seed)
        weights = compute_sample_weight("balanced", y)
        if balance == "copies":
            (X, y), weights = tables.repeated(X, y, np.where(y == "faulty", 19, 1)), None
        model = classifier(recall=0.8).fit(X, y, weights)
        recalls.append((model.predict(X_new[y_new == "faulty"]) == "faulty").mean())
    assert min(recalls) > 0.7
    assert max(recalls) < 0.9


@pytest.mark.parametrize("learner", [LogisticRegression(), KNeighborsClassifier(), "J48", "OneR"])
def test_weights_reach_a_stacks_members_whether_or_not_they_take_them(learner):
    X, y = tables.faults(1000, 1, shift=1.5)
    X_new, y_new = tables.faults(4000, 0, shift=1.5)
    rows = X_new[y_new == "faulty"]
    found = []
    for weights in (None, compute_sample_weight("balanced", y)):
        model = classifier(learner=learner).fit(X, y, weights)
        assert model.model_.calibration.out_of_bag.rows == len(X)
        members = wg.MemberPredictions.from_sklearn(model, rows, ["faulty"] * len(rows))
        found.append(members.proba[..., 0].mean())
    assert found[1] > 1.2 * found[0]


@pytest.mark.full_pool
def test_sets_cover_a_rare_class_too():
    X_new, y_new = tables.faults(10_000, 0)
    for seed in SEEDS:
        sets = classifier().fit(*tables.faults(2000, seed)).predict_set(X_new)
        assert sets[y_new == "faulty", 0].mean() > 0.82
        assert sets[y_new == "sound", 1].mean() > 0.87
        assert sets.sum(axis=1).mean() < 1.7


@pytest.mark.parametrize("seed", SEEDS)
def test_the_order_of_the_rows_is_not_learned_from_their_numbers(seed, tmp_path):
    X, y = tables.noise(400, seed)
    data = X.assign(case_no=range(400)), y.sort_values(ignore_index=True)
    done = fitted(data, tmp_path, "--format", "json")
    assert "left out 'case_no', which looks like an identifier (--use case_no keeps" in done.stderr
    assert json.loads(done.stdout) == {
        "loss": pytest.approx(0.5, abs=0.08),
        "constant_loss": 0.5,
        "future_loss": None,
        "units": 400,
        "left_out": ["case_no"],
    }
    X.to_csv(tmp_path / "new.csv", index=False)
    answers = [gudel_json("predict", "m.model", n, cwd=tmp_path) for n in ("data.csv", "new.csv")]
    assert answers[0] == answers[1]
    for model in (classifier().fit(*data), wg.GudelStackClassifier.load(tmp_path / "m.model")):
        assert model.loss_ == pytest.approx(0.5, abs=0.08)
        assert (model.predict_proba(X) == model.predict_proba(data[0])).all()
    assert classifier(use="case_no").fit(*data).loss_ < 0.02


@pytest.mark.full_pool
def test_intervals_of_positive_skewed_amounts_miss_alike_on_each_side():
    X, y = tables.claims(4000, 0)
    for seed in SEEDS:
        low, high = regressor().fit(*tables.claims(1000, seed)).predict_interval(X).T
        assert low.min() >= 0
        assert [(y < low).mean(), (y > high).mean()] == pytest.approx([0.05, 0.05], abs=0.025)


def test_nothing_is_ruled_out_for_a_far_row(tmp_path, caplog):
    X, y = tables.prices(300, 1)
    fitted((X, y), tmp_path, "--loss-function", "squared")
    beyond = X["b"].max() + np.ptp(X["b"]) * np.array([0.49, 0.51, 9])
    (rows := X[:3].assign(b=beyond)).to_csv(tmp_path / "far.csv", index=False)
    done = gudel("predict", "m.model", "far.csv", "--coverage", 0.9, cwd=tmp_path)
    assert "2 rows lie far outside the training range of 'b'" in done.stderr
    assert [line.endswith(",,") for line in done.stdout.splitlines()[1:]] == [False, True, True]
    ends = wg.GudelStackRegressor.load(tmp_path / "m.model").predict_interval(rows)
    assert np.isinf(ends).tolist() == [[False] * 2, [True] * 2, [True] * 2]
    assert "2 rows lie far" in caplog.text
    sets = classifier().fit(X, X["a"] > 0).predict_set(rows.assign(a=2))
    assert sets.sum(axis=1).tolist() == [1, 2, 2]


@pytest.mark.full_pool
def test_a_drifting_series_gets_a_second_estimate_and_wider_intervals_later():
    ratios = []
    for seed in SEEDS:
        X, y = tables.drifting(600, seed)
        model = quick().fit(X[:500], y[:500])
        unchecked = quick().fit(X[:500], y[:500], time=False)
        assert unchecked.future_loss_ is None
        assert (model.predict(X) == unchecked.predict(X)).all()
        widths, plain = (np.diff(one.predict_interval(X))[:, 0] for one in (model, unchecked))
        assert (widths[:500] == plain[:500]).all()
        assert (widths[500:] >= plain[500:]).all()
        ratios.append([model.future_loss_ / model.loss_, widths[500:].mean() / plain[500:].mean()])
    assert (np.mean(ratios, axis=0) > 1.2).all()


@pytest.mark.full_pool
def test_without_drift_the_second_estimate_is_the_first():
    X, y = tables.prices(800, 1)
    model = regressor().fit(X, y, time=np.arange(800))
    assert [model.loss_, model.future_loss_] == pytest.approx([1, 1], abs=0.15)


def test_a_named_time_is_no_feature_but_still_says_which_rows_are_later(tmp_path):
    X, y = tables.drifting(500, 3)
    flags = [word for spec in QUICK for word in ("-W", spec)]
    said = fitted((X[:400], y[:400]), tmp_path, *flags, "--time", "day").stdout
    assert "as a smaller model showed on the last 80 by 'day'" in " ".join(said.split())
    again = shlex.split(said[said.index("gudel run") :].partition("\n\n")[0].replace("\\\n", ""))
    assert "in the order of day" in gudel(*again[1:], "-x", 2, cwd=tmp_path).stdout
    rows = pd.concat([X[:1].assign(day=day) for day in (X["day"][0], X["day"][450], pd.NaT)])
    rows.to_csv(tmp_path / "new.csv", index=False)
    rows.drop(columns="day").to_csv(tmp_path / "undated.csv", index=False)
    (early, late, unknown), undated = (
        [
            (row["predicted"], row["high"] - row["low"])
            for row in gudel_json("predict", "m.model", name, "--coverage", 0.9, cwd=tmp_path)
        ]
        for name in ("new.csv", "undated.csv")
    )
    assert early[0] == late[0]
    assert early[1] < late[1]
    assert [unknown, *undated] == [late] * 4
    model = pickle.loads(pickle.dumps(quick().fit(X[:400], y[:400], time="day")))
    assert np.diff(model.predict_interval(rows))[:, 0] == pytest.approx([early[1], *[late[1]] * 2])


@pytest.mark.parametrize(
    "days",
    [
        ["2024-01-01"] * 40,
        ["2024-01-01"] * 39 + ["2024-01-02"],
        [None] * 39 + ["2024-01-02"],
        ["2024-01-01"] * 2 + ["2024-01-02"] * 38,
    ],
)
def test_the_default_time_is_skipped_where_it_cannot_be_checked(days, tmp_path):
    X, y = tables.noise(40, 1)
    figures = json.loads(fitted((X.assign(day=days), y), tmp_path, "--format", "json").stdout)
    assert (figures["future_loss"], figures["left_out"]) == (None, [])
    assert gudel("fit", "data.csv", "--time", "day", "-o", "m.model", cwd=tmp_path).returncode == 2


@pytest.mark.parametrize("form", [int, "P{}".format])
def test_rows_of_unknown_subjects_get_the_wider_set(form, tmp_path):
    def visits(*arguments):
        X, y = tables.visits(*arguments)
        return X.assign(patient_id=X["patient_id"].map(form)), y

    X, y = visits(100, 1)
    figures = json.loads(fitted((X, y), tmp_path, "--format", "json").stdout)
    assert (figures["loss"], figures["left_out"]) == (pytest.approx(0, abs=0.03), [])
    assert figures["future_loss"] == pytest.approx(0.5, abs=0.12)
    model, (X_new, y_new) = wg.GudelStackClassifier.load(tmp_path / "m.model"), visits(300, 2, 500)
    assert model.predict_set(X).sum(axis=1).mean() < 1.05
    assert model.predict_set(X_new)[X_new.index, (y_new == "yes").astype(int)].mean() > 0.85


def test_a_rare_class_that_is_missed_is_named_and_explained(tmp_path):
    said = fitted(tables.faults(1500, 1, shift=0.7), tmp_path).stdout
    assert "predicts the commonest class, the error is 5.00%" in " ".join(said.split())
    assert "of the rows of the rare class 'faulty'" in " ".join(said.split())
    tables.saved(*tables.faults(3000, 2, shift=0.7), tmp_path / "new.csv")
    done = gudel("explain", "m.model", "new.csv", "--format", "json", cwd=tmp_path)
    assert "measures Brier's loss" in done.stderr
    rows = json.loads(done.stdout)
    assert {row["column"] for row in rows[:2]} == {"a", "b"}
    assert rows[1]["low"] > 0
    command = said[said.index("gudel fit") :].partition("\n\n")[0].replace("\\\n", "")
    again = " ".join(gudel(*shlex.split(command)[1:], cwd=tmp_path).stdout.split())
    assert "Expect it to find 80%" in again
    assert "rare class" not in again + fitted(tables.faults(600, 1, shift=4), tmp_path).stdout


@pytest.mark.full_pool
def test_the_precision_holds_on_fresh_rows(tmp_path):
    X, y = tables.faults(20_000, 0, shift=2)
    found = []
    for seed in SEEDS:
        model = classifier(learner="NaiveBayes", precision=0.9).fit(*tables.faults(4000, seed, 2))
        is_flagged = model.predict(X) == "faulty"
        assert (is_flagged == (model.predict_proba(X)[:, 0] >= model.threshold_)).all()
        found.append((y[is_flagged] == "faulty").mean())
        assert is_flagged[y == "faulty"].mean() > 0.35
    assert found == pytest.approx([0.9] * 3, abs=0.06)
    model.save(tmp_path / "m.model")
    loaded = wg.GudelStackClassifier.load(tmp_path / "m.model")
    assert (loaded.precision, loaded.threshold_) == (0.9, model.threshold_)
    assert loaded.loss_ == pytest.approx((model.predict(X) != y).mean(), abs=0.01)
    with pytest.raises(wg.GudelError, match=r"No threshold gives 'faulty' a precision of 0\.9"):
        classifier(learner="NaiveBayes", precision=0.9).fit(*tables.faults(1000, 1, shift=0))


def test_a_stack_with_costs_predicts_the_cheapest_class(tmp_path):
    X, y = tables.faults(600, 1)
    model = classifier(learner="NaiveBayes", cost_matrix={"faulty": {"sound": 19}}).fit(X, y)
    model.save(tmp_path / "m.model")
    loaded = wg.GudelStackClassifier.load(tmp_path / "m.model")
    assert (loaded.cost_matrix, loaded.threshold_) == ([[0, 19], [1, 0]], None)
    for one in (model, loaded):
        assert ((one.predict(X) == "faulty") == (one.predict_proba(X)[:, 0] > 0.05)).all()
    with pytest.raises(wg.GudelError, match="`recall` and `cost_matrix` would each decide"):
        model.set_params(recall=0.8).fit(X, y)


@pytest.mark.full_pool
def test_the_precision_of_an_oversampled_class_is_that_on_fresh_rows():
    X_new, y_new = tables.faults(20_000, 0, shift=2)
    X, y = tables.faults(4000, 1, shift=2)
    X, y = tables.repeated(X, y, np.where(y == "faulty", 19, 1))
    is_flagged = (
        classifier(learner="NaiveBayes", precision=0.8).fit(X, y).predict(X_new) == "faulty"
    )
    assert (y_new[is_flagged] == "faulty").mean() == pytest.approx(0.8, abs=0.07)


@pytest.mark.full_pool
def test_a_short_series_has_finite_intervals_and_a_drift_widens_both_ends():
    X, y = tables.prices(80, 1)
    X, y = X.assign(day=pd.date_range("2020-01-01", periods=80)), y + 9 * (X.index >= 48)
    days = X["day"][:60].dt.strftime("%Y-%m-%d").tolist()
    for model in (regressor().fit(X[:60], y[:60]), regressor().fit(X[:60], y[:60], time=days)):
        reach = abs(model.predict_interval(X[60:]) - model.predict(X[60:])[:, None])
        assert 7 < reach.min() <= reach.max() < np.inf


def test_too_few_positive_amounts_have_no_bound_but_0():
    X, y = tables.claims(15, 1)
    assert regressor().fit(X, y).predict_interval(X[:1]).tolist() == [[0, np.inf]]


def test_several_columns_of_dates_ask_for_the_time(caplog):
    X, y = tables.drifting(100, 1)
    assert regressor().fit(X.assign(paid=X["day"]), y).future_loss_ is None
    assert "name the rows' time, as in time='day'" in caplog.text.replace("`", "")
