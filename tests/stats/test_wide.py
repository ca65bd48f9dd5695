"""compare --wide and --only, and several sources."""

import csv
import re

import pandas as pd
import pytest
from scipy.stats import rankdata

import weka_gudel as wg
from tests.helpers import (
    SCHEMES,
    execute,
    gudel,
    gudel_json,
    only,
    program,
    rows_of,
    shared,
    uci,
    weka,
    write_plants,
)

pytestmark = pytest.mark.usefixtures("no_report")
SETS = ["iris", "glass", "labor"]
ONLY = {"one J48": "C4.5 & co", "probabilistic, 10 x J48": "Bagging", "ZeroR": "k=0"}
FLAGS = [word for name, label in ONLY.items() for word in ("--only", f"{name}={label}")]
SMALL = {"schemes": "probabilistic", "weightings": "uniform", "report": False}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("wide") / "trees"
    wg.run(map(uci, SETS), learners="J48", baselines="ZeroR", ties="first", out=out, **SMALL)
    return out


def test_each_cell_is_the_summarys_loss_and_the_folds_deviation(folder):
    results, table = wg.load_results(folder), wg.compare(folder, wide=True, only=ONLY)
    table = table.set_index("dataset")
    assert table.index.tolist() == [*SETS, "mean rank", "wins", "draws", "losses"]
    assert table.columns[:3].tolist() == list(ONLY.values())
    folds, means = (
        frame.query("scheme == 'probabilistic'").groupby("dataset", sort=False)["loss"]
        for frame in (results.folds, results.summary)
    )
    assert table["Bagging"][:3].tolist() == pytest.approx(means.first().tolist())
    assert table["Bagging sd"][:3].tolist() == pytest.approx(folds.std().tolist())
    losses = table.iloc[:3, :3].astype(float)
    assert table.iloc[3, :3].tolist() == pytest.approx(rankdata(losses, axis=1).mean(axis=0))
    assert table["k=0"][4:].tolist() == [0, 0, 3]
    assert table["k=0 mark"][:2].tolist() == ["*", "*"]


def test_every_format_has_the_same_table(folder):
    table, command = wg.compare(folder, wide=True, only=ONLY), ("compare", folder, "--wide", *FLAGS)
    assert pd.DataFrame(gudel_json(*command))["Bagging"].tolist() == table["Bagging"].tolist()
    assert next(csv.reader(gudel(*command, "--format", "csv").stdout.splitlines())) == list(table)
    mean, deviation = 100 * only(table, dataset="glass")[["Bagging", "Bagging sd"]]
    assert f"[{mean:.2f} ± {deviation:.2f}]" in gudel(*command).stdout
    assert (
        rf"\textbf{{{mean:.2f} $\pm$ {deviation:.2f}}}"
        in gudel(*command, "--format", "latex").stdout
    )


def test_a_control_keeps_its_place_among_the_columns(folder):
    table = wg.compare(folder, wide=True, only=ONLY, control="k=0").set_index("dataset")
    assert table.columns[:3].tolist() == list(ONLY.values())
    assert table.loc["wins"][:2].tolist() == [3, 3]


@pytest.mark.parametrize(
    ("chosen", "cause"),
    [
        (["one J48", "Zero"], "Did you mean 'ZeroR'"),
        (["one J48", "J48"], "twice"),
        (["one J48=a", "ZeroR=a"], "another label"),
        (["one J48=dataset", "ZeroR"], "same name"),
    ],
)
def test_a_bad_choice_is_refused(folder, chosen, cause):
    with pytest.raises(wg.GudelError, match=cause):
        wg.compare(folder, wide=True, only=chosen)


def test_the_diagram_has_the_labels_at_the_width_of_a_column(folder, tmp_path):
    assert gudel("compare", folder, *FLAGS, "--diagram", tmp_path / "cd.svg").returncode == 0
    svg = (tmp_path / "cd.svg").read_text()
    assert float(re.search(r'width="([\d.]+)pt"', svg)[1]) <= 3.4 * 72
    assert min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", svg))) >= 8
    assert ">C4.5 &amp; co<" in svg


