"""No command destroys a file that it did not write."""

import json
import os
import shutil
import stat
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest

from tests.helpers import GUDEL, ROOT, gudel, rows_of, snapshot
from weka_gudel import shell
from weka_gudel.report.text import command_lines

FIT = "fit", "tests.csv", "-W", "J48", "-I", 3
PREDICT = "predict", "m.model", "tests.csv"
STUDY = "run", "tests.csv", "-W", "J48", "-I", 2, "-x", 2, "--schemes", "democratic", "-o", "paper"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tests.csv").write_text("dose,result\n" + "1,-ve\n9,+ve\n" * 15)
    assert gudel(*FIT, "-o", "m.model").returncode == 0
    return tmp_path


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ((*FIT, "-o"), "holdout.csv"),
        ((*FIT, "-o"), "a.model.gz"),
        *(
            ((*PREDICT, "-o"), f"a.{end}")
            for end in ("csv", "tsv", "json", "arff", "parquet", "csv.gz")
        ),
        ((*PREDICT, "--format", "table", "--keep", "dose", "--coverage", 0.5, "-o"), "a.txt"),
        (("package", "-o"), "a.zip"),
        *((("explain", *PREDICT[1:], "--figure"), f"a.{end}") for end in ("svg", "pdf")),
    ],
)
def test_only_our_own_kind_of_file_is_replaced(command, name, folder):
    (folder / name).write_text(mine := "row,predicted,checked\n1,a,yes\n")
    done = gudel(*command, name)
    assert (done.returncode, "--overwrite" in done.stderr) == (2, True)
    assert (folder / name).read_text() == mine
    assert gudel(*command, name, "--overwrite").returncode == 0
    assert (folder / name).read_bytes() != mine.encode()
    assert gudel(*command, name).returncode == 0
    (folder / name).write_text("")
    assert gudel(*command, name).returncode == 0


def test_a_model_and_answers_do_not_replace_each_other(folder):
    gudel(*PREDICT, "-o", "answers.csv")
    shutil.copy("m.model", "other.model")
    shutil.copy(ROOT / "tests/released/2/forest.model", "wekas.model")
    before = snapshot(folder)
    for command, name in ((FIT, "answers.csv"), (PREDICT, "other.model"), (FIT, "wekas.model")):
        assert gudel(*command, "-o", name).returncode == 2
    assert snapshot(folder) == before


def test_the_ending_chooses_a_format_that_holds_labels_exactly(folder):
    for name in ("a.json", "a.arff", "a.parquet", "a.csv"):
        assert gudel(*PREDICT, "-o", name).returncode == 0
    for rows in (
        json.loads((folder / "a.json").read_text()),
        rows_of(folder / "a.arff"),
        pd.read_parquet("a.parquet").to_dict("records"),
    ):
        assert [row["predicted"] for row in rows[:2]] == ["-ve", "+ve"]
    assert pd.read_csv("a.csv")["predicted"][1] == "'+ve"


def test_a_file_keeps_its_mode_and_a_link_its_target(folder):
    (folder / "m.model").chmod(0o600)
    (folder / "latest").symlink_to("m.model")
    before = (folder / "m.model").read_bytes()
    assert gudel(*FIT, "--bag-seed", 7, "-o", "latest").returncode == 0
    assert (folder / "latest").is_symlink()
    assert (folder / "m.model").read_bytes() != before
    assert stat.S_IMODE((folder / "m.model").stat().st_mode) == 0o600


def test_a_pipe_is_written_into(folder):
    os.mkfifo("pipe")
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit((folder / "pipe").read_text)
        assert gudel(*PREDICT, "-o", "pipe").returncode == 0
        assert received.result() == gudel(*PREDICT).stdout
    assert (folder / "pipe").is_fifo()


@pytest.mark.slow
def test_standard_output_gets_the_model_alone_and_keeps_what_it_had(folder):
    (folder / "log").write_bytes(b"earlier\n")
    with (folder / "log").open("ab") as log:
        subprocess.run([*GUDEL, *map(str, FIT), "-o", "/dev/stdout"], stdout=log, check=True)
    assert (folder / "log").read_bytes() == b"earlier\n" + (folder / "m.model").read_bytes()


