"""What a researcher with a new combiner needs: more sweeps, noise for any learner, own metrics."""

import html
import json
import re
import shlex
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy.optimize import brentq
from scipy.special import rel_entr
from sklearn.dummy import DummyClassifier
from sklearn.metrics import log_loss

import weka_gudel as wg
from tests.helpers import cross_validated, gudel, gudel_json, only, rows_of, uci

SMALL = {"learners": "J48", "members": 5, "folds": 2, "weightings": "uniform", "report": False}
CODE = """
import numpy as np

class Top:
    def __init__(self, k=1):
        self.k = k + 0
    def fit(self, training):
        self.best = np.argsort(-training.oob_accuracy, kind="stable")[: self.k]
    def predict_proba(self, proba, X):
        return proba[self.best].mean(axis=0)

def surprise(y, shares):
    return -np.log(shares[np.arange(len(y)), y].clip(1e-15)).mean()

def word(y, shares):
    return "good"

def a_margin(y, shares, scale=1):
    shares.sort(axis=1)
    return scale * (shares[:, -1] - shares[:, -2]).mean()

reliability = surprise
"""


@pytest.fixture
def code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CODE)
    return tmp_path / "mine.py"


class Spy:
    """Keeps what it was given, and votes as the mean."""

    seen: ClassVar[list] = []

    def fit(self, training):
        Spy.seen.append(training)

    def predict_proba(self, proba, X):
        return proba.mean(axis=0)


class Recorder(DummyClassifier):
    seen: ClassVar[list] = []

    def fit(self, X, y, sample_weight=None):
        Recorder.seen.append((X, y))
        return super().fit(X, y)


@pytest.mark.usefixtures("empty_figures")
@pytest.mark.parametrize(
    ("flag", "template", "name", "values"),
    [
        ("--schemes", "{code}:Top k={{k}}", "k", [1, 4]),
        ("--label-noise", "{{n}}", "n", [0, 30]),
        ("--bag-percent", "{{p}}", "p", [30, 100]),
    ],
)
def test_each_value_gives_a_separate_runs_results_and_the_pages_command_repeats_them(
    plants, code, flag, template, name, values
):
    template, common = template.format(code=code), ("run", plants, "-W", "J48", "-I", 5, "-x", 2)
    sweep = "--sweep", f"{name}={values[0]},{values[1]}"
    swept = gudel_json(*common, flag, template, *sweep, "-o", "out")
    for value in values:
        alone = gudel_json(*common, flag, template.replace(f"{{{name}}}", str(value)))
        found = [row for row in swept if row[name] in (value, None)]
        figures = [sorted((r["scheme"], r["loss"]) for r in rows) for rows in (alone, found)]
        assert figures[0] == figures[1]
    assert gudel("report", "out").returncode == 0  # Now without the code at hand.
    page = (code.parent / "out/report.html").read_text()
    assert str(code.parent) not in page
    command = shlex.split(html.unescape(re.findall("<pre>(gudel run .*)</pre>", page)[-1]))
    assert gudel_json(*command[1:], "--no-report") == swept
    assert f"From {name}={values[0]} to {name}={values[1]}, member" in wg.verdict("out").text


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label_noise": "{n}"}, r"\{n\} needs its values from `sweep`"),
        ({"bag_percent": "{p}", "sweep": "p=50,101"}, "from 1 to 100, not '101'"),
        ({"schemes": "mine.py:Top k={k}"}, r"\{k\} needs its values"),
        ({"schemes": "mine.py:Top k={k}", "sweep": "k=1,many"}, "'Top k=many' failed at line 6"),
        ({"schemes": "mine.py:Top depth=2"}, "unexpected keyword argument 'depth'"),
        ({"metrics": "mine.py:word"}, "must return one finite number"),
    ],
)
def test_a_fault_is_named_before_training(plants, code, trained, options, cause):
    with pytest.raises(wg.GudelError, match=cause):
        wg.run(plants, **SMALL | options)
    assert not trained


def test_a_sweeps_verdict_has_the_figures_of_its_table(plants):
    results = wg.run(plants, **SMALL | {"learners": "J48 -M {m}", "sweep": "m=2,5,20"})
    ends = [only(results.summary, scheme="probabilistic", m=m) for m in (2, 20)]
    rise, mends = (100 * (ends[1][t] - ends[0][t]) for t in ("member_loss", "good_diversity"))
    more = f"{abs(mends):.1f} {'more' if mends > 0 else 'fewer'}"
    said = f"From m=2 to m=20, member loss rises by {rise:.1f} points and voting mends {more}."
    assert said in wg.verdict(results).text
    assert max(map(len, repr(results).splitlines())) <= 80


def test_a_sweep_of_boosting_shows_boostings_answer():
    results = wg.run(uci("diabetes"), ensembles="AdaBoostM1 -I {i}", sweep="i=3,20", folds=3)
    rows = [line.split() for line in repr(results).splitlines() if re.match("(3|20) ", line)]
    for rounds, own, shown, *_ in rows:
        wekas = cross_validated(f"AdaBoostM1 -I {rounds}", uci("diabetes"), 3).pctIncorrect()
        assert own == shown == f"{wekas:.2f}"
    assert len(rows) == 2