def test_folders_join_by_method_unless_their_settings_differ(folder, tmp_path):
    def beside(name, **options):
        wg.run(uci("glass"), ties="first", out=tmp_path / name, **SMALL, **options)
        return wg.compare([folder, tmp_path / name], wide=True).columns.tolist()

    assert {"one J48", "one OneR"} <= set(beside("rules", learners=["J48", "OneR"]))
    noisy = beside("noisy", learners="J48", label_noise=30)
    assert {f"one J48 in {folder}", f"one J48 in {tmp_path / 'noisy'}"} <= set(noisy)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"seed": 2}, "the seed 1 against 2"),
        ({"folds": 5}, "10 in a run against 5"),
        ({"ignore": "RI"}, "the data"),
    ],
)
def test_unlike_folds_are_refused_by_name(folder, tmp_path, options, cause):
    wg.run(uci("glass"), learners="OneR", out=tmp_path / "other", **SMALL, **options)
    with pytest.raises(
        wg.GudelError, match=f"trees and .*other have unlike folds on 'glass': {cause}"
    ):
        wg.compare([folder, tmp_path / "other"])


@pytest.mark.slow
def test_an_experimenters_file_joins_a_folder_and_has_wekas_columns(folder, tmp_path):
    experiment(tmp_path, uci("glass"), "J48")
    wekas = pd.DataFrame(rows_of(path := tmp_path / "weka.arff"))
    assert len(wekas) == 10
    for metric in (None, "Area_under_ROC", "Kappa_statistic"):
        table = wg.compare([folder, path], wide=True, metric=metric, only=["one J48", "J48 -C"])
        assert table.iloc[0, 1] == table.iloc[0, 2]
        assert table.iloc[-3:, 2].tolist() == [0, 1, 0]  # Weka's rounding makes no win or loss.
        assert table.iloc[0, 4] == pytest.approx(
            wekas[metric].std() if metric else wekas["Percent_correct"].std() / 100, abs=1e-6
        )


def test_an_experiment_on_numbers_joins_a_folder(tmp_path, plants):
    pd.DataFrame(rows_of(plants)).pipe(write_heights, data := tmp_path / "heights.arff")
    path = experiment(tmp_path, data, "REPTree", evaluator="Regression")
    results = wg.run(data, learners="REPTree", members=2)
    names = "Correlation_coefficient", "Relative_absolute_error", "Root_relative_squared_error"
    for metric in (None, *names):
        table = wg.compare(
            [results, path], wide=True, metric=metric, only=["one REPTree", "REPTree -M"]
        )
        assert table.iloc[-3:, 2].tolist() == [0, 1, 0]


def write_heights(frame, path):
    rows = frame[["width", "height"]].to_csv(header=False, index=False, na_rep="?")
    path.write_text(f"@relation heights\n@attribute w numeric\n@attribute h numeric\n@data\n{rows}")


def test_a_stratified_split_and_an_empty_file_are_refused(tmp_path):
    path = experiment(tmp_path, uci("iris"), "J48", producer=("RandomSplit", "-P", 66, "-R"))
    results = wg.run(uci("iris"), learners="J48", split_percentage=66)
    with pytest.raises(wg.GudelError, match="the Experimenter stratifies a split"):
        wg.compare([results, path])
    path.write_text(path.read_text().partition("@data")[0] + "@data\n")
    with pytest.raises(wg.GudelError, match=r"weka\.arff has no rows"):
        wg.compare([results, path])


