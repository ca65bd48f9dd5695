"""Several methods against a control, on the data sets that all have: one family of tests."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from math import comb, isnan
from statistics import fmean
from typing import NamedTuple

import numpy as np

from weka_gudel.benchmark.checks import check_metric
from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import ZERO_ONE, Loss
from weka_gudel.core.metrics import METRICS, Metric
from weka_gudel.errors import InputError, log
from weka_gudel.results.names import Names, names_in
from weka_gudel.results.rows import or_none
from weka_gudel.results.study import Result, Study
from weka_gudel.spec.keys import KEY_COLUMNS, ResultKey, Setting, Swept, setting_of
from weka_gudel.spec.sweeps import cells_of
from weka_gudel.stats import across, practical
from weka_gudel.stats.within import (
    SIGNIFICANCE,
    FoldLosses,
    PairedTest,
    Spread,
    differ,
    holm,
    joint_spread,
    losses_of,
    spread_of,
    spread_over_units,
    t_above,
    t_quantile,
    values_of,
)
from weka_gudel.store.arff import Cell, Row

Found = Iterable[tuple[ResultKey, dict[str, FoldLosses]]]
COLUMNS = (
    *KEY_COLUMNS,
    *("control", "mean_loss", "mean_rank", "wins", "draws", "losses"),
    *("effect", "effect_low", "effect_high", "p", "p_holm", "friedman_p"),
)
DATASET_COLUMNS = ("dataset", *KEY_COLUMNS, "control", "loss", "effect", "test", "p", "mark")
ROPE_COLUMNS = ("p_better", "p_equal", "p_worse")
_OF_TESTS = (*COLUMNS, *DATASET_COLUMNS, *ROPE_COLUMNS, "metric", "source")
BETTER, WORSE = "v", "*"
# A loss counts as at least this share of its data set's largest, so that it has a logarithm.
_LEAST_SHARE = 1e-12


@dataclass(eq=False)
class Method:
    """`name` is what --control takes. In our own results, equal runs have equal folds.

    Attributes
    ----------
    results : by data set, unless it comes from an ARFF file
    label : what people see in place of its usual name, if anything
    source : the folder or file that it comes from, where that tells it from others
    swept : what a sweep has filled in: its learners, and in a study its scheme
    is_joined : whether it is one of several sources' methods, whose folds were found to match
    """

    key: ResultKey
    name: str
    by_dataset: dict[str, FoldLosses]
    loss: Loss = ZERO_ONE
    is_ours: bool = True
    metric: Metric | None = None
    results: dict[str, Result] = field(default_factory=dict)
    label: str = ""
    source: str = ""
    is_constant: bool = False
    is_joined: bool = False
    swept: tuple[Swept, ...] = ()

    def title(self, names: Names) -> str:
        return self.label or names.of(self.key) + self.suffix

    @property
    def suffix(self) -> str:
        return f" in {self.source}" if self.source else ""

    @cached_property
    def unclassified(self) -> float:
        """The share of the rows to which it gives no class, as a mean over data sets."""
        is_known = self.key.is_baseline and self.results
        return fmean(result.unclassified for result in self.results.values()) if is_known else 0

    @property
    def measure(self) -> Loss | Metric:
        """What `by_dataset` holds."""
        return self.metric or self.loss


def methods_in(
    study: Study, metric: Metric | None = None, results: list[Result] | None = None
) -> list[Method]:
    """The study's results as methods, with their losses or their values of a metric."""
    found: dict[ResultKey, dict[str, FoldLosses]] = {}
    held: dict[ResultKey, dict[str, Result]] = {}
    for result in (results := results or study.results):
        held.setdefault(result.key, {})[result.dataset.name] = result
        if metric and metric.name in METRICS:
            check_metric(metric, result.dataset)
        if folds := losses_of(result) if metric is None else values_of(result, metric, study.basis):
            found.setdefault(result.key, {})[result.dataset.name] = folds
    if (
        metric
        and metric.is_tallied
        and (unscored := sum(r.tallies(metric) is None for r in results))
    ):
        remedy = f"gudel score DIR --metrics {metric.name} adds it, as does results.score."
        if not found:
            raise InputError(f"These results were not scored for {metric.name}. {remedy}")
        log.warning("%d results were not scored for %s. %s", unscored, metric.name, remedy)
    if metric and metric.is_wekas and not found:
        raise InputError(f"These results have no column {metric.name}.")
    methods = named(found.items(), study.loss, is_ours=True, metric=metric)
    for method in methods:
        method.results, method.swept = held[method.key], study.sweeps(method.key)
    return methods


