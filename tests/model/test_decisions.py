"""A threshold for a recall, sets of labels, and the columns' importance."""

import pickle
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import norm

import weka_gudel as wg
from tests.helpers import ROOT, gudel, gudel_json, uci
from tests.model.test_files import wekas_labels
from weka_gudel.combiners.base import LeftOut
from weka_gudel.model.calibration import Calibration, Estimate

QUICK = {"learner": ["NaiveBayes", "RidgeModel"], "members": 20}


def patients(rows, seed):
    """A fifth are sick. Their `dose` is higher by 1.5 deviations, and `noise` tells nothing."""
    draws = np.random.default_rng(seed)
    is_sick = draws.random(rows) < 0.2
    X = pd.DataFrame({"noise": draws.normal(size=rows), "dose": draws.normal(1.5 * is_sick)})
    return X, pd.Series(np.where(is_sick, "sick", "well"), name="state")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patients")
    for name, seed in (("old", 1), ("new", 2)):
        pd.concat(patients(3000, seed), axis=1).to_csv(folder / f"{name}.csv", index=False)
    gudel("fit", "old.csv", "-W", "NaiveBayes", "-I", 20, "-o", "m.model", cwd=folder)
    return folder


def test_the_threshold_gives_the_recall_and_the_precision_that_is_promised(folder):
    said = gudel("fit", "old.csv", "-W", "NaiveBayes", "--recall", 0.8, "-o", "r.model", cwd=folder)
    promised = int(re.search(r"right in (\d+)%", " ".join(said.stdout.split()))[1]) / 100
    alarms = 0.8 * norm.sf(1.5 - norm.ppf(0.8))
    assert promised == pytest.approx(0.16 / (0.16 + alarms), abs=0.04)
    answers = pd.DataFrame(
        gudel_json("predict", "r.model", "new.csv", "--keep", "state", cwd=folder)
    )
    assert (answers.query("state == 'sick'")["predicted"] == "sick").mean() == pytest.approx(
        0.8, abs=0.05
    )
    assert (answers.query("predicted == 'sick'")["state"] == "sick").mean() == pytest.approx(
        promised, abs=0.04
    )


@pytest.mark.parametrize("positive", ["sick", "well"])
def test_an_estimator_keeps_its_threshold_in_a_file_and_a_pickle(positive, tmp_path):
    model = wg.GudelStackClassifier(recall=0.97, positive=positive, **QUICK).fit(*patients(3000, 3))
    X, y = patients(5000, 4)
    found = model.predict(X)
    assert (found[y == positive] == positive).mean() == pytest.approx(0.97, abs=0.02)
    model.save(tmp_path / "m.model")
    loaded = wg.GudelStackClassifier.load(tmp_path / "m.model")
    assert (loaded.recall, loaded.positive) == (0.97, positive)
    for twin in (
        loaded,
        pickle.loads(pickle.dumps(model)),
        wg.GudelClassifier.load(tmp_path / "m.model"),
    ):
        assert (twin.predict(X) == found).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    "recipe", [["-I", 5, "--recall", 0.9], ["-W", "J48", "--scheme", "democratic", "--recall", 1]]
)
def test_weka_decides_alike(recipe, tmp_path):
    gudel("fit", uci("credit-g"), *recipe, "-o", model := tmp_path / "m.model")
    ours = [row["predicted"] for row in gudel_json("predict", model, uci("credit-g"))]
    assert ours.count("bad") > 300
    assert wekas_labels(model, uci("credit-g")) == ours


@pytest.mark.parametrize("coverage", [0.9, 0.99])
def test_sets_hold_the_true_label_as_often_as_was_asked(coverage, folder):
    rows = gudel_json(
        "predict", "m.model", "new.csv", "--keep", "state", "--coverage", coverage, cwd=folder
    )
    sets = [row["possible"].split("|") for row in rows]
    assert all(row["predicted"] in labels for row, labels in zip(rows, sets, strict=True))
    covered = np.mean([row["state"] in labels for row, labels in zip(rows, sets, strict=True)])
    assert covered == pytest.approx(coverage, abs=(1 - coverage) / 2)
    marks = wg.GudelStackClassifier.load(folder / "m.model").predict_set(
        patients(3000, 2)[0], coverage=coverage
    )
    assert marks.tolist() == [["sick" in labels, "well" in labels] for labels in sets]


