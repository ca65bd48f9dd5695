"""A result taken apart by class, member and row."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import precision_recall_fscore_support

import weka_gudel as wg
from tests.helpers import cross_validated, gudel, gudel_json, only, uci
from weka_gudel.errors import InputError

pytestmark = pytest.mark.slow

QUADRATIC = "scheme == 'quadratic' and weighting == 'accuracy'"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("inspected")
    options = {"learners": "J48", "folds": 3, "ties": "first", "keep_members": True}
    wg.run(uci("glass"), out=out, report=False, **options)
    return out


@pytest.fixture(scope="module")
def results(folder):
    return wg.load_results(folder)


@pytest.mark.parametrize(("scheme", "command"), [(None, "Bagging -W J48"), ("baseline", "J48")])
def test_the_confusion_matrix_is_wekas(results, scheme, command):
    expected = np.array(cross_validated(command, uci("glass"), folds=3).confusionMatrix())
    np.testing.assert_array_equal(results.confusion("glass", "J48", scheme=scheme), expected)


def test_each_class_has_scikit_learns_precision_and_recall(results):
    rows, ours = results.instances.query(QUADRATIC), results.per_class.query(QUADRATIC)
    expected = precision_recall_fscore_support(
        rows["label"], rows["predicted"], labels=ours["class"].tolist(), zero_division=np.nan
    )
    np.testing.assert_allclose(ours[["precision", "recall", "f1", "support"]].T, expected)
    assert ours["recall"].isna().sum() == 1  # Glass declares a class that has no rows.


def test_each_members_figures_follow_from_its_distributions(results):
    folds, member = results.members("glass", "J48", weighting="accuracy"), 3

    def predicted(fold, kept):
        scores = np.tensordot(fold.member_weights[kept], fold.proba[kept] ** 2, 1)
        return scores.argmax(axis=1)

    y = np.concatenate([fold.y_true for fold in folds])
    own, whole, rest = (
        np.concatenate([predicted(fold, kept) for fold in folds])
        for kept in ([member], slice(None), np.arange(10) != member)
    )
    found = only(results.per_member.query(QUADRATIC), member=member + 1)
    weights = np.concatenate([[fold.member_weights[member]] * len(fold.y_true) for fold in folds])
    assert [found.error, found.weight, found.agreement, found.loss_change] == pytest.approx(
        [
            (own != y).mean(),
            weights.mean(),
            (own == whole).mean(),
            (rest != y).mean() - (whole != y).mean(),
        ]
    )


def test_the_hardest_rows_come_first_with_their_lines(folder, results):
    missed = pd.concat(
        pd.Series((fold.proba.argmax(axis=2) != fold.y_true).mean(axis=0), fold.rows)
        for fold in results.members("glass", "J48")
    )
    rows = pd.DataFrame(gudel_json("inspect", folder, "--show", "rows"))
    assert rows["members_wrong"].tolist() == pytest.approx(missed[rows["row"]].tolist())
    assert rows["members_wrong"].is_monotonic_decreasing
    lines = uci("glass").read_text().splitlines()
    assert all(row.label in lines[row.line - 1] for row in rows.itertuples())


def test_lines_follow_a_file_with_gaps(tmp_path):
    (path := tmp_path / "a.csv").write_text("x,y\n1,a\n\n2,b\n3,a\n\n\n4,b\n")
    rows = wg.run(path, folds=2, learners="OneR").instances
    assert dict(zip(rows["row"], rows["line"], strict=True)) == {0: 2, 1: 4, 2: 5, 3: 8}


@pytest.mark.parametrize(
    ("show", "words"),
    [
        ("confusion", "true \\ predicted"),
        ("classes", "precision"),
        ("members", "leaks those labels"),
        ("rows", "members wrong%"),
    ],
)
def test_the_tables_need_no_java_and_fit_the_terminal(folder, show, words):
    printed = gudel("inspect", folder, "--show", show, java=False).stdout
    assert words in " ".join(printed.split())
    assert max(map(len, printed.splitlines())) <= 80


def test_what_is_refused(results, plants):
    with pytest.raises(InputError, match="Did you mean 'quadratic'"):
        results.confusion("glass", "J48", scheme="quadric")
    without_fits = wg.run(plants, folds=2, fit_budget=0)
    assert without_fits.instances["members_wrong"].isna().all()
    with pytest.raises(InputError, match="needs the fits"):
        _ = without_fits.per_member


def test_on_imbalanced_data_the_plain_table_gives_the_rare_classs_recall():
    flags = "-W", "NaiveBayes", "--schemes", "probabilistic", "--ties", "first"
    printed = " ".join(gudel("run", uci("hepatitis"), *flags).stdout.split())
    recall = cross_validated("Bagging -W .NaiveBayes", uci("hepatitis")).recall(0)
    assert f"The best finds {recall:.0%} of the 32 tested rows of 'DIE' (its recall)." in printed
