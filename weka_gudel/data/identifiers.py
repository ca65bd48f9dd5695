"""Columns that only name their rows. A model would learn them by heart, or learn their order."""

import re
from collections.abc import Collection

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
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


def identifiers_in(table: Table, rows: Ints, exempt: Collection[str]) -> list[str]:
    """The columns of short labels, or of whole numbers under such a name, that these rows never
    repeat."""
    return [
        column.name
        for index, column in enumerate(table.columns)
        if column.name not in exempt
        and _could_name_rows(table, index)
        and _distinct(table.values_of(index)[rows]) == 1
    ]


def is_nearly_identifier(table: Table, index: int) -> bool:
    """Whether it hardly repeats, or counts the rows and has no name to judge it by."""
    column = table.columns[index]
    if len(column.labels) >= _ENOUGH_LABELS or _could_name_rows(table, index):
        return column.kind is not Kind.TEXT and _distinct(table.values_of(index)) >= _NEARLY_ALL
    if table.sparse or not re.fullmatch(r"(column)?\d+", column.name):
        return False
    return len(table) >= _ENOUGH_LABELS and bool((np.diff(table.values_of(index)) == 1).all())


def _could_name_rows(table: Table, index: int) -> bool:
    column = table.columns[index]
    is_named, labels = _NAME.search(column.name) is not None, column.labels
    if column.kind is Kind.NUMERIC:
        is_plain = is_named and column.name not in dict((*table.dates, *table.forms))
        return is_plain and not np.nan_to_num(table.values_of(index) % 1).any()
    are_short = sum(len(label.split()) for label in labels) <= _MOST_WORDS * len(labels)
    return are_short and (is_named or len(labels) >= _ENOUGH_LABELS)


def _distinct(values: Floats) -> float:
    """The number of different values, as a share of those that are there; 0 for hardly any."""
    known = values[~np.isnan(values)]
    is_enough = len(known) >= min(_ENOUGH_LABELS, max(3, len(values) / 2))
    return len(np.unique(known)) / len(known) if is_enough else 0
