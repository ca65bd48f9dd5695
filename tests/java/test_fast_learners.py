"""The faster learners against stock Weka, bit for bit."""

import logging
import zipfile
from fnmatch import fnmatch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import weka_gudel as wg
from scripts.check_fast import CASES, differences
from tests.helpers import gudel, uci, write_plants
from weka_gudel.errors import FoldsFailedError, InputError
from weka_gudel.learners.weka import jvm, training
from weka_gudel.learners.weka.jars import GUDEL_JAR

pytestmark = pytest.mark.usefixtures("no_report")
LEARNERS = [
    *(
        "J48",
        "J48 -U",
        "J48 -C 0.05 -M 1",
        "J48 -C 0.5 -M 5",
        "J48 -S",
        "J48 -O -A",
        "J48 -U -A -J",
    ),
    *("J48 -doNotMakeSplitPointActualValue -L", "NaiveBayes", "NaiveBayes"),
    *("RandomTree", "RandomTree -K 1 -S 7", "RandomTree -K 99 -B", "RandomTree -M 2.5 -depth 3"),
]
ENSEMBLES = [
    "RandomForest -I 3",
    "RandomForest -I 2 -P 40 -K 2 -S 5 -B -O",
    "Bagging -I 2 -S 3 -W RandomTree",
    "Bagging -I 2 -represent-copies-using-weights -W J48",
    "Bagging -I 2 -represent-copies-using-weights -W NaiveBayes",
]
FILTERS = [
    {"label_noise": 10},
    {"filters": "ReplaceMissingValues"},
    {"filters": "unsupervised.attribute.Discretize -B 3"},
    {"filters": "unsupervised.instance.Resample -Z 150"},
    {"filters": "ClassBalancer"},
    {"filters": "NonSparseToSparse"},
    {"filters": "AddID"},  # It goes on counting as test rows pass.
]
# Each takes a generator and a noisy signal, and gives a column's values.
NUMERIC = {
    "smooth": lambda g, signal: signal,
    "ties": lambda g, signal: signal.round(),
    "tenths": lambda g, signal: signal.round(1),
    "near-equal": lambda g, signal: 1 + (3 * signal).round() * g.choice([2e-16, 6e-6, 1e-5]),
    "huge": lambda g, signal: signal * g.choice([1e15, 1e100]),
    "mostly zero": lambda g, signal: (signal - np.quantile(signal, 0.6)).clip(0).round(g.choice(3)),
    "constant": lambda g, signal: np.full_like(signal, 0.1),
    "signed zeros": lambda g, signal: np.where(
        signal > 1, signal, g.choice([0.0, -0.0], len(signal))
    ),
    "one class's constant": lambda g, signal: np.where(signal > 0.5, 7.7, signal),
}


@st.composite
def arff_texts(draw):
    g = np.random.default_rng(draw(st.integers(0, 2**32)))
    rows, classes = draw(st.sampled_from([8, 40, 150, 1200])), draw(st.integers(2, 6))
    y = g.choice(classes, rows, p=g.dirichlet(np.full(classes, 0.7)))
    y[:2] = 0, 1
    missing = draw(st.sampled_from([0, 0, 0.05, 0.5]))
    header, columns = ["@relation generated"], []
    kinds = draw(st.lists(st.sampled_from([*NUMERIC, 2, 5, 60]), min_size=1, max_size=9))
    for number, kind in enumerate(kinds):
        signal = g.permutation(classes)[y] + g.normal(0, g.choice([0.3, 1.5]), rows)
        if kind in NUMERIC:
            header.append(f"@attribute a{number} numeric")
            cells = NUMERIC[kind](g, signal).tolist()
        else:
            header.append(f"@attribute a{number} {{{','.join(map(str, range(kind)))}}}")
            cells = ((signal * kind / 5).astype(int) % kind).tolist()
        columns.append(["?" if g.random() < missing else repr(cell) for cell in cells])
    unlabelled = draw(st.sampled_from([0, 0.2]))
    columns.append(["?" if i > 1 and g.random() < unlabelled else str(k) for i, k in enumerate(y)])
    if weights := draw(st.sampled_from([None, None, [1, 2, 3], [0, 0.1, 0.7, 1.3, 12.5]])):
        columns.append([f"{{{g.choice(weights) if i > 5 else 1}}}" for i in range(rows)])
    header += [f"@attribute y {{{','.join(map(str, range(classes)))}}}", "@data"]
    return "\n".join(header + [",".join(row) for row in zip(*columns, strict=True)])


