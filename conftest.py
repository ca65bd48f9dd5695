"""Settings and fixtures for tests/ and for the examples in docstrings."""

import os
import tempfile

import pytest
from hypothesis import settings

from tests.helpers import write_plants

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
