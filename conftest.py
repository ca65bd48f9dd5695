"""Settings and fixtures for tests/ and for the examples in docstrings."""

import os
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
# Hundreds of processes import the package, and none should have to compile it.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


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
