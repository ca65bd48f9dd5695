"""What each member adds to its ensemble, as the test rows show it."""

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, normalised
from weka_gudel.combiners.base import Ensemble, Voter
from weka_gudel.core.losses import Loss
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.schemes import favourites
from weka_gudel.core.stack import STACKED
from weka_gudel.core.terms import parts_won
from weka_gudel.core.voting import VoteCount
from weka_gudel.core.weights import member_weights

CONTRIBUTIONS = ("error", "weight", "agreement", "loss_change")


def contributions(ensemble: Ensemble, voter: Voter, loss: Loss) -> Floats:
    """For each member, the test rows' weight and then the weighted sums of `CONTRIBUTIONS`."""
    test, members = ensemble.fit.test, ensemble.members
    row_weights = test.weights * is_labelled(test.labels)
    judged, total = voter.judge(ensemble, loss), row_weights.sum()
    ballots, weights = _ballots(members.proba), np.zeros(len(members))
    voters = np.arange(len(members))[
        voter.weighting.kept(member_weights(voter.weighting, members.training))
    ]
    weights[voters] = judged.test.member_weights
    if judged.trust:  # A bag's members share its part of the trust.
        weights = normalised(np.resize(judged.trust, len(members)))

    def loss_without(member: int) -> float:
        """The others keep the weights that they have, and a stack stays as it was learned."""
        if not len(others := voters[voters != member]):
            return np.nan
        counts = None if members.leaf_counts is None else members.leaf_counts[others]
        rest = test.predictions(members.proba[others], weights[others], counts)
        count = VoteCount(rest, ensemble.seed)
        if voter.scheme == STACKED:
            abstaining = members.proba * (np.arange(len(members)) != member)[:, None, None]
            count.enter(STACKED, ensemble.stack.shares_of_members(abstaining))
        again = loss.judge(count, voter.scheme, voter.ties, ["votes"])
        return float(again.terms["votes"]["loss"] @ row_weights)

    without = [loss_without(c) for c in range(len(members))]
    return np.column_stack(
        [
            np.full(len(members), total),
            ~ballots[:, np.arange(len(test.labels)), test.labels] @ row_weights,
            weights * total,
            (ballots * parts_won(judged.vote.winners)).sum(axis=2) @ row_weights,
            np.array(without) - judged.terms["votes"]["loss"] @ row_weights,
        ]
    )


def members_wrong(proba: Floats, labels: Ints) -> Floats:
    """The share of the members whose most probable class is not the row's."""
    return np.asarray(1 - _ballots(proba)[:, np.arange(len(labels)), labels].mean(axis=0))


def _ballots(proba: Floats) -> Bools:
    return np.asarray(favourites(proba) & (proba > 0))
