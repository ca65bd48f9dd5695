"""Warnings about data that can be learnt from, but perhaps not as the user means it."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.notation import is_number
from weka_gudel.data.table import Column, Kind, stored_in_columns
from weka_gudel.errors import listed, quoted

# With fewer rows or labels than this, any column's values may well all differ.
_ENOUGH = 20
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|key|nr|no|number|row|index)\.?$)|[a-z](Id|ID)$")
_IDENTIFIER, SUBJECTS_ID = "looks like an identifier", "looks like the id of"
_CLASS_NAMES = frozenset({"class", "target", "label", "outcome", "diagnosis"})


def advice(dataset: Dataset, folds: int | None, class_was_named: bool) -> Iterator[str]:
    table = dataset.table
    zeros = (len(table) - stored_in_columns(table.values)).tolist()
    for index, column in enumerate(table.columns):
        where = f"{table.source}: column {quoted(column.name)}"
        may_all_differ = zeros[index] <= 1 or len(column.labels) > _ENOUGH / 2
        is_feature = index != dataset.class_index
        if is_feature and may_all_differ and _is_identifier(column, table.values_of(index)):
            yield f"{where} {_IDENTIFIER}. Leave it out with {Option('ignore')}."
        if column.kind is Kind.NOMINAL and (twins := _twins(column.labels)):
            yield f"{where} has labels that differ only in case or form: {listed(twins)}."
        if column.kind is Kind.NOMINAL and _holds_measurements(column.labels):
            yield f"{where} holds numbers as labels, so their order is lost."
    for rows in dict.fromkeys((table, dataset.test_table)):
        if len(unlabelled := np.flatnonzero(~is_labelled(dataset.labels(rows)))):
            more = f" and {len(unlabelled) - 1} more" if len(unlabelled) > 1 else ""
            fault = "unlabelled, so not scored" if dataset.classes else "no target, so left out"
            yield f"{rows.place(unlabelled[0])}{more}: {fault}."
    if dataset.classes:
        yield from _about_classes(dataset, folds, class_was_named)


def warns_of_id(notice: str) -> bool:
    return _IDENTIFIER in notice or SUBJECTS_ID in notice


def _about_classes(dataset: Dataset, folds: int | None, class_was_named: bool) -> Iterator[str]:
    table, labels = dataset.table, dataset.labels(dataset.table)
    counts = np.bincount(labels[is_labelled(labels)], minlength=len(dataset.classes))
    rare = [name for name, n in zip(dataset.classes, counts, strict=True) if 0 < n < (folds or 0)]
    if rare:
        yield f"{table.source}: classes with fewer rows than the {folds} folds: {listed(rare)}."
    if not class_was_named and (doubt := _doubt_about_class(dataset, int((counts > 0).sum()))):
        name = quoted(table.names[dataset.class_index])
        yield f"{table.source}: the last column, {name}, is taken as the class, but {doubt}."


def _is_identifier(column: Column, values: Floats) -> bool:
    values = values[~np.isnan(values)]
    if len(values) < _ENOUGH:
        return False
    if column.kind is not Kind.NUMERIC:
        return column.kind is Kind.NOMINAL and len(np.unique(values)) >= 0.9 * len(values)
    if (values != np.floor(values)).any() or len(np.unique(values)) < len(values):
        return False
    counts_rows = values.max() == values.min() + len(values) - 1
    return bool(counts_rows or _IDENTIFIER_NAME.search(column.name))


def _twins(labels: tuple[str, ...]) -> list[str]:
    alike: dict[str, list[str]] = {}
    for label in labels:
        folded = unicodedata.normalize("NFKC", label).casefold()
        alike.setdefault(" ".join(folded.split()).rstrip("."), []).append(label)
    return [label for group in alike.values() if len(group) > 1 for label in group]


def _holds_measurements(labels: tuple[str, ...]) -> bool:
    return sum(map(is_number, labels)) > max(_ENOUGH, len(labels) / 2)


def _doubt_about_class(dataset: Dataset, classes_in_use: int) -> str | None:
    names = dataset.table.names
    likely = [name for name in names if re.split(r"[\W_]", name.lower())[-1] in _CLASS_NAMES]
    if likely and names[dataset.class_index] not in likely:
        return f"{quoted(likely[0])} sounds more like it. Choose with {Option('class_')}"
    if classes_in_use > max(_ENOUGH, len(dataset.table) / 4):
        return f"it has {classes_in_use} different values. Choose with {Option('class_')}"
    return None
