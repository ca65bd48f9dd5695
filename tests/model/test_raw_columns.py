"""The default model on dates, text and many labels, and its boosted members against LightGBM."""

import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import execute, gudel, gudel_json, shared
from tests.model import tables
from tests.model.test_files import wekas_labels
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.learners.leafwise.boosting import Booster, Rows
from weka_gudel.learners.leafwise.inputs import Inputs
from weka_gudel.learners.weka.compact import answers_of, terms_of

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
WORDS = np.array(["good", "bad", "Fine!", "naïve", "İstanbul", "\U0001f600", "42", "so", "very"])


def orders(rows, seed):
    """An order is late if it is placed at a weekend or its note says bad, but not both."""
    draws = np.random.default_rng(seed)
    placed = pd.Timestamp("1968-01-01") + pd.to_timedelta(draws.integers(10**8, size=rows), "s")
    notes = pd.Series([" ".join(draws.choice(WORDS, 5)) for _ in range(rows)])
    X = pd.DataFrame({"placed": placed, "note": notes, "size": draws.normal(size=rows).round(1)})
    is_late = (placed.day_of_week > 4) != notes.str.contains("bad")
    return X, pd.Series(np.where(is_late, "late", "prompt"), name="state")


@pytest.mark.full_pool
def test_a_member_grows_in_silence_on_a_thread_that_did_not_begin_it(capfd):
    table = Table("t", (Column("x", Kind.NUMERIC),), np.arange(80.0)[:, None] % 40, np.ones(80))
    rows = Rows(table, np.arange(80) // 20 % 2, np.ones(80))
    booster = Booster(rows, np.arange(40) % 5, 2, False, 1, terms_of)
    with ThreadPoolExecutor(1) as other:
        assert other.submit(booster.advance).result() < 40 * np.log(2)
    assert capfd.readouterr().out == ""


@pytest.mark.parametrize("classes", [0, 2, 5])
@pytest.mark.parametrize("has_pairs", [False, True])
@pytest.mark.full_pool
def test_a_saved_member_answers_as_lightgbm_does(classes, has_pairs, monkeypatch):
    draws, (X, _) = np.random.default_rng(classes), orders(700, 1)
    codes, texts = pd.factorize(X["note"])
    times = X["placed"].to_numpy("datetime64[ms]").astype(float)
    labels = draws.integers([4, 150], size=(700, 2))
    values = np.column_stack([times, codes, X["size"], draws.lognormal(0, 30, 700), labels])
    signal = values[:, 2] + labels[:, 0] + X["placed"].dt.hour / 6 + X["note"].str.count("bad")
    y = pd.qcut(signal, classes, labels=False).to_numpy() if classes else signal.to_numpy()
    values[draws.random(values.shape) < [0.1, 0.1, 0.1, 0, 0.1, 0.1]] = np.nan
    values[600:, 3] = np.nan  # Training has no gap here.
    named = [
        Column(name, Kind.NOMINAL, tuple(map(str, range(n)))) for name, n in (("k", 4), ("m", 150))
    ]
    numbers = [Column(name, Kind.NUMERIC) for name in ("placed", "size", "huge")]
    columns = numbers[0], Column("note", Kind.TEXT, tuple(texts)), *numbers[1:], *named
    table = Table("t", columns, values, np.ones(700), dates=(("placed", ""),))
    matrices, real = [], Inputs.matrix
    monkeypatch.setattr(Inputs, "matrix", lambda self: matrices.append(real(self)) or matrices[-1])
    booster = Booster(
        Rows(table, y, np.ones(700)), np.arange(500) % 5, classes, has_pairs, 1, terms_of
    )
    for _ in range(6):
        booster.advance()
    theirs = booster.model.predict(matrices[-1][500:], num_iteration=50).reshape(200, -1)
    theirs = theirs if classes else y[:500].mean() + y[:500].std() * theirs
    target = Column("y", Kind.NOMINAL if classes else Kind.NUMERIC, tuple("abcde"[:classes]))
    ours = answers_of(booster.member(50), table.with_last(target, y), np.arange(500, 700), 6)
    np.testing.assert_allclose(ours[:, -theirs.shape[1] :], theirs, atol=1e-4)
    assert ours.std(axis=0).min() > 0.03


def test_weka_predicts_the_same_from_dates_and_strings(tmp_path):
    tables.saved(*orders(1200, 1), tmp_path / "orders.csv")
    done = gudel("fit", "orders.csv", "-I", 3, "--time", "none", "-o", "m.model", cwd=tmp_path)
    assert "Dates, with their calendar parts: 'placed'.\nText, by its words: 'note'." in done.stdout
    assert "identifier" not in done.stderr
    model = tmp_path / "m.model"
    assert b"very" not in model.read_bytes()
    X, y = orders(300, 2)
    ours = wg.GudelStackClassifier.load(model).predict(X)
    assert (ours != y).mean() < 0.05
    states = ",".join(orders(1200, 1)[1].unique())
    kinds = [
        'placed date "yyyy-MM-dd HH:mm:ss"',
        "note string",
        "size numeric",
        f"state {{{states}}}",
    ]
    header = "".join(f"@attribute {kind}\n" for kind in kinds)
    rows = pd.concat([X, y], axis="columns").to_csv(index=False, header=False, quoting=2)
    (new := tmp_path / "new.arff").write_text(f"@relation r\n{header}@data\n{rows}", "utf-8")
    assert wekas_labels(model, new, "-Duser.timezone=America/New_York") == ours.tolist()
    assert [row["predicted"] for row in gudel_json("predict", model, new)] == ours.tolist()
    explained = gudel_json("explain", model, new)
    assert [row["column"] for row in explained][2:] == ["size"]


@pytest.mark.full_pool
def test_only_the_pool_gets_the_words_and_the_parts_of_a_named_time():
    options = {"learners": "J48", "members": 2, "time": "placed", "split_percentage": 75}
    alone = wg.run(orders(800, 1), **options).summary
    both = wg.run(orders(800, 1), pool=True, **options).summary
    assert both["loss"][:-1].tolist() == alone["loss"].tolist()
    assert both["loss"].iloc[-1] < 0.1 < 0.35 < alone["loss"].min()


@pytest.mark.full_pool
def test_the_pool_reads_the_new_sentences_of_a_test_file(tmp_path):
    for name, seed in (("old.csv", 1), ("new.csv", 2)):
        X, _ = orders(200, seed)
        y = X["note"].str.contains("bad").rename("is_bad")
        tables.saved(X[["note", "size"]], y, tmp_path / name)
    rows = gudel_json("run", "old.csv", "-T", "new.csv", "--pool", "-W", "J48", cwd=tmp_path)
    assert rows[-1]["loss"] < 0.02 < 0.3 < rows[0]["loss"]
    said = gudel("fit", "old.csv", "--text", "note", "-o", "m.model", cwd=tmp_path).stdout
    command = re.search(r"gudel (run .*)", said)[1].split()
    assert gudel_json(*command, "-T", "new.csv", cwd=tmp_path)[-1]["loss"] == rows[-1]["loss"]


@pytest.mark.full_pool
def test_sentences_are_read_by_their_words():
    training, test = (pd.read_csv(shared(f"raw/reviews-{n}.csv.gz")) for n in ("train", "test"))
    model = wg.GudelStackClassifier(members=3).fit(training.iloc[:, :2], training["opinion"])
    assert 1 - model.score(test.iloc[:, :2], test["opinion"]) < 0.17


@pytest.mark.full_pool
def test_each_of_many_shops_gets_its_own_effect():
    draws = np.random.default_rng(1)
    effects, shops = draws.normal(0, 2, 400), np.tile(np.arange(400), 16)
    names = [f"shop {chr(65 + shop // 26)}{chr(65 + shop % 26)}" for shop in shops]
    X = pd.DataFrame({"shop": names, "x": draws.normal(size=len(shops))})
    y = effects[shops] + X["x"] + draws.normal(0, 0.5, len(X))
    model = wg.GudelStackRegressor(members=3).fit(X[400:], y[400:])
    assert np.sqrt(np.mean((model.predict(X[:400]) - y[:400]) ** 2)) < 0.6
    assert model.loss_ == pytest.approx(0.55, abs=0.05)


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.full_pool
def test_labels_in_the_order_of_a_sorted_file_leak_nothing(seed):
    X, y = tables.noise(900, seed)
    towns = np.random.default_rng(seed).integers(300, size=900)
    data = X.assign(town=[f"{town}x" for town in towns]), y.sort_values(ignore_index=True)
    results = wg.run(
        data, learners="LeafwiseTrees -pairs", members=6, folds=3, schemes="democratic"
    )
    assert results.summary["loss"].min() > 0.45


@pytest.mark.parametrize(
    "spoiling",
    [
        {"label_noise": 10},
        {"filters": "Normalize"},
        {"filters": "unsupervised.instance.Resample -Z 200"},
    ],
    ids=str,
)
def test_the_boosted_members_work_behind_filters(spoiling):
    X, _ = tables.noise(300, 1)
    options = {"learners": ["LeafwiseTrees", "ZeroR"], "members": 6, "folds": 2, "stack": True}
    results = wg.run((X, X["a"] > 0), schemes="stacked", **options, **spoiling)
    assert results.summary.query("learner == 'LeafwiseTrees + ZeroR'")["loss"].min() < 0.06


@pytest.mark.parametrize(
    ("name", "values", "is_predicted"),
    [
        ("price", np.arange(60) * 1.5, True),
        ("count", np.arange(60) * 7, True),
        ("grade", np.arange(60) % 6 / 2, False),
        ("class", np.arange(60) % 40, False),
    ],
)
def test_a_target_of_many_numbers_is_predicted(name, values, is_predicted, tmp_path):
    X = pd.DataFrame({"x": values % 11, "share": [f"{n}%" for n in range(60)]})
    path = tables.saved(X, pd.Series(values, name=name), tmp_path / "data.csv")
    done = gudel("fit", path, "-W", "REPTree", "-o", tmp_path / "m.model", "--format", "json")
    assert ("so numbers are predicted" in done.stderr) == is_predicted
    if is_predicted:
        assert json.loads(done.stdout)["constant_loss"] == pytest.approx(values.std())
        assert len(re.findall("read 10% as 0.1", done.stderr)) == 1
    else:
        assert "or predict numbers with --loss-function squared" in done.stderr


def test_a_machine_without_openmp_gets_one_message(tmp_path):
    (tmp_path / "lightgbm.py").write_text("raise OSError('libgomp.so.1: cannot open')")
    words = sys.executable, "-m", "weka_gudel", "fit", "sample:iris", "-I", 2, "-o", "m.model"
    done = execute(*words, cwd=tmp_path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "It needs OpenMP: install libgomp1" in done.stderr
