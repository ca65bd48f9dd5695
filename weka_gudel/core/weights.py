"""Member weights. They come from the training fold alone, so no test label reaches them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.custom import checked_call
from weka_gudel.core.training import Training

Weigh = Callable[[Training], Floats]

# Pruning keeps a fifth of the members, and aims at a margin of 3/40 on every training row.
_ONE_IN, _AIM, _AIM_UNIT = 5, 3, 40
_TOLERANCE = 1e-12


class Weighting(NamedTuple):
    """`weigh` gives a weight of any scale for each member.

    If it `prunes`, a member of weight 0 is gone, also for a scheme that ignores weights.
    """

    name: str
    weigh: Weigh
    needs_accuracy: bool = True
    needs_bootstraps: bool = False
    prunes: bool = False
    is_custom: bool = False

    def kept(self, weights: Floats) -> Ints | slice:
        return np.flatnonzero(weights) if self.prunes else slice(None)


def uniform(training: Training) -> Floats:
    """All members count alike."""
    return np.ones(len(training))


def accuracy(training: Training) -> Floats:
    """Members count by their accuracy on the training rows."""
    return np.nan_to_num(training.accuracy)


def oob(training: Training) -> Floats:
    """Members count by their accuracy on the training rows that they did not draw."""
    return np.nan_to_num(training.oob_accuracy)


def best(training: Training) -> Floats:
    """Only the most accurate member counts. Among equals it is the first."""
    return np.where(np.arange(len(training)) == training.accuracy.argmax(), 1.0, 0.0)


def pruned(training: Training) -> Floats:
    """Only a fifth of the members count, chosen on the training rows.

    One by one, the member is added that brings the rows' margins nearest to the aim.
    """
    signs, size = np.where(training.right, 1.0, -1.0), len(training)
    margins, kept = np.zeros(signs.shape[1]), np.zeros(size, bool)
    row_weights = training.instance_weights
    for _ in range(-(-size // _ONE_IN)):
        # Of the squared distance to the aim, only this product differs between the members.
        excess = row_weights * (_AIM_UNIT * margins - _AIM * size)
        distances = np.where(kept, np.inf, signs @ excess)
        chosen = (distances <= distances.min() + _TOLERANCE * abs(excess).sum()).argmax()
        kept[chosen] = True
        margins += signs[chosen]
    return kept.astype(np.float64)


def ensemble(training: Training) -> Floats:
    """Members count as their own ensemble weighs them."""
    return training.ensemble_weights


UNIFORM = Weighting("uniform", uniform, needs_accuracy=False)
WEIGHTINGS: dict[str, Weighting] = {
    weighting.name: weighting
    for weighting in (
        UNIFORM,
        Weighting("accuracy", accuracy),
        Weighting("oob", oob, needs_bootstraps=True),
        Weighting("best", best),
        Weighting("pruned", pruned, prunes=True),
        Weighting("ensemble", ensemble, needs_accuracy=False),
    )
}


def member_weights(weighting: Weighting, training: Training) -> Floats:
    shape = {"members": len(training)}
    return checked_call("weighting", weighting.name, shape, weighting.weigh, training).clip(0)


def given_weights(name: str, weights: Floats) -> Weighting:
    """Weights that were found earlier, or by another program."""
    prunes = name in WEIGHTINGS and WEIGHTINGS[name].prunes
    return Weighting(name, lambda training: weights, needs_accuracy=False, prunes=prunes)
