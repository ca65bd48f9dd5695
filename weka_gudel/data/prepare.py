"""From a table as it was read to one that Weka can learn from."""

import logging
from dataclasses import replace

import numpy as np

from weka_gudel.data import limits
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, quoted, suggestion

_log = logging.getLogger(__name__)

# A numeric class with more values than this is taken for a measurement, unless --nominal names it.
_MOST_NUMBERED_CLASSES = 30


def find_column(names: list[str], which: str, flag: str, source: str) -> int:
    """Resolve a name, ``first``, ``last``, or a number from 1."""
    position = {"first": 1, "last": len(names)}.get(which)
    if which.isascii() and which.isdigit() and len(which) < 10:
        position = int(which)
    if position is not None and not 1 <= position <= len(names):
        position = None
    if which in names and position in (None, names.index(which) + 1):
        return names.index(which)
    if which in names and which.isdigit():
        raise InputError(
            f"{source}: {flag} {which} could be column number {which}, or the column named "
            f"{quoted(which)}. Write #{which} for the first or #{names.index(which) + 1} for the "
            "second."
        )
    if position is not None:
        return position - 1
    if which.startswith("#") and which[1:] in map(str, range(1, len(names) + 1)):
        return int(which[1:]) - 1
    raise InputError(
        f"{source}: {flag} {quoted(which)} names no column.{suggestion(which, names[:1000])} "
        f"Its {len(names)} columns are {listed(names)}."
    )


def check_values(table: Table) -> None:
    """Refuse what Weka's reader lets through, but its learners cannot use."""
    if not len(table):
        raise InputError(f"{table.source} has no rows.")
    if (infinite := np.isinf(table.values)).any():
        row, column = divmod(int(infinite.argmax()), len(table.columns))
        raise InputError(
            f"{table.place(row, column)}: the value is infinite. "
            "Replace it with a number, or mark it as missing."
        )
    if (invalid := ~(np.isfinite(table.weights) & (table.weights >= 0))).any():
        row = int(invalid.argmax())
        raise InputError(
            f"{table.place(row)}: the row's weight is {table.weights[row]:g}. "
            "A weight is a finite number from 0 up."
        )


def with_nominal_class(table: Table, index: int) -> Table:
    """Check the class column, and turn a class of texts or of a few whole numbers into labels."""
    column = table.columns[index]
    where = f"{table.source}: the class column {quoted(column.name)}"
    present = np.unique(table.values[:, index])
    present = present[~np.isnan(present)]
    if len(present) < 2:
        holds = f"only {quoted(label_of(column, present[0]))}" if len(present) else "no values"
        raise InputError(
            f"{where} holds {holds}, so there is nothing to learn. If the class is another "
            "column, name it with --class."
        )
    if column.kind is Kind.NUMERIC and (
        len(present) > _MOST_NUMBERED_CLASSES or (present != np.floor(present)).any()
    ):
        raise InputError(
            f"{where} is numeric, with {len(present)} different values, but voting needs labels. "
            "Name the right column with --class, or take its values as labels with --nominal."
        )
    remedy = " Name the right column with --class."
    limits.check(max(len(present), len(column.labels)), limits.CLASSES, "classes", where, remedy)
    if column.kind is not Kind.NOMINAL:
        table = as_nominal(table, index)
        _log.warning("%s is read as the labels %s.", where, listed(table.columns[index].labels))
    return table


def as_nominal(table: Table, index: int) -> Table:
    """Take a column's values as labels, in the order in which they first appear."""
    column, values = table.columns[index], table.values[:, index]
    if column.kind is Kind.NOMINAL:
        return table
    known = ~np.isnan(values)
    distinct, first_row, codes = np.unique(values[known], return_index=True, return_inverse=True)
    limits.check(len(distinct), limits.LABELS, f"labels in {quoted(column.name)}", table.source)
    order = first_row.argsort()
    labels = tuple(label_of(column, value) for value in distinct[order])
    recoded = table.values.copy()
    recoded[known, index] = order.argsort()[codes]
    columns = list(table.columns)
    columns[index] = replace(column, kind=Kind.NOMINAL, labels=labels)
    return replace(table, columns=tuple(columns), values=recoded)


def label_of(column: Column, value: float) -> str:
    """A value as text. Whole numbers have no ".0"."""
    if column.kind is Kind.NUMERIC:
        return repr(float(value) + 0.0).removesuffix(".0")
    return column.labels[int(value)]
