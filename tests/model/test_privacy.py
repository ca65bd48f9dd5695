"""A model keeps only what prediction needs, and loading one reads only known classes."""

import pickle
import re
import zlib

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import built, gudel, gudel_json, instances_of, shared
from weka_gudel.learners.weka.jvm import java
from weka_gudel.learners.weka.tables import java_array


@pytest.fixture
def people():
    towns = ["Leeds", "York"] * 29 + ["Crumbleton", "York"]
    mails = [f"person{n}@example.org" for n in range(60)]
    return pd.DataFrame({"mail": mails, "town": towns, "age": np.arange(60), "y": list("ab") * 30})


def test_the_default_model_keeps_no_label_of_one_row(people, tmp_path):
    people.to_csv(data := tmp_path / "people.csv", index=False)
    gudel("fit", data, "-I", 5, "-o", model := tmp_path / "m.model")
    X = people.drop(columns="y").astype({"town": "category"})
    estimator = wg.GudelStackClassifier(members=5).fit(X, people["y"])
    for content in (model.read_bytes(), pickle.dumps(estimator)):
        assert (b"Leeds" in content, b"example.org" in content) == (True, False)
        assert b"Crumbleton" not in content
    people.drop(columns="mail").to_csv(data, index=False)
    answers = [row["predicted"] for row in gudel_json("predict", model, data)]
    assert answers[:58] == list("ab") * 29
    for same in (estimator, wg.GudelStackClassifier.load(model)):
        assert same.predict(X).tolist() == answers


def test_a_declared_header_and_named_learners_keep_their_labels(people, tmp_path):
    people.to_csv(data := tmp_path / "people.csv", index=False)
    rows = people[["town", "y"]].to_csv(index=False, header=False)
    header = "@relation r\n@attribute town {Leeds,York,Crumbleton}\n@attribute y {a,b}\n@data\n"
    (arff := tmp_path / "people.arff").write_text(header + rows)
    for flags in ([arff], [data, "-W", "J48"]):
        assert gudel("fit", *flags, "-I", 5, "-o", tmp_path / "m.model").returncode == 0
        assert b"Crumbleton" in (tmp_path / "m.model").read_bytes()


def test_the_pool_of_a_study_is_the_model_that_fit_saves(people, tmp_path):
    people.to_csv(data := tmp_path / "people.csv", index=False)
    gudel("fit", data, "-o", model := tmp_path / "m.model")
    shares = pd.DataFrame(gudel_json("predict", model, data))[["p_a", "p_b"]].to_numpy()
    results = wg.run(data, test=data, pool=True, learners="ZeroR", metrics="brier")
    (brier,) = results.summary.query("learner == 'pool'")["brier"]
    assert brier == pytest.approx(((shares - np.eye(2)[[0, 1] * 30]) ** 2).sum(axis=1).mean())


def test_a_model_holds_no_hashes_and_no_folder(plants, tmp_path):
    costs = "--cost-matrix", "[0 1 1; 1 0 1; 1 5 0]"
    gudel("fit", plants, "-W", "J48", "-I", 3, *costs, "-o", model := tmp_path / "m.model")
    content = model.read_bytes()
    assert str(java("java.lang.System").getProperty("user.dir")).encode() not in content
    assert not re.search(rb"[\[ ]\d{9,}[,\]]", content)


@pytest.mark.parametrize(
    ("learner", "keeps"), [("IBk", True), ("KStar", True), ("Logistic", False)]
)
def test_fit_says_if_a_learner_keeps_rows(plants, tmp_path, learner, keeps):
    done = gudel("fit", plants, "-W", "J48", "-W", learner, "-I", 3, "-o", tmp_path / "m.model")
    assert (f"holds training rows, which {learner} keeps" in done.stderr) == keeps


