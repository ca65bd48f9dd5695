"""The voting schemes.

Each takes the members' distributions P, (members, instances, classes), and their weights w,
and returns a score for each class, (instances, classes). Scores may have any scale. The report
quotes the first sentence of each docstring, as it does for weightings and tie rules.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Bools, Floats, Ints

Scheme = Callable[[Floats, Floats], Floats]


def democratic(proba: Floats, weights: Floats) -> Floats:
    """Each member casts one vote, for its likeliest class. Σ w·[k = argmax P]"""
    return summed_ballots(proba.argmax(axis=2), weights[:, None] / weights.max(), proba.shape[2])


def probabilistic(proba: Floats, weights: Floats) -> Floats:
    """The members' probabilities are added, as in Weka's Bagging. Σ w·P"""
    return np.asarray(_weighted(proba, weights).sum(axis=0))


def aristocratic(proba: Floats, weights: Floats) -> Floats:
    """The surest member decides. max w·P"""
    return np.asarray(_weighted(proba, weights).max(axis=0))


def quadratic(proba: Floats, weights: Floats) -> Floats:
    """The squares of the probabilities are added. Σ w·P²"""
    return np.asarray(_weighted(np.square(proba), weights).sum(axis=0))


def exponential(proba: Floats, weights: Floats) -> Floats:
    """The exponentials of the probabilities are added. Σ w·exp(P)"""
    return np.asarray(_weighted(np.exp(proba), weights).sum(axis=0))


def product(proba: Floats, weights: Floats) -> Floats:
    """The probabilities are multiplied. Π P^w"""
    return np.asarray((proba.clip(0) ** weights[:, None, None]).prod(axis=0))


def minimum(proba: Floats, weights: Floats) -> Floats:
    """Each class gets its lowest probability. min P, unweighted"""
    return np.asarray(proba.min(axis=0).clip(0))


def median(proba: Floats, weights: Floats) -> Floats:
    """Each class gets its median probability. median P, unweighted"""
    return np.asarray(np.median(proba.clip(0), axis=0))


def confidence(leaf_counts: Floats, weights: Floats) -> Floats:
    """A tree's vote grows with the training rows in its leaf. Σ w·N/(N + K)·(n + 1)/(N + K)

    It takes the class counts n of each leaf, in place of P.
    """
    from_data = leaf_counts.sum(axis=2, keepdims=True)
    mass = from_data + leaf_counts.shape[2]
    return probabilistic((leaf_counts + 1) / mass * (from_data / mass), weights)


_PAPERS = (democratic, probabilistic, aristocratic, quadratic, exponential)
PAPER_SCHEMES = tuple(scheme.__name__ for scheme in _PAPERS)
SCHEMES: dict[str, Scheme] = {
    scheme.__name__: scheme for scheme in (*_PAPERS, product, minimum, median, confidence)
}
ON_LEAF_COUNTS = (confidence,)


def _weighted(values: Floats, weights: Floats) -> Floats:
    """Uniform weights apply as 1, so that a sum over members rounds as Weka's does."""
    relative = weights / weights.max()
    return values if relative.min() == 1 else values * relative[:, None, None]


def ballots_of(proba: Floats) -> Bools:
    """Mark each member's most probable class, the lowest among equals. An abstainer has none."""
    marked = proba.argmax(axis=-1, keepdims=True) == np.arange(proba.shape[-1])
    return np.asarray(marked & (proba > 0))


def summed_ballots(ballots: Ints, weights: ArrayLike, classes: int) -> Floats:
    """The weight for each class, (instances, classes). `ballots` are (members, instances)."""
    instances = ballots.shape[1]
    cells = ballots + classes * np.arange(instances)
    each = np.broadcast_to(weights, ballots.shape)
    sums = np.bincount(cells.ravel(), each.ravel(), instances * classes)
    return np.asarray(sums, np.float64).reshape(instances, classes)
