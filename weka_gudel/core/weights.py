"""Member weights. They come from the training fold alone, so no test label reaches them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.own import checked_call
from weka_gudel.core.training import Training

Weigh = Callable[[Training], Floats]


class Weighting(NamedTuple):
    """`weigh` gives a weight of any scale for each member."""

    name: str
    weigh: Weigh
    needs_accuracy: bool = True
    needs_bootstraps: bool = False


def uniform(training: Training) -> Floats:
    return np.ones(len(training))


def accuracy(training: Training) -> Floats:
    return np.nan_to_num(training.accuracy)


def oob(training: Training) -> Floats:
    return np.nan_to_num(training.oob_accuracy)


def best(training: Training) -> Floats:
    """All the weight on the most accurate member, the first among equals."""
    return np.where(np.arange(len(training)) == training.accuracy.argmax(), 1.0, 0.0)


def ensemble(training: Training) -> Floats:
    return training.ensemble_weights


UNIFORM = Weighting("uniform", uniform, needs_accuracy=False)
WEIGHTINGS: dict[str, Weighting] = {
    weighting.name: weighting
    for weighting in (
        UNIFORM,
        Weighting("accuracy", accuracy),
        Weighting("oob", oob, needs_bootstraps=True),
        Weighting("best", best),
        Weighting("ensemble", ensemble, needs_accuracy=False),
    )
}


def member_weights(weighting: Weighting, training: Training) -> Floats:
    shape = {"members": len(training)}
    return checked_call("weighting", weighting.name, shape, weighting.weigh, training).clip(0)


def learned(name: str, weights: Floats) -> Weighting:
    """Weights that were found earlier, or by another program."""
    return Weighting(name, lambda training: weights, needs_accuracy=False)
