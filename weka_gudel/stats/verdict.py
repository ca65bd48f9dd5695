"""What to use, of everything that was run.

The control is the best baseline. Two questions are asked of it, each with
Bonferroni's correction for the choosing: does any voting scheme beat it, and does it beat
the other baselines? docs/guides/comparing.md gives the reasons.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import comb, inf, isnan
from typing import NamedTuple

import numpy as np

from weka_gudel.combiners.registry import LEARNED
from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.core.schemes import SCHEMES
from weka_gudel.spec.keys import BAGGING, ResultKey, Use
from weka_gudel.stats import across, practical
from weka_gudel.stats.comparison import Comparison, Method, on_most_datasets
from weka_gudel.stats.within import (
    SIGNIFICANCE,
    Spread,
    differ,
    joint_spread,
    spread_of,
    t_above,
    t_quantile,
)

# What is too small to matter: a point of a rate or a metric, or this share of another loss.
ONE_POINT, SHARE_OF_A_LOSS = 0.01, 0.05
# With fewer, Wilcoxon's test could hardly ever outlast the correction for the choosing.
MANY_DATASETS = 12
WILCOXON, JOINT_T_TEST = "Wilcoxon's test", "corrected t-test"


class RankedResult(NamedTuple):
    """A candidate against the control. `change` is its value less the control's.

    `p` and the change's 95% `interval` allow for the `choices` among which the candidate was
    picked. If no test fits, `p` is None, and the interval and the standard `error` are NaN.
    """

    method: Method
    value: float
    change: float
    error: float
    interval: tuple[float, float]
    choices: int
    p: float | None
    test: str | None
    posterior: practical.Posterior | None

    @property
    def is_real(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE


@dataclass(frozen=True, eq=False)
class Verdict:
    """`ranking` are those worth showing, best first. The others are among them.

    Attributes
    ----------
    challenger : the best result that is no baseline, if there is one
    rivals : the best baseline of each learner but the control's
    is_partial : whether results that lack some of the data sets were left out
    """

    use: RankedResult
    control: RankedResult
    challenger: RankedResult | None
    rivals: list[RankedResult]
    ranking: list[RankedResult]
    datasets: list[str]
    measure: Loss | Metric
    rope: float
    is_partial: bool = False

    @property
    def has_many_datasets(self) -> bool:
        return len(self.datasets) >= MANY_DATASETS

    @property
    def other(self) -> RankedResult:
        """The candidate that the control is chiefly set against."""
        choices = (self.use if self.beats_weka else None, self.challenger, *self.ranking)
        return next(
            (choice for choice in choices if choice and choice is not self.control), self.control
        )

    @property
    def challenger_leads(self) -> bool:
        sign = -1 if self.measure.more_is_better else 1
        return self.challenger is not None and round(sign * self.challenger.change, 9) < 0

    @property
    def beats_weka(self) -> bool:
        return self.challenger is not None and self.challenger_leads and self.challenger.is_real


def verdict_on(methods: list[Method], rope: float | None = None) -> Verdict | None:
    """None without a baseline, or with nothing else."""
    everywhere = on_most_datasets(methods)
    if len(everywhere) < 2 or not (baselines := _baselines(everywhere)):
        return None
    family = Comparison("", sorted(everywhere, key=_complexities(everywhere).__getitem__))
    if not family.datasets:
        return None
    return replace(
        _Ranker(family, baselines, rope).verdict(), is_partial=len(everywhere) < len(methods)
    )


def is_fair(method: Method, control: Method) -> bool:
    """A row with no class counts against Weka's model, whereas a vote guesses, and may be right."""
    return method.key.voting is None or control.unclassified < ONE_POINT


