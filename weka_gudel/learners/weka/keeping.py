"""Train members to keep: Weka's own, on all of the data."""

from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.weka.folds import Split
from weka_gudel.learners.weka.jvm import translated
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.training import Recipe, Trainer, fit_of


class TrainedMembers:
    """Weka's own members, which take turns by learner."""

    def __init__(self, bags: list[Any]) -> None:
        self._members = [member for turn in zip(*bags, strict=True) for member in turn]

    def saved(self, kept: Ints) -> SavedMembers:
        return SavedMembers.of(self._members[place] for place in kept)


def train_members(
    dataset: Dataset, recipes: list[Recipe], contents: Contents, jobs: int
) -> tuple[TrainedMembers, Fit]:
    """A stock bag of each recipe on all of the data, and their pool's fit, with no test rows."""
    rows, bags, fits = np.arange(len(dataset.table)), [], []
    split = Split(rows, rows[:0])
    is_measured = contents.accuracy or contents.out_of_bag
    with translated(), closing(Trainer(jobs)) as trainer:
        for recipe in recipes:
            # A faster equivalent says the same of the training rows, and much sooner.
            has_twin = is_measured and not trainer.obstacle(dataset, recipe)
            with trainer.turn_of(recipe) as workers:
                train = partial(trainer.committee, workers, dataset, split)
                plain = Contents(contents.members)
                stock = train(replace(recipe, stock=True), plain if has_twin else contents)
                asked = train(recipe, contents) if has_twin else stock
                fits.append(fit_of(asked, dataset.held_out(split.test), contents))
            bags.append(stock.members())
    return TrainedMembers(bags), Fit.pooled(fits)
