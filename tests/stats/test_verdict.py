"""The verdict: what it claims, how often it is wrong, and where its numbers come from."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import weka_gudel as wg
from tests.helpers import gudel, only, uci, weka, write_plants
from weka_gudel.errors import InputError
from weka_gudel.report.terminal import table
from weka_gudel.results.results import study_of

NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+|e-\d+)?")
SETS = ["glass", "iris", "sonar", "zoo", "labor", "autos", "lymph"]


def noise(seed, rows=100):
    generator = np.random.default_rng(seed)
    return generator.normal(size=(rows, 4)), generator.integers(0, 2, rows)


def halves(seed, rows=400):
    """A tree learns what decides the first half's class, and NaiveBayes the second's."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, 14))
    by_tree = np.where(np.floor(3 * X[:, 0]) % 2 == 0, "a", "b")
    by_bayes = np.where(X[:, 2:].sum(axis=1) > 0, "c", "d")
    is_first = np.arange(rows) % 2 == 0
    X[:, 1] += 9 * is_first
    return X, np.where(is_first, by_tree, by_bayes)


def test_guesses_on_rows_that_a_filter_removes_are_no_lead():
    # Probabilistic voting is Weka's Bagging, but for the half of the rows that gets no answer.
    found = wg.verdict(wg.run(noise(1, rows=600), filters="RemoveWithValues -C 1 -S 0"))
    assert found.table.change.min() < -0.15
    assert not found.beats_weka
    assert "cannot be compared: Weka gives some rows no class" in found.text


@pytest.mark.slow
def test_on_data_with_no_signal_it_seldom_claims_a_difference():
    verdicts = [wg.verdict(wg.run(noise(seed))) for seed in range(100)]
    assert sum(own.is_real for own in verdicts) <= 10
    for own in verdicts:
        assert own.is_real == ("The learner matters" in own.text or "is real" in own.text)
    claims = sum(own.is_real or " is better than " in own.text for own in verdicts)
    assert claims <= 10


def test_a_far_better_learner_is_named_with_the_corrected_p():
    results = wg.run(uci("glass"))
    found = wg.verdict(results)
    assert (found.use, found.is_real, found.beats_weka) == ("Bagging of 10 x J48", True, False)
    assert "The learner matters: J48 beats NaiveBayes (50.00% error" in found.text
    losses = results.folds.query("scheme == 'baseline'").pivot(
        index="fold", columns="learner", values="loss"
    )
    change = losses["Bagging -W NaiveBayes"] - losses["Bagging -W J48"]
    t = change.mean() / ((1 / 10 + 1 / 9) * change.var()) ** 0.5
    row = only(found.table, name="Bagging of 10 x NaiveBayes")
    assert (row.choices, row.p) == (6, pytest.approx(6 * 2 * stats.t.sf(t, 9)))


@pytest.mark.slow
def test_one_tree_that_beats_every_scheme_is_advised_with_wekas_own_command(tmp_path):
    found = wg.verdict(wg.run(uci("breast-cancer")))
    assert (found.use, found.is_real) == ("one J48", False)
    assert "J48 cannot be told apart from NaiveBayes" in found.text
    assert weka(*shlex.split(found.command)[3:], cwd=tmp_path).returncode == 0
    assert (tmp_path / "breast-cancer.model").stat().st_size > 1000


def test_a_lead_within_the_noise_is_not_explained():
    text = wg.verdict(wg.run(uci("labor"), learners="J48", ties="split", members=25)).text
    assert "diversity" not in text


