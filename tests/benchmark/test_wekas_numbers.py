"""Our numbers against Weka's own, and against an independent program's."""

import jpype
import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from scripts import check_reference
from tests import helpers
from tests.helpers import classifier_of, cross_validated, incorrect_in, instances_of, only, weka
from weka_gudel.learners.weka import tables
from weka_gudel.learners.weka.jvm import java

# Few and many classes, nominal and numeric columns, missing values, and folds with no errors.
SUBSET = ["anneal", "autos", "glass", "iris", "labor", "primary-tumor", "sonar", "soybean", "zoo"]
UNIFORM_FIRST = {"scheme": "probabilistic", "weighting": "uniform", "ties": "first"}


@pytest.fixture(scope="module")
def summary():
    return check_reference.summary_for(helpers.shared(), SUBSET)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "find_gaps", "rows_per_set"),
    [
        ("weka-errors.csv", check_reference.count_gaps, 2),
        ("decomposition.csv", check_reference.term_gaps, 20),
    ],
)
def test_the_reference_tables_are_met(summary, table, find_gaps, rows_per_set):
    expected = pd.read_csv(helpers.shared(f"reference/{table}")).query("dataset in @SUBSET")
    gaps = list(find_gaps(expected, summary))
    assert len(gaps) == rows_per_set * len(SUBSET)
    assert max(gaps) <= 1e-9
    assert min(find_gaps(expected, summary.assign(loss=summary["loss"] + 1e-6))) > 1e-9


@pytest.mark.slow
@pytest.mark.parametrize(
    "learner", ["J48 -U", "NaiveBayes -K", "RandomTree", "REPTree", "IBk -K 3", "SMO"]
)
def test_any_learner_with_instance_weights_and_unlabelled_rows(weighted_plants, learner):
    options = {"members": 4, "bag_percent": 70, "bag_seed": 5, "folds": 4, "seed": 3}
    summary = wg.run(weighted_plants, learners=learner, ties="first", **options).summary
    name, _, own = learner.partition(" ")
    bag = cross_validated(f"Bagging -I 4 -P 70 -S 5 -W .{name} -- {own}", weighted_plants, 4, 3)
    alone = cross_validated(f".{learner}", weighted_plants, 4, 3)
    assert only(summary, **UNIFORM_FIRST).loss == pytest.approx(bag.errorRate(), abs=1e-12)
    assert only(summary, learner=learner, scheme="baseline").loss == pytest.approx(
        alone.errorRate()
    )
    assert set(summary["instances"]) == {82}


def test_instance_weights_are_refused_for_a_learner_that_weka_refuses_them_for(weighted_plants):
    with pytest.raises(
        wg.GudelError, match=r"'OneR' cannot take this data\. Some instance weights"
    ):
        wg.run(weighted_plants, learners="OneR")


def test_counting_training_accuracy_leaves_a_learner_that_changes_as_it_predicts_alone(plants):
    def members(weightings):
        results = wg.run(plants, learners="IBk -K 3 -I", weightings=weightings, keep_members=True)
        return np.hstack([fold.proba for fold in results.members("plants", "IBk -K 3 -I")])

    assert (members("accuracy") == members("uniform")).all()


def test_each_run_has_the_next_seed(plants):
    folds = wg.run(plants, learners="J48", runs=2, seed=7, folds=3, ties="first").folds
    ours = folds.query("learner == 'Bagging -W J48'").eval("wrong = loss * instances")
    wekas = [cross_validated("Bagging -W J48", plants, 3, seed).incorrect() for seed in (7, 8)]
    assert ours.groupby("run")["wrong"].sum().tolist() == pytest.approx(wekas)


@pytest.mark.slow
@pytest.mark.parametrize("percentage", [66, 25])
def test_a_percentage_split_is_that_of_wekas_command_line(plants, percentage):
    summary = wg.run(plants, learners="J48", split_percentage=percentage, seed=4).summary
    ours = only(summary, learner="Bagging -W J48")
    split = "-t", plants, "-split-percentage", percentage, "-s", 4
    wekas = weka("weka.classifiers.meta.Bagging", *split, "-W", "J48").stdout
    assert ours.loss * ours.instances == pytest.approx(incorrect_in(wekas))
    assert ours.instances == int(wekas.split("Total Number of Instances")[-1].split()[0])


