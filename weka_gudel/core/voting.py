"""From members' distributions to the ensemble's prediction."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.costs import CostMatrix, checked_costs, expected_costs
from weka_gudel.core.custom import checked_call, name_of
from weka_gudel.core.divergences import Divergence, combine
from weka_gudel.core.predictions import MemberPredictions, voting_blocks
from weka_gudel.core.schemes import ON_LEAF_COUNTS, SCHEMES, Scheme, summed_ballots
from weka_gudel.core.ties import TIE_RULES, TOLERANCE, Tie, first_largest, tied_at_top
from weka_gudel.errors import InputError, one_of


@dataclass(frozen=True, eq=False)
class Vote:
    """The outcome of a vote.

    Attributes
    ----------
    shares : ndarray of float, shape (instances, classes)
        The vote share q: each class's score over the instance's total.
    tied : ndarray of bool, shape (instances, classes)
        The classes within a relative 1e-12 of the top score, whatever the tie rule. With a cost
        matrix, those that share the least expected cost.
    winners : ndarray of bool, shape (instances, classes)
        The class that wins; under ``ties="split"``, the classes that share the instance.

    See Also
    --------
    vote : Returns this outcome.

    Examples
    --------
    >>> outcome = vote(MemberPredictions([[[1, 0]], [[0, 1]]], [0]), ties="first")
    >>> outcome.shares.tolist(), outcome.tied.tolist(), outcome.winners.tolist()
    ([[0.5, 0.5]], [[True, True]], [[True, False]])
    """

    shares: Floats
    tied: Bools
    winners: Bools

    @property
    def predicted(self) -> Ints:
        """The winning class of each instance.

        Returns
        -------
        ndarray of int, shape (instances,)
            Class indices. Under ``split``, the lowest of the tied classes.

        Examples
        --------
        >>> vote(MemberPredictions([[[0.2, 0.8], [0.7, 0.3]]], [1, 1])).predicted.tolist()
        [1, 0]
        """
        return np.asarray(self.winners.argmax(axis=1), np.int64)


def vote(
    predictions: MemberPredictions,
    *,
    scheme: str | Scheme = "probabilistic",
    ties: str = "random",
    seed: int = 1,
    cost_matrix: CostMatrix | None = None,
) -> Vote:
    """Let the members vote on each instance.

    Parameters
    ----------
    predictions : MemberPredictions
        The members' distributions and weights. The true classes play no part.
    scheme : str or callable, default="probabilistic"
        ``democratic``, ``probabilistic``, ``aristocratic``, ``quadratic``, ``exponential``,
        ``product``, ``minimum``, ``median``, ``confidence``,
        or a function ``f(proba, weights)`` that returns non-negative scores, (instances,
        classes). It is called on blocks of instances, with the members that do not abstain.
    ties : {"random", "split", "probability", "first"}, default="random"
        ``random`` draws one of the tied classes, and ``split`` shares the instance among them.
        ``probability`` takes the one with the highest mean probability. ``first`` is the plain
        argmax, as in Weka.
    seed : int, default=1
        Fixes how ``random`` ties fall.
    cost_matrix : array-like of shape (classes, classes) or dict, optional
        With it, the class with the least expected cost under the vote share wins. Rows are true
        classes and columns predicted ones. It may go by label, as in
        ``{"sick": {"healthy": 5}}``, where any other mistake costs 1.

    Returns
    -------
    Vote
        Each instance's vote shares, ties and winner.

    Raises
    ------
    GudelError
        If a name is unknown, the target is numeric, ``confidence`` has no leaf counts, or your
        own scheme fails.

    See Also
    --------
    decompose : Splits the loss of this vote.

    References
    ----------
    R. R. Bouckaert, M. Goebel and P. Riddle, "Generalized Unified Decomposition of Ensemble Loss".

    Examples
    --------
    >>> bag = MemberPredictions([[[0.9, 0.1]], [[0.4, 0.6]], [[0.4, 0.6]]], [0])
    >>> vote(bag, scheme="democratic").predicted, vote(bag, scheme="probabilistic").predicted
    (array([1]), array([0]))
    """
    shares = (count := VoteCount(predictions)).shares(scheme)
    costs = checked_costs(cost_matrix, predictions.classes, scheme)
    return Decision(one_of("tie rule", ties, TIE_RULES), costs, seed).vote(shares, count)


class VoteCount:
    """Votes by one set of members, each scheme counted once however often it is asked for."""

    def __init__(self, members: MemberPredictions) -> None:
        if not isinstance(members, MemberPredictions):
            raise InputError(
                f"Expected MemberPredictions(proba, y_true), not {type(members).__name__}."
            )
        self.members: MemberPredictions = members
        self._shares: dict[object, Floats] = {}

    def shares(self, scheme: str | Scheme | Divergence) -> Floats:
        """The vote share q, (instances, classes), or the mean that goes with a divergence."""
        if not (callable(scheme) or isinstance(scheme, Divergence)):
            scheme = SCHEMES[one_of("scheme", scheme, SCHEMES)]
        if scheme not in self._shares:
            self._shares[scheme] = (
                combine(self.members, scheme)
                if isinstance(scheme, Divergence)
                else shares_of(_scores(self.members, scheme))
            )
        return self._shares[scheme]

    def beliefs(self) -> Floats:
        """The members' weighted mean distribution, Σ w·P."""
        return self.shares("probabilistic")


