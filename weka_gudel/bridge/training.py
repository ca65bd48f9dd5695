"""Train in Weka, and bring the members' distributions back."""

import logging
import threading
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.bridge.folds import LoadedData
from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import FILTER, Command, template
from weka_gudel.bridge.tables import chunks, java_array
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Bag:
    """Bagging's own settings, and whether its members' accuracy is wanted."""

    size: int
    percent: int
    seed: int
    measure_accuracy: bool


@dataclass(frozen=True)
class Recipe:
    """A learner, alone or in a bag, behind a filter or not. `stock` forbids faster equivalents."""

    learner: Command
    bag: Bag | None
    data_filter: Command | None
    stock: bool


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
            committee = self._committee(self._load(dataset), _java_rows(training_rows), recipe)
            members, classes = int(committee.size()), len(dataset.classes)
            proba = np.empty((members, len(test_rows), classes))
            for chunk in chunks(len(test_rows), members * classes):
                flat = committee.distributions(_java_rows(test_rows[chunk]))
                proba[:, chunk] = np.asarray(flat).reshape(members, -1, classes)
            accuracy = {}
            if recipe.bag is not None and recipe.bag.measure_accuracy:
                accuracy["training"] = np.array(committee.trainingAccuracy())
                accuracy["out_of_bag"] = np.array(committee.outOfBagAccuracy())
            return Trained(proba, accuracy)

    def _committee(self, data: LoadedData, rows: Any, recipe: Recipe) -> Any:
        learner, data_filter = template(recipe.learner), None
        bag = recipe.bag and java("gudel.bridge.Committee$Bag")(*astuple(recipe.bag))
        obstacle = _obstacle(data, recipe)
        if obstacle is None:
            training, test = data.columns()
            fast = java("gudel.fast.Learner").like(learner)
            return java("gudel.bridge.FastCommittee")(
                self._workers, fast, bag, training, rows, test
            )
        self._explain(f"Using Weka's own {recipe.learner.class_name}: {obstacle}.")
        if recipe.data_filter is not None:
            data_filter = java("gudel.bridge.OpenFilter")(template(recipe.data_filter, FILTER))
        return java("gudel.bridge.StockCommittee")(
            self._workers, learner, bag, data.training, rows, data.test, data_filter
        )

    def _load(self, dataset: Dataset) -> LoadedData:
        with self._lock:
            return self._loaded(dataset)


def _obstacle(data: LoadedData, recipe: Recipe) -> str | None:
    """Why our faster learners cannot do this training, if they cannot."""
    if recipe.stock:
        return "--stock asks for it"
    if recipe.data_filter is not None:
        return "the data is filtered"
    if java("gudel.fast.Learner").like(template(recipe.learner)) is None:
        return "there is no faster equivalent with these options"
    found = data.columns()[0].obstacle()
    return None if found is None else str(found)


def _java_rows(rows: Ints) -> Any:
    return java_array(rows.astype(np.int32))
