"""Trained members that outlive their training: from a saved Weka model, or kept for pickling."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import template
from weka_gudel.bridge.strangers import stranger_in, workers_for
from weka_gudel.bridge.tables import plain_table, to_instances
from weka_gudel.bridge.training import Recipe, Trainer, fit_of, training_of
from weka_gudel.core.fit import Contents, Fit
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.store.commands import Command
from weka_gudel.store.manifest import EnsembleEntry

OPEN_ENSEMBLES = "Bagging, RandomForest, RandomSubSpace, RandomCommittee, AdaBoostM1 and Vote"


@dataclass
class SavedMembers:
    """`serialised` holds only Weka's own classes, so any JVM with Weka can read it.

    Pickled estimators name this class, so it must keep its name and its module.
    """

    serialised: bytes

    def __getstate__(self) -> dict[str, bytes]:
        return {"serialised": self.serialised}

    @cached_property
    def _members(self) -> Any:
        stream = java("java.io.ByteArrayInputStream")(self.serialised)
        return java("weka.core.SerializationHelper").read(stream)

    @cached_property
    def _stranger(self) -> str | None:
        return stranger_in(self._members[0])

    def tested_on(self, dataset: Dataset, leaf_counts: bool) -> Fit:
        def committee(workers: Any, test: Any) -> Any:
            return java("gudel.bridge.StockCommittee")(workers, self._members, test, None)

        with translated():
            return _tested(committee, self._stranger, dataset, leaf_counts)


class SavedModel:
    """An ensemble that Weka saved. `scheme` is the one of ours that its own rule equals, if any."""

    def __init__(self, content: bytes, source: str) -> None:
        with translated(InputError, f"{source} cannot be read as a Weka model: "):
            stream = java("java.io.ByteArrayInputStream")(content)
            if source.lower().endswith(".gz"):
                stream = java("java.util.zip.GZIPInputStream")(stream)
            stored: list[Any] = list(java("weka.core.SerializationHelper").readAll(stream))
            model, header = (stored + [None] * 2)[:2]
            is_model = isinstance(model, java("weka.classifiers.Classifier"))
            if not (is_model and isinstance(header, java("weka.core.Instances"))):
                raise InputError(f"{source} does not hold a classifier and its data's header.")
            self._model = java("gudel.bridge.SavedModel")(model, header)
            inner = self._model.inner
            _check_open(inner, f"{source} holds {quoted(inner.getClass().getSimpleName())}")
            self.header: Table = plain_table(self._model.header, source)
            self.scheme = _scheme_of(inner)

    def tested_on(self, dataset: Dataset, leaf_counts: bool) -> Fit:
        with translated():
            return _tested(self._model.committee, None, dataset, leaf_counts)


def train_members(
    dataset: Dataset, recipe: Recipe, contents: Contents
) -> tuple[SavedMembers, Training]:
    """A stock bag on all of the data."""
    rows, stock = np.arange(len(dataset.table)), replace(recipe, stock=True)
    with translated(), closing(Trainer(1)) as trainer, trainer.turn_of(stock) as workers:
        committee = trainer.committee(workers, dataset, rows, stock, contents)
        return _saved(committee), training_of(committee)


def _tested(
    committee: Callable[[Any, Any], Any], stranger: str | None, dataset: Dataset, leaf_counts: bool
) -> Fit:
    with closing(java("gudel.Workers")(1)) as one, workers_for(stranger, one) as workers:
        test = to_instances(dataset.test_table, dataset.class_index)
        held_out = dataset.held_out(np.arange(len(dataset.test_table)))
        return fit_of(committee(workers, test), held_out, Contents(1, leaf_counts=leaf_counts))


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


def _saved(committee: Any) -> SavedMembers:
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(stream, committee.members())
    return SavedMembers(bytes(stream.toByteArray()))
