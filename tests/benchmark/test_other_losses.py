"""Costs, Brier, log and squared loss in a run, and the trials of bvd."""

import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import (
    classifier_of,
    comparisons_in,
    cross_validated,
    gudel,
    instances_of,
    only,
    rows_of,
    shared,
    uci,
)
from weka_gudel.core.bias_variance import MemberTotals
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.jvm import java
from weka_gudel.report.comparisons import lines_of
from weka_gudel.report.terminal import table
from weka_gudel.report.text import as_text
from weka_gudel.results.results import study_of


@pytest.mark.slow
def test_probabilistic_voting_with_costs_is_cost_sensitive_classifier(tmp_path, caplog):
    costs = java("weka.classifiers.CostMatrix").parseMatlab("[0 1; 4 0]")
    text = java("java.io.StringWriter")()
    costs.write(text)
    (tmp_path / "d.cost").write_text(text.toString())
    options = {"learners": "J48", "ties": "first", "weightings": "uniform", "out": tmp_path}
    summary = wg.run(uci("diabetes"), cost_matrix=tmp_path / "d.cost", **options).summary
    assert "always predicts one class" in caplog.text

    def wekas_cost(command_line):
        data = instances_of(uci("diabetes"))
        evaluation = java("weka.classifiers.Evaluation")(data, costs)
        evaluation.crossValidateModel(
            classifier_of(command_line), data, 10, java("java.util.Random")(1)
        )
        return pytest.approx(evaluation.avgCost())

    around = 'CostSensitiveClassifier -M -cost-matrix "[0 1; 4 0]" -W .Bagging -- -W J48'
    assert only(summary, scheme="probabilistic").loss == wekas_cost(around)
    assert only(summary, learner="Bagging -W J48").loss == wekas_cost("Bagging -W J48")
    row = rows_of(tmp_path / "results.arff")[0]
    own_command = f"{row['Key_Scheme']} {row['Key_Scheme_options']}"
    assert only(summary, scheme="democratic").loss == wekas_cost(own_command)


def test_brier_loss_is_wekas_squared_error_over_the_classes(weighted_plants):
    summary = wg.run(weighted_plants, learners="J48", loss_function="brier").summary
    expected = 3 * cross_validated("Bagging -W J48", weighted_plants).rootMeanSquaredError() ** 2
    ours = summary.query("weighting == 'uniform' or learner == 'Bagging -W J48'")
    assert ours["loss"].tolist() == pytest.approx([expected] * 2)
    assert summary[["scheme", "ties", "basis"]][:2].isna().all(axis=None)


@pytest.mark.slow
def test_squared_loss_is_wekas_on_a_numeric_target():
    path = shared("uci-awkward/cpu.arff")
    summary = wg.run(path, loss_function="squared", baselines="LinearRegression").summary
    specs = "Bagging", "Bagging", "REPTree", ".LinearRegression"
    expected = [cross_validated(spec, path).rootMeanSquaredError() ** 2 for spec in specs]
    assert summary["loss"].tolist() == pytest.approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"loss_function": "log", "curves": True},
        {"loss_function": "squared", "class_": "height", "keep_members": True},
        {"cost_matrix": [[0, 1, 2], [1, 0, 1], [5, 1, 0]], "split_percentage": 50},
    ],
    ids=["log", "squared", "costs"],
)
@pytest.mark.usefixtures("empty_figures")
def test_every_report_shows_a_loss_that_is_no_percentage(plants, tmp_path, options):
    results = wg.run({"one": plants, "two": plants}, learners="REPTree", out=tmp_path, **options)
    loss = f"{results.summary['loss'][0]:.4f}"
    texts = [
        table(study_of(wg.load_results(tmp_path))),
        as_text(map(lines_of, comparisons_in(results, "REPTree"))),
    ]
    assert max(len(line) for text in texts for line in text.splitlines()) <= 80
    for text in (*texts, (tmp_path / "report.html").read_text()):
        assert loss in text
        assert "error%" not in text
    for source in (results, tmp_path / "results.arff"):
        assert f"{wg.compare(source)['mean_loss'][0]:.4f}" == loss


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cost_matrix": "[0 1; 1 0]"}, r"plants\.arff: .* but there are 3 classes"),
        ({"cost_matrix": {"fern": {"mos": 2}}}, "'mos'. Did you mean 'moss'"),
        ({"cost_matrix": '{"fern": 2}'}, "from the true label to the predicted"),
        ({"cost_matrix": "[0 1; 1]"}, "all of one length"),
        ({"cost_matrix": "[0 x; 1 0]"}, "'x' is not a cost"),
        ({"loss_function": "squared"}, "needs a numeric target"),
        ({"loss_function": "squared", "class_": 1, "weightings": "accuracy"}, "numeric target"),
        ({"loss_function": "squared", "class_": 1, "learners": "J48"}, "cannot take the class"),
    ],
)
def test_what_is_refused(plants, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, **options)


