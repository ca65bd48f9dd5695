"""The one table through which all data passes on its way to Weka."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.values import Values, appended, column, taken
from weka_gudel.errors import quoted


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
        data is held compressed, so use the functions of `data.values`
    weights : (rows,)
    lines : (rows,), each row's line in its file; None if there is no file
    sparse : whether the rows were sparse, on which some of Weka's seeds depend
    class_name : the class column, if the source itself names one; or several, with commas
    decimal : the decimal mark, if the source was CSV and settled it
    undeclared : the columns whose labels nobody declared, and so stand as they first appear
    dates : the columns that ARFF declared as dates, each with its pattern
    missing : in a model's header, the values that meant missing when it was trained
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

    def __len__(self) -> int:
        return int(self.values.shape[0])

    @cached_property
    def names(self) -> list[str]:
        return [own.name for own in self.columns]

    @property
    def class_index(self) -> int:
        """In a model's header."""
        return self.names.index(str(self.class_name))

    @property
    def classes(self) -> tuple[str, ...]:
        """In a model's header."""
        return self.columns[self.class_index].labels

    def values_of(self, index: int) -> Floats:
        return column(self.values, index)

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
        return replace(self, columns=columns, values=taken(self.values, indices))

    def take(self, rows: Ints) -> "Table":
        """The table with only these rows, in this order."""
        lines = None if self.lines is None else self.lines[rows]
        return replace(self, values=self.values[rows], weights=self.weights[rows], lines=lines)

    def frame(self) -> Any:
        """As a DataFrame of numbers, categories and strings."""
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
