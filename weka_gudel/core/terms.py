"""The terms of the decomposition: of each instance under 0-1 loss, and then summed.

With q the vote share, y the true class, h(k) the part of an instance that class k wins, and
r = h(y), one form covers every scheme, tie rule and number of classes.
"""

from collections.abc import Mapping

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled, ratio
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.voting import Vote

SUMMED = (
    *("tied", "right", "loss", "member_loss", "diversity"),
    *("good_diversity", "bad_diversity", "diversity_on_wrong"),
)
SUMS = ("weight", *SUMMED)
Terms = dict[str, Floats]


def parts_won(winners: Bools) -> Floats:
    """h: the part of each instance that each class wins. All zeros if none does."""
    return np.asarray(winners / np.maximum(winners.sum(axis=-1, keepdims=True), 1))


def zero_one_terms(outcome: Vote, q: Floats, y_true: Ints) -> Terms:
    """Each instance's terms. Those of unlabelled instances mean nothing."""
    # Only the winners matter, and mostly there is one: work on those cells alone.
    count = len(q)
    instance, winner = np.divmod(np.flatnonzero(outcome.winners), q.shape[1])
    h = 1 / np.bincount(instance, minlength=count)[instance]
    dissent = h * (1 - q[instance, winner])
    is_true = winner == y_true[instance]
    r, good, wrong = (
        np.bincount(instance, part, count).astype(np.float64)
        for part in (h * is_true, dissent * is_true, dissent * ~is_true)
    )
    true_share = q[np.arange(count), y_true]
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


def with_undefined(**terms: Floats) -> Terms:
    """Complete some terms with NaN for the others."""
    undefined = np.full_like(terms["loss"], np.nan)
    return {name: terms.get(name, undefined) for name in SUMMED}


def sums(predictions: MemberPredictions, terms: Mapping[str, Floats]) -> Floats:
    """The weighted sums, in the order of `SUMS`. Unlike the means, they add up across folds."""
    labelled = is_labelled(predictions.y_true)
    weights = predictions.instance_weights[labelled]
    return np.array([weights.sum(), *((weights * terms[name][labelled]).sum() for name in SUMMED)])


def means(summed: Floats) -> Terms:
    """Turn `sums`, which lie along the last axis, into the fields of `Decomposition`."""
    total = dict(zip(SUMS, np.moveaxis(summed, -1, 0), strict=True))
    # Only under 0-1 loss is a row right or wrong.
    wrong = np.where(np.isnan(total["right"]), np.nan, total["loss"])
    quotients = {
        "tie_rate": (total["tied"], total["weight"]),
        "loss": (total["loss"], total["weight"]),
        "member_loss": (total["member_loss"], total["weight"]),
        "diversity": (total["diversity"], total["weight"]),
        "diversity_when_right": (total["good_diversity"], total["right"]),
        "diversity_when_wrong": (total["diversity_on_wrong"], wrong),
        "true_share_when_wrong": (total["bad_diversity"], wrong),
        "good_diversity": (total["good_diversity"], total["weight"]),
        "bad_diversity": (total["bad_diversity"], total["weight"]),
    }
    return dict(zip(quotients, ratio(*zip(*quotients.values(), strict=True)), strict=True))
