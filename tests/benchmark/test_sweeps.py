"""--sweep, bvd along a setting, and what a model costs."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import assert_same, gudel, gudel_json, only, rows_of
from weka_gudel.benchmark.commands import commands_of
from weka_gudel.results.results import study_of

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = {"members": 3, "folds": 2, "schemes": "democratic,probabilistic", "weightings": "uniform"}
RESOURCES = ["fit_seconds", "predict_seconds", "model_bytes"]


@pytest.mark.parametrize(
    "options",
    [
        {"learners": "J48 -M {m}"},
        {"learners": "sklearn:DecisionTreeClassifier max_depth={m}"},
        {"learners": "J48 -M {m}", "ensembles": "RandomForest -I {m}", "baselines": "IBk -K {m}"},
        {"learners": "J48", "filters": "unsupervised.attribute.Discretize -B {m}"},
        {"learners": ["J48 -M {m}", "RandomTree -depth {m}"], "stack": True},
    ],
)
def test_each_value_equals_its_separate_run(plants, options, tmp_path):
    swept = wg.run(plants, sweep={"m": [2, 9]}, out=tmp_path, **SMALL, **options)
    assert swept.summary.columns[-1] == "m"
    for value in (2, 9):
        filled = {
            name: given if given is True else np.char.replace(given, "{m}", str(value)).tolist()
            for name, given in options.items()
        }
        rows = swept.folds.query(f"m == {value}").drop(columns="m").reset_index(drop=True)
        assert_same(rows, wg.run(plants, **SMALL, **filled).folds)
    assert_same(wg.load_results(tmp_path).folds, swept.folds)
    from_file, from_folder = (
        wg.compare(one, all=True) for one in (tmp_path / "results.arff", tmp_path)
    )
    assert sorted(from_file["mean_loss"]) == pytest.approx(sorted(from_folder["mean_loss"]))


def test_a_grid_trains_each_model_once_and_a_folder_grows_by_values(plants, tmp_path, trained):
    options = {"learners": ["J48 -M {m} -C {c}", "NaiveBayes"], "stack": True, **SMALL}
    wg.run(plants, sweep=["m=2,9", "c=0.1"], out=tmp_path / "a", **options)
    assert len(trained) == len(set(trained)) == 3 * 2 * 4
    wg.run(plants, sweep={"m": 5, "c": 0.3}, out=tmp_path / "a", **options)
    assert len(trained) == 4 * 2 * 4
    grown = wg.load_results(tmp_path / "a")
    bags = grown.summary.query("scheme == 'baseline' and members == 3")
    assert bags[["m", "c"]].fillna(0).to_numpy().tolist() == [[2, 0.1], [9, 0.1], [5, 0.3], [0, 0]]
    for command in commands_of(study_of(grown).manifest, str(tmp_path / "b")):
        assert gudel(*shlex.split(command)[1:]).returncode == 0
    assert_same(wg.load_results(tmp_path / "b").summary, grown.summary)


def test_the_terminal_has_a_row_for_each_value_and_names_the_best(plants, tmp_path):
    (tmp_path / "s.toml").write_text('learners = ["J48 -M {m}"]\n[sweep]\nm = [2, 10, 44]')
    said = gudel("run", plants, "--config", tmp_path / "s.toml").stdout
    rows = pd.DataFrame(gudel_json("run", plants, "-W", "J48 -M {m}", "--sweep", "m=2,10,44"))
    table = [line.split() for line in said.split("\n\n")[1].splitlines()[1:]]
    votes = rows.query("scheme == 'probabilistic' and weighting == 'uniform'")
    assert [(row[0], row[3]) for row in table] == [
        (str(v.m), f"{100 * v.loss:.2f}") for v in votes.itertuples()
    ]
    best = rows["m"][rows.query("scheme == 'baseline'")["loss"].idxmin()]
    assert f"the best value is m={best}. The error at a best value is optimistic" in " ".join(
        said.split()
    )


@pytest.mark.parametrize(
    ("learner", "sweep", "cause"),
    [
        ("J48", "m=1", "no learner, .* or bag percentage has {m}"),
        ("J48 -M {m} -C {c}", "m=1", "has {c}, which `sweep` does not define"),
        ("J48 -M {loss}", "loss=1", "already a column"),
        ("J48 -M {m}", "m=", "empty list"),
        ("J48 -M {m}", {"m": []}, "empty list"),
        ("J48 -M {m}", "m", "NAME=LIST"),
        ("J48 -M {m}", {"m": range(10**12)}, "limit of 500"),
        ("J48 -M {m} -C {c}", {"m": range(30), "c": range(30)}, "limit of 500"),
        ("J48 -M {m}", "m=2,many", "J48 -M many"),
    ],
)
def test_a_bad_sweep_is_refused_before_training(plants, trained, learner, sweep, cause):
    with pytest.raises(wg.GudelError, match=cause):
        wg.run(plants, learners=learner, sweep=sweep)
    assert not trained


def test_no_column_of_any_table_can_be_a_name(plants):
    results = wg.run(plants, stack=True, **SMALL)
    tables = [
        getattr(results, name)
        for name in ("folds", "trust", "per_class", "per_member", "instances")
    ]
    for name in {column for table in tables for column in table}:
        with pytest.raises(wg.GudelError, match="already a column"):
            wg.run(plants, learners=f"J48 -M {{{name}}}", sweep={name: 2})


def test_a_name_that_a_table_of_tests_has_too_gets_a_prefix_there(plants):
    results = wg.run(plants, learners="J48 -M {p}", sweep={"p": [2, 20]}, **SMALL)
    for table in (wg.compare(results, per_dataset=True), wg.verdict(results).table):
        assert set(table["sweep_p"].dropna()) == {2, 20}
        assert table["p"].max() <= 1


def test_without_a_sweep_braces_stay(plants):
    learner = "sklearn:DecisionTreeClassifier class_weight={'fern':2}".replace("{", '"{').replace(
        "}", '}"'
    )
    assert wg.run(plants, learners=learner, **SMALL).summary["learner"][0] == learner
    with pytest.raises(wg.GudelError, match=r"-M \{m\}.*needs `sweep`"):
        wg.run(plants, learners="J48 -M {m}")


def test_the_figure_has_each_terms_mean_and_standard_error(plants):
    results = wg.run(
        plants, learners="J48 -M {m}", sweep={"m": [20, 2]}, folds=5, weightings="uniform"
    )
    ax = wg.plot.sweep(results)
    folds = results.folds.query("scheme == 'probabilistic'").groupby("m")
    assert [label.get_text() for label in ax.get_xticklabels()] == ["2", "20"]
    for (line, _, (bars,)), term in zip(
        ax.containers, ("loss", "member_loss", "diversity"), strict=True
    ):
        assert line.get_ydata().tolist() == pytest.approx(100 * folds[term].mean())
        reach = [np.ptp(bar[:, 1]) / 2 for bar in bars.get_segments()]
        assert reach == pytest.approx(100 * (folds[term].var() * (1 / 5 + 1 / 4)) ** 0.5)


def test_bvd_takes_sizes_from_one_training_a_sweep_and_an_ensemble(plants, trained):
    options = {"trials": 3, "loss_function": "brier"}
    table = wg.bvd(
        plants,
        learners="J48 -M {m}",
        sweep={"m": [2, 9]},
        members=[1, 4],
        ensembles="AdaBoostM1 -W J48",
        **options,
    )
    assert len(trained) == 3 * (2 * 4 + 1)
    alone = wg.bvd(plants, learners="J48 -M 9", members=4, **options).iloc[0]
    terms = ["loss", "bias", "variance_effect", "diversity_effect"]
    assert only(table, m=9, members=4)[terms].tolist() == alone[terms].tolist()
    assert only(table, m=2, members=1).diversity_effect == pytest.approx(0, abs=1e-12)
    assert only(table, learner="AdaBoostM1 -W J48").diversity_effect > 0
    lines = wg.plot.bvd(table.query("members == 4")).containers
    assert (
        lines[1][0].get_ydata().tolist() == table.query("members == 4 and m > 0")["bias"].tolist()
    )


@pytest.mark.parametrize("learner", ["RandomTree", "REPTree", "sklearn:DecisionTreeClassifier"])
def test_costs_are_measured_for_each_size_and_a_stored_fit_keeps_them(
    plants, tmp_path, trained, learner
):
    options = SMALL | {
        "learners": [learner, "OneR"],
        "members": [2, 8],
        "stack": True,
        "out": tmp_path,
    }
    wg.run(plants, **options)
    assert len(trained) == len(set(trained))
    assert "the times and the size" in gudel("score", tmp_path, "--metrics", "fit_seconds").stderr
    first = wg.run(plants, metrics=RESOURCES, **options).summary
    assert (first[RESOURCES] > 0).all(axis=None)
    sizes = first.query("scheme == 'democratic'")["model_bytes"].tolist()
    assert sizes[0] < sizes[1]
    assert sizes[5] == sizes[1] + sizes[3]
    for path in tmp_path.glob("folds/*/*/*.npz"):
        path.unlink()
    assert_same(wg.run(plants, metrics=RESOURCES, **options).summary, first)
    wekas = pd.DataFrame(rows_of(tmp_path / "results.arff")).query(
        "Learner == 'OneR' and Scheme == 'baseline'"
    )
    found = wekas[["Elapsed_Time_training", "Elapsed_Time_testing", "Serialized_Model_Size"]].mean()
    assert found.tolist() == pytest.approx(
        only(first, learner="OneR", scheme="baseline")[RESOURCES].tolist()
    )


def test_the_best_value_may_equal_a_learner_that_is_not_swept(plants):
    results = wg.run(plants, learners=["J48 -M 2", "J48 -M {m}"], sweep={"m": [2, 60]}, folds=3)
    assert "the best value is m=2." in wg.verdict(results).text


def test_a_swept_baseline_has_a_table_and_a_figure_of_its_loss(plants, tmp_path):
    arguments = "run", plants, "-W", "OneR", "--baseline", "IBk -K {k}", "--sweep", "k=9,1,3"
    said = gudel(*arguments, "-o", tmp_path).stdout
    results = wg.load_results(tmp_path)
    losses = results.summary.dropna(subset="k").sort_values("k")["loss"]
    rows = "".join(f"\n{k} {100 * loss:.2f}" for k, loss in zip((1, 3, 9), losses, strict=True))
    assert f"k error%{rows}" in re.sub(" +", " ", said)
    assert "IBk" not in said.partition("\n\n")[0]
    ((line, *_),) = wg.plot.sweep(results).containers
    assert line.get_ydata().tolist() == pytest.approx(100 * losses)
    latex = gudel("score", tmp_path, "--format", "latex").stdout
    assert f"9 & {100 * losses.iloc[2]:.2f}" in latex


def test_a_figure_of_one_bag_takes_a_swept_value(plants):
    results = wg.run(plants, learners="J48 -M {m}", sweep={"m": [2, 9]}, **SMALL)
    assert "J48 -M 9" in wg.plot.decomposition(results, m=9).get_title("right")
    for wrong, cause in (({"m": 3}, "value of m '3'"), ({"n": 2}, "keyword 'n'")):
        with pytest.raises(wg.GudelError, match=cause):
            wg.plot.decomposition(results, **wrong)


def test_values_from_python_read_as_they_were_meant(plants):
    learner = "sklearn:DecisionTreeClassifier max_depth={d} ccp_alpha={a}"
    results = wg.run(plants, learners=learner, sweep={"d": [None], "a": [0.1 + 0.2]}, **SMALL)
    assert results.summary["learner"][0].endswith("max_depth=None ccp_alpha=0.3")
