"""The scheme `stacked`. `core/stack.py` has its mathematics."""

from dataclasses import replace

import numpy as np

from weka_gudel.combiners.base import Combiner, FittedCombiner, LeftOut, Prediction
from weka_gudel.combiners.fit import Contents, Outputs
from weka_gudel.core.arrays import Floats, Ints, ratio
from weka_gudel.core.divergences import SQUARED_DISTANCE
from weka_gudel.core.stack import (
    LEAST_ROWS,
    Stack,
    cross_fitted,
    learn_mean,
    learn_stack,
    too_few_rows,
)
from weka_gudel.core.training import ALL_MEMBERS, Training
from weka_gudel.core.voting import VoteCount
from weka_gudel.errors import InputError

MOST_CLASSES = 100
GUDEL_STACK = "weka.classifiers.meta.GudelStack"


class Stacker(Combiner):
    """How far to trust each bag is learned from the rows that its members did not see."""

    learns = joins_bags = True
    weka_class = GUDEL_STACK

    def __str__(self) -> str:
        return "the stack"

    def requires(self, size: int | None) -> Contents:
        return Contents(size or 1, out_of_bag=(size or ALL_MEMBERS,))

    def check(self, dataset: str, classes: int, left_out: float) -> None:
        if classes > MOST_CLASSES:
            raise InputError(
                f"{dataset} has {classes} classes, and the stack takes at most {MOST_CLASSES}: it "
                "learns a weight for each pair. Use another scheme."
            )
        if left_out < LEAST_ROWS:
            raise InputError(f"{dataset}: {too_few_rows(f'there would be about {left_out:.0f}')}")

    def learn(self, training: Training) -> Stack:
        assert training.out_of_bag is not None
        return replace(learn_stack(training.out_of_bag, len(training)), sizes=training.sizes)

    def shares(self, learned: Stack, outputs: Outputs, count: VoteCount) -> Floats:
        return learned.shares_of_members(outputs.proba)

    def trust(self, learned: Stack) -> tuple[float, ...]:
        return tuple(learned.trust.tolist())

    def bags_of(self, learned: Stack, members: int) -> Ints:
        return learned.bags_of(members)

    def out_of_bag(self, training: Training, units: Ints, jobs: int) -> LeftOut | None:
        assert training.out_of_bag is not None
        left_out, size = training.out_of_bag, len(training)
        (_, labels, weights), units = left_out.usable(size), units[left_out.used(size)[1]]
        return LeftOut(labels, weights, cross_fitted(left_out, size, units, jobs), units)


def means_and_spreads(stack: FittedCombiner, outputs: Outputs, keeps_trust: bool = False) -> Floats:
    """A `MeanStacker`'s predictions and the roots of their diversities, (rows, 2).

    With `keeps_trust`, the members that answer share all of their bag's weight.
    """
    numbers = outputs.proba[..., 0]
    weights = stack.learned.weights_of(len(numbers))[:, None] * ~np.isnan(numbers)
    bags = stack.learned.bags_of(len(numbers))
    for bag, trust in enumerate(stack.trust if keeps_trust else ()):
        own = weights[bags == bag]
        weights[bags == bag] = trust * np.nan_to_num(ratio(own, own.sum(axis=0)))
    weights, numbers = ratio(weights, weights.sum(axis=0)), np.nan_to_num(numbers)
    means = (weights * numbers).sum(axis=0)
    gaps = numbers - means
    # Their squares could overflow. A power of two changes no digit.
    unit = np.ldexp(1.0, np.frexp(abs(gaps).max(axis=0))[1])
    return np.column_stack([means, unit * np.sqrt((weights * (gaps / unit) ** 2).sum(axis=0))])


class MeanStacker(Stacker):
    """Each bag's weight in the mean is learned from the rows that its members did not see."""

    def learn(self, training: Training) -> Stack:
        assert training.out_of_bag is not None
        return replace(learn_mean(training.out_of_bag, len(training)), sizes=training.sizes)

    def predict(self, weights: Floats, learned: Stack, outputs: Outputs) -> Prediction:
        """A bag's members share its weight, so loss = member loss − diversity holds."""
        return super().predict(learned.weights_of(len(weights)), learned, outputs)

    def shares(self, learned: Stack, outputs: Outputs, count: VoteCount) -> Floats:
        return count.shares(SQUARED_DISTANCE)

    def out_of_bag(self, training: Training, units: Ints, jobs: int) -> None:
        """So few weights cannot flatter the rows that they were learned from."""
