"""From members' distributions to the ensemble's prediction."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.costs import CostMatrix, checked_costs, expected_costs
from weka_gudel.core.custom import checked_call, name_of
from weka_gudel.core.predictions import MemberPredictions, voting_blocks
from weka_gudel.core.schemes import ON_LEAF_COUNTS, SCHEMES, Scheme, summed_ballots
from weka_gudel.core.ties import TIE_RULES, TOLERANCE, Standing, first_largest, tied_at_top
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
    count = VoteCount(predictions, seed)
    return count.vote(scheme, ties, checked_costs(cost_matrix, predictions.classes, scheme))


class VoteCount:
    """Votes by one set of members, each scheme counted once however often it is asked for."""

    def __init__(self, predictions: MemberPredictions, seed: int) -> None:
        if not isinstance(predictions, MemberPredictions):
            raise InputError(
                f"Expected MemberPredictions(proba, y_true), not {type(predictions).__name__}."
            )
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise InputError(f"seed must be a whole number from 0 up, not {seed!r}.")
        self.predictions: MemberPredictions = predictions
        self._seed: int = seed
        self._shares: dict[str | Scheme, Floats] = {}

    def enter(self, scheme: str, shares: Floats) -> None:
        """The shares of a scheme that needs more than the members' answers, as a stack does."""
        self._shares[scheme] = shares

    def shares(self, scheme: str | Scheme | None) -> Floats:
        """The vote share q, (instances, classes)."""
        if isinstance(scheme, str) and scheme in self._shares:
            return self._shares[scheme]
        score = scheme if callable(scheme) else SCHEMES[one_of("scheme", scheme, SCHEMES)]
        if score not in self._shares:
            self._shares[score] = _shares_of(_scores(self.predictions, score))
        return self._shares[score]

    def beliefs(self) -> Floats:
        """The members' weighted mean distribution, Σ w·P."""
        return self.shares("probabilistic")

    def vote(
        self, scheme: str | Scheme | None, ties: str | None, costs: Floats | None = None
    ) -> Vote:
        rule = TIE_RULES[one_of("tie rule", ties, TIE_RULES)]
        shares = self.shares(scheme)
        if costs is None:
            merits, tied = shares, tied_at_top(shares)
        else:
            merits = -expected_costs(shares, costs)
            tied = merits >= merits.max(axis=1, keepdims=True) - TOLERANCE * abs(costs).max()
        standing = Standing(merits, tied, self.predictions.rows, self._seed, self.beliefs)
        return Vote(shares, tied, rule(standing))


def weka_vote(predictions: MemberPredictions, chosen: Ints | None = None) -> Vote:
    """What Weka's Evaluation makes of one classifier, or of Bagging over several.

    It differs from probabilistic voting under ``first`` only where all members abstain:
    Weka leaves such a row unclassified, so no class wins it. A model that is not Weka's may
    have `chosen` its classes in another way.
    """
    scores = predictions.proba.sum(axis=0)
    classified = scores.any(axis=1, keepdims=True)
    shares = scores if len(predictions.proba) == 1 else _shares_of(scores) * classified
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


def _shares_of(scores: Floats) -> Floats:
    # Added class by class, as Weka does: NumPy's sum rounds differently from eight classes up.
    totals = reduce(np.add, scores.T)
    silent = totals <= 0
    shares = scores / np.where(silent, 1, totals)[:, None]
    shares[silent] = 1 / scores.shape[1]
    return np.asarray(shares)
