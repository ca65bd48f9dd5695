"""Trained members that outlive their training: from a saved Weka model, or kept for pickling."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import template
from weka_gudel.bridge.tables import plain_table, to_instances
from weka_gudel.bridge.training import Recipe, Trainer, answers_of, training_of
from weka_gudel.core.fit import Contents, Fit, Members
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

    def tested_on(self, dataset: Dataset, leaf_counts: bool) -> Fit:
        rows = np.arange(len(dataset.test_table))
        with translated(), closing(java("gudel.Workers")(1)) as workers:
            test = to_instances(dataset.test_table, dataset.class_index)
            committee = java("gudel.bridge.StockCommittee")(workers, self._members, test, None)
            answers = answers_of(committee, rows, int(test.numClasses()), leaf_counts)
            return Fit(dataset.held_out(rows), Members(*answers, training_of(committee)))


def train_members(
    dataset: Dataset, recipe: Recipe, contents: Contents
) -> tuple[SavedMembers, Training]:
    """A stock bag on all of the data."""
    with translated(), closing(Trainer(1)) as trainer:
        rows, stock = np.arange(len(dataset.table)), replace(recipe, stock=True)
        committee = trainer.committee(dataset, rows, stock, contents)
        return _saved(committee), training_of(committee)


def open_model(content: bytes, source: str) -> tuple[SavedMembers, Table, Training]:
    """A saved ensemble's members, the header that it was trained on, and its own weights."""
    with translated(InputError, f"{source} cannot be read as a Weka model: "):
        stream = java("java.io.ByteArrayInputStream")(content)
        stored: list[Any] = list(java("weka.core.SerializationHelper").readAll(stream))
        model, header = (stored + [None] * 2)[:2]
        is_model = isinstance(model, java("weka.classifiers.Classifier"))
        if not (is_model and isinstance(header, java("weka.core.Instances"))):
            raise InputError(f"{source} does not hold a classifier and its data's header.")
        _check_open(model, f"{source} holds {quoted(model.getClass().getSimpleName())}")
        committee = java("gudel.bridge.StockCommittee").inside(None, model, header, None)
        return _saved(committee), plain_table(header, source), training_of(committee)


def _check_open(model: Any, subject: str) -> None:
    if not java("gudel.bridge.Ensembles").isOpen(model):
        raise InputError(
            f"{subject}, whose members cannot be reached. Those of {OPEN_ENSEMBLES} can."
        )


def describe_ensemble(spec: str, command: Command) -> EnsembleEntry:
    """Or refuse one whose members cannot be reached."""
    _check_open(model := template(command), f"--ensemble names {quoted(spec)}")
    is_vote = isinstance(model, java("weka.classifiers.meta.Vote"))
    size = len(model.getClassifiers()) if is_vote else int(model.getNumIterations())
    # RandomForest is a Bagging.
    return EnsembleEntry(size, isinstance(model, java("weka.classifiers.meta.Bagging")))


def _saved(committee: Any) -> SavedMembers:
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(stream, committee.members())
    return SavedMembers(bytes(stream.toByteArray()))
