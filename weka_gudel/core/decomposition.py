"""An ensemble's 0-1 loss, split into member loss and diversity.

With q the vote share, y the true class, h(k) the part of an instance that class k wins, and
r = h(y), one form covers every scheme, tie rule and number of classes.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, ratio
from weka_gudel.core.predictions import UNLABELLED, MemberPredictions
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.voting import Election, Vote
from weka_gudel.errors import one_of

# Where q comes from.
BASES: dict[str, Callable[[Election, Vote], Floats]] = {
    "votes": lambda election, outcome: outcome.shares,
    "beliefs": lambda election, outcome: election.beliefs(),
}


@dataclass(frozen=True)
class Decomposition:
    """The terms of ``loss = member_loss − good_diversity + bad_diversity``.

    Each is a weighted mean over labelled instances. T holds those that the ensemble gets
    right, and F the rest. A mean over an empty set is NaN.

    Attributes
    ----------
    tie_rate : the share of instances with more than one class at the top
    loss : L, the ensemble's error
    member_loss : L̄, the share of the vote that misses the true class
    diversity : D̄, the share of the vote that dissents from the winner
    diversity_when_right : D̄_T, the mean of D̄ over T
    diversity_when_wrong : D̄_F, the mean of D̄ over F
    true_share_when_wrong : U, the mean over F of the true class's share
    good_diversity : (1 − L)·D̄_T, wrong votes that were outvoted
    bad_diversity : L·U, right votes that were outvoted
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

    def _repr_html_(self) -> str:
        shown = {name: "undefined" if np.isnan(v) else f"{v:.4f}" for name, v in vars(self).items()}
        rows = (f"<tr><th>{name}</th><td>{value}</td></tr>" for name, value in shown.items())
        return f"<table>{''.join(rows)}</table>"


def decompose(
    predictions: MemberPredictions,
    *,
    scheme: str | Scheme = "probabilistic",
    ties: str = "random",
    basis: str = "votes",
    seed: int = 1,
) -> Decomposition:
    """Vote as `vote` does, and split the ensemble's 0-1 loss into member loss and diversity.

    Parameters
    ----------
    basis
        ``votes`` measures the members by the scheme's own vote share, as the paper does.
        ``beliefs`` measures them by Σ w·P, so that all schemes share one member loss and
        their whole difference shows in the diversity terms.

    Examples
    --------
    >>> bag = MemberPredictions([[[0.9, 0.1]], [[0.4, 0.6]], [[0.5, 0.5]]], [0])
    >>> terms = decompose(bag)
    >>> terms.loss, round(terms.member_loss, 2), round(terms.good_diversity, 2)
    (0.0, 0.4, 0.4)
    """
    shares_on_basis = BASES[one_of("basis", basis, BASES)]
    election = Election(predictions, seed)
    outcome = election.vote(scheme, ties)
    terms = instance_terms(predictions, outcome, shares_on_basis(election, outcome))
    pooled = means(sums(predictions, terms))
    return Decomposition(**{name: float(value) for name, value in pooled.items()})


def parts_won(winners: Bools) -> Floats:
    """h: the part of each instance that each class wins. All zeros if none does."""
    return np.asarray(winners / np.maximum(winners.sum(axis=-1, keepdims=True), 1))


def instance_terms(predictions: MemberPredictions, outcome: Vote, q: Floats) -> dict[str, Floats]:
    """Each instance's terms, (instances,). Those of unlabelled instances mean nothing."""
    # Only the winners matter, and mostly there is one: work on those cells alone.
    count = len(q)
    instance, winner = np.divmod(np.flatnonzero(outcome.winners), q.shape[1])
    h = 1 / np.bincount(instance, minlength=count)[instance]
    dissent = h * (1 - q[instance, winner])
    is_true = winner == predictions.y_true[instance]
    r, good, wrong = (
        np.bincount(instance, part, count).astype(np.float64)
        for part in (h * is_true, dissent * is_true, dissent * ~is_true)
    )
    true_share = q[np.arange(count), predictions.y_true]
    at_top = np.bincount(np.flatnonzero(outcome.tied) // q.shape[1], minlength=count)
    return {
        "tied": (at_top > 1).astype(np.float64),
        "right": r,
        "loss": 1 - r,
        "member_loss": 1 - true_share,
        "diversity": good + wrong,
        "good_diversity": good,
        "bad_diversity": (1 - r) * true_share,
        "diversity_on_wrong": wrong,
    }


def sums(predictions: MemberPredictions, terms: Mapping[str, Floats]) -> dict[str, float]:
    """The weighted sums of `instance_terms`. Unlike the means, they add up across folds."""
    weights = np.where(predictions.y_true == UNLABELLED, 0, predictions.instance_weights)
    totals = {name: float((weights * values).sum()) for name, values in terms.items()}
    return {"weight": float(weights.sum()), **totals}


def means(total: Mapping[str, float] | Mapping[str, Floats]) -> dict[str, Floats]:
    """Turn `sums`, or arrays of them, into the fields of `Decomposition`."""
    return {
        "tie_rate": ratio(total["tied"], total["weight"]),
        "loss": ratio(total["loss"], total["weight"]),
        "member_loss": ratio(total["member_loss"], total["weight"]),
        "diversity": ratio(total["diversity"], total["weight"]),
        "diversity_when_right": ratio(total["good_diversity"], total["right"]),
        "diversity_when_wrong": ratio(total["diversity_on_wrong"], total["loss"]),
        "true_share_when_wrong": ratio(total["bad_diversity"], total["loss"]),
        "good_diversity": ratio(total["good_diversity"], total["weight"]),
        "bad_diversity": ratio(total["bad_diversity"], total["weight"]),
    }
