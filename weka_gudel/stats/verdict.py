"""What to use, of everything that was run.

The control is the best of Weka's own answers. Two questions are asked of it, each with
Bonferroni's correction for the choosing: does any other way of combining beat it, and does it beat
Weka's other answers? docs/guides/comparing.md gives the reasons.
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
from weka_gudel.learners.learner import learner_of
from weka_gudel.spec.keys import BAGGING, ResultKey, Use
from weka_gudel.stats import across, practical
from weka_gudel.stats.comparison import Comparison
from weka_gudel.stats.methods import Method, on_most_datasets
from weka_gudel.stats.paired import t_above
from weka_gudel.stats.within import SIGNIFICANCE, Spread, differ, joint_spread, spread_of

# What is too small to matter: a point of a rate or a metric, or this share of another loss.
ONE_POINT, SHARE_OF_A_LOSS = 0.01, 0.05
# With fewer, Wilcoxon's test could hardly ever outlast the correction for the choosing.
MANY_DATASETS = 12
WILCOXON, JOINT_T_TEST = "Wilcoxon's test", "corrected t-test"


class Standing(NamedTuple):
    """A contender against the control. `change` is its value less the control's.

    `p` allows for the `choices` among which the contender was picked. It is None if no test fits,
    and `error`, the standard error of the change, is NaN.
    """

    method: Method
    value: float
    change: float
    error: float
    choices: int
    p: float | None
    test: str | None
    chances: practical.Chances | None

    @property
    def is_real(self) -> bool:
        return self.p is not None and self.p < SIGNIFICANCE


@dataclass(frozen=True, eq=False)
class Ruling:
    """`standings` are those worth showing, best first. The others are among them.

    Attributes
    ----------
    challenger : the best way that is none of Weka's own answers, if there is one
    rivals : the best of Weka's answers for each learner but the control's
    is_partial : whether results that lack some of the data sets were left out
    """

    use: Standing
    control: Standing
    challenger: Standing | None
    rivals: list[Standing]
    standings: list[Standing]
    datasets: list[str]
    measure: Loss | Metric
    rope: float
    is_partial: bool = False

    @property
    def has_many_datasets(self) -> bool:
        return len(self.datasets) >= MANY_DATASETS

    @property
    def control_is(self) -> str:
        is_wekas = learner_of(self.control.method.key.model.learner).runs_in_weka
        return "Weka's best answer" if is_wekas else "the best baseline"

    @property
    def other(self) -> Standing:
        """The contender that the control is chiefly set against."""
        choices = (self.use if self.beats_weka else None, self.challenger, *self.standings)
        return next((own for own in choices if own and own is not self.control), self.control)

    @property
    def challenger_leads(self) -> bool:
        sign = -1 if self.measure.more_is_better else 1
        return self.challenger is not None and round(sign * self.challenger.change, 9) < 0

    @property
    def beats_weka(self) -> bool:
        return self.challenger is not None and self.challenger_leads and self.challenger.is_real


def ruling_on(methods: list[Method], rope: float | None = None) -> Ruling | None:
    """None without one of Weka's own answers, or with nothing else."""
    everywhere = on_most_datasets(methods)
    if len(everywhere) < 2 or not (wekas := _wekas_answers(everywhere)):
        return None
    family = Comparison("", sorted(everywhere, key=_complexities(everywhere).__getitem__))
    if not family.datasets:
        return None
    return replace(_Judge(family, wekas, rope).ruling(), is_partial=len(everywhere) < len(methods))


def is_fair(method: Method, control: Method) -> bool:
    """A row with no class counts against Weka's model, whereas a vote guesses, and may be right."""
    return method.key.voting is None or control.unclassified < ONE_POINT


