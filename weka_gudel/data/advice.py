"""Warnings about data that can be learnt from, but perhaps not as the user means it."""

import re
import unicodedata
from collections.abc import Collection, Iterator

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.core.arrays import is_labelled
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.identifiers import LOOKS_LIKE_ONE, is_nearly_identifier
from weka_gudel.data.notation import is_number
from weka_gudel.data.prepare import are_phrases
from weka_gudel.data.table import Kind
from weka_gudel.errors import listed, quoted

# With fewer labels than this, they may well all be meant.
_ENOUGH = 20
_CLASS_NAMES = frozenset({"class", "target", "label", "outcome", "diagnosis"})


def advice(
    dataset: Dataset, folds: int | None, class_was_named: bool, used: Collection[str]
) -> Iterator[str]:
    """The columns that are `used` were named as features, whatever they look like."""
    table = dataset.table
    for index, column in enumerate(table.columns):
        where = f"{table.source}: column {quoted(column.name)}"
        is_open = index != dataset.class_index and column.name not in (*dataset.identifiers, *used)
        if is_open and is_nearly_identifier(table, index):
            if are_phrases(column.labels, len(table)):
                yield f"{where} holds text. Of the models, only the default pool reads its words."
            else:
                yield f"{where} {LOOKS_LIKE_ONE}. Leave it out with {Option('ignore')}."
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


def _about_classes(dataset: Dataset, folds: int | None, class_was_named: bool) -> Iterator[str]:
    table, labels = dataset.table, dataset.labels(dataset.table)
    counts = np.bincount(labels[is_labelled(labels)], minlength=len(dataset.classes))
    rare = [name for name, n in zip(dataset.classes, counts, strict=True) if 0 < n < (folds or 0)]
    if rare:
        yield f"{table.source}: classes with fewer rows than the {folds} folds: {listed(rare)}."
    if not class_was_named and (doubt := _doubt_about_class(dataset, int((counts > 0).sum()))):
        name = quoted(table.names[dataset.class_index])
        yield f"{table.source}: the last column, {name}, is taken as the class, but {doubt}."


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
