"""gudel fit and gudel predict, the estimator's save and load, and plain Weka."""

import csv
import io
import json
import pickle
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import (
    built,
    gudel,
    gudel_process,
    instances_of,
    only,
    python,
    rows_of,
    snapshot,
    weka,
    write_plants,
)
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.jvm import java

RESOURCES = "[0 1 1; 6 0 1; 1 1 0]"


def succeeding(*arguments):
    done = gudel(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def predicted(*arguments):
    return pd.read_csv(io.StringIO(succeeding("predict", *arguments)))


def wekas_labels(model, test, *flags):
    name = java("weka.core.SerializationHelper").read(str(model)).getClass().getName()
    done = weka(*flags, name, "-l", model, "-T", test, "-p", 0, with_our_jar=True)
    return re.findall(r"^ +\d+ +\d+:\S+ +\d+:(\w+)", done.stdout, re.MULTILINE) or done.stderr


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A folder with plants.arff, and plants.model from it."""
    folder = tmp_path_factory.mktemp("fitted")
    succeeding("fit", write_plants(folder / "plants.arff"), "-I", 5, "-o", folder / "plants.model")
    return folder


@pytest.fixture
def new(tmp_path):
    return write_plants(tmp_path / "new.arff", seed=9)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("recipe", "in_weka"),
    [
        ([], None),
        ([word for spec in wg.default_pool("classes")[:6] for word in ("-W", spec)], "GudelStack"),
        (
            ["-I", 8, "-W", "J48", "-W", "Logistic", "--cost-matrix", RESOURCES.replace("6", "2")],
            None,
        ),
        (["-W", "J48", "--weighting", "pruned"], "GudelBagging -weighting pruned -O -I 50 -W .J48"),
        (["-W", "J48", "--weighting", "best"], "GudelBagging -weighting best -O -I 50 -W .J48"),
        (
            ["-W", "J48", "-I", 9, "--scheme", "confidence", "--weighting", "oob"],
            "GudelBagging -scheme confidence -weighting oob -O -I 9 -W .J48",
        ),
    ],
)
def test_one_answer_in_predict_python_and_weka(weighted_plants, new, tmp_path, recipe, in_weka):
    model = tmp_path / "a.model"
    said = " ".join(succeeding("fit", weighted_plants, "-o", model, *recipe).split())
    ours, features = predicted(model, new), pd.DataFrame(rows_of(new)).drop(columns="kind")
    assert ours.columns.tolist() == ["row", "predicted", "p_fern", "p_moss", "p_reed"]
    assert ours["predicted"].nunique() == 3
    assert wekas_labels(model, new) == ours["predicted"].tolist()
    loaded = pickle.loads(pickle.dumps(wg.GudelClassifier.load(model)))
    assert loaded.predict(features).tolist() == ours["predicted"].tolist()
    np.testing.assert_allclose(loaded.predict_proba(features), ours.iloc[:, 2:], atol=1e-12)
    assert b"gudel.fast" not in model.read_bytes()
    assert "That is an estimate" in said
    if in_weka is not None:
        retrained = built(in_weka, instances_of(weighted_plants))
        shares = np.array(retrained.distributionsForInstances(instances_of(new)))
        np.testing.assert_allclose(shares, ours.iloc[:, 2:], atol=1e-5)
        stored = java("weka.core.SerializationHelper").read(str(model))
        assert len(stored.members()) == len(retrained.members())
        if " -O " in in_weka:
            assert f"out-of-bag error is {100 * retrained.measureOutOfBagError():.2f}%" in said


@pytest.mark.slow
def test_the_run_that_fit_names_has_the_models_recipe(plants, new, tmp_path):
    recipe = "-W", "J48 -M 4", "-W", "NaiveBayes", "-I", 4, "-P", 70, "--bag-seed", 5
    said = succeeding("fit", plants, "-o", tmp_path / "a.model", "--ignore", "site", *recipe)
    run = shlex.split(re.search(r"^  gudel (run .*)$", said.replace("\\\n", ""), re.MULTILINE)[1])
    summary = pd.DataFrame(json.loads(succeeding(*run, "-T", new, "--format", "json")))
    answers = predicted(tmp_path / "a.model", new, "--keep", "kind")
    truth = answers.apply(lambda row: row[f"p_{row['kind']}"], axis=1)
    stack = only(summary, learner="J48 -M 4 + NaiveBayes", scheme="stacked")
    assert stack.member_loss == pytest.approx(1 - truth.mean())


@pytest.mark.slow
def test_columns_are_found_by_name_and_kept_as_they_were_written(fitted, new, tmp_path):
    frame = pd.DataFrame(rows_of(new))
    ids = ["007", "=1+1", "-1", *map(str, range(3, 90))]
    shuffled = frame[["site", "width", "height"]].assign(id=ids, extra=1)
    shuffled.to_csv(tmp_path / "new.csv", index=False)
    shuffled.assign(kind="cactus").to_csv(tmp_path / "odd.csv", index=False)
    expected = predicted(fitted / "plants.model", new)
    for name in ("new.csv", "odd.csv"):
        pd.testing.assert_frame_equal(predicted(fitted / "plants.model", tmp_path / name), expected)
    out = tmp_path / "answers.csv"
    succeeding(
        "predict", fitted / "plants.model", tmp_path / "new.csv", "--keep", "id,site", "-o", out
    )
    head, *rows = csv.reader(out.read_text().splitlines())
    assert head[:4] == ["row", "id", "site", "predicted"]
    assert [row[:2] for row in rows[:3]] == [["0", "007"], ["1", "'=1+1"], ["2", "-1"]]
    again = "predict", fitted / "plants.model", new, "--format", "arff", "-o", out
    assert gudel(*again).returncode == 2  # These rows have no id, so the file's would be lost.
    succeeding(*again, "--overwrite")
    assert [row["predicted"] for row in rows_of(out)] == expected["predicted"].tolist()


@pytest.mark.slow
def test_a_class_that_comes_first_a_date_and_labels_out_of_order(tmp_path):
    rows = [f"{'yes' if day > 14 else 'no'},2020-01-{day:02},{day % 3}" for day in range(1, 31)]
    header = "@attribute late {yes,no}\n@attribute day date yyyy-MM-dd\n@attribute x numeric"
    (data := tmp_path / "days.arff").write_text(f"@relation r\n{header}\n@data\n" + "\n".join(rows))
    model = tmp_path / "days.model.gz"
    fit = "fit", data, "-c", "first", "-W", "J48", "-I", 9, "-o", model
    assert "-Duser.timezone=UTC" in gudel(*fit, "--scheme", "democratic").stderr
    assert "timezone" not in gudel(*fit).stderr
    ours = predicted(model, data)
    assert ours["predicted"].tolist()[::29] == ["no", "yes"]
    done = weka(
        "-Duser.timezone=Pacific/Kiritimati",
        *("weka.classifiers.meta.GudelStack", "-l", model, "-T", data, "-c", 1, "-p", 0),
        with_our_jar=True,
    )
    assert re.findall(r"\d:\w+ +\d:(\w+)", done.stdout) == ours["predicted"].tolist()
    loaded, days = wg.GudelClassifier.load(model), pd.date_range("2020-01-01", periods=30)
    features = pd.DataFrame({"day": days, "x": np.arange(1, 31) % 3})
    assert loaded.classes_.tolist() == ["no", "yes"]
    assert loaded.predict(features).tolist() == ours["predicted"].tolist()
    np.testing.assert_allclose(loaded.predict_proba(features), ours[["p_no", "p_yes"]])


@pytest.mark.slow
def test_the_estimate_of_the_best_member_is_on_its_own_left_out_rows(plants, tmp_path):
    said = succeeding("fit", plants, "-W", "J48", "--weighting", "best", "-o", tmp_path / "a.model")
    assert 20 < int(re.search(r"on the (\d+) rows of 90", said)[1]) < 46  # About 90 / e.


@pytest.mark.slow
def test_the_model_remembers_what_means_missing(plants, tmp_path):
    frame, model = pd.DataFrame(rows_of(plants)), tmp_path / "a.model"
    frame.fillna(-999).to_csv(tmp_path / "coded.csv", index=False)
    succeeding("fit", tmp_path / "coded.csv", "--missing=-999", "-I", 4, "-o", model)
    expected = predicted(model, plants)
    pd.testing.assert_frame_equal(predicted(model, tmp_path / "coded.csv"), expected)
    shares = wg.GudelClassifier.load(model).predict_proba(frame.fillna(-999).drop(columns="kind"))
    np.testing.assert_allclose(shares, expected.iloc[:, 2:])


@pytest.mark.slow
def test_new_texts_need_no_other_column(tmp_path):
    model, new = tmp_path / "a.model", tmp_path / "new.csv"
    texts = [f"win a prize of {n},spam\nsee you at {n},ham\n" for n in range(20)]
    (tmp_path / "texts.csv").write_text("message,kind\n" + "".join(texts))
    words = "weka.filters.unsupervised.attribute.StringToWordVector"
    learner = f"FilteredClassifier -F {words} -W NaiveBayesMultinomial"
    succeeding("fit", tmp_path / "texts.csv", "-W", learner, "-I", 5, "-o", model)
    new.write_text('message\nprize prize\n"see, you"\nwell, see you\nwin\n')
    assert predicted(model, new)["predicted"].tolist() == ["spam", "ham", "ham", "spam"]


@pytest.mark.slow
def test_predict_takes_any_model_that_weka_saved(plants, new, tmp_path):
    model = tmp_path / "tree.model"
    weka("weka.classifiers.trees.J48", "-t", plants, "-no-cv", "-d", model)
    assert predicted(model, new)["predicted"].tolist() == wekas_labels(model, new)
    with pytest.raises(InputError, match="neither a GudelStack for classes nor a GudelBagging"):
        wg.GudelClassifier.load(model)


@pytest.mark.slow
def test_a_saved_stack_can_be_decomposed(fitted, new):
    rows = succeeding(
        "decompose", "--model", fitted / "plants.model", "-T", new, "--format", "json"
    )
    assert {row["members"] for row in json.loads(rows)} == {6 * 5 + 2 * 6}


@pytest.mark.parametrize(
    "labels", [[3, 10, -1], ["3", "10", "a"], [0.0, 2.0, 1.0], [True, False, True]]
)
def test_an_estimator_comes_back_as_it_was_saved(plants, tmp_path, labels):
    frame = pd.DataFrame(rows_of(plants))
    X, y = frame[["height", "width"]].to_numpy(), np.array(labels * 30)
    costs = 1 - np.eye(len(set(labels)))
    costs[0, 1] = 4
    recipe = {"learner": ["J48 -M 3", "NaiveBayes"], "members": 4, "scheme": "stacked"}
    model = wg.GudelClassifier(**recipe, cost_matrix=costs, n_jobs=2).fit(X, y)
    model.save(tmp_path / "a.model")
    loaded = wg.GudelClassifier.load(tmp_path / "a.model")
    assert loaded.classes_.tolist() == model.classes_.tolist()
    assert (loaded.trust_ == model.trust_).all()
    for other in (loaded, type(loaded)(**loaded.get_params()).fit(X, y)):
        assert other.predict(X).tolist() == model.predict(X).tolist()
        assert (other.predict_proba(X) == model.predict_proba(X)).all()


@pytest.mark.slow
@pytest.mark.full_pool
def test_the_estimator_and_the_command_fit_the_same_model(plants, new, tmp_path):
    gudel_process("fit", plants, "-I", 5, "-o", tmp_path / "a.model")
    frame, command = pd.DataFrame(rows_of(plants)), wg.GudelClassifier.load(tmp_path / "a.model")
    again = type(command)(**command.get_params()).fit(frame.drop(columns="kind"), frame["kind"])
    features = pd.DataFrame(rows_of(new)).drop(columns="kind")
    assert (again.predict_proba(features) == command.predict_proba(features)).all()


@pytest.mark.slow
def test_a_model_loads_in_a_jvm_that_the_wrapper_started(fitted):
    source = """
import sys, weka.core.jvm, weka_gudel as wg
weka.core.jvm.start()
model = wg.GudelClassifier.load(sys.argv[1])
model.save(sys.argv[1] + "2")
print(len(model.trust_))"""
    assert python(source, fitted / "plants.model").stdout.splitlines()[-1] == "8"


def test_what_weka_could_not_run_is_not_saved(plants, tmp_path):
    frame = pd.DataFrame(rows_of(plants))
    X, y = frame.drop(columns="kind"), frame["kind"]
    for recipe, cause in (
        ({"scheme": lambda proba, weights: proba.sum(axis=0)}, "cannot hold your function"),
        (
            {"learner": ["J48", "NaiveBayes"]},
            "several learners, since it joins them only in a stack",
        ),
    ):
        with pytest.raises(InputError, match=cause):
            wg.GudelClassifier(**recipe).fit(X, y).save(tmp_path / "a.model")
    with pytest.raises(InputError, match="Fit it again"):
        wg.GudelClassifier().fit(X, y).set_params(scheme="stacked").predict(X)
    assert not (tmp_path / "a.model").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("fit plants.arff -o link.arff", "which this command reads"),
        ("fit plants.arff -o .", "names the folder"),
        ("fit plants.arff -o plants.arff/a.model", "cannot be written"),
        ("fit few.arff -o plants.model", "out-of-bag rows"),
        (
            "fit plants.arff -o plants.model --weighting pruned",
            "--weighting pruned is for one learner",
        ),
        ("fit plants.arff -o plants.model -W J48 --scheme stacked --weighting oob", "be uniform"),
        ("fit plants.arff -o plants.model -W sklearn:GaussianNB", "one of Weka's"),
        ("predict plants.arff plants.arff", "it is not a model file"),
        ("predict cut.model plants.arff", "cut.model cannot be read as a Weka model"),
        ("predict plants.model short.csv -o answers.csv", "has no column 'width'"),
        ("predict plants.model plants.arff -o plants.model", "which this command reads"),
        ("predict plants.model plants.arff --keep hight", "Did you mean 'height'"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(fitted, tmp_path, command, cause):
    content = (fitted / "plants.model").read_bytes()
    (tmp_path / "plants.model").write_bytes(content)
    (tmp_path / "cut.model").write_bytes(content[: len(content) // 2])
    (tmp_path / "link.arff").symlink_to(write_plants(tmp_path / "plants.arff"))
    write_plants(tmp_path / "few.arff", rows=9)
    (tmp_path / "short.csv").write_text("height,site\n5,sun\n6,shade\n")
    before = snapshot(tmp_path)
    done = gudel(*command.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("gudel: error")) == (2, "", 1)
    assert cause in done.stderr
    assert snapshot(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize("command", ["fit", "predict"])
def test_the_help_says_that_loading_runs_code(command):
    assert "Loading a model runs its code" in succeeding(command, "--help")
