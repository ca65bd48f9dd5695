"""The one table through which all data passes on its way to Weka."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.errors import quoted

Values = Floats | Any


class Kind(StrEnum):
    NUMERIC = "numeric"
    NOMINAL = "nominal"
    TEXT = "string"


@dataclass(frozen=True)
class Column:
    """`labels` are a nominal column's labels or a text column's distinct texts, in order."""

    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    weight: float = 1.0


@dataclass(frozen=True, eq=False)
class Table:
    """Rows in Weka's own coding.

    Attributes
    ----------
    source : what messages call the table
    values : (rows, columns); a number, a label's index, or NaN for a missing value. Sparse
        data is held compressed, so use the functions below
    weights : (rows,)
    lines : (rows,), each row's line in its file; None if there is no file
    sparse : whether the rows were sparse, on which some of Weka's seeds depend
    class_name : the class column, if the source itself names one; or several, with commas
    decimal : the decimal mark, if the source was CSV and settled it
    undeclared : the columns whose labels nobody declared, and so stand as they first appear
    dates : the columns of dates, each with the pattern that ARFF declared, or else ""
    forms : the columns that were written with a unit, such as % or $, or as local dates, each
        with that unit or the dates' order
    fractions : in a training table, the numeric columns whose values could be shares, as 10% is
    typed : the columns of a DataFrame whose labels were whole numbers or booleans, and not text
    has_arff_header : whether Weka's own header declared the columns
    unused : the columns that were given and are not learned from, so that new data may lack them
    missing : in a model's header, the values that meant missing when it was trained
    names_as_read : of all the source's columns, also those left out since. Empty in a header from
        an earlier release or from Weka, whose `dates` may then be incomplete
    empty : in a training table, the columns that had no values
    kept : the cells of the columns of --keep as they were typed, by name
    rows_in_all : if it is one of a file's several parts, about how many rows the file has
    """

    source: str
    columns: tuple[Column, ...]
    values: Values
    weights: Floats
    lines: Ints | None = None
    sparse: bool = False
    class_name: str | None = None
    decimal: str | None = None
    undeclared: frozenset[str] = frozenset()
    dates: tuple[tuple[str, str], ...] = ()
    missing: tuple[str, ...] = ()
    names_as_read: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()
    kept: Mapping[str, list[str]] | None = None
    forms: tuple[tuple[str, str], ...] = ()
    fractions: tuple[str, ...] = ()
    has_arff_header: bool = False
    unused: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()
    rows_in_all: int = 0

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @cached_property
    def names(self) -> list[str]:
        return [entry.name for entry in self.columns]

    @cached_property
    def labels(self) -> dict[str, tuple[str, ...]]:
        return {entry.name: entry.labels for entry in self.columns}

    @property
    def class_index(self) -> int:
        """The place of the class, in a table that names it, as a model's header does."""
        return self.names.index(str(self.class_name))

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels of the class, in a table that names it, as a model's header does."""
        return self.columns[self.class_index].labels

    def as_training(self, class_index: int) -> "Table":
        """The table, with the facts by which new data will be read."""
        gaps = np.bincount(marked(self.values, np.isnan)[1], minlength=len(self.columns))
        empty = tuple(self.names[index] for index in np.flatnonzero(gaps == len(self)))
        fractions = tuple(
            column.name
            for index, column in enumerate(() if self.sparse else self.columns)
            if column.kind is Kind.NUMERIC and could_be_shares(self.values_of(index))
        )
        return replace(self, class_name=self.names[class_index], empty=empty, fractions=fractions)

    def values_of(self, index: int) -> Floats:
        if isinstance(values := self.values, np.ndarray):
            return values[:, index]
        span, whole = slice(*values.indptr[index : index + 2]), np.zeros(len(self))
        whole[values.indices[span]] = values.data[span]
        return whole

    def place(self, row: int, index: int | None = None) -> str:
        """Where a row or a cell is, as a message begins."""
        where = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        cell = "" if index is None else f", column {quoted(self.columns[index].name)}"
        return f"{self.source}, {where}{cell}"

    def select(self, indices: Sequence[int]) -> "Table":
        """The table with only these columns, in this order."""
        if list(indices) == list(range(len(self.columns))):
            return self
        columns = tuple(self.columns[index] for index in indices)
        values = (
            self.values[:, indices] if is_compressed(self.values) else self.values.take(indices, 1)
        )
        return replace(self, columns=columns, values=values)

    def take(self, rows: Ints) -> "Table":
        """The table with only these rows, in this order."""
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, values=self.values[rows], weights=self.weights[rows], lines=lines)

    def frame(self) -> Any:
        """The table as a DataFrame of numbers, categories and strings."""
        import pandas as pd

        def series(index: int) -> Any:
            kind, values = self.columns[index].kind, self.values_of(index)
            if kind is Kind.NUMERIC:
                return values
            codes = np.nan_to_num(values, nan=-1).astype(int)
            labels = pd.Categorical.from_codes(codes, pd.Index(self.columns[index].labels))
            return labels if kind is Kind.NOMINAL else np.asarray(labels, object)

        return pd.DataFrame({name: series(index) for index, name in enumerate(self.names)})

    def with_last(self, added: Column, values: Floats) -> "Table":
        return replace(self, columns=(*self.columns, added), values=appended(self.values, values))