def test_scikit_learn_gets_the_labels_that_weka_spoils(plants):
    Spy.seen.clear()
    options = SMALL | {"learners": ["J48", "sklearn:GaussianNB"], "schemes": [Spy()]}
    frame = pd.DataFrame(rows_of(plants)).dropna()
    results = wg.run(frame, label_noise=40, **options)
    by_learner = {
        name: [one.y.tolist() for one in Spy.seen if one.learners[0] == name]
        for name in options["learners"]
    }
    assert by_learner["J48"] == by_learner["sklearn:GaussianNB"]
    first, classes = Spy.seen[0], frame["kind"].unique()
    true = frame.set_index(["height", "width"]).loc[zip(first.X.height, first.X.width, strict=True)]
    assert (classes[first.y] != true["kind"]).mean() == pytest.approx(0.4, abs=0.03)
    tested = results.instances.query(
        "learner == 'sklearn:GaussianNB' and scheme == 'Spy'"
    ).sort_values("row")
    assert tested["label"].tolist() == frame["kind"].tolist()


def test_in_time_a_baseline_gets_its_rows_in_the_order_of_time():
    Recorder.seen.clear()
    day = np.random.default_rng(1).permutation(60)
    frame = pd.DataFrame({"day": day, "x": day / 2, "y": np.where(day % 2, "a", "b")})
    wg.run(frame, time="day", baselines=[Recorder()], **SMALL)
    assert [X[:, 0].tolist() for X, _ in Recorder.seen[-2:]] == [
        (np.arange(rows) / 2).tolist() for rows in (20, 40)
    ]


def test_instances_have_each_results_probabilities_and_the_manifest_the_version(plants, tmp_path):
    summary = wg.run(plants, instances=True, metrics="brier", out=tmp_path, **SMALL).summary
    rows = pd.DataFrame(rows_of(tmp_path / "instances.arff"))
    truth = pd.get_dummies(rows["label"], prefix="p", dtype=float)
    briers = ((rows[truth.columns] - truth) ** 2).sum(axis=1, skipna=False)
    found = briers.groupby([rows["learner"], rows["scheme"]]).mean()
    assert found.to_dict() == pytest.approx(
        summary.set_index(["learner", "scheme"]).brier.to_dict()
    )
    versions = json.loads((tmp_path / "manifest.json").read_text())["versions"]
    assert versions["scikit-learn"] == sklearn.__version__


def test_an_own_metric_is_a_mean_over_folds_and_is_kept(plants, code):
    options = SMALL | {"learners": "NaiveBayes", "keep_members": True, "out": "out"}
    results = wg.run(plants, metrics="mine.py:surprise", **options)
    each = [log_loss(f.y_true, f.proba.mean(0)) for f in results.members("plants", "NaiveBayes")]
    for held in (results, wg.load_results("out")):
        assert only(held.summary, scheme="probabilistic").surprise == pytest.approx(np.mean(each))
    ranked = wg.compare("out", all=True, metric="surprise").sort_values("mean_rank")
    assert ranked["mean_loss"].is_monotonic_increasing
    assert gudel_json("score", "out", "--schemes", "median", "--no-report")[0]["surprise"] is None
    code.write_text(CODE.replace(".mean()\n", ".max()\n"))
    again = gudel("score", "out", "--metrics", "mine.py:surprise", "--no-report")
    assert "The metric 'surprise' has changed" in again.stderr


def test_the_metrics_of_the_members_and_of_calibration_follow_their_formulas():
    Spy.seen.clear()
    names = ["ece", "c_bound", "tandem_bound", "disagreement", "pair_kappa", "q_statistic"]
    options = SMALL | {"members": 7, "schemes": ["democratic", "probabilistic", Spy()]}
    results = wg.run(uci("kr-vs-kp"), metrics=names, ties="first", keep_members=True, **options)
    found, folds = only(results.summary, scheme="democratic"), results.members("kr-vs-kp", "J48")
    proba, y = (
        np.concatenate([f.proba for f in folds], 1),
        np.concatenate([f.y_true for f in folds]),
    )
    votes, shares = proba.argmax(axis=2), proba.mean(axis=0)
    error, apart = (votes != y).mean(), (votes[:, None] != votes).mean()
    assert found.c_bound == pytest.approx(1 - (1 - 2 * error) ** 2 / (1 - 2 * apart))
    for name, field in (("disagreement",) * 2, ("pair_kappa", "kappa"), ("q_statistic",) * 2):
        each = [getattr(wg.diversity_measures(fold), field) for fold in folds]
        assert found[name] == pytest.approx(np.mean(each))
    gaps = pd.Series((shares.argmax(axis=1) == y) - shares.max(axis=1))
    bins = pd.cut(shares.max(axis=1).round(9), np.arange(11) / 10, labels=False)
    other = only(results.summary, scheme="probabilistic")
    assert other.ece == pytest.approx(gaps.groupby(bins).sum().abs().sum() / len(y))
    assert found.tandem_bound == pytest.approx(np.mean([*map(tandem_bound, Spy.seen)]))
    assert found.loss < min(found.c_bound, found.tandem_bound) < found.tandem_bound < 1
    assert pd.isna([other.c_bound, other.tandem_bound]).all()