class _Ranker:
    """The family's methods stand in order of simplicity."""

    def __init__(self, family: Comparison, baselines: list[Method], rope: float | None) -> None:
        self._family, self._complexities = family, _complexities(family.methods)
        self._place = {method: place for place, method in enumerate(family.methods)}
        self._values = dict(zip(family.methods, family.losses.mean(axis=0).tolist(), strict=True))
        self._baselines = self._ranked(baselines)
        self._control = self._baselines[0]
        # Votes that give the very same results are one choice.
        votes = (method for method in reversed(family.methods) if method.key.voting)
        distinct = {self._results_of(method): method for method in votes}
        known = {self._results_of(method) for method in baselines}
        self._others = self._ranked(
            method for same, method in distinct.items() if same not in known
        )
        self._measure = family.measure
        is_in_points = self._measure.is_rate or self._measure.more_is_better
        relative = SHARE_OF_A_LOSS * abs(self._values[self._control])
        self._rope = (ONE_POINT if is_in_points else relative) if rope is None else rope

    def verdict(self) -> Verdict:
        pairs = comb(len(self._baselines), 2)
        shown = {method: self._ranked_result(method, pairs) for method in self._baselines}
        shown |= {
            method: self._ranked_result(method, len(self._others)) for method in self._others[:1]
        }
        challenger = shown[self._others[0]] if self._others else None
        winners = self._winners() if challenger and challenger.is_real else []
        if (use := self._simplest(winners or self._baselines)) not in shown:
            shown[use] = self._ranked_result(use, len(self._others))
        learners = {method.key.model.learner: shown[method] for method in reversed(self._baselines)}
        del learners[self._control.key.model.learner]
        return Verdict(
            use=shown[use],
            control=shown[self._control],
            challenger=challenger,
            rivals=[
                shown[method] for method in self._baselines if shown[method] in learners.values()
            ],
            ranking=[shown[method] for method in self._ranked(shown)],
            datasets=self._family.datasets,
            measure=self._measure,
            rope=self._rope,
        )

    def _winners(self) -> list[Method]:
        """The votes that really beat the control, best first."""
        ahead = (
            method for method in self._others if self._merit(method) < self._merit(self._control)
        )
        tested = ((method, self._test(method, self._control)[0]) for method in ahead)
        return [
            method for method, p in tested if p is not None and p * len(self._others) < SIGNIFICANCE
        ]

    def _simplest(self, ranked: list[Method]) -> Method:
        """Of those within the rope and, as in Breiman's pruning, a standard error of the best."""

        def is_close(method: Method) -> bool:
            spread = self._spread(method, ranked[0])
            lag = self._merit(method) - self._merit(ranked[0])
            p, _ = self._test(method, ranked[0])
            is_worse = p is not None and p < SIGNIFICANCE
            return lag <= min(spread.error if spread else 0, self._rope) and not is_worse

        return min(filter(is_close, ranked), key=self._complexities.__getitem__)

    def _ranked_result(self, method: Method, choices: int) -> RankedResult:
        value, is_control = self._values[method], method is self._control
        is_tested = not is_control and is_fair(method, self._control)
        spread = self._spread(method, self._control) if is_tested else None
        p, test = self._test(method, self._control) if is_tested else (None, None)
        return RankedResult(
            method=method,
            value=value,
            change=value - self._values[self._control],
            error=spread.error if spread else np.nan,
            interval=self._interval(method, spread, SIGNIFICANCE / max(choices, 1)),
            choices=choices,
            p=None if p is None else min(1.0, p * choices),
            test=test,
            posterior=self._posterior(method, spread) if is_tested else None,
        )

    def _test(self, method: Method, control: Method) -> tuple[float | None, str | None]:
        """A test that points the other way than the mean does shows nothing."""
        change = self._values[method] - self._values[control]
        datasets = self._family.datasets
        if len(datasets) >= MANY_DATASETS:
            differences = self._differences(method, control)
            p = across.wilcoxon(differences)
            if isnan(p):
                return None, None
            return p if across.hodges_lehmann(differences)[0] * change > 0 else 1.0, WILCOXON
        if len(datasets) > 1:
            if (spread := self._spread(method, control)) is None:
                return None, None
            t = abs(spread.mean) / spread.error if spread.mean * change > 0 else 0
            return 2 * t_above(t, spread.freedom), JOINT_T_TEST
        each = self._family.folds[datasets[0]]
        found = differ(each[self._place[method]], each[self._place[control]], self._measure)
        if found is None:
            return None, None
        return found.p if found.is_lower == (change < 0) else 1.0, found.test

    def _interval(self, method: Method, spread: Spread | None, level: float) -> tuple[float, float]:
        """The one that goes with `_test`."""
        if spread is None:
            return np.nan, np.nan
        if len(self._family.datasets) >= MANY_DATASETS:
            return across.hodges_lehmann(self._differences(method, self._control), level)[1:]
        reach = t_quantile(level / 2, spread.freedom) * spread.error
        return spread.mean - reach, spread.mean + reach

    def _posterior(self, method: Method, spread: Spread | None) -> practical.Posterior | None:
        sign = self._family.sign
        if len(self._family.datasets) >= MANY_DATASETS:
            differences = sign * self._differences(method, self._control)
            return practical.across_datasets(differences, self._rope)
        return practical.within_dataset(spread and spread.times(sign), self._rope)

    def _spread(self, one: Method, other: Method) -> Spread | None:
        """A few data sets are taken as given, and many as a sample."""
        if (count := len(self._family.datasets)) >= MANY_DATASETS:
            differences = self._differences(one, other)
            return Spread(differences.mean(), differences.std(ddof=1) / count**0.5, count - 1)
        return joint_spread(
            spread_of(each[self._place[one]], each[self._place[other]], self._measure)
            for each in self._family.folds.values()
        )

    def _differences(self, one: Method, other: Method) -> Floats:
        losses = self._family.losses
        changes = losses[:, self._place[one]] - losses[:, self._place[other]]
        return np.asarray(changes.round(across.DIGITS))

    def _merit(self, method: Method) -> float:
        """Less is better."""
        return round(float(self._family.sign * self._values[method]), across.DIGITS)

    def _ranked(self, methods: Iterable[Method]) -> list[Method]:
        return sorted(methods, key=lambda method: (self._merit(method), self._place[method]))

    def _results_of(self, method: Method) -> bytes:
        each = (folds[self._place[method]].losses for folds in self._family.folds.values())
        return b"".join(losses.round(across.DIGITS).tobytes() for losses in each)


