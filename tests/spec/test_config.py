import json
import shutil
from itertools import product

import pandas as pd
import pytest
from sklearn import datasets

import weka_gudel as wg
from tests.helpers import ROOT, SCHEMES, cross_validated, gudel, only
from weka_gudel.errors import InputError
from weka_gudel.spec.config import invocation_of
from weka_gudel.spec.options import DECLARATIONS, key_of

pytestmark = pytest.mark.usefixtures("no_report")
STUDY = """
data = "plants.arff"  # beside this file
class = 4
learners = ["J48 -M 3"]
members = [2, 3]
split_percentage = 60
out = "out"
fit_budget = "1.5 GB"
"""


@pytest.fixture
def study(plants):
    plants.with_name("study.toml").write_text(STUDY)
    return plants.with_name("study.toml")


def test_a_file_equals_its_options_and_its_paths_are_relative_to_it(study, plants):
    options = {"learners": "J48 -M 3", "members": "2,3", "split_percentage": 60}
    pd.testing.assert_frame_equal(wg.run(config=study).summary, wg.run(plants, **options).summary)
    assert (study.parent / "out/results.arff").exists()


@pytest.mark.slow
def test_flags_override_the_file_even_its_way_of_testing(study):
    study.write_text(STUDY + 'format = "json"')
    rows = json.loads(gudel("run", "--config", study, "-I", 4, "-x", 2).stdout)
    assert {(row["members"], row["instances"]) for row in rows} == {(4, 90), (None, 90)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_windows(study, encoding):
    study.write_bytes(STUDY.replace("\n", " # größer\r\n").encode(encoding))
    assert invocation_of({"config": study}).options.members == (2, 3)


@pytest.mark.parametrize("name", DECLARATIONS)
def test_every_option_is_a_key(study, name):
    study.write_text(f"{key_of(name)} = {{ no = 'table' }}")
    with pytest.raises(InputError) as refusal:
        invocation_of({"config": study})
    assert "unknown key" not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("learner = 'J48'", "unknown key 'learner'. Did you mean 'learners'"),
        ("bag-percent = 50", "Did you mean 'bag_percent'"),
        ("[study]\nruns = 2", "under no \\[table\\]"),
        ("runs = 'many'", "runs must be a whole number"),
        ("ties = ['spilt']", "Did you mean 'split'"),
        ("runs = 2\ncurves = True", "not valid TOML: .*line 2"),
    ],
)
def test_a_bad_file_is_refused(study, content, message):
    study.write_text(content)
    with pytest.raises(InputError, match=f"study.toml.*{message}"):
        wg.run(config=study)


def sample_file(name, folder):
    """One of scikit-learn's data sets, written for Weka without our code."""
    sample = getattr(datasets, f"load_{name}")()
    lines = [f"@relation {name}", *(f"@attribute x{n} real" for n in range(sample.data.shape[1]))]
    lines += [f"@attribute class {{{','.join(sample.target_names)}}}", "@data"]
    for row, label in zip(sample.data.tolist(), sample.target_names[sample.target], strict=True):
        lines.append(",".join(map(str, [*row, label])))
    (path := folder / f"{name}.arff").write_text("\n".join(lines))
    return path


def example(name, folder):
    results = wg.run(config=shutil.copy(ROOT / f"examples/{name}.toml", folder))
    assert results.summary["loss"].between(0, 0.5).all()
    assert (folder / "results" / name / "results.arff").exists()
    return results


def keys_of(frame, *names):
    return sorted(frame[list(names)].itertuples(index=False, name=None))


@pytest.mark.slow
def test_the_quick_example_runs_what_it_asks_for(tmp_path):
    summary = example("quick", tmp_path).summary
    names, learners = ["iris", "wine"], ["J48", "NaiveBayes"]
    votes = summary.query("scheme != 'baseline'")
    assert keys_of(votes, "dataset", "learner", "scheme", "weighting", "ties", "runs") == sorted(
        product(names, learners, SCHEMES, ["uniform", "accuracy"], ["split"], [2])
    )
    for name, learner in product(names, learners):
        path = sample_file(name, tmp_path)
        for baseline in (learner, f"Bagging -W {learner}"):
            wekas = [cross_validated(baseline, path, seed=seed).errorRate() for seed in (1, 2)]
            ours = only(summary, dataset=name, learner=baseline, scheme="baseline")
            assert ours.loss == pytest.approx(sum(wekas) / 2, abs=1e-12)


@pytest.mark.slow
def test_the_noise_example_runs_what_it_asks_for(tmp_path):
    results = example("noise", tmp_path)
    votes = results.summary.query("scheme != 'baseline'")
    assert keys_of(votes, "dataset", "learner", "members", "scheme", "weighting", "ties") == sorted(
        product(["wine"], ["J48 -U"], [5, 25], SCHEMES, ["uniform", "oob"], ["split"])
    )
    assert set(results.curves["members"]) == set(range(1, 26))
    filters = (
        r"weka.filters.MultiFilter -F \"weka.filters.unsupervised.attribute.AddNoise -P 20\" "
        "-F weka.filters.supervised.attribute.Discretize"
    )
    path = sample_file("wine", tmp_path)
    for baseline in ("J48 -U", "RandomForest -I 25"):
        command = f'FilteredClassifier -F "{filters}" -W .{baseline.replace(" ", " -- ", 1)}'
        ours = only(results.summary, learner=baseline, scheme="baseline")
        assert ours.loss == pytest.approx(cross_validated(command, path).errorRate(), abs=1e-12)
