"""Settings and fixtures for tests/ and for the examples in docstrings."""

import gc
import os
import sys
import tempfile

import pytest
from hypothesis import settings

from tests.helpers import write_plants
from weka_gudel.learners.weka.training import Trainer

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The user's own Weka packages must not change a test, nor a test the user's Weka.
_weka_home = tempfile.TemporaryDirectory()
os.environ["WEKA_HOME"] = _weka_home.name


@pytest.fixture(scope="module", autouse=True)
def little_to_collect():
    """JPype has Python collect whenever Java does. It can skip all that is loaded by now."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def one_thread():
    """The cores are taken by pytest's workers. A test of threads asks for them, with `jobs`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("weka_gudel.benchmark.threads._cores", lambda plan: 1)
        yield


@pytest.fixture(autouse=True)
def short_boosting(request, monkeypatch):
    """Its rounds are most of the pool's time. A test of what the pool achieves gets them all."""
    if not request.node.get_closest_marker("full_pool"):
        monkeypatch.setattr("weka_gudel.learners.leafwise.boosting._MOST_ROUNDS", 20)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


@pytest.fixture
def plants(tmp_path):
    return write_plants(tmp_path / "plants.arff")


@pytest.fixture
def weighted_plants(tmp_path):
    """With instance weights and unlabelled rows."""
    return write_plants(tmp_path / "weighted.arff", weights=True, unlabelled=True)


@pytest.fixture
def no_report(monkeypatch):
    """Drawing takes most of a small run's time."""
    monkeypatch.setattr("weka_gudel.report.page.write_report", lambda study, folder: None)
    monkeypatch.setattr("tests.helpers.FOR_STUDIES", ["--no-report"])


@pytest.fixture
def empty_figures(monkeypatch):
    """Our code draws them. Matplotlib does not render them, which is most of a report's time."""
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *arguments, **options: None)
    engine = "matplotlib.layout_engine.ConstrainedLayoutEngine"
    monkeypatch.setattr(f"{engine}.execute", lambda *arguments: None)


@pytest.fixture
def trained(monkeypatch):
    """Grows by an entry for each member, or model alone, that Weka trains for a fit."""
    entries, real = [], Trainer.committee

    def counting(self, workers, dataset, split, recipe, contents):
        members = range(recipe.first, contents.members) if recipe.bag else [None]
        what = dataset.digest, split.training.tobytes(), recipe.command, recipe.bag
        entries.extend((*what, member) for member in members)
        return real(self, workers, dataset, split, recipe, contents)

    monkeypatch.setattr(Trainer, "committee", counting)
    monkeypatch.setattr("weka_gudel.benchmark.plan.try_learner", lambda *arguments: None)
    return entries
