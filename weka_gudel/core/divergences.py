"""Distances between predictions, for whose losses L = L̄ − D̄.

Each brings its own way of combining members, which gives the prediction nearest to them.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats
from weka_gudel.core.predictions import MemberPredictions, voting_blocks

# J48 often gives the true class exactly 0.
_LEAST_PROBABILITY = 1e-6


class Divergence(NamedTuple):
    """Members are averaged in coordinates that `forth` leads to and `back` returns from.

    `combiner` names that mean, `meaning` explains it, and `like_scheme` is the nearest scheme.
    """

    combiner: str
    meaning: str
    like_scheme: str
    forth: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]
    between: Callable[[Floats, Floats], Floats]

    def prepared(self, predictions: Floats) -> Floats:
        return self.back(self.forth(predictions))


def _same(values: Floats) -> Floats:
    return values


def _squared_distance(target: Floats, prediction: Floats) -> Floats:
    return np.asarray(np.square(target - prediction).sum(axis=-1))


def _floored_logarithm(proba: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(proba, _LEAST_PROBABILITY)))


def _normalised_exponential(logarithms: Floats) -> Floats:
    values = np.exp(logarithms)
    return np.asarray(values / values.sum(axis=-1, keepdims=True))


def _kullback_leibler(target: Floats, prediction: Floats) -> Floats:
    return np.asarray((target * np.log(np.where(target > 0, target, 1) / prediction)).sum(axis=-1))


SQUARED_DISTANCE = Divergence(
    "mean", "the members' answers are averaged", "probabilistic", _same, _same, _squared_distance
)
KULLBACK_LEIBLER = Divergence(
    "geometric mean",
    "the members' probabilities are averaged as logarithms",
    "product",
    _floored_logarithm,
    _normalised_exponential,
    _kullback_leibler,
)


def targets_of(y_true: NDArray[Any], classes: int) -> Floats:
    """The truth as a prediction: one-hot, or the number itself. (instances, classes)"""
    if classes == 1:
        return np.asarray(np.nan_to_num(y_true)[:, None], np.float64)
    return np.asarray(y_true[:, None] == np.arange(classes), np.float64)


def combine(members: MemberPredictions, divergence: Divergence) -> Floats:
    """The ensemble's predictions, (instances, classes)."""
    _, instances, classes = members.proba.shape
    # These stand where all members abstain.
    combined = np.full((instances, classes), np.nan if members.is_numeric else 1 / classes)
    for rows, proba, weights in voting_blocks(members):
        combined[rows] = divergence.back(np.tensordot(weights, divergence.forth(proba), 1))
    return combined


def divergence_terms(
    members: MemberPredictions, combined: Floats, divergence: Divergence
) -> dict[str, Floats]:
    """Each instance's loss, member loss and diversity."""
    targets = targets_of(members.y_true, combined.shape[1])
    loss = divergence.between(targets, combined)
    member_loss, diversity = loss.copy(), np.zeros(len(loss))
    for rows, proba, weights in voting_blocks(members):
        prepared = divergence.prepared(proba)
        member_loss[rows] = weights @ divergence.between(targets[rows], prepared)
        diversity[rows] = weights @ divergence.between(combined[rows], prepared)
    return {"loss": loss, "member_loss": member_loss, "diversity": diversity}
