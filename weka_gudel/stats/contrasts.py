"""How the verdict reads a test: with Bonferroni's correction for having chosen the pair."""

from math import isnan
from typing import NamedTuple

import numpy as np

from weka_gudel.stats.comparison import Comparison, Method
from weka_gudel.stats.within import (
    SIGNIFICANCE,
)

# What is too small to matter: a point of a rate or a metric, or this share of another loss.
ONE_POINT, SHARE_OF_A_LOSS = 0.01, 0.05
# With fewer, Wilcoxon's test could hardly ever outlast the correction for the choosing.
MANY_DATASETS = 12


class Contrast(NamedTuple):
    """A method against a control. Where no test fits, `p` is None and the interval is NaN.

    Attributes
    ----------
    change : its mean value less the control's
    typical : the change that the interval from `low` to `high` is about
    p : it allows, as the interval does, for so many `choices`
    level : the share of such intervals that hold the true change
    """

    method: Method
    control: Method
    change: float
    typical: float
    low: float
    high: float
    choices: int
    p: float | None
    level: float = np.nan

    @property
    def is_real(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE

    @property
    def outcome(self) -> str:
        """How the method stands to the best candidate, in the words of the verdict's table."""
        return "not tested" if self.p is None else "worse" if self.is_real else "too close to call"


def are_many(family: Comparison) -> bool:
    """Whether the verdict tests across the data sets. A few are taken as given."""
    return len(family.datasets) >= MANY_DATASETS


def contrast(
    family: Comparison, method: Method, control: Method, choices: int, sides: int
) -> Contrast:
    """Test one of so many `choices`. A test of one side asks if the change has its sign."""
    change, level = family.value(method) - family.value(control), SIGNIFICANCE / max(choices, 1)
    untested = Contrast(method, control, change, change, np.nan, np.nan, choices, None)
    if method is control or not is_fair(method, control):
        return untested
    p, typical, low, high = family.test(method, control, are_many(family), 2 * level / sides)
    if isnan(p):
        return untested
    # A test that points the other way than the mean does shows nothing.
    p = min(1.0, p * choices * sides / 2) if typical * change > 0 else 1.0
    if p >= SIGNIFICANCE:  # An exact test can be more cautious than the interval.
        low, high = np.minimum(low, 0), np.maximum(high, 0)
    typical = typical if are_many(family) else change
    return Contrast(
        method, control, change, typical, float(low), float(high), choices, p, 1 - 2 * level / sides
    )


def chance_of_equal(family: Comparison, tested: Contrast, rope: float | None) -> float | None:
    """The chance that the change lies within the rope."""
    if tested.p is None:
        return None
    if rope is None:
        scale = 1 if family.are_logs else abs(family.value(tested.control))
        rope = ONE_POINT if family.measure.is_rate or family.sign < 0 else SHARE_OF_A_LOSS * scale
    posterior = family.posterior(tested.method, tested.control, are_many(family), rope)
    return posterior and posterior.equal


def is_fair(one: Method, other: Method) -> bool:
    """A row with no class counts against Weka's model, whereas a vote guesses, and may be right."""
    has_vote = one.key.voting or other.key.voting
    return not has_vote or max(one.unclassified, other.unclassified) < ONE_POINT
