"""Combiners: each learns from a fit's training part, and then combines its test part."""

from functools import cached_property
from typing import NamedTuple, Protocol

from weka_gudel.combiners.fit import Fit, Members
from weka_gudel.core.losses import Judgement, Loss
from weka_gudel.core.out_of_bag import ALL_MEMBERS
from weka_gudel.core.schemes import Scheme
from weka_gudel.core.stack import STACKED, Stack, learn_stack
from weka_gudel.core.voting import VoteCount
from weka_gudel.core.weights import UNIFORM, Weighting, member_weights


class Ensemble:
    """The first `size` members of a fit, or all. Combiners share the votes that it has counted."""

    def __init__(self, fit: Fit, size: int | None, seed: int) -> None:
        self.fit, self._size, self.seed = fit, size, seed
        self._counts: dict[str, VoteCount] = {}

    @property
    def members(self) -> Members:
        assert self.fit.members is not None
        return self.fit.members.first(self._size)

    @cached_property
    def stack(self) -> Stack:
        assert self.members.out_of_bag is not None
        return learn_stack(self.members.out_of_bag, self._size or ALL_MEMBERS)

    def weighted(self, weighting: Weighting) -> VoteCount:
        if weighting.name not in self._counts:
            members = self.members
            weights = member_weights(weighting, members.training)
            kept = weighting.kept(weights)
            counts = None if members.leaf_counts is None else members.leaf_counts[kept]
            predictions = self.fit.test.predictions(members.proba[kept], weights[kept], counts)
            self._counts[weighting.name] = VoteCount(predictions, self.seed)
        return self._counts[weighting.name]

    def stacked(self, stack: Stack) -> VoteCount:
        """A count that knows the scheme `stacked`."""
        count = self.weighted(UNIFORM)
        count.enter(STACKED, stack.shares_of_members(self.members.proba))
        return count


class Combiner(Protocol):
    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement: ...


class Voter(NamedTuple):
    """A loss that combines members in its own way needs no `scheme` and no `ties`."""

    scheme: str | Scheme | None
    weighting: Weighting
    ties: str | None

    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement:
        if self.scheme != STACKED:
            return loss.judge(ensemble.weighted(self.weighting), self.scheme, self.ties)
        judged = loss.judge(ensemble.stacked(ensemble.stack), STACKED, self.ties)
        return judged._replace(trust=tuple(ensemble.stack.trust.tolist()))


class OwnAnswer:
    """What the model itself predicts, which makes a baseline."""

    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement:
        if (answer := ensemble.fit.answer) is None:
            return loss.judge_baseline(ensemble.weighted(UNIFORM).predictions)
        return loss.judge_baseline(ensemble.fit.test.predictions(answer[None]), ensemble.fit.chosen)
