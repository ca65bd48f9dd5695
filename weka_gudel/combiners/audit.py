"""What a user must hear about a fit, though it can be scored."""

import numpy as np

from weka_gudel.combiners.fit import Fit
from weka_gudel.core.arrays import Floats
from weka_gudel.core.divergences import SQUARED_DISTANCE
from weka_gudel.core.predictions import MemberPredictions, sums_to_one
from weka_gudel.core.voting import VoteCount
from weka_gudel.errors import quoted

# Weka adds and normalises in its own order.
_ROUNDING = 1e-6


def odd_sums(members: MemberPredictions) -> dict[str, str]:
    """A remark, under its kind, if a member's answer is no distribution."""
    totals = np.einsum("cik->ci", members.proba)
    if members.is_numeric or (valid := sums_to_one(totals)).all():
        return {}
    member, row = np.argwhere(~valid)[0]
    return {
        "sums": f"member {member + 1}'s answer to row {members.rows[row] + 1} sums to "
        f"{totals[member, row]:.3g}, not 1. It votes as it is, as in Weka's Bagging."
    }


def unseen_class(fit: Fit) -> dict[str, str]:
    """A remark, under its kind, if a stack can learn nothing from the fit."""
    left_out = fit.training.out_of_bag
    if left_out is None or not len(unseen := left_out.unseen_classes(min(left_out.means))):
        return {}
    return {
        "unseen": f"the rows of {quoted(fit.outputs.test.classes[unseen[0]])} weigh so much, or "
        "are so few, that every bootstrap has them all. So the stack trusts its bags alike and "
        "corrects nothing, and an out-of-bag error leaves that class out."
    }


def audit(fit: Fit, scheme: str | None) -> dict[str, str]:
    """Remarks on a fit by their kind, such as that `scheme` does not give the ensemble's answer."""
    if not len(fit.training):
        return {}
    members = fit.outputs.test.predictions(fit.outputs.proba, fit.training.ensemble_weights)
    remarks, answer = odd_sums(members) | unseen_class(fit), fit.outputs.answer
    if scheme and answer is not None and _differ(VoteCount(members), answer, scheme):
        remarks["rule"] = (
            f"{scheme} voting by the {len(fit.training)} members that were found should give the "
            "ensemble's own answer, but on some rows it does not. So the schemes' results do not "
            "describe this ensemble."
        )
    return remarks


def _differ(count: VoteCount, answer: Floats, scheme: str) -> bool:
    proba = count.members.proba
    if count.members.is_numeric:
        mean = count.shares(SQUARED_DISTANCE)
        return scheme == "probabilistic" and not np.allclose(mean, answer, equal_nan=True)
    shares, checked = count.shares(scheme), answer.any(axis=1)
    if scheme == "democratic":  # Ensembles differ in what they make of a member that is torn.
        tops = proba >= proba.max(axis=2, keepdims=True) - _ROUNDING
        checked &= (tops.sum(axis=2) == 1).all(axis=0)
    of_answer = shares[np.arange(len(shares)), answer.argmax(axis=1)]
    return bool((checked & (of_answer < shares.max(axis=1) - _ROUNDING)).any())
