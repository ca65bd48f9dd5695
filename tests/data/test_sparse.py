"""Sparse data stays sparse, and means what the same data means with its zeros written out."""

import hashlib
import json
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.naive_bayes import MultinomialNB

import weka_gudel as wg
from scripts.synthetic import write_words
from tests.data.loading import cells, load, saved
from tests.helpers import cross_validated, gudel, gudel_json, incorrect_in, only, weka
from weka_gudel.errors import InputError
from weka_gudel.store.manifest_file import read_manifest

HEADER = """@relation both
@attribute id numeric
@attribute size numeric
@attribute colour {none,red,gone,blue}
@attribute count numeric
@attribute kind {a,b}
@data
% a comment
"""
ROWS = [[n, [0, -1, 2.5, "?"][n % 4], n % 4, n % 3, n % 2] for n in range(24)]


def both_forms(folder):
    def cell(index, value):
        return (
            {2: ["none", "red", "gone", "blue"], 4: "ab"}[index][value]
            if index in (2, 4)
            else value
        )

    dense = (",".join(str(cell(*own)) for own in enumerate(row)) for row in ROWS)
    stored = (",".join(f"{i} {cell(i, v)}" for i, v in enumerate(row) if v) for row in ROWS)
    return (
        saved(folder, HEADER + "\n".join(dense), "dense.arff"),
        saved(folder, HEADER + "\n".join(f"{{{row}}}" for row in stored), "sparse.arff"),
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ignore": "id", "class_": "colour"},
        {"missing": ["-1", "gone"]},
        {"missing": ["0", "none"]},
        {"nominal": "count", "class_": "count"},
        {"group": "count"},
    ],
)
def test_reading_options_and_notices_are_those_of_dense_data(tmp_path, caplog, options):
    found = []
    for path in both_forms(tmp_path):
        caplog.clear()
        table = load(path, **options).table
        found.append((table.columns, cells(table), caplog.text.replace(path.name, "")))
    assert found[0] == found[1]
    assert sparse.issparse(table.values)


def test_a_sparse_test_set_is_matched_by_name_and_label(tmp_path):
    dense, stored = both_forms(tmp_path)
    dense.write_text(dense.read_text().replace("none,red,gone,blue", "blue,red,none,gone"))
    dataset = load(dense, test=stored)
    assert cells(dataset.test) == cells(dataset.table)


def test_an_infinite_value_is_found_by_its_line(tmp_path):
    stored = both_forms(tmp_path)[1]
    stored.write_text(stored.read_text() + "\n{3 Infinity}\n{1 -Infinity}")
    with pytest.raises(InputError, match=r"line 33, column 'count'.*holds for 'size'"):
        load(stored)


@pytest.mark.slow
def test_a_text_collection_beyond_the_limit_of_cells_gives_wekas_errors(tmp_path):
    path = write_words(tmp_path / "words.arff", 9000, columns=25_000, share=0.0004)
    tracemalloc.start()
    results = wg.run(path, learners="NaiveBayesMultinomial", members=2, folds=2, ties="first")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 9000 * 25_000 * 8 / 10
    learner = "weka.classifiers.bayes.NaiveBayesMultinomial"
    printed = weka("weka.classifiers.meta.Bagging", "-t", path, "-x", 2, "-I", 2, "-W", learner)
    found = only(results.summary, scheme="probabilistic", weighting="uniform")
    assert found["loss"] * 9000 == pytest.approx(incorrect_in(printed.stdout))


@pytest.mark.parametrize("learner", ["RandomTree", "NaiveBayesMultinomial"])
def test_a_scipy_matrix_is_to_weka_what_a_sparse_file_is(tmp_path, learner):
    path = write_words(tmp_path / "words.arff", 120, columns=60, share=0.1)
    table = load(path).table
    X, y = table.values[:, :-1].tocoo(), np.array(table.columns[-1].labels)
    pair = X, y[table.values_of(60).astype(int)]
    results = wg.run(pair, learners=learner, members=3, ties="first")
    evaluation = cross_validated(f"Bagging -I 3 -W {learner}", path)
    found = only(results.summary, scheme="probabilistic", weighting="uniform")
    assert found["loss"] == pytest.approx(evaluation.errorRate())


def test_the_estimator_and_scikit_learns_baselines_take_a_matrix_too_large_to_fill():
    X = sparse.random_array((9000, 25_000), density=2e-4, rng=0, format="csr")
    y = np.arange(9000) % 2
    X = sparse.hstack([X, sparse.csr_array(np.column_stack([y, 1 - y]) * 9)]).tocsr()
    model = wg.GudelClassifier(learner="NaiveBayesMultinomial", members=2).fit(X, y)
    assert (model.predict(X) == y).all()
    X = X[:, :-2]
    test, options = (X[6000:], y[6000:]), {"learners": "ZeroR", "members": 1}
    results = wg.run((X[:6000], y[:6000]), test=test, baselines=[MultinomialNB()], **options)
    expected = 1 - MultinomialNB().fit(X[:6000], y[:6000]).score(*test)
    assert results.summary["loss"].iloc[-1] == pytest.approx(expected)


def test_a_folder_that_hashed_sparse_data_with_its_zeros_still_grows(tmp_path, monkeypatch):
    stored, out = both_forms(tmp_path)[1], tmp_path / "out"
    dataset = load(stored)
    columns = [[own.name, own.kind, own.labels, 1.0] for own in dataset.table.columns]
    digest = hashlib.sha256(json.dumps([4, True, *columns]).encode())
    values = np.array([[np.inf if cell == "?" else cell for cell in row] for row in ROWS], "<f8")
    digest.update(values.T.tobytes() + np.ones(len(ROWS), "<f8").tobytes())
    options = {"learners": "J48", "folds": 2, "out": out, "report": False}
    with monkeypatch.context() as patch:
        patch.setattr(type(dataset), "digest", digest.hexdigest())
        wg.run(stored, **options)
    wg.run(stored, runs=2, **options)
    assert read_manifest(out / "manifest.json").datasets["sparse"].sha256 == digest.hexdigest()
    stored.write_text(stored.read_text().replace("2.5", "3.5"))
    with pytest.raises(InputError, match="has changed"):
        wg.run(stored, **options)


@pytest.mark.slow
def test_a_model_answers_for_libsvm_rows_that_end_early(tmp_path):
    rows = "".join(f"{n % 2} 1:{n % 2} 2:{n} 9:1\n" for n in range(40))
    model = tmp_path / "sparse.model"
    gudel("fit", saved(tmp_path, rows, "all.libsvm"), "-W", "J48", "-I", 3, "-o", model)
    answers = gudel_json("predict", model, saved(tmp_path, "0 1:1 2:3\n0 2:4\n", "new.libsvm"))
    assert [row["predicted"] for row in answers] == ["1", "0"]