@dataclass(frozen=True, eq=False)
class Decision:
    """From vote shares to the winners. Without a tie rule, the first largest share wins."""

    ties: str | None = None
    costs: Floats | None = None
    seed: int = 1

    def __post_init__(self) -> None:
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise InputError(f"seed must be a whole number from 0 up, not {self.seed!r}.")

    def vote(self, shares: Floats, count: VoteCount) -> Vote:
        if self.ties is None:
            winners = first_largest(shares)
            return Vote(shares, winners, winners)
        if self.costs is None:
            merits, tied = shares, tied_at_top(shares)
        else:
            merits, grain = -expected_costs(shares, self.costs), TOLERANCE * abs(self.costs).max()
            tied = merits >= merits.max(axis=1, keepdims=True) - grain
        tie = Tie(merits, tied, count.members.rows, self.seed, count.beliefs)
        return Vote(shares, tied, TIE_RULES[self.ties](tie))


def weka_vote(predictions: MemberPredictions, chosen: Ints | None = None) -> Vote:
    """What Weka's Evaluation makes of one classifier, or of Bagging over several.

    It differs from probabilistic voting under ``first`` only where all members abstain:
    Weka leaves such a row unclassified, so no class wins it. A model that is not Weka's may
    have `chosen` its classes in another way.
    """
    scores = predictions.proba.sum(axis=0)
    classified = scores.any(axis=1, keepdims=True)
    shares = scores if len(predictions.proba) == 1 else shares_of(scores) * classified
    winners = (
        first_largest(shares) if chosen is None else np.eye(shares.shape[1], dtype=bool)[chosen]
    )
    return Vote(shares, tied_at_top(shares), winners & classified)


def democratic_lead(proba: Floats) -> Ints:
    """By how many members' votes the top class leads the second, (instances,)."""
    ballots = proba.argmax(axis=2)
    has_voted = (ballots > 0) | (proba[..., 0] > 0)  # All zeros favour no class.
    counts = np.sort(summed_ballots(ballots, has_voted, proba.shape[2]), axis=1)
    return np.asarray(counts[:, -1] - counts[:, -2], np.int64)


def _scores(predictions: MemberPredictions, scheme: Scheme) -> Floats:
    if predictions.is_numeric:
        raise InputError(
            "A numeric target has no votes: give the loss function 'squared'. (With one value "
            "for each instance, proba holds numeric predictions; two classes need two.)"
        )
    if scheme in ON_LEAF_COUNTS and predictions.leaf_counts is None:
        raise InputError(
            f"The scheme {name_of(scheme)!r} needs leaf_counts, which a J48 run keeps only if it "
            "scores that scheme."
        )
    scores = np.zeros(predictions.proba.shape[1:])
    values = predictions.leaf_counts if scheme in ON_LEAF_COUNTS else None
    for instances, proba, weights in voting_blocks(predictions, values):
        axes = {"instances": proba.shape[1], "classes": proba.shape[2]}
        scores[instances] = checked_call("scheme", name_of(scheme), axes, scheme, proba, weights)
    return scores


def shares_of(scores: Floats) -> Floats:
    """Scale each instance's scores to sum to 1. If all are 0, the classes share it evenly."""
    # Added class by class, as Weka does: NumPy's sum rounds differently from eight classes up.
    totals = reduce(np.add, scores.T)
    silent = totals <= 0
    shares = scores / np.where(silent, 1, totals)[:, None]
    shares[silent] = 1 / scores.shape[1]
    return np.asarray(shares)
