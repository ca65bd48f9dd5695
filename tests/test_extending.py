"""Each row of "Adding to it" in docs/development.md, done to a copy of the package.

Each toy is another name for something built in, which so gives its expected numbers.
"""

import json
import re
import shutil

import pytest

from tests.helpers import ROOT, python, write_plants

pytestmark = pytest.mark.slow
APPENDED = {
    "core/schemes.py": '''
def squares(proba, weights):
    """The toy scheme."""
    return np.tensordot(weights, proba**2, 1)
SCHEMES["toy"] = squares
''',
    "core/weights.py": '''
def outside(training):
    """The toy weighting."""
    return training.oob_accuracy
WEIGHTINGS["toy"] = Weighting("toy", outside)
''',
    "core/ties.py": '''
def lowest(tie):
    """The toy tie rule."""
    return first_largest(tie.merits)
TIE_RULES["toy"] = lowest
''',
    "core/losses.py": """
LOSSES["toy"] = DivergenceLoss("toy", "the toy loss", divergence=SQUARED_DISTANCE)
""",
    "core/metrics.py": """
METRICS["toy"] = Metric("toy", "the toy metric", _over_rows, _brier, more_is_better=False)
""",
    "combiners/registry.py": '''
class Best(Combiner):
    """The toy combiner."""
    learns = True
    def requires(self, size):
        return super().requires(size)._replace(accuracy=True)
    def learn(self, training):
        return training.accuracy.argmax()
    def shares(self, learned, outputs, count):
        return outputs.proba[learned]
LEARNED["best_member"] = Best
''',
    "benchmark/resampling.py": """
class Parts(CrossValidation):
    folds = property(lambda self: self.options.parts)
    def __str__(self):
        return "the toy resampling"
RESAMPLINGS = {("parts",): Parts} | RESAMPLINGS
""",
}
OPTIONS = {
    "    # fmt: on\n": """
    parts: int | None = option(None, "--parts N", whole(2), "A toy.")
    flavour: str = option("plain", "--flavour NAME", parsers.text, "A toy with a default.")
""",
    "RESAMPLING_OPTIONS = (": '"parts", ',
}
# The toy's options, those of its twin, and the estimator's parameters for the toy.
TOYS = {
    "scheme": ({"schemes": "toy"}, {"schemes": "quadratic"}, {"scheme": "toy"}),
    "weighting": ({"weightings": "toy"}, {"weightings": "oob"}, {"weighting": "toy"}),
    "tie rule": ({"ties": "toy"}, {"ties": "first"}, {"ties": "toy"}),
    "combiner": (
        {"schemes": "best_member"},
        {"schemes": "probabilistic", "weightings": "best"},
        {"scheme": "best_member"},
    ),
    "loss": ({"loss_function": "toy"}, {"loss_function": "brier"}, None),
    "metric": ({"metrics": "toy"}, {"metrics": "brier"}, None),
    "resampling": ({"parts": 3, "folds": None}, {"folds": 3}, None),
    "option": ({"flavour": "the toy option"}, {}, None),
}
TRIAL = """
import json, pickle, sys
import pandas as pd
import weka_gudel as wg
from matplotlib.figure import Figure

Figure.savefig = lambda *arguments, **options: None  # As in the fixture empty_figures.

def numbers(summary):
    return summary.loc[:, "runs":].astype(float).fillna(-1).to_numpy().ravel().tolist()

def refusal(attempt):
    try:
        attempt()
    except wg.GudelError as error:
        return str(error)

found, usual = {}, {"learners": "J48", "members": 4, "folds": 2, "schemes": "democratic"}
X = pd.read_csv("pears.csv")
y = X.pop("kind")
for name, (toy, twin, parameters) in json.loads(sys.argv[1]).items():
    found[name] = {
        "run": numbers(wg.run("plants.arff", out=name, **usual | toy).summary),
        "stored": numbers(wg.load_results(name).summary),
        "twin": numbers(wg.run("plants.arff", **usual | twin).summary),
    }
    if parameters:
        model = pickle.loads(pickle.dumps(wg.GudelClassifier(**parameters).fit(X, y)))
        twin = {key.removesuffix("s") if key != "ties" else key: v for key, v in twin.items()}
        alike = wg.GudelClassifier(**twin).fit(X, y)
        found[name]["shares"] = [one.predict_proba(X).ravel().tolist() for one in (model, alike)]
        found[name]["save"] = refusal(lambda: model.save("toy.model"))
old = {"folds": 3, "members": 5, "stack": True, "weightings": "pruned", "out": "stacked"}
found["old folder"] = [
    refusal(lambda: wg.run("pears.csv", flavour=f, report=False, **old)) for f in (None, "hot")
]
found["help"] = wg.run.__doc__
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """The folder in which the copy ran, what it found, and its notices."""
    folder = tmp_path_factory.mktemp("extended")
    package = shutil.copytree(ROOT / "weka_gudel", folder / "weka_gudel")
    for name, code in APPENDED.items():
        with (package / name).open("a") as file:
            file.write(code)
    source = (package / "spec/options.py").read_text()
    for place, code in OPTIONS.items():
        source = source.replace(place, place + code)
    (package / "spec/options.py").write_text(source)
    write_plants(folder / "plants.arff")
    shutil.copy(ROOT / "tests/released/2/pears.csv", folder)
    shutil.copytree(ROOT / "tests/released/3/stacked", folder / "stacked")
    done = python(TRIAL, json.dumps(TOYS), cwd=folder)
    return folder, json.loads(done.stdout), done.stderr


def test_the_toys_are_the_rows_of_the_table_and_touch_the_files_that_it_names():
    page = (ROOT / "docs/development.md").read_text("utf-8").partition("## Adding to it")[2]
    rows = re.findall(r"^\| ([a-z ]+) \|.*\| (`.*) \|$", page.partition("\n## ")[0], re.MULTILINE)
    assert {name for name, _ in rows} == set(TOYS)
    files = {file for _, cell in rows for file in re.findall(r"`([\w/]+\.py)`", cell)}
    assert files == {*APPENDED, "spec/options.py"}


@pytest.mark.parametrize("name", TOYS)
def test_it_goes_through_a_run_a_folder_and_the_report(extended, name):
    folder, found, _ = extended
    assert found[name]["run"] == found[name]["stored"] == pytest.approx(found[name]["twin"])
    assert f"the toy {name}" in (folder / name / "report.html").read_text()


@pytest.mark.parametrize("name", [name for name, toy in TOYS.items() if toy[2]])
def test_an_estimator_pickles_it_and_a_model_file_refuses_it(extended, name):
    folder, found, _ = extended
    toy, twin = found[name]["shares"]
    assert toy == pytest.approx(twin)
    assert re.search(r"cannot hold the [a-z ]+ '(toy|best_member)'", found[name]["save"])
    assert not (folder / "toy.model").exists()


def test_a_new_option_lets_an_old_folder_grow_until_it_is_set(extended):
    folder, found, notices = extended
    at_default, changed = found["old folder"]
    assert at_default is None
    assert "stacked holds 15 of 15 folds already" in notices
    assert "flavour was 'plain' and is now 'hot'" in changed
    assert "flavour : str, default='plain'" in found["help"]
    assert "--flavour &#39;the toy option&#39;" in (folder / "option/report.html").read_text()
