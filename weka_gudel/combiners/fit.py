"""What one training leaves behind, as plain values. Every result is derived from it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from weka_gudel.core.arrays import Bools, Floats, Ints, bags_in_turn, if_all, in_turns, is_labelled
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import OutOfBag, Training
from weka_gudel.core.voting import VoteCount
from weka_gudel.core.weights import Weighting
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table


class Contents(NamedTuple):
    """What a fit holds, or what a combiner requires of it.

    Attributes
    ----------
    members : 0 for a model that was not opened. Any other number stands for all the members of an
        ensemble that chooses its own size
    out_of_bag : the sizes at which the out-of-bag means are known, in order
    features : whether it has the rows' columns, and the members' distributions on the training rows
    timed : the sizes at which its costs are known, in order; 0 stands for a whole model
    """

    members: int = 0
    accuracy: bool = False
    leaf_counts: bool = False
    out_of_bag: tuple[int, ...] = ()
    features: bool = False
    timed: tuple[int, ...] = ()

    def __or__(self, other: "Contents") -> "Contents":
        sizes = tuple(sorted({*self.out_of_bag, *other.out_of_bag}))
        timed = tuple(sorted({*self.timed, *other.timed}))
        return Contents._make(map(max, self, other))._replace(out_of_bag=sizes, timed=timed)

    def covers(self, required: "Contents") -> bool:
        return self | required == self


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The rows that a model is asked about: their places in the file, labels and weights."""

    rows: Ints
    labels: NDArray[Any]
    weights: Floats
    classes: tuple[str, ...]

    @classmethod
    def of(cls, dataset: Dataset, rows: Ints) -> "HeldOut":
        table = dataset.test_table
        return cls(rows, dataset.labels(table)[rows], table.weights[rows], dataset.classes)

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
class Outputs:
    """What a model's members say of some rows.

    Attributes
    ----------
    proba, leaf_counts : (members, rows, classes). A model that was not opened has no members
    answer : (rows, classes), the model's own; None for a bag, whose members give it
    chosen : (rows,), the classes that the model predicts, if it decides apart from `answer`
    features : the rows as the members saw them, if a combiner asked
    """

    test: HeldOut
    proba: Floats
    leaf_counts: Floats | None = None
    answer: Floats | None = None
    chosen: Ints | None = None
    features: Table | None = None
    _counts: dict[object, VoteCount] = field(default_factory=dict, init=False, repr=False)

    def count(self, weighting: Weighting, weights: Floats) -> VoteCount:
        """Combiners with the same weights share the votes that are counted."""
        if (key := (weighting.prunes, weights.tobytes())) not in self._counts:
            kept = weighting.kept(weights)
            counts = None if self.leaf_counts is None else self.leaf_counts[kept]
            members = self.test.predictions(self.proba[kept], weights[kept], counts)
            self._counts[key] = VoteCount(members)
        return self._counts[key]

    def abstaining(self, is_silent: Bools) -> "Outputs":
        """`is_silent` marks the members that abstain, (members, rows) or (members, 1)."""
        silence = 0 if self.test.classes else np.nan
        return replace(self, proba=np.where(is_silent[..., None], silence, self.proba))

    def joined(self, others: Sequence["Outputs"], join: Callable[[Any], Floats]) -> "Outputs":
        """These outputs, with the members that `join` makes of their own and the others'."""
        counts = if_all(join, [outputs.leaf_counts for outputs in (self, *others)])
        proba = join([outputs.proba for outputs in (self, *others)])
        return replace(self, proba=proba, leaf_counts=counts)


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on one split: what its members did in training, and said of the test rows.

    Attributes
    ----------
    training_rows, priors : the training fold's size, and its class shares or mean, if known
    members : the trained members themselves, if they are to be saved
    resources : by the number of members, the figures of `core.metrics.RESOURCES`
    """

    training: Training
    outputs: Outputs
    training_rows: int = 0
    priors: Floats | None = None
    members: tuple[Any, ...] = ()
    resources: Mapping[int, Sequence[float]] = field(default_factory=dict)

    @classmethod
    def joined(cls, bags: Sequence["Fit"], learners: Sequence[str]) -> "Fit":
        """One fit of each learner's bag on one split. The members take turns while they last."""
        fit, *others = bags
        if others:
            outputs = fit.outputs.joined([bag.outputs for bag in others], in_turns)
            members = chain(*zip_longest(*(bag.members for bag in bags)))
            training = Training.joined([bag.training for bag in bags])
            kept = tuple(member for member in members if member is not None)
            fit = replace(fit, training=training, outputs=outputs, members=kept)
        named = tuple(learners[place] for place in bags_in_turn([len(b.training) for b in bags]))
        return replace(fit, training=replace(fit.training, learners=named))

    def with_features(self, dataset: Dataset, training: Ints, test: Ints, proba: Floats) -> "Fit":
        """`proba` is of the `training` rows, which are the labelled ones."""
        features = dataset.features(dataset.table, training)
        y = dataset.labels(dataset.table)[training]
        return replace(
            self,
            training=replace(self.training, member_proba=proba, y=y, features=features),
            outputs=replace(self.outputs, features=dataset.features(dataset.test_table, test)),
        )

    def with_own_features(self, dataset: Dataset, training: Ints, test: Ints) -> "Fit":
        """The same, for a fit that has its members' answers on all the `training` rows."""
        labelled = is_labelled(dataset.labels(dataset.table)[training])
        proba = self.training.proba[:, labelled]
        return self.with_features(dataset, training[labelled], test, proba)

    def first(self, size: int | None) -> "Fit":
        """A bag's first members are the smaller bag. None takes all."""
        outputs = self.outputs.joined([], lambda arrays: arrays[0][:size])
        return replace(self, training=self.training.first(len(outputs.proba)), outputs=outputs)

    def followed_by(self, later: "Fit") -> "Fit":
        outputs = self.outputs.joined([later.outputs], np.concatenate)
        return replace(self, training=self.training.followed_by(later.training), outputs=outputs)

    @property
    def bytes(self) -> int:
        """The memory that its arrays take."""
        training, outputs = self.training, self.outputs
        parts = [*vars(training).values(), *vars(outputs).values()]
        parts += training.out_of_bag.means.values() if training.out_of_bag else ()
        arrays = (part.values if isinstance(part, Table) else part for part in parts)
        return sum(getattr(array, "nbytes", 0) for array in arrays)

    @property
    def contents(self) -> Contents:
        training, outputs = self.training, self.outputs
        sizes = tuple(sorted(training.out_of_bag.means)) if training.out_of_bag else ()
        parts = training.is_measured, outputs.leaf_counts is not None, sizes
        has_features, timed = outputs.features is not None, tuple(sorted(self.resources))
        return Contents(len(training), *parts, has_features, timed)


def training_of(
    dataset: Dataset,
    rows: Ints,
    weights: Floats,
    answers: Iterable[Floats],
    in_bag: ArrayLike,
    contents: Contents,
) -> Training:
    """`answers` are each member's on all the training `rows`. They are kept only if needed."""
    labels, row_weights = dataset.labels(dataset.table)[rows], dataset.table.weights[rows]
    right, proba, marks = [], [], np.array(in_bag)
    for answer in answers:
        right.append((answer.argmax(axis=1) == labels) & answer.any(axis=1))
        proba += [answer] if contents.out_of_bag or contents.features else []
    if not right:
        return Training.unmeasured(weights)
    counted = np.where(is_labelled(labels), row_weights, np.nan)
    training, stacked = Training.measured(weights, np.array(right), marks, counted), np.array(proba)
    if sizes := contents.out_of_bag:
        left_out = OutOfBag.of(stacked, marks, labels, row_weights, sizes)
        training = replace(training, out_of_bag=left_out)
    return replace(training, member_proba=stacked if contents.features else None)
