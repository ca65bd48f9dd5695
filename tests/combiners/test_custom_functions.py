"""A user's own scheme or weighting gets all that a built-in one gets."""

import runpy
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import weka_gudel as wg
from tests.helpers import (
    assert_same,
    classifier_of,
    gudel,
    gudel_json,
    instances_of,
    rows_of,
    snapshot,
    write_plants,
)
from weka_gudel.errors import InputError
from weka_gudel.learners.weka.jvm import java
from weka_gudel.report.page import write_report
from weka_gudel.report.terminal import table
from weka_gudel.results.results import study_of

pytestmark = pytest.mark.usefixtures("no_report")
SOURCE = """
from pathlib import Path
Path(__file__).with_name("ran").touch()

def squares(proba, weights):
    return (weights[:, None, None] * proba**2).sum(axis=0)

def outside(training):
    return training.oob_accuracy
"""
AS_BUILT_IN = {"squares": "quadratic", "outside": "oob"}


@pytest.fixture
def mine(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return tmp_path / "mine.py"


def power(exponent, name):
    def scheme(proba, weights):
        return np.tensordot(weights, abs(proba) ** exponent, 1)

    scheme.__name__ = name
    return scheme


def test_it_gives_the_numbers_of_the_built_in_one_that_it_copies(weighted_plants, mine):
    own = runpy.run_path(mine)
    options = {"folds": 3, "members": "3,6", "ties": "split", "curves": True}
    expected = wg.run(weighted_plants, schemes="democratic,quadratic", weightings="oob", **options)
    found = wg.run(
        weighted_plants,
        schemes=["democratic", own["squares"]],
        weightings=own["outside"],
        **options,
    )
    assert {"squares", "outside"} < {*found.summary["scheme"], *found.summary["weighting"]}
    for rows in (lambda r: r.summary, lambda r: r.folds, lambda r: r.curves, wg.compare):
        pd.testing.assert_frame_equal(rows(found).replace(AS_BUILT_IN), rows(expected))


@pytest.mark.slow
def test_a_file_a_module_and_a_config_name_it(plants, mine, tmp_path):
    def losses(*flags, **options):
        return [row["loss"] for row in gudel_json("run", plants, "-x", 2, *flags, **options)]

    expected = losses("--schemes", "quadratic", "--weightings", "oob")
    assert losses("--schemes", f"{mine}:squares", "--weightings", f"{mine}:outside") == expected
    module = "--schemes", "mine:squares", "--weightings", "mine:outside"
    assert losses(*module, env={"PYTHONPATH": tmp_path}) == expected
    config = 'schemes = ["mine.py:squares"]\nweightings = "mine.py:outside"'
    (tmp_path / "study.toml").write_text(config)
    assert losses("--config", tmp_path / "study.toml") == expected


@pytest.mark.slow
@pytest.mark.usefixtures("empty_figures")
def test_a_folder_names_its_file_for_the_command_and_never_runs_it(plants, mine, tmp_path):
    out = tmp_path / "out"
    first = wg.run(plants, folds=2, schemes=f"democratic,{mine}:squares", out=out)
    (tmp_path / "ran").unlink()
    assert_same(wg.load_results(out).summary, first.summary)
    assert "squares" in gudel("compare", out, "--format", "latex").stdout
    again = gudel_json("score", out, "--basis", "beliefs", "--report")
    assert "squares" in {row["scheme"] for row in again}
    assert "--schemes democratic,mine.py:squares" in (out / "report.html").read_text()
    assert "must be given again: 'squares'" in gudel("score", out, "--ties", "first").stderr
    assert not (tmp_path / "ran").exists()
    assert not any(bytes(mine) in content for content in snapshot(out).values())
    naming = {Path(path).name for path, content in snapshot(out).items() if b"mine.py" in content}
    assert naming == {"manifest.json"}
    classes = {row["Scheme"]: row["Key_Scheme"] for row in rows_of(out / "results.arff")}
    assert (classes["squares"], classes["democratic"][-12:]) == ("gudel", "GudelBagging")
    assert "squares" in set(wg.compare(out / "results.arff")["scheme"])


def test_it_is_scored_afresh_and_two_versions_are_never_pooled(plants, tmp_path, trained, caplog):
    options = {"learners": "J48", "folds": 2, "out": tmp_path / "out"}
    wg.run(plants, schemes=["democratic", power(2, "mine")], runs=3, **options)
    calls, same = [], power(2, "mine")

    def mine(proba, weights):
        calls.append(len(proba[0]))
        return same(proba, weights)

    count = len(trained)
    wg.run(plants, schemes=mine, **options)
    assert calls.count(45) == 2 * 2
    assert set(wg.load_results(options["out"]).summary["runs"]) == {3}

    changed = wg.run(plants, schemes=power(9, "mine"), **options).summary.query("scheme == 'mine'")
    assert len(trained) == count
    assert "The scheme 'mine' has changed" in caplog.text
    held = wg.load_results(options["out"]).summary.query("scheme == 'mine'")
    assert_same(held.reset_index(drop=True), changed)


@pytest.mark.parametrize("stock", [False, True])
def test_a_weighting_sees_the_training_fold_as_weka_has_it(weighted_plants, stock):
    seen = []

    def spy(training):
        seen.append(training)
        return training.accuracy

    options = {"learners": "J48", "members": 4, "bag_seed": 7, "keep_members": True}
    results = wg.run(weighted_plants, test=weighted_plants, weightings=spy, stock=stock, **options)
    (members,), training = results.members("weighted", "J48"), seen[-1]
    labelled = members.y_true >= 0
    assert 0 < labelled.sum() < 90
    assert (training.right == (members.proba.argmax(axis=2) == members.y_true)[:, labelled]).all()
    assert training.instance_weights.tolist() == members.instance_weights[labelled].tolist()
    for member, in_bag in enumerate(training.in_bag):
        drawn = java("boolean")[90]
        generator = java("java.util.Random")(7 + member)
        instances_of(weighted_plants).resampleWithWeights(generator, drawn, False, 100.0)
        assert in_bag.tolist() == np.array(drawn)[labelled].tolist()
    outside = training.instance_weights * ~training.in_bag
    assert training.oob_accuracy == pytest.approx(
        (training.right * outside).sum(1) / outside.sum(1)
    )


def test_an_estimator_takes_one_too(plants):
    frame = pd.DataFrame(rows_of(plants))
    bag = classifier_of("GudelBagging -weighting oob -W J48")
    bag.buildClassifier(data := instances_of(plants))
    X = frame.drop(columns="kind")
    model = wg.GudelClassifier(weighting=lambda training: training.oob_accuracy)
    shares = model.fit(X, frame["kind"]).predict_proba(X)
    np.testing.assert_allclose(shares, np.array(bag.distributionsForInstances(data)), atol=1e-12)


@pytest.mark.slow
def test_any_number_of_schemes_with_any_names_are_drawn_apart(tmp_path):
    names = ["_hidden", "$a^$<b>", "x" * 40 + "1" + "x" * 40, "x" * 40 + "2" + "x" * 40]
    names += [f"power{n}" for n in range(20)]
    schemes = ["democratic", *(power(0.1 + n, name) for n, name in enumerate(names))]
    data = {str(n): write_plants(tmp_path / f"{n}.arff", seed=n) for n in range(6)}
    results = wg.run(data, learners="J48", members=4, folds=2, schemes=schemes, curves=True)
    write_report(study_of(results), tmp_path)
    drawn = {path.stem.removeprefix("1-J48-") for path in tmp_path.glob("figures/*.svg")}
    of_many = {"fixes_and_breaks", "against_control", "diversity_plane"}
    assert drawn == {"candidates", "decomposition", "curves", *of_many}
    assert "<b>" not in (tmp_path / "report.html").read_text()
    assert "power19" in table(study_of(results))
    ax = wg.plot.diversity_plane(results, ax=Figure().add_subplot())
    assert len(ax.get_legend().get_texts()) == 25
    assert len({(line.get_color(), line.get_marker()) for line in ax.lines}) == 25


def fails(*arguments):
    return {}["key"]


def in_place(proba, weights):
    proba **= 2


@pytest.mark.parametrize(
    ("option", "function", "message"),
    [
        ("schemes", fails, r"scheme 'fails' failed at line \d+ of test_custom.*: KeyError: 'key'"),
        ("schemes", in_place, "'in_place' failed .* read-only"),
        ("schemes", lambda proba: proba, "takes 1 positional argument but 2 were given"),
        ("schemes", lambda p, w: p.sum(axis=1), r"shape \(instances, classes\).* \(10, 3\)"),
        ("schemes", lambda p, w: None, "array of real numbers, not 'None'"),
        ("schemes", lambda p, w: p[0] * np.nan, "it returned NaN"),
        ("schemes", lambda p, w: np.log(p).sum(axis=0), "not negative; it returned -"),
        ("schemes", lambda p, w: -1e-20 * p[0], "not negative; it returned -"),
        ("schemes", lambda p, w: 1e308 + p[0], "it returned inf"),
        ("weightings", lambda t: t.ensemble_weights.__imul__(2), "read-only"),
        ("weightings", fails, "weighting 'fails' failed"),
        ("weightings", lambda t: t.right, r"shape \(members\), here \(10,\)"),
        ("weightings", lambda t: t.accuracy - 1, "not negative"),
        ("weightings", lambda t: t.accuracy * np.inf, "it returned inf"),
        ("schemes", partial(fails), "known by its __name__"),
        ("schemes", power(1, "median"), "'median' is taken"),
        ("schemes", power(1, "baseline"), "'baseline' is taken"),
        ("schemes", [power(1, "twin"), power(2, "twin")], "Two schemes are named 'twin'"),
        ("schemes", "nowhere.py:cubic", r"nowhere\.py: no such file"),
        ("schemes", "nowhere.py", "needs a function too"),
        ("schemes", "nowhere:cubic", "no module 'nowhere' is installed"),
        ("schemes", "json:dump_s", "no such function. Did you mean 'dumps'"),
    ],
)
def test_a_bad_function_is_named_before_any_training(
    plants, tmp_path, trained, option, function, message
):
    with pytest.raises(InputError, match=message):
        wg.run(plants, out=tmp_path / "out", **{option: function})
    assert not trained
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("only_if", "notice"),
    [
        (lambda proba: proba == 0, "'mine' has changed"),
        (lambda proba: proba.shape[1] == 45, "scheme mine now gives other results"),
    ],
)
def test_a_change_that_shows_only_on_some_members(plants, tmp_path, caplog, only_if, notice):
    for floor in (0, 0.7):

        def mine(proba, weights, floor=floor):
            return (proba.clip(0) + floor * only_if(proba)).prod(axis=0)

        wg.run(plants, learners="J48", folds=2, schemes=mine, out=tmp_path / "out")
    assert notice in caplog.text


