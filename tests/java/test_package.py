"""The zip, installed into an empty WEKA_HOME and used with no Python in the process."""

import re

import pytest

import weka_gudel as wg
from tests.helpers import (
    SCHEMES,
    gudel,
    gudel_json,
    incorrect_in,
    only,
    rows_of,
    weka,
    write_plants,
)

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("no_report")]
OURS, STOCK = "weka.classifiers.meta.GudelBagging", "weka.classifiers.meta.Bagging"
STACK = "weka.classifiers.meta.GudelStack"
TERMS = [
    *("member_loss", "diversity", "diversity_when_right", "diversity_when_wrong"),
    *("good_diversity", "bad_diversity"),
]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Runs a class of Weka's where the package is installed."""
    folder = tmp_path_factory.mktemp("package")
    written = gudel("package", "-o", folder / "our package.zip", env={"PATH": ""})
    assert f"-install-package '{folder}/our package.zip'" in written.stdout
    env = {"WEKA_HOME": folder / "home"}
    install = "-offline", "-install-package", folder / "our package.zip"
    weka("weka.core.WekaPackageManager", *install, env=env)
    # The package manager exits with 0 even if it fails.
    assert (folder / "home/packages/gudel/gudel.jar").is_file()
    return lambda *words: weka(*words, env=env)


def test_weka_run_finds_it_and_prints_the_decomposition(installed, plants):
    printed = installed(
        "weka.Run", ".GudelBagging", "-scheme", "democratic", "-t", plants, "-W", "J48"
    ).stdout
    summary = wg.run(plants, learners="J48", ties="first").summary
    ours = only(summary, scheme="democratic", weighting="uniform")
    assert incorrect_in(printed) == pytest.approx(90 * ours.loss)
    captions = "Member loss|Diversity|Diversity when \\w+ \\(D_.\\)|Good diversity|Bad diversity"
    shown = re.findall(f"^(?:{captions}) +([\\d.]+)", printed, re.MULTILINE)[-6:]
    assert list(map(float, shown)) == pytest.approx(ours[TERMS].tolist(), abs=5.1e-5)


@pytest.mark.parametrize("scheme", SCHEMES[1:3])
def test_the_experimenter_gains_columns_that_equal_ours(installed, tmp_path, scheme):
    data = write_plants(tmp_path / "plants.arff", weights=True, unlabelled=True)
    wg.run(data, learners="J48", ties="first", weightings="oob", schemes=scheme, out=tmp_path)
    ours = [row for row in rows_of(tmp_path / "results.arff") if row["Key_Scheme"] == OURS]
    done = installed(
        *("weka.experiment.Experiment", "-r", "-L", 1, "-U", 1, "-T", data),
        *("-D", f"weka.experiment.InstancesResultListener -O {tmp_path / 'wekas.arff'}"),
        *("-P", "weka.experiment.CrossValidationResultProducer", "--"),
        *("-W", "weka.experiment.ClassifierSplitEvaluator", "--"),
        *("-W", OURS, "--", *ours[0]["Key_Scheme_options"].split()),
    )
    wekas = rows_of(tmp_path / "wekas.arff")
    assert len(wekas) == 10, done.stderr
    columns = ["Key_Scheme_options", "Number_incorrect", *map(str.capitalize, TERMS)]
    for theirs, mine in zip(wekas, ours, strict=True):
        assert [theirs[c] for c in columns] == pytest.approx([mine[c] for c in columns], abs=1e-6)


def test_a_saved_model_loads_and_predicts_the_same(installed, plants, tmp_path):
    options = "-scheme", "quadratic", "-weighting", "oob", "-ties", "random"
    test = "-T", plants, "-p", 0, "-distribution"
    fresh = installed(
        "weka.Run", OURS, *options, "-t", plants, "-d", tmp_path / "bag.model", *test
    ).stdout
    loaded = installed("weka.Run", OURS, "-l", tmp_path / "bag.model", *test).stdout
    assert fresh.count(":fern") > 30
    assert loaded == fresh


def test_weka_run_opens_a_model_of_gudel_fit(installed, plants, tmp_path):
    assert gudel("fit", plants, "-I", 5, "-o", tmp_path / "a.model").returncode == 0
    ours = gudel_json("predict", tmp_path / "a.model", plants, "--keep", "kind")
    printed = installed("weka.Run", "GudelStack", "-l", tmp_path / "a.model", "-T", plants).stdout
    assert "GudelStack: bags of 5,5,5,5,5,5,6,6" in printed
    assert incorrect_in(printed) == sum(row["predicted"] != row["kind"] for row in ours)


def check(*words):
    """Weka's checks load no packages, so they get the jar on the class path."""
    return weka(*words, with_our_jar=True).stdout


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        (OURS, "-scheme quadratic -weighting pruned -ties split -I 3"),
        (STACK, "-B weka.classifiers.lazy.IBk -B weka.classifiers.trees.J48 -I 3 -P 50 -S 2"),
    ],
)
def test_wekas_checks_of_options_and_properties_pass(name, chosen):
    options = check("weka.core.CheckOptionHandler", "-W", name, "--", *chosen.split())
    properties = check("weka.core.CheckGOE", "-W", name)
    assert re.findall(r"\.\.\.(\w+)", options) == ["yes"] * 6
    assert re.findall(r"\.\.\.(\w+)", properties) == ["yes"] * 2


@pytest.mark.parametrize(
    "command",
    [
        f"{OURS} -- -scheme aristocratic -weighting oob -W J48",
        f"{OURS} -- -weighting pruned -W J48",
        f"{STACK} -- -I 10 -B J48",
    ],
)
def test_check_classifier_finds_nothing_that_it_does_not_find_in_bagging(command):
    def findings(*classifier):
        printed = check("weka.classifiers.CheckClassifier", "-W", *classifier)
        return [line for line in printed.splitlines() if "..." in line]

    # J48, because it takes no numeric class, which GudelBagging refuses by design.
    ours = findings(*command.split())
    assert "basic predict (nominal class, nominal predictors)...yes" in ours
    found = {line for line in ours if not line.endswith("...yes")}
    assert found <= set(findings(STOCK, "--", "-W", "J48"))


def test_the_file_must_be_a_zip(tmp_path):
    done = gudel("package", "-o", tmp_path / "gudel.jar")
    assert done.returncode == 2
    assert "ends in .zip" in done.stderr