def experiment(folder, data, tree, evaluator="Classifier", producer=("CrossValidation", "-X", 10)):
    done = weka(
        *("weka.experiment.Experiment", "-r", "-T", data, "-L", 1, "-U", 1),
        *("-D", "weka.experiment.InstancesResultListener -O weka.arff"),
        *("-P", f"weka.experiment.{producer[0]}ResultProducer", "--", *producer[1:]),
        *("-W", f"weka.experiment.{evaluator}SplitEvaluator", "--"),
        *("-W", f"weka.classifiers.trees.{tree}"),
        cwd=folder,
    )
    assert (folder / "weka.arff").exists(), done.stderr
    return folder / "weka.arff"


def test_a_papers_table_is_one_table_with_means(tmp_path):
    data = {f"data set {n}": write_plants(tmp_path / f"{n}.arff", 30, n) for n in range(35)}
    summary = wg.run(data, learners="J48", members=2, folds=2, out=tmp_path / "out").summary
    names = ["one J48", *(f"{scheme}, 2 x J48" for scheme in SCHEMES)]
    flags = [word for name in names for word in ("--only", name)]
    table = gudel("compare", tmp_path / "out", "--wide", *flags, "--format", "latex").stdout
    assert table.count(r"\begin{table}") == 1
    mean = 100 * summary.query("learner == 'J48' and scheme == 'baseline'")["loss"].mean()
    assert f"\nmean & {mean:.2f} & " in table
    assert_fits_a4([table], tmp_path)


@pytest.mark.slow
def test_every_table_fits_a4(tmp_path, plants):
    long = "weka.classifiers.trees.RandomTree -K 0 -M 1.0 -V 0.001 -S 1 -depth 4 -batch-size 100"
    names = ["WWW_measurements_" * 6, "a & b", *(f"plants {n}" for n in range(4))]
    data = {name: {"source": plants, "missing": f"{5 + n / 10}"} for n, name in enumerate(names)}
    metrics = "roc_auc,log_loss,f1,mcc,kappa,balanced_accuracy,average_precision,brier"
    run = {
        "learners": [long, "J48"],
        "members": "2,3",
        "folds": 2,
        "stack": True,
        "metrics": metrics,
    }
    wg.run(data, out=tmp_path / "out", **run)
    commands = [("score", tmp_path / "out")]
    for source in (tmp_path / "out", shared("reference/benavoli.arff")):
        commands += [("compare", source, *flags) for flags in ([], ["--wide"], ["--all"])]
    tables = [gudel(*command, "--format", "latex").stdout for command in commands]
    assert all(tables)
    assert_fits_a4(tables, tmp_path)


def assert_fits_a4(tables, folder):
    body = "\n\\clearpage\n".join(tables)
    start = r"\documentclass[a4paper]{article}\usepackage{booktabs}"
    # A table may reach into the margins, and LaTeX is to say if it leaves less than 2 cm of them.
    start += r"\renewcommand{\makebox}[2][]{\hbox to 0pt{\hss\hbox to 17cm{\hfil#2\hfil}\hss}}"
    start += r"\begin{document}"
    (folder / "all.tex").write_text(f"{start}\n{body}\n\\end{{document}}", "utf-8")
    done = execute(program("pdflatex"), "-halt-on-error", "-no-shell-escape", "all", cwd=folder)
    assert done.returncode == 0, done.stdout[-2000:]
    assert not re.findall("(?:Overfull|Float too large).*", done.stdout)


def test_no_heading_breaks_a_word(folder):
    assert "probabilistic," in gudel("compare", folder, "--wide").stdout


def test_a_mean_has_one_name_everywhere(tmp_path):
    results = wg.run(uci("iris"), learners="J48", loss_function="brier", folds=2, out=tmp_path)
    assert "mean, 10 x J48" in wg.compare([results, tmp_path], wide=True).columns
    assert wg.compare(results, only=["mean, 10 x J48", "one J48"])["members"][0] == 10
    with pytest.raises(wg.GudelError, match="Did you mean 'mean, 10 x J48'"):
        wg.compare(results, only=["combined, 10 x J48", "one J48"])
