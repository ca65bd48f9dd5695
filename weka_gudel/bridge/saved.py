"""Trained members that outlive their training: from a saved Weka model, or kept for pickling."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import template
from weka_gudel.bridge.strangers import stranger_in, workers_for
from weka_gudel.bridge.tables import plain_table, to_instances
from weka_gudel.bridge.training import Recipe, Trainer, fit_of
from weka_gudel.core.arrays import Ints
from weka_gudel.core.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.store.commands import Command
from weka_gudel.store.manifest import EnsembleEntry

OPEN_ENSEMBLES = "Bagging, RandomForest, RandomSubSpace, RandomCommittee, AdaBoostM1 and Vote"
_JAVAS_MARK = b"\xac\xed"


@dataclass
class SavedMembers:
    """`serialised` holds only Weka's own classes, so any JVM with Weka can read it.

    Pickled estimators name this class, so it must keep its name and its module.
    """

    serialised: bytes

    def __getstate__(self) -> dict[str, bytes]:
        return {"serialised": self.serialised}

    @classmethod
    def of(cls, members: Iterable[Any]) -> "SavedMembers":
        array = java("weka.classifiers.Classifier")[:](list(members))
        with translated():
            return cls(bytes(java("gudel.bridge.ModelFile").write([array])))

    def as_trained(self) -> Any:
        """A new copy, since some learners change as they predict. For use inside the bridge."""
        return java("gudel.bridge.ModelFile").read(self.serialised)[0]

    @cached_property
    def _members(self) -> Any:
        return self.as_trained()

    @cached_property
    def _by_learner(self) -> dict[str, Any]:
        """One member of each, under its command line without the seed."""
        spelled = java("weka.core.Utils").toCommandLine
        return {re.sub(r"-S -?\d+", "", str(spelled(own))): own for own in self._members}

    @cached_property
    def _stranger(self) -> str | None:
        return next(filter(None, map(stranger_in, self._by_learner.values())), None)

    def tested_on(
        self, dataset: Dataset, parts: Iterable[Ints], leaf_counts: bool, jobs: int
    ) -> Iterator[Fit]:
        """One fit for each part of the rows."""
        with translated(), closing(java("gudel.Workers")(jobs)) as threads:
            test = to_instances(dataset.test_table, dataset.class_index)
            # A search for neighbours widens its ranges by each row that it is asked about.
            changes = any("weka.core.neighboursearch" in line for line in self._by_learner)
            members = self.as_trained() if changes else self._members
            for rows in parts:
                with workers_for(self._stranger, threads) as workers:
                    asked = java("gudel.bridge.StockCommittee")(workers, members, test, None)
                    fit = fit_of(asked, dataset.held_out(rows), Contents(1, False, leaf_counts))
                yield fit


class TrainedMembers:
    """Weka's own members, which take turns by learner."""

    def __init__(self, bags: list[Any]) -> None:
        self._members = [member for turn in zip(*bags, strict=True) for member in turn]

    def saved(self, kept: Ints) -> SavedMembers:
        return SavedMembers.of(self._members[place] for place in kept)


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


def stored_in(content: bytes, source: str) -> list[Any]:
    """A model file's classifier, its data's header, and whatever follows."""
    refusal = f"{source} cannot be read as a Weka model: "
    try:
        content = gzip.decompress(content) if source.lower().endswith(".gz") else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{refusal}{error}.") from None
    if not content.startswith(_JAVAS_MARK):
        raise InputError(f"{refusal}it is not a model file, such as gudel fit or Weka saves.")
    with translated(InputError, refusal):
        stored: list[Any] = list(java("gudel.bridge.ModelFile").read(content))
    model, header = (stored + [None] * 2)[:2]
    is_model = isinstance(model, java("weka.classifiers.Classifier"))
    if not (is_model and isinstance(header, java("weka.core.Instances"))):
        raise InputError(f"{source} does not hold a classifier and its data's header.")
    return stored


def train_members(
    dataset: Dataset, recipes: list[Recipe], contents: Contents, jobs: int
) -> tuple[TrainedMembers, Fit]:
    """A stock bag of each recipe on all of the data, and their pool's fit, with no test rows."""
    rows, bags, fits = np.arange(len(dataset.table)), [], []
    with translated(), closing(Trainer(jobs)) as trainer:
        for recipe in recipes:
            # A faster equivalent says the same of the training rows, and much sooner.
            has_twin = (contents.accuracy or contents.out_of_bag) and not trainer.obstacle(
                dataset, recipe
            )
            with trainer.turn_of(recipe) as workers:
                train = partial(trainer.committee, workers, dataset, rows)
                plain = Contents(contents.members)
                stock = train(replace(recipe, stock=True), plain if has_twin else contents)
                asked = train(recipe, contents) if has_twin else stock
                fits.append(fit_of(asked, dataset.held_out(rows[:0]), contents))
            bags.append(stock.members())
    return TrainedMembers(bags), Fit.pooled(fits)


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
