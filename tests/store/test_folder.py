import json
from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import only, python, rows_of, write_plants

pytestmark = pytest.mark.usefixtures("no_report")
OPTIONS = {"learners": "J48", "folds": 3, "runs": 2, "seed": 5, "ties": "random,split"}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    data = write_plants(folder / "plants.arff", weights=True, unlabelled=True)
    results = wg.run(data, out=folder / "out", keep_members=True, instances=True, **OPTIONS)
    return folder / "out", results


def test_a_folder_opens_to_the_same_numbers(stored):
    folder, results = stored
    loaded = wg.load_results(folder)
    pd.testing.assert_frame_equal(loaded.summary, results.summary, check_exact=True)
    pd.testing.assert_frame_equal(loaded.folds, results.folds, check_exact=True)


@pytest.mark.slow
def test_opening_a_folder_starts_no_java(stored):
    python(
        "import sys, jpype, weka_gudel as wg; r = wg.load_results(sys.argv[1]); r.summary;"
        "r.members('plants', 'J48'); assert not jpype.isJVMStarted()",
        stored[0],
    )


def test_kept_members_give_each_folds_numbers_again(stored):
    results = wg.load_results(stored[0])
    folds = results.members("plants", "J48", run=2, weighting="accuracy")
    assert sorted(np.concatenate([fold.rows for fold in folds])) == list(range(90))
    for number, fold in enumerate(folds, 1):
        key = {"scheme": "aristocratic", "weighting": "accuracy", "ties": "random"}
        row = only(results.folds, run=2, fold=number, **key)
        terms = asdict(wg.decompose(fold, scheme="aristocratic", seed=6))
        assert row[list(terms)].to_dict() == pytest.approx(terms, nan_ok=True)


def test_the_summary_pools_sums_and_not_means(stored):
    results = stored[1]
    folds = [fold for run in (1, 2) for fold in results.members("plants", "J48", run=run)]
    everything = wg.MemberPredictions(
        np.hstack([fold.proba for fold in folds]),
        np.hstack([fold.y_true for fold in folds]),
        instance_weights=np.hstack([fold.instance_weights for fold in folds]),
    )
    terms = asdict(wg.decompose(everything, scheme="quadratic", ties="split"))
    row = only(results.summary, scheme="quadratic", weighting="uniform", ties="split")
    assert row[list(terms)].to_dict() == pytest.approx(terms)


def test_weka_reads_the_summary_as_it_is(stored):
    folder, results = stored
    summary = results.summary.astype(object)
    assert rows_of(folder / "summary.arff") == summary.where(summary.notna(), None).to_dict(
        "records"
    )


def test_instances_name_their_rows_and_add_up_to_the_summary(stored):
    folder, results = stored
    labels = [row["kind"] for row in rows_of(folder.parent / "plants.arff")]
    rows = rows_of(folder / "instances.arff")
    assert len(rows) == 90 * 2 * len(results.summary)
    assert all(row["label"] == labels[int(row["row"])] for row in rows)
    assert all((row["loss"] is None) == (row["label"] is None) for row in rows)

    key = {"scheme": "aristocratic", "weighting": "uniform", "ties": "random"}
    chosen = pd.DataFrame(row for row in rows if key.items() <= row.items() and row["label"])
    assert ((chosen["label"] != chosen["predicted"]) == chosen["loss"]).all()
    for term in ("loss", "member_loss", "diversity", "good_diversity", "bad_diversity"):
        mean = np.average(chosen[term], weights=chosen["weight"])
        assert mean == pytest.approx(only(results.summary, **key)[term])


def test_every_npz_opens_without_pickle(stored):
    files = list(stored[0].rglob("*.npz"))
    assert len(files) == 12 + 6 + 12
    for file in files:
        with np.load(file, allow_pickle=False) as archive:
            assert all(array.dtype != object for array in archive.values())


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("plant", "J48"), {}, "Did you mean 'plants'"),
        (("plants", "OneR"), {}, "Unknown learner"),
        (("plants", "J48"), {"run": 3}, "run must be from 1 to 2"),
        (("plants", "J48"), {"weighting": "heavy"}, "Unknown stored weighting"),
    ],
)
def test_asking_for_members_that_are_not_there(stored, arguments, options, message):
    with pytest.raises(wg.GudelError, match=message):
        stored[1].members(*arguments, **options)


def test_folders_that_cannot_be_opened(tmp_path):
    with pytest.raises(wg.GudelError, match="not a results folder"):
        wg.load_results(tmp_path)
    (tmp_path / "manifest.json").write_text("{")
    with pytest.raises(wg.GudelError, match="not a readable manifest"):
        wg.load_results(tmp_path)
    (tmp_path / "manifest.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(wg.GudelError, match="Upgrade weka-gudel"):
        wg.load_results(tmp_path)


def test_a_strangers_results_arff_is_not_overwritten(plants, tmp_path):
    (tmp_path / "results.arff").write_text("mine")
    with pytest.raises(wg.GudelError, match="not ours to overwrite"):
        wg.run(plants, out=tmp_path)
    assert (tmp_path / "results.arff").read_text() == "mine"
