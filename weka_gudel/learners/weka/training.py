"""Train in Weka, and bring the members' distributions back."""

import re
import threading
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cache, lru_cache, partial
from time import perf_counter
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Outputs
from weka_gudel.core.arrays import ROUNDING_BELOW_ZERO, UNLABELLED
from weka_gudel.core.training import OutOfBag, Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import JavaError, log, quoted
from weka_gudel.learners.recipe import Command, Recipe, Split
from weka_gudel.learners.weka.folds import LoadedData, java_groups, obstacle_in
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.specs import FILTER, has_fast_equivalent, template
from weka_gudel.learners.weka.tables import chunks, java_rows, plain_table
from weka_gudel.learners.weka.threads import interruptible, third_party_in, workers_for

_UNDERFLOW = " NaiveBayes does so on many columns. For counts of words, use NaiveBayesMultinomial."


class Member(NamedTuple):
    """One that is trained, and not yet saved. Only this folder looks inside."""

    classifier: Any


def obstacle_to(recipe: Recipe, for_numbers: bool = False) -> str | None:
    """Why our faster learners cannot follow it, on any data."""
    if recipe.stock:
        return "--stock asks for it"
    if not has_fast_equivalent(recipe.command, recipe.bag is not None, for_numbers):
        if for_numbers:
            return "the target is numeric"
        return "only J48, RandomTree and NaiveBayes have faster equivalents, for most options"
    return None