def _baselines(methods: list[Method]) -> list[Method]:
    """Each learner alone and in its largest bag, and the other baselines.

    Those ignore costs. So with costs there is also what CostSensitiveClassifier -M makes of a bag.
    """

    def counts(method: Method) -> bool:
        if (voting := method.key.voting) is None:
            return True
        is_bag = method.key.model.use is Use.BAGGED and method.key.model.bagging == BAGGING
        return method.loss.name == "cost" and is_bag and voting[:2] == ("probabilistic", "uniform")

    by_size = sorted(filter(counts, reversed(methods)), key=lambda method: method.key.members or 0)
    return list({(method.key.model, method.key.is_baseline): method for method in by_size}.values())


def _complexities(methods: list[Method]) -> dict[Method, tuple[float, ...]]:
    bagged = {
        method.key.model.learner for method in methods if method.key.model.ensemble == BAGGING
    }
    return {method: _complexity(method.key, bagged) for method in methods}


def _complexity(key: ResultKey, bagged: set[str]) -> tuple[float, ...]:
    """What Weka gives by itself is simplest. A baseline that is not bagged here may be a forest."""
    if key.voting is None:
        return 0, key.members or (1 if key.model.learner in bagged else inf)
    scheme, weighting, _ = key.voting
    return (
        len(key.model.learners),
        scheme in LEARNED,
        scheme is not None and scheme not in SCHEMES,
        weighting != "uniform",
        key.members or 0,
        scheme != "probabilistic",
    )
