"""The things that are compared: ways of predicting, each with its losses on the data sets."""

import logging
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean

from weka_gudel.core.losses import ZERO_ONE, Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.errors import InputError
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import POOL_SIGN, ResultKey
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
        if own := losses_of(result) if metric is None else values_of(result, metric, study.basis):
            found.setdefault(result.key, {})[result.dataset.name] = own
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
            method.unclassified = fmean(own.unclassified for own in results if own)
    return methods


def named(found: Found, loss: Loss, is_ours: bool, metric: Metric | None) -> list[Method]:
    found = list(found)
    uses = Counter(key.learner for key, _ in found if key.is_baseline)

    def name(key: ResultKey) -> str:
        if key.voting:
            return key.voting.scheme or title_of(key)
        if key.members and uses[key.learner] > 1:
            return key.learner.replace(" -W ", f" -I {key.members} -W ", 1)
        return key.learner

    return [Method(key, name(key), losses, loss, is_ours, metric) for key, losses in found]


def bag_of(key: ResultKey, name: str | None = None) -> str:
    """A pool's size is that of all its learners' members together. `name` replaces the SPEC."""
    name = key.learner if name is None else name
    if not key.members:
        return name
    return f"{key.members} {'from' if POOL_SIGN in key.learner else 'x'} {name}"


def title_of(key: ResultKey) -> str:
    """Results with one title are tested together."""
    if key.voting is None:
        return "Baselines"
    bag = f"{key.ensemble} of {bag_of(key)}" if key.members else key.learner
    title = f"{bag}, {key.voting.weighting} weights"
    return f"{title}, ties {key.voting.ties}" if key.voting.ties else title


def on_most_datasets(methods: list[Method]) -> list[Method]:
    """In a folder that has grown unevenly, those that have the largest set of data sets."""
    fullest = max((set(method.by_dataset) for method in methods), key=len, default=set[str]())
    return [method for method in methods if method.by_dataset.keys() >= fullest]