@pytest.mark.slow
def test_a_stack_that_really_wins_is_advised_and_its_command_trains_it(tmp_path):
    X, y = halves(1, 1200)
    frame = pd.DataFrame(X.round(3)).add_prefix("x").assign(kind=y, batch=np.arange(len(y)) // 3)
    frame.to_csv(path := tmp_path / "it's.csv", index=False)
    found = wg.verdict(wg.run(path, stack=True, class_="kind", group="batch"))
    assert (found.use, found.beats_weka) == ("stacked, 20 from J48 + NaiveBayes", True)
    assert "and it matters" in found.text
    done = gudel(*shlex.split(found.command)[1:], cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    model = wg.GudelClassifier.load(tmp_path / "my.model")
    assert [spec.rpartition(".")[2] for spec in model.learner] == ["J48", "NaiveBayes"]
    assert (model.members, model.scheme) == (10, "stacked")
    assert model.n_features_in_ == 14


def test_of_those_within_a_standard_error_the_simplest_is_named():
    X = np.repeat([[0], [9]], 20, axis=0)
    found = wg.verdict(wg.run((X, X[:, 0] > 0), learners="J48", members=[3, 10]))
    assert (found.use, found.is_real) == ("one J48", False)
    assert found.command.startswith("gudel fit DATA -W J48 -I 10 ")


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (["glass"], {}),
        (["glass"], {"basis": "beliefs", "members": [3, 10, 25], "ties": ["random", "split"]}),
        (["labor"], {"stack": True, "metrics": "roc_auc"}),
        (["sonar"], {"split_percentage": 66, "baselines": "ZeroR"}),
        (["diabetes"], {"cost_matrix": [[0, 1], [5, 0]]}),
        (["iris"], {"loss_function": "brier"}),
        (["iris", "zoo"], {}),
        (SETS, {"ties": "split"}),
    ],
)
def test_every_number_in_the_verdict_stands_in_a_table(data, options):
    results = wg.run(map(uci, data), **options)
    printed, found = table(study_of(results)), wg.verdict(results)
    assert str(found) in printed
    assert printed.count("\nUse ") == 1
    assert max(len(line) for line in printed.splitlines()) <= 80
    figures = r"(?: +[-+]?[\d.]+(?:e-\d+)?| +-)+$"
    rows = [line for line in printed.splitlines() if re.search(r"\S" + figures, line)]
    rows = [line for line in rows if line.strip() not in found.text]
    assert len(said := NUMBER.findall(found.text)) >= 2
    assert set(said) <= set(NUMBER.findall(" ".join(rows)))


def test_many_data_sets_get_means_an_overview_and_the_verdict_last():
    results = wg.run(map(uci, SETS), learners="J48", ties="split")
    means, overview, verdict = table(study_of(results)).split("\n\n\n")
    rows = results.summary.query("scheme == 'democratic' and weighting == 'uniform'")
    assert f"democratic     {100 * rows['loss'].mean():.2f}" in means
    assert [line.split()[0] for line in overview.splitlines()[-7:]] == SETS
    assert verdict.startswith("Verdict over 7 data sets")
    assert "-o DIR" in verdict


def test_a_few_data_sets_are_tested_together(tmp_path):
    data = [write_plants(tmp_path / f"{seed}.arff", seed=seed) for seed in range(3)]
    results = wg.run(data, learners="J48", baselines="ZeroR", folds=5)
    losses = results.folds.query("scheme == 'baseline'").pivot(
        index=["dataset", "fold"], columns="learner", values="loss"
    )
    found = wg.verdict(results).table
    change = (losses["ZeroR"] - losses[only(found, change=0, scheme="baseline").learner]).unstack()
    variances = (1 / 5 + 1 / 4) * change.var(axis=1)
    freedom = int(variances.sum() ** 2 / (variances**2 / 4).sum())
    p = 2 * stats.t.sf(change.mean(axis=1).sum() / variances.sum() ** 0.5, freedom)
    assert only(found, name="ZeroR").p == pytest.approx(3 * p)


def test_it_judges_by_a_metric_where_more_is_better():
    results = wg.run("sample:wine", learners=["ZeroR", "NaiveBayes"], metrics="roc_auc")
    found = wg.verdict(results, metric="roc_auc")
    assert "NaiveBayes beats ZeroR (0.5000, p =" in found.text
    assert found.table["value"].is_monotonic_decreasing