@pytest.mark.slow
def test_a_test_file_and_a_class_in_the_first_column():
    train, test = (helpers.shared(f"uci-awkward/spect-{part}.arff") for part in ("train", "test"))
    summary = wg.run(train, test=test, class_="first", learners="J48", ties="first").summary
    ours = only(summary, **UNIFORM_FIRST)
    wekas = weka("weka.classifiers.meta.Bagging", "-t", train, "-T", test, "-c", 1, "-W", "J48")
    assert ours.loss * 187 == pytest.approx(incorrect_in(wekas.stdout))


@pytest.mark.slow
def test_a_baseline_runs_on_the_same_folds(plants):
    summary = wg.run(plants, learners="OneR", baselines=["RandomForest -I 7"]).summary
    expected = cross_validated("RandomForest -I 7", plants).errorRate()
    assert only(summary, learner="RandomForest -I 7").loss == pytest.approx(expected)


@pytest.mark.slow
def test_an_inner_learner_may_be_stock_bagging_by_its_short_name(plants):
    spec = "AdaBoostM1 -I 2 -W Bagging"
    summary = wg.run(plants, learners="OneR", baselines=spec, folds=2).summary
    expected = cross_validated(spec.replace("Bagging", ".Bagging"), plants, 2).errorRate()
    assert only(summary, learner=spec).loss == pytest.approx(expected)


def test_weights_are_the_accuracies_of_members_that_weka_trains_one_by_one(weighted_plants):
    options = {"learners": "J48", "members": 3, "test": weighted_plants, "keep_members": True}
    results = wg.run(weighted_plants, **options)
    data = instances_of(weighted_plants)
    expected = {"accuracy": [], "oob": []}
    for member in range(3):
        drawn = jpype.JBoolean[len(data)]
        tree = classifier_of("J48")
        tree.buildClassifier(data.resampleWithWeights(java("java.util.Random")(1 + member), drawn))
        for weighting, accuracies in expected.items():
            evaluation = java("weka.classifiers.Evaluation")(data)
            for row, in_bag in zip(data, drawn, strict=True):
                if weighting == "accuracy" or not in_bag:
                    evaluation.evaluateModelOnce(tree, row)
            accuracies.append(evaluation.pctCorrect())
    for weighting, accuracies in expected.items():
        (fold,) = results.members("weighted", "J48", weighting=weighting)
        assert fold.member_weights == pytest.approx(np.divide(accuracies, sum(accuracies)))


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "scheme"), [("AVG", "probabilistic"), ("MAX", "aristocratic")])
def test_wekas_vote_over_the_same_members(plants, rule, scheme):
    learners = ["J48", "NaiveBayes", ".Logistic"]
    data, vote = instances_of(plants), classifier_of(f"Vote -R {rule} -B {' -B '.join(learners)}")
    vote.buildClassifier(data)
    proba = [
        [member.distributionForInstance(row) for row in data] for member in vote.getClassifiers()
    ]
    ours = wg.vote(wg.MemberPredictions(proba, [0] * len(data)), scheme=scheme, ties="first")
    np.testing.assert_allclose(ours.shares, [vote.distributionForInstance(row) for row in data])


@pytest.mark.slow
def test_threads_and_chunks_change_no_result(weighted_plants, monkeypatch):
    options = {"ties": helpers.TIE_RULES, "weightings": "uniform,accuracy,oob", "folds": 5}
    serial = wg.run(weighted_plants, jobs=1, **options).folds
    monkeypatch.setattr(tables, "CHUNK_BYTES", 1000)
    threaded = wg.run(weighted_plants, jobs=4, **options).folds
    pd.testing.assert_frame_equal(threaded, serial, check_exact=True)


def test_a_smaller_bag_is_a_prefix_of_the_largest(plants):
    options = {"learners": "J48", "weightings": "uniform,accuracy,oob,best", "folds": 3}
    prefix = wg.run(plants, members=[3, 8], **options).summary.query("members == 3")
    alone = wg.run(plants, members=3, **options).summary.query("members == 3")
    pd.testing.assert_frame_equal(prefix, alone, check_exact=True)
