"""Numbers that a release stored wrongly are named, and corrected when the folder is used again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import weka_gudel as wg
from tests.helpers import gudel, snapshot
from weka_gudel.store.upgrading import known_faults

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
HERE = Path(__file__).parent
STUDY = "orchards.csv", "-x", 3, "-I", 3, "--group", "orchard", "--metrics", "f1,roc_auc,log_loss"


@pytest.fixture
def copy(tmp_path):
    """The second release's folder, with areas that no right computation gives."""
    copy = shutil.copytree(HERE / "2", tmp_path / "copy")
    for path in copy.glob("grouped/folds/*/*/*.npz"):
        about = json.loads((arrays := dict(np.load(path)))["about"].item())
        for tallies in about["tallies"]:
            tallies["roc_auc"] = [0.125] * 3
        np.savez(path, **arrays | {"about": np.bytes_(json.dumps(about))})
    return copy


def test_a_folder_opens_with_its_numbers_and_names_the_wrong_ones(copy, caplog):
    before = snapshot(copy)
    assert set(wg.load_results(copy / "grouped").summary["roc_auc"]) == {0.125}
    assert "The stored roc_auc is known to be wrong" in caplog.text
    assert snapshot(copy) == before
    caplog.clear()
    wg.load_results(HERE / "3/grouped")
    assert not caplog.text


@pytest.mark.parametrize(
    ("command", "added"),
    [
        (("score", "grouped"), ()),
        (("score", "grouped", "--metrics", "f1"), ()),
        (("run", *STUDY, "-W", "J48", "--runs", 2, "-o", "grouped"), ("--runs", 2)),
        (("run", *STUDY, "-W", "OneR", "-o", "grouped"), ("-W", "OneR")),
    ],
)
def test_resuming_or_scoring_corrects_all_of_them(copy, command, added, caplog):
    assert gudel(*command, cwd=copy).returncode == 0
    again = "run", *STUDY, "--no-bag-groups", "-W", "J48", *added
    assert gudel(*again, "-o", "fresh", cwd=copy).returncode == 0
    grown, fresh = (wg.load_results(copy / name).folds for name in ("grouped", "fresh"))
    np.testing.assert_array_equal(grown["roc_auc"], fresh["roc_auc"])
    assert not caplog.text


def test_boosting_with_short_steps_is_named(plants):
    results = wg.run(plants, learners="BoostedTrees -I 2 -L 0.01", members=1, folds=2)
    study = results._study
    assert not list(known_faults(study.manifest, study.records))
    study.manifest.revisions.clear()  # As the third release stored it.
    assert "rounded short steps" in next(known_faults(study.manifest, study.records))
