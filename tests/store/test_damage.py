"""No file in a results folder is believed unless it is whole, and belongs there."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

import weka_gudel as wg
from tests.helpers import assert_same, gudel, snapshot, write_plants
from weka_gudel.errors import InputError
from weka_gudel.store.npz import DamagedError, npz_bytes, read_arrays

pytestmark = pytest.mark.usefixtures("no_report")
RELEASE_1 = Path(__file__).parent.parent / "released/1"
OPTIONS = {"learners": "J48", "folds": 3, "members": 3, "keep_members": True}
FIRST = "*/1-*/run1-fold1.npz"


@pytest.mark.slow
@pytest.mark.parametrize("writer", ["ours", "NumPy's"])
def test_a_flipped_bit_anywhere_is_found_or_changes_nothing(tmp_path, writer):
    arrays = {"proba": np.linspace(0, 1, 6) ** 0.3, "y_true": np.zeros(40), "rows": np.arange(3)}
    path = tmp_path / "arrays.npz"
    path.write_bytes(npz_bytes(arrays)) if writer == "ours" else np.savez(path, **arrays)
    content, found = path.read_bytes(), 0
    for bit in range(8 * len(content)):
        flipped = bytearray(content)
        flipped[bit // 8] ^= 1 << bit % 8
        with path.open("r+b") as file:  # Cutting a file short first is slow.
            file.write(flipped)
        try:
            np.testing.assert_equal(read_arrays(path), arrays)
        except DamagedError:
            found += 1
    assert found > 4 * len(content)


@pytest.mark.slow
def test_decompose_names_a_file_whose_directory_is_damaged(tmp_path):
    np.savez(path := tmp_path / "mine.npz", proba=[[[1.0, 0]]], y_true=[0], instance_weights=[2])
    with zipfile.ZipFile(path) as archive:
        second_entry = archive.start_dir + 46 + len("proba.npy")
    content = bytearray(path.read_bytes())
    content[second_entry + 33] ^= 1  # Its comment now swallows the last entry.
    path.write_bytes(content)
    assert list(np.load(path)) == ["proba", "y_true"]
    done = gudel("decompose", path)
    assert (done.returncode, "it is damaged" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    "other",
    [{"learners": "OneR"}, {"bag_seed": 5}, {"label_noise": 5}, {"loss_function": "brier"}, {}],
    ids=str,
)
def test_files_from_another_study_are_not_pooled(plants, tmp_path, caplog, other):
    out, theirs = tmp_path / "out", tmp_path / "theirs"
    expected = wg.run(plants, out=out, **OPTIONS).folds
    before = snapshot(out)
    data = plants if other else write_plants(tmp_path / "other.arff", seed=3)
    wg.run({"plants": data}, out=theirs, **OPTIONS | other)
    for kind in ("folds", "members"):
        shutil.copy(next(theirs.glob(f"{kind}/{FIRST}")), next(out.glob(f"{kind}/{FIRST}")))
    assert set(wg.load_results(out).summary["learner"]) == {"J48"}
    assert "run1-fold1.npz belongs to another fold or study" in caplog.text
    assert_same(wg.run(plants, out=out, **OPTIONS).folds, expected)
    assert snapshot(out) == before


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("half-finished/folds/1-plums/2-J48", "brier/folds/1-plums/2-NaiveBayes"),
        ("folder/folds/1-plums/1-Bagging-of-J48", "cost/folds/1-plums/1-Bagging-of-J48"),
        ("plain/folds/1-plums/2-J48", "plain/folds/2-pears/2-J48"),
    ],
)
def test_nor_are_they_in_a_folder_of_format_1(tmp_path, caplog, ours, theirs):
    copy = shutil.copytree(RELEASE_1, tmp_path / "copy")
    shutil.copy(copy / theirs / "run1-fold1.npz", copy / ours)
    wg.load_results(copy / ours.partition("/")[0])
    assert f"{ours}/run1-fold1.npz belongs to another fold or study" in caplog.text


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("plain", "bag_seed", 7),
        ("plain", "label_noise", 5),
        ("plain", "loss_function", "brier"),
        ("brier", "loss_function", "zero_one"),
        ("filtered", "filters", ["Standardize"]),
        ("cost", "cost_matrix", [[0, 7], [7, 0]]),
    ],
)
def test_format_1_files_that_agree_among_themselves_must_fit_the_settings_too(
    tmp_path, caplog, name, setting, value
):
    copy = shutil.copytree(RELEASE_1 / name, tmp_path / "copy")
    before = len(wg.load_results(copy).summary)
    assert not caplog.messages
    manifest = json.loads((copy / "manifest.json").read_text())
    manifest["settings"][setting] = value
    (copy / "manifest.json").write_text(json.dumps(manifest))
    assert len(wg.load_results(copy).summary) < before
    assert "belongs to another fold or study" in caplog.text


def test_members_that_do_not_say_what_made_them_must_vote_as_recorded(plants, tmp_path):
    wg.run(plants, out=tmp_path, **OPTIONS | {"learners": ["J48", "NaiveBayes"]})
    trees, ours = sorted(tmp_path.glob("members/*/*/run1-fold1.npz"))
    expected = read_arrays(ours)["proba"]
    np.savez(ours, **{name: own for name, own in read_arrays(trees).items() if name != "about"})
    assert (wg.load_results(tmp_path).members("plants", "NaiveBayes")[0].proba == expected).all()


@pytest.mark.slow
def test_scoring_says_which_earlier_results_a_damaged_fold_has_cost(plants, tmp_path):
    expected = wg.run(plants, out=tmp_path, **OPTIONS).summary
    next(tmp_path.glob(f"folds/{FIRST}")).write_bytes(b"cut")
    said = gudel("score", tmp_path, "--schemes", "median").stderr
    assert "10 of its 11 results are left out. gudel score makes them" in said
    assert gudel("score", tmp_path).returncode == 0
    assert len(wg.load_results(tmp_path).summary) == len(expected) + 2


@pytest.mark.slow
@pytest.mark.parametrize("kinds", [["members"], ["fits"], ["members", "fits"], ["folds", "fits"]])
@pytest.mark.parametrize("damage", ["cut", "swapped"])
def test_damaged_files_are_made_again(plants, tmp_path, caplog, kinds, damage):
    out = tmp_path / "out"
    expected = wg.run(plants, schemes="median", out=tmp_path / "sound", **OPTIONS)
    wg.run(plants, out=out, **OPTIONS)
    before = snapshot(out)
    for kind in kinds:
        files = sorted((out / kind).rglob("*.npz"))
        contents = [path.read_bytes() for path in files]
        for path, own, other in zip(files, contents, contents[1:] + contents[:1], strict=True):
            path.write_bytes(own[:-30] if damage == "cut" else other)
    assert_same(wg.run(plants, schemes="median", out=out, **OPTIONS).folds, expected.folds)
    assert "counts as missing" in caplog.text
    members = {path: content for path, content in before.items() if path.parts[0] == "members"}
    assert len(members) == 3
    assert members.items() <= snapshot(out).items()


CHANGES = {
    "runs": lambda stored: stored.update(runs=1),
    "more runs": lambda stored: stored.update(runs=3),
    "folds": lambda stored: stored.update(folds=1),
    "versions": lambda stored: stored.update(versions={}),
    "settings": lambda stored: stored.update(settings={}),
    "settings' runs": lambda stored: stored["settings"].update(runs="2"),
    "models": lambda stored: stored["models"].reverse(),
    "datasets": lambda stored: stored.update(datasets=None),
    "loss": lambda stored: stored["settings"].update(loss_function="hinge"),
    "version": lambda stored: stored.update(format_version=3 - stored["format_version"]),
}


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_manifest_is_refused(tmp_path, version, change):
    out, data = tmp_path / "out", RELEASE_1 / "plums.arff"
    if version == 1:
        shutil.copytree(RELEASE_1 / "plain", out)
    else:
        wg.run(data, folds=2, runs=2, out=out)
    stored = json.loads((out / "manifest.json").read_text())
    CHANGES[change](stored)
    (out / "manifest.json").write_text(json.dumps(stored))
    before = snapshot(out)
    for use in (lambda: wg.load_results(out), lambda: wg.run(data, folds=2, out=out)):
        with pytest.raises(InputError, match=r"manifest\.json is not a readable manifest"):
            use()
    assert snapshot(out) == before


def test_a_manifest_may_be_laid_out_anew_and_lose_its_paths(plants, tmp_path):
    expected = wg.run(plants, folds=2, out=tmp_path).summary
    stored = json.loads((tmp_path / "manifest.json").read_text())
    stored["datasets"][0]["source"] = "withheld"
    (tmp_path / "manifest.json").write_text(json.dumps(stored, sort_keys=True), "utf-8-sig")
    assert_same(wg.load_results(tmp_path).summary, expected)