def named(found: Found, loss: Loss, is_ours: bool, metric: Metric | None) -> list[Method]:
    found = list(found)
    names = Names((key for key, _ in found), room=None)
    return [
        Method(key, names.control(key), losses, loss, is_ours, metric, swept=key.model.swept)
        for key, losses in found
    ]


def names_of(methods: list[Method], study: Study | None = None) -> Names:
    """The methods' full names. A study also knows of results that are not among them."""
    if study:
        return names_in(study.manifest, room=None)
    loss = next((method.loss for method in methods), None)
    return Names((method.key for method in methods), room=None, loss=loss)


def on_most_datasets(methods: list[Method]) -> list[Method]:
    """The methods that have the largest set of data sets, in a folder that grew unevenly."""
    fullest = max((set(method.by_dataset) for method in methods), key=len, default=set[str]())
    return [method for method in methods if method.by_dataset.keys() >= fullest]


class Difference(NamedTuple):
    """A paired test's two-sided p, and its estimate and interval. All are NaN if no test fits."""

    p: float
    estimate: float
    low: float
    high: float


class Comparison:
    """A family of methods, of which any pair can be tested. The verdict and `compare` both ask it.

    Differences within the `rope` do not matter. The `control` moves to the first place.

    `in_order` then has the methods' places in the order in which they were given. A family that is
    `unitless` tests the losses of several numeric targets as logarithms.
    """

    def __init__(
        self,
        title: str,
        methods: list[Method],
        rope: float | None = None,
        control: int = 0,
        unitless: bool = False,
    ) -> None:
        self.rope = rope
        self.in_order = [*range(1, control + 1), 0, *range(control + 1, len(methods))]
        methods = [methods[control], *methods[:control], *methods[control + 1 :]]
        self.title, self.methods, self.control = title, methods, methods[0]
        self.measure = self.control.measure
        # Times this, less is better.
        self.sign = -1 if self.measure.more_is_better else 1
        known = dict.fromkeys(name for method in methods for name in method.by_dataset)
        self.datasets = [
            name
            for name in known
            if all(name in m.by_dataset and not isnan(m.by_dataset[name].loss) for m in methods)
        ]
        self.left_out = [name for name in known if name not in self.datasets]
        digests = {name: self.control.by_dataset[name].digest or name for name in self.datasets}
        firsts = {digest: name for name, digest in reversed(digests.items())}
        self.datasets = [name for name in self.datasets if firsts[digests[name]] == name]
        self.uneven: list[str] = []  # The data sets on which some methods have more runs.
        shared = {name: self._on_shared_runs(name) for name in self.datasets}
        self.folds = {name: [one.unrounded(each) for one in each] for name, each in shared.items()}
        self.losses = np.array([[losses.loss for losses in each] for each in self.folds.values()])
        is_numeric = self.control.loss.is_for_numbers and self.sign > 0
        self.are_logs = unitless and is_numeric and len(self.datasets) > 1
        self._values, self._folds = self.losses, list(self.folds.values())
        if self.are_logs:
            floors = _LEAST_SHARE * self.losses.max(axis=1, keepdims=True) + np.finfo(float).tiny
            self._values = np.log(losses := np.maximum(self.losses, floors))
            each = zip(self._folds, losses, strict=True)
            self._folds = [[*map(FoldLosses.in_logs, folds, row)] for folds, row in each]
        self._place = {method: place for place, method in enumerate(methods)}

    def value(self, method: Method) -> float:
        """The method's mean over the data sets."""
        return float(self._values[:, self._place[method]].mean())

    def ranked(self, methods: Iterable[Method]) -> list[Method]:
        """The methods by their values, the best first. Equals stand in the family's order."""
        scale = self.sign * (abs(self._values).max() or 1)
        return sorted(
            methods, key=lambda m: (round(self.value(m) / scale, across.DIGITS), self._place[m])
        )

    def differences(self, one: Method, other: Method) -> Floats:
        """One method's value less the other's, on each data set."""
        changes = self._values[:, self._place[one]] - self._values[:, self._place[other]]
        return np.asarray(changes.round(across.DIGITS))

    def test(
        self, one: Method, other: Method, by_rank: bool, level: float = SIGNIFICANCE
    ) -> Difference:
        """Test a pair: `by_rank` across the data sets, or else on the folds of just these."""
        if by_rank:
            differences = self.differences(one, other)
            return Difference(
                across.wilcoxon(differences), *across.hodges_lehmann(differences, level)
            )
        if (spread := self._spread(one, other)) is None:
            return Difference(*[np.nan] * 4)
        first, second = (self._folds[0][self._place[method]] for method in (one, other))
        if len(self._folds) == 1 and (test := differ(first, second, self.measure)):
            p = test.p
        else:
            p = 2 * t_above(abs(spread.mean) / spread.error, spread.freedom) if spread.error else 1
        reach = t_quantile(level / 2, spread.freedom) * spread.error
        return Difference(p, spread.mean, spread.mean - reach, spread.mean + reach)

    def posterior(
        self, one: Method, other: Method, by_rank: bool, rope: float, dataset: str | None = None
    ) -> practical.Posterior | None:
        """The chances that one is better than the other, equal within the rope, or worse."""
        if by_rank:
            return practical.across_datasets(self.sign * self.differences(one, other), rope)
        spread = self._spread(one, other, dataset)
        return practical.within_dataset(spread and spread.times(self.sign), rope)

    def _spread(self, one: Method, other: Method, dataset: str | None = None) -> Spread | None:
        folds = self._folds if dataset is None else [self.folds[dataset]]
        pairs = ((each[self._place[one]], each[self._place[other]]) for each in folds)
        return joint_spread(
            spread_of(*two, self.measure) or spread_over_units(*two) for two in pairs
        )

    def fingerprint(self, method: Method) -> bytes:
        return self.fingerprints[self._place[method]]

    def _on_shared_runs(self, dataset: str) -> list[FoldLosses]:
        each = [method.by_dataset[dataset] for method in self.methods]
        shared = set.intersection(*(set(losses.folds) for losses in each))
        are_alike = self.control.is_ours or self.control.is_joined
        if not (are_alike and shared) or all(len(o.folds) == len(shared) for o in each):
            return each
        self.uneven.append(dataset)
        return [losses.on(shared) for losses in each]

    @property
    def names(self) -> list[str]:
        return [method.name for method in self.methods]

    @property
    def test_names(self) -> list[str]:
        return sorted({test.test for test in self.tests.values() if test})

    @cached_property
    def sweep(self) -> Setting:
        return tuple(dict.fromkeys(pair for m in self.methods for pair in setting_of(m.swept)))

    def swept(self, method: Method, beside: Collection[str] = _OF_TESTS) -> Row:
        """Its cell for each of the sweep's names. One that is `beside` them gets a prefix."""
        cells = cells_of(self.sweep, setting_of(method.swept))
        return {"sweep_" * (name in beside) + name: cell for name, cell in cells.items()}

    @cached_property
    def fingerprints(self) -> list[bytes]:
        """Equal for methods that have the same loss on every fold, in any units."""
        parts: list[list[bytes]] = []
        for each in self.folds.values():
            scale = max(np.nanmax(abs(one.losses), initial=0) for one in each) or 1
            parts.append([(one.losses / scale).round(across.DIGITS).tobytes() for one in each])
        return [b"".join(of_method) for of_method in zip(*parts, strict=True)]

    def corrected(self, p: Floats) -> Floats:
        """Holm's correction of each method's p. Methods with the same results count once."""
        control, *others = self.fingerprints
        distinct = {
            same: value for same, value in zip(others, p[1:], strict=True) if same != control
        }
        adjusted = dict(zip(distinct, holm(np.array([*distinct.values()])), strict=True))
        return np.array(
            [adjusted.get(same, own) for same, own in zip(self.fingerprints, p, strict=True)]
        )

    @cached_property
    def friedman_p(self) -> float:
        return across.friedman(self.losses)

    @cached_property
    def rows(self) -> list[Row]:
        """A row for each method. Effects are its loss, or its metric, less the control's."""
        tests = [self.test(method, self.control, by_rank=True) for method in self.methods]
        p_holm = self.corrected(np.array([test.p for test in tests]))
        ranks = across.mean_ranks(self.sign * self.losses)
        rows: list[Row] = []
        for index, (method, (p, *effect)) in enumerate(zip(self.methods, tests, strict=True)):
            changes = self.differences(method, self.control)
            tally = (int((np.sign(changes) == side).sum()) for side in (-self.sign, 0, self.sign))
            figures = map(or_none, (*effect, p, p_holm[index]))
            against_control = (*tally, *figures) if index else (None,) * 8
            cells = (
                *method.key.cells().values(),
                *(self.control.name, float(self.losses[:, index].mean()), float(ranks[index])),
                *against_control,
                or_none(self.friedman_p),
            )
            rows.append({**dict(zip(COLUMNS, cells, strict=True)), **self._later_cells(index)})
        return rows

    @cached_property
    def tests(self) -> dict[tuple[str, int], PairedTest | None]:
        """Each method's test against the control within each data set."""
        return {
            (name, index): differ(losses, each[0], self.measure)
            for name, each in self.folds.items()
            for index, losses in enumerate(each)
            if index
        }

    def mark(self, dataset: str, index: int) -> str:
        """Weka's mark: v for significantly better than the control, * for worse."""
        if (test := self.tests.get((dataset, index))) is None:
            return ""
        is_better = test.is_lower == (self.sign > 0)
        return "" if test.p > SIGNIFICANCE else BETTER if is_better else WORSE

    def dataset_rows(self) -> Iterator[Row]:
        for name, losses in zip(self.datasets, self.losses.tolist(), strict=True):
            for index, method in enumerate(self.methods):
                effect = losses[index] - losses[0] if index else None
                test, p, _ = self.tests.get((name, index)) or (None, None, None)
                cells = name, *method.key.cells().values(), self.control.name, losses[index], effect
                mark = self.mark(name, index) or None
                row: Row = dict(zip(DATASET_COLUMNS, (*cells, test, p, mark), strict=True))
                yield {**row, **self._later_cells(index, name)}

    @cached_property
    def posteriors(self) -> list[practical.Posterior | None]:
        """Each method's, against the control. A few data sets are taken as given."""
        return [self._posterior_on(None, method) for method in self.methods]

    @cached_property
    def by_rank(self) -> list[int]:
        """The methods' places, from the best mean rank to the worst."""
        ranks, means = across.mean_ranks(self.sign * self.losses), self.losses.mean(axis=0)
        return np.lexsort([self.sign * means.round(across.DIGITS), ranks.round(9)]).tolist()  # type: ignore[no-any-return]

    @cached_property
    def groups(self) -> list[range]:
        """The runs of `by_rank` that cannot be told apart; none with too few data sets to tell."""
        kinds = [self.fingerprints.index(self.fingerprints[place]) for place in self.by_rank]
        return across.groups(self.losses[:, self.by_rank], kinds) if self.can_group else []

    @property
    def can_group(self) -> bool:
        return across.can_tell(len(self.datasets), comb(len(set(self.fingerprints)), 2))

    def _posterior_on(self, dataset: str | None, method: Method) -> practical.Posterior | None:
        if self.rope is None or method is self.control:
            return None
        by_rank = dataset is None and len(self.datasets) >= across.FEWEST_DATASETS
        return self.posterior(method, self.control, by_rank, self.rope, dataset)

    def _later_cells(self, index: int, dataset: str | None = None) -> Row:
        """The cells of the columns that only some comparisons have."""
        method = self.methods[index]
        cells: dict[str, Cell] = {"source": method.source or None, "label": method.label or None}
        cells |= self.swept(method)
        found = self.posteriors[index] if dataset is None else self._posterior_on(dataset, method)
        return {**cells, **dict(zip(ROPE_COLUMNS, found or (None,) * 3, strict=True))}
