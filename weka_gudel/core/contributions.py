"""What each member adds to its ensemble, as the test rows show it."""

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.combiners import Ensemble, Voter
from weka_gudel.core.losses import Loss
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.schemes import favourites
from weka_gudel.core.terms import parts_won
from weka_gudel.core.voting import VoteCount

CONTRIBUTIONS = ("error", "weight", "agreement", "loss_change")


def contributions(ensemble: Ensemble, voter: Voter, loss: Loss) -> Floats:
    """For each member, the test rows' weight and then the weighted sums of `CONTRIBUTIONS`."""
    test, members = ensemble.fit.test, ensemble.members
    row_weights = test.weights * is_labelled(test.labels)
    judged, total = voter.judge(ensemble, loss), row_weights.sum()
    weights, ballots = judged.test.member_weights, _ballots(members.proba)

    def loss_without(member: int) -> float:
        """The others keep the weights that they have."""
        others = np.arange(len(members)) != member
        counts = None if members.leaf_counts is None else members.leaf_counts[others]
        rest = test.predictions(members.proba[others], weights[others], counts)
        again = loss.judge(VoteCount(rest, ensemble.seed), voter.scheme, voter.ties, ["votes"])
        return float(again.terms["votes"]["loss"] @ row_weights)

    without = [loss_without(c) for c in range(len(members))] if len(members) > 1 else [np.nan]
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
