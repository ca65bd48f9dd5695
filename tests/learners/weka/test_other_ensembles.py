"""Ensembles other than our own bag, trained here or already."""

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import classifier_of, cross_validated, gudel_json, instances_of, only, uci
from weka_gudel.errors import InputError

BOOSTING = "AdaBoostM1 -I 20 -W J48"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["glass", "labor"])
@pytest.mark.parametrize(
    ("spec", "scheme", "weighting"),
    [
        ("RandomForest -I 15", "probabilistic", "uniform"),
        ("RandomSubSpace", "probabilistic", "uniform"),
        ("RandomCommittee", "probabilistic", "uniform"),
        (BOOSTING, "democratic", "ensemble"),
        ("AdaBoostM1", "democratic", "ensemble"),
    ],
)
def test_wekas_own_counts_are_met(caplog, name, spec, scheme, weighting):
    summary = wg.run(uci(name), ensembles=spec, ties="first").summary
    expected = cross_validated(spec, uci(name)).errorRate()
    assert only(summary, scheme=scheme, weighting=weighting).loss == pytest.approx(expected)
    assert "own answer" not in caplog.text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "scheme"),
    [("AVG", "probabilistic"), ("MAX", "aristocratic"), ("MIN", "minimum"), ("PROD", "product")],
)
def test_votes_rules_are_met_on_every_row_that_it_classifies(rule, scheme):
    spec, data = f"Vote -R {rule} -B J48 -B .NaiveBayes -B REPTree", instances_of(uci("glass"))
    results = wg.run(uci("glass"), test=uci("glass"), ensembles=spec, keep_members=True)
    ours = wg.vote(results.members("glass", spec)[0], scheme=scheme, ties="first").predicted
    vote = classifier_of(spec)
    vote.buildClassifier(data)
    wekas = np.array([vote.classifyInstance(row) for row in data])
    assert (~np.isnan(wekas)).sum() > 200
    assert (ours == wekas)[~np.isnan(wekas)].all()


@pytest.mark.slow
def test_the_number_of_members_may_differ_between_folds(tmp_path):
    weightings = "ensemble,accuracy,best"
    results = wg.run(uci("iris"), ensembles=BOOSTING, weightings=weightings, out=tmp_path)
    assert results.folds["members"].nunique() > 1
    assert results.summary["members"].isna().all()
    assert "AdaBoostM1" in (tmp_path / "report.html").read_text()
    figures = ["scheme", "weighting", "mean_loss"]
    pd.testing.assert_frame_equal(
        *(wg.compare(r)[figures] for r in (results, tmp_path / "results.arff"))
    )


def test_bagging_as_an_ensemble_is_our_bag(weighted_plants):
    options = {"weightings": "uniform,accuracy,oob", "folds": 3}
    opened = wg.run(weighted_plants, ensembles="Bagging -W J48", **options).summary
    own = wg.run(weighted_plants, learners="J48", **options).summary
    pd.testing.assert_frame_equal(opened.iloc[:15, 3:], own.iloc[:15, 3:])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ensembles": "LogitBoost"}, "members cannot be reached"),
        ({"ensembles": "RandomForest", "members": 5}, "complete, so `members` cannot"),
        ({"ensembles": "RandomCommittee", "weightings": "oob"}, "needs bootstraps"),
        ({"schemes": "confidence"}, "which 'NaiveBayes' lacks"),
    ],
)
def test_what_is_refused(plants, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, **options)


@pytest.mark.slow
def test_a_saved_npz_gives_its_folds_numbers_with_no_java(plants, tmp_path):
    options = {"learners": "J48", "seed": 4, "split_percentage": 50, "keep_members": True}
    summary = wg.run(plants, out=tmp_path, **options).summary.query("scheme != 'baseline'")
    (file,) = tmp_path.glob("members/*/*/*.npz")
    rows = gudel_json(
        "decompose", file, "--weightings", "uniform,accuracy", env={"GUDEL_JAVA_HOME": "no"}
    )
    columns = list(summary.columns[4:])
    pd.testing.assert_frame_equal(pd.DataFrame(rows)[columns], summary[columns])