@pytest.mark.slow
def test_a_study_removes_and_replaces_only_what_it_wrote(folder):
    figures = folder / "paper/figures"
    figures.mkdir(parents=True)
    names = "ranking.pdf", "sweep.svg", "2024-my-decomposition.pdf", "candidates.svg"
    for name in names:
        (figures / name).write_text("mine")
    assert "candidates.svg is not a file that we wrote" in gudel(*STUDY).stderr
    ours = {path.name for path in figures.iterdir()} - set(names)
    edited = figures / max(ours)
    edited.write_bytes(edited.read_bytes() + b"<!-- mine -->")
    (folder / "paper/results.arff").write_text("@relation mine\n")
    shutil.copy(figures / "candidates.pdf", figures / "final.pdf")
    assert gudel(*STUDY, "--no-report").returncode == 0
    assert {path.name for path in figures.iterdir()} == {*names, edited.name, "final.pdf"}
    assert all((figures / name).read_text() == "mine" for name in names)
    assert (folder / "paper/results.arff").read_text() == "@relation mine\n"
    (folder / "paper/report.html").write_text("mine")
    assert gudel(*STUDY, "--no-report").returncode == 0
    assert (folder / "paper/report.html").read_text() == "mine"


@pytest.mark.usefixtures("empty_figures")
def test_the_report_names_no_folder_of_the_machine(folder):
    (folder / "stop.txt").write_text("the\n")
    words = f'StringToWordVector -stopwords-handler "WordsFromFile -stopwords {folder}/stop.txt"'
    data = folder / "tests.csv"
    flags = "-T", data, "-W", "J48", "-I", 2, "--filter", words, "-o", folder / "paper"
    assert gudel("run", data, *flags).returncode == 0
    page = (folder / "paper/report.html").read_text()
    assert "gudel run tests.csv --test tests.csv" in page
    assert "stop.txt" in page
    assert folder.name not in page


def test_a_pattern_is_expanded_where_no_shell_did(folder):
    shutil.copy("tests.csv", "tests[2].csv")
    done = gudel("run", "te*.csv", "-W", "J48", "-I", 2, "-x", 2, "--format", "json")
    assert {row["dataset"] for row in json.loads(done.stdout)} == {"tests", "tests[2]"}


def test_commands_are_quoted_for_windows(monkeypatch):
    monkeypatch.setattr(shell, "IS_WINDOWS", True)
    words = ["gudel", r"C:\data\a.csv", "J48 -C 0.1", 'F "x y"', "a,b", "my dir\\", "a&b", ""]
    command = r'gudel C:\data\a.csv "J48 -C 0.1" "F \"x y\"" "a,b" "my dir\\" "a&b" ""'
    assert shell.join(words) == command
    assert command_lines(command * 3) == [f"  {command * 3}"]


def test_answers_with_a_column_of_the_users_are_kept(folder):
    (folder / "a.csv").write_text("row,note,predicted\n1,checked,-ve\n")
    assert gudel(*PREDICT, "-o", "a.csv").returncode == 2


@pytest.mark.usefixtures("empty_figures")
def test_figures_are_renewed_after_the_page_was_moved(folder):
    gudel(*STUDY)
    (folder / "paper/report.html").rename("sent.html")
    assert gudel(*STUDY, "--no-report").returncode == 0
    assert not list((folder / "paper/figures").iterdir())


@pytest.mark.usefixtures("empty_figures")
def test_the_report_keeps_a_formula_and_hides_a_relative_folder(folder):
    formula = 'MathExpression -E "A / 2 / 3"'
    gudel("run", f"../{folder.name}/tests.csv", *STUDY[2:], "--filter", formula)
    page = (folder / "paper/report.html").read_text()
    assert ("A / 2 / 3" in page, folder.name in page) == (True, False)
