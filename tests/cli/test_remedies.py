"""A remedy is in the caller's own words, and following it works."""

import re
import shlex
import shutil

import pandas as pd
import pytest

import weka_gudel as wg
from scripts import reference
from tests.helpers import ROOT, gudel, shared
from weka_gudel.benchmark.commands import commands_of
from weka_gudel.callers import Option
from weka_gudel.results.results import study_of

pytestmark = pytest.mark.usefixtures("no_report")
SMALL = "-W", "J48", "-I", 3, "-x", 2


def follow(command, cwd):
    done = gudel(*shlex.split(command.replace("\\\n", ""))[1:], cwd=cwd)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (shared("predict-inputs/subjects.csv").read_text(), "looks like the id of"),
        ("x,y\n1,0.5\n2,1.5\n", "--nominal, or predict numbers with --loss-function squared."),
    ],
)
def test_fit_advises_only_flags_that_it_has(tmp_path, data, cause):
    (tmp_path / "data.csv").write_text(data)
    said = gudel("fit", "data.csv", "-W", "J48", "-o", "m.model", cwd=tmp_path).stderr
    assert cause in said
    assert set(re.findall(r"--[a-z-]+", said)) <= set(
        re.findall(r"--[a-z-]+", gudel("fit", "-h").stdout)
    )


def test_python_is_told_keywords_that_work(tmp_path):
    (path := tmp_path / "data.csv").write_text(
        "my --age,x,y\n" + "1,2,a\n3,4,b\n" * 9 + "old,2,a\n"
    )
    with pytest.raises(wg.GudelError) as caught:
        wg.run(path)
    assert str(caught.value).endswith(
        "column 'my --age': 'old' stands in a column of numbers. Correct it, list it in "
        "`missing`, or take the column as labels with `nominal`. "
        "ignore='my --age' leaves the column out."
    )
    with pytest.raises(wg.GudelError, match="Give folds=19 or fewer"):
        wg.run(path, ignore="my --age", folds=20)
    assert len(wg.run(path, ignore="my --age", folds=19, learners="ZeroR", members=1).summary)


def test_the_estimator_names_its_own_parameters():
    with pytest.raises(wg.GudelError, match=r"^`random_state` must be a whole number"):
        wg.GudelClassifier(random_state=2**40).fit([[0], [1]], [0, 1])
    with pytest.raises(wg.GudelError, match=r"all dates\. Correct it\.$"):
        wg.GudelClassifier().fit(pd.DataFrame({"x": [1, "a", 2]}), [0, 1, 0])


def test_the_commands_of_a_bag_beside_an_ensemble_run(tmp_path, plants):
    options = {"ensembles": "AdaBoostM1", "learners": "J48", "members": 3, "folds": 2}
    results = wg.run(plants, **options)
    for command in commands_of(study_of(results).manifest, "again"):
        follow(command, tmp_path)
    pd.testing.assert_frame_equal(wg.load_results(tmp_path / "again").summary, results.summary)


@pytest.mark.parametrize(("flag", "folder"), [("--keep-members", "old-again"), ("--curves", "old")])
def test_inspects_remedy_brings_lost_fits_back(tmp_path, plants, flag, folder):
    def members_in(folder):
        return gudel("inspect", tmp_path / folder, "--show", "members")

    gudel("run", plants, *SMALL, "--fit-budget", 0, flag, "-o", tmp_path / "old")
    shutil.rmtree(tmp_path / "old" / "fits", ignore_errors=True)
    said = members_in("old").stderr
    follow(said[said.index("gudel run") :], tmp_path)
    assert members_in(folder).returncode == 0


def test_with_a_folder_the_next_step_names_it(tmp_path):
    said = gudel(
        "run", "sample:iris", "sample:wine", *SMALL, "-o", "my results", cwd=tmp_path
    ).stdout
    assert "-o DIR" not in said
    follow(said[said.index("gudel compare") :].partition("\n")[0], tmp_path)


def test_a_files_name_is_not_taken_for_an_option():
    with pytest.raises(wg.GudelError, match=r"^my --seed 2\.csv: no such file"):
        wg.run("my --seed 2.csv")


def test_an_error_holds_its_remedies():
    with pytest.raises(wg.GudelError) as caught:
        wg.run(pd.DataFrame({"x": [1.5, 2, 3], "y": [1, 1, 1]}), loss_function="squared")
    assert caught.value.cause.endswith("so there is nothing to learn.")
    assert [remedy.option.name for remedy in caught.value.remedies] == ["class_"]


def test_each_option_that_a_message_names_is_a_flag_of_some_command():
    commands = reference.commands().values()
    flags = {flag for command in commands for own in command.params for flag in own.opts}
    sources = (path.read_text() for path in (ROOT / "weka_gudel").rglob("*.py"))
    names = {name for text in sources for name in re.findall(r"""Option\(["'](\w+)""", text)}
    assert len(names) > 30
    assert {Option(name).flag for name in names} <= flags
