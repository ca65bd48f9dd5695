"""A checked table with its class chosen."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import UNLABELLED, Bools, Floats, Ints
from weka_gudel.data import limits
from weka_gudel.data.table import Table, dense, is_compressed

# A rare class has at most this share of the commonest's rows, and is missed below this recall.
_RARE, _FEW_FOUND = 0.2, 0.5


class Groups(NamedTuple):
    """Each row's group, numbered from 0 with none left out. `column` is where they came from."""

    column: str
    numbers: Ints

    @classmethod
    def of(cls, column: str, values: NDArray[Any]) -> "Groups":
        """A group for each different value, in their order."""
        return cls(column, np.unique(values, return_inverse=True)[1].astype(np.int64))

    @property
    def size(self) -> int:
        return int(self.numbers.max()) + 1


class Times(NamedTuple):
    """Each row's time. They `are_named` if the user chose the column, which is then no feature."""

    column: str
    values: Floats
    are_named: bool = True


@dataclass(frozen=True, eq=False)
class Dataset:
    """`test`, if there is one, has the columns and labels of `table`, in the same order.

    Attributes
    ----------
    groups : rows that belong together: those that the user named, or else copies
    folds : the user's own folds
    subjects : columns that repeat as a patient's id does, though nobody named them; finest first
    identifiers : the columns of an ARFF file that the default pool passes over
    with_test_texts : the data for the default pool, if that reads text in a test file
    """

    name: str
    table: Table
    class_index: int
    test: Table | None = None
    groups: Groups | None = None
    folds: Groups | None = None
    times: Times | None = None
    subjects: tuple[Groups, ...] = ()
    identifiers: tuple[str, ...] = ()
    with_test_texts: "Dataset | None" = None

    @property
    def units(self) -> Ints:
        """Each row's unit, which folds, bootstraps and tests keep whole: its group, or itself."""
        return np.arange(len(self.table)) if self.groups is None else self.groups.numbers

    @cached_property
    def in_time(self) -> Ints:
        """Each row's place among the different times. A unit has the time of its first row."""
        assert self.times is not None
        firsts = np.full(len(self.table), np.inf)
        np.minimum.at(firsts, self.units, np.nan_to_num(self.times.values, nan=-np.inf))
        return Groups.of("", firsts[self.units]).numbers

    def parted(self, is_tested: Bools) -> "Dataset":
        """The data set that trains on the unmarked rows, and tests on the others."""
        training, test = np.flatnonzero(~is_tested), np.flatnonzero(is_tested)
        groups = self.groups and Groups.of(self.groups.column, self.units[training])
        tables = self.table.take(training), self.table.take(test)
        return replace(self, table=tables[0], test=tables[1], groups=groups)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.table.columns[self.class_index].labels

    @property
    def target(self) -> str:
        return self.table.names[self.class_index]

    @property
    def test_table(self) -> Table:
        """The table that test rows are taken from."""
        return self.table if self.test is None else self.test

    def labels(self, table: Table) -> NDArray[Any]:
        """Each row's class index, or −1 where it has none. For a numeric target, its values."""
        values = table.values_of(self.class_index)
        return np.nan_to_num(values, nan=UNLABELLED).astype(np.int64) if self.classes else values

    @property
    def class_sizes(self) -> list[int]:
        """The number of rows of each class. It is empty for a numeric target."""
        labels = self.labels(self.table)
        return [int((labels == index).sum()) for index in range(len(self.classes))]

    def features(self, table: Table, rows: Ints, with_zeros: bool = True) -> Table:
        """These rows of one of its tables, without the class. Sparse ones get their zeros."""
        others = [index for index in range(len(table.columns)) if index != self.class_index]
        part = table.take(rows).select(others)
        if with_zeros:
            limits.check_shape(len(rows), len(table.columns), table.source)
        return replace(part, values=dense(part.values)) if with_zeros else part

    @cached_property
    def digest(self) -> str:
        """A hash of all that Weka sees, and the groups; not of comments or the file's name."""
        return self.hashed(with_zeros=False)

    def hashed(self, with_zeros: bool) -> str:
        """Format 1 hashed the zeros of sparse data too."""
        columns = (
            (column.name, column.kind, column.labels, column.weight)
            for column in self.table.columns
        )
        header = [self.class_index, self.table.sparse, *columns]
        digest = hashlib.sha256(json.dumps(header).encode())
        for table in (self.table, *([] if self.test is None else [self.test])):
            parts = map(table.values_of, range(len(table.columns)))
            stored = (
                parts if with_zeros or not is_compressed(table.values) else _stored(table.values)
            )
            for part in chain(stored, [table.weights]):
                # Missing values have many bit patterns; no value is infinite.
                digest.update(np.where(np.isnan(part), np.inf, part).astype("<f8").data)
        cuts = (
            self.groups and self.units,
            self.folds and self.folds.numbers,
            self.times and Groups.of("", self.times.values).numbers,
        )
        for kind, numbers in enumerate(cuts):
            if numbers is not None:
                digest.update(np.append(numbers, kind).astype("<i8").data)
        return digest.hexdigest()


def rarest(class_sizes: Sequence[int]) -> int:
    """The index of the smallest class that occurs, and among equals the last."""
    occurring = [index for index, size in enumerate(class_sizes) if size]
    return min(reversed(occurring), key=class_sizes.__getitem__)


def missed_class(labels: Ints, predicted: Ints) -> tuple[int, float] | None:
    """The rarest class and its recall, if it is so rare that the error hides how few are found."""
    if labels.dtype.kind == "f" or not (sizes := np.bincount(labels[labels >= 0]).tolist()):
        return None
    recall = float((predicted[labels == (index := rarest(sizes))] == index).mean())
    return (index, recall) if sizes[index] <= _RARE * max(sizes) and recall < _FEW_FOUND else None


def _stored(matrix: Any) -> tuple[NDArray[Any], ...]:
    ordered = matrix.sorted_indices()
    return ordered.indptr, ordered.indices, ordered.data
