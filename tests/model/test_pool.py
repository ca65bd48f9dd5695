"""The default model: in a study, on the command line and in Python, with and without groups."""

import re
import shlex
import zlib

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import weka_gudel as wg
from tests.helpers import (
    assert_same,
    gudel,
    gudel_json,
    only,
    python,
    rows_of,
    write_plants,
)
from tests.model.test_estimator import EXCEPTIONS
from weka_gudel.learners.weka.folds import bootstraps

pytestmark = pytest.mark.usefixtures("no_report")
LITTLE = {"learners": "ZeroR", "members": 1, "schemes": "democratic", "weightings": "uniform"}


def subjects(count, seed, rows=20):
    """A subject's rows have nearly the same marks, which tell nothing. `sign` tells its class."""
    draws = np.random.default_rng(seed)
    y = draws.random(count) < 0.5
    frame = pd.DataFrame(draws.normal(size=(count, 6))).add_prefix("mark")
    frame = frame.assign(id=range(count), y=y).loc[frame.index.repeat(rows)].reset_index(drop=True)
    frame.iloc[:, :6] += draws.normal(0, 0.05, (len(frame), 6))
    frame.insert(0, "sign", draws.normal(1.2 * frame["y"]))
    return frame


def test_a_study_the_command_and_the_estimator_have_one_model(plants, tmp_path):
    new, model = write_plants(tmp_path / "new.arff", seed=9), tmp_path / "m.model"
    said = gudel("fit", plants, "--bag-seed", 3, "-o", model).stdout
    run = shlex.split(re.search(r"gudel (run .*?)\n\n", said.replace("\\\n", ""), re.DOTALL)[1])
    assert run == ["run", str(plants), "--bag-seed", "3", "--pool"]
    summary = pd.DataFrame(gudel_json(*run, "-T", new))
    pool = only(summary, learner="pool")
    assert pool.scheme == "stacked"
    assert_same(summary[:-1], pd.DataFrame(gudel_json(*run[:-1], "-T", new)))
    answers = pd.DataFrame(gudel_json("predict", model, new, "--keep", "kind"))
    truth = answers.apply(lambda row: row[f"p_{row['kind']}"], axis=1)
    assert pool.member_loss == pytest.approx(1 - truth.mean(), abs=1e-12)
    training, test = (pd.DataFrame(rows_of(path)) for path in (plants, new))
    estimator = wg.GudelStackClassifier(random_state=3)
    estimator.fit(training.drop(columns="kind"), training["kind"])
    shares = estimator.predict_proba(test.drop(columns="kind"))
    np.testing.assert_allclose(shares, answers.filter(like="p_"), atol=1e-12)


def test_the_pools_row_does_not_claim_that_weka_can_train_it(plants, tmp_path):
    results = wg.run(plants, pool=True, folds=2, ties="first", out=tmp_path, **LITTLE)
    rows = pd.DataFrame(rows_of(tmp_path / "results.arff")).query("Learner == 'pool'")
    assert set(rows["Key_Scheme"]) == {"gudel"}
    assert results.trust["bag"].tolist() == wg.default_pool("classes")
    assert_same(wg.load_results(tmp_path).trust, results.trust)


def test_the_pool_joins_a_folder_and_is_scored_again_without_training(plants, tmp_path, trained):
    wg.run(plants, folds=2, out=tmp_path, **LITTLE)
    trained.clear()
    wg.run(plants, folds=2, out=tmp_path, pool=True, **LITTLE)
    assert len(trained) == 2 * 50 * 6
    again = gudel_json("score", tmp_path, "--metrics", "log_loss", java=False)
    assert 0 < again[-1]["log_loss"] < np.log(3)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_checks():
    outcomes = check_estimator(
        wg.GudelStackClassifier(learner=["RandomTree", "LeafwiseTrees"], members=[25, 6]),
        expected_failed_checks=EXCEPTIONS,
        on_fail=None,
    )
    assert not {o["check_name"]: o["exception"] for o in outcomes if o["status"] == "failed"}


@pytest.mark.slow
def test_it_works_in_a_jvm_that_the_wrapper_started(tmp_path):
    source = """
import sys, weka.core.jvm, weka_gudel as wg
weka.core.jvm.start(packages=False)
X, y = [[0], [1], [8], [9]] * 20, list("aabb") * 20
wg.GudelStackClassifier(members=5).fit(X, y).save(sys.argv[1])
wg.GudelClassifier(learner="BoostedTrees -I 3").fit(X, y).save(sys.argv[1] + ".gz")
print(*wg.GudelStackClassifier.load(sys.argv[1]).predict([[0], [9]]))
print(wg.run((X, y), pool=True, folds=2).summary["loss"].iloc[-1])
weka.core.jvm.stop()"""
    assert python(source, tmp_path / "m.model").stdout.split() == ["a", "b", "0.0"]


