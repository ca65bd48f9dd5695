"""No row may judge a member that saw it, whatever a filter or the rows' weights do."""

import json
import shutil

import pandas as pd
import pytest

import weka_gudel as wg
from tests.data.test_units import as_arff, frame_of
from tests.helpers import ROOT, assert_same, cross_validated, gudel, only, rows_of
from tests.model import tables
from weka_gudel.store.manifest_file import _checksum

pytestmark = [pytest.mark.usefixtures("no_report"), pytest.mark.slow]
RESAMPLE = "weka.filters.supervised.instance.Resample -Z 300"
STUDY = {"learners": ["IBk", "NaiveBayes"], "members": 10, "folds": 3, "schemes": "probabilistic"}


def weak_signal(rows, seed):
    X, y = tables.noise(rows, seed)
    return X.assign(a=X["a"] + (y == "yes")), y


def trust_in_ibk(results):
    return results.trust.query("learner == 'IBk + NaiveBayes' and bag == 'IBk'")["share"].item()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_filter_that_repeats_rows_wins_a_memoriser_no_trust(seed):
    results = wg.run(weak_signal(400, seed), stack=True, filters=RESAMPLE, **STUDY)
    assert trust_in_ibk(results) < 0.4


@pytest.mark.parametrize(
    "data_filter",
    [RESAMPLE, "SpreadSubsample -X 20", "ClassBalancer", "Randomize", "Normalize"],
)
def test_behind_a_filter_each_rows_command_gives_its_number_in_weka(data_filter, tmp_path):
    X, y = weak_signal(120, 1)
    path = as_arff(frame_of(X, y)[(y == "yes") | (X.index < 80)], tmp_path / "data.arff")
    options = STUDY | {"learners": "J48", "weightings": "uniform,oob", "ties": "first"}
    plain = wg.run(path, filters=data_filter, **options | {"weightings": "uniform"}).summary
    both = wg.run(path, filters=data_filter, stack=True, out=tmp_path / "out", **options).summary
    assert_same(
        both.query("weighting != 'oob' and scheme != 'stacked'").reset_index(drop=True), plain
    )
    rows = pd.DataFrame(rows_of(tmp_path / "out/results.arff"))
    for (name, words), folds in rows.groupby(["Key_Scheme", "Key_Scheme_options"]):
        is_inside = folds["Scheme"].iloc[0] == "stacked" or folds["Weighting"].iloc[0] == "oob"
        assert name.endswith("FilteredClassifier") != (is_inside and data_filter == RESAMPLE)
        wekas = cross_validated(f"{name} {words}", path, 3).incorrect()
        assert folds["Number_incorrect"].sum() == wekas


