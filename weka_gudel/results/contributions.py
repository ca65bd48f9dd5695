"""What each member adds to its ensemble, as the test rows show it."""

import numpy as np

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Fit, Outputs
from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled, normalised
from weka_gudel.core.losses import Loss
from weka_gudel.core.schemes import favourites
from weka_gudel.core.terms import parts_won

CONTRIBUTIONS = ("error", "weight", "agreement", "loss_change")


def contributions(fit: Fit, combiner: Combiner, loss: Loss) -> Floats:
    """For each member, the test rows' weight and then the weighted sums of `CONTRIBUTIONS`."""
    fitted, outputs, test = combiner.fit(fit.training), fit.outputs, fit.outputs.test
    row_weights, size = test.weights * is_labelled(test.labels), len(outputs.proba)

    def loss_on(outputs: Outputs) -> float:
        return float(loss.terms(*fitted.predict(outputs), ["votes"])["votes"]["loss"] @ row_weights)

    def loss_without(member: int) -> float:
        """It abstains. The others keep their weights, and what was learned stays as it is."""
        if fitted.kept.tolist() == [member]:
            return np.nan
        return loss_on(outputs.abstaining((np.arange(size) == member)[:, None]))

    # A bag's members share its part of any trust.
    weights = normalised(np.resize(fitted.trust, size) if fitted.trust else fitted.weights)
    ballots, won = _ballots(outputs.proba), parts_won(fitted.predict(outputs).vote.winners)
    return np.column_stack(
        [
            np.full(size, row_weights.sum()),
            ~ballots[:, np.arange(len(test.labels)), test.labels] @ row_weights,
            weights * row_weights.sum(),
            (ballots * won).sum(axis=2) @ row_weights,
            np.array([loss_without(member) for member in range(size)]) - loss_on(outputs),
        ]
    )


def members_wrong(proba: Floats, labels: Ints) -> Floats:
    """The share of the members whose most probable class is not the row's."""
    return np.asarray(1 - _ballots(proba)[:, np.arange(len(labels)), labels].mean(axis=0))


def _ballots(proba: Floats) -> Bools:
    return np.asarray(favourites(proba) & (proba > 0))
