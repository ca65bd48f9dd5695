"""What one training leaves behind, as plain arrays. Every result is derived from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats, Ints, in_turns
from weka_gudel.core.out_of_bag import OutOfBag
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import Training


class Contents(NamedTuple):
    """What a fit holds, or what a result needs of it.

    `members` is 0 for a model that was not opened. Any other number stands for all the members
    of an ensemble that chooses its own size. `out_of_bag` has the sizes at which a stack can be
    learned, in order.
    """

    members: int = 0
    accuracy: bool = False
    leaf_counts: bool = False
    out_of_bag: tuple[int, ...] = ()

    def __or__(self, other: "Contents") -> "Contents":
        return Contents(
            max(self.members, other.members),
            self.accuracy or other.accuracy,
            self.leaf_counts or other.leaf_counts,
            tuple(sorted({*self.out_of_bag, *other.out_of_bag})),
        )

    def of_each(self, bags: int) -> "Contents":
        """What a pool of so many bags needs of each."""
        sizes = tuple(size // bags for size in self.out_of_bag)
        return self._replace(members=self.members // bags, out_of_bag=sizes)

    def covers(self, needed: "Contents") -> bool:
        return self | needed == self


@dataclass(frozen=True, eq=False)
class Members:
    """`proba` and `leaf_counts` are (members, test rows, classes)."""

    proba: Floats
    leaf_counts: Floats | None
    training: Training
    out_of_bag: OutOfBag | None = None

    @classmethod
    def pooled(cls, bags: Sequence["Members"]) -> "Members":
        """The bags' members take turns, so that the first of them are the smaller pool."""
        size = min(map(len, bags))
        bags = [bag.first(size) for bag in bags]
        counts = [bag.leaf_counts for bag in bags if bag.leaf_counts is not None]
        left_out = [bag.out_of_bag for bag in bags if bag.out_of_bag is not None]
        return cls(
            in_turns([bag.proba for bag in bags]),
            in_turns(counts) if len(counts) == len(bags) else None,
            Training.pooled([bag.training for bag in bags]),
            OutOfBag.pooled(left_out) if len(left_out) == len(bags) else None,
        )

    def __len__(self) -> int:
        return len(self.proba)

    def first(self, size: int | None) -> "Members":
        """A bag's first members are the smaller bag. None takes all."""
        counts = None if self.leaf_counts is None else self.leaf_counts[:size]
        training = self.training.first(size or len(self))
        return Members(self.proba[:size], counts, training, self.out_of_bag)

    def followed_by(self, later: "Members") -> "Members":
        counts = None
        if self.leaf_counts is not None and later.leaf_counts is not None:
            counts = np.concatenate([self.leaf_counts, later.leaf_counts])
        proba = np.concatenate([self.proba, later.proba])
        return Members(proba, counts, self.training.followed_by(later.training), self.out_of_bag)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The rows that a fit is tested on: their places in the file, labels and weights."""

    rows: Ints
    labels: NDArray[Any]
    weights: Floats
    classes: tuple[str, ...]

    def predictions(
        self, proba: Floats, weights: Floats | None = None, leaf_counts: Floats | None = None
    ) -> MemberPredictions:
        return MemberPredictions(
            proba,
            self.labels,
            classes=self.classes or None,
            member_weights=weights,
            instance_weights=self.weights,
            rows=self.rows,
            leaf_counts=leaf_counts,
            check_sums=False,
        )


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on one split.

    Attributes
    ----------
    members : None for a model that was not opened
    answer : (test rows, classes), the model's own; None for a bag, whose members give it
    training_rows, priors : the training fold's size and class shares, where they are known
    chosen : (test rows,), the classes that the model predicts, if it decides apart from `answer`
    """

    test: HeldOut
    members: Members | None
    answer: Floats | None = None
    training_rows: int = 0
    priors: Floats | None = None
    chosen: Ints | None = None

    @classmethod
    def of(cls, predictions: MemberPredictions) -> "Fit":
        """Members that were trained elsewhere, of whose training nothing is known."""
        classes = () if predictions.is_numeric else predictions.classes
        test = HeldOut(predictions.rows, predictions.y_true, predictions.instance_weights, classes)
        training = Training.unmeasured(np.ones(len(predictions.proba)))
        return cls(test, Members(predictions.proba, predictions.leaf_counts, training))

    @classmethod
    def pooled(cls, bags: Sequence["Fit"]) -> "Fit":
        """One bag of the members of several, on one split. One fit stays as it is."""
        if len(bags) == 1:
            return bags[0]
        return replace(bags[0], members=Members.pooled([b.members for b in bags if b.members]))

    @property
    def bytes(self) -> int:
        """Of its larger arrays."""
        own = self.members
        arrays = (
            self.answer,
            *(() if own is None else (own.proba, own.leaf_counts, own.training.packed)),
            *(own.out_of_bag.means.values() if own and own.out_of_bag else ()),
        )
        return sum(array.nbytes for array in arrays if array is not None)

    @property
    def contents(self) -> Contents:
        if (members := self.members) is None:
            return Contents()
        sizes = tuple(sorted(members.out_of_bag.means)) if members.out_of_bag else ()
        has_counts = members.leaf_counts is not None
        return Contents(len(members), members.training.is_measured, has_counts, sizes)