class _Judge:
    """The family's methods stand in order of simplicity."""

    def __init__(self, family: Comparison, wekas: list[Method], rope: float | None) -> None:
        self._family, self._complexities = family, _complexities(family.methods)
        self._place = {method: place for place, method in enumerate(family.methods)}
        self._values = dict(zip(family.methods, family.losses.mean(axis=0).tolist(), strict=True))
        self._wekas = self._ranked(wekas)
        self._control = self._wekas[0]
        # Ways that give the very same results are one choice.
        votes = (method for method in reversed(family.methods) if method.key.voting)
        distinct = {self._results_of(method): method for method in votes}
        known = {self._results_of(method) for method in wekas}
        self._others = self._ranked(own for same, own in distinct.items() if same not in known)
        self._measure = family.measure
        is_in_points = self._measure.is_rate or self._measure.more_is_better
        relative = SHARE_OF_A_LOSS * abs(self._values[self._control])
        self._rope = (ONE_POINT if is_in_points else relative) if rope is None else rope

    def ruling(self) -> Ruling:
        pairs = comb(len(self._wekas), 2)
        shown = {method: self._standing(method, pairs) for method in self._wekas}
        shown |= {own: self._standing(own, len(self._others)) for own in self._others[:1]}
        challenger = shown[self._others[0]] if self._others else None
        winners = self._winners() if challenger and challenger.is_real else []
        if (use := self._simplest(winners or self._wekas)) not in shown:
            shown[use] = self._standing(use, len(self._others))
        learners = {method.key.model.learner: shown[method] for method in reversed(self._wekas)}
        del learners[self._control.key.model.learner]
        return Ruling(
            use=shown[use],
            control=shown[self._control],
            challenger=challenger,
            rivals=[shown[own] for own in self._wekas if shown[own] in learners.values()],
            standings=[shown[method] for method in self._ranked(shown)],
            datasets=self._family.datasets,
            measure=self._measure,
            rope=self._rope,
        )

    def _winners(self) -> list[Method]:
        """The other ways that really beat the control, best first."""
        ahead = (own for own in self._others if self._merit(own) < self._merit(self._control))
        tested = ((own, self._test(own, self._control)[0]) for own in ahead)
        return [own for own, p in tested if p is not None and p * len(self._others) < SIGNIFICANCE]

    def _simplest(self, ranked: list[Method]) -> Method:
        """Of those within the rope and, as in Breiman's pruning, a standard error of the best."""

        def is_close(method: Method) -> bool:
            spread = self._spread(method, ranked[0])
            lag = self._merit(method) - self._merit(ranked[0])
            p, _ = self._test(method, ranked[0])
            is_worse = p is not None and p < SIGNIFICANCE
            return lag <= min(spread.error if spread else 0, self._rope) and not is_worse

        return min(filter(is_close, ranked), key=self._complexities.__getitem__)

    def _standing(self, method: Method, choices: int) -> Standing:
        value, is_control = self._values[method], method is self._control
        is_tested = not is_control and is_fair(method, self._control)
        spread = self._spread(method, self._control) if is_tested else None
        p, test = self._test(method, self._control) if is_tested else (None, None)
        return Standing(
            method=method,
            value=value,
            change=value - self._values[self._control],
            error=spread.error if spread else np.nan,
            choices=choices,
            p=None if p is None else min(1.0, p * choices),
            test=test,
            chances=self._chances(method, spread) if is_tested else None,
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

    def _chances(self, method: Method, spread: Spread | None) -> practical.Chances | None:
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
        return b"".join(own.round(across.DIGITS).tobytes() for own in each)


def _wekas_answers(methods: list[Method]) -> list[Method]:
    """Each learner alone and in its largest bag, and the other baselines.

    Those ignore costs. So with costs there is also what CostSensitiveClassifier -M makes of a bag.
    """

    def is_wekas(method: Method) -> bool:
        if (voting := method.key.voting) is None:
            return True
        is_bag = method.key.model.use is Use.BAGGED and method.key.model.bagging == BAGGING
        return method.loss.name == "cost" and is_bag and voting[:2] == ("probabilistic", "uniform")

    by_size = sorted(filter(is_wekas, reversed(methods)), key=lambda own: own.key.members or 0)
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
