"""Trained members that outlive their training: from a saved Weka model, or kept for pickling."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.tables import plain_table, to_instances
from weka_gudel.bridge.training import Recipe, Trained, Trainer, answers_of, evidence_of
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted

OPEN_ENSEMBLES = "Bagging, RandomForest, RandomSubSpace, RandomCommittee, AdaBoostM1 and Vote"


@dataclass
class SavedMembers:
    """`serialised` holds only Weka's own classes, so any JVM with Weka can read it."""

    serialised: bytes

    def __getstate__(self) -> dict[str, bytes]:
        return {"serialised": self.serialised}

    @cached_property
    def _members(self) -> Any:
        stream = java("java.io.ByteArrayInputStream")(self.serialised)
        return java("weka.core.SerializationHelper").read(stream)

    def predict(self, test: Table, class_index: int, leaf_counts: bool) -> Trained:
        with translated(), closing(java("gudel.Workers")(1)) as workers:
            rows = to_instances(test, class_index)
            committee = java("gudel.bridge.StockCommittee")(workers, self._members, rows, None)
            return answers_of(committee, np.arange(len(test)), int(rows.numClasses()), leaf_counts)


def train_members(dataset: Dataset, recipe: Recipe) -> tuple[SavedMembers, dict[str, Any]]:
    """A stock bag on all of the data, and the evidence for its members' weights."""
    with translated(), closing(Trainer(1)) as trainer:
        committee = trainer.committee(
            dataset, np.arange(len(dataset.table)), replace(recipe, stock=True)
        )
        return _saved(committee), evidence_of(committee)


def open_model(content: bytes, source: str) -> tuple[SavedMembers, Table, dict[str, Any]]:
    """A saved ensemble's members, the header that it was trained on, and its own weights."""
    with translated(InputError, f"{source} cannot be read as a Weka model: "):
        stream = java("java.io.ByteArrayInputStream")(content)
        stored: list[Any] = list(java("weka.core.SerializationHelper").readAll(stream))
        model, header = (stored + [None] * 2)[:2]
        is_model = isinstance(model, java("weka.classifiers.Classifier"))
        if not (is_model and isinstance(header, java("weka.core.Instances"))):
            raise InputError(f"{source} does not hold a classifier and its data's header.")
        check_open(model, f"{source} holds {quoted(model.getClass().getSimpleName())}")
        committee = java("gudel.bridge.StockCommittee").inside(None, model, header, None)
        return _saved(committee), plain_table(header, source), evidence_of(committee)


def check_open(model: Any, subject: str) -> None:
    if not java("gudel.bridge.Ensembles").isOpen(model):
        raise InputError(
            f"{subject}, whose members cannot be reached. Those of {OPEN_ENSEMBLES} can."
        )


def draws_bootstraps(model: Any) -> bool:
    return isinstance(model, java("weka.classifiers.meta.Bagging"))  # As RandomForest is.


def _saved(committee: Any) -> SavedMembers:
    stream = java("java.io.ByteArrayOutputStream")()
    java("weka.core.SerializationHelper").write(stream, committee.members())
    return SavedMembers(bytes(stream.toByteArray()))
