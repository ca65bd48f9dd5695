"""What earlier releases stored must still open whole, and their commands print the same rows.

Each folder here is one release's own record, made by scripts/record_release.py.
"""

import json
import pickle
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import gudel, gudel_json, instances_of, rows_of
from weka_gudel.learners.weka.jvm import java

pytestmark = pytest.mark.usefixtures("no_report")
HERE = Path(__file__).parent
RELEASES = sorted(path.parent for path in HERE.glob("*/plums.arff"))
FOLDERS = sorted(path.parent for path in HERE.glob("*/*/summary.arff"))
PRINTED = sorted(HERE.glob("*/printed/*.json"))
PICKLES = sorted(HERE.glob("*/*.pickle"))
WITH_FITS = sorted(path.parent for path in HERE.glob("*/*/fits"))
# What has been corrected or improved since, and so is done again when the folder is resumed.
REDONE = {
    "2/grouped": ["metric 'roc_auc'"],
    "2/stacked": ["scheme 'stacked'"],
    "3/boosted": ["learner 'BoostedTrees'", "learner 'RidgeModel'"],
}
# The way back, as the changelog gives it, for a command whose default has changed.
WAYS_BACK = {"grouped": ["--no-bag-groups"]}
METHODS = {"labels": "predict", "numbers": "predict", "shares": "predict_proba"}
METHODS |= {"sets": "predict_set", "intervals": "predict_interval"}


def each(name, paths):
    return pytest.mark.parametrize(name, paths, ids=lambda path: str(path.relative_to(HERE)))


def assert_same_rows(now, then):
    for new, old in zip(now, then, strict=True):
        close = {k: pytest.approx(v, rel=1e-12) for k, v in old.items() if isinstance(v, float)}
        assert {name: new[name] for name in old} == old | close


def without_pool(rows):
    """The default pool has grown since. A test of its own holds the earlier one."""
    return [row for row in rows if "pool" not in (row.get("learner"), row.get("Learner"))]


def recorded(file):
    record = json.loads(file.read_text())
    return shlex.split(record["command"]), record["rows"]


@pytest.mark.slow
@each("stored", FOLDERS)
@pytest.mark.usefixtures("empty_figures")
def test_a_folder_gives_the_files_that_it_was_stored_with(stored, tmp_path):
    copy = shutil.copytree(stored, tmp_path / "folder")
    exports = sorted(copy.glob("*.arff"))
    for export in exports:
        export.unlink()
    assert gudel("report", copy, java=False).returncode == 0
    for export in exports:
        for now, then in zip(rows_of(export), rows_of(stored / export.name), strict=True):
            assert {name: now[name] for name in then} == pytest.approx(then)


@pytest.mark.slow
@each("file", PRINTED)
def test_a_command_prints_and_writes_what_it_did(file, tmp_path):
    release, (words, rows) = file.parent.parent, recorded(file)
    copy = shutil.copytree(release, tmp_path / "copy")
    if "-o" in words:
        shutil.rmtree(copy / file.stem)
    now = gudel_json(*words, *WAYS_BACK.get(file.stem, ()), cwd=copy)
    assert_same_rows(*map(without_pool, (now, rows)))
    for export in (release / file.stem).glob("*.arff"):
        both = rows_of(copy / file.stem / export.name), rows_of(export)
        assert_same_rows(*map(without_pool, both))


@pytest.mark.slow
def test_the_earlier_pool_is_a_stack_of_its_learners():
    then = recorded(HERE / "3/printed/pool.json")[1][-1]
    learners = wg.default_pool("classes")[:-2]
    now = wg.run(HERE / "3/pears.csv", learners=learners, members=50, folds=2, schemes="stacked")
    (member_loss,) = now.summary.query("members == 300")["member_loss"]
    assert member_loss == pytest.approx(then["member_loss"], rel=1e-12)


