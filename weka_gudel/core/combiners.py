"""Combiners: each learns from a fit's training part, and then combines its test part."""

from typing import NamedTuple, Protocol

from weka_gudel.core.fit import Fit, Members
from weka_gudel.core.losses import Judgement, Loss
from weka_gudel.core.schemes import Scheme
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

    def weighted(self, weighting: Weighting) -> VoteCount:
        if weighting.name not in self._counts:
            members = self.members
            weights = member_weights(weighting, members.training)
            predictions = self.fit.test.predictions(members.proba, weights, members.leaf_counts)
            self._counts[weighting.name] = VoteCount(predictions, self.seed)
        return self._counts[weighting.name]


class Combiner(Protocol):
    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement: ...


class Voter(NamedTuple):
    """A loss that combines members in its own way needs no `scheme` and no `ties`."""

    scheme: str | Scheme | None
    weighting: Weighting
    ties: str | None

    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement:
        return loss.judge(ensemble.weighted(self.weighting), self.scheme, self.ties)


class OwnAnswer:
    """What the model itself predicts, which makes a baseline."""

    def judge(self, ensemble: Ensemble, loss: Loss) -> Judgement:
        if (answer := ensemble.fit.answer) is None:
            return loss.judge_baseline(ensemble.weighted(UNIFORM).predictions)
        return loss.judge_baseline(ensemble.fit.test.predictions(answer[None]), ensemble.fit.chosen)
