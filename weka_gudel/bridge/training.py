"""Train in Weka, and bring the members' distributions back."""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import jpype
import numpy as np

from weka_gudel.bridge.folds import LoadedData
from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import FILTER, Command, template
from weka_gudel.bridge.tables import chunks
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset


@dataclass(frozen=True)
class Bag:
    """Bagging's own settings, and whether its members' accuracy is wanted."""

    size: int
    percent: int
    seed: int
    measure_accuracy: bool


@dataclass(frozen=True)
class Recipe:
    """A learner, alone or in a bag, behind a filter or not."""

    learner: Command
    bag: Bag | None
    data_filter: Command | None


@dataclass(frozen=True)
class Protocol:
    """How a data set is cut: into `folds`, by `percentage`, or, with neither, by a test file."""

    folds: int | None
    percentage: float | None


class Trained(NamedTuple):
    """What one training leaves behind.

    `proba` is (members, test rows, classes). `accuracy` has each member's ``"training"`` and
    ``"out_of_bag"`` accuracy, if the bag asked for them.
    """

    proba: Floats
    accuracy: dict[str, Floats]


class Trainer:
    """Trains on `threads` Java threads, for any number of Python threads at once."""

    def __init__(self, threads: int) -> None:
        self._workers = java("gudel.Workers")(threads)
        self._lock = threading.Lock()
        # Folds come in the order of their data sets, so earlier ones can leave the heap.
        self._loaded = lru_cache(maxsize=2)(LoadedData)

    def close(self) -> None:
        """Stop training. Calls under way fail at once."""
        self._workers.close()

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
            data = self._load(dataset)
            committee = self._committee(_select(data.training, training_rows), recipe)
            members, classes = int(committee.size()), len(dataset.classes)
            proba = np.empty((members, len(test_rows), classes))
            for chunk in chunks(len(test_rows), members * classes):
                flat = committee.distributions(_select(data.test, test_rows[chunk]))
                proba[:, chunk] = np.asarray(flat).reshape(members, -1, classes)
            accuracy = {}
            if recipe.bag is not None and recipe.bag.measure_accuracy:
                accuracy["training"] = np.array(committee.trainingAccuracy())
                accuracy["out_of_bag"] = np.array(committee.outOfBagAccuracy())
            return Trained(proba, accuracy)

    def _committee(self, training: Any, recipe: Recipe) -> Any:
        committee, bag, data_filter = java("gudel.bridge.Committee"), recipe.bag, None
        if recipe.data_filter is not None:
            data_filter = java("gudel.bridge.OpenFilter")(template(recipe.data_filter, FILTER))
        common = self._workers, template(recipe.learner), data_filter, training
        if bag is None:
            return committee.alone(*common)
        return committee.bagged(*common, bag.size, bag.percent, bag.seed, bag.measure_accuracy)

    def _load(self, dataset: Dataset) -> LoadedData:
        with self._lock:
            return self._loaded(dataset)


def _select(instances: Any, rows: Ints) -> Any:
    return java("gudel.bridge.Tables").select(instances, jpype.JArray.of(rows.astype(np.int32)))