def tandem_bound(training):
    pairs = [(i, j) for i in range(len(training)) for j in range(len(training))]
    shared = [~training.in_bag[i] & ~training.in_bag[j] for i, j in pairs]
    both = [~training.right[i] & ~training.right[j] for i, j in pairs]
    seen = np.mean([wrong[rows].mean() for wrong, rows in zip(both, shared, strict=True)])
    rows = min(map(np.sum, shared))
    room = np.log(2 * np.sqrt(rows) / 0.05) / rows
    return 4 * brentq(lambda p: rel_entr(seen, p) + rel_entr(1 - seen, 1 - p) - room, seen, 0.999)


@pytest.mark.parametrize("option", [{}, {"group": "g"}, {"time": "g"}, {"label_noise": 5}])
def test_the_tandem_bound_needs_rows_that_are_drawn_alike(option):
    x = np.arange(300)
    frame = pd.DataFrame({"g": x // 3, "x": x % 17, "y": np.where(x % 17 > 8, "a", "b")})
    summary = wg.run(frame, metrics="tandem_bound", **SMALL | option).summary
    assert pd.isna(only(summary, scheme="democratic").tandem_bound) == bool(option)


def test_a_combiner_on_another_bag_is_advised_if_it_is_the_best():
    class Rule(Spy):
        """It knows the rule, but speaks only for the worse bag."""

        def fit(self, training):
            self.speaks = training.learners[0] == "ZeroR"

        def predict_proba(self, proba, X):
            rule = np.eye(2)[(X["a"] * X["b"] > 0).astype(int)]
            return rule if self.speaks else proba.mean(axis=0)

    X = pd.DataFrame(np.random.default_rng(1).normal(size=(400, 2)), columns=["a", "b"])
    X["hint"] = X["a"] * X["b"] + np.random.default_rng(2).normal(size=400)
    options = {"learners": ["OneR", "ZeroR"], "schemes": ["probabilistic", Rule()], "folds": 5}
    verdict = wg.verdict(wg.run((X, X["a"] * X["b"] > 0), **SMALL | options))
    assert (verdict.use, verdict.beats_weka) == ("Rule, 5 x ZeroR", True)
    assert verdict.text.startswith("Use Rule voting (0.00% error with 5 x ZeroR).")


@pytest.mark.usefixtures("no_report")
def test_a_folder_with_a_swept_combiner_takes_other_values_and_other_code(plants, code):
    flags = "-W", "J48", "-x", 2, "--weightings", "uniform", "-o", "out"
    swept = "--schemes", "probabilistic,mine.py:Top k={k}"
    gudel_json("run", plants, *flags, *swept, "--sweep", "k=1,4")
    gudel_json("run", plants, *flags, *swept, "--sweep", "k=2")
    gudel_json("score", "out", "--metrics", "mine.py:surprise")
    assert sorted(wg.compare("out")["k"].dropna()) == [1, 2, 4]
    chosen = gudel_json("compare", "out", "--only", "Top k=4", "--only", "one J48=Tree")
    assert [row["scheme"] for row in chosen] == ["Top k=4", "baseline"]


def test_an_own_metric_spoils_no_other_and_is_scored_again_once_edited(plants, code):
    plain = wg.run(plants, metrics="log_loss", **SMALL).summary
    metrics = ["mine.py:a_margin scale=2", "log_loss"]
    first = wg.run(plants, metrics=metrics, out="out", **SMALL).summary
    assert first["log_loss"].tolist() == plain["log_loss"].tolist()
    code.write_text(CODE.replace("return scale *", "return 10 * scale *"))
    (name,) = set(first) - set(plain)
    again = {
        row[name] for row in gudel_json("score", "out", "--metrics", metrics[0], "--no-report")
    }
    assert sorted(again) == pytest.approx(sorted({*10 * first[name]}))
    assert "less counts as better" in gudel("compare", "out", "--metric", name).stdout
    with pytest.raises(wg.GudelError, match="'reliability' is taken"):
        wg.run(plants, metrics="mine.py:reliability", **SMALL)


def test_levels_of_noise_are_not_ranked_against_each_other(plants):
    verdict = wg.verdict(wg.run(plants, label_noise="{n}", sweep={"n": [30, 0]}, **SMALL))
    alone = wg.verdict(wg.run(plants, label_noise=30, **SMALL))
    assert "This verdict is for 30% label noise." in verdict.text
    columns = ["value", "change_low", "change_high"]
    pd.testing.assert_frame_equal(verdict.table[columns], alone.table[columns])
