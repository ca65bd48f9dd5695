"""The things that are compared: ways of predicting, each with its losses on the data sets."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from weka_gudel.core.losses import ZERO_ONE, Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.errors import InputError
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import ResultKey
from weka_gudel.spec.names import Names
from weka_gudel.stats.within import TERMS, FoldLosses, losses_of, values_of

_log = logging.getLogger(__name__)

Found = Iterable[tuple[ResultKey, dict[str, FoldLosses]]]


@dataclass(eq=False)
class Method:
    """`name` is what --control takes. In our own results, equal runs have equal folds.

    `unclassified` is the share of the rows to which it gives no class, as a mean over data sets.
    """

    key: ResultKey
    name: str
    by_dataset: dict[str, FoldLosses]
    loss: Loss = ZERO_ONE
    is_ours: bool = True
    metric: Metric | None = None
    unclassified: float = 0

    @property
    def measure(self) -> Loss | Metric:
        """What `by_dataset` holds."""
        return self.metric or self.loss


def methods_in(study: Study, metric: Metric | None = None) -> list[Method]:
    found: dict[ResultKey, dict[str, FoldLosses]] = {}
    for result in study.results:
        if metric and not result.dataset.classes and metric.name not in TERMS:
            raise InputError(f"The metric {metric.name!r} needs classes, not a numeric target.")
        if folds := losses_of(result) if metric is None else values_of(result, metric, study.basis):
            found.setdefault(result.key, {})[result.dataset.name] = folds
    if (
        metric
        and metric.tally
        and (unscored := sum(r.tallies(metric) is None for r in study.results))
    ):
        remedy = f"gudel score DIR --metrics {metric.name} adds it, as does results.score."
        if not found:
            raise InputError(f"These results were not scored for {metric.name}. {remedy}")
        _log.warning("%d results were not scored for %s. %s", unscored, metric.name, remedy)
    methods = named(found.items(), study.loss, is_ours=True, metric=metric)
    for method in methods:
        results = (study.find(dataset, method.key) for dataset in method.by_dataset)
        if method.key.is_baseline:
            method.unclassified = fmean(result.unclassified for result in results if result)
    return methods


def named(found: Found, loss: Loss, is_ours: bool, metric: Metric | None) -> list[Method]:
    found = list(found)
    names = Names((key for key, _ in found), room=None)
    return [Method(key, names.control(key), losses, loss, is_ours, metric) for key, losses in found]


def on_most_datasets(methods: list[Method]) -> list[Method]:
    """In a folder that has grown unevenly, those that have the largest set of data sets."""
    fullest = max((set(method.by_dataset) for method in methods), key=len, default=set[str]())
    return [method for method in methods if method.by_dataset.keys() >= fullest]
