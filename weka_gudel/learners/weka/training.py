"""Train in Weka, and bring the members' distributions back."""

import logging
import re
import threading
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Members
from weka_gudel.core.arrays import ROUNDING_BELOW_ZERO
from weka_gudel.core.out_of_bag import OutOfBag
from weka_gudel.core.predictions import UNLABELLED
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import JavaError, quoted
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.folds import LoadedData, Split, obstacle_in
from weka_gudel.learners.weka.interrupts import interruptible
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.specs import FILTER, has_fast_equivalent, template
from weka_gudel.learners.weka.tables import chunks, java_rows
from weka_gudel.learners.weka.third_party import stranger_in, workers_for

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

    @property
    def obstacle(self) -> str | None:
        """Why our faster learners cannot follow it, on any data."""
        if self.stock:
            return "--stock asks for it"
        if not has_fast_equivalent(self.learner, in_bag=self.bag is not None):
            return "only J48, RandomTree and NaiveBayes have faster equivalents, for most options"
        return None

    def train(
        self, trainer: "Trainer", dataset: Dataset, split: Split, contents: Contents, first: int = 0
    ) -> Fit:
        return trainer.fit(dataset, split, self, contents, first)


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
        with translated(), self.turn_of(recipe) as workers:
            committee = self.committee(workers, dataset, split, recipe, contents, first)
            return fit_of(committee, dataset.held_out(split.test), contents)

    def turn_of(self, recipe: Recipe) -> AbstractContextManager[Any]:
        """Gives the workers on which the recipe may be trained and asked."""
        with self._lock:
            if stranger := _stranger_in(recipe.learner, recipe.data_filter):
                self._explain("%s is not known to be safe on threads, so it runs alone.", stranger)
        return workers_for(stranger, self._workers)

    @interruptible
    def committee(
        self,
        workers: Any,
        dataset: Dataset,
        split: Split,
        recipe: Recipe,
        contents: Contents,
        first: int = 0,
    ) -> Any:
        """The trained members, as a Java object. For use inside the bridge."""
        data, learner, bag = self.load(dataset), template(recipe.learner), None
        if recipe.bag is not None:
            settings = first, contents.members, *recipe.bag, contents.accuracy
            bag = java("gudel.bridge.Committee$Bag")(*settings)
        if (fold := self._fast_fold(workers, dataset, split, recipe)) is not None:
            way, given = java("gudel.bridge.FastCommittee"), [fold]
        else:
            way = java("gudel.bridge.StockCommittee")
            given = [data.training_rows(split.training), data.test, _filter_of(recipe)]
        if bag is not None:
            return way.bagged(workers, learner, *given, bag)
        if contents.members:
            return way.opened(workers, learner, *given, contents.accuracy)
        return way.alone(workers, learner, *given)

    def obstacle(self, dataset: Dataset, recipe: Recipe) -> str | None:
        """Why our faster learners cannot do this training. Filtered data is judged fold by fold."""
        return recipe.obstacle or (None if recipe.data_filter else self.load(dataset).obstacle)

    def _fast_fold(self, workers: Any, dataset: Dataset, split: Split, recipe: Recipe) -> Any:
        """None if Weka's own learner must do the training."""
        data = self.load(dataset)
        if (obstacle := self.obstacle(dataset, recipe)) is None:
            if recipe.data_filter is None:
                training, test = data.columns()
                return java("gudel.bridge.FastFold").of(training, java_rows(split.training), test)
            if recipe.data_filter not in split.filtered:
                split.filtered[recipe.data_filter] = _filtered_fold(workers, data, split, recipe)
            fold, obstacle = split.filtered[recipe.data_filter]
            if obstacle is None:
                return fold
        with self._lock:
            self._explain("%s: using Weka's own %s, as %s.", dataset.name, recipe.learner, obstacle)
        return None


def _filtered_fold(
    workers: Any, data: LoadedData, split: Split, recipe: Recipe
) -> tuple[Any, str | None]:
    """The fold as the faster learners take it, or else why they cannot."""
    unfiltered = data.training_rows(split.training)
    filtered = java("gudel.bridge.Filtered")(workers, _filter_of(recipe), unfiltered)
    if (obstacle := obstacle_in(filtered.training)) is not None:
        return None, obstacle
    return java("gudel.bridge.FastFold").behind(filtered, data.test), None


def _filter_of(recipe: Recipe) -> Any:
    """A new one, or None."""
    if recipe.data_filter is None:
        return None
    return java("gudel.bridge.OpenFilter")(template(recipe.data_filter, FILTER))


@cache
def _stranger_in(learner: Command, data_filter: Command | None) -> str | None:
    if has_fast_equivalent(learner, in_bag=False) and data_filter is None:
        return None
    in_filter = None if data_filter is None else stranger_in(template(data_filter, FILTER))
    stranger = stranger_in(template(learner))
    if stranger and re.search(r"-num-slots (?!1\b)", str(learner)):
        _log.warning(
            "%s is not known to be safe on threads, so with -num-slots its results may vary.",
            stranger,
        )
    return stranger or in_filter


@interruptible
def fit_of(committee: Any, test: HeldOut, contents: Contents) -> Fit:
    """Bring a committee's distributions and leaf counts across, chunk by chunk."""
    rows, classes = test.rows, len(test.classes) or 1
    size = int(committee.size()) if contents.members else 0
    proba = np.empty((int(committee.answering()), len(rows), classes))
    counts = np.empty((size, len(rows), classes)) if contents.leaf_counts else None
    for chunk in chunks(len(rows), len(proba) * classes):
        asked = java_rows(rows[chunk])
        proba[:, chunk] = np.reshape(committee.distributions(asked), (len(proba), -1, classes))
        if counts is not None:
            counts[:, chunk] = np.reshape(committee.leafCounts(asked), (size, -1, classes))
    if test.classes and not (proba.min(initial=0) >= ROUNDING_BELOW_ZERO and proba.sum() < np.inf):
        model, row = np.argwhere(~((proba >= ROUNDING_BELOW_ZERO) & (proba < np.inf)).all(2))[0]
        raise JavaError(
            f"{f'Member {model + 1}' if model < size else 'The model'} answers row {rows[row] + 1} "
            f"with {quoted(proba[model, row].tolist())}, which are no probabilities."
        )
    members = None
    if size:
        left_out = out_of_bag_of(committee, contents.out_of_bag)
        members = Members(proba[:size], counts, training_of(committee), left_out)
    return Fit(test, members, proba[size] if size < len(proba) else None)


def training_of(committee: Any) -> Training:
    weights = np.array(committee.ownWeights())
    if not committee.knowsAccuracy():
        return Training.unmeasured(weights)
    accuracies = committee.trainingAccuracy(), committee.outOfBagAccuracy()
    bits = np.array([np.asarray(committee.rightRows()), np.asarray(committee.drawnRows())])
    packed = bits.view(np.uint8).reshape(2, len(weights), -1).swapaxes(0, 1)
    return Training(weights, np.column_stack(accuracies), packed, np.array(committee.rowWeights()))


def out_of_bag_of(committee: Any, sizes: tuple[int, ...]) -> OutOfBag | None:
    if not sizes:
        return None
    weights, labels = np.array(committee.rowWeights()), np.array(committee.rowLabels())
    counts = [size or int(committee.size()) for size in sizes]
    found = zip(sizes, committee.outOfBagMeans(counts), strict=True)
    means = {size: np.array(flat).reshape(1, len(labels), -1) for size, flat in found}
    labels = np.nan_to_num(labels, nan=UNLABELLED).astype(np.int64)
    return OutOfBag(labels, np.nan_to_num(weights), means)
