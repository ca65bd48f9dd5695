"""gudel score and results.score: new questions, with no Java and no data."""

import shlex

import pytest

import weka_gudel as wg
from tests.helpers import assert_same, gudel, gudel_json, python, rows_of, snapshot
from weka_gudel.errors import InputError

pytestmark = pytest.mark.usefixtures("no_report")
NO_JAVA = {"GUDEL_JAVA_HOME": "nowhere"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "question"),
    [
        ({}, {"schemes": "median,product", "ties": "split,first", "basis": "beliefs"}),
        ({}, {"weightings": "oob,best", "members": "2,5", "curves": True}),
        (
            {"filters": "unsupervised.attribute.Discretize -B 4"},
            {"weightings": "oob", "members": 4},
        ),
        ({"cost_matrix": "[0 1 2; 1 0 1; 2 1 0]"}, {"schemes": "minimum"}),
        ({"loss_function": "log"}, {"weightings": "best"}),
        ({"loss_function": "squared", "class_": 1}, {"members": 3, "curves": True}),
        ({"ensembles": "AdaBoostM1"}, {"schemes": "median", "ties": "probability"}),
        ({"learners": "J48", "schemes": "confidence"}, {"ties": "split", "members": 2}),
    ],
    ids=str,
)
def test_scoring_equals_running(weighted_plants, tmp_path, study, question):
    study = study | {"folds": 3, "runs": 2}
    wg.run(weighted_plants, out=tmp_path / "out", **study)
    expected = wg.run(weighted_plants, out=tmp_path / "fresh", **study | question)
    weighted_plants.unlink()
    before = snapshot(tmp_path / "out")
    assert_same(wg.load_results(tmp_path / "out").score(**question).folds, expected.folds)
    assert snapshot(tmp_path / "out") == before


@pytest.mark.slow
def test_the_command_prints_what_run_would_and_adds_to_the_folder(plants, tmp_path):
    out, fresh = tmp_path / "out", tmp_path / "fresh"
    study = "-x", 2, "-W", "J48 -C 0.1", "--filter", "Normalize", "--instances"
    wg.run(plants, folds=2, learners="J48 -C 0.1", filters="Normalize", instances=True, out=out)
    everything = "democratic,probabilistic,aristocratic,quadratic,exponential,median"
    expected = gudel("run", plants, *study[:-1], "--schemes", "median", "--basis", "beliefs").stdout
    gudel_json("run", plants, *study, "--schemes", everything, "--basis", "beliefs", "-o", fresh)
    plants.unlink()
    done = gudel("score", out, "--schemes", "median", "--basis", "beliefs", env=NO_JAVA)
    assert (done.returncode, done.stderr, done.stdout) == (0, "", expected)
    for name in ("results.arff", "summary.arff"):
        assert (out / name).read_text() == (fresh / name).read_text()
    bases = {row["scheme"]: row["basis"] for row in rows_of(out / "instances.arff")}
    assert (bases["median"], bases["democratic"]) == ("beliefs", "votes")
    gudel_json("score", out, "--report", env=NO_JAVA)
    assert (out / "instances.arff").read_text() == (fresh / "instances.arff").read_text()
    assert "median" in (out / "report.html").read_text()


@pytest.mark.slow
def test_in_python_it_starts_no_java(plants, tmp_path):
    wg.run(plants, folds=2, out=tmp_path)
    python(
        "import sys, jpype, weka_gudel as wg; r = wg.load_results(sys.argv[1]);"
        "assert len(r.score(schemes='median', curves=True).curves) == 60;"
        "assert not jpype.isJVMStarted()",
        tmp_path,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "flags", "lack"),
    [
        ({}, "-I 12", "the fit has 10 members, not 12"),
        ({}, "--schemes confidence", "the fit lacks the leaf counts"),
        ({"weightings": "uniform"}, "--weightings oob", "the fit lacks the members' accuracy"),
        ({"fit_budget": 0}, "--ties first", "no fit was kept"),
    ],
    ids=str,
)
def test_what_a_fit_lacks_is_refused_with_the_command_that_trains_it(
    plants, tmp_path, study, flags, lack
):
    out = tmp_path / "it's out"
    wg.run(plants, learners="J48", folds=2, out=out, **study)
    before = snapshot(out)
    done = gudel("score", out, *flags.split())
    assert (done.returncode, done.stdout, snapshot(out)) == (2, "", before)
    assert f"plants, Bagging of J48: {lack}" in done.stderr
    _, *command = shlex.split(done.stderr.partition("This trains what is missing: ")[2])
    rows, scored = gudel_json(*command), gudel_json("score", out, *flags.split(), java=False)
    assert len(rows) > 2
    assert all(row in scored for row in rows)


def test_results_in_memory_score_if_their_fits_had_room(plants):
    kept = wg.run(plants, folds=2).score(members=4).score(ties="split")
    assert_same(kept.summary, wg.run(plants, folds=2, members=4, ties="split").summary)
    with pytest.raises(InputError, match=r"no fit was kept.* out= or keep_members=True"):
        wg.run(plants, folds=2, fit_budget="1k").score(schemes="median")


@pytest.mark.parametrize(
    ("study", "question", "message"),
    [
        ({}, {"schemes": "medain"}, "Did you mean 'median'"),
        ({}, {"schemes": "confidence"}, "which 'NaiveBayes' lacks"),
        ({"ensembles": "AdaBoostM1"}, {"members": 3}, "`members` needs a bag"),
        ({"ensembles": "AdaBoostM1"}, {"weightings": "oob"}, "needs bootstraps"),
    ],
)
def test_what_is_refused(plants, study, question, message):
    with pytest.raises(InputError, match=message):
        wg.run(plants, folds=2, keep_members=True, **study).score(**question)


@pytest.mark.slow
def test_the_basis_changes_without_fits_even_if_instances_were_asked_for(plants, tmp_path):
    options = {"learners": "J48", "folds": 2}
    wg.run(plants, instances=True, fit_budget=0, out=tmp_path, **options)
    rows = gudel_json("score", tmp_path, "--basis", "beliefs")
    expected = wg.run(plants, basis="beliefs", **options).summary["good_diversity"].dropna()
    assert [row["good_diversity"] for row in rows if row["basis"]] == expected.tolist()
