"""What an ensemble's members did on their training fold: all that a combiner may learn from."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Protocol, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import (
    Bools,
    Floats,
    Ints,
    if_all,
    in_turns,
    is_labelled,
    ratio,
    read_only,
)

# In place of a size, for an ensemble that chooses its own.
ALL_MEMBERS = 0
_BY_MEMBER = ("ensemble_weights", "accuracies", "packed", "member_proba")
Learned = TypeVar("Learned")


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """What bags say of the training rows that their bootstraps left out, after any filter.

    Attributes
    ----------
    labels, weights : (rows,); a missing label is −1, and a missing number NaN
    means : by the number of members, (bags, rows, classes); NaN for a row in every bootstrap
    """

    labels: Ints
    weights: Floats
    means: dict[int, Floats]

    @classmethod
    def of(
        cls, proba: Floats, in_bag: Bools, labels: Ints, weights: Floats, sizes: Iterable[int]
    ) -> "OutOfBag":
        """From the members' distributions on all the training rows."""
        firsts = {size: slice(size or None) for size in sizes}
        return cls(
            labels, weights, {n: mean_of(proba[s], ~in_bag[s])[None] for n, s in firsts.items()}
        )

    def usable(self, size: int) -> tuple[Floats, Ints, Floats]:
        """The means, labels and weights of the labelled rows that some bootstrap left out.

        Heavy rows are seldom left out, so each class is scaled to its weight among all the rows.
        """
        means, used = self.used(size)
        labels, weights = self.labels[used], self.weights[used]
        if self._is_weighted:
            whole, usable = self._class_weights(used, means.shape[2])
            weights = weights * np.nan_to_num(ratio(whole, usable))[labels]
        return means if used.all() else means[:, used], labels, weights

    def unseen_classes(self, size: int) -> Ints:
        """The classes whose rows weigh so much that every bootstrap has them all."""
        if not self._is_weighted:
            return np.empty(0, np.int64)
        means, used = self.used(size)
        whole, usable = self._class_weights(used, means.shape[2])
        return np.flatnonzero((whole > 0) & (usable == 0))

    @cached_property
    def _is_weighted(self) -> bool:
        has_classes = self.labels.dtype.kind != "f"
        return has_classes and len(np.unique(self.weights[is_labelled(self.labels)])) > 1

    def used(self, size: int) -> tuple[Floats, Bools]:
        """The means of all the rows, and which rows are usable."""
        means = self.means[size if size in self.means else ALL_MEMBERS]
        return means, is_labelled(self.labels) & ~np.isnan(means[..., 0]).any(axis=0)

    def _class_weights(self, used: Bools, classes: int) -> Floats:
        """Among all the rows, and among the usable ones: (2, classes)."""
        parts = is_labelled(self.labels), used
        return np.array(
            [np.bincount(self.labels[rows], self.weights[rows], classes) for rows in parts]
        )


def mean_of(members: Floats, asked: Bools | None = None) -> Floats:
    """From (members, rows, classes) to (rows, classes), over the members that are `asked`.

    All zeros abstain, and if all abstain, the mean is even. It is NaN where nobody was asked.
    Among numbers, NaN abstains.
    """
    asked = np.ones(members.shape[:2], bool) if asked is None else asked
    _, count, classes = members.shape
    if classes == 1:
        answering = asked[..., None] & ~np.isnan(members)
        return ratio(np.where(answering, members, 0).sum(axis=0), answering.sum(axis=0))
    sums, voters = np.zeros((count, classes)), np.zeros((count, 1))
    for proba, rows in zip(members, asked[..., None], strict=True):
        sums += proba * rows
        voters += (proba > 0).any(axis=1, keepdims=True) & rows
    means = np.divide(sums, voters, out=np.full_like(sums, 1 / classes), where=voters > 0)
    return np.where(asked[..., None].any(axis=0), means, np.nan)


class Features(Protocol):
    """Some rows' columns, without the class."""

    def frame(self) -> Any: ...


