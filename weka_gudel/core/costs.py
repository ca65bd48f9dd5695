"""Cost matrices, in Weka's orientation: C[true class, predicted class]."""

import warnings
from functools import reduce
from math import e

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.errors import InputError

EXPONENTIAL_IS_STUCK = (
    "Exponential vote shares never differ by more than a factor e, so with these costs that "
    "scheme always predicts one class."
)


def checked_costs(
    cost_matrix: ArrayLike | None, classes: int, scheme: object = None
) -> Floats | None:
    if cost_matrix is None:
        return None
    try:
        costs = np.array(cost_matrix, np.float64)
    except (TypeError, ValueError):
        raise InputError("The cost matrix must be rows of numbers, all of one length.") from None
    if costs.shape != (classes, classes):
        raise InputError(
            f"The cost matrix has the shape {costs.shape}, but there are {classes} classes."
        )
    if not np.isfinite(costs).all():
        raise InputError("The cost matrix must hold finite numbers.")
    if scheme == "exponential" and leaves_exponential_stuck(costs):
        warnings.warn(EXPONENTIAL_IS_STUCK, stacklevel=3)
    return costs


def leaves_exponential_stuck(costs: Floats) -> bool:
    if len(costs) != 2:
        return False
    regrets = costs[0, 1] - costs[0, 0], costs[1, 0] - costs[1, 1]
    return bool(max(regrets) > e * min(regrets))


def expected_costs(shares: Floats, costs: Floats) -> Floats:
    """Of predicting each class, (instances, classes). Added class by class, as Weka adds them."""
    return np.asarray(reduce(np.add, (shares[:, [k]] * row for k, row in enumerate(costs))))


def cost_terms(h: Floats, q: Floats, y_true: Ints, costs: Floats) -> dict[str, Floats]:
    """Each instance's terms, from the part h that each class wins and the vote share q."""
    cost_of = costs[y_true]
    member_loss = (q * cost_of).sum(axis=1)
    saved = member_loss[:, None] - cost_of
    return {
        "loss": (h * cost_of).sum(axis=1),
        "member_loss": member_loss,
        "diversity": ((h @ costs) * q).sum(axis=1),
        "good_diversity": (h * saved.clip(0)).sum(axis=1),
        "bad_diversity": (h * (-saved).clip(0)).sum(axis=1),
    }
