"""An ensemble's loss, split into member loss and diversity. `terms.py` has the formulas."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from weka_gudel.core.costs import CostMatrix, checked_costs
from weka_gudel.core.losses import BASES, loss_named
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import SCHEMES, Scheme
from weka_gudel.core.terms import means, sums
from weka_gudel.core.ties import TIE_RULES
from weka_gudel.core.voting import Decision, VoteCount
from weka_gudel.errors import one_of

_IDENTITY = "loss = member_loss - good_diversity + bad_diversity"
_MEANINGS = {
    "loss": "the ensemble's loss",
    "member_loss": "the mean loss of its members",
    "good_diversity": "what combining them mends",
    "bad_diversity": "what combining them spoils",
    "diversity": "how far they differ from the ensemble",
    "diversity_when_right": "the same on the rows that it gets right",
    "diversity_when_wrong": "the same on the rows that it gets wrong",
    "true_share_when_wrong": "the true class's share on those rows",
    "tie_rate": "the share of rows with a tie",
}


@dataclass(frozen=True, repr=False)
class Decomposition:
    """The terms of ``loss = member_loss − good_diversity + bad_diversity``.

    Each is a weighted mean over labelled instances. T holds those that the ensemble gets
    right, and F the rest. A mean over an empty set is NaN.

    The descriptions below are those of 0-1 loss. Under any other, the three means over T or F are
    NaN, and so is `tie_rate` where the members do not vote.

    Attributes
    ----------
    tie_rate : float
        The share of instances with more than one class at the top.
    loss : float
        L, the ensemble's error.
    member_loss : float
        L̄, the share of the vote that misses the true class.
    diversity : float
        D̄, the share of the vote that dissents from the winner.
    diversity_when_right : float
        D̄_T, the mean of D̄ over T.
    diversity_when_wrong : float
        D̄_F, the mean of D̄ over F.
    true_share_when_wrong : float
        U, the mean over F of the true class's share.
    good_diversity : float
        (1 − L)·D̄_T, wrong votes that were outvoted.
    bad_diversity : float
        L·U, right votes that were outvoted.

    See Also
    --------
    decompose : Returns these terms.

    Examples
    --------
    Three of four members are wrong, and outvote the fourth.

    >>> bag = MemberPredictions([[[1, 0]], [[0, 1]], [[0, 1]], [[0, 1]]], [0])
    >>> terms = decompose(bag)
    >>> terms.loss, terms.member_loss, terms.good_diversity, terms.bad_diversity
    (1.0, 0.75, 0.0, 0.25)
    """

    tie_rate: float
    loss: float
    member_loss: float
    diversity: float
    diversity_when_right: float
    diversity_when_wrong: float
    true_share_when_wrong: float
    good_diversity: float
    bad_diversity: float

    def __repr__(self) -> str:
        lines = (f"{name:<22}{value:>10}  {meaning}" for name, value, meaning in self._rows())
        return "\n".join([_IDENTITY, *lines])

    def _repr_html_(self) -> str:
        rows = ("<tr><th>{}</th><td>{}</td><td>{}</td></tr>".format(*row) for row in self._rows())
        return f"<table><caption>{_IDENTITY}</caption>{''.join(rows)}</table>"

    def _rows(self) -> Iterator[tuple[str, str, str]]:
        for name, meaning in _MEANINGS.items():
            value = getattr(self, name)
            form = ".4f" if value == 0 or 0.001 <= abs(value) < 1e5 else ".3e"
            yield name, "undefined" if np.isnan(value) else format(value, form), meaning


def decompose(
    predictions: MemberPredictions,
    *,
    scheme: str | Scheme = "probabilistic",
    ties: str = "random",
    basis: str = "votes",
    seed: int = 1,
    loss_function: str | None = None,
    cost_matrix: CostMatrix | None = None,
) -> Decomposition:
    """Vote as `vote` does, and split the ensemble's loss into member loss and diversity.

    Parameters
    ----------
    predictions : MemberPredictions
        The members' distributions and the true classes.
    scheme : str or callable, default="probabilistic"
        How the members vote, as for `vote`.
    ties : {"random", "split", "probability", "first"}, default="random"
        Who wins a tie, as for `vote`.
    basis : {"votes", "beliefs"}, default="votes"
        ``votes`` measures the members by the scheme's own vote share, as the paper does.
        ``beliefs`` measures them by Σ w·P, so that all schemes share one member loss and
        their whole difference shows in the diversity terms.
    seed : int, default=1
        Fixes how ``random`` ties fall.
    loss_function : {"zero_one", "cost", "brier", "log", "squared"}, optional
        ``zero_one`` by default, or ``cost`` if there is a `cost_matrix`. ``brier``, ``log`` and,
        for a numeric target, ``squared`` combine the members in their own way, and so take no
        notice of `scheme`, `ties` and `basis`.
    cost_matrix : array-like of shape (classes, classes) or dict, optional
        The cost of each true class (a row) being predicted as each class, as for `vote`.

    Returns
    -------
    Decomposition
        The terms, as weighted means over the labelled instances.

    Raises
    ------
    GudelError
        If a name is unknown, or the loss does not suit the target or the cost matrix.

    See Also
    --------
    vote : The vote itself, instance by instance.
    bvd : Bias, variance and diversity over many training sets.

    References
    ----------
    R. R. Bouckaert, M. Goebel and P. Riddle, "Generalized Unified Decomposition of Ensemble Loss".

    Examples
    --------
    >>> bag = MemberPredictions([[[0.9, 0.1]], [[0.4, 0.6]], [[0.5, 0.5]]], [0])
    >>> terms = decompose(bag)
    >>> terms.loss, round(terms.member_loss, 2), round(terms.good_diversity, 2)
    (0.0, 0.4, 0.4)
    """
    one_of("basis", basis, BASES)
    one_of("tie rule", ties, TIE_RULES)
    if not callable(scheme):
        one_of("scheme", scheme, SCHEMES)
    count = VoteCount(predictions)
    costs = checked_costs(cost_matrix, predictions.classes, scheme)
    loss = loss_named(loss_function, costs, predictions.classes)
    decision = Decision(ties if loss.has_schemes else None, costs, seed)
    outcome = decision.vote(count.shares(loss.divergence or scheme), count)
    pooled = means(sums(predictions, loss.terms(count, outcome, [basis])[basis]))
    return Decomposition(**{name: float(value) for name, value in pooled.items()})
