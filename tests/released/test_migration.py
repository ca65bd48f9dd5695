"""A folder of format 1 grows, and becomes one of today's format on the way."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import assert_same, gudel, gudel_json, killed_at_write, rows_of, snapshot

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
RELEASE = Path(__file__).parent / "1"
GROWTH = {
    "plain": "--runs 3 -I 2,3,4 -W NaiveBayes --schemes democratic,probabilistic,aristocratic,"
    "quadratic,exponential,median",
    "cost": "--ties random,first",
    "brier": "--weightings uniform,accuracy,oob",
    "log": "--runs 2",
    "squared": "-I 3,5",
    "ensemble": "--baseline OneR --runs 2",
    "filtered": "--curves",
    "half-finished": "--ties random,split",
}


def version_of(folder):
    return json.loads((folder / "manifest.json").read_text())["format_version"]


@pytest.mark.parametrize("name", GROWTH)
def test_it_grows_into_what_a_new_run_gives(tmp_path, name):
    copy = shutil.copytree(RELEASE, tmp_path / "copy")
    command = json.loads((copy / f"printed/{name}.json").read_text())["command"]
    words = [*shlex.split(command), *shlex.split(GROWTH[name])]
    gudel_json(*words, cwd=copy)
    gudel_json(*words, "-o", "fresh", cwd=copy)
    assert version_of(copy / name) == 2
    for export in (copy / "fresh").glob("*.arff"):
        grown, fresh = (
            pd.DataFrame(rows_of(f / export.name)) for f in (copy / name, export.parent)
        )
        # The release kept nothing from which the rows that it scored could get these.
        later = fresh.filter(regex=r"^p_|[Rr]elative_|^Correlation_")
        is_old = grown[later.columns].isna().all(axis="columns")
        if not later.empty and is_old.any():
            assert is_old.sum() == len(rows_of(RELEASE / name / export.name))
            grown.loc[is_old, later.columns] = later[is_old]
            grown = grown.astype(later.dtypes)
        pd.testing.assert_frame_equal(grown, fresh, rtol=1e-12)


def test_opening_and_refusing_leave_it_as_it_is(tmp_path):
    copy = shutil.copytree(RELEASE / "folder", tmp_path / "copy")
    assert wg.load_results(copy).score(basis="beliefs").summary["basis"][0] == "beliefs"
    done = gudel("score", copy, "--schemes", "median")
    assert done.returncode == 2
    assert "no fit was kept" in done.stderr
    assert "gudel run plums.arff" in done.stderr
    assert snapshot(copy) == snapshot(RELEASE / "folder")


@pytest.mark.parametrize("write", range(1, 8))
def test_kill_9_during_migration_loses_nothing(tmp_path, caplog, write):
    copy, stored = tmp_path / "copy", wg.load_results(RELEASE / "folder")
    shutil.copytree(RELEASE / "folder", copy)
    assert killed_at_write(write, "score", copy, env={"GUDEL_JAVA_HOME": "nowhere"})
    assert version_of(copy) == (1 if write <= 5 else 2)
    held = wg.load_results(copy)
    assert_same(held.folds, stored.folds)
    assert_same(held.curves, stored.curves)
    assert len(held.members("plums", "J48", weighting="oob")) == 2
    assert not caplog.text
    if write in (3, 6):
        gudel_json("score", copy)
        assert version_of(copy) == 2
        unknown = {"p_no": None, "p_yes": None}
        expected = [row | unknown for row in rows_of(RELEASE / "folder/instances.arff")]
        assert rows_of(copy / "instances.arff") == expected
