"""--stack and the weighting pruned, in a study."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB

import weka_gudel as wg
from scripts import check_reference
from tests.helpers import assert_same, gudel, only, shared, uci, write_plants
from weka_gudel.errors import GudelError, InputError

pytestmark = pytest.mark.usefixtures("no_report")
POOL = "J48 + NaiveBayes"
SMALL = {"folds": 3, "members": 6, "stack": True}


@pytest.mark.slow
def test_the_reference_is_met():
    expected = pd.read_csv(shared("reference/learned.csv"))
    expected = expected[expected["dataset"].isin(["glass", "labor", "zoo", "lymph", "vote"])]
    summary = check_reference.learned_summary(shared(), expected["dataset"].unique())
    gaps = list(check_reference.learned_gaps(expected, summary))
    assert len(gaps) == 30
    assert max(gaps) <= 1


@pytest.mark.slow
@pytest.mark.parametrize("learners", [["J48", "RandomTree"], ["sklearn:DecisionTreeClassifier"]])
def test_no_prediction_moves_when_every_test_label_changes(plants, tmp_path, learners):
    test = write_plants(tmp_path / "test.arff", seed=5)
    head, rows = test.read_text().split("@data")
    turned = rows.replace("fern", "*").replace("reed", "fern").replace("moss", "reed")
    (other := tmp_path / "other.arff").write_text(f"{head}@data{turned.replace('*', 'moss')}")
    options = {"learners": learners, "stack": True, "weightings": "uniform,pruned"}
    one, two = (wg.run(plants, test=own, **options) for own in (test, other))
    assert (one.instances["label"] != two.instances["label"]).all()
    assert {"stacked", "pruned"} <= {*one.instances["scheme"], *one.instances["weighting"]}
    assert (one.instances["predicted"] == two.instances["predicted"]).all()
    assert_same(one.trust, two.trust)


@pytest.mark.slow
def test_threads_and_stock_learners_change_no_number(weighted_plants):
    options = SMALL | {"members": [5, 20], "weightings": "pruned", "metrics": "log_loss"}
    one, *others = (
        wg.run(weighted_plants, **options, **how)
        for how in ({"jobs": 1}, {"jobs": 4}, {"stock": True})
    )
    for other in others:
        assert_same(one.folds, other.folds)
        assert_same(one.trust, other.trust)


def test_it_adds_rows_and_changes_none(weighted_plants):
    stacked, plain = (wg.run(weighted_plants, **SMALL | {"stack": own}) for own in (True, False))
    rows = stacked.summary
    assert_same(
        rows.query("scheme != 'stacked' & learner != @POOL").reset_index(drop=True), plain.summary
    )
    keys = rows.query("scheme == 'stacked'")[["learner", "members", "weighting"]].to_numpy()
    assert keys.tolist() == [
        [own, n, "uniform"] for own, n in (("J48", 6), ("NaiveBayes", 6), (POOL, 12))
    ]
    voted = rows[rows["scheme"] != "baseline"]
    np.testing.assert_allclose(
        voted.eval("member_loss - good_diversity + bad_diversity"), voted["loss"]
    )
    shares = stacked.trust.query("learner == @POOL")
    assert shares["bag"].tolist() == ["J48", "NaiveBayes"]
    assert shares["share"].sum() == pytest.approx(1)


def test_the_pool_votes_as_all_the_members_do(plants):
    results = wg.run(plants, test=plants, stack=True, keep_members=True, ties="split")
    (trees,), (bayes,) = (results.members("plants", own) for own in ("J48", "NaiveBayes"))
    everyone = wg.MemberPredictions(np.concatenate([trees.proba, bayes.proba]), trees.y_true)
    for scheme in ("democratic", "exponential"):
        row = only(results.summary, learner=POOL, scheme=scheme, weighting="uniform")
        terms = wg.decompose(everyone, scheme=scheme, ties="split")
        assert (row.loss, row.member_loss) == pytest.approx((terms.loss, terms.member_loss))


@pytest.mark.slow
def test_pruned_members_are_gone_even_for_a_scheme_that_ignores_weights(plants, tmp_path):
    options = {"learners": "J48", "members": 11, "schemes": "median", "weightings": "pruned"}
    results = wg.run(plants, test=plants, keep_members=True, out=tmp_path, **options)
    (kept,) = results.members("plants", "J48", weighting="pruned")
    assert len(kept.proba) == 3
    expected = wg.decompose(kept, scheme="median").member_loss
    assert only(results.summary, scheme="median").member_loss == pytest.approx(expected)
    (file,) = tmp_path.glob("members/*/*/*.npz")
    again = gudel(
        "decompose", file, "--schemes", "median", "--weightings", "pruned", "--format", "json"
    )
    assert json.loads(again.stdout)[0]["member_loss"] == pytest.approx(expected)
    members = results.per_member
    assert sorted(members["weight"]) == pytest.approx([0] * 8 + [1 / 3] * 3)
    assert (members.query("weight == 0")["loss_change"] == 0).all()


@pytest.mark.slow
def test_a_folder_grows_into_other_pools_and_trains_each_bag_once(plants, tmp_path, trained):
    pools = [["J48", "NaiveBayes"], ["RandomTree", "J48"], ["J48", "NaiveBayes", "RandomTree"]]
    grown = [wg.run(plants, learners=own, out=tmp_path / "out", **SMALL) for own in pools]
    assert len(trained) == len(set(trained)) == 3 * 3 * (6 + 1)
    folder = wg.load_results(tmp_path / "out")
    assert set(folder.trust["learner"]) == {*map(" + ".join, pools), *pools[2]}
    for learners, results in zip(pools, grown, strict=True):
        assert_same(results.folds, wg.run(plants, learners=learners, **SMALL).folds)
    costly = folder.score(ties="first", metrics="brier").summary
    fresh = wg.run(plants, learners=pools[1], ties="first", metrics="brier", **SMALL).summary
    which = {"learner": "RandomTree + J48", "scheme": "stacked"}
    assert only(costly, **which).brier == only(fresh, **which).brier


@pytest.mark.slow
def test_bags_that_were_stacked_apart_do_not_become_a_pool(plants, tmp_path):
    for learner in ("J48", "NaiveBayes"):
        wg.run(plants, learners=learner, out=tmp_path, **SMALL)
    assert set(wg.load_results(tmp_path).trust["learner"]) == {"J48", "NaiveBayes"}
    wg.run(plants, out=tmp_path, schemes="median", **SMALL | {"stack": False})
    assert gudel("score", tmp_path, "--stack").returncode == 0
    assert_same(wg.load_results(tmp_path).trust, wg.run(plants, **SMALL).trust)


@pytest.mark.slow
def test_a_stacked_bag_grows_with_and_without_its_stack(plants, tmp_path):
    for options in (SMALL, SMALL | {"members": 9, "stack": False}, SMALL | {"members": [6, 9]}):
        assert_same(wg.run(plants, out=tmp_path, **options).folds, wg.run(plants, **options).folds)


@pytest.mark.slow
def test_score_names_the_run_that_a_stack_needs(plants, tmp_path):
    wg.run(plants, folds=2, out=tmp_path / "out")
    refused = gudel("score", tmp_path / "out", "--stack")
    assert refused.returncode == 2
    assert "lacks the out-of-bag answers" in refused.stderr
    ran = gudel(*shlex.split(refused.stderr.partition("missing: gudel ")[2]))
    scored = gudel("score", tmp_path / "out", "--stack")
    assert scored.stdout == ran.stdout
    *_, (trust, share) = wg.load_results(tmp_path / "out").trust[["trust", "share"]].to_numpy()
    assert f"NaiveBayes {trust:.2f} {100 * share:.0f} " in " ".join(scored.stdout.split())


@pytest.mark.slow
def test_scikit_learns_bags_and_forests_stack_beside_wekas():
    results = wg.run(
        uci("iris"),
        learners=["J48", GaussianNB()],
        ensembles=[RandomForestClassifier(12), "RandomForest -I 12"],
        **SMALL,
    )
    stacks = results.summary.query("scheme == 'stacked'")
    assert stacks["members"].tolist() == [6, 6, 12, 12, 12]
    assert (stacks["loss"] < 0.1).all()
    assert results.trust["trust"].max() > 0.5


def test_a_stacks_members_and_rows_can_be_inspected(plants):
    results = wg.run(plants, schemes="stacked", curves=True, **SMALL)
    members = results.per_member.query("learner == @POOL")
    shares = results.trust.query("learner == @POOL")["share"].to_numpy()
    assert members["weight"].to_numpy().reshape(6, 2).sum(axis=0) == pytest.approx(shares, abs=0.05)
    assert results.instances.query("learner == @POOL")["members_wrong"].between(0, 1).all()


@pytest.mark.slow
@pytest.mark.usefixtures("empty_figures")
def test_the_page_shows_the_pool_and_its_trust(plants, tmp_path):
    done = gudel("run", plants, "-x", 2, "--stack", "--curves", "-o", tmp_path, "--report")
    assert done.returncode == 0, done.stderr
    page = (tmp_path / "report.html").read_text()
    *_, (trust, share) = wg.load_results(tmp_path).trust[["trust", "share"]].to_numpy()
    cells = f"NaiveBayes</th><td>{trust:.2f}</td><td>{100 * share:.0f}</td>"
    assert cells in page.partition("The stack of 20 from J48 + NaiveBayes")[2]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ensembles": "AdaBoostM1"}, "'AdaBoostM1' has no bootstraps"),
        ({"ensembles": "GudelBagging -weighting pruned"}, "has no bootstraps"),
        ({"loss_function": "log"}, "combines the members itself"),
        ({"split_percentage": 20, "members": 1}, "out-of-bag rows .* would be about 7"),
    ],
)
def test_what_cannot_be_stacked_is_refused_before_training(plants, trained, options, cause):
    with pytest.raises(InputError, match=cause):
        wg.run(plants, stack=True, **options)
    assert not trained


def test_too_many_classes_are_refused():
    frame = pd.DataFrame({"x": range(404), "y": [f"c{row % 101}" for row in range(404)]})
    with pytest.raises(InputError, match="101 classes, and the stack takes at most 100"):
        wg.run(frame, stack=True)


def test_where_a_fold_leaves_too_few_rows_only_the_stack_is_lost(plants):
    few = "unsupervised.instance.ReservoirSample -Z 8"
    with pytest.raises(GudelError, match=r"Where the stack failed(.|\n)*out-of-bag rows") as caught:
        wg.run(plants, learners="J48", filters=few, **SMALL)
    assert set(caught.value.results.summary["scheme"]) > {"democratic", "baseline"}


def test_a_learner_that_fails_takes_only_itself_and_the_pool(plants):
    with pytest.raises(GudelError, match="folds failed") as caught:
        wg.run(plants, learners=["J48", "Stacking -X 60"], folds=2, members=2, stack=True)
    assert set(caught.value.results.score(ties="first").trust["learner"]) == {"J48"}
