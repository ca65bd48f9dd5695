"""Identifiers, copies and subjects are found, and what only looks like them is not."""

import shlex

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import weka_gudel as wg
from tests.data.loading import load
from tests.helpers import cross_validated, gudel, gudel_json, only, rows_of, shared
from tests.model import tables
from tests.model.test_files import wekas_labels
from weka_gudel.data import limits

pytestmark = pytest.mark.usefixtures("no_report")
ROWS = range(40)


def frame_of(X, y):
    return pd.concat([X, y], axis="columns")


def as_arff(frame, path, **types):
    kinds = dict.fromkeys(frame, "numeric") | {"answer": "{yes,no}"} | types
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation r\n{header}@data\n{frame.to_csv(index=False, header=False)}")
    return path


@pytest.mark.parametrize(
    ("name", "values", "is_left_out"),
    [
        *((name, ROWS, True) for name in ("id", "case_no", "key", "Unnamed: 0", "PassengerId")),
        ("invoice number", [1000 + 7 * row for row in ROWS], True),
        ("code", [f"AB{row}x" for row in ROWS], True),
        ("name", [f"Ann {'i' * row} Lee" for row in ROWS], True),
        *((name, ROWS, False) for name in ("dose", "year", "grid", "price_index", "piano")),
        ("id", [row / 2 for row in ROWS], False),
        ("id", [0, *ROWS[:-1]], False),
        ("note", [f"this is remark {'i' * row} of them" for row in ROWS], False),
        ("key", pd.date_range("2024-01-01", periods=40), False),
    ],
)
def test_what_is_an_identifier(name, values, is_left_out, tmp_path):
    frame = frame_of(*tables.noise(40, 1))
    frame.insert(1, name, values)
    frame.to_csv(tmp_path / "data.csv", index=False)
    for data in (frame, tmp_path / "data.csv"):
        assert (name not in load(data).table.names) == is_left_out
        assert name in load(data, use=name).table.names


def test_an_identifier_may_have_more_labels_than_a_feature(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LABELS", 30)
    X, y = tables.noise(40, 1)
    path = tables.saved(X.assign(code=[f"c{row}x" for row in ROWS]), y, tmp_path / "data.csv")
    assert load(path).table.names == ["a", "b", "c", "answer"]
    with pytest.raises(wg.GudelError, match="more than 30 labels in 'code'"):
        load(path, use="code")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["numeric", "string", "{" + ",".join(map(str, range(600))) + "}"])
def test_in_arff_only_the_pool_passes_over_an_identifier(kind, tmp_path):
    X, y = tables.noise(600, 1)
    frame = frame_of(X.assign(id=range(600)), y.sort_values(ignore_index=True))
    path, model = as_arff(frame, tmp_path / "data.arff", id=kind), tmp_path / "m.model"
    figures = gudel_json("fit", path, "-I", 10, "-o", model)
    assert (figures["loss"], figures["left_out"]) == (pytest.approx(0.5, abs=0.07), ["id"])
    X.to_csv(tmp_path / "new.csv", index=False)
    for data in (path, tmp_path / "new.csv"):
        done = gudel("predict", model, data)
        ours = [line.split(",")[1] for line in done.stdout.splitlines()[1:]]
        assert (ours, done.stderr) == (wekas_labels(model, path), "")
    if kind == "numeric":
        summary = wg.run(path, learners="J48", pool=True, folds=2).summary
        assert only(summary, learner="pool").loss > 0.4
        wekas = cross_validated("J48", path, 2).errorRate()
        assert only(summary, learner="J48", scheme="baseline").loss == wekas < 0.05


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_copies_stay_in_one_fold_unless_there_are_to_be_no_groups(seed, tmp_path):
    path = as_arff(frame_of(*tables.repeated(*tables.noise(200, seed), 3)), tmp_path / "data.arff")
    done = gudel("run", path, "-W", "IBk", "-I", 3)
    assert done.stderr.count("\n") == 1
    assert "400 of the 600 rows are copies of others" in done.stderr
    assert "(--group none takes each row alone)" in done.stderr
    assert "10 folds grouped by copies" in done.stdout
    found, alone = (
        wg.run(path, learners="IBk", members=3, group=g).summary for g in (None, "none")
    )
    assert found["loss"].between(0.38, 0.62).all()
    for learner in ("IBk", "Bagging -W IBk"):
        wekas = cross_validated(learner.replace("-W", "-I 3 -W"), path).errorRate()
        assert only(alone, learner=learner, scheme="baseline").loss == wekas < 0.05


