"""Ask Weka, before any training, whether its filter and learners can take the data."""

import math
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.faults import also_in
from weka_gudel.data.table import Table, marked
from weka_gudel.errors import InputError, advised, quoted
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.specs import FILTER, template
from weka_gudel.learners.weka.tables import to_instances


def check_capable(
    learners: Mapping[str, Command], data_filter: Command | None, dataset: Dataset
) -> None:
    """`learners` are given by their SPECs."""
    source = dataset.table.source
    _refuse_overflow(dataset.table)
    with translated():
        instances = to_instances(dataset.table, dataset.class_index)
    if data_filter is not None:
        fault = f"{source}: the filter fails on this data, or removes its class. "
        if data_filter.class_name.endswith(".MultiFilter") and (dataset.table.weights != 1).any():
            fault += "Its rows have weights, which each filter of a chain must then take; "
            fault += f"{Option('label_noise')} cannot. "
        with translated(InputError, fault):
            trial = java("gudel.bridge.OpenFilter")(template(data_filter, FILTER))
            instances = trial.preview(instances)
    elif weighted := [column.name for column in dataset.table.columns if column.weight != 1]:
        raise InputError(
            f"{source}: column {quoted(weighted[0])} has a weight, which Weka's Bagging cannot "
            "take. Remove it from the header."
        )
    for spec, command in learners.items():
        refusal = f"{source}: {quoted(spec)} cannot take"
        with translated(InputError, f"{refusal} this data. "):
            capabilities = template(command).getCapabilities()
            if not capabilities.test(instances):
                raise InputError(f"{refusal} {_culprit(capabilities, instances)}")


def idle_filters(filters: Mapping[str, Command], dataset: Dataset) -> Iterator[str]:
    """The SPECs of those that, in their turn, leave every value as it is."""
    with translated():
        before = to_instances(dataset.table, dataset.class_index) if filters else None
        for spec, command in filters.items():
            after = java("gudel.bridge.OpenFilter")(template(command, FILTER)).preview(before)
            if java("gudel.bridge.Tables").holdTheSame(before, after):
                yield spec
            before = after


def row_changes(data_filter: Command | None, dataset: Dataset) -> list[str]:
    """Which of the flags of `gudel.bridge.RowChanges` hold. Without a filter, rows may weigh."""
    if data_filter is None:
        return ["weighs"] * bool(np.ptp(dataset.table.weights))
    with translated():
        instances = to_instances(dataset.table, dataset.class_index)
        found = java("gudel.bridge.RowChanges")(template(data_filter, FILTER), instances)
    return [flag for flag in ("adds", "moves", "learns", "weighs") if getattr(found, flag)]


def _refuse_overflow(table: Table) -> None:
    """J48 cuts halfway between two values. If their sum is infinite, it cuts again for ever."""
    _, columns = marked(table.values, lambda values: abs(values) > np.finfo(np.float64).max / 2)
    for index, sign in product(np.unique(columns), (1, -1)):
        values = sign * table.values_of(index)
        top = float(np.nanmax(values))
        if top > 0 and math.isinf(top + float(values[values < top].max(initial=0))):
            raise InputError(
                f"{table.source}: column {quoted(table.columns[index].name)} has values so "
                "large that their sum overflows. Scale them down, or mark them as missing."
            )


def _culprit(capabilities: Any, instances: Any) -> str:
    """Weka says which kind of column it cannot handle, but not which column."""
    reason = str(capabilities.getFailReason().getMessage()).split(": ", 1)[-1].rstrip("!.")
    target = int(instances.classIndex())
    columns = [instances.attribute(index) for index in range(instances.numAttributes())]
    refused = [
        column for column in columns if not capabilities.test(column, column.index() == target)
    ]
    if not refused:
        return f"this data. {reason}."
    if (first := refused[0]).index() == target:
        return f"the class {quoted(first.name())}. {reason}."
    alike = [str(c.name()) for c in refused if c.type() == first.type() and c.index() != target]
    remedy = advised(
        Remedy("take it as labels with {}", Option("nominal")),
        Remedy("turn it into words with {}", Option("filters", "StringToWordVector")),
    )
    ending = (remedy if first.isString() else "") + also_in(alike)
    return f"the column {quoted(alike[0])}. {reason}.{ending}"
