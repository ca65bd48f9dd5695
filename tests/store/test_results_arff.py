"""results.arff, read by Weka and compared with what its Experimenter writes."""

import math

import pytest

import weka_gudel as wg
from tests.helpers import classifier_of, instances_of, rows_of, weka, write_plants
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")


def experimenters_rows(classifier, path, folds):
    evaluator = java("weka.experiment.ClassifierSplitEvaluator")()
    evaluator.setClassifier(classifier)
    data, generator = instances_of(path), java("java.util.Random")(1)
    data.randomize(generator)
    data.stratify(folds)
    for fold in range(folds):
        values = evaluator.getResult(data.trainCV(folds, fold, generator), data.testCV(folds, fold))
        yield dict(zip(evaluator.getResultNames(), values, strict=True)), list(evaluator.getKey())


# RandomTree -U leaves some rows unclassified.
@pytest.mark.parametrize("spec", ["Bagging -W J48", "J48", "ZeroR", "RandomTree -U"])
def test_keys_and_measures_equal_the_experimenters(weighted_plants, tmp_path, spec):
    wg.run(weighted_plants, learners="J48", baselines=spec, folds=3, out=tmp_path / "out")
    rows = rows_of(tmp_path / "out/results.arff")
    for fold, (wekas, key) in enumerate(
        experimenters_rows(classifier_of(spec), weighted_plants, 3)
    ):
        (ours,) = (
            row for row in rows if list(row.values())[2:6] == [str(fold + 1), *map(str, key)]
        )
        common = [name for name in ours if name in wekas]
        assert len(common) == 21
        for name in common:
            expected = None if math.isnan(wekas[name]) else pytest.approx(float(wekas[name]))
            assert ours[name] == expected, name


@pytest.mark.slow
def test_wekas_tester_reads_the_file_unedited(tmp_path):
    files = [write_plants(tmp_path / f"{name}.arff", seed=len(name)) for name in ("one", "it's")]
    results = wg.run(files, learners="J48", runs=2, folds=4, out=tmp_path / "out")
    path = tmp_path / "out/results.arff"
    columns = "-D", 1, "-R", 2, "-F", 3, "-G", "4-6", "-c", 9, "-b", 1
    done = weka("weka.experiment.PairedCorrectedTTester", "-t", path, *columns)

    assert "Exception" not in done.stdout + done.stderr
    assert "Analysing:  Percent_correct" in done.stdout
    assert "Resultsets: 12" in done.stdout
    for name, folds in results.folds.groupby("dataset"):
        (line,) = (line for line in done.stdout.splitlines() if "(8)" in line and name[:2] in line)
        for _, result in folds.groupby(["learner", "scheme", "weighting"], dropna=False):
            assert f"{100 - 100 * result['loss'].mean():.2f}" in line


def test_the_analyse_tab_needs_no_configuring(plants, tmp_path):
    wg.run(plants, learners="OneR", folds=2, out=tmp_path)
    names = list(rows_of(tmp_path / "results.arff")[0])
    assert names[:9] == [
        *("Key_Dataset", "Key_Run", "Key_Fold"),
        *("Key_Scheme", "Key_Scheme_options", "Key_Scheme_version_ID"),
        *("Number_of_training_instances", "Number_of_testing_instances", "Percent_correct"),
    ]
    assert sum("percent_correct" in name.lower() for name in names) == 1
