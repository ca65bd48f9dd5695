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

from weka_gudel.core.arrays import UNLABELLED, Ints
from weka_gudel.data import limits
from weka_gudel.data.table import Table, dense, is_compressed


class Groups(NamedTuple):
    """Each row's group, numbered from 0. If they `are_folds`, each is tested in turn.

    If they `are_times`, a group is the rows of one time, and the earliest has the number 0.
    """

    column: str
    numbers: Ints
    are_folds: bool
    are_times: bool = False

    @property
    def size(self) -> int:
        return int(self.numbers.max()) + 1


@dataclass(frozen=True, eq=False)
class Dataset:
    """`test`, if there is one, has the columns and labels of `table`, in the same order."""

    name: str
    table: Table
    class_index: int
    test: Table | None = None
    groups: Groups | None = None

    @property
    def classes(self) -> tuple[str, ...]:
        return self.table.columns[self.class_index].labels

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

    def features(self, table: Table, rows: Ints) -> Table:
        """These rows of one of its tables, without the class, and with their zeros."""
        limits.check_shape(len(rows), len(table.columns), table.source)
        others = [index for index in range(len(table.columns)) if index != self.class_index]
        part = table.take(rows).select(others)
        return replace(part, values=dense(part.values))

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
        if self.groups is not None:
            kind = self.groups.are_folds + 2 * self.groups.are_times
            digest.update(np.append(self.groups.numbers, kind).astype("<i8").data)
        return digest.hexdigest()


def rarest(class_sizes: Sequence[int]) -> int:
    """The index of the smallest class that occurs, and among equals the last."""
    occurring = [index for index, size in enumerate(class_sizes) if size]
    return min(reversed(occurring), key=class_sizes.__getitem__)


def _stored(matrix: Any) -> tuple[NDArray[Any], ...]:
    ordered = matrix.sorted_indices()
    return ordered.indptr, ordered.indices, ordered.data