def test_without_a_baseline_there_is_none(plants):
    with pytest.raises(InputError, match="needs a baseline"):
        wg.verdict(wg.run(plants, learners="OneR", folds=2), metric="member_loss")


def test_a_noisy_loser_is_not_advised_for_being_simple():
    names = ["iris", "glass", "labor", "zoo", "hepatitis", "sonar", "lymph"]
    found = wg.verdict(wg.run(map(uci, names)))
    assert only(found.table, name=found.use).change <= 0.01


def test_a_forest_is_not_simpler_than_a_bag():
    X = np.repeat([[0], [9]], 20, axis=0)
    results = wg.run((X, X[:, 0] > 0), learners="ZeroR", baselines=["RandomForest", "OneR"])
    assert wg.verdict(results).use == "RandomForest"
    results = wg.run((X, X[:, 0] > 0), learners="OneR", baselines="RandomForest")
    assert wg.verdict(results).use == "one OneR"


def test_with_costs_wekas_answer_is_that_of_its_cost_sensitive_classifier():
    found = wg.verdict(wg.run(uci("diabetes"), learners="J48", cost_matrix=[[0, 1], [5, 0]]))
    assert (found.use, found.beats_weka) == ("probabilistic, 10 x J48", False)
    assert "--cost-matrix" in found.command
    assert "ignore the costs" in found.text


def test_where_no_test_fits_it_does_not_say_that_they_are_alike():
    options = {"split_percentage": 66, "loss_function": "brier"}
    text = wg.verdict(wg.run("sample:iris", learners=["ZeroR", "NaiveBayes"], **options)).text
    assert "No test fits the lead of NaiveBayes over ZeroR" in text
    assert "told apart" not in text


def test_folds_that_all_differ_alike_still_count_among_a_few_data_sets():
    X = np.repeat([[0], [9]], 50, axis=0)
    data = {"clear": (X, X[:, 0] > 0), "iris": "sample:iris"}
    assert "OneR beats ZeroR" in wg.verdict(wg.run(data, learners=["ZeroR", "OneR"])).text


def test_over_many_data_sets_a_small_lead_is_real_but_does_not_matter(tmp_path):
    generator = np.random.default_rng(1)
    bag = "weka.classifiers.meta.GudelBagging,'-scheme quadratic -weighting uniform -ties first "
    schemes = {"J48,''": 0, f"{bag}-P 100 -S 1 -num-slots 1 -I 10 -W J48'": 0.3}
    columns = ["Dataset", "Run", "Scheme", "Scheme_options"]
    lines = ["@relation r", *(f"@attribute Key_{name} string" for name in columns)]
    lines += ["@attribute Percent_correct numeric", "@data"]
    for n in range(20):
        lines += [
            f"d{n},1,{own},{70 + n + gain * generator.uniform(0.5, 1)}"
            for own, gain in schemes.items()
        ]
    (path := tmp_path / "results.arff").write_text("\n".join(lines))
    found = wg.verdict(path)
    assert (found.use, found.beats_weka) == ("quadratic, 10 x J48", True)
    assert only(found.table, name=found.use).p == pytest.approx(2 * 0.5**20)
    assert "but too small to matter" in found.text
    assert "those of a typical data set" in " ".join(str(found).split())


@pytest.mark.slow
def test_in_an_uneven_folder_what_is_left_out_is_said(tmp_path, no_report):
    options = {"loss_function": "brier", "out": tmp_path, "folds": 3}
    wg.run([uci("iris"), uci("zoo")], **options)
    wg.run(uci("labor"), learners=["J48", "OneR"], **options)
    assert "lack some of these data sets are left out" in wg.verdict(tmp_path).text
    assert set(wg.compare(tmp_path, all=True)["learner"]) == {"J48", "Bagging -W J48"}