def assert_same(tmp_path_factory, text, **options):
    path = tmp_path_factory.getbasetemp() / "generated.arff"
    path.write_text(text)
    ((_, compared, differing),) = differences(path, folds=2, **options)
    assert compared > 0
    assert differing == 0


@pytest.mark.slow
@settings(max_examples=250)
@given(arff_texts(), st.sampled_from(LEARNERS), st.sampled_from([100, 40]))
def test_generated_data(tmp_path_factory, text, learner, percent):
    scheme = "confidence" if learner.startswith("J48") else "democratic"
    options = {"learners": learner, "members": 3, "bag_percent": percent, "schemes": scheme}
    assert_same(tmp_path_factory, text, **options)


@pytest.mark.slow
@settings(max_examples=80)
@given(arff_texts(), st.sampled_from(ENSEMBLES), st.sampled_from(["ensembles", "baselines"]))
def test_wekas_own_bags(tmp_path_factory, text, ensemble, use):
    assert_same(tmp_path_factory, text, learners="NaiveBayes", members=1, **{use: ensemble})


@pytest.mark.slow
@settings(max_examples=50)
@given(arff_texts(), st.sampled_from(["J48", "RandomTree", "NaiveBayes"]), st.sampled_from(FILTERS))
def test_filtered_data(tmp_path_factory, text, learner, filtering):
    options = {"learners": learner, "members": 3, "ensembles": "RandomForest -I 2"}
    assert_same(tmp_path_factory, text, **options, **filtering)


def test_all_models_of_a_fold_share_one_run_of_the_filter(plants, monkeypatch):
    made, make = [], training._filtered_fold
    monkeypatch.setattr(training, "_filtered_fold", lambda *given: made.append(1) or make(*given))
    options = {"learners": ["J48", "NaiveBayes"], "members": 3, "folds": 3, "filters": "AddID"}
    shared = wg.run(plants, **options).summary
    assert len(made) == 3
    assert shared.equals(wg.run(plants, stock=True, **options).summary)


@pytest.mark.slow
def test_rows_that_a_filter_removes_from_the_test_set():
    removing = "RemoveWithValues -C 1 -S 1.517"
    ((_, _, differing),) = differences(uci("glass"), folds=3, filters=removing)
    assert differing == 0


def test_a_bootstrap_without_a_label_says_so(tmp_path):
    text = arff_of([np.arange(40)], np.r_[0, 1, 0, 1, [9] * 36], 2).replace(",9", ",?")
    (path := tmp_path / "few.arff").write_text(text)
    with pytest.raises(FoldsFailedError, match="None of the training rows has a class label"):
        wg.run(path, learners="RandomTree", members=50, folds=2)


def arff_of(columns, labels, classes):
    header = ["@relation made", *(f"@attribute a{a} numeric" for a in range(len(columns)))]
    header += [f"@attribute y {{{','.join(map(str, range(classes)))}}}", "@data"]
    rows = zip(*(part.tolist() for part in (*columns, labels)), strict=True)
    return "\n".join(header + [",".join(map(repr, row)) for row in rows])


@pytest.mark.slow
def test_two_cuts_whose_gains_differ_by_less_than_wekas_tolerance(tmp_path):
    # The upper cut gains more, but not clearly, so J48 keeps the lower one.
    counts = [39_500, 10_500, 1, 1, 10_000, 40_000]
    values, labels = np.repeat([0, 0, 1, 1, 2, 2], counts), np.repeat([0, 1] * 3, counts)
    (path := tmp_path / "tie.arff").write_text(arff_of([values], labels, 2))
    (test := tmp_path / "test.arff").write_text(arff_of([np.arange(3)], np.zeros(3, int), 2))
    ((_, compared, differing),) = differences(path, test=test, learners="J48", members=1)
    assert compared > 0
    assert differing == 0


@pytest.mark.slow
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_columns_with_thousands_of_values(tmp_path_factory, gaps):
    g = np.random.default_rng(1)
    labels = g.integers(0, 2, 12_000)
    columns = labels + g.normal(size=(3, len(labels)))
    columns[2] = np.where(g.random(len(labels)) < gaps, np.nan, columns[2].round())
    text = arff_of(columns, labels, 2).replace("nan", "?")
    assert_same(tmp_path_factory, text, learners=["J48", "RandomTree"], members=1)


