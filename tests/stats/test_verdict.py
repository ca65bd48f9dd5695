"""The verdict: what it claims, how often it is wrong, and where its numbers come from."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import weka_gudel as wg
from tests.helpers import ROOT, gudel, gudel_json, only, rows_of, shared, uci, write_plants
from weka_gudel.errors import InputError

pytestmark = pytest.mark.usefixtures("no_report")
SETS = ["glass", "iris", "sonar", "zoo", "labor", "autos", "lymph"]
CONSTANT = "always the commonest class"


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
    return (
        pd.DataFrame(X.round(3)).add_prefix("x").assign(kind=np.where(is_first, by_tree, by_bayes))
    )


def numbers(seed, unit=1.0):
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(120, 3))
    return X, unit * (X[:, 0] + np.sin(3 * X[:, 1]) + generator.normal(0, 0.3, 120))


def said(verdict):
    return " ".join(str(verdict).split())


def baseline_losses(results, *index):
    folds = results.folds.query("scheme == 'baseline'")
    return folds.pivot(index=[*index, "fold"], columns="learner", values="loss")


def test_vehicle_has_the_figures_of_the_design():
    text = re.search(r"How to vote.*Train it", shared("design.md").read_text(), re.DOTALL)[0]
    results = wg.run(uci("vehicle"))
    ours = said(found := wg.verdict(results))
    intervals = re.findall(r"\( ?(-?[\d.]+) to +([\d.]+)\)", text)
    assert len(intervals) == 5
    assert [f"({low} to {high})" in ours for low, high in intervals] == [True] * 5
    assert set(re.findall(r"\d+\.\d(?=%| points|\.)", text)) <= set(re.findall(r"\d+\.\d", ours))
    assert (found.use, found.beats_constant, found.beats_weka) == (
        "Bagging of 10 x J48",
        True,
        False,
    )
    assert repr(results).endswith(str(found))
    assert max(map(len, repr(results).splitlines())) <= 80
    assert len(results.summary) == 24


def test_a_candidate_is_worse_by_a_one_sided_test_and_its_interval_agrees():
    results = wg.run(uci("glass"))
    losses = baseline_losses(results)
    change = losses["Bagging -W NaiveBayes"] - losses["Bagging -W J48"]
    error = ((1 / 10 + 1 / 9) * change.var()) ** 0.5
    row = only(wg.verdict(results).table, name="Bagging of 10 x NaiveBayes")
    assert (row.choices, row.p) == (4, pytest.approx(4 * stats.t.sf(change.mean() / error, 9)))
    reach = stats.t.isf(0.05 / 4, 9) * error
    assert [row.change_low, row.change_high] == pytest.approx(
        [change.mean() - reach, change.mean() + reach]
    )


@pytest.mark.slow
def test_on_data_with_no_signal_it_seldom_claims_to_beat_the_constant():
    options = {"schemes": "democratic,probabilistic,aristocratic", "weightings": "uniform"}
    verdicts = [wg.verdict(wg.run(noise(seed), **options)) for seed in range(100)]
    assert sum(one.beats_constant for one in verdicts) <= 5
    assert sum(one.is_real for one in verdicts) <= 10
    for one in verdicts:
        assert one.beats_constant != one.text.startswith("Nothing here is shown to beat")


@pytest.mark.parametrize(
    ("data", "options", "name", "twin"),
    [
        ("weighted_plants", {}, CONSTANT, "ZeroR"),
        ("plants", {"split_percentage": 30, "seed": 3}, CONSTANT, "ZeroR"),
        ("plants", {"loss_function": "log"}, "always the class shares", "ZeroR"),
        ("plants", {"loss_function": "squared", "class_": "height"}, "always the mean", "ZeroR"),
        (
            "weighted_plants",
            {"cost_matrix": "[0 1 1; 9 0 9; 1 1 0]"},
            "always the cheapest class",
            'CostSensitiveClassifier -M -cost-matrix "[0 1 1; 9 0 9; 1 1 0]"',
        ),
    ],
)
def test_the_constant_is_wekas_zero_r_and_counts_once(data, options, name, twin, request):
    results = wg.run(request.getfixturevalue(data), learners="REPTree", baselines=twin, **options)
    table = wg.verdict(results).table
    assert only(table, name=name).value == pytest.approx(only(results.summary, learner=twin).loss)
    assert twin not in table["name"].tolist()


@pytest.mark.parametrize("name", ["folder", "squared"])
def test_an_earlier_releases_folder_gets_its_constant(name):
    release = ROOT / "tests/released/1"
    table = wg.verdict(release / name).table
    numeric = {"class_": "size", "loss_function": "squared"} if name == "squared" else {}
    fresh = wg.run(release / "plums.arff", learners="ZeroR", folds=2, **numeric).summary
    (value,) = table[table["name"].str.startswith("always")]["value"]
    assert value == pytest.approx(only(fresh, learner="ZeroR", scheme="baseline").loss)


def test_a_model_that_flags_nobody_is_called_that():
    X, _ = noise(1, rows=300)
    found = wg.verdict(wg.run((X, np.arange(300) % 15 == 0)))
    assert (found.use, found.beats_constant) == (CONSTANT, False)
    assert str(found).startswith("First of all  Nothing here is shown to beat always predicting")
    assert "finds 0% of the 20 tested rows of 'True'" in found.text
    assert re.search("--cost-matrix.*--recall", found.text)


def test_the_rare_class_is_counted_in_the_test_rows():
    X, y = noise(1, rows=300)[0], np.arange(300) % 15 == 0
    found = wg.verdict(wg.run((X, y), test=(X[:45], y[:45])))
    assert "of the 3 tested rows of 'True'" in found.text


def test_guesses_on_rows_that_a_filter_removes_are_no_lead():
    found = wg.verdict(wg.run(noise(1, rows=600), filters="RemoveWithValues -C 1 -S 0"))
    assert not found.beats_weka
    assert "cannot be compared: Weka gives some rows no class" in found.text


def errors_of(found, test, cwd):
    """Those of the model that the verdict's command trains."""
    words = shlex.split(found.command)[1:]
    done = gudel(*words, cwd=cwd)
    assert done.returncode == 0, done.stderr
    rows = pd.DataFrame(gudel_json("predict", words[-1], test, "--keep", "kind", cwd=cwd))
    return rows["kind"], rows["predicted"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "use"),
    [
        (
            {"learners": "RandomTree -K 4", "members": "3,12", "bag_seed": 7, "bag_percent": 80},
            "Bagging of 12",
        ),
        ({"learners": "ZeroR", "baselines": "RandomForest -I 20", "bag_seed": 7}, "RandomForest"),
        ({"ensembles": "AdaBoostM1 -W J48", "schemes": "democratic"}, "AdaBoostM1"),
        ({"stack": True}, "stacked, 20 from J48 + NaiveBayes"),
        ({"learners": "ZeroR", "pool": True}, "stacked, the default pool"),
        ({"learners": "J48", "filters": "supervised.attribute.Discretize -K"}, "J48"),
        ({"learners": "ZeroR"}, CONSTANT),
    ],
)
def test_the_command_trains_the_very_model_that_is_advised(options, use, tmp_path):
    for name, seed in (("it's", 1), ("test", 2)):
        frame = halves(seed).assign(batch=range(400)).replace({"x2": {0.1: -999}})
        frame.to_csv(tmp_path / f"{name}.csv", index=False, sep=";")
    reading = {"class_": "kind", "ignore": "batch,x3", "missing": "-999", "delimiter": ";"}
    found = wg.verdict(
        wg.run(tmp_path / "it's.csv", test=tmp_path / "test.csv", **reading, **options)
    )
    assert use in found.use
    truth, predicted = errors_of(found, "test.csv", tmp_path)
    assert (truth != predicted).mean() == pytest.approx(found.table["value"][0], abs=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(("ties", "ending"), [("random", ", ties first"), ("probability", "")])
def test_a_vote_that_is_shown_to_be_better_is_advised_as_it_would_be_saved(ties, ending, tmp_path):
    data = pd.DataFrame(rows_of(uci("segment"))).rename(columns={"class": "kind"})
    data.to_csv(path := tmp_path / "segment.csv", index=False)
    learner = "RandomTree -depth 4"
    options = {"learners": learner, "members": 6, "weightings": "uniform", "ties": ties}
    found = wg.verdict(results := wg.run(path, test=path, **options))
    assert (found.use, found.beats_weka) == (f"aristocratic, 6 x {learner}{ending}", True)
    assert only(results.summary, scheme="aristocratic").tie_rate > 0
    assert "It beats Weka's own, probabilistic voting by" in found.text
    truth, predicted = errors_of(found, path, tmp_path)
    assert (truth != predicted).mean() == pytest.approx(found.table["value"][0], abs=1e-12)


@pytest.mark.slow
def test_with_costs_the_saved_model_has_the_studys_cost(tmp_path):
    train, test = (write_plants(tmp_path / f"{seed}.arff", 300, seed) for seed in (1, 2))
    found = wg.verdict(
        wg.run(train, test=test, learners="J48", cost_matrix={"moss": {"fern": 2, "reed": 2}})
    )
    assert (found.use.partition(", ties")[0], found.beats_weka) == (
        "probabilistic, 10 x J48",
        False,
    )
    truth, predicted = errors_of(found, test, tmp_path)
    cost = ((truth != predicted) * np.where(truth == "moss", 2, 1)).mean()
    assert cost == pytest.approx(found.table["value"][0])
    assert f"Keep Weka's own, probabilistic voting (cost {cost:.4f} " in found.text


def test_what_no_file_can_hold_gets_no_command_and_a_reason(plants):
    found = wg.verdict(wg.run(plants, learners="sklearn:DecisionTreeClassifier", folds=3))
    assert found.command is None
    assert "which is not one of Weka's learners" in found.text


def test_a_warning_of_an_id_stands_beside_the_command():
    assert re.search(
        r"zoo.model But .* 'animal' looks like an id", said(wg.verdict(wg.run(uci("zoo"))))
    )


def test_of_equal_results_the_simplest_is_named():
    X = np.repeat([[0], [9]], 20, axis=0)
    found = wg.verdict(wg.run((X, X[:, 0] > 0), learners="J48", baselines="RandomForest"))
    assert found.table["name"].tolist() == ["one J48", CONSTANT]
    assert (found.is_real, found.command) == (False, "gudel fit DATA --baseline J48 -o data.model")


def test_many_data_sets_get_means_an_overview_and_the_verdict_last():
    results = wg.run(map(uci, SETS), learners="J48", ties="split")
    means, overview, verdict = repr(results).split("\n\n\n")
    rows = results.summary.query("scheme == 'democratic' and weighting == 'uniform'")
    assert f"democratic     {100 * rows['loss'].mean():.2f}" in means
    assert [line.split()[0] for line in overview.split("\n\n")[1].splitlines()[1:]] == SETS
    assert "-o DIR" in overview
    assert "means over 7 data sets" in verdict


def test_a_few_data_sets_are_tested_together(tmp_path):
    data = [write_plants(tmp_path / f"{seed}.arff", seed=seed) for seed in range(3)]
    results = wg.run(data, learners="J48", baselines="ZeroR", folds=5)
    losses, found = baseline_losses(results, "dataset"), wg.verdict(results).table
    change = (losses["ZeroR"] - losses[found["learner"][0]]).unstack()
    variances = (1 / 5 + 1 / 4) * change.var(axis=1)
    freedom = int(variances.sum() ** 2 / (variances**2 / 4).sum())
    p = stats.t.sf(change.mean(axis=1).sum() / variances.sum() ** 0.5, freedom)
    assert only(found, name=CONSTANT).p == pytest.approx(2 * p)


@pytest.mark.parametrize("count", [1, 3, 12])
def test_the_advice_does_not_depend_on_a_targets_units(count):
    options = {"learners": ["sklearn:Ridge", "sklearn:KNeighborsRegressor"], "members": 2}
    plain, scaled = (
        wg.verdict(
            wg.run(
                [numbers(n, units[n % 2]) for n in range(count)],
                folds=8,
                loss_function="squared",
                **options,
            )
        )
        for units in ((1, 1), (2.0**-30, 2.0**30))
    )
    assert plain.table["name"].tolist() == scaled.table["name"].tolist()
    np.testing.assert_allclose(plain.table["p"], scaled.table["p"], rtol=1e-6, atol=1e-14)
    assert plain.beats_constant
    if count > 1:
        assert str(plain) == str(scaled)
        assert re.search(r"leads by [\d.]+%", plain.text)


def test_one_test_set_of_numbers_is_tested_row_by_row():
    results = wg.run(numbers(1), test=numbers(2), learners="M5P", loss_function="squared")
    table, rows = wg.verdict(results).table, results.instances.query("scheme == 'baseline'")
    best = rows[rows["learner"] == table["learner"][0]]
    p = stats.ttest_rel((best["true"] - numbers(1)[1].mean()) ** 2, best["error"] ** 2).pvalue
    assert only(table, name="always the mean").p == pytest.approx(2 * p / 2)


def test_it_judges_by_a_metric_where_more_is_better():
    results = wg.run("sample:wine", learners=["ZeroR", "NaiveBayes"], metrics="roc_auc")
    found = wg.verdict(results, metric="roc_auc")
    assert (only(found.table, name=CONSTANT).value, found.beats_constant) == (0.5, True)
    assert found.table["value"].is_monotonic_decreasing


def test_without_a_baseline_there_is_none(plants):
    with pytest.raises(InputError, match="needs a baseline"):
        wg.verdict(wg.run(plants, learners="OneR", folds=2), metric="member_loss")


def test_where_no_test_fits_it_does_not_say_that_they_are_alike():
    options = {"split_percentage": 66, "loss_function": "brier"}
    found = wg.verdict(wg.run("sample:iris", learners="NaiveBayes", **options))
    assert "since no test fits" in found.text
    assert "too close to call" not in str(found)


def test_folds_that_all_differ_alike_still_count_among_a_few_data_sets():
    X = np.repeat([[0], [9]], 50, axis=0)
    data = {"clear": (X, X[:, 0] > 0), "iris": "sample:iris"}
    assert wg.verdict(wg.run(data, learners="OneR")).beats_constant


def test_over_many_data_sets_a_small_lead_is_real_and_within_the_rope(tmp_path):
    generator = np.random.default_rng(1)
    bag = "weka.classifiers.meta.GudelBagging,'-scheme quadratic -weighting uniform -ties first "
    schemes = {"J48,''": 0, f"{bag}-P 100 -S 1 -num-slots 1 -I 10 -W J48'": 0.3}
    columns = ["Dataset", "Run", "Scheme", "Scheme_options"]
    lines = ["@relation r", *(f"@attribute Key_{name} string" for name in columns)]
    lines += ["@attribute Percent_correct numeric", "@data"]
    for n in range(20):
        lines += [
            f"d{n},1,{scheme},{70 + n + gain * generator.uniform(0.5, 1)}"
            for scheme, gain in schemes.items()
        ]
    (path := tmp_path / "results.arff").write_text("\n".join(lines))
    found = wg.verdict(path)
    assert (found.use, found.beats_weka, found.beats_constant) == (
        "quadratic, 10 x J48",
        True,
        None,
    )
    assert found.table.loc[1, ["p", "p_equal"]].tolist() == pytest.approx([0.5**20, 1])
    assert "on a typical data set" in said(found)
    assert wg.compare(path)["scheme"].tolist() == ["baseline", "quadratic"]


@pytest.mark.slow
def test_in_an_uneven_folder_what_is_covered_is_said(tmp_path):
    options = {"loss_function": "brier", "out": tmp_path, "folds": 3}
    wg.run([uci("iris"), uci("zoo")], learners="J48", **options)
    wg.run(uci("labor"), learners="OneR", **options)
    assert "covers 'iris', 'zoo'. It leaves out 'labor'" in wg.verdict(tmp_path).text
    assert set(wg.compare(tmp_path, all=True)["learner"]) == {"J48", "Bagging -W J48"}


def test_beside_the_verdict_a_pair_has_no_second_answer(tmp_path):
    wg.run(uci("glass"), out=tmp_path)
    ranking, verdict = gudel("compare", tmp_path, "--all").stdout.split("How to vote")
    for name in ("one J48", "one NaiveBayes", "Bagging of 10 x NaiveBayes"):
        pattern = rf"^{name}  .* (worse|too close to call)$"
        (above,), (below,) = (
            re.findall(pattern, text, re.MULTILINE) for text in (ranking, verdict)
        )
        assert above == below
    assert "Holm" not in ranking
    tested = gudel("compare", tmp_path, "--all", "--control", "one J48").stdout
    assert ("Holm" in tested, "How to vote" in tested) == (True, False)


def test_results_that_are_the_same_count_once_in_holms_correction(tmp_path):
    data = [write_plants(tmp_path / f"{seed}.arff", seed=seed) for seed in range(8)]
    twins = ["ZeroR", "ZeroR -batch-size 5", "J48 -batch-size 5"]
    results = wg.run(data, learners="J48", members=1, folds=2, baselines=twins)
    rows = wg.compare(results, only=["one J48", *twins])
    assert rows["p_holm"][1:3].tolist() == [2 * 0.5**8] * 2


def test_a_notebook_shows_the_verdict_and_users_text_stays_text(plants):
    name = "<script>$x$"
    results = wg.run({name: plants, "other": "sample:iris"}, learners="J48", folds=3)
    for html in (results._repr_html_(), wg.verdict(results)._repr_html_()):
        assert "<b>How to vote</b>" in html
        assert "<td" in html
        assert "<script" not in html
    assert "&lt;script&gt;$x$" in results._repr_html_()
