"""The tie rules. Each marks the classes that win each instance, (instances, classes)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, uniform_draws

TOLERANCE = 1e-12


class Standing(NamedTuple):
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


def first_largest(values: Floats | Bools) -> Bools:
    """Mark the plain argmax of each instance: the lowest index among equals."""
    return np.asarray(values.argmax(axis=1, keepdims=True) == np.arange(values.shape[1]))


def random(standing: Standing) -> Bools:
    """The paper's rule. A row's draw depends on the seed and its place in the file alone."""
    draw = uniform_draws(standing.seed, int(standing.rows.max(initial=0)) + 1)[standing.rows]
    instance, tied_class = np.divmod(np.flatnonzero(standing.tied), standing.tied.shape[1])
    count = np.bincount(instance, minlength=len(draw))
    chosen = tied_class[count.cumsum() - count + (draw * count).astype(np.int64)]
    return np.asarray(chosen[:, None] == np.arange(standing.tied.shape[1]))


def split(standing: Standing) -> Bools:
    """The expectation of `random`: the tied classes share the instance."""
    return standing.tied


def probability(standing: Standing) -> Bools:
    """The tied class with the highest weighted mean probability, then the lowest index."""
    return first_largest(
        tied_at_top(np.where(standing.tied, standing.beliefs(), 0)) & standing.tied
    )


def first(standing: Standing) -> Bools:
    """Weka's rule: the plain argmax, with no tolerance."""
    return first_largest(standing.merits)


TIE_RULES: dict[str, Callable[[Standing], Bools]] = {
    rule.__name__: rule for rule in (random, split, probability, first)
}
