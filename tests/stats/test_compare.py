import re

import pandas as pd
import pytest
from scipy import stats

import weka_gudel as wg
from tests.helpers import comparisons_in, gudel, gudel_json, only, rows_of, uci, weka, write_plants
from weka_gudel.errors import InputError
from weka_gudel.report.comparisons import lines_of, sheets_of
from weka_gudel.report.latex import as_latex
from weka_gudel.report.terminal import table
from weka_gudel.report.text import as_text
from weka_gudel.results.results import study_of

pytestmark = pytest.mark.slow
SETS = ["glass", "iris", "sonar", "zoo", "labor", "autos", "lymph"]
KEYS = """learner ensemble members scheme weighting ties control mean_loss mean_rank wins draws
    losses effect effect_low effect_high p p_holm friedman_p"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("compare")
    options = {"learners": "J48", "weightings": "uniform", "runs": 2, "ties": "split"}
    wg.run(map(uci, SETS), out=out, report=False, **options)
    return out


@pytest.mark.parametrize(("control", "base"), [("democratic", 1), ("aristocratic", 3), ("J48", 7)])
def test_the_marks_are_those_of_wekas_tester(folder, control, base):
    columns = "-D", 1, "-R", 2, "-F", 3, "-G", "4-6", "-c", 9, "-b", base
    printed = weka(
        "weka.experiment.PairedCorrectedTTester", "-t", folder / "results.arff", *columns
    )
    ours = wg.compare(folder, control=control, per_dataset=True).fillna({"mark": ""})
    ours = ours.query("scheme != 'baseline' and scheme != control")
    assert ours["mark"].isin(["v", "*"]).any()
    for name in SETS:
        (line,) = (line for line in printed.stdout.splitlines() if line.startswith(name))
        wekas = re.findall(r"\d+\.\d\d ?([v*]?)", line.partition("|")[2])
        marks = ours.query("dataset == @name")["mark"].tolist()
        assert marks == wekas[: len(marks)], line


def test_a_folder_and_its_arff_give_the_same_tests(folder):
    pd.testing.assert_frame_equal(wg.compare(folder / "results.arff"), wg.compare(folder))


def test_the_scale_of_instance_weights_changes_no_verdict(tmp_path, no_report):
    header, rows = re.split(r"(?i)@data\s+", uci("glass").read_text())
    heavy = [f"{row},{{20}}" for row in rows.splitlines() if row[:1].isdigit()]
    (tmp_path / "glass.arff").write_text("\n".join([header, "@data", *heavy, ""]))
    results = wg.run(tmp_path / "glass.arff", learners="J48", ties="split", out=tmp_path / "out")
    losses = results.folds.query("weighting == 'uniform'").pivot(
        index="fold", columns="scheme", values="loss"
    )
    change = losses["aristocratic"] - losses["democratic"]
    t = change.mean() / ((1 / 10 + 1 / 9) * change.var()) ** 0.5
    for source in (results, tmp_path / "out/results.arff"):
        tests = wg.compare(source, per_dataset=True)
        found = only(tests, scheme="aristocratic", weighting="uniform")
        assert (found.p, found.mark) == (pytest.approx(2 * stats.t.sf(t, 9)), "*")
    assert "Aristocratic voting is worse" in " ".join(table(study_of(results)).split())


def test_a_weighted_split_has_the_same_tests_in_its_arff(weighted_plants, tmp_path, no_report):
    wg.run(weighted_plants, learners="J48", split_percentage=66, runs=4, out=tmp_path)
    pd.testing.assert_frame_equal(
        *(wg.compare(own, per_dataset=True) for own in (tmp_path, tmp_path / "results.arff"))
    )


def test_without_our_own_columns_the_command_lines_tell_the_schemes(folder, tmp_path):
    (tmp_path / "wekas.arff").write_text(
        (folder / "results.arff").read_text().replace("Loss_function", "Other")
    )
    figures = ["scheme", *KEYS.split()[7:]]
    from_commands = wg.compare(tmp_path / "wekas.arff")
    pd.testing.assert_frame_equal(from_commands[figures], wg.compare(folder)[figures])
    assert from_commands["learner"].unique().tolist() == [
        "J48 -C 0.25 -M 2",
        "Bagging -P 100 -S 1 -num-slots 1 -I 10 -W J48 -- -C 0.25 -M 2",
    ]


def test_the_command_line(folder):
    assert all(list(row) == KEYS.split() for row in gudel_json("compare", folder))
    printed = gudel("compare", folder, "--control", "J48").stdout
    assert "Nemenyi" in printed
    assert max(map(len, printed.splitlines())) <= 80


def test_a_file_of_wekas_own_experimenter(tmp_path):
    weka(
        *("weka.experiment.Experiment", "-r", "-L", 1, "-U", 1, "-T", uci("iris")),
        *("-D", f"weka.experiment.InstancesResultListener -O {tmp_path / 'ZeroR.arff'}"),
        *("-P", "weka.experiment.CrossValidationResultProducer", "--"),
        *(
            "-W",
            "weka.experiment.ClassifierSplitEvaluator",
            "--",
            "-W",
            "weka.classifiers.rules.ZeroR",
        ),
    )
    with pytest.raises(InputError, match="nothing to compare"):
        wg.compare(tmp_path / "ZeroR.arff")
    # A second scheme, made from the first: right on every row but those of one fold.
    header, rows = (tmp_path / "ZeroR.arff").read_text().split("@data\n")
    better = rows.replace("ZeroR", "OneR").replace(",33.333333,", ",100,", 9)
    header = header.replace("rules.ZeroR}", "rules.ZeroR,weka.classifiers.rules.OneR}")
    (tmp_path / "both.arff").write_text(f"{header}@data\n{rows}{better}")
    found = only(wg.compare(tmp_path / "both.arff", per_dataset=True), learner="OneR")
    assert (found.control, found.mark) == ("ZeroR", "v")
    assert found.loss == pytest.approx(1 / 15, abs=1e-6)


def test_a_single_test_set_gets_mcnemars_test(tmp_path):
    results = wg.run(
        uci("sonar"), learners="J48", split_percentage=50, instances=True, out=tmp_path
    )
    rows = pd.DataFrame(rows_of(tmp_path / "instances.arff")).query("weighting == 'uniform'")
    wrong = rows.pivot(index="row", columns="scheme", values="loss")
    change = wrong["aristocratic"] - wrong["democratic"]
    found = only(wg.compare(results, per_dataset=True), scheme="aristocratic", weighting="uniform")
    assert found.test == "McNemar's test"
    assert found.p == pytest.approx(stats.binomtest(sum(change > 0), sum(change != 0)).pvalue)
    assert wg.compare(tmp_path / "results.arff", per_dataset=True)["p"].isna().all()


def test_too_little_evidence_gives_words_and_no_p(weighted_plants):
    results = wg.run(weighted_plants, learners="J48", members=[2, 3], split_percentage=50)
    compared = wg.compare(results)
    assert compared[["p", "p_holm", "friedman_p", "effect_low"]].isna().all(axis=None)
    assert compared["control"].iloc[-1] == "Bagging -I 2 -W J48"
    text = " ".join(as_text(map(lines_of, comparisons_in(results, None))).split())
    assert "No test fits" in text
    assert "With 1 data set there is no test across data sets" in text


def test_names_stay_text_in_latex(tmp_path):
    data = {r"a_b & $5 100% #1 {\x} ~^<": write_plants(tmp_path / "a.arff"), "[b]": "sample:iris"}
    families = comparisons_in(wg.run(data, learners="OneR", folds=2), None)
    latex = as_latex(sheet for family in families for sheet in sheets_of(family, family.names))
    assert (
        r"a\_b \& \$5 100\% \#1 \{\textbackslash{}x\} "
        r"\textasciitilde{}\textasciicircum{}\textless{} &" in latex
    )
    assert "\n{[}b{]} &" in latex
    assert latex.count(r"\toprule") - latex.count(", continued.") == 6
    assert " & probabilistic & " in latex


def test_what_cannot_be_compared(folder, plants):
    with pytest.raises(InputError, match="Did you mean 'quadratic'"):
        wg.compare(folder, control="quadric")
    with pytest.raises(InputError, match="has no column Key_Dataset"):
        wg.compare(plants)