@pytest.mark.slow
def test_as_many_classes_as_the_limit_allows(tmp_path_factory):
    g = np.random.default_rng(1)
    labels = np.arange(2000) % 1000
    columns = (labels + g.normal(0, 30, (2, len(labels)))).round()
    options = {"learners": ["J48", "RandomTree"], "members": 1}
    assert_same(tmp_path_factory, arff_of(columns, labels, 1000), **options)


@pytest.mark.slow
def test_leaf_counts_behind_a_filter_that_changes_as_rows_pass(plants):
    waves = 'unsupervised.attribute.MathExpression -E "sin(A/9)" -V -R 1'
    options = {"filters": ["AddID", waves], "learners": "J48 -U -J", "schemes": "confidence"}
    ((_, compared, differing),) = differences(plants, folds=2, **options)
    assert compared > 0
    assert differing == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["colic", "soybean", "vehicle"])
def test_uci_data(name):
    ((_, _, differing),) = differences(uci(name), folds=3, **CASES["as it is"])
    assert differing == 0


@pytest.mark.parametrize(
    ("options", "edit", "reason"),
    [
        ({"learners": "J48 -B"}, ("", ""), "J48 -B -C 0.25 -M 2, as only J48, RandomTree"),
        ({"learners": "NaiveBayes -K"}, ("", ""), "NaiveBayes -K, as only J48, RandomTree"),
        ({"learners": "RandomTree -N 3"}, ("", ""), "-N 3, as only J48, RandomTree"),
        ({"filters": "unsupervised.attribute.Normalize -S 1e308"}, ("", ""), "nears the largest"),
        ({"learners": "J48"}, ("@data", "@data\n1.7e308,1,sun,fern"), "'height' nears the largest"),
    ],
)
def test_what_is_not_covered_goes_to_stock_weka(plants, caplog, options, edit, reason):
    caplog.set_level(logging.DEBUG, "weka_gudel")
    plants.write_text(plants.read_text().replace(*edit))
    wg.run(plants, folds=2, **{"learners": "NaiveBayes", **options})
    assert caplog.text.count(reason) == 1


@pytest.mark.parametrize("sign", "+-")
def test_values_on_which_wekas_j48_would_never_end_are_refused(plants, sign):
    rows = f"@data\n{sign}1.7e308,1,sun,fern\n{sign}1e308,1,sun,moss"
    plants.write_text(plants.read_text().replace("@data", rows))
    with pytest.raises(InputError, match="'height' has values so large that their sum overflows"):
        wg.run(plants)


@pytest.mark.parametrize("stock", [False, True])
def test_a_column_that_naive_bayes_cannot_model_is_named(tmp_path, stock):
    path = tmp_path / "denormal.csv"
    path.write_text("height,kind\n" + "0,fern\n5e-324,moss\n" * 20)
    with pytest.raises(wg.GudelError, match=r"(?s)folds failed.*height"):
        wg.run(path, learners="NaiveBayes", folds=2, stock=stock)


@pytest.mark.slow
@pytest.mark.parametrize("more", [(), ("--label-noise", 10)])
def test_too_little_memory_names_the_heap_and_keeps_finished_folds(tmp_path, more):
    data = write_plants(tmp_path / "plants.arff", rows=2400)
    # IBk keeps its bootstrap, so this bag cannot fit.
    learners = "-W", "NaiveBayes", "-W", "IBk", "-I", 500, "--weightings", "uniform", *more
    means = "--split-percentage", 75, "--runs", 2, "--heap", "32m", "-j", 2
    done = gudel("run", data, *learners, *means, "-o", tmp_path / "out")
    assert done.returncode == 1
    assert "run again on one thread" in done.stderr
    assert "Give it more, such as with --heap" in done.stderr
    assert "x NaiveBayes" in done.stdout
    assert len(list(tmp_path.glob("out/folds/*/1-*/*.npz"))) == 2


def test_the_hints_to_javas_compiler_name_methods_that_exist():
    with zipfile.ZipFile(GUDEL_JAR) as jar:
        paths = [path for path in jar.namelist() if fnmatch(path, "gudel/*/*.class")]
    loader = jvm.java("gudel.Workers").class_.getClassLoader()
    methods = [
        f"{name}::{method}"
        for name in (path.removesuffix(".class").replace("/", ".") for path in paths)
        for method in (
            "<init>",
            *(m.getName() for m in loader.loadClass(name).getDeclaredMethods()),
        )
    ]
    assert [hint for hint in jvm._NOT_INLINED if not any(fnmatch(m, hint) for m in methods)] == []