def test_the_quantile_is_the_conformal_one(caplog):
    """Of 19 rows, the class has the shares 1/20 to 19/20, and the residuals are -9 to 9."""
    ranks, ones = np.random.default_rng(5).permutation(19) + 1.0, np.ones(19)
    shares, spreads = np.column_stack([1 - ranks / 20, ranks / 20]), np.outer(ones, [0, 0.5])
    sets = Estimate.of(LeftOut(np.zeros(19, int), ones, shares, np.arange(19)), True, None)
    found = [20 * sets.quantile(coverage)[0] for coverage in (0.5, 0.9, 0.901, 0.95, 0.96)]
    assert found == pytest.approx([10, 18, 19, 19, np.inf])
    Calibration(sets).checked_coverage(0.96, "it")
    assert "too few rows for a coverage of 0.96" in caplog.text
    for units, expected in ((np.arange(19), [5, 7, 9]), (np.arange(19) // 2, [8, 9, np.inf])):
        ends = Estimate.of(LeftOut(ranks - 9, ones, spreads, units), False, None)
        found = [ends.quantile(coverage).tolist() for coverage in (0.5, 0.7, 0.9)]
        assert found == [[reach - 1, reach + 1] for reach in expected]


def test_importance_is_the_rise_in_error_that_the_mathematics_gives(folder):
    done = gudel("explain", "m.model", "new.csv", "--figure", "i.svg", cwd=folder)
    assert (done.returncode, done.stderr) == (0, "")
    assert ">dose<" in (folder / "i.svg").read_text()
    dose, noise = gudel_json("explain", "m.model", "new.csv", cwd=folder)
    assert [*dose] == ["column", "importance", "low", "high"]
    cut = 0.75 + np.log(4) / 1.5
    missed, alarms = 0.2 * norm.cdf(cut - 1.5), 0.8 * norm.sf(cut)
    flagged = 0.2 - missed + alarms
    rise = 0.8 * flagged + 0.2 * (1 - flagged) - missed - alarms
    assert dose["low"] < rise < dose["high"] < dose["low"] + 0.04
    assert (noise["column"], noise["importance"]) == ("noise", pytest.approx(0, abs=0.005))


def test_explain_warns_of_rows_that_the_model_has_memorised(folder):
    part = pd.read_csv(folder / "old.csv", dtype=str).sample(500, random_state=1)
    part[["state", "dose", "noise"]].to_csv(folder / "part.csv", index=False)
    flags = "-W", "RandomTree", "-I", 10, "--scheme", "probabilistic", "-o", "trees.model"
    assert gudel("fit", "old.csv", *flags, cwd=folder).returncode == 0
    said = {
        name: gudel("explain", "trees.model", name, cwd=folder) for name in ("part.csv", "new.csv")
    }
    assert "may be its training rows" in said["part.csv"].stderr
    assert (said["new.csv"].returncode, said["new.csv"].stderr) == (0, "")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit old.csv -o x.model --recall 80", "above 0 and at most 1"),
        ("fit old.csv -o x.model --positive sick", "Give one of those too"),
        ("fit old.csv -o x.model --recall 0.8 --positive ill", "Unknown positive label"),
        ("fit sample:iris -o x.model --recall 0.8", "needs two classes"),
        ("predict m.model new.csv --coverage 1", "at most 0.999"),
        ("explain m.model new.csv --loss-function squared", "Unknown loss function"),
        ("predict {old}/stack.model {old}/pears.csv --coverage 0.9", "lacks the out-of-bag scores"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(command, cause, folder):
    done = gudel(
        *(word.format(old=ROOT / "tests/released/2") for word in command.split()), cwd=folder
    )
    assert done.returncode == 2
    assert cause in done.stderr


def test_a_threshold_and_quantiles_are_not_saved_with_other_parameters(tmp_path):
    (X, y), path = patients(200, 1), tmp_path / "a.model"
    wg.GudelStackClassifier(learner="NaiveBayes", members=5, recall=0.99).fit(X, y).save(path)
    wg.GudelClassifier.load(path).save(path)
    assert wg.GudelStackClassifier.load(path).recall == 0.99
    plain = wg.GudelClassifier.load(path).set_params(cost_matrix=None)
    plain.save(path)
    loaded = wg.GudelStackClassifier.load(path)
    assert (loaded.predict(X) == plain.predict(X)).all()
    with pytest.raises(wg.GudelError, match="lacks the out-of-bag scores"):
        loaded.predict_set(X)