@pytest.mark.slow
def test_bvd_finds_trees_varied_and_naive_bayes_biased():
    found = wg.bvd(uci("vehicle"), trials=8, loss_function="brier").set_index("learner")
    assert found.loc["J48", "variance_effect"] > 3 * found.loc["NaiveBayes", "variance_effect"] > 0
    assert found.loc["NaiveBayes", "bias"] > 2 * found.loc["J48", "bias"]


@pytest.mark.slow
@pytest.mark.parametrize("loss", ["brier", "log"])
def test_the_diversity_effect_is_the_mean_diversity_of_the_trials(plants, loss, monkeypatch):
    bags, add = [], MemberTotals.add
    monkeypatch.setattr(MemberTotals, "add", lambda self, bag: (bags.append(bag), add(self, bag)))
    found = wg.bvd(plants, learners="J48", trials=4, loss_function=loss)
    diversities = [wg.decompose(bag, loss_function=loss).diversity for bag in bags]
    assert found["diversity_effect"][0] == pytest.approx(sum(diversities) / 4)
    assert all(bag.y_true.tolist().count(k) == 10 for bag in bags for k in range(3))


def test_a_bag_of_one_has_no_diversity_effect_and_trials_repeat(weighted_plants):
    options = {"learners": "J48", "members": 1, "trials": 6, "ties": "first"}
    found = wg.bvd(weighted_plants, jobs=2, **options)
    assert found["diversity_effect"].tolist() == pytest.approx([0] * 5)
    pd.testing.assert_frame_equal(found, wg.bvd(weighted_plants, jobs=1, **options))


@pytest.mark.slow
def test_costs_by_label_do_not_depend_on_the_order_of_the_labels(tmp_path, caplog):
    frame = pd.DataFrame(rows_of(uci("diabetes"))).iloc[:200]
    ill, well = frame["class"].unique()
    declared = frame.assign(**{"class": pd.Categorical(frame["class"], [well, ill])})
    options = {"learners": "NaiveBayes", "schemes": "probabilistic", "folds": 3}

    def loss(data, costs):
        return wg.run(data, cost_matrix=costs, **options).summary["loss"].tolist()

    expected = loss(declared, [[0, 1], [4, 0]])
    assert not caplog.messages
    assert loss(frame, [[0, 1], [4, 0]]) != expected
    assert f"stand for '{ill}', '{well}'" in caplog.text
    labelled = pd.DataFrame([[0, 1], [4, 0]], [well, ill], [well, ill])
    for data in (frame, declared):
        for costs in ({ill: {well: 4}}, labelled):
            assert loss(data, costs) == pytest.approx(expected)

    frame.to_csv(tmp_path / "data.csv", index=False)
    config = tmp_path / "study.toml"
    config.write_text(f'data = "data.csv"\ncost_matrix.{ill}.{well} = 4\n')
    printed = " ".join(gudel("run", "--config", config, "-x", 2).stdout.split())
    assert f"cost of predicting {ill} {well} if it is {ill} 0 4 if it is {well} 1 0" in printed
