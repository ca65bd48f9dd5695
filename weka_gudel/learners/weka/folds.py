"""Weka's own folds and splits, as row numbers."""

import math
import threading
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.tables import java_array, java_rows, to_instances


class LoadedData:
    """A data set inside the JVM, shared by all the folds and threads that work on it."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.training = to_instances(dataset.table, dataset.class_index)
        self.test = self.training
        if dataset.test is not None:
            self.test = to_instances(dataset.test, dataset.class_index)
        self._lock = threading.Lock()
        self._latest_folds: tuple[tuple[int, int], Any] | None = None
        self._columns: tuple[Any, Any] | None = None

    @cached_property
    def obstacle(self) -> str | None:
        return obstacle_in(self.training)

    def training_rows(self, rows: Ints) -> Any:
        return java("gudel.bridge.Tables").select(self.training, java_rows(rows))

    def columns(self) -> tuple[Any, Any]:
        """The training and test data as the faster learners take them."""
        with self._lock:
            if self._columns is None:
                training = (of := java("gudel.fast.Columns"))(self.training)
                self._columns = training, training if self.test is self.training else of(self.test)
            return self._columns

    @translated()
    def fold(self, folds: int, seed: int, number: int) -> Split:
        """Cross-validation fold `number`, counted from 1."""
        with self._lock:
            if self._latest_folds is None or self._latest_folds[0] != (folds, seed):
                made = java("gudel.bridge.Folds")(self.training, folds, seed)
                self._latest_folds = (folds, seed), made
            made = self._latest_folds[1]
        return Split(_rows(made.training(number - 1)), _rows(made.test(number - 1)))

    @translated()
    def percentage_split(self, percentage: float, seed: int) -> Split:
        order = _rows(java("gudel.bridge.Folds").shuffled(self.training, seed))
        cut = training_size(len(order), percentage)
        return Split(order[:cut], order[cut:])


def obstacle_in(instances: Any) -> str | None:
    """Why the faster learners cannot be trained on these rows, if they cannot."""
    found = java("gudel.fast.Columns").obstacleIn(instances)
    return None if found is None else str(found)


def java_groups(groups: Ints | None) -> Any:
    return None if groups is None else java_rows(groups)


def bootstraps(
    weights: Floats,
    percent: int,
    seeds: list[int],
    groups: Ints | None = None,
    evenly: bool = False,
    takes_weights: bool = False,
) -> Iterator[tuple[Ints, Bools, Floats | None]]:
    """Draw Bagging's bootstrap for each seed, as `gudel.Bootstraps` explains.

    Each has the rows' places, a mark on those in the bag, and any weights for the learner.
    """
    places = java_rows(np.arange(len(weights)))
    with translated():
        drawer = java("gudel.Bootstraps")(
            places, java_array(weights), percent, java_groups(groups), evenly
        )
        passed = drawer.weightsFor(takes_weights)
        for seed in ((seed + 2**31) % 2**32 - 2**31 for seed in seeds):  # Java's int wraps.
            in_bag = java_array(np.zeros(len(weights), bool))
            drawn = _rows(drawer.draw(seed, in_bag, takes_weights))
            yield drawn, np.array(in_bag, bool), None if passed is None else np.array(passed)


def training_size(rows: int, percentage: float) -> int:
    """Halves round up, as in Java."""
    return math.floor(rows * percentage / 100 + 0.5)


def _rows(numbers: Any) -> Ints:
    return np.array(numbers, np.int64)
