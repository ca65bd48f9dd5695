"""Rows that are copies of each other, as after a join or after oversampling."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats, Ints, mixed_bits
from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.data.table import Table, is_compressed

COPIES = "copies"
# Equal rows are copies if chance would give less than this share of them.
_BY_CHANCE = 0.01
# In some class, so many rows, and such a share, must be copies beyond the first.
_LEAST_SURPLUS, _LEAST_SHARE = 30, 0.4
# In each class that has so many repeated patterns, this share of them must have one target.
_ENOUGH_PATTERNS, _LEAST_PURE = 10, 0.6
_NEARLY_ALL = 0.9


def copies_in(dataset: Dataset) -> Groups | None:
    """Each set of copies as a group, and each other row as its own; None if there are few."""
    table, labels = dataset.table, dataset.labels(dataset.table)
    used = _used(dataset)
    _, firsts, rows, sizes = np.unique(_hashes(table, used), True, True, True)
    if len(table) - len(sizes) < _LEAST_SURPLUS:
        return None
    expected = np.log(len(table)) + _log_chances(table, used)[firsts]
    are_copies = (sizes > 1) & (expected < np.log(_BY_CHANCE * sizes))
    patterns = _hashes(table, [index for index in used if index != dataset.class_index])
    _, pattern, repeats = np.unique(patterns, return_inverse=True, return_counts=True)
    is_repeated, is_pure = repeats[pattern[firsts]] > 1, repeats[pattern[firsts]] == sizes
    strata = labels[firsts] if dataset.classes else np.zeros(len(firsts))
    is_past_the_line = False
    for of_class in (strata == label for label in np.unique(strata[strata >= 0])):
        surplus = (sizes - 1)[of_class & are_copies].sum()
        is_past = surplus >= max(_LEAST_SURPLUS, _LEAST_SHARE * sizes[of_class].sum())
        # Sales of one product repeat too. But their target varies, and that of copies never does.
        repeated = len(np.unique(pattern[firsts[of_class & is_repeated]]))
        is_natural = (of_class & is_repeated & is_pure).sum() < _LEAST_PURE * repeated
        if is_natural and (is_past or repeated >= _ENOUGH_PATTERNS):
            return None
        is_past_the_line |= is_past
    if not is_past_the_line:
        return None
    return Groups.of(COPIES, np.where(are_copies[rows], firsts[rows], np.arange(len(table))))


def distinct_rows(dataset: Dataset, copies: Groups | None) -> Ints:
    """One row of each set of copies. Without those, a few rows may still stand twice."""
    if copies:
        return np.unique(copies.numbers, return_index=True)[1]
    _, firsts = np.unique(_hashes(dataset.table, _used(dataset)), return_index=True)
    rows = len(dataset.table)
    return firsts if len(firsts) >= _NEARLY_ALL * rows else np.arange(rows)


def _used(dataset: Dataset) -> list[int]:
    return [n for n, name in enumerate(dataset.table.names) if name not in dataset.identifiers]


def _log_chances(table: Table, columns: list[int]) -> Floats:
    """For each row, the logarithm of its chance if these columns were independent."""
    if not is_compressed(table.values):
        return np.asarray(sum(_log_shares(table.values_of(index)) for index in columns))
    matrix: Any = table.values[:, columns]
    (matrix := matrix.tocoo()).eliminate_zeros()
    # Start from a row of zeros, and correct it at each stored cell. The clip avoids log(0).
    filled = np.bincount(matrix.col, minlength=len(columns)).clip(0, len(table) - 1)
    zeros = np.log1p(-filled / len(table))
    cells = _log_shares(mixed_bits(matrix.data) + matrix.col.astype(np.uint64))
    cells += np.log(matrix.nnz / len(table)) - zeros[matrix.col]
    return np.asarray(np.bincount(matrix.row, cells, len(table)) + zeros.sum())


def _log_shares(values: NDArray[Any]) -> Floats:
    """For each row, the logarithm of the share of all rows that have its value."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(np.log(counts / len(values))[places])


def _hashes(table: Table, columns: list[int]) -> NDArray[np.uint64]:
    """A number for each row, which is the same where the rows agree in these columns."""
    factors = np.random.PCG64(1).random_raw(len(table.columns)) | np.uint64(1)
    if is_compressed(table.values):
        matrix: Any = table.values[:, columns]
        matrix.data = mixed_bits(matrix.data)
        return np.asarray(matrix @ factors[columns])
    return np.asarray(sum(mixed_bits(table.values_of(index)) * factors[index] for index in columns))