@pytest.mark.slow
@each("stored", [path for path in WITH_FITS if path.name != "half-finished"])
def test_its_command_finds_a_folder_finished_and_its_fits_enough(stored, tmp_path, trained):
    copy = shutil.copytree(stored.parent, tmp_path / "copy")
    words, rows = recorded(copy / f"printed/{stored.name}.json")
    done = gudel(*words, "--format", "json", cwd=copy)
    assert_same_rows(json.loads(done.stdout), rows)
    redone = REDONE.get(str(stored.relative_to(HERE)), ())
    assert set(re.findall("The (.*) has changed", done.stderr)) == set(redone)
    assert bool(trained) == any(name.startswith("learner") for name in redone)
    trained.clear()
    shutil.rmtree(copy / stored.name / "folds")
    assert_same_rows(gudel_json(*words, cwd=copy), rows)
    assert not trained


@pytest.mark.slow
@each("stored", RELEASES)
def test_a_half_finished_folder_is_finished(stored, tmp_path):
    words, rows = recorded(stored / "printed/half-finished.json")
    done = gudel(*words, "--format", "json", cwd=shutil.copytree(stored, tmp_path / "copy"))
    assert "holds 6 of 8 folds already" in done.stderr
    assert_same_rows(json.loads(done.stdout), rows)


@each("stored", RELEASES)
def test_its_members_open(stored):
    results = wg.load_results(stored / "folder")
    folds = results.members("plums", "J48", weighting="accuracy")
    expected = results.folds.query("scheme == 'quadratic' and weighting == 'accuracy'")
    found = [wg.decompose(fold, scheme="quadratic").member_loss for fold in folds]
    assert found == pytest.approx(expected["member_loss"].tolist())


@pytest.mark.slow
@each("stored", RELEASES)
def test_it_can_be_resumed(stored, tmp_path, caplog):
    copy = shutil.copytree(stored / "folder", tmp_path / "folder")
    next(copy.glob("folds/*/1-*/*.npz")).unlink()
    kept = {"keep_members": True, "instances": True, "curves": True}
    options = {"learners": "J48", "members": 3, "folds": 2, "schemes": "democratic,quadratic"}
    resumed = wg.run(stored / "plums.arff", out=copy, **options, **kept).summary
    assert "holds 3 of 4 folds already" in caplog.text
    assert resumed["loss"].tolist() == wg.load_results(stored / "folder").summary["loss"].tolist()


@pytest.mark.slow
@each("stored", RELEASES)
def test_a_saved_model_predicts_as_it_was_trained_to(stored):
    data = stored / "plums.arff"
    model = java("weka.core.SerializationHelper").read(str(stored / "bag.model"))
    results = wg.run(data, test=data, learners="J48", members=3, keep_members=True)
    (members,) = results.members("plums", "J48", weighting="oob")
    shares = np.array(model.distributionsForInstances(instances_of(data)))
    np.testing.assert_allclose(shares, wg.vote(members, scheme="quadratic").shares, atol=1e-12)


@each("file", PICKLES)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_estimator_answers_as_it_did(file, tmp_path):
    model = pickle.loads(file.read_bytes())
    answers = json.loads(file.with_suffix(".json").read_text())
    X = pd.read_csv(file.parent / "pears.csv")
    y = X.pop("kind" if "labels" in answers else "length")
    model.save(tmp_path / "saved.model")
    saved = type(model).load(tmp_path / "saved.model")
    again = pickle.loads(pickle.dumps(model))
    # The default pool has grown, so its earlier learners are named.
    learners = (
        model.learner or wg.default_pool("classes" if "labels" in answers else "numbers")[:-2]
    )
    refitted = type(model)(**model.get_params() | {"learner": learners}).fit(X, y)
    for estimator in (model, saved, again, refitted):
        for name, then in answers.items():
            if estimator is refitted and name in ("intervals", "sets"):  # Their quantiles changed.
                continue
            now = getattr(estimator, METHODS[name])(X)
            if now.dtype.kind == "f":
                np.testing.assert_allclose(now, then, atol=1e-12)
            else:
                assert now.tolist() == then
