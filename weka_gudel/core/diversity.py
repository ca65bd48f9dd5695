"""The classic measures of diversity, and the error of members that are independent."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Bools, Floats, is_labelled, mean_of_defined, ratio
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import ballots_of
from weka_gudel.errors import InputError

_MOST_MEMBERS = 10_000


@dataclass(frozen=True)
class DiversityMeasures:
    """The classic measures of how an ensemble's members differ.

    All but the last are means over the pairs of members for which they are defined, and NaN if
    there is no such pair.

    Attributes
    ----------
    q_statistic : float
        Yule's Q of the two members being right, from −1 to 1.
    correlation : float
        The correlation of their being right.
    disagreement : float
        The share of instances that exactly one gets right.
    double_fault : float
        The share that both get wrong.
    kappa : float
        Cohen's kappa of their predicted classes.
    oracle_error : float
        The share of instances that no member gets right.

    See Also
    --------
    diversity_measures : Returns these measures.

    Examples
    --------
    Each of two members is right just where the other is wrong.

    >>> bag = MemberPredictions([[[1, 0], [0, 1]], [[0, 1], [1, 0]]], [0, 0])
    >>> measures = diversity_measures(bag)
    >>> measures.q_statistic, measures.double_fault, measures.oracle_error
    (-1.0, 0.0, 0.0)
    """

    q_statistic: float
    correlation: float
    disagreement: float
    double_fault: float
    kappa: float
    oracle_error: float


def diversity_measures(predictions: MemberPredictions) -> DiversityMeasures:
    """Measure how the members differ, by their most probable classes.

    Parameters
    ----------
    predictions : MemberPredictions
        Of classes. Instance weights count, and member weights do not. Unlabelled instances are
        left out, and a member that abstains is wrong.

    Returns
    -------
    DiversityMeasures
        Five means over the pairs of members, and the oracle's error.

    Raises
    ------
    GudelError
        If the target is numeric.

    See Also
    --------
    decompose : The diversity that accounts exactly for the ensemble's loss.

    Examples
    --------
    >>> bag = MemberPredictions([[[1, 0], [1, 0]], [[1, 0], [0, 1]]], [0, 0])
    >>> diversity_measures(bag).disagreement
    0.5
    """
    if not isinstance(predictions, MemberPredictions) or predictions.is_numeric:
        raise InputError("Diversity measures need MemberPredictions of classes.")
    weights, _, right = _judged(predictions)
    both, only_first, only_second, neither = (
        (first * weights) @ second.T for first in (right, ~right) for second in (right, ~right)
    )
    association = both * neither - only_first * only_second
    spread = (both + only_first) * (only_second + neither)
    return DiversityMeasures(
        q_statistic=_over_pairs(ratio(association, both * neither + only_first * only_second)),
        correlation=_over_pairs(ratio(association, np.sqrt(spread * spread.T))),
        disagreement=_over_pairs(only_first + only_second),
        double_fault=_over_pairs(neither),
        kappa=_over_pairs(kappas_and_errors(predictions)[0]),
        oracle_error=float(ratio(weights @ ~right.any(axis=0), weights.sum())),
    )


def kappas_and_errors(predictions: MemberPredictions) -> tuple[Floats, Floats]:
    """Cohen's kappa of each pair of members, (members, members), and each one's error."""
    weights, ballots, right = _judged(predictions)
    agreement = sum((votes * weights) @ votes.T for votes in ballots.transpose(2, 0, 1))
    class_shares = np.einsum("cik,i->ck", ballots, weights)
    chance = (class_shares @ class_shares.T).round(12)
    return ratio(agreement - chance, 1 - chance), ~right @ weights


def _judged(predictions: MemberPredictions) -> tuple[Floats, Bools, Bools]:
    """The labelled rows' weights, the members' ballots on them, and which of those are right."""
    rows = np.flatnonzero(is_labelled(predictions.y_true))
    weights = ratio(predictions.instance_weights[rows], predictions.instance_weights[rows].sum())
    ballots = np.array([ballots_of(member[rows]) for member in predictions.proba])
    return weights, ballots, ballots[:, np.arange(len(rows)), predictions.y_true[rows]]


def independent_error(members: int, error: ArrayLike) -> float:
    """How often a majority errs if its members err independently. An exact tie counts half.

    This models two classes under uniform democratic voting. With more classes it is an upper
    bound.

    Parameters
    ----------
    members : int
        The number of members, from 1 to 10,000.
    error : float or array-like of shape (members,)
        One error rate for all members, or one for each, from 0 to 1.

    Returns
    -------
    float
        The probability that the majority is wrong.

    Raises
    ------
    GudelError
        If a value is out of range, or the number of rates is not that of the members.

    See Also
    --------
    plot.independent_error : Draws this curve, and marks a real bag against it.

    Examples
    --------
    >>> round(independent_error(11, 0.25), 4)
    0.0343
    """
    if not isinstance(members, int | np.integer) or not 1 <= members <= _MOST_MEMBERS:
        raise InputError(
            f"members must be a whole number from 1 to {_MOST_MEMBERS}, not {members!r}."
        )
    try:
        rates = np.broadcast_to(np.asarray(error, np.float64), (members,))
    except (TypeError, ValueError):
        raise InputError(f"error must be one rate, or {members} of them.") from None
    if not ((rates >= 0) & (rates <= 1)).all():
        raise InputError("An error rate lies between 0 and 1.")
    chances = np.ones(1)  # Of each number of wrong members.
    for rate in rates:
        chances = np.convolve(chances, [1 - rate, rate])
    outvoted = (np.sign(2 * np.arange(members + 1) - members) + 1) / 2
    return float(chances @ outvoted)


def _over_pairs(matrix: Floats) -> float:
    return mean_of_defined(matrix[np.triu_indices(len(matrix), 1)])
