"""LeafwiseTrees as a learner. Its members leave out folds, and not the rest of a bootstrap."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache, partial
from time import perf_counter
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit, HeldOut, Outputs, training_of
from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled, uniform_draws
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table, stacked
from weka_gudel.data.thinning import for_learner
from weka_gudel.errors import JavaError
from weka_gudel.learners.leafwise.boosting import (
    Booster,
    Rows,
    best_rounds,
    check_lightgbm,
    most_rows,
)
from weka_gudel.learners.leafwise.inputs import PARTS
from weka_gudel.learners.recipe import Recipe, Split
from weka_gudel.learners.weka.compact import answers_of, outside_java, terms_of
from weka_gudel.learners.weka.learner import WekaLearner
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.training import Member, Trainer

LEAFWISE = "LeafwiseTrees"
FOLDS = 6
# More rows than this say no more of when to stop.
_MOST_LEFT_OUT = 10_000


@dataclass(frozen=True)
class LeafwiseLearner(WekaLearner):
    """Each six members in turn leave out the six folds of one shuffle of the units."""

    def shares_filter(self, recipe: Recipe) -> bool:
        return False

    def fit(
        self, trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
    ) -> Fit:
        check_lightgbm()
        test, groups = HeldOut.of(dataset, split.test), recipe.groups_of(dataset, split)
        if recipe.is_thinned and (data_filter := recipe.data_filter or recipe.member_filter):
            dataset = for_learner(dataset, str(data_filter))  # The filter meets what others' does.
        if recipe.data_filter:
            dataset, split = trainer.filtered(dataset, split, recipe.data_filter)
        start, size = perf_counter(), contents.members if recipe.bag else 1
        with ThreadPoolExecutor(trainer.threads) as threads:
            has_pairs = "-pairs" in self.command().options
            bag = _Bag(trainer, dataset, split.training, groups, recipe, has_pairs, size, threads)
            members, trained = bag.members(), perf_counter()
            proba = np.array(bag.answers(members, dataset.test_table, split.test))
            seconds = trained - start, perf_counter() - trained
            is_asked = recipe.bag and (contents.accuracy or contents.out_of_bag)
            answers = bag.answers(members, dataset.table, split.training) if is_asked else []
        marks, weights = bag.in_bag[recipe.first : size], np.ones(len(members))
        training = training_of(dataset, split.training, weights, answers, marks, contents)
        fit = Fit(training, Outputs(test, proba), members=members * recipe.keeps_members)
        if recipe.bag is None:
            outputs = Outputs(test, proba[:0], answer=proba[0])
            fit = replace(fit, training=Training.unmeasured(np.ones(0)), outputs=outputs)
        if recipe.is_timed:
            costs = *seconds, len(SavedMembers.of(members).serialised)
            fit = replace(fit, resources={contents.members: costs})
        return (
            fit.with_own_features(dataset, split.training, split.test) if contents.features else fit
        )


def outside_folds(dataset: Dataset, rows: Ints, groups: Ints | None, seed: int, size: int) -> Bools:
    """Mark the `rows` that each member may learn from, (members, rows)."""
    units = np.arange(len(rows)) if groups is None else groups
    strata = dataset.labels(dataset.table)[rows] if dataset.classes else np.zeros(len(rows))
    strata = np.where(_is_usable(dataset, rows), strata, -1)
    shuffles = [_dealt(units, strata, FOLDS, seed + first) for first in range(0, size, FOLDS)]
    return np.array([shuffles[member // FOLDS] != member % FOLDS for member in range(size)])


def _is_usable(dataset: Dataset, rows: Ints) -> Bools:
    table = dataset.table
    return np.asarray(is_labelled(dataset.labels(table)[rows]) & (table.weights[rows] > 0))


def _dealt(units: Ints, strata: Any, parts: int, seed: int) -> Ints:
    """Each row's part. The units are shuffled, and dealt out stratum by stratum."""
    _, firsts, places = np.unique(units, return_index=True, return_inverse=True)
    order = np.lexsort([uniform_draws(seed % 2**32, len(firsts)), strata[firsts]])
    return np.asarray((order.argsort() % parts)[places])


