"""A learner from a Weka package, which we cannot know to behave."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import weka_gudel as wg
from tests.benchmark.test_out_of_bag import trust_in_ibk, weak_signal
from tests.helpers import execute, gudel, gudel_json, incorrect_in, only, program, rows_of, weka
from tests.model import tables
from weka_gudel.learners.weka.jars import weka_jars

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    home = tmp_path_factory.mktemp("weka-home")
    (folder := home / "packages/lottery").mkdir(parents=True)
    (weka_jar,) = (jar for jar in weka_jars() if jar.name == "weka.jar")
    sources = Path(__file__).parent.glob("*.java")
    done = execute(program("javac"), "-cp", weka_jar, "-d", home / "classes", *sources)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(folder / "lottery.jar", "w") as jar:
        for path in (home / "classes").rglob("*.class"):
            jar.write(path, path.relative_to(home / "classes"))
    shutil.rmtree(home / "classes")
    (folder / "Description.props").write_text("PackageName=lottery\nVersion=1.0.0\n")
    return {"WEKA_HOME": home}


@pytest.mark.parametrize("learner", ["Lottery", "weka.classifiers.meta.Vote -B Lottery"])
def test_on_any_number_of_threads_it_gives_wekas_count(env, plants, learner):
    name, *options = learner.split()
    bagging = ".Bagging", "-t", plants, "-x", 3, "-I", 5, "-W", name, "--", *options
    expected = incorrect_in(weka("weka.Run", *bagging, env=env).stdout)
    flags = "-W", learner, "-x", 3, "-I", 5, "-j", 4, "--ties", "first"
    summary = pd.DataFrame(gudel_json("run", plants, *flags, env=env))
    found = only(summary, scheme="probabilistic", weighting="uniform")
    assert 90 * found.loss == pytest.approx(expected)


def test_a_rotation_forest_is_opened_with_each_members_own_rotation(env, plants):
    flags = "--ensemble", "RotationForest", "-x", 3, "--ties", "first", "--weightings", "uniform"
    summary = pd.DataFrame(gudel_json("run", plants, *flags, "--metrics", "brier", env=env))
    own, found = (only(summary, scheme=name) for name in ("baseline", "probabilistic"))
    assert (found.members, found.loss, found.brier) == (10, own.loss, pytest.approx(own.brier))
    assert found.diversity > 0


def test_answers_that_do_not_sum_to_one_are_named_and_kept(env, plants, tmp_path):
    flags = "-W", "Lottery", "-x", 2, "-I", 2, "--keep-members", "-o", tmp_path
    said = gudel("run", plants, *flags, env=env).stderr
    assert (
        len(re.findall(r"Bagging of Lottery: member 1's answer to row \d+ sums to 0\.", said)) == 1
    )
    results = wg.load_results(tmp_path)
    folds = results.folds.query("scheme == 'quadratic' and weighting == 'uniform'")
    again = [wg.decompose(f, scheme="quadratic").loss for f in results.members("plants", "Lottery")]
    assert again == folds["loss"].tolist()


def test_an_answer_that_is_no_number_fails_its_fold_by_name(env, plants):
    done = gudel("run", plants, "-W", "Lottery -num-decimal-places 0", "-x", 2, env=env)
    assert (done.returncode, "Member 1 answers row" in done.stderr) == (1, True), done.stderr


RULE = """package org.example;
import weka.core.*;
public class Rule extends weka.classifiers.AbstractClassifier {
  private Helper helper;
  private Object extra;
  private Object cache = new java.util.concurrent.ConcurrentHashMap<String, Double>();
  public void buildClassifier(Instances data) {
    helper = new Helper();
    extra = getDebug() ? new Stranger() : null;
  }
  public double classifyInstance(Instance row) { return helper.answer(row.value(0)); }
}
class Helper implements java.io.Serializable { double answer(double height) { return %s; } }
class Stranger implements java.io.Serializable {}
"""


def install_rule(home, answer):
    (folder := home / "packages/rule").mkdir(parents=True, exist_ok=True)
    (source := home / "Rule.java").write_text(RULE % answer)
    (weka_jar,) = (jar for jar in weka_jars() if jar.name == "weka.jar")
    done = execute(program("javac"), "-cp", weka_jar, "-d", home / "classes", source)
    assert done.returncode == 0, done.stderr
    shutil.move(shutil.make_archive(home / "rule", "zip", home / "classes"), folder / "rule.jar")
    (folder / "Description.props").write_text("PackageName=rule\nVersion=1.0.0\n")
    return {"WEKA_HOME": home}


def test_a_rebuilt_learner_is_trained_again(plants, tmp_path):
    words = "run", plants, "-W", "org.example.Rule", "-x", 2, "-I", 2, "-o", tmp_path / "out"
    rows = rows_of(plants)
    by_height = np.mean([row["kind"] != ("reed" if row["height"] > 6 else "fern") for row in rows])
    for answer, error in (("0", 2 / 3), ("height > 6 ? 2 : 0", by_height)):
        found = gudel_json(*words, "--keep-members", env=install_rule(tmp_path, answer))
        assert [row["loss"] for row in found] == pytest.approx([error] * len(found))
    assert "holds 4 of 4" in gudel(*words, env=install_rule(tmp_path, answer)).stderr


def test_results_that_a_rebuilt_learner_outdates_are_named_with_their_command(plants, tmp_path):
    other = shutil.copy(plants, tmp_path / "others.arff")
    flags = "-W", "org.example.Rule", "-x", 2, "-I", 2, "-o", tmp_path / "out", "--no-report"
    gudel("run", other, *flags, env=install_rule(tmp_path, "0"))
    said = gudel("run", plants, *flags, env=install_rule(tmp_path, "1")).stderr
    assert f"lacks results on 'others'. This trains what is missing: gudel run {other}" in said


def test_a_packages_learner_loads_with_the_classes_that_it_declares(plants, tmp_path):
    env, model = install_rule(tmp_path, "0"), tmp_path / "m.model"
    for flag, said in (("", ""), ("-output-debug-info", "org.example.Stranger")):
        gudel("fit", plants, "--baseline", f"org.example.Rule {flag}", "-o", model, env=env)
        done = gudel("predict", model, plants, env=env)
        assert (done.returncode, said in done.stderr) == (2 * bool(said), True), done.stderr


def test_no_row_judges_a_member_that_saw_a_row_made_from_it(env, tmp_path):
    data = tables.saved(*weak_signal(300, 1), tmp_path / "data.csv")
    flags = "-W", "IBk", "-W", "NaiveBayes", "-x", 2, "--stack", "-o", tmp_path / "out"
    gudel_json(
        "run", data, "--filter", "weka.filters.supervised.instance.Midpoints", *flags, env=env
    )
    assert trust_in_ibk(wg.load_results(tmp_path / "out")) < 0.4