def could_be_shares(values: Floats) -> bool:
    """Whether they lie within 200% of 0. Numbers that count percentage points seldom do."""
    return not (abs(values) > 2).any()


def is_compressed(values: Values) -> bool:
    return not isinstance(values, np.ndarray)


def compressed(parts: Any, shape: tuple[int, int] | None = None) -> Values:
    """From a matrix, or from the values, column numbers and row starts of one. No zero is kept."""
    from scipy.sparse import csr_array

    made = csr_array(parts, shape=shape, dtype=np.float64).tocsc()
    made.sum_duplicates()
    made.eliminate_zeros()
    return made


def appended(values: Values, last: Floats) -> Values:
    if isinstance(values, np.ndarray):
        return np.column_stack([values, last])
    from scipy.sparse import hstack

    return hstack([values, compressed(last[:, None])], format="csc")


def stacked(parts: Sequence[Values]) -> Values:
    """The rows of one part after another."""
    if len(parts) == 1:
        return parts[0]
    if not is_compressed(parts[0]):
        return np.concatenate(parts)
    from scipy.sparse import vstack

    return vstack(parts, format="csc")


def replaced(values: Values, columns: Iterable[tuple[int, Floats]]) -> Values:
    """A copy with other columns at these places. They are taken one at a time."""
    if isinstance(values, np.ndarray):
        changed = values.copy()
        for index, cells in columns:
            changed[:, index] = cells
        return changed
    from scipy.sparse import hstack

    parts, order = [values], np.arange(values.shape[1])
    for index, cells in columns:
        order[index] = len(order) + len(parts) - 1
        parts.append(compressed(cells[:, None]))
    return hstack(parts, format="csc")[:, order]


def marked(values: Values, test: Callable[[Floats], Bools]) -> tuple[Ints, Ints]:
    """The rows and columns of the cells that pass a test which 0 fails, row after row."""
    if isinstance(values, np.ndarray):
        rows, columns = np.nonzero(test(values))
        return rows, columns
    places = np.flatnonzero(test(values.data))
    rows, columns = values.indices[places], values.indptr.searchsorted(places, "right") - 1
    order = np.lexsort([columns, rows])
    return rows[order], columns[order]


def stored_in_columns(values: Values) -> Ints:
    """How many values each column stores. Any others are 0."""
    if isinstance(values, np.ndarray):
        return np.full(values.shape[1], len(values))
    return np.asarray(np.diff(values.indptr))


def dense(values: Values) -> Floats:
    return values if isinstance(values, np.ndarray) else np.asarray(values.toarray())
