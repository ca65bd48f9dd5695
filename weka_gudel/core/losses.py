"""The losses. Each knows how members combine under it, its terms, and how it is shown."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from weka_gudel.core import divergences
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.costs import CostMatrix, checked_costs, cost_terms
from weka_gudel.core.divergences import Divergence, combine
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.terms import Terms, parts_won, with_undefined, zero_one_terms
from weka_gudel.core.ties import first_largest
from weka_gudel.core.voting import Vote, VoteCount, weka_vote
from weka_gudel.errors import InputError, one_of

# Where q comes from.
BASES: dict[str, Callable[[VoteCount, Vote], Floats]] = {
    "votes": lambda count, outcome: outcome.shares,
    "beliefs": lambda count, outcome: count.beliefs(),
}


class Judgement(NamedTuple):
    """An answer to the rows of `test`, and each row's terms on each basis.

    `trust` is that of a stack in each of its bags.
    """

    test: MemberPredictions
    vote: Vote
    terms: dict[str, Terms]
    trust: tuple[float, ...] = ()


@dataclass(frozen=True, eq=False)
class Loss(ABC):
    """Less is better.

    Attributes
    ----------
    is_rate : whether it is the share of rows that are wrong, and so is shown as a percentage
    is_for_numbers : whether the target is numeric
    divergence : if the loss has one, it combines the members, in place of schemes and tie rules
    costs : the cost matrix, once the classes are known
    """

    name: str
    is_rate: bool = False
    is_for_numbers: bool = False
    divergence: Divergence | None = None
    costs: Floats | None = None

    more_is_better = False

    @property
    def has_schemes(self) -> bool:
        return self.divergence is None

    @property
    def heading(self) -> str:
        return "error%" if self.is_rate else self.name

    @property
    def scale(self) -> int:
        return 100 if self.is_rate else 1

    @property
    def form(self) -> str:
        return ".2f" if self.is_rate else ".4f"

    @abstractmethod
    def judge(
        self,
        count: VoteCount,
        scheme: str | Scheme | None,
        ties: str | None,
        bases: Iterable[str] = BASES,
    ) -> Judgement:
        """Combine the members, and decompose their answer's loss."""

    def judge_baseline(self, models: MemberPredictions, chosen: Ints | None = None) -> Judgement:
        """The own answer of one model, or of a bag, has a loss and nothing to decompose."""
        outcome, terms = self._baseline(models, weka_vote(models, chosen))
        return Judgement(models, outcome, dict.fromkeys(BASES, with_undefined(**terms)))

    @abstractmethod
    def _baseline(self, models: MemberPredictions, outcome: Vote) -> tuple[Vote, Terms]: ...


class _OfVotes(Loss):
    """A loss of the class that wins a vote."""

    def judge(
        self,
        count: VoteCount,
        scheme: str | Scheme | None,
        ties: str | None,
        bases: Iterable[str] = BASES,
    ) -> Judgement:
        outcome, test = count.vote(scheme, ties, self.costs), count.predictions
        terms = {b: self._terms(outcome, BASES[b](count, outcome), test.y_true) for b in bases}
        return Judgement(test, outcome, terms)

    @abstractmethod
    def _terms(self, outcome: Vote, q: Floats, y_true: Ints) -> Terms: ...


class _ZeroOne(_OfVotes):
    def _terms(self, outcome: Vote, q: Floats, y_true: Ints) -> Terms:
        return zero_one_terms(outcome, q, y_true)

    def _baseline(self, models: MemberPredictions, outcome: Vote) -> tuple[Vote, Terms]:
        right = parts_won(outcome.winners)[np.arange(len(models.y_true)), models.y_true]
        return outcome, {"right": right, "loss": 1 - right}


class _Cost(_OfVotes):
    def _terms(self, outcome: Vote, q: Floats, y_true: Ints) -> Terms:
        assert self.costs is not None
        tied = (outcome.tied.sum(axis=1) > 1).astype(np.float64)
        return with_undefined(
            tied=tied, **cost_terms(parts_won(outcome.winners), q, y_true, self.costs)
        )

    def _baseline(self, models: MemberPredictions, outcome: Vote) -> tuple[Vote, Terms]:
        assert self.costs is not None
        costs = self.costs[models.y_true]
        won = parts_won(outcome.winners)
        # Weka charges an unclassified row the highest cost of its class.
        charged = np.where(won.any(axis=1), (won * costs).sum(axis=1), costs.max(axis=1))
        return outcome, {"loss": charged}


class _OfDivergence(Loss):
    def judge(
        self,
        count: VoteCount,
        scheme: str | Scheme | None,
        ties: str | None,
        bases: Iterable[str] = BASES,
    ) -> Judgement:
        outcome, own = self._combined(count.predictions)
        good, bad = own["diversity"], 0 * own["loss"]
        terms = with_undefined(**own, good_diversity=good, bad_diversity=bad)
        return Judgement(count.predictions, outcome, dict.fromkeys(bases, terms))

    def _baseline(self, models: MemberPredictions, outcome: Vote) -> tuple[Vote, Terms]:
        if self.is_for_numbers:
            outcome, terms = self._combined(models)
        else:
            own = MemberPredictions(outcome.shares[None], models.y_true, check_sums=False)
            _, terms = self._combined(own)
        return outcome, {"loss": terms["loss"]}

    def _combined(self, members: MemberPredictions) -> tuple[Vote, Terms]:
        assert self.divergence is not None
        if self.is_for_numbers != members.is_numeric:
            target = "numeric" if members.is_numeric else "a class"
            raise InputError(
                f"The loss function {self.name!r} does not suit a target that is {target}."
            )
        combined, terms = combine(members, self.divergence)
        winners = first_largest(combined)
        return Vote(combined, winners, winners), terms


ZERO_ONE, COST = _ZeroOne("zero_one", is_rate=True), _Cost("cost")
LOSSES: dict[str, Loss] = {
    loss.name: loss
    for loss in (
        ZERO_ONE,
        COST,
        _OfDivergence("brier", divergence=divergences.SQUARED_DISTANCE),
        _OfDivergence("log", divergence=divergences.KULLBACK_LEIBLER),
        _OfDivergence("squared", is_for_numbers=True, divergence=divergences.SQUARED_DISTANCE),
    )
}


def loss_named(
    name: str | None, costs: CostMatrix | None = None, classes: Sequence[str] | None = None
) -> Loss:
    """0-1 loss by default, or the cost if there are `costs`. To judge, it needs the `classes`."""
    default = ZERO_ONE if costs is None else COST
    loss = LOSSES[one_of("loss function", default.name if name is None else name, LOSSES)]
    if (costs is not None) != (loss is COST):
        raise InputError(
            f"A cost matrix is its own loss function, {COST.name!r}, and goes only with it."
        )
    return loss if classes is None else replace(loss, costs=checked_costs(costs, classes))
