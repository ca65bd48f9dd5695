"""A results folder grows, and only the missing work is done."""

import json
import shlex
import shutil

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import (
    SCHEMES,
    assert_same,
    gudel,
    killed_at_write,
    rows_of,
    snapshot,
    write_plants,
)
from weka_gudel.errors import InputError

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
KEYS = ["dataset", "learner", "members", "scheme", "weighting", "ties"]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def exports(folder):
    return {path.name: path.read_text() for path in folder.glob("*.arff")}


def test_step_by_step_equals_at_once_and_nothing_trains_twice(
    plants, weighted_plants, out, tmp_path, trained
):
    steps = [
        {
            "data": [plants],
            "learners": ["J48"],
            "members": [3],
            "folds": 2,
            "schemes": ["quadratic"],
        },
        {"runs": 2},
        {"data": [weighted_plants, plants]},
        {"schemes": ["quadratic", "democratic"]},
        {"learners": ["RandomTree", "J48"]},
        {"members": [2, 3, 6]},
        {"baselines": ["DecisionStump"]},
        {"weightings": ["uniform", "accuracy", "oob", "best"], "ties": ["split", "random"]},
        {"curves": True},
        {"basis": "beliefs"},
        {"instances": True, "keep_members": True},
    ]
    options, answers = {}, []
    for step in steps:
        options |= step
        answers.append((dict(options), wg.run(out=out, **options)))
    in_steps = list(trained)
    trained.clear()
    at_once = wg.run(out=tmp_path / "once", **options)
    assert len(in_steps) == len(set(in_steps)) == 2 * 2 * 2 * (2 * 6 + 3)
    assert set(in_steps) == set(trained)

    assert len(exports(out)) == 4
    assert exports(out) == exports(tmp_path / "once")
    for table in ("summary", "folds", "curves"):
        assert_same(getattr(wg.load_results(out), table), getattr(at_once, table))
    assert len(json.loads((out / "manifest.json").read_text())["requests"]) == 1
    for asked, answer in answers[:-1]:
        assert_same(answer.folds, wg.run(**asked).folds)


@pytest.mark.parametrize(
    "options",
    [
        {"learners": "REPTree", "label_noise": 10},
        {"learners": "J48", "schemes": "confidence", "weightings": "oob"},
        {"learners": "REPTree", "loss_function": "squared", "class_": "height"},
    ],
    ids=str,
)
def test_a_larger_bag_trains_only_its_later_members(plants, out, trained, options):
    wg.run(plants, folds=2, members=2, out=out, **options)
    trained.clear()
    grown = wg.run(plants, folds=2, members=5, out=out, **options)
    assert sorted(entry[-1] for entry in trained) == [2, 2, 3, 3, 4, 4]
    assert_same(grown.folds, wg.run(plants, folds=2, members=5, **options).folds)


@pytest.mark.usefixtures("empty_figures")
def test_a_command_answers_for_itself_and_the_folder_keeps_all(plants, weighted_plants, out):
    commands = [
        {"data": plants, "learners": "J48", "runs": 2, "curves": True, "members": 3},
        {"data": weighted_plants, "learners": "REPTree", "schemes": "median", "instances": True},
        {"data": plants, "ensembles": "RandomForest -I 3", "baselines": "ZeroR"},
        {"data": plants, "learners": "J48", "schemes": "product", "members": "3,4", "curves": True},
    ]
    answers = [wg.run(folds=2, out=out, **command) for command in commands]
    for command, answer in zip(commands, answers, strict=True):
        assert_same(answer.summary, wg.run(folds=2, **command | {"instances": False}).summary)

    def ordered(frame):
        by_runs = frame.sort_values("runs", ascending=False, kind="stable")
        return by_runs.drop_duplicates(KEYS).sort_values(KEYS, ignore_index=True)

    held = wg.load_results(out)
    assert_same(ordered(held.summary), ordered(pd.concat(answer.summary for answer in answers)))
    assert_same(ordered(held.curves), ordered(pd.concat([answers[0].curves, answers[3].curves])))
    assert len(rows_of(out / "summary.arff")) == len(held.summary)
    assert {row["dataset"] for row in rows_of(out / "instances.arff")} == {"weighted"}

    # Schemes with one run and with two are compared on the run that all have.
    tests = wg.compare(held, per_dataset=True).query("members == 3 and weighting == 'uniform'")
    first_run = wg.run(plants, folds=2, learners="J48", members=3, schemes=[*SCHEMES, "product"])
    expected = wg.compare(first_run, per_dataset=True).query("weighting == 'uniform'")
    assert_same(
        *(frame[["scheme", "loss", "p"]].reset_index(drop=True) for frame in (tests, expected))
    )
    assert gudel("report", out).returncode == 0
    assert "product (1 run)" in (out / "report.html").read_text()


def test_asking_for_less_trains_nothing_and_drops_nothing(plants, out, trained):
    wg.run(plants, folds=2, runs=2, members=4, keep_members=True, out=out)
    before = exports(out), len(trained)
    options = {"folds": 2, "learners": "J48", "members": 4, "schemes": "quadratic"}
    wg.run(plants, out=out, **options)
    assert (exports(out), len(trained)) == before

    options |= {"members": 2, "keep_members": True}
    kept = wg.run(plants, out=out, **options).members("plants", "J48", weighting="best")
    assert len(trained) == before[1]
    fresh = wg.run(plants, **options).members("plants", "J48", weighting="best")
    for own, expected in zip(kept, fresh, strict=True):
        assert own.proba.tolist() == expected.proba.tolist()
        assert own.member_weights.tolist() == expected.member_weights.tolist()
    assert len(wg.load_results(out).members("plants", "J48")[0].proba) == 4