@dataclass
class _Bag:
    """The members that learn from these `rows` of the data."""

    trainer: Trainer
    dataset: Dataset
    rows: Ints
    groups: Ints | None
    recipe: Recipe
    has_pairs: bool
    size: int
    threads: ThreadPoolExecutor

    def __post_init__(self) -> None:
        self._seed = self.recipe.bag.seed if self.recipe.bag else 1
        whole = -(-self.size // FOLDS) * FOLDS
        self.in_bag = outside_folds(self.dataset, self.rows, self.groups, self._seed, whole)
        self._terms_of = cache(terms_of)

    def members(self) -> tuple[Member, ...]:
        found, skipped = list[Member](), self.recipe.first % FOLDS
        for first in range(self.recipe.first - skipped, self.size, FOLDS):
            boosters = self._each(self._booster, range(first, first + FOLDS))
            rounds = best_rounds(boosters, self._each, self.recipe.on_members or float)
            found += self._each(partial(Booster.member, rounds=rounds), boosters)
        return tuple(found[skipped:][: self.size - self.recipe.first])

    def answers(self, members: tuple[Member, ...], table: Table, rows: Ints) -> list[Floats]:
        def of(place: int) -> Floats:
            shown, split = self._shown(self._drawn(self.recipe.first + place), table, rows)
            return answers_of(members[place], shown.test_table, split.test, shown.class_index)

        return self._each(of, range(len(members)))

    def _each(self, work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        if self.trainer.is_closed:
            raise JavaError("The training was stopped.")
        return list(self.threads.map(outside_java(work), items))

    def _drawn(self, member: int) -> Ints:
        """The places of the rows that it learns from. With one usable unit, that is all it has."""
        is_usable, dataset = _is_usable(self.dataset, self.rows), self.dataset
        is_drawn = is_usable & self.in_bag[member]
        most = most_rows(len(dataset.table.columns), len(dataset.classes), self.has_pairs)
        return self._some(is_drawn if is_drawn.any() else is_usable, most, member)

    def _some(self, marked: Bools, most: int, member: int) -> Ints:
        places = np.flatnonzero(marked)
        order = uniform_draws((self._seed + member) % 2**32, len(places)).argsort()
        return np.sort(places[order[:most]])

    def _shown(self, drawn: Ints, table: Table, asked: Ints) -> tuple[Dataset, Split]:
        """A member's rows and the `asked` ones of the table, after any filter of its own."""
        dataset, split = replace(self.dataset, test=table), Split(self.rows[drawn], asked)
        if self.recipe.member_filter is None:
            return dataset, split
        return self.trainer.filtered(dataset, split, self.recipe.member_filter)

    def _booster(self, member: int) -> Booster:
        table, drawn = self.dataset.table, self._drawn(member)
        is_left_out = _is_usable(self.dataset, self.rows) & ~self.in_bag[member]
        held = self.rows[self._some(is_left_out, min(_MOST_LEFT_OUT, len(drawn)), member)]
        shown, split = self._shown(drawn, table, held)
        seed, labels = self._seed + member, shown.labels(shown.table)[split.training]
        sides = (shown.table, split.training), (shown.test_table, split.test)
        values = stacked([shown.features(*side, with_zeros=False).values for side in sides])
        rows = Rows(
            replace(shown.features(shown.table, drawn[:0]), values=values),
            np.append(labels, self.dataset.labels(table)[held]),
            np.append(shown.table.weights[split.training], table.weights[held]),
        )
        is_grouped = self.groups is not None and self.recipe.member_filter is None
        units = self.groups[drawn] if is_grouped else np.arange(len(labels))  # type: ignore[index]
        parts = _dealt(units, 0 * units, PARTS, seed)
        return Booster(rows, parts, len(shown.classes), self.has_pairs, seed, self._terms_of)
