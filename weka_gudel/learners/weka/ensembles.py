"""Weka's other ensembles: which can be opened, and one that Weka saved."""

from contextlib import closing
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.model_file import stored_in
from weka_gudel.learners.weka.specs import template
from weka_gudel.learners.weka.tables import plain_table, to_instances
from weka_gudel.learners.weka.training import fit_of
from weka_gudel.spec.manifest import EnsembleEntry

OPEN_ENSEMBLES = "Bagging, RandomForest, RandomSubSpace, RandomCommittee, AdaBoostM1 and Vote"


class SavedModel:
    """An ensemble that Weka saved. `scheme` is the one of ours that its own rule equals, if any."""

    def __init__(self, content: bytes, source: str) -> None:
        model, header, *_ = stored_in(content, source)
        with translated(InputError, f"{source} cannot be read as a Weka model: "):
            self._model = java("gudel.bridge.SavedModel")(model, header)
            inner = self._model.inner
            _check_open(inner, f"{source} holds {quoted(inner.getClass().getSimpleName())}")
            self.header: Table = plain_table(self._model.header, source)
            self.scheme = _scheme_of(inner)

    def tested_on(self, dataset: Dataset, leaf_counts: bool) -> Fit:
        with translated(), closing(java("gudel.Workers")(1)) as workers:
            test = to_instances(dataset.test_table, dataset.class_index)
            held_out = dataset.held_out(np.arange(len(dataset.test_table)))
            committee = self._model.committee(workers, test)
            return fit_of(committee, held_out, Contents(1, leaf_counts=leaf_counts))


def _scheme_of(ensemble: Any) -> str | None:
    scheme = java("gudel.bridge.Ensembles").scheme(ensemble)
    return None if scheme is None else str(scheme)


def _check_open(model: Any, subject: str) -> None:
    if not java("gudel.bridge.Ensembles").isOpen(model):
        raise InputError(
            f"{subject}, whose members cannot be reached. Those of {OPEN_ENSEMBLES} can."
        )


def describe_ensemble(spec: str, command: Command) -> EnsembleEntry:
    """Or refuse one whose members cannot be reached."""
    _check_open(model := template(command), f"--ensemble names {quoted(spec)}")
    is_vote = isinstance(model, java("weka.classifiers.meta.Vote"))
    loaded = command.options.count("-P")
    size = len(model.getClassifiers()) + loaded if is_vote else int(model.getNumIterations())
    if isinstance(model, java("weka.classifiers.meta.GudelStack")):
        size *= len(model.getClassifiers())
    is_bag = bool(java("gudel.bridge.Ensembles").keepsBootstraps(model))
    return EnsembleEntry(size, is_bag, _scheme_of(model))
