"""Filters, label noise and curves."""

import re

import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import cross_validated, incorrect_in, only, rows_of, uci, weka, write_plants
from weka_gudel.errors import InputError

pytestmark = pytest.mark.usefixtures("no_report")
DISCRETIZE = "weka.filters.supervised.attribute.Discretize"
REMOVE_ROWS = "RemoveWithValues -C 1 -S 4.5"


@pytest.mark.slow
def test_a_filtered_row_equals_filtered_classifier_around_the_bag():
    summary = wg.run(uci("glass"), learners="J48", filters=DISCRETIZE, ties="first").summary
    wekas = cross_validated(
        f".FilteredClassifier -F {DISCRETIZE} -W .Bagging -- -W J48", uci("glass")
    )
    ours = only(summary, scheme="probabilistic", weighting="uniform")
    assert ours.loss == pytest.approx(wekas.errorRate())


@pytest.mark.slow
def test_a_filter_that_does_nothing_reseeds_the_bag_as_in_weka():
    summary = wg.run(uci("glass"), learners="J48", filters="AllFilter").summary
    assert only(summary, learner="Bagging -W J48").loss * 214 == pytest.approx(63)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"filters": ["Standardize", "PrincipalComponents"]},
        {"filters": "supervised.instance.Resample -B 1"},
        {"filters": REMOVE_ROWS},
        {"label_noise": 20},
        {"label_noise": 10, "filters": DISCRETIZE},
    ],
    ids=str,
)
def test_every_filtered_row_is_reproduced_by_its_command_line(tmp_path, options):
    # Weka refuses weights for a chain of filters unless all take them.
    is_chain = "Principal" in str(options) or len(options) > 1
    data = write_plants(tmp_path / "plants.arff", weights=not is_chain)
    voting = {"schemes": "democratic", "weightings": "oob", "ties": "probability"}
    wg.run(data, learners="J48", members=3, folds=3, out=tmp_path, **voting, **options)
    rows = pd.DataFrame(rows_of(tmp_path / "results.arff"))
    commands = rows.groupby(["Key_Scheme", "Key_Scheme_options"])
    assert len(commands) == 3
    for command, folds in commands:
        wekas = cross_validated(" ".join(command), data, 3)
        if "RemoveWith" in command[1] and "Gudel" in command[1]:
            # Weka leaves a removed row unclassified, where to us all classes tie.
            assert 0 <= folds["Number_correct"].sum() - wekas.correct() <= wekas.unclassified()
        else:
            assert folds["Number_correct"].sum() == pytest.approx(wekas.correct())
            assert folds["Number_unclassified"].sum() == pytest.approx(wekas.unclassified())


@pytest.mark.slow
def test_label_noise_finds_a_class_in_any_column_and_spares_the_test_labels(plants):
    results = wg.run(plants, class_="site", learners="J48", label_noise=30, keep_members=True)
    sites = [row["site"] for row in rows_of(plants)]
    for fold in results.members("plants", "J48"):
        assert [fold.classes[label] for label in fold.y_true] == [sites[row] for row in fold.rows]
    noise = "-F", "weka.filters.unsupervised.attribute.AddNoise -C 3 -P 30"
    wekas = weka(
        "weka.classifiers.meta.FilteredClassifier", "-t", plants, "-c", 3, *noise, "-W", "J48"
    )
    ours = only(results.summary, learner="J48", scheme="baseline")
    assert ours.loss * 90 == pytest.approx(incorrect_in(wekas.stdout))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"filters": "Discretize"}, "could be weka.filters.supervised.* or weka.filters.unsup"),
        ({"filters": "Normalise"}, "Unknown filter 'Normalise'. Did you mean 'Normalize'"),
        ({"filters": "Remove -R 9"}, "the filter fails on this data"),
        ({"filters": "NominalToString -C 3"}, "cannot take the column 'site'"),
        ({"label_noise": 0.1}, "whole number from 0 to 100"),
    ],
)
def test_a_bad_filter_is_refused_before_training(plants, options, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, **options)


def test_noise_and_a_filter_on_weighted_rows_are_refused_by_name(weighted_plants):
    with pytest.raises(InputError, match=r"rows have weights.*`label_noise` cannot"):
        wg.run(weighted_plants, label_noise=10, filters="Normalize")


@pytest.mark.slow
def test_a_filter_that_picks_rows_by_value_does_not_fail_the_learners_trial(plants):
    summary = wg.run(plants, learners="REPTree", filters=REMOVE_ROWS, members=2).summary
    removing = f"weka.filters.unsupervised.instance.{REMOVE_ROWS}"
    wekas = weka(
        "weka.classifiers.meta.FilteredClassifier",
        "-t",
        plants,
        "-v",
        "-F",
        removing,
        "-W",
        "REPTree",
    )
    right = re.search(r"Correctly Classified Instances +(\d+)", wekas.stdout)[1]
    ours = only(summary, learner="REPTree", scheme="baseline")
    assert (1 - ours.loss) * 90 == pytest.approx(int(right))


@pytest.mark.slow
def test_the_curve_at_n_equals_a_run_with_n_members(weighted_plants, tmp_path):
    options = {
        "learners": "J48",
        "weightings": "uniform,oob,best",
        "ties": "random,split",
        "folds": 3,
    }
    wg.run(weighted_plants, members=[3, 5], curves=True, out=tmp_path, **options)
    curves = wg.load_results(tmp_path).curves
    assert len(rows_of(tmp_path / "curves.arff")) == len(curves) == 5 * 31
    for n in (1, 2, 5):
        run = wg.run(weighted_plants, members=n, **options).summary.query("members == @n")
        pd.testing.assert_frame_equal(curves.query("members == @n").reset_index(drop=True), run)
