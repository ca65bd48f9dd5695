"""What every combiner is: it learns from a training fold, and then combines members' outputs."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.combiners.fit import Contents, Outputs
from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.training import Training
from weka_gudel.core.voting import Decision, Vote, VoteCount
from weka_gudel.core.weights import UNIFORM, Weighting, member_weights
from weka_gudel.errors import quoted


class Prediction(NamedTuple):
    """A combiner's vote on some rows. `ballots` has the members as it weighs them."""

    ballots: VoteCount
    vote: Vote


class LeftOut(NamedTuple):
    """A model's `answers` on labelled training rows, from members that did not see them.

    They are vote shares. Numbers have two columns: the prediction, and the root of its diversity.
    Rows with the same number in `units` belong together.
    """

    labels: NDArray[Any]
    weights: Floats
    answers: Floats
    units: Ints

    def only(self, rows: Bools) -> "LeftOut":
        return LeftOut._make(part[rows] for part in self)


@dataclass(frozen=True, eq=False, kw_only=True)
class Combiner(ABC):
    """A kind needs `shares`. One that learns more than the members' weights also has `learn`.

    Attributes
    ----------
    name : its scheme in the results
    decision : how its vote shares choose a class
    learns : whether it has `learn`. It then takes no weighting, and has no curve
    joins_bags : whether asking for it adds a model of all the learners' bags
    weka_class : the class of our Weka package that does the same, if one does
    """

    name: str = ""
    weighting: Weighting = UNIFORM
    decision: Decision = field(default_factory=Decision)

    learns: ClassVar[bool] = False
    joins_bags: ClassVar[bool] = False
    weka_class: ClassVar[str | None] = None

    def __str__(self) -> str:
        """What messages call it."""
        return f"the scheme {quoted(self.name)}"

    @property
    def judges(self) -> bool:
        """Whether it may judge a member by the rows that its bootstrap left out."""
        return self.learns or self.weighting.needs_bootstraps or self.weighting.is_custom

    def requires(self, size: int | None) -> Contents:
        """What it needs of a bag of so many members. None is an ensemble that chooses its size."""
        return Contents(size or 1, accuracy=self.weighting.needs_accuracy)

    def check(self, dataset: str, classes: int, left_out: float) -> None:  # noqa: B027
        """Refuse data before training. About `left_out` labelled rows will be out of bag."""

    def fit(self, training: Training) -> "FittedCombiner":
        weights = training.once(self.weighting, lambda: member_weights(self.weighting, training))
        learned = training.once((type(self), self.name), lambda: self.learn(training))
        return FittedCombiner(self, weights, learned)

    def learn(self, training: Training) -> Any:
        """A value that can be pickled, which `shares` gets."""
        return None

    @abstractmethod
    def shares(self, learned: Any, outputs: Outputs, count: VoteCount) -> Floats:
        """The vote share q, (rows, classes)."""

    def predict(self, weights: Floats, learned: Any, outputs: Outputs) -> Prediction:
        count = outputs.count(self.weighting, weights)
        return Prediction(count, self.decision.vote(self.shares(learned, outputs, count), count))

    def trust(self, learned: Any) -> tuple[float, ...]:
        """How far it has learned to trust each learner's bag, if it does."""
        return ()

    def bags_of(self, learned: Any, members: int) -> Ints | None:
        """Each member's bag, if the bags' means are enough to predict; else None."""
        return None

    def out_of_bag(self, training: Training, units: Ints, jobs: int) -> LeftOut | None:
        """Its cross-fitted answers to the training rows. With none, members abstain on them."""
        return None

    @property
    def beyond_weka(self) -> str | None:
        """The part of it that Weka cannot run, if there is one."""
        return None if self.weka_class else str(self)


class FittedCombiner(NamedTuple):
    """A combiner with what it learned. `weights` are the members', of any scale."""

    combiner: Combiner
    weights: Floats
    learned: Any = None

    def predict(self, outputs: Outputs) -> Prediction:
        return self.combiner.predict(self.weights, self.learned, outputs)

    @property
    def requires(self) -> Contents:
        return self.combiner.requires(len(self.weights))

    @property
    def bags(self) -> Ints | None:
        return self.combiner.bags_of(self.learned, len(self.weights))

    @property
    def kept(self) -> Ints:
        """The members that it has not pruned."""
        return np.arange(len(self.weights))[self.combiner.weighting.kept(self.weights)]

    @property
    def trust(self) -> tuple[float, ...]:
        return self.combiner.trust(self.learned)
