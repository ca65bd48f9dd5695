"""The tie rules. Each marks the classes that win each instance, (instances, classes)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, uniform_draws

TOLERANCE = 1e-12


class Tie(NamedTuple):
    """What a tie rule may look at. `merits` are vote shares, or expected costs negated."""

    merits: Floats
    tied: Bools
    rows: Ints
    seed: int
    beliefs: Callable[[], Floats]


def tied_at_top(scores: Floats) -> Bools:
    """Mark the classes within a relative 1e-12 of each instance's top score."""
    # NumPy reduces long rows much faster than short ones.
    top = np.ascontiguousarray(scores.T).max(axis=0)
    return np.asarray(scores >= top[:, None] * (1 - TOLERANCE))


def ranks(scores: Floats) -> Floats:
    """Each column's dense ranks. A score within a relative 1e-12 of the next shares its rank."""
    order = scores.argsort(axis=0)
    ordered, found = np.take_along_axis(scores, order, axis=0), np.zeros(scores.shape)
    steps = ordered[:-1] < ordered[1:] * (1 - TOLERANCE)
    np.put_along_axis(found, order[1:], steps.cumsum(axis=0), axis=0)
    return found


def first_largest(values: Floats | Bools) -> Bools:
    """Mark the plain argmax of each instance: the lowest index among equals."""
    return np.asarray(values.argmax(axis=1, keepdims=True) == np.arange(values.shape[1]))


def random(tie: Tie) -> Bools:
    """A tie is broken by lot. A row's draw depends on the seed and its place in the file alone."""
    draw = uniform_draws(tie.seed, int(tie.rows.max(initial=0)) + 1)[tie.rows]
    instance, tied_class = np.divmod(np.flatnonzero(tie.tied), tie.tied.shape[1])
    count = np.bincount(instance, minlength=len(draw))
    chosen = tied_class[count.cumsum() - count + (draw * count).astype(np.int64)]
    return np.asarray(chosen[:, None] == np.arange(tie.tied.shape[1]))


def split(tie: Tie) -> Bools:
    """A tied row counts in equal parts for the tied classes. This is what `random` averages."""
    return tie.tied


def probability(tie: Tie) -> Bools:
    """A tie goes to the class with the higher mean probability. After that, to the first."""
    return first_largest(tied_at_top(np.where(tie.tied, tie.beliefs(), 0)) & tie.tied)


def first(tie: Tie) -> Bools:
    """A tie goes to the first class, as in Weka. It is the plain argmax, with no tolerance."""
    return first_largest(tie.merits)


TIE_RULES: dict[str, Callable[[Tie], Bools]] = {
    rule.__name__: rule for rule in (random, split, probability, first)
}

# The rules that a saved model can follow. Its rows have no numbers, and each gets one class.
SAVED_TIES = ("first", "probability")
