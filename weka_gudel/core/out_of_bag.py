"""What a bag says of the training rows that its bootstraps left out: all that a stack may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints

# In place of a size, for an ensemble that chooses its own.
ALL_MEMBERS = 0


@dataclass(frozen=True, eq=False)
class OutOfBag:
    """Its rows are those that the bags were trained on, after any filter.

    Attributes
    ----------
    labels, weights : (rows,); a missing label is −1
    means : by the number of members, (bags, rows, classes); NaN for a row in every bootstrap
    """

    labels: Ints
    weights: Floats
    means: dict[int, Floats]

    @classmethod
    def pooled(cls, bags: Sequence["OutOfBag"]) -> "OutOfBag":
        """Bags with one seed share their rows and their bootstraps."""
        sizes = [size for size in bags[0].means if all(size in bag.means for bag in bags)]
        means = {len(bags) * n: np.concatenate([bag.means[n] for bag in bags]) for n in sizes}
        return replace(bags[0], means=means)


class RunningMean:
    """The mean of distributions, in which all zeros abstain. If all abstain, it is even."""

    def __init__(self, rows: int, classes: int) -> None:
        self._sums, self._voters = np.zeros((rows, classes)), np.zeros((rows, 1))
        self._asked = np.zeros(rows, bool)

    def add(self, proba: Floats, rows: Bools | slice = slice(None)) -> None:
        self._sums[rows] += proba
        self._voters[rows] += (proba > 0).any(axis=1, keepdims=True)
        self._asked[rows] = True

    def value(self) -> Floats:
        """NaN for a row on which nobody was asked."""
        even = np.full_like(self._sums, 1 / self._sums.shape[1])
        means = np.divide(self._sums, self._voters, out=even, where=self._voters > 0)
        return np.where(self._asked[:, None], means, np.nan)


def mean_of(members: Floats) -> Floats:
    """From (members, rows, classes) to (rows, classes)."""
    mean = RunningMean(*members.shape[1:])
    for proba in members:
        mean.add(proba)
    return mean.value()


class OutOfBagMeans:
    """Takes a bag's members in turn, and keeps their mean at each of the `sizes`."""

    def __init__(self, labels: Ints, weights: Floats, classes: int, sizes: Iterable[int]) -> None:
        self._found, self._sizes = OutOfBag(labels, weights, {}), set(sizes)
        self._mean, self._members = RunningMean(len(labels), classes), 0

    def add(self, left_out: Bools, proba: Floats) -> None:
        """`proba` is the member's answer to all rows."""
        if not self._sizes:
            return
        self._mean.add(proba[left_out], left_out)
        self._members += 1
        if self._members in self._sizes:
            self._found.means[self._members] = self._mean.value()[None]

    def finished(self) -> OutOfBag | None:
        if ALL_MEMBERS in self._sizes:
            self._found.means[ALL_MEMBERS] = self._mean.value()[None]
        return self._found if self._sizes else None
