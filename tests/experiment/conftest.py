import pytest

from weka_gudel.bridge.training import Trainer


@pytest.fixture
def trained(monkeypatch):
    """Grows by an entry for each member, or model alone, that Weka is asked to train."""
    entries, real = [], Trainer.committee

    def counting(self, dataset, rows, recipe, contents, first=0):
        members = range(first, contents.members) if recipe.bag else [None]
        what = dataset.digest, rows.tobytes(), recipe.learner, recipe.bag
        entries.extend((*what, member) for member in members)
        return real(self, dataset, rows, recipe, contents, first)

    monkeypatch.setattr(Trainer, "committee", counting)
    return entries
