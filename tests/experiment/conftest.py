import pytest

from weka_gudel.bridge.training import Trainer


@pytest.fixture
def trained(monkeypatch):
    """Grows by an entry for each member, or model alone, that Weka trains for a fit."""
    entries, real = [], Trainer.committee

    def counting(self, workers, dataset, split, recipe, contents, first=0):
        members = range(first, contents.members) if recipe.bag else [None]
        what = dataset.digest, split.training.tobytes(), recipe.learner, recipe.bag
        entries.extend((*what, member) for member in members)
        return real(self, workers, dataset, split, recipe, contents, first)

    monkeypatch.setattr(Trainer, "committee", counting)
    monkeypatch.setattr("weka_gudel.experiment.plan.try_learners", lambda *arguments: None)
    return entries