def test_a_column_of_many_labels_keeps_the_file_small(tmp_path):
    draws = np.random.default_rng(1)
    X = pd.DataFrame(draws.normal(size=(3000, 3))).add_prefix("x")
    y = X["x0"] + draws.normal(size=len(X)) > 0
    sizes = []
    for rows in (X, X.assign(town=[f"town{number % 1500}" for number in range(len(X))])):
        wg.GudelStackClassifier(members=5, n_jobs=2).fit(rows, y).save(tmp_path / "m.model")
        sizes.append((tmp_path / "m.model").stat().st_size)
    assert sizes[1] - sizes[0] < 300_000


def test_a_damaged_or_later_file_is_one_error(plants, tmp_path):
    gudel("fit", plants, "-I", 3, "-o", model := tmp_path / "m.model")
    content = model.read_bytes()
    flipped = [
        content[:n] + bytes([content[n] ^ 1]) + content[n + 1 :]
        for n in range(4, len(content) - 40, 997)
    ]
    cases = [(one, "it is damaged") for one in flipped] + [(content[:5000], "it is cut short")]
    cases.append((content.replace(b"gudel-format 004", b"gudel-format 005"), "a later weka-gudel"))
    # A member's version follows the description of its class's fields, and stands before its kind.
    body = content[:-35].replace(b"\x00\x00\x00\x02t\x00\x04TREE", b"\x00\x00\x00\x03t\x00\x04TREE")
    cases.append((body + content[-35:-8] + b"%08x" % zlib.crc32(body), "a later weka-gudel"))
    cases.append((content[:-35], "it is cut short"))  # Just before the checksum.
    for changed, cause in cases:
        model.write_bytes(changed)
        done = gudel("predict", model, plants)
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert cause in done.stderr


def test_bootstraps_draw_as_many_whole_groups_as_there_are():
    groups = np.repeat([5, 2, 9, 7, 0], [1, 2, 3, 4, 5])
    for drawn, in_bag, _ in bootstraps(np.ones(15), 100, list(range(20)), groups):
        copies = pd.Series(np.bincount(drawn, minlength=15)).groupby(groups)
        assert (copies.nunique() == 1).all()
        assert copies.first().sum() == 5
        assert (in_bag == np.isin(np.arange(15), drawn)).all()


def test_a_heavy_rows_twins_are_not_out_of_bag():
    weights, groups = np.array([1e6, 1, 1, 1]), np.array([0, 0, 1, 1])
    for drawn, in_bag, _ in bootstraps(weights, 100, list(range(20)), groups):
        assert in_bag[0] == in_bag[1]
        assert not in_bag[0] or set(drawn) == {0}


def test_with_groups_the_stack_does_not_trust_what_memorises(tmp_path):
    training, new = subjects(40, 1), subjects(1000, 2, rows=2)
    training.to_csv(tmp_path / "s.csv", index=False)
    said = gudel("fit", "s.csv", "--group", "id", "-o", "m.model", cwd=tmp_path).stdout
    assert "gudel run s.csv --pool --group id" in said
    X, y = new.drop(columns=["id", "y"]), new["y"]
    loaded = wg.GudelStackClassifier.load(tmp_path / "m.model")
    grouped, blind = (
        wg.GudelStackClassifier()
        .fit(training[X.columns], training["y"], groups=groups)
        .predict_proba(X)
        for groups in (training["id"], None)
    )
    np.testing.assert_allclose(loaded.predict_proba(X), grouped, atol=1e-6)
    # No rule errs on less than 27.4%, the normal's share above 0.6.
    assert float(re.search(r"error is ([\d.]+)%", said)[1]) > 22
    assert (grouped.argmax(axis=1) != y).mean() < 0.37 < 0.42 < (blind.argmax(axis=1) != y).mean()


def test_a_study_draws_groups_alike_for_all_kinds_of_learner(tmp_path):
    options = {"learners": ["J48", "sklearn:GaussianNB"], "folds": 2, "group": "id", "stack": True}
    data = {"subjects": subjects(30, 3, rows=5)}
    plain = wg.run(data, bag_groups=False, out=tmp_path / "plain", **options)
    fast, stock = (wg.run(data, stock=stock, **options) for stock in (False, True))
    assert_same(fast.folds, stock.folds)
    votes = fast.summary["scheme"] == "probabilistic"
    assert (fast.summary["member_loss"] != plain.summary["member_loss"])[votes].all()
    with pytest.raises(wg.GudelError, match="bag_groups was"):
        wg.run(data, bag_groups=True, out=tmp_path / "plain", **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bag_groups": True}, "needs the column of the groups"),
        ({"pool": True, "loss_function": "log"}, "combines the members itself"),
    ],
)
def test_what_cannot_go_together_is_refused(plants, options, cause):
    with pytest.raises(wg.GudelError, match=cause):
        wg.run(plants, **options)
