"""Train in Weka, and bring the members' distributions back."""

import logging
import threading
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.bridge.folds import LoadedData
from weka_gudel.bridge.interrupts import interruptible
from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import FILTER, Command, template
from weka_gudel.bridge.tables import chunks, java_array
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bag:
    """Bagging's own settings."""

    size: int
    percent: int
    seed: int


@dataclass(frozen=True)
class Recipe:
    """A learner in a bag, alone, or, if it `is_ensemble`, opened up; behind a filter or not."""

    learner: Command
    bag: Bag | None
    data_filter: Command | None
    stock: bool = False
    is_ensemble: bool = False
    measure_accuracy: bool = False
    leaf_counts: bool = False


@dataclass(frozen=True)
class Protocol:
    """How a data set is cut: into `folds`, by `percentage`, or, with neither, by a test file."""

    folds: int | None
    percentage: float | None


class Trained(NamedTuple):
    """What one training leaves behind.

    `proba` and `leaf_counts` are (members, test rows, classes). `evidence` has each member's weight
    in its ``"ensemble"`` and, if measured, its ``"training"`` and ``"out_of_bag"`` accuracy.
    """

    proba: Floats
    leaf_counts: Floats | None
    evidence: dict[str, Floats]


class Trainer:
    """Trains on `threads` Java threads, for any number of Python threads at once."""

    def __init__(self, threads: int) -> None:
        self._workers = java("gudel.Workers")(threads)
        self._lock = threading.Lock()
        # Folds come in the order of their data sets, so earlier ones can leave the heap.
        self._loaded = lru_cache(maxsize=2)(LoadedData)
        self._explain = cache(_log.debug)  # Once for each reason.

    def close(self) -> None:
        """Stop training. Calls under way fail at once."""
        self._workers.close()
        self._loaded.cache_clear()

    def split(
        self, dataset: Dataset, protocol: Protocol, seed: int, fold: int
    ) -> tuple[Ints, Ints]:
        """The training and test rows of a fold, each in Weka's order."""
        with translated():
            if protocol.folds is not None:
                return self._load(dataset).fold(protocol.folds, seed, fold)
            if protocol.percentage is not None:
                return self._load(dataset).percentage_split(protocol.percentage, seed)
        return np.arange(len(dataset.table)), np.arange(len(dataset.test_table))

    def train(self, dataset: Dataset, rows: tuple[Ints, Ints], recipe: Recipe) -> Trained:
        """Train on the first of `rows`, and predict the second."""
        training_rows, test_rows = rows
        with translated():
            committee = self.committee(dataset, training_rows, recipe)
            return answers_of(committee, test_rows, len(dataset.classes) or 1, recipe.leaf_counts)

    @interruptible
    def committee(self, dataset: Dataset, rows: Ints, recipe: Recipe) -> Any:
        """The trained members, as a Java object. For use inside the bridge."""
        data, learner, bag = self._load(dataset), template(recipe.learner), None
        if recipe.bag is not None:
            bag = java("gudel.bridge.Committee$Bag")(*astuple(recipe.bag), recipe.measure_accuracy)
        if (obstacle := self.obstacle(dataset, recipe)) is None:
            (training, test), fast = data.columns(), java("gudel.fast.Learner").like(learner)
            return java("gudel.bridge.FastCommittee")(
                self._workers, fast, bag, training, _java_rows(rows), test
            )
        with self._lock:
            self._explain("%s: using Weka's own %s, as %s.", dataset.name, recipe.learner, obstacle)
        data_filter = None
        if recipe.data_filter is not None:
            data_filter = java("gudel.bridge.OpenFilter")(template(recipe.data_filter, FILTER))
        training = java("gudel.bridge.Tables").select(data.training, _java_rows(rows))
        stock = java("gudel.bridge.StockCommittee")
        common = self._workers, learner, training, data.test, data_filter
        if recipe.is_ensemble:
            return stock.opened(*common, recipe.measure_accuracy)
        return stock.alone(*common) if bag is None else stock.bagged(*common, bag)

    def obstacle(self, dataset: Dataset, recipe: Recipe) -> str | None:
        """Why our faster learners cannot do this training, if they cannot."""
        if recipe.stock:
            return "--stock asks for it"
        if recipe.data_filter is not None:
            return "the data is filtered, or has label noise"
        if java("gudel.fast.Learner").like(template(recipe.learner)) is None:
            return "only J48 and NaiveBayes have faster equivalents, and not for all options"
        found = self._load(dataset).columns()[0].obstacle()
        return None if found is None else str(found)

    def _load(self, dataset: Dataset) -> LoadedData:
        with self._lock:
            return self._loaded(dataset)


@interruptible
def answers_of(committee: Any, rows: Ints, classes: int, leaf_counts: bool) -> Trained:
    """Bring a committee's answers for these test rows across, chunk by chunk."""
    members = int(committee.size())

    def fetched(question: Any) -> Floats:
        answers = np.empty((members, len(rows), classes))
        for chunk in chunks(len(rows), members * classes):
            flat = np.asarray(question(_java_rows(rows[chunk])))
            answers[:, chunk] = flat.reshape(members, -1, classes)
        return answers

    proba = fetched(committee.distributions)
    counts = fetched(committee.leafCounts) if leaf_counts else None
    return Trained(proba, counts, evidence_of(committee))


def evidence_of(committee: Any) -> dict[str, Floats]:
    evidence = {"ensemble": np.array(committee.ownWeights())}
    if committee.knowsAccuracy():
        evidence["training"] = np.array(committee.trainingAccuracy())
        evidence["out_of_bag"] = np.array(committee.outOfBagAccuracy())
    return evidence


def _java_rows(rows: Ints) -> Any:
    return java_array(rows.astype(np.int32))
