"""What an ensemble's members did on their training fold: all that a weighting may see."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Bools, Floats, in_turns, ratio, read_only

_BY_MEMBER = ("ensemble_weights", "accuracies", "packed")


@dataclass(frozen=True, eq=False)
class Training:
    """Its rows are the labelled ones that the ensemble was trained on, after any filter.

    Attributes
    ----------
    ensemble_weights : (members,), the ensemble's own; all 1 but in boosting
    accuracies : (members, 2), on all rows and out of bag, as Weka adds them up
    packed : (members, 2, bytes), `right` and `in_bag` with a bit for each row
    row_weights : (rows,), with NaN for the unlabelled; empty if accuracy was not measured
    """

    ensemble_weights: Floats
    accuracies: Floats
    packed: NDArray[np.uint8]
    row_weights: Floats

    def __post_init__(self) -> None:
        # A user's weighting must not be able to change a fit that is then stored.
        vars(self).update({name: read_only(array) for name, array in vars(self).items()})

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
    def pooled(cls, bags: Sequence["Training"]) -> "Training":
        """Of bags of one size on the same rows, whose members take turns."""
        if not all(bag.is_measured for bag in bags):
            return cls.unmeasured(in_turns([bag.ensemble_weights for bag in bags]))
        joined = {name: in_turns([getattr(bag, name) for bag in bags]) for name in _BY_MEMBER}
        return replace(bags[0], **joined)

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
        return self._unpacked[:, 0]

    @property
    def in_bag(self) -> Bools:
        """Whether each member's bootstrap drew the row, (members, rows)."""
        return self._unpacked[:, 1]

    @property
    def instance_weights(self) -> Floats:
        """(rows,)"""
        return self.row_weights[~np.isnan(self.row_weights)]

    def first(self, size: int) -> "Training":
        return replace(self, **{name: getattr(self, name)[:size] for name in _BY_MEMBER})

    def followed_by(self, later: "Training") -> "Training":
        pairs = {name: (getattr(self, name), getattr(later, name)) for name in _BY_MEMBER}
        return replace(self, **{name: np.concatenate(pair) for name, pair in pairs.items()})

    @cached_property
    def _unpacked(self) -> Bools:
        bits = np.unpackbits(self.packed, axis=-1, count=len(self.row_weights), bitorder="little")
        return read_only(bits.view(bool)[..., ~np.isnan(self.row_weights)])