@pytest.mark.parametrize("form", ["with ids", "with gaps", "sparse", "numbers"])
def test_copies_are_found_whatever_the_tables_form(form):
    X, y = (tables.prices if form == "numbers" else tables.noise)(100, 1)
    X = X.assign(a=X["a"].mask(X["b"] > 0, np.nan if form == "with gaps" else 0))
    X, y = tables.repeated(X, y, 2)
    X = {"with ids": X.assign(id=X.index), "sparse": sparse.csr_array(X)}.get(form, X)
    dataset = load((X, y), loss_function="squared" if form == "numbers" else None)
    assert dataset.groups.numbers.tolist() == [row // 2 for row in range(200)]


@pytest.mark.parametrize(("rows", "twice"), [(200, 130), (40, 29)])
def test_copies_short_of_the_line_are_no_groups(rows, twice):
    X, y = tables.prices(rows, 1)
    below, above = (
        load(tables.repeated(X, y, 1 + (X.index < count)), loss_function="squared").groups
        for count in (twice, twice + 4)
    )
    assert (below, above.size) == (None, rows)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_rows_that_repeat_by_nature_are_no_copies(seed):
    draws = np.random.default_rng(seed)
    answers = pd.DataFrame(draws.choice(["yes", "no"], (2000, 3)), columns=list("abc"))
    assert load(answers.assign(y=answers["a"] == answers["b"])).groups is None
    product, prices = draws.integers(60, size=2000), draws.uniform(1, 9, 60).round(2)
    sales = pd.DataFrame({"product": [f"item {n}" for n in product], "price": prices[product]})
    sales["region"] = draws.choice(list("NESW"), 2000)
    for share in (0.5, 0.2, 0.05):
        assert load(sales.assign(returned=draws.random(2000) < share)).groups is None
    units = draws.poisson(2, 2000)
    assert load(sales.assign(units=units), loss_function="squared").groups is None


@pytest.mark.slow
def test_no_uci_table_gets_groups_or_loses_a_column():
    for path in sorted(shared("uci").glob("*.arff")):
        dataset = load(path)
        passed_over = ("Instance_name",) * (path.stem == "splice")
        assert (dataset.groups, dataset.identifiers) == (None, passed_over), path.name


def test_the_verdict_opens_with_the_command_for_new_subjects(tmp_path):
    tables.saved(*tables.visits(60, 1), tmp_path / "visits.csv")
    said = gudel("run", "visits.csv", "-W", "IBk", "-I", 3, "-x", 3, cwd=tmp_path).stdout
    opening = said[said.index("\nSubjects") : said.index("How to vote")]
    assert "are for known subjects" in " ".join(opening.split())
    command = shlex.split(
        opening[opening.index("gudel run") :].partition("\nFirst")[0].replace("\\\n", "")
    )
    rows = gudel_json(*command[1:], cwd=tmp_path)
    assert min(row["loss"] for row in rows) > 0.3
    assert "Subjects" not in gudel(*command[1:], cwd=tmp_path).stdout


def test_a_group_goes_whole_to_the_time_of_its_first_row(tmp_path):
    X, y = tables.visits(30, 1)
    frame = frame_of(X.assign(day=X["patient_id"] + X.index % 4 * 5), y)
    results = wg.run(frame, learners="IBk", group="patient_id", time="day", folds=2, out=tmp_path)
    rows = results.instances.query("scheme == 'democratic' and weighting == 'uniform'")
    assert rows.groupby("fold")["row"].agg(list).tolist() == [[*range(40, 80)], [*range(80, 120)]]
    rows = pd.DataFrame(rows_of(tmp_path / "results.arff"))
    assert rows.groupby("Key_Fold")["Number_of_training_instances"].max().tolist() == [
        ((frame["patient_id"] < first) & (frame["day"] < first)).sum() for first in (10, 20)
    ]


@pytest.mark.parametrize("times", [4, [2] * 5 + [1] * 95], ids=["joined", "a few twice"])
def test_an_identifier_is_found_although_its_rows_were_copied(times):
    X, y = tables.noise(100, 1)
    X, y = tables.repeated(X.assign(customer_id=X.index), y, times)
    dataset = load(frame_of(X.assign(row=X.index), y))
    assert (dataset.table.names, dataset.subjects) == (["a", "b", "c", "answer"], ())
    assert len(set(dataset.units)) == (100 if times == 4 else 105)


def test_a_column_that_decides_the_class_is_no_identifier():
    codes = np.random.default_rng(1).integers(25, size=1000)
    frame = pd.DataFrame({"code": [f"{n}x" for n in codes], "kind": np.where(codes % 2, "a", "b")})
    assert load(frame).table.names == ["code", "kind"]


def test_subjects_are_the_ids_that_groups_or_folds_still_part():
    X, y = tables.visits(60, 1)
    patient = X["patient_id"]
    frame = frame_of(X.assign(shop_id=patient // 4, order_no=X.index % 20, part=patient % 3), y)
    found = {
        str(options): [one.column for one in load(frame, **options).subjects]
        for options in ({}, {"group": "shop_id"}, {"fold_column": "part"}, {"group": "none"})
    }
    assert [*found.values()] == [
        ["patient_id", "order_no", "shop_id"],
        ["order_no"],
        ["order_no", "shop_id"],
        [],
    ]


@pytest.mark.parametrize(("columns", "are_copies"), [(2, False), (40, True)])
def test_sparse_rows_are_copies_just_when_their_dense_form_is(columns, are_copies):
    draws = np.random.default_rng(1)
    X = draws.integers(1, 3, (100, columns)) * (draws.random((100, columns)) < 0.2)
    X, y = X.repeat(3, axis=0), (X.sum(axis=1) % 2).repeat(3)
    dense, compressed = (load((form, y)).groups for form in (X, sparse.csr_array(X)))
    assert (dense is not None, compressed is not None) == (are_copies, are_copies)
    assert not are_copies or dense.numbers.tolist() == compressed.numbers.tolist()
