"""An ensemble's loss, split into member loss and diversity.

With q the vote share, y the true class, h(k) the part of an instance that class k wins, and
r = h(y), one form covers every scheme, tie rule and number of classes.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Bools, Floats, ratio
from weka_gudel.core.costs import checked_costs, cost_terms
from weka_gudel.core.losses import COST, DIVERGENCES, LOSS_FUNCTIONS, ZERO_ONE, combine
from weka_gudel.core.predictions import MemberPredictions, is_labelled
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.ties import first_largest
from weka_gudel.core.voting import Election, Vote
from weka_gudel.errors import InputError, one_of

# Where q comes from.
BASES: dict[str, Callable[[Election, Vote], Floats]] = {
    "votes": lambda election, outcome: outcome.shares,
    "beliefs": lambda election, outcome: election.beliefs(),
}
_SUMMED = (
    *("tied", "right", "loss", "member_loss", "diversity"),
    *("good_diversity", "bad_diversity", "diversity_on_wrong"),
)
Terms = dict[str, Floats]


class Loss(NamedTuple):
    name: str = ZERO_ONE
    costs: Floats | None = None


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
    loss_function: str | None = None,
    cost_matrix: ArrayLike | None = None,
) -> Decomposition:
    """Vote as `vote` does, and split the ensemble's loss into member loss and diversity.

    Parameters
    ----------
    basis
        ``votes`` measures the members by the scheme's own vote share, as the paper does.
        ``beliefs`` measures them by Σ w·P, so that all schemes share one member loss and
        their whole difference shows in the diversity terms.
    loss_function
        ``zero_one`` by default, or ``cost`` if there is a `cost_matrix`. ``brier``, ``log`` and,
        for a numeric target, ``squared`` combine the members in their own way, and so take no
        notice of `scheme`, `ties` and `basis`.

    Examples
    --------
    >>> bag = MemberPredictions([[[0.9, 0.1]], [[0.4, 0.6]], [[0.5, 0.5]]], [0])
    >>> terms = decompose(bag)
    >>> terms.loss, round(terms.member_loss, 2), round(terms.good_diversity, 2)
    (0.0, 0.4, 0.4)
    """
    one_of("basis", basis, BASES)
    election = Election(predictions, seed)
    costs = checked_costs(cost_matrix, len(predictions.classes), scheme)
    loss = Loss(loss_named(loss_function, costs is not None), costs)
    _, terms = judge(election, scheme, ties, loss, [basis])
    pooled = means(sums(predictions, terms[basis]))
    return Decomposition(**{name: float(value) for name, value in pooled.items()})


def loss_named(name: str | None, has_costs: bool) -> str:
    name = one_of("loss function", name or (COST if has_costs else ZERO_ONE), LOSS_FUNCTIONS)
    if has_costs != (name == COST):
        raise InputError(
            f"A cost matrix is its own loss function, {COST!r}, and goes only with it."
        )
    return name


def judge(
    election: Election, scheme: str | Scheme, ties: str, loss: Loss, bases: Iterable[str] = BASES
) -> tuple[Vote, dict[str, Terms]]:
    """The ensemble's answer, and each instance's terms on each basis."""
    predictions = election.predictions
    if loss.name in DIVERGENCES:
        divergence = DIVERGENCES[loss.name]
        if divergence.is_for_numbers != predictions.is_numeric:
            target = "numeric" if predictions.is_numeric else "a class"
            raise InputError(
                f"The loss function {loss.name!r} does not suit a target that is {target}."
            )
        combined, own = combine(predictions, divergence)
        terms = with_undefined(
            **own, good_diversity=own["diversity"], bad_diversity=0 * own["loss"]
        )
        winners = first_largest(combined)
        return Vote(combined, winners, winners), dict.fromkeys(bases, terms)
    outcome = election.vote(scheme, ties, loss.costs)
    on_basis = {basis: BASES[basis](election, outcome) for basis in bases}
    if loss.costs is None:
        return outcome, {b: instance_terms(predictions, outcome, q) for b, q in on_basis.items()}
    return outcome, {
        b: _under_costs(predictions, outcome, q, loss.costs) for b, q in on_basis.items()
    }


def with_undefined(**terms: Floats) -> Terms:
    """Complete some terms with NaN for the others."""
    undefined = np.full_like(terms["loss"], np.nan)
    return {name: terms.get(name, undefined) for name in _SUMMED}


def _under_costs(predictions: MemberPredictions, outcome: Vote, q: Floats, costs: Floats) -> Terms:
    return with_undefined(
        tied=(outcome.tied.sum(axis=1) > 1).astype(np.float64),
        **cost_terms(parts_won(outcome.winners), q, predictions.y_true, costs),
    )


def parts_won(winners: Bools) -> Floats:
    """h: the part of each instance that each class wins. All zeros if none does."""
    return np.asarray(winners / np.maximum(winners.sum(axis=-1, keepdims=True), 1))


def instance_terms(predictions: MemberPredictions, outcome: Vote, q: Floats) -> dict[str, Floats]:
    """Each instance's terms under 0-1 loss. Those of unlabelled instances mean nothing."""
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
    labelled = is_labelled(predictions.y_true)
    weights = predictions.instance_weights[labelled]
    totals = {name: float((weights * terms[name][labelled]).sum()) for name in _SUMMED}
    return {"weight": float(weights.sum()), **totals}


def means(total: Mapping[str, float] | Mapping[str, Floats]) -> dict[str, Floats]:
    """Turn `sums`, or arrays of them, into the fields of `Decomposition`."""
    # Only under 0-1 loss is a row right or wrong.
    wrong = np.where(np.isnan(total["right"]), np.nan, total["loss"])
    return {
        "tie_rate": ratio(total["tied"], total["weight"]),
        "loss": ratio(total["loss"], total["weight"]),
        "member_loss": ratio(total["member_loss"], total["weight"]),
        "diversity": ratio(total["diversity"], total["weight"]),
        "diversity_when_right": ratio(total["good_diversity"], total["right"]),
        "diversity_when_wrong": ratio(total["diversity_on_wrong"], wrong),
        "true_share_when_wrong": ratio(total["bad_diversity"], wrong),
        "good_diversity": ratio(total["good_diversity"], total["weight"]),
        "bad_diversity": ratio(total["bad_diversity"], total["weight"]),
    }