def test_a_served_model_names_a_column_once_and_no_value(people, caplog):
    model = wg.GudelStackClassifier(members=3).fit(people[["town", "age"]], people["y"])
    caplog.clear()
    for town in ("Secretville", "Hiddenham", "Yorkk"):
        model.predict(pd.DataFrame({"town": [town, "Leeds"], "age": [1, 2]}))
    assert caplog.messages == [
        "X, column 'town': labels that the model does not know count as missing."
    ]


def with_more(plants, path, stranger):
    """A model of Weka's, followed by another object."""
    data = instances_of(plants)
    objects = [built("J48", data), data.stringFreeStructure(), stranger]
    java("weka.core.SerializationHelper").writeAll(str(path), objects)
    return path


@pytest.mark.parametrize(
    "name", ["java.util.PriorityQueue", "javax.swing.JLabel", "weka.core.SerializedObject"]
)
@pytest.mark.parametrize("command", ["predict {} {}", "explain {} {}"])
def test_an_unknown_class_is_named_and_needs_trust(plants, tmp_path, name, command):
    stranger = java(name)(*["inside"] * name.startswith("weka"))
    words = command.format(with_more(plants, tmp_path / "m.model", stranger), plants).split()
    done = gudel(*words)
    assert (done.returncode, name in done.stderr, "--trust" in done.stderr) == (2, True, True)
    assert gudel(*words, "--trust").returncode == 0


def test_python_and_decompose_check_too(plants, tmp_path):
    data, path = instances_of(plants), tmp_path / "m.model"
    bag = built("weka.classifiers.meta.GudelBagging -ties first -I 2", data)
    objects = [bag, data.stringFreeStructure(), java("java.util.PriorityQueue")()]
    java("weka.core.SerializationHelper").writeAll(str(path), objects)
    with pytest.raises(wg.GudelError, match=r"PriorityQueue.*trust=True"):
        wg.GudelClassifier.load(path)
    assert wg.GudelClassifier.load(path, trust=True).members == 2
    words = "decompose", "--model", path, "-T", plants
    assert [gudel(*words, *flag).returncode for flag in ([], ["--trust"])] == [2, 0]


def test_the_stream_inside_a_compact_member_is_checked(plants, tmp_path):
    member = built("weka.classifiers.trees.ObliqueTree", instances_of(plants)).trained()
    inner = java("gudel.bridge.ModelFile").write([java("java.util.ArrayList")()])
    parts = member.getClass().getDeclaredField("parts")
    parts.setAccessible(True)
    parts.set(member, java_array(np.frombuffer(zlib.compress(bytes(inner)), np.int8)))
    done = gudel("predict", with_more(plants, tmp_path / "m.model", member), plants)
    assert (done.returncode, "java.util.ArrayList" in done.stderr) == (2, True)


@pytest.mark.slow
def test_a_model_of_any_of_wekas_learners_and_filters_needs_no_trust():
    tables = [instances_of(shared(f"inputs/{name}.arff")) for name in ("date", "string_attr")]
    tables += map(instances_of, (shared("uci/iris.arff"), shared("uci-awkward/cpu.arff")))
    tables.append(instances_of(shared("uci/labor.arff")))
    find, file, opened = (
        java("weka.core.ClassDiscovery").find,
        java("gudel.bridge.ModelFile"),
        set(),
    )
    kinds = "bayes", "bayes.net", "functions", "lazy", "meta", "rules", "trees", "trees.lmt"
    specs = [*find("weka.classifiers.Classifier", [f"weka.classifiers.{kind}" for kind in kinds])]
    kinds = [
        f"weka.filters.{a}supervised.{b}" for a in ("", "un") for b in ("attribute", "instance")
    ]
    specs += [
        f"FilteredClassifier -F {name} -W ZeroR" for name in find("weka.filters.Filter", kinds)
    ]
    for spec in map(str, specs):
        for data in tables:
            try:
                content = file.write([built(spec, java("weka.core.Instances")(data, 0, 30)), data])
            except java("java.lang.Exception"):  # It does not take this table.
                continue
            file.read(content, False)
            opened.add(spec)
    assert len(opened) > 110
