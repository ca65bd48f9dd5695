"""The generated reference, and the docstrings and help that it is made from."""

import inspect
import re

import pytest

import weka_gudel as wg
from scripts import reference
from weka_gudel.learners.learner import learner_of
from weka_gudel.spec.options import Options

PUBLIC = {name: thing for name, thing in reference.public() if name not in ("__version__", "plot")}
RETURN_NOTHING = ["GudelClassifier.save"]


@pytest.mark.parametrize("name", ["commands.md", "python.md"])
def test_the_page_is_current(name):
    stored = (reference.FOLDER / name).read_text("utf-8")
    assert stored == reference.pages()[name], "Run python scripts/reference.py."


def test_methods_properties_and_figures_are_found():
    wanted = {"GudelClassifier.predict", "GudelClassifier.load", "Results.summary", "plot.curves"}
    assert wanted <= PUBLIC.keys()


@pytest.mark.parametrize("name", PUBLIC)
def test_a_docstring_has_its_parameters_what_is_returned_and_an_example(name):
    thing = PUBLIC[name]
    sections = reference.sections(inspect.getdoc(thing) or "")
    assert ">>>" in sections.get("Examples", "")
    if not inspect.isclass(thing) and name not in RETURN_NOTHING:
        assert sections.get("Returns")
    # The other classes are only ever handed to the user.
    if inspect.isroutine(thing) or thing in (wg.GudelClassifier, wg.MemberPredictions):
        heads = [head for head, _, _ in reference.entries(sections.get("Parameters", ""))]
        named = set(re.findall(r"\w+", " ".join(heads)))
        parameters = inspect.signature(thing).parameters
        needed = {own.name for own in parameters.values() if own.kind is not own.VAR_KEYWORD}
        assert needed - {"self"} <= named
        for own in parameters.values():
            # Either it is named, or the keywords that it stands for are.
            assert own.kind is not own.VAR_KEYWORD or named - needed, own.name


@pytest.mark.parametrize(
    ("given", "name", "value", "words"),
    [
        ({}, "loss_function", "zero_one", "Default: zero_one;"),
        ({"cost_matrix": "[0 1; 5 0]"}, "loss_function", "cost", "cost with --cost-matrix"),
        (
            {"loss_function": "squared"},
            "learners",
            (learner_of("REPTree"),),
            "REPTree with --loss-function",
        ),
        ({"loss_function": "squared"}, "weightings", ("uniform",), "uniform with --loss-function"),
        ({"ensembles": "AdaBoostM1"}, "learners", (), "none with --ensemble"),
        (
            {"ensembles": "AdaBoostM1"},
            "weightings",
            ("uniform", "ensemble"),
            "uniform and ensemble",
        ),
        ({}, "folds", 10, "10 unless"),
        ({"fold_column": "site"}, "folds", None, "--fold-column"),
    ],
)
def test_the_help_gives_a_default_that_other_options_imply(given, name, value, words):
    assert getattr(Options.parse(given), name) == value
    assert words in help_of("gudel run", name)


def test_the_help_names_no_flag_that_the_command_lacks():
    assert help_of("gudel bvd", "loss_function").endswith("Default: zero_one.")


def help_of(command, option):
    return next(own.help for own in reference.commands()[command].params if own.name == option)
