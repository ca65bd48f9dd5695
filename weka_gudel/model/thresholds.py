"""The share of the vote from which a model predicts its positive class."""

from typing import NamedTuple

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.combiners.base import LeftOut
from weka_gudel.core.arrays import Floats
from weka_gudel.data.copies import COPIES
from weka_gudel.data.dataset import Dataset, rarest
from weka_gudel.errors import InputError, listed, one_of, quoted
from weka_gudel.spec.model import ModelSpec

# Costs choose the positive class above a share, and a threshold includes the share itself.
_MARGIN = 1e-9
# A precision that rests on fewer units than this may be luck.
_FEWEST_FLAGGED = 10


class Threshold(NamedTuple):
    """The class with the index `positive` is predicted from this `share` of the vote on.

    It was set to reach either the `recall` or the `precision`.
    """

    recall: float | None
    positive: int
    share: float
    precision: float | None = None

    @property
    def costs(self) -> Floats:
        """The costs under which the cheapest class is the one that this threshold chooses."""
        bound = self.share * (1 - _MARGIN) or -_MARGIN
        costs = np.array([[0, bound], [1 - bound, 0]])
        return costs if self.positive else costs[::-1, ::-1]


def positive_of(spec: ModelSpec, dataset: Dataset) -> int | None:
    """The index of the class that a threshold is for, if the recipe has one."""
    if spec.aim is None:
        return None
    if len(classes := dataset.classes) != 2:
        has = f"the classes {listed(classes)}" if classes else "a numeric target"
        remedies = [Remedy("with more, use {}", Option("cost_matrix"))] * bool(classes)
        raise InputError(f"{spec.aim} needs two classes, but {dataset.name} has {has}.", *remedies)
    if spec.positive is None:  # An oversampled class is still the rarer one by its units.
        labels = dataset.labels(dataset.table)
        return rarest([len(np.unique(dataset.units[labels == index])) for index in (0, 1)])
    return classes.index(one_of(f"positive label for {dataset.name}:", spec.positive, classes))


def without_surplus(left_out: LeftOut, dataset: Dataset) -> LeftOut:
    """Let copies weigh as one row, or an oversampled class would raise the precision."""
    if not (dataset.groups and dataset.groups.column == COPIES):
        return left_out
    return left_out._replace(weights=left_out.weights / np.bincount(dataset.units)[left_out.units])


def threshold_for(spec: ModelSpec, dataset: Dataset, left_out: LeftOut) -> Threshold | None:
    """The highest threshold that reaches the recall, or the lowest that reaches the precision."""
    if (positive := positive_of(spec, dataset)) is None:
        return None
    labels, weights, answers, units = without_surplus(left_out.only(left_out.weights > 0), dataset)
    name = quoted(dataset.classes[positive])
    if positive not in labels:
        raise InputError(
            f"No row of {name} was left out of a bootstrap, so {spec.aim} has none to go by. Give "
            "more members or more rows."
        )
    # From the highest share down: the weight of the rows that reach it, and of the positive ones.
    negated, steps = np.unique(-answers[:, positive], return_inverse=True)
    flagged, found = (np.bincount(steps, weights * hit).cumsum() for hit in (1, labels == positive))
    if spec.recall is not None:
        step = found.searchsorted(spec.recall * found[-1] * (1 - 1e-10))
        return Threshold(spec.recall, positive, float(-negated[step]))
    firsts = np.full(units.max() + 1, len(negated))
    np.minimum.at(firsts, units, steps)
    units_flagged = np.bincount(firsts, minlength=len(negated)).cumsum()[: len(negated)]
    precisions = np.where(units_flagged >= _FEWEST_FLAGGED, found / flagged, 0)
    if not len(reaching := np.flatnonzero(precisions >= (spec.precision or 0) * (1 - 1e-10))):
        raise InputError(
            f"No threshold gives {name} a precision of {spec.precision:g} on {_FEWEST_FLAGGED} or "
            f"more rows out of bag. The best is {np.floor(100 * precisions.max()) / 100:g}.",
            Remedy("give a lower {}", spec.aim),
        )
    return Threshold(None, positive, float(-negated[reaching[-1]]), spec.precision)
