"""The losses. Each knows its terms, and how it is shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.costs import CostMatrix, checked_costs, cost_terms
from weka_gudel.core.divergences import (
    KULLBACK_LEIBLER,
    SQUARED_DISTANCE,
    Divergence,
    combine,
    divergence_terms,
    targets_of,
)
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import Terms, parts_won, with_undefined, zero_one_terms
from weka_gudel.core.voting import Vote, VoteCount
from weka_gudel.errors import InputError, one_of

# Where q comes from.
BASES: dict[str, Callable[[VoteCount, Vote], Floats]] = {
    "votes": lambda count, outcome: outcome.shares,
    "beliefs": lambda count, outcome: count.beliefs(),
}


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    """Less is better.

    Attributes
    ----------
    meaning : what the report says of it
    constant : what a model answers that has the least loss without looking at the row
    is_rate : whether it is the share of rows that are wrong, and so is shown as a percentage
    is_for_numbers : whether the target is numeric
    divergence : if the loss has one, it combines the members, in place of schemes and tie rules
    costs : the cost matrix, once the classes are known
    """

    name: str
    meaning: str
    constant: str = "class shares"
    is_rate: bool = False
    is_for_numbers: bool = False
    divergence: Divergence | None = None
    costs: Floats | None = None

    more_is_better = False

    @property
    def has_schemes(self) -> bool:
        return self.divergence is None

    @property
    def allows_learning(self) -> bool:
        """Whether a stack, or another combiner that learns, can be judged by it."""
        return self.has_schemes or self.is_for_numbers

    @property
    def noun(self) -> str:
        return "error" if self.is_rate else "MSE" if self.is_for_numbers else "loss"

    @property
    def heading(self) -> str:
        return "error%" if self.is_rate else "MSE" if self.is_for_numbers else self.name

    @property
    def scale(self) -> int:
        return 100 if self.is_rate else 1

    @property
    def form(self) -> str:
        return ".2f" if self.is_rate else "#.5g" if self.is_for_numbers else ".4f"

    @abstractmethod
    def terms(self, count: VoteCount, vote: Vote, bases: Iterable[str] = BASES) -> dict[str, Terms]:
        """Each row's terms, on each basis, for the vote of the members that `count` holds."""

    @abstractmethod
    def of_baseline(self, test: MemberPredictions, vote: Vote) -> Terms:
        """A model's own answer has a loss, and nothing to decompose."""


class VoteLoss(Loss):
    """A loss of the class that wins a vote."""

    def terms(self, count: VoteCount, vote: Vote, bases: Iterable[str] = BASES) -> dict[str, Terms]:
        labels = count.members.y_true
        return {basis: self._terms(vote, BASES[basis](count, vote), labels) for basis in bases}

    @abstractmethod
    def _terms(self, vote: Vote, q: Floats, y_true: Ints) -> Terms: ...


class _ZeroOne(VoteLoss):
    def _terms(self, vote: Vote, q: Floats, y_true: Ints) -> Terms:
        return zero_one_terms(vote, q, y_true)

    def of_baseline(self, test: MemberPredictions, vote: Vote) -> Terms:
        right = parts_won(vote.winners)[np.arange(len(test.y_true)), test.y_true]
        return with_undefined(right=right, loss=1 - right)


class _Cost(VoteLoss):
    def _terms(self, vote: Vote, q: Floats, y_true: Ints) -> Terms:
        assert self.costs is not None
        tied = (vote.tied.sum(axis=1) > 1).astype(np.float64)
        return with_undefined(
            tied=tied, **cost_terms(parts_won(vote.winners), q, y_true, self.costs)
        )

    def of_baseline(self, test: MemberPredictions, vote: Vote) -> Terms:
        assert self.costs is not None
        costs, won = self.costs[test.y_true], parts_won(vote.winners)
        # Weka charges an unclassified row the highest cost of its class.
        charged = np.where(won.any(axis=1), (won * costs).sum(axis=1), costs.max(axis=1))
        return with_undefined(loss=charged)


class DivergenceLoss(Loss):
    """A distance from the truth, for which loss = member loss − diversity."""

    def terms(self, count: VoteCount, vote: Vote, bases: Iterable[str] = BASES) -> dict[str, Terms]:
        assert self.divergence is not None
        if self.is_for_numbers != count.members.is_numeric:
            target = "numeric" if count.members.is_numeric else "a class"
            raise InputError(
                f"The loss function {self.name!r} does not suit a target that is {target}."
            )
        terms = divergence_terms(count.members, vote.shares, self.divergence)
        good, bad = terms["diversity"], 0 * terms["loss"]
        if vote.shares is not count.shares(self.divergence):  # A user's combiner may do harm.
            saved = terms["member_loss"] - terms["loss"]
            good, bad = saved.clip(0), (-saved).clip(0)
        return dict.fromkeys(bases, with_undefined(**terms, good_diversity=good, bad_diversity=bad))

    def of_baseline(self, test: MemberPredictions, vote: Vote) -> Terms:
        assert self.divergence is not None
        alone = MemberPredictions(vote.shares[None], test.y_true, check_sums=False)
        targets = targets_of(test.y_true, vote.shares.shape[1])
        return with_undefined(
            loss=self.divergence.between(targets, combine(alone, self.divergence))
        )


ZERO_ONE = _ZeroOne(
    "zero_one", "the share of test rows that are predicted wrongly", "commonest class", is_rate=True
)
COST = _Cost("cost", "the mean cost of a prediction, by the cost matrix", "cheapest class")
LOSSES: dict[str, Loss] = {
    loss.name: loss
    for loss in (
        ZERO_ONE,
        COST,
        DivergenceLoss(
            "brier",
            "the mean squared distance between the probabilities and the truth",
            divergence=SQUARED_DISTANCE,
        ),
        DivergenceLoss(
            "log",
            "the mean negative logarithm of the true class's probability",
            divergence=KULLBACK_LEIBLER,
        ),
        DivergenceLoss(
            "squared",
            "the mean squared error",
            "mean",
            is_for_numbers=True,
            divergence=SQUARED_DISTANCE,
        ),
    )
}


def loss_named(
    name: str | None, costs: CostMatrix | None = None, classes: Sequence[str] | None = None
) -> Loss:
    """0-1 loss by default, or the cost if there are `costs`. To score, it needs the `classes`."""
    default = ZERO_ONE if costs is None else COST
    loss = LOSSES[one_of("loss function", default.name if name is None else name, LOSSES)]
    if (costs is not None) != (loss is COST):
        raise InputError(
            f"A cost matrix is its own loss function, {COST.name!r}, and goes only with it."
        )
    return loss if classes is None else replace(loss, costs=checked_costs(costs, classes))