class Trainer:
    """Trains on `threads` Java threads, for any number of Python threads at once."""

    def __init__(self, threads: int) -> None:
        self.threads, self.is_closed = threads, False
        self._workers = java("gudel.Workers")(threads)
        self._lock = threading.Lock()
        # Folds come in the order of their data sets, so earlier ones can leave the heap.
        self._loaded = lru_cache(maxsize=2)(LoadedData)
        self._explain = cache(log.debug)  # Once for each reason.

    def close(self) -> None:
        """Stop training. Calls under way fail at once."""
        self.is_closed = True
        self._workers.close()
        self._loaded.cache_clear()

    def load(self, dataset: Dataset) -> LoadedData:
        with self._lock, translated():
            return self._loaded(dataset)

    def fit(self, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents) -> Fit:
        """Train, and ask the members about the test rows."""
        with translated(), self.turn_of(recipe) as workers:
            start = perf_counter()
            committee = self.committee(workers, dataset, split, recipe, contents)
            trained = perf_counter()
            fit = fit_of(committee, HeldOut.of(dataset, split.test), contents)
            if recipe.is_timed:
                seconds = trained - start, perf_counter() - trained
                saved = java("gudel.bridge.ModelFile").write([committee.members()])
                fit = replace(fit, resources={contents.members: (*seconds, len(saved))})
            if contents.features:
                fit = self._with_features(fit, committee, dataset, split, recipe)
            if not recipe.keeps_members:
                return fit
            return replace(fit, members=tuple(map(Member, committee.members())))

    def _with_features(
        self, fit: Fit, committee: Any, dataset: Dataset, split: Split, recipe: Recipe
    ) -> Fit:
        """Add the columns as the members saw them, and so after any filter."""
        places = np.flatnonzero(~np.isnan(fit.training.row_weights))
        size, classes = len(fit.training), len(dataset.classes) or 1
        proba, ask = np.empty((size, len(places), classes)), committee.trainingDistributions
        for chunk in chunks(len(places), size * classes):
            flat = interruptible(partial(ask))(java_rows(places[chunk]))
            proba[:, chunk] = np.reshape(flat, (size, -1, classes))
        if recipe.data_filter is not None:
            dataset, split = self.filtered(dataset, split, recipe.data_filter)
        return fit.with_features(dataset, split.training[places], split.test, proba)

    def filtered(
        self, dataset: Dataset, split: Split, data_filter: Command
    ) -> tuple[Dataset, Split]:
        """The split's rows as a model behind the filter gets them. Test rows lose their labels."""
        data, alone = self.load(dataset), third_party_in(template(data_filter, FILTER))
        with translated(), workers_for(alone, self._workers) as workers:
            filtered = _filtered(workers, data, split, data_filter)
            training, test = (
                replace(plain_table(rows, dataset.table.source), typed=dataset.table.typed)
                for rows in (filtered.training, filtered.shown(data.test, java_rows(split.test)))
            )
        groups = dataset.groups and dataset.groups._replace(numbers=dataset.units[split.training])
        shown = Dataset(dataset.name, training, int(filtered.training.classIndex()), test, groups)
        return shown, Split(np.arange(len(training)), np.arange(len(test)))

    def turn_of(self, recipe: Recipe) -> AbstractContextManager[Any]:
        """Gives the workers on which the recipe may be trained and asked."""
        with self._lock:
            if unknown := _third_party_in(recipe.command, recipe.data_filter):
                self._explain("%s is not known to be safe on threads, so it runs alone.", unknown)
        return workers_for(unknown, self._workers)

    @interruptible
    def committee(
        self,
        workers: Any,
        dataset: Dataset,
        split: Split,
        recipe: Recipe,
        contents: Contents,
    ) -> Any:
        """The trained members, as a Java object. For use inside this folder."""
        data, learner, bag = self.load(dataset), template(recipe.command), None
        if recipe.bag is not None:
            groups = recipe.groups_of(dataset, split)
            settings = recipe.first, contents.members, *recipe.bag, contents.accuracy
            bag = java("gudel.bridge.Committee$Bag")(
                *settings, java_groups(groups), recipe.draws_evenly
            )
            if recipe.on_members:
                bag.onMember = java("java.lang.Runnable") @ partial(recipe.on_members, 1)
        if (fold := self._fast_fold(workers, dataset, split, recipe)) is not None:
            way, given = java("gudel.bridge.FastCommittee"), [fold]
        else:
            way = java("gudel.bridge.StockCommittee")
            given = [data.training_rows(split.training), data.test, _filter_of(recipe.data_filter)]
        if bag is not None:
            return way.bagged(workers, learner, *given, bag)
        if contents.members:
            return way.opened(workers, learner, *given, contents.accuracy)
        return way.alone(workers, learner, *given)

    def _fast_fold(self, workers: Any, dataset: Dataset, split: Split, recipe: Recipe) -> Any:
        """None if Weka's own learner must do the training."""
        data = self.load(dataset)
        # Filtered data is judged fold by fold.
        obstacle = obstacle_to(recipe, not dataset.classes) or (
            None if recipe.data_filter else data.obstacle
        )
        if obstacle is None:
            if recipe.data_filter is None:
                training, test = data.columns()
                return java("gudel.bridge.FastFold").of(training, java_rows(split.training), test)
            if recipe.data_filter not in split.filtered:
                split.filtered[recipe.data_filter] = _filtered_fold(
                    workers, data, split, recipe.data_filter
                )
            fold, obstacle = split.filtered[recipe.data_filter]
            if obstacle is None:
                return fold
        with self._lock:
            self._explain("%s: using Weka's own %s, as %s.", dataset.name, recipe.command, obstacle)
        return None


def _filtered_fold(
    workers: Any, data: LoadedData, split: Split, data_filter: Command
) -> tuple[Any, str | None]:
    """The fold as the faster learners take it, or else why they cannot."""
    filtered = _filtered(workers, data, split, data_filter)
    if (obstacle := obstacle_in(filtered.training)) is not None:
        return None, obstacle
    return java("gudel.bridge.FastFold").behind(filtered, data.test), None


def _filtered(workers: Any, data: LoadedData, split: Split, data_filter: Command) -> Any:
    unfiltered = data.training_rows(split.training)
    return java("gudel.bridge.Filtered")(workers, _filter_of(data_filter), unfiltered)


