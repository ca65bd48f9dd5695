"""Ensembles that Weka has saved, and members that it loads from files."""

import gzip

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import classifier_of, gudel, instances_of, only, uci
from weka_gudel.combiners.audit import audit
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.jvm import java
from weka_gudel.results.imported import decomposed_rows, from_model, from_npz
from weka_gudel.spec.options import Options

pytestmark = pytest.mark.slow


def saved(spec, path):
    """Train on glass and save, as the Explorer does. Returns Weka's error on glass."""
    data, model = instances_of(uci("glass")), classifier_of(spec)
    model.buildClassifier(data)
    java("weka.core.SerializationHelper").writeAll(str(path), [model, data.stringFreeStructure()])
    evaluation = java("weka.classifiers.Evaluation")(data)
    evaluation.evaluateModel(model, data)
    return evaluation.errorRate()


def decomposed(path, **given):
    options = Options.parse({"test": uci("glass"), "ties": "first"} | given)
    return pd.DataFrame(decomposed_rows(from_model(path, options), options, set(given)))


@pytest.mark.parametrize(
    ("spec", "scheme", "weighting"),
    [
        ("AdaBoostM1 -W J48 -- -M 20", "democratic", "ensemble"),
        ("GudelBagging -scheme aristocratic -W J48", "aristocratic", "uniform"),
        ("FilteredClassifier -W .Bagging -- -W J48", "probabilistic", "uniform"),
        ("InputMappedClassifier -M -W .Bagging -- -W J48", "probabilistic", "uniform"),
        (
            'InputMappedClassifier -M -W .FilteredClassifier -- -F ".Remove -R 1-6" -W .Bagging',
            "probabilistic",
            "uniform",
        ),
    ],
)
def test_a_saved_model_gives_wekas_error(tmp_path, caplog, spec, scheme, weighting):
    expected = saved(spec, path := tmp_path / "glass.model")
    (packed := tmp_path / "glass.model.gz").write_bytes(gzip.compress(path.read_bytes()))
    for file in (path, packed):
        found = only(decomposed(file), scheme=scheme, weighting=weighting)
        assert (found.dataset, found.loss) == ("glass", pytest.approx(expected))
    assert expected > 0
    assert not caplog.messages


@pytest.mark.parametrize(("own", "members"), [("-B .NaiveBayes", 3), ("", 2)])
def test_members_that_vote_loads_from_files_count_too(tmp_path, caplog, own, members):
    for name in ("J48", "RandomTree"):
        saved(name, tmp_path / f"{name}.model")
    spec = f"Vote {own} -P {tmp_path}/J48.model -P {tmp_path}/RandomTree.model"
    expected = saved(spec, tmp_path / "vote.model")
    trained = wg.run(uci("glass"), test=uci("glass"), ensembles=spec, ties="first").summary
    for rows in (decomposed(tmp_path / "vote.model"), trained):
        found = only(rows, scheme="probabilistic", weighting="uniform")
        assert (found.members, found.loss) == (members, pytest.approx(expected))
    assert "own answer" not in caplog.text


def test_members_that_do_not_give_the_ensembles_answer_are_reported(tmp_path):
    saved("Vote -B .NaiveBayes -B J48 -B RandomTree", path := tmp_path / "vote.model")
    fit = from_model(path, Options.parse({"test": uci("glass")})).fit
    assert not list(audit(fit, "probabilistic"))
    (remark,) = audit(fit.first(1), "probabilistic").values()
    assert "should give the ensemble's own answer" in remark


def test_a_majority_vote_of_members_that_are_torn_raises_no_alarm(caplog):
    wg.run(uci("glass"), ensembles='Vote -R MAJ -B "IBk -K 2" -B J48 -B RandomTree', folds=3)
    assert "own answer" not in caplog.text


def test_what_is_refused(tmp_path):
    saved("J48", tmp_path / "tree.model")
    np.savez(tmp_path / "scores.npz", proba=[[[3.0, 1.0]]], y_true=[0])
    for arguments, message in (
        (["--model", tmp_path / "tree.model", "-T", uci("glass")], "'J48', whose members cannot"),
        (["--model", uci("glass"), "-T", uci("glass")], "cannot be read as a Weka model"),
        ([tmp_path / "scores.npz"], "is not a distribution"),
    ):
        done = gudel("decompose", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_with_no_labelled_rows_there_is_nothing_to_decompose(tmp_path):
    saved("Bagging", tmp_path / "bag.model")
    (data := instances_of(uci("glass"))).forEach(lambda row: row.setClassMissing())
    (tmp_path / "blank.arff").write_text(data.toString())
    with pytest.raises(InputError, match="no labelled rows"):
        decomposed(tmp_path / "bag.model", test=tmp_path / "blank.arff")
    np.savez(tmp_path / "blank.npz", proba=[[[1.0, 0]]], y_true=[-1])
    with pytest.raises(InputError, match="no labelled rows"):
        list(decomposed_rows(from_npz(tmp_path / "blank.npz"), Options.parse({}), set()))