@pytest.mark.parametrize(
    "spoiling",
    [
        {},
        {"label_noise": 5},
        {"filters": "Normalize"},
        {"filters": "Randomize"},
        {"filters": RESAMPLE, "label_noise": 5},
    ],
)
def test_groups_are_drawn_whole_also_with_a_filter_or_noise(spoiling):
    X, y = tables.repeated(*weak_signal(150, 1), 4)
    frame = frame_of(X.assign(site=X.index // 4), y)
    whole, single = (
        trust_in_ibk(wg.run(frame, group="site", stack=True, bag_groups=way, **STUDY, **spoiling))
        for way in (None, False)
    )
    assert whole < 0.5 < 0.7 < single


def test_baselines_and_other_ensembles_draw_single_rows():
    data = tables.repeated(*weak_signal(60, 1), 3)
    forest = {"ensembles": "RandomForest -I 5", "baselines": "Bagging -I 3", "folds": 2}
    assert_same(*(wg.run(data, bag_groups=way, **forest).summary for way in (True, False)))


def test_with_weights_only_the_stack_draws_evenly(weighted_plants, tmp_path):
    options = {"learners": ["J48", "NaiveBayes", "RandomTree"], "folds": 3, "stack": True}
    fast = wg.run(weighted_plants, out=tmp_path / "out", **options)
    assert_same(fast.folds, wg.run(weighted_plants, stock=True, **options).folds)
    wekas = cross_validated("Bagging -W J48", weighted_plants, 3).errorRate()
    assert only(fast.summary, learner="Bagging -W J48").loss == pytest.approx(wekas)
    assert_same(wg.load_results(tmp_path / "out").score(ties="random").summary, fast.summary)


def test_noise_on_weighted_rows_wins_a_memoriser_no_trust(tmp_path):
    path = as_arff(frame_of(*weak_signal(400, 1)), tmp_path / "data.arff")
    head, rows = path.read_text().split("@data\n")
    weighed = (f"{row},{{{1 + n % 3}}}\n" for n, row in enumerate(rows.splitlines()))
    path.write_text(f"{head}@data\n{''.join(weighed)}")
    assert trust_in_ibk(wg.run(path, stack=True, label_noise=5, **STUDY)) < 0.4


def test_a_filter_that_learns_the_labels_does_not_reach_the_rows_that_judge():
    seen = []

    def watched(training):
        seen.append(training.oob_accuracy.mean())
        return training.accuracy

    leak = "supervised.attribute.AddClassification -classification -W weka.classifiers.lazy.IBk"
    options = STUDY | {"learners": "J48", "weightings": [watched]}
    wg.run(tables.noise(300, 1), filters=leak, **options)
    assert seen[-3:] == pytest.approx([0.5] * 3, abs=0.08)


def test_a_folders_pool_keeps_its_identifiers(tmp_path):
    X, y = tables.noise(40, 1)
    path = as_arff(frame_of(X.assign(id=X.index), y), tmp_path / "data.arff")
    wg.run(path, pool=True, folds=2, out=tmp_path / "out")
    with pytest.raises(wg.GudelError, match="the pool had another `use` for 'id'"):
        wg.run(path, pool=True, folds=2, use="id", out=tmp_path / "out")


def test_an_older_folder_keeps_its_identifiers_and_its_single_rows(tmp_path):
    X, y = tables.repeated(*tables.noise(40, 1), 3)
    path = tables.saved(X.assign(id=X.index), y, tmp_path / "data.csv")
    then = wg.run(path, use="id", group="none", out=tmp_path / "out", **STUDY).summary
    with pytest.raises(wg.GudelError, match="holds other results"):
        wg.run(path, out=tmp_path / "out", **STUDY)
    as_released(tmp_path / "out/manifest.json")
    for _ in range(2):
        assert_same(wg.run(path, out=tmp_path / "out", **STUDY).summary, then)


def as_released(path):
    """Take out of a manifest what the last release did not write."""
    stored = json.loads(path.read_text())
    for entry in stored["datasets"]:
        del entry["row_changes"], entry["identifiers"]
        del entry["bag_groups"], entry["subjects"], entry["was_searched"]
    for settings in (stored["settings"], stored["requests"][0]["settings"]):
        settings |= {"use": [], "group": None, "bag_groups": False}
    path.write_text(json.dumps(stored | {"checksum": _checksum(stored)}))


def test_a_released_folder_goes_on_drawing_single_rows(tmp_path):
    release = shutil.copytree(ROOT / "tests/released/3", tmp_path / "release")
    study = (
        "run",
        "orchards.csv",
        "-x",
        3,
        "-W",
        "J48",
        "-I",
        4,
        "--group",
        "orchard",
        "--format",
        "csv",
    )
    grown = gudel(*study, "-o", "grouped", cwd=release)
    assert "its bags go on drawing single rows" in grown.stderr
    assert grown.stdout == gudel(*study, "--no-bag-groups", cwd=release).stdout
    assert grown.stdout != gudel(*study, cwd=release).stdout
    assert "bag_groups was" in gudel(*study, "--bag-groups", "-o", "grouped", cwd=release).stderr


def test_a_released_folder_says_that_its_filter_misled_the_stack(tmp_path, caplog):
    path = tables.saved(*weak_signal(60, 1), tmp_path / "data.csv")
    wg.run(path, stack=True, filters=RESAMPLE, out=tmp_path / "out", **STUDY)
    wg.load_results(tmp_path / "out")
    assert "an earlier release judged" not in caplog.text
    as_released(tmp_path / "out/manifest.json")
    wg.load_results(tmp_path / "out")
    assert "On data, an earlier release judged the members" in caplog.text