@dataclass(frozen=True, eq=False)
class Training:
    """Its rows are the labelled ones that the ensemble was trained on, after any filter.

    Attributes
    ----------
    ensemble_weights : (members,), the ensemble's own; all 1 but in boosting
    accuracies : (members, 2), on all rows and out of bag, as Weka adds them up
    packed : (members, 2, bytes), `right` and `in_bag` with a bit for each row
    row_weights : (rows,), with NaN for the unlabelled; empty if accuracy was not measured
    out_of_bag : for a stack, if it was asked for
    member_proba, y, features : the members' distributions, the class indices and the columns, if
        they were asked for
    learners : each member's SPEC
    sizes : each bag's number of members, if there are several bags
    """

    ensemble_weights: Floats
    accuracies: Floats
    packed: NDArray[np.uint8]
    row_weights: Floats
    out_of_bag: OutOfBag | None = None
    member_proba: Floats | None = None
    y: Ints | None = None
    features: Features | None = None
    learners: tuple[str, ...] = ()
    sizes: tuple[int, ...] = ()
    _learned: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        # A user's code must not be able to change a fit that is then stored.
        arrays = {name: array for name, array in vars(self).items() if type(array) is np.ndarray}
        vars(self).update({name: read_only(array) for name, array in arrays.items()})

    @classmethod
    def unmeasured(cls, ensemble_weights: Floats) -> "Training":
        size = len(ensemble_weights)
        no_bits = np.empty((size, 2, 0), np.uint8)
        return cls(ensemble_weights, np.full((size, 2), np.nan), no_bits, np.empty(0))

    @classmethod
    def measured(
        cls, ensemble_weights: Floats, right: Bools, in_bag: Bools, row_weights: Floats
    ) -> "Training":
        """`right` and `in_bag` are (members, rows)."""
        weights = np.nan_to_num(row_weights)
        inside = ratio(right @ weights, weights.sum())
        outside = ratio((right & ~in_bag) @ weights, ~in_bag @ weights)
        packed = np.packbits(np.stack([right, in_bag], axis=1), axis=-1, bitorder="little")
        return cls(ensemble_weights, np.column_stack([inside, outside]), packed, row_weights)

    @classmethod
    def joined(cls, bags: Sequence["Training"]) -> "Training":
        """One ensemble of several bags on the same rows and bootstraps. Its members take turns."""
        left_out, sizes = None, tuple(map(len, bags))
        means = [bag.out_of_bag and bag.out_of_bag.means.get(len(bag)) for bag in bags]
        if (first := bags[0].out_of_bag) and (joined := if_all(np.concatenate, means)) is not None:
            left_out = replace(first, means={sum(sizes): joined})
        if not all(bag.is_measured for bag in bags):
            bags = [cls.unmeasured(bag.ensemble_weights) for bag in bags]
        return replace(bags[0]._joined(bags[1:], in_turns), out_of_bag=left_out, sizes=sizes)

    def __len__(self) -> int:
        return len(self.ensemble_weights)

    @property
    def is_measured(self) -> bool:
        return len(self.row_weights) > 0

    @property
    def accuracy(self) -> Floats:
        """Each member's instance-weighted accuracy, (members,)."""
        return self.accuracies[:, 0].copy()

    @property
    def oob_accuracy(self) -> Floats:
        """The same outside its bootstrap, or the others' mean if that left no row out."""
        measured = self.accuracies[:, 1]
        known = ~np.isnan(measured)
        return np.where(known, measured, measured[known].mean() if known.any() else np.nan)

    @property
    def right(self) -> Bools:
        """Whether each member's most probable class is the row's, (members, rows)."""
        if self.y is not None and self.y.dtype.kind == "f":
            raise AttributeError("only classes have training.right. Compare proba with y")
        return self._unpacked[:, 0]

    @property
    def in_bag(self) -> Bools:
        """Whether each member's bootstrap drew the row, (members, rows)."""
        return self._unpacked[:, 1]

    @property
    def instance_weights(self) -> Floats:
        """(rows,)"""
        return self.row_weights[~np.isnan(self.row_weights)]

    @property
    def proba(self) -> Floats:
        """Each member's distributions, (members, rows, classes)."""
        if self.member_proba is None:
            raise AttributeError("only a combiner's fit gets proba and X")
        return self.member_proba

    @cached_property
    def X(self) -> Any:  # noqa: N802 - scikit-learn's name
        """The rows as a DataFrame."""
        if self.features is None:
            raise AttributeError("only a combiner's fit gets proba and X")
        return self.features.frame()

    def first(self, size: int) -> "Training":
        smaller = self._joined([], lambda arrays: arrays[0][:size])
        return replace(smaller, learners=self.learners[:size])

    def followed_by(self, later: "Training") -> "Training":
        return self._joined([later], np.concatenate)

    def once(self, key: Hashable, learn: Callable[[], Learned]) -> Learned:
        """Combiners that differ only in their scheme or tie rule share what they learn."""
        if key not in self._learned:
            self._learned[key] = learn()
        return cast(Learned, self._learned[key])

    def _joined(self, others: Sequence["Training"], join: Callable[[Any], Any]) -> "Training":
        parts = {name: [getattr(bag, name) for bag in (self, *others)] for name in _BY_MEMBER}
        return replace(self, **{name: if_all(join, arrays) for name, arrays in parts.items()})

    @cached_property
    def _unpacked(self) -> Bools:
        bits = np.unpackbits(self.packed, axis=-1, count=len(self.row_weights), bitorder="little")
        return read_only(bits.view(bool)[..., ~np.isnan(self.row_weights)])
