"""What a user must hear about a fit, though it can be scored."""

import numpy as np

from weka_gudel.combiners.fit import Fit, Members
from weka_gudel.core.arrays import Floats
from weka_gudel.core.divergences import SQUARED_DISTANCE, combine
from weka_gudel.core.predictions import sums_to_one
from weka_gudel.core.voting import VoteCount

# Weka adds and normalises in its own order.
_ROUNDING = 1e-6


def remarks_on(fit: Fit, scheme: str | None) -> dict[str, str]:
    """By their kind. `scheme`, with the ensemble's own weights, should give its own answer."""
    remarks: dict[str, str] = {}
    if (members := fit.members) is None:
        return remarks
    totals = np.einsum("cik->ci", members.proba)
    if fit.test.classes and not (valid := sums_to_one(totals)).all():
        member, row = np.argwhere(~valid)[0]
        remarks["sums"] = (
            f"member {member + 1}'s answer to row {fit.test.rows[row] + 1} sums to "
            f"{totals[member, row]:.3g}, not 1. It votes as it is, as in Weka's Bagging."
        )
    if scheme is not None and fit.answer is not None and _differ(fit, members, fit.answer, scheme):
        remarks["rule"] = (
            f"{scheme} voting by the {len(members)} members that were found should give the "
            "ensemble's own answer, but on some rows it does not. So the schemes' results do not "
            "describe this ensemble."
        )
    return remarks


def _differ(fit: Fit, members: Members, answer: Floats, scheme: str) -> bool:
    predictions = fit.test.predictions(members.proba, members.training.ensemble_weights)
    if predictions.is_numeric:
        mean, _ = combine(predictions, SQUARED_DISTANCE)
        return scheme == "probabilistic" and not np.allclose(mean, answer, equal_nan=True)
    shares, checked = VoteCount(predictions, seed=1).shares(scheme), answer.any(axis=1)
    if scheme == "democratic":  # Ensembles differ in what they make of a member that is torn.
        tops = members.proba >= members.proba.max(axis=2, keepdims=True) - _ROUNDING
        checked &= (tops.sum(axis=2) == 1).all(axis=0)
    own_choice = shares[np.arange(len(shares)), answer.argmax(axis=1)]
    return bool((checked & (own_choice < shares.max(axis=1) - _ROUNDING)).any())
