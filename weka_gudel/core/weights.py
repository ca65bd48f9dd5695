"""Member weights. They come from the training fold alone, so no test label reaches them."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats


class Weighting(NamedTuple):
    """One way to weigh members.

    `evidence` names what it must know of each member: nothing, its accuracy on the whole
    ``"training"`` fold or on the rows ``"out_of_bag"`` for it, or its weight in its ``"ensemble"``.
    `weigh` turns those numbers, (members,), into weights of any scale.
    """

    evidence: str | None
    weigh: Callable[[Floats], Floats]


def _gaps_filled_with_mean(accuracy: Floats) -> Floats:
    """A member whose bootstrap left no row out has NaN, and gets the others' mean."""
    known = ~np.isnan(accuracy)
    return np.where(known, accuracy, accuracy[known].mean() if known.any() else 0.0)


def _first_best_alone(accuracy: Floats) -> Floats:
    return np.where(np.arange(len(accuracy)) == accuracy.argmax(), 1.0, 0.0)


WEIGHTINGS: dict[str, Weighting] = {
    "uniform": Weighting(None, np.ones_like),
    "accuracy": Weighting("training", np.nan_to_num),
    "oob": Weighting("out_of_bag", _gaps_filled_with_mean),
    "best": Weighting("training", _first_best_alone),
    "ensemble": Weighting("ensemble", np.asarray),
}
ACCURACIES = ("training", "out_of_bag")


def normalised(weights: Floats) -> Floats:
    """Scale weights to sum to 1. All-zero weights fall back to uniform."""
    largest = weights.max()
    relative = weights / largest if largest > 0 else np.ones_like(weights)
    return np.asarray(relative / relative.sum())


def member_weights(weighting: str, evidence: Mapping[str, Floats], size: int) -> Floats:
    """Weigh the first `size` members, as they would be weighed in an ensemble of that size."""
    needed, weigh = WEIGHTINGS[weighting]
    return weigh(evidence[needed][:size] if needed else np.ones(size))
