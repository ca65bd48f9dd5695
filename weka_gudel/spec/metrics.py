"""Whether the metrics suit the data, and which class is the positive one."""

import logging
from collections.abc import Iterable
from dataclasses import replace

from weka_gudel.core.metrics import METRICS
from weka_gudel.errors import InputError, listed, one_of, quoted
from weka_gudel.spec.manifest import DatasetEntry

_log = logging.getLogger(__name__)


def with_positive(
    entries: dict[str, DatasetEntry], positive: str | None
) -> dict[str, DatasetEntry]:
    """`positive` holds for each data set of two classes that does not name its own."""
    labels = {name: own.options.get("positive", positive) for name, own in entries.items()}
    has_use = any(len(entry.classes) == 2 for entry in entries.values())
    for name, entry in entries.items():
        if labels[name] is None:
            continue
        if len(entry.classes) == 2:
            one_of(f"positive label for {name}:", labels[name], entry.classes)
        elif "positive" in entry.options or not has_use:
            has = f"the classes {listed(entry.classes)}" if entry.classes else "a numeric target"
            raise InputError(
                f"--positive needs two classes, but {name} has {has}. With more, a metric is a "
                "mean over the classes, and gudel inspect shows each."
            )
    return {
        name: replace(entry, positive=labels[name] if len(entry.classes) == 2 else None)
        for name, entry in entries.items()
    }


def check_metrics(metrics: Iterable[str], entries: Iterable[DatasetEntry]) -> None:
    metrics = list(metrics)
    for entry in entries:
        if metrics and not entry.classes:
            raise InputError(
                f"The metric {quoted(metrics[0])} needs classes, but the target of {entry.name} is "
                "numeric."
            )
        is_open = entry.positive is None and len(entry.classes) == 2 and entry.counts
        if is_open and any(METRICS[name].has_positive for name in metrics):
            _log.warning(
                "%s: the positive class is the rarer one, %s (--positive overrides).",
                *(entry.name, quoted(entry.classes[entry.rarest])),
            )