def test_a_fit_is_found_by_what_made_it(plants, out, tmp_path, trained):
    first = wg.run(plants, learners="J48", folds=2, out=out).summary
    trained.clear()
    shutil.copytree(out / "fits", tmp_path / "other/fits")
    again = wg.run({"ferns": plants}, learners="J48 -C 0.25", folds=2, out=tmp_path / "other")
    assert not trained
    assert again.summary["loss"].tolist() == first["loss"].tolist()


@pytest.mark.parametrize("spec", ["AdaBoostM1", "Vote -R MAJ -B IBk -B J48", "Bagging -W IBk"])
def test_an_ensemble_trains_once_and_is_its_own_baseline(plants, trained, spec):
    opened = wg.run(plants, ensembles=spec, folds=3).folds.query("scheme == 'baseline'")
    assert len(trained) == 3
    alone = wg.run(plants, learners="ZeroR", baselines=spec, folds=3).folds
    assert opened["loss"].tolist() == alone.query("learner == @spec")["loss"].tolist()


def test_the_budget_is_kept_and_said_once(plants, out, tmp_path, caplog, trained):
    wg.run(plants, folds=5, out=tmp_path / "all")
    sizes = [path.stat().st_size for path in tmp_path.glob("all/fits/*")]
    assert len(sizes) == 20
    assert "fit_budget" not in caplog.text

    wg.run(plants, folds=5, out=out, fit_budget=f"{sum(sizes) // 2}b")
    kept = [path.stat().st_size for path in out.glob("fits/*")]
    assert sum(sizes) // 2 - max(sizes) < sum(kept) <= sum(sizes) // 2
    assert caplog.text.count("has spent its `fit_budget`") == 1
    assert exports(out) == exports(tmp_path / "all")

    trained.clear()
    wg.run(plants, folds=5, out=out, schemes="median")
    assert 0 < len(trained) < 100

    wg.run(plants, folds=5, out=tmp_path / "none", fit_budget=0)
    wg.run(plants, folds=5, out=tmp_path / "kept", fit_budget=0, keep_members=True)
    assert [len(list(tmp_path.glob(f"{name}/fits/*"))) for name in ("none", "kept")] == [0, 20]
    with pytest.raises(InputError, match="a size with its unit"):
        wg.run(plants, fit_budget=2)


def test_a_request_that_came_to_nothing_is_forgotten(tmp_path, out, caplog):
    rows = [f"{-1 - row},{'ab'[row % 2]}" for row in range(12)]
    (data := tmp_path / "negative.csv").write_text("\n".join(["n,y", *rows]))
    with pytest.raises(wg.GudelError, match="2 of 6 folds failed"):
        wg.run(data, learners="J48", baselines="NaiveBayesMultinomial", folds=2, out=out)
    assert wg.load_results(out).score(schemes="median").summary["scheme"][0] == "median"
    assert "NaiveBayesMultinomial: 2 of 2 folds are missing" in caplog.text
    wg.run(data, learners="J48", baselines="OneR", folds=2, out=out)
    caplog.clear()
    wg.load_results(out)
    assert not caplog.text


@pytest.mark.parametrize("write", [1, 2, 3, 8, 17, 21, 22, 23])
def test_kill_9_during_growth_loses_nothing(tmp_path, out, trained, write):
    data = write_plants(tmp_path / "plants.arff", rows=45)
    options = {"learners": "J48", "folds": 2, "members": 3}
    before = wg.run(data, out=out, **options).folds
    flags = shlex.split("-W J48 -x 2 -I 3,4 --runs 3 --ties random,split -j 1")
    assert killed_at_write(write, "run", data, *flags, "-o", out)
    held = wg.load_results(out).folds
    assert_same(before.merge(held), before)

    about = (json.loads(np.load(path)["about"].item()) for path in out.glob("fits/*.npz"))
    stored = sum(own["contents"]["members"] or 1 for own in about)
    options |= {"members": "3,4", "runs": 3, "ties": "random,split"}
    trained.clear()
    wg.run(data, out=out, **options)
    assert len(trained) == 3 * 2 * (4 + 1) - stored
    wg.run(data, out=tmp_path / "once", **options)
    assert exports(out) == exports(tmp_path / "once")


def test_bvd_resumes_and_grows(plants, out, trained):
    options = {"learners": "J48", "members": 3}
    wg.bvd(plants, trials=3, out=out, jobs=2, **options)
    grown = wg.bvd(plants, trials=5, schemes="democratic,median", out=out, jobs=2, **options)
    assert len(trained) == len(set(trained)) == 5 * 3
    shutil.rmtree(out / "fits")
    assert_same(wg.bvd(plants, trials=5, schemes="democratic,median", out=out, **options), grown)
    assert len(trained) == 5 * 3
    assert_same(grown, wg.bvd(plants, trials=5, schemes="democratic,median", jobs=1, **options))
    trials = {row["scheme"]: row["trials"] for row in rows_of(out / "bvd.arff")}
    assert trials == dict.fromkeys(SCHEMES, 3) | {"democratic": 5, "median": 5}

    before = snapshot(out)
    with pytest.raises(InputError, match="members was '3' and is now '4'"):
        wg.bvd(plants, trials=5, learners="J48", members=4, out=out)
    with pytest.raises(InputError, match="it was made by gudel bvd"):
        wg.run(plants, out=out)
    assert snapshot(out) == before
