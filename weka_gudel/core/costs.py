"""Cost matrices, in Weka's orientation: C[true class, predicted class]."""

import warnings
from collections.abc import Mapping, Sequence
from functools import reduce
from math import e, isfinite
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.errors import InputError, one_of

CostMatrix = ArrayLike | Mapping[Any, Mapping[Any, float]]
EXPONENTIAL_IS_STUCK = (
    "Exponential vote shares never differ by more than a factor e, so with these costs that "
    "scheme always predicts one class."
)


def checked_costs(
    cost_matrix: CostMatrix | None, classes: Sequence[str], scheme: object = None
) -> Floats | None:
    """The matrix in the order of `classes`."""
    if cost_matrix is None:
        return None
    if (labelled := by_label(cost_matrix)) is None:
        costs = square(cost_matrix)
    else:
        costs = 1 - np.eye(len(classes))
        for true, row in labelled.items():
            for predicted, cost in row.items():
                costs[_place(true, classes), _place(predicted, classes)] = cost
    if len(costs) != len(classes):
        raise InputError(
            f"The cost matrix has the shape {costs.shape}, but there are {len(classes)} classes."
        )
    if scheme == "exponential" and leaves_exponential_stuck(costs):
        warnings.warn(EXPONENTIAL_IS_STUCK, stacklevel=3)
    return costs


def square(rows: object) -> Floats:
    try:
        costs = np.array(rows, np.float64)
    except (TypeError, ValueError):
        raise InputError("The cost matrix must be rows of numbers, all of one length.") from None
    if costs.ndim != 2 or costs.shape[0] != costs.shape[1]:
        raise InputError(f"The cost matrix has the shape {costs.shape}, which is not square.")
    if not np.isfinite(costs).all():
        raise InputError("The cost matrix must hold finite numbers.")
    return costs


def by_label(cost_matrix: Any) -> dict[str, dict[str, float]] | None:
    """Costs by true and then predicted label, from a dict of dicts or a labelled DataFrame."""
    axes = [list(axis) for axis in getattr(cost_matrix, "axes", ()) if _has_names(axis)]
    # Unlike names on the two axes, such as "true a" and "predicted a", are only captions.
    if axes and set(axes[0]) == set(axes[-1]):
        rows = zip(axes[0], square(cost_matrix), strict=True)
        cost_matrix = {true: dict(zip(axes[-1], row, strict=True)) for true, row in rows}
    if not isinstance(cost_matrix, Mapping):
        return None
    if not cost_matrix or not all(
        isinstance(row, Mapping) and all(map(_is_cost, row.values()))
        for row in cost_matrix.values()
    ):
        raise InputError(
            "Costs by label go from the true label to the predicted one to a finite number, as in "
            '{"sick": {"healthy": 5}}.'
        )
    return {
        str(true): {str(predicted): float(cost) for predicted, cost in row.items()}
        for true, row in cost_matrix.items()
    }


def _has_names(axis: Any) -> bool:
    return type(axis).__name__ != "RangeIndex"


def _is_cost(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and isfinite(value)


def _place(label: str, classes: Sequence[str]) -> int:
    forms = label, label.removesuffix(".0"), f"{label}.0"
    known = next((form for form in forms if form in classes), label)
    return classes.index(one_of("label in the cost matrix:", known, classes))


def leaves_exponential_stuck(costs: Floats) -> bool:
    if len(costs) != 2:
        return False
    regrets = costs[0, 1] - costs[0, 0], costs[1, 0] - costs[1, 1]
    return bool(max(regrets) > e * min(regrets))


def expected_costs(shares: Floats, costs: Floats) -> Floats:
    """The cost of predicting each class, (instances, classes). It adds as Weka does."""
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
