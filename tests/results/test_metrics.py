"""Every metric is scikit-learn's, on the same predictions."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import load_iris, load_wine

import weka_gudel as wg
from tests.helpers import assert_same, gudel, only, rows_of, write_plants
from weka_gudel.core.metrics import METRICS, Answers, confusion
from weka_gudel.errors import InputError

pytestmark = [
    pytest.mark.usefixtures("no_report"),
    pytest.mark.filterwarnings("ignore:y_pred contains classes"),
]
# scikit-learn has no ece and no measures of members. test_lab.py holds those to their formulas.
OF_CLASSES = {
    name: one
    for name, one in METRICS.items()
    if one.is_for_numbers is False and not one.is_of_members and name != "ece"
}


def scikit_learns(folds, positive):
    """`folds` holds labels, shares, predicted classes and weights, of labelled rows."""
    y, q, predicted, weights = (np.concatenate(parts) for parts in zip(*folds, strict=True))
    given = {"y_true": y, "y_pred": predicted, "sample_weight": weights}
    over = {"average": "macro", "labels": np.unique(y) if positive is None else [positive]}
    truth = np.eye(q.shape[1])[y]

    def over_folds(score):
        return np.mean(
            [
                np.mean([score(own == k, shares[:, k].round(10), sample_weight=w) for k in classes])
                for own, shares, _, w in folds
                if (classes := [k for k in np.unique(own) if positive in (None, k)])
                and (len(set(own)) > 1 or score is metrics.average_precision_score)
            ]
        )

    return {
        "accuracy": metrics.accuracy_score(**given),
        "balanced_accuracy": metrics.balanced_accuracy_score(**given),
        "precision": metrics.precision_score(**given, **over, zero_division=0),
        "recall": metrics.recall_score(**given, **over),
        "f1": metrics.f1_score(**given, **over),
        "mcc": metrics.matthews_corrcoef(**given),
        "kappa": metrics.cohen_kappa_score(y, predicted, sample_weight=weights),
        "log_loss": metrics.log_loss(
            np.ones(len(y)), q[truth > 0].clip(1e-6), sample_weight=weights, labels=[0, 1]
        ),
        "brier": q.shape[1] * metrics.mean_squared_error(truth, q, sample_weight=weights),
        "roc_auc": over_folds(metrics.roc_auc_score),
        "average_precision": over_folds(metrics.average_precision_score),
    }


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, 1), (5, None)])
def test_on_random_folds_with_ties_weights_gaps_and_a_missing_class(seed, classes, positive):
    generator, folds, tallies = np.random.default_rng(seed), [], {name: [] for name in OF_CLASSES}
    for present in (classes - 1, *[min(classes, 4)] * 2):
        y, weights = generator.integers(-1, present, 40), generator.choice([0.5, 1, 3], 40)
        q = generator.integers(0, 3, (40, classes)) + np.eye(classes)[y]
        q /= q.sum(axis=1, keepdims=True)
        folds.append([own[y >= 0] for own in (y, q, q.argmax(axis=1), weights)])
        winners = np.eye(classes, dtype=bool)[q.argmax(axis=1)]
        matrix = confusion(y, winners, weights)
        for name, metric in OF_CLASSES.items():
            tallies[name].append(
                metric.tally(Answers.of(y, q, weights, winners)) if metric.tally else matrix
            )
    ours = {name: OF_CLASSES[name].value(np.array(own), positive) for name, own in tallies.items()}
    assert ours == pytest.approx(scikit_learns(folds, positive))


@pytest.fixture
def two_classes(tmp_path):
    path = write_plants(tmp_path / "two.arff", weights=True, unlabelled=True)
    path.write_text(path.read_text().replace("fern,moss,reed", "fern,moss").replace("reed", "moss"))
    return path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("data", "given", "positive"),
    [("weighted_plants", None, None), ("two_classes", None, 0), ("two_classes", "moss", 1)],
)
def test_through_a_study_to_the_summary_the_folds_and_the_arff(
    request, tmp_path, data, given, positive
):
    path, out = request.getfixturevalue(data), tmp_path / "out"
    options = {"learners": "J48", "folds": 3, "ties": "first", "keep_members": True}
    results = wg.run(path, metrics=list(OF_CLASSES), positive=given, out=out, **options)
    for scheme, row in (
        ("quadratic", {"scheme": "quadratic", "weighting": "uniform"}),
        ("probabilistic", {"learner": "Bagging -W J48"}),
    ):
        folds = []
        for members in results.members(path.stem, "J48"):
            vote = wg.vote(members, scheme=scheme, ties="first")
            parts = members.y_true, vote.shares, vote.predicted, members.instance_weights
            folds.append([own[members.y_true >= 0] for own in parts])
        for found, own in (
            (only(results.summary, **row), folds),
            (only(results.folds, fold=2, **row), folds[1:2]),
        ):
            assert found[list(OF_CLASSES)].to_dict() == pytest.approx(scikit_learns(own, positive))
    assert [row["f1"] for row in rows_of(out / "summary.arff")] == results.summary["f1"].tolist()
    in_arff = [row["Roc_auc"] for row in rows_of(out / "results.arff")]
    assert in_arff == results.folds["roc_auc"].tolist()


def test_metrics_and_the_positive_class_can_be_asked_later(two_classes, tmp_path):
    options = {"learners": "J48", "folds": 3}
    wg.run(two_classes, out=tmp_path / "out", metrics="brier", **options)
    question = {"metrics": ["f1", "roc_auc"], "positive": "moss"}
    expected = wg.run(two_classes, **options, **question)
    assert_same(wg.load_results(tmp_path / "out").score(**question).folds, expected.folds)
    wg.run(two_classes, out=tmp_path / "out", **options, **question)
    held = wg.load_results(tmp_path / "out").summary
    assert held["brier"].notna().all()
    assert_same(held.drop(columns="brier"), expected.summary)


def test_a_folder_that_grows_keeps_its_metrics_and_its_positive_class(two_classes, tmp_path):
    options, question = (
        {"learners": "J48", "folds": 3},
        {"metrics": "recall,roc_auc", "positive": "moss"},
    )
    wg.run(two_classes, out=tmp_path / "out", **options, **question)
    wg.run(two_classes, out=tmp_path / "out", runs=2, baselines="ZeroR", **options)
    expected = wg.run(two_classes, runs=2, baselines="ZeroR", **options, **question)
    assert_same(wg.load_results(tmp_path / "out").summary, expected.summary)


def test_an_undefined_metric_takes_only_its_own_result_out_of_a_comparison(two_classes, caplog):
    results = wg.run(two_classes, learners="J48", baselines="ZeroR", folds=3)
    baselines = wg.compare(results, metric="mcc").query("scheme == 'baseline'")
    assert baselines["learner"].tolist() == ["Bagging -W J48", "J48"]
    assert "mcc is undefined or missing for 'ZeroR'" in caplog.text


@pytest.mark.slow
def test_what_is_undefined_is_not_shown_as_zero(two_classes):
    flags = "-W", "ZeroR", "-x", 2, "--metrics", "precision,recall,mcc", "--schemes", "democratic"
    done = gudel("run", two_classes, *flags)
    assert "the positive class is the rarer one, 'fern'" in done.stderr
    *name, _, precision, recall, mcc = (
        done.stdout.partition("\n\n\nFirst of all")[0].splitlines()[-1].split()
    )
    assert (name, precision, recall, mcc) == (["one", "ZeroR"], "-", "0.0000", "-")


def test_a_test_knows_whether_more_is_better():
    pairs = [load(return_X_y=True) for load in (load_iris, load_wine)]
    data = [(X[n:], y[n:]) for X, y in pairs for n in range(3)]
    options = {"learners": "ZeroR", "baselines": "NaiveBayes", "members": 1, "folds": 5}
    results = wg.run(data, metrics="roc_auc,log_loss", **options)
    for metric, sign in (("roc_auc", 1), ("f1", 1), ("log_loss", -1)):
        tests = [
            wg.compare(results, metric=metric, control="ZeroR", per_dataset=within)
            for within in (False, True)
        ]
        across = tests[0].query("learner == 'NaiveBayes'").iloc[0]
        assert (across.wins, across.mean_rank, across.metric) == (6, 1, metric)
        assert sign * across.effect > 0.4
        assert set(tests[1].query("learner == 'NaiveBayes'")["mark"]) == {"v"}
    with pytest.raises(InputError, match="not scored for brier"):
        wg.compare(results, metric="brier")


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ("two_classes", {"positive": "mos"}, "Unknown positive label .* Did you mean 'moss'"),
        ("plants", {"positive": "moss"}, "needs two classes"),
        ("plants", {"metrics": "auc"}, "Unknown metric 'auc'"),
        ("plants", {"metrics": "f1", "class_": 1, "loss_function": "squared"}, "needs classes"),
    ],
)
def test_what_is_refused(request, data, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(request.getfixturevalue(data), **options)
