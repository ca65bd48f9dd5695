"""What a bag says of the training rows that its bootstraps left out: all that a stack may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled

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
    def of(
        cls, proba: Floats, in_bag: Bools, labels: Ints, weights: Floats, sizes: Iterable[int]
    ) -> "OutOfBag":
        """From the members' distributions on all the training rows."""
        firsts = {size: slice(size or None) for size in sizes}
        return cls(
            labels, weights, {n: mean_of(proba[s], ~in_bag[s])[None] for n, s in firsts.items()}
        )

    def usable(self, size: int) -> tuple[Floats, Ints, Floats]:
        """The means, labels and weights of the labelled rows that some bootstrap left out."""
        means = self.means[size if size in self.means else ALL_MEMBERS]
        used = is_labelled(self.labels) & ~np.isnan(means[..., 0]).any(axis=0)
        return means[:, used], self.labels[used], self.weights[used]

    @classmethod
    def pooled(cls, bags: Sequence["OutOfBag"]) -> "OutOfBag":
        """Bags with one seed share their rows and their bootstraps."""
        sizes = [size for size in bags[0].means if all(size in bag.means for bag in bags)]
        means = {len(bags) * n: np.concatenate([bag.means[n] for bag in bags]) for n in sizes}
        return replace(bags[0], means=means)


def mean_of(members: Floats, asked: Bools | None = None) -> Floats:
    """From (members, rows, classes) to (rows, classes), over the members that are `asked`.

    All zeros abstain, and if all abstain, the mean is even. It is NaN where nobody was asked.
    """
    asked = np.ones(members.shape[:2], bool) if asked is None else asked
    _, count, classes = members.shape
    sums, voters = np.zeros((count, classes)), np.zeros((count, 1))
    for proba, rows in zip(members, asked[..., None], strict=True):
        sums += proba * rows
        voters += (proba > 0).any(axis=1, keepdims=True) & rows
    means = np.divide(sums, voters, out=np.full_like(sums, 1 / classes), where=voters > 0)
    return np.where(asked[..., None].any(axis=0), means, np.nan)
