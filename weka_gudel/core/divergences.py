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

    `combiner` names that mean, and `like_scheme` the voting scheme that comes nearest to it.
    """

    combiner: str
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


SQUARED_DISTANCE = Divergence("mean", "probabilistic", _same, _same, _squared_distance)
KULLBACK_LEIBLER = Divergence(
    "geometric mean", "product", _floored_logarithm, _normalised_exponential, _kullback_leibler
)


def targets_of(y_true: NDArray[Any], classes: int) -> Floats:
    """The truth as a prediction: one-hot, or the number itself. (instances, classes)"""
    if classes == 1:
        return np.asarray(np.nan_to_num(y_true)[:, None], np.float64)
    return np.asarray(y_true[:, None] == np.arange(classes), np.float64)


def combine(predictions: MemberPredictions, loss: Divergence) -> tuple[Floats, dict[str, Floats]]:
    """The ensemble's predictions, and each instance's loss, member loss and diversity."""
    _, instances, classes = predictions.proba.shape
    targets = targets_of(predictions.y_true, classes)
    # These stand where all members abstain.
    combined = np.full((instances, classes), np.nan if predictions.is_numeric else 1 / classes)
    member_loss, diversity = loss.between(targets, combined), np.zeros(instances)
    for rows, proba, weights in voting_blocks(predictions):
        combined[rows] = loss.back(np.tensordot(weights, loss.forth(proba), 1))
        members = loss.prepared(proba)
        member_loss[rows] = weights @ loss.between(targets[rows], members)
        diversity[rows] = weights @ loss.between(combined[rows], members)
    own_loss = loss.between(targets, combined)
    return combined, {"loss": own_loss, "member_loss": member_loss, "diversity": diversity}
