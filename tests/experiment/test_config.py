import json
import shutil

import pandas as pd
import pytest

import weka_gudel as wg
from tests.helpers import ROOT, gudel
from weka_gudel.errors import InputError
from weka_gudel.experiment.config import invocation_of
from weka_gudel.experiment.options import DECLARATIONS, key_of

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


@pytest.mark.parametrize("name", ["quick", "noise"])
def test_the_examples_run(name, tmp_path):
    results = wg.run(config=shutil.copy(ROOT / f"examples/{name}.toml", tmp_path))
    assert results.summary["loss"].between(0, 0.5).all()
    assert (tmp_path / "results" / name / "results.arff").exists()