def _filter_of(data_filter: Command | None) -> Any:
    """A new one, or None."""
    return data_filter and java("gudel.bridge.OpenFilter")(template(data_filter, FILTER))


@cache
def _third_party_in(learner: Command, data_filter: Command | None) -> str | None:
    if has_fast_equivalent(learner, in_bag=False) and data_filter is None:
        return None
    in_filter = None if data_filter is None else third_party_in(template(data_filter, FILTER))
    third_party = third_party_in(template(learner))
    if third_party and re.search(r"-num-slots (?!1\b)", str(learner)):
        log.warning(
            "%s is not known to be safe on threads, so with -num-slots its results may vary.",
            third_party,
        )
    return third_party or in_filter


def fit_of(committee: Any, test: HeldOut, contents: Contents) -> Fit:
    """Bring across what a committee did in training, and what it says of the test rows."""
    outputs = outputs_of(committee, test, contents)
    if not contents.members:
        return Fit(Training.unmeasured(np.ones(0)), outputs)
    sizes = contents.out_of_bag
    left_out = _out_of_bag(committee, sizes, bool(test.classes)) if sizes else None
    return Fit(replace(_training_of(committee), out_of_bag=left_out), outputs)


@interruptible
def outputs_of(committee: Any, test: HeldOut, contents: Contents) -> Outputs:
    """Chunk by chunk. A filter passes each chunk's rows once, for both questions."""
    rows, classes = test.rows, len(test.classes) or 1
    size = int(committee.size()) if contents.members else 0
    proba = np.empty((int(committee.answering()), len(rows), classes))
    counts = np.empty((size, len(rows), classes)) if contents.leaf_counts else None
    for chunk in chunks(len(rows), len(proba) * classes):
        asked = java_rows(rows[chunk])
        proba[:, chunk] = np.reshape(
            committee.distributions(asked), (len(proba), len(asked), classes)
        )
        if counts is not None:
            counts[:, chunk] = np.reshape(committee.leafCounts(asked), (size, -1, classes))
    if test.classes and not (proba.min(initial=0) >= ROUNDING_BELOW_ZERO and proba.sum() < np.inf):
        model, row = np.argwhere(~((proba >= ROUNDING_BELOW_ZERO) & (proba < np.inf)).all(2))[0]
        raise JavaError(
            f"{f'Member {model + 1}' if model < size else 'The model'} answers row {rows[row] + 1} "
            f"with {quoted(proba[model, row].tolist())}, which are no probabilities."
            + (_UNDERFLOW if np.isnan(proba[model, row]).any() else "")
        )
    return Outputs(test, proba[:size], counts, proba[size] if size < len(proba) else None)


def _training_of(committee: Any) -> Training:
    weights = np.array(committee.ownWeights())
    if not committee.knowsAccuracy():
        return Training.unmeasured(weights)
    accuracies = committee.trainingAccuracy(), committee.outOfBagAccuracy()
    bits = np.array([np.asarray(committee.rightRows()), np.asarray(committee.drawnRows())])
    packed = bits.view(np.uint8).reshape(2, len(weights), -1).swapaxes(0, 1)
    return Training(weights, np.column_stack(accuracies), packed, np.array(committee.rowWeights()))


@interruptible
def _out_of_bag(committee: Any, sizes: tuple[int, ...], has_classes: bool) -> OutOfBag:
    weights, labels = np.array(committee.rowWeights()), np.array(committee.rowLabels())
    counts = [size or int(committee.size()) for size in sizes]
    found = zip(sizes, committee.outOfBagMeans(counts), strict=True)
    means = {size: np.array(flat).reshape(1, len(labels), -1) for size, flat in found}
    if has_classes:
        labels = np.nan_to_num(labels, nan=UNLABELLED).astype(np.int64)
    return OutOfBag(labels, np.nan_to_num(weights), means)
