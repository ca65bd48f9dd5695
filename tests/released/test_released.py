"""What earlier releases stored must still open whole. Each folder here is one format version."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import weka_gudel as wg
from tests.helpers import gudel, instances_of, rows_of
from weka_gudel.bridge.jvm import java
from weka_gudel.store.manifest import FORMAT_VERSION

HERE = Path(__file__).parent
VERSIONS = [HERE / str(version) for version in range(1, FORMAT_VERSION + 1)]
pytestmark = pytest.mark.parametrize("stored", VERSIONS, ids=lambda folder: folder.name)


def test_a_folder_gives_the_files_that_it_was_stored_with(stored, tmp_path):
    copy = shutil.copytree(stored / "folder", tmp_path / "folder")
    exports = sorted(copy.glob("*.arff"))
    assert len(exports) == 4
    for export in exports:
        export.unlink()
    assert gudel("report", copy).returncode == 0
    for export in exports:
        for now, then in zip(
            rows_of(export), rows_of(stored / "folder" / export.name), strict=True
        ):
            assert {name: now[name] for name in then} == pytest.approx(then)


def test_its_members_open(stored):
    results = wg.load_results(stored / "folder")
    folds = results.members("plums", "J48", weighting="accuracy")
    expected = results.folds.query("scheme == 'quadratic' and weighting == 'accuracy'")
    found = [wg.decompose(fold, scheme="quadratic").member_loss for fold in folds]
    assert found == pytest.approx(expected["member_loss"].tolist())


def test_it_can_be_resumed(stored, tmp_path, caplog):
    copy = shutil.copytree(stored / "folder", tmp_path / "folder")
    next(copy.glob("folds/*/1-*/*.npz")).unlink()
    kept = {"keep_members": True, "instances": True, "curves": True}
    options = {"learners": "J48", "members": 3, "folds": 2, "schemes": "democratic,quadratic"}
    resumed = wg.run(stored / "plums.arff", out=copy, **options, **kept).summary
    assert "holds 3 of 4 folds already" in caplog.text
    assert resumed["loss"].tolist() == wg.load_results(stored / "folder").summary["loss"].tolist()


def test_a_saved_model_predicts_as_it_was_trained_to(stored):
    data = stored / "plums.arff"
    model = java("weka.core.SerializationHelper").read(str(stored / "bag.model"))
    results = wg.run(data, test=data, learners="J48", members=3, keep_members=True)
    (members,) = results.members("plums", "J48", weighting="oob")
    shares = np.array(model.distributionsForInstances(instances_of(data)))
    np.testing.assert_allclose(shares, wg.vote(members, scheme="quadratic").shares, atol=1e-12)
