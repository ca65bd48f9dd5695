"""Folds that keep a subject's rows together, the user's own folds, and options of one data set."""

import shlex

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import weka_gudel as wg
from tests.helpers import assert_same, classifier_of, gudel, instances_of, only, rows_of, shared
from weka_gudel.benchmark.commands import commands_of
from weka_gudel.data.groups import grouped_folds, grouped_split
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.jvm import java
from weka_gudel.results.results import study_of

pytestmark = pytest.mark.usefixtures("no_report")
QUICK = {"learners": "IBk", "members": 3, "schemes": "probabilistic", "weightings": "uniform"}


@pytest.fixture
def visits():
    """Three like rows for each of 150 patients, who are labelled at random."""
    generator = np.random.default_rng(5)
    frame = pd.DataFrame(generator.normal(size=(150, 3)), columns=list("abc"))
    frame = frame.assign(patient_id=range(150), ill=generator.choice(["yes", "no"], 150))
    frame = frame.loc[frame.index.repeat(3)].reset_index(drop=True)
    return frame.assign(a=frame["a"] + generator.normal(0, 0.001, 450))


@pytest.mark.slow
def test_grouped_folds_err_about_half_where_plain_folds_leak(visits, caplog):
    grouped = wg.run(visits, group="patient_id", runs=2, **QUICK)
    assert not caplog.messages
    plain = wg.run(visits, ignore="patient_id", **QUICK)
    assert "'patient_id' looks like the id of 150 subjects" in caplog.text
    assert "`group`" in caplog.text
    assert 0.4 < only(grouped.summary, scheme="probabilistic").loss < 0.6
    assert only(plain.summary, scheme="probabilistic").loss < 0.1

    rows = grouped.instances.query("scheme == 'probabilistic'").assign(id=lambda own: own.row // 3)
    assert (rows.groupby(["run", "id"])["fold"].nunique() == 1).all()
    assert (rows.groupby("id")["fold"].nunique() > 1).mean() > 0.7
    counts = rows.groupby(["label", "run", "fold"]).size().groupby("label")
    assert (counts.max() - counts.min() <= 3).all()
    second = wg.run(visits, group="patient_id", seed=2, **QUICK).folds["loss"]
    assert second.tolist() == grouped.folds.query("run == 2")["loss"].tolist()


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 3)), min_size=4), st.integers(0, 99))
def test_no_group_is_parted_and_no_fold_is_empty(rows, seed):
    values, strata = np.transpose(rows)
    distinct, groups = np.unique(values, return_inverse=True)
    folds = min(len(distinct), 2 + seed % 9)
    cuts = [(grouped_folds(groups, strata, folds, seed), folds)]
    cuts += [(grouped_split(groups, 0.66, seed), 2)] if folds > 1 else []
    for parts, count in cuts:
        assert len(set(parts)) == count
        assert len(set(zip(groups, parts, strict=True))) == len(distinct)


def test_the_users_own_folds_give_wekas_error_on_each(plants):
    frame = pd.DataFrame(rows_of(plants))
    frame.insert(0, "part", [10, 9, 9, 2, 10] * 18)
    folds = wg.run(frame, fold_column="part", learners="J48").folds
    data = instances_of(plants)
    for number, value in enumerate([2, 9, 10], 1):
        training, test = (java("weka.core.Instances")(data, 0) for _ in range(2))
        for row, part in zip(data, frame["part"], strict=True):
            (test if part == value else training).add(row)
        (bag := classifier_of("Bagging -W J48")).buildClassifier(training)
        (evaluation := java("weka.classifiers.Evaluation")(training)).evaluateModel(bag, test)
        found = only(folds, learner="Bagging -W J48", fold=number)
        assert (found.instances, found.loss) == (len(test), pytest.approx(evaluation.errorRate()))


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({"site": list("pqr") * 150}, {"group": "site"}, "3 groups, too few for 10 folds"),
        ({"site": [None, *range(449)]}, {"group": "site"}, "row 1, column 'site': .* no group"),
        ({"site": ["p", "NA", "q"] * 150}, {"fold_column": "site"}, "no fold, nor have 149 more"),
        ({"site": "p"}, {"fold_column": "site"}, "only one fold"),
        ({}, {"group": "patient"}, "Did you mean 'patient_id'"),
        ({}, {"group": np.arange(450)}, "takes a column's name"),
        ({}, {"group": "ill"}, "`group` names the class"),
        ({}, {"fold_column": "a", "runs": 2}, "fixes the folds"),
        ({}, {"fold_column": "a", "folds": 2}, "exclude each other"),
    ],
)
def test_what_is_refused(visits, trained, change, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(visits.assign(**change), class_="ill", **options)
    assert not trained


def test_a_folder_refuses_other_groups(visits, tmp_path):
    wg.run(visits, group="patient_id", folds=2, out=tmp_path, **QUICK)
    with pytest.raises(InputError, match="cut by another `group`"):
        wg.run(visits, ignore="patient_id", folds=2, out=tmp_path, **QUICK)


@pytest.mark.slow
def test_each_data_set_may_have_its_own_options(visits, tmp_path):
    wine, quick = shared("uci-awkward/wine.arff"), QUICK | {"folds": 3}
    visits.to_csv(csv := tmp_path / "visits.csv", index=False)
    apart = [wg.run(wine, class_="first", **quick), wg.run(csv, group=4, ignore="a", **quick)]
    expected = pd.concat([own.summary for own in apart], ignore_index=True)
    described = [{"source": wine, "class_": "first"}, {"source": csv, "group": 4, "ignore": "a"}]
    together = wg.run(described, **quick)
    assert_same(together.summary, expected)
    (config := tmp_path / "study.toml").write_text(
        f"[data.wine]\nsource = '{wine}'\nclass = 'first'\n"
        "[data.visits]\nsource = 'visits.csv'\ngroup = 'patient_id'\nignore = ['a']\n"
    )
    assert_same(wg.run(config=config, **quick).summary, expected)
    for command in commands_of(study_of(together).manifest, str(tmp_path / "out"), {}):
        assert gudel(*shlex.split(command)[1:]).returncode == 0
    assert_same(wg.load_results(tmp_path / "out").summary, expected)
    with pytest.raises(InputError, match="wine: Unknown option of a data set 'seed'"):
        wg.run([{"source": wine, "seed": 3}])