def test_a_scheme_that_mixes_rows_gets_a_warning(plants, caplog):
    wg.run(plants, folds=2, schemes=[power(2, "sound"), lambda p, w: p[0] / p[0].sum(0).clip(1)])
    assert [m.partition(" gives")[0] for m in caplog.messages] == ["The scheme '<lambda>'"]


def test_an_estimator_tries_its_function_before_it_trains(trained):
    with pytest.raises(InputError, match="must return the shape"):
        wg.GudelClassifier(scheme=lambda p, w: p.sum(axis=1)).fit([[0], [1]], [0, 1])
    assert not trained


@pytest.mark.slow
def test_a_file_that_does_not_run_is_one_line(plants, mine):
    mine.write_text("import numpy\nimport nothing_like_it\n")
    done = gudel("run", plants, "--schemes", f"{mine}:cubic")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "at line 2 of mine.py: ModuleNotFoundError" in done.stderr


def test_one_that_fails_on_real_members_costs_no_training_either(plants, tmp_path, trained):
    def odds(proba, weights):
        return np.where(proba < 1, proba, np.nan).sum(axis=0)

    options = {"learners": "J48", "folds": 3, "out": tmp_path / "out"}
    with pytest.raises(wg.GudelError, match=r"and 2 more\): The scheme 'odds' .* NaN") as caught:
        wg.run(plants, schemes=["democratic", odds], **options)
    assert caught.value.exit_code == 1
    assert set(caught.value.results.summary["scheme"]) == {"democratic", "baseline"}
    count = len(trained)
    mended = wg.run(plants, schemes=["democratic", power(1, "odds")], **options)
    assert len(trained) == count
    assert_same(wg.load_results(options["out"]).summary, mended.summary)
