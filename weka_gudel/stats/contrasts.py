"""One method against another over a family's data sets: the difference, its test and interval."""

from collections.abc import Iterable
from math import isnan
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.stats import across, practical
from weka_gudel.stats.comparison import Comparison, Method
from weka_gudel.stats.within import (
    SIGNIFICANCE,
    FoldLosses,
    Spread,
    differ,
    joint_spread,
    spread_of,
    spread_over_units,
    t_above,
    t_quantile,
)

# What is too small to matter: a point of a rate or a metric, or this share of another loss.
ONE_POINT, SHARE_OF_A_LOSS = 0.01, 0.05
# With fewer, Wilcoxon's test could hardly ever outlast the correction for the choosing.
MANY_DATASETS = 12
# A loss counts as at least this share of its data set's largest, so that it has a logarithm.
_LEAST_SHARE = 1e-12


class Contrast(NamedTuple):
    """A method against a control. Where no test fits, `p` is None and the interval is NaN.

    Attributes
    ----------
    change : its mean value less the control's
    typical : the change that the interval from `low` to `high` is about
    p : it allows, as the interval does, for so many `choices`
    """

    method: Method
    control: Method
    change: float
    typical: float
    low: float
    high: float
    choices: int
    p: float | None

    @property
    def is_real(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE


class Contrasts:
    """Losses in the units of several targets are taken as logarithms, so they have no units."""

    def __init__(self, family: Comparison) -> None:
        self.family, self.sign = family, family.sign
        self.are_many = len(family.datasets) >= MANY_DATASETS
        self.are_logs = (
            len(family.datasets) > 1 and family.control.loss.is_for_numbers and self.sign > 0
        )
        self._place = {method: place for place, method in enumerate(family.methods)}
        self._losses, self._folds = family.losses, list(family.folds.values())
        if self.are_logs:
            floors = _LEAST_SHARE * family.losses.max(axis=1) + np.finfo(float).tiny
            pooled = np.maximum(family.losses, floors[:, None])
            self._losses = np.log(pooled)
            self._folds = [
                [_in_logs(one, loss) for one, loss in zip(each, losses, strict=True)]
                for each, losses in zip(self._folds, pooled, strict=True)
            ]

    def value(self, method: Method) -> float:
        """Its mean over the data sets."""
        return float(self._losses[:, self._place[method]].mean())

    def ranked(self, methods: Iterable[Method]) -> list[Method]:
        """The best first. Equals stand in the family's order."""
        scale = abs(self._losses).max() or 1
        return sorted(
            methods,
            key=lambda m: (round(self.sign * self.value(m) / scale, across.DIGITS), self._place[m]),
        )

    def fingerprint(self, method: Method) -> bytes:
        return self.family.fingerprints[self._place[method]]

    def differences(self, one: Method, other: Method) -> Floats:
        """On each data set."""
        changes = self._losses[:, self._place[one]] - self._losses[:, self._place[other]]
        return np.asarray(changes.round(across.DIGITS))

    def of(self, method: Method, control: Method, choices: int, sides: int) -> Contrast:
        """With Bonferroni's correction. A test of one side asks if the change has its sign."""
        change, level = self.value(method) - self.value(control), SIGNIFICANCE / max(choices, 1)
        untested = Contrast(method, control, change, change, np.nan, np.nan, choices, None)
        if method is control or not is_fair(method, control):
            return untested
        p, typical, low, high = self._tested(method, control, 2 * level / sides)
        if isnan(p):
            return untested
        # A test that points the other way than the mean does shows nothing.
        p = min(1.0, p * choices * sides / 2) if typical * change > 0 else 1.0
        if p >= SIGNIFICANCE:  # An exact test can be more cautious than the interval.
            low, high = np.minimum(low, 0), np.maximum(high, 0)
        typical = typical if self.are_many else change
        return Contrast(method, control, change, typical, float(low), float(high), choices, p)

    def chance_of_equal(self, contrast: Contrast, rope: float | None) -> float | None:
        """That the change lies within the rope."""
        pair, measure = contrast[:2], self.family.measure
        if rope is None:
            scale = 1 if self.are_logs else abs(self.value(contrast.control))
            rope = ONE_POINT if measure.is_rate or self.sign < 0 else SHARE_OF_A_LOSS * scale
        if contrast.p is None:
            return None
        if self.are_many:
            return practical.across_datasets(self.differences(*pair), rope).equal
        posterior = practical.within_dataset(self._spread(*pair), rope)
        return posterior and posterior.equal

    def _tested(self, one: Method, other: Method, level: float) -> tuple[float, ...]:
        """The two-sided p, the estimate and its interval. Few data sets are taken as given."""
        if self.are_many:
            differences = self.differences(one, other)
            return across.wilcoxon(differences), *across.hodges_lehmann(differences, level)
        if (spread := self._spread(one, other)) is None:
            return (np.nan,) * 4
        first, second = (self._folds[0][self._place[method]] for method in (one, other))
        if len(self._folds) == 1 and (test := differ(first, second, self.family.measure)):
            p = test.p
        else:
            p = 2 * t_above(abs(spread.mean) / spread.error, spread.freedom) if spread.error else 1
        reach = t_quantile(level / 2, spread.freedom) * spread.error
        return p, spread.mean, spread.mean - reach, spread.mean + reach

    def _spread(self, one: Method, other: Method) -> Spread | None:
        pairs = ((each[self._place[one]], each[self._place[other]]) for each in self._folds)
        return joint_spread(
            spread_of(*pair, self.family.measure) or spread_over_units(*pair) for pair in pairs
        )


def _in_logs(folds: FoldLosses, pooled: float) -> FoldLosses:
    """By the delta method, so that the folds' mean is the logarithm of the pooled loss."""
    shift = np.log(pooled) - 1
    by_unit = None if folds.by_unit is None else shift + folds.by_unit / pooled
    return folds._replace(losses=shift + folds.losses / pooled, by_unit=by_unit)


def is_fair(one: Method, other: Method) -> bool:
    """A row with no class counts against Weka's model, whereas a vote guesses, and may be right."""
    has_vote = one.key.voting or other.key.voting
    return not has_vote or max(one.unclassified, other.unclassified) < ONE_POINT
