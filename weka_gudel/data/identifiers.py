"""Columns that only name their rows. A model would learn them by heart, or learn their order."""

import re
from collections.abc import Collection

import numpy as np

from weka_gudel.data.table import Kind, Table

LOOKS_LIKE_ONE = "looks like an identifier"
# With fewer labels than this, any column's may well all differ.
_ENOUGH_LABELS = 20
_MOST_WORDS, _NEARLY_ALL = 3, 0.9
_COUNTED = "row|line|case|record|serial|sample|order|invoice|account|ticket|customer|patient"
_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uid|uuid|key|pk|no|nr|nbr)\.?$|^id[\W_]|^(row|number|idx|index|#)$"
    rf"|^unnamed: \d+$|({_COUNTED}|user)[\W_]*(id|no|nr|num|number|index|#)$)|[a-z](Id|ID|Key|No)$"
)


def identifiers_in(table: Table, exempt: Collection[str]) -> list[str]:
    """The columns that never repeat, and hold short labels or whole numbers under such a name."""
    return [
        column.name
        for index, column in enumerate(table.columns)
        if column.name not in exempt and _is_identifier(table, index)
    ]


def is_nearly_identifier(table: Table, index: int) -> bool:
    """Whether its labels hardly repeat, or it counts the rows and has no name to judge it by."""
    column = table.columns[index]
    if column.kind is Kind.NOMINAL:
        return len(column.labels) >= _ENOUGH_LABELS and _distinct(table, index) >= _NEARLY_ALL
    if table.sparse or not re.fullmatch(r"(column)?\d+", column.name):
        return False
    return len(table) >= _ENOUGH_LABELS and bool((np.diff(table.values_of(index)) == 1).all())


def _is_identifier(table: Table, index: int) -> bool:
    column = table.columns[index]
    is_named = _NAME.search(column.name) is not None
    if column.kind is Kind.NUMERIC:
        if not is_named or column.name in dict(table.dates) or column.name in dict(table.forms):
            return False
        return not np.nan_to_num(table.values_of(index) % 1).any() and _distinct(table, index) == 1
    labels = column.labels
    if (len(labels) < _ENOUGH_LABELS and not is_named) or _distinct(table, index) < 1:
        return False
    return sum(len(label.split()) for label in labels) <= _MOST_WORDS * len(labels)


def _distinct(table: Table, index: int) -> float:
    """The number of different values, as a share of those that are there; 0 for hardly any."""
    values = table.values_of(index)
    values = values[~np.isnan(values)]
    is_enough = len(values) >= min(_ENOUGH_LABELS, max(3, len(table) / 2))
    return len(np.unique(values)) / len(values) if is_enough else 0
