"""The paper's voting schemes.

Each takes the members' distributions P, (members, instances, classes), and their weights w,
and returns a score for each class, (instances, classes). Scores may have any scale.
"""

from collections.abc import Callable

import numpy as np

from weka_gudel.core.arrays import Floats

Scheme = Callable[[Floats, Floats], Floats]


def democratic(proba: Floats, weights: Floats) -> Floats:
    """Σ w·[k is the member's most probable class]"""
    ballots = proba.argmax(axis=2, keepdims=True) == np.arange(proba.shape[2])
    return np.asarray(_weighted(ballots.astype(np.float64), weights).sum(axis=0))


def probabilistic(proba: Floats, weights: Floats) -> Floats:
    """Σ w·P, as Weka's Bagging votes"""
    return np.asarray(_weighted(proba, weights).sum(axis=0))


def aristocratic(proba: Floats, weights: Floats) -> Floats:
    """max w·P"""
    return np.asarray(_weighted(proba, weights).max(axis=0))


def quadratic(proba: Floats, weights: Floats) -> Floats:
    """Σ w·P²"""
    return np.asarray(_weighted(np.square(proba), weights).sum(axis=0))


def exponential(proba: Floats, weights: Floats) -> Floats:
    """Σ w·exp(P)"""
    return np.asarray(_weighted(np.exp(proba), weights).sum(axis=0))


SCHEMES: dict[str, Scheme] = {
    scheme.__name__: scheme
    for scheme in (democratic, probabilistic, aristocratic, quadratic, exponential)
}


def _weighted(values: Floats, weights: Floats) -> Floats:
    """Uniform weights apply as 1, so that a sum over members rounds as Weka's does."""
    relative = weights / weights.max()
    return values if relative.min() == 1 else values * relative[:, None, None]
