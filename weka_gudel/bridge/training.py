"""Train in Weka, and bring the members' distributions back."""

import logging
import threading
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.bridge.folds import LoadedData, Split
from weka_gudel.bridge.interrupts import interruptible
from weka_gudel.bridge.jvm import java, translated
from weka_gudel.bridge.learners import FILTER, template
from weka_gudel.bridge.tables import chunks, java_array
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.fit import Contents, Fit, Members
from weka_gudel.core.measures import class_priors
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.store.commands import Command

_log = logging.getLogger(__name__)


class Bag(NamedTuple):
    """Bagging's settings, but for its size: member i is the same in a bag of any size."""

    percent: int
    seed: int


@dataclass(frozen=True)
class Recipe:
    """A learner, in a bag or not, behind a filter or not. `stock` changes no number."""

    learner: Command
    bag: Bag | None
    data_filter: Command | None
    stock: bool = False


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

    def load(self, dataset: Dataset) -> LoadedData:
        with self._lock, translated():
            return self._loaded(dataset)

    def fit(
        self, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents, first: int = 0
    ) -> Fit:
        """Train and predict. Of a bag, the members before the `first` are left out."""
        classes = len(dataset.classes) or 1
        with translated():
            committee = self.committee(dataset, split.training, recipe, contents, first)
            proba, counts = answers_of(committee, split.test, classes, contents.leaf_counts)
            size = int(committee.size()) if contents.members else 0
            members = Members(proba[:size], counts, training_of(committee)) if size else None
        labels, priors = dataset.labels(dataset.table)[split.training], None
        if dataset.classes:
            priors = class_priors(labels, dataset.table.weights[split.training], classes)
        answer = proba[size] if size < len(proba) else None
        return Fit(dataset.held_out(split.test), members, answer, len(labels), priors)

    @interruptible
    def committee(
        self, dataset: Dataset, rows: Ints, recipe: Recipe, contents: Contents, first: int = 0
    ) -> Any:
        """The trained members, as a Java object. For use inside the bridge."""
        data, learner, bag = self.load(dataset), template(recipe.learner), None
        if recipe.bag is not None:
            settings = first, contents.members, *recipe.bag, contents.accuracy
            bag = java("gudel.bridge.Committee$Bag")(*settings)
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
        if bag is not None:
            return stock.bagged(*common, bag)
        return (
            stock.opened(*common, contents.accuracy) if contents.members else stock.alone(*common)
        )

    def obstacle(self, dataset: Dataset, recipe: Recipe) -> str | None:
        """Why our faster learners cannot do this training, if they cannot."""
        if recipe.stock:
            return "--stock asks for it"
        if recipe.data_filter is not None:
            return "the data is filtered, or has label noise"
        if java("gudel.fast.Learner").like(template(recipe.learner)) is None:
            return "only J48 and NaiveBayes have faster equivalents, and not for all options"
        found = self.load(dataset).columns()[0].obstacle()
        return None if found is None else str(found)


@interruptible
def answers_of(
    committee: Any, rows: Ints, classes: int, leaf_counts: bool
) -> tuple[Floats, Floats | None]:
    """Bring a committee's distributions and leaf counts across, chunk by chunk."""
    models = int(committee.answering())

    def fetched(question: Any) -> Floats:
        answers = np.empty((models, len(rows), classes))
        for chunk in chunks(len(rows), models * classes):
            flat = np.asarray(question(_java_rows(rows[chunk])))
            answers[:, chunk] = flat.reshape(models, -1, classes)
        return answers

    return fetched(committee.distributions), fetched(committee.leafCounts) if leaf_counts else None


def training_of(committee: Any) -> Training:
    weights = np.array(committee.ownWeights())
    if not committee.knowsAccuracy():
        return Training.unmeasured(weights)
    accuracies = committee.trainingAccuracy(), committee.outOfBagAccuracy()
    bits = np.array([np.asarray(committee.rightRows()), np.asarray(committee.drawnRows())])
    packed = bits.view(np.uint8).reshape(2, len(weights), -1).swapaxes(0, 1)
    return Training(weights, np.column_stack(accuracies), packed, np.array(committee.rowWeights()))


def _java_rows(rows: Ints) -> Any:
    return java_array(rows.astype(np.int32))
