"""Take out the labels that only one row has. They teach nothing, and may name a person."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import recoded
from weka_gudel.data.table import Kind, Table, replaced
from weka_gudel.errors import InputError

# A label with more rows than this has at least two in any training fold, all but surely.
_RARE = 30


def has_rare_labels(dataset: Dataset) -> bool:
    """Whether `without_lone_labels` could change some training fold."""
    every_row = np.arange(len(dataset.table))
    return any((counts < _RARE).any() for _, counts in _label_counts(dataset, every_row))


def _label_counts(dataset: Dataset, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """The place of each column that may lose labels, with the number of rows of each label."""
    table = dataset.table
    for index, column in enumerate(table.columns):
        is_declared = table.has_arff_header and column.name not in table.undeclared
        if column.kind is Kind.NOMINAL and index != dataset.class_index and not is_declared:
            codes = table.values_of(index)[rows]
            yield index, np.bincount(codes[~np.isnan(codes)].astype(int), None, len(column.labels))


def without_lone_labels(dataset: Dataset, training: Ints) -> Dataset:
    """Make missing each label that fewer than two of the `training` rows have.

    A column with no label left goes. The class stays whole, as does a header that ARFF declared.
    """
    table = dataset.table
    shared = {index: n > 1 for index, n in _label_counts(dataset, training) if (n < 2).any()}
    if not shared:
        return dataset
    columns = list(table.columns)
    for index, is_kept in shared.items():
        labels = tuple(compress(columns[index].labels, is_kept))
        columns[index] = replace(columns[index], labels=labels)
    used = [index for index in range(len(columns)) if index not in shared or shared[index].any()]
    unused = tuple(table.names[index] for index in shared if index not in used)
    if len(used) < 2:
        raise InputError(
            f"{table.source}: no two rows share a label anywhere, so there is nothing to learn."
        )

    def thinned(rows: Table) -> Table:
        def changed() -> Iterator[tuple[int, Floats]]:
            for index, is_kept in shared.items():
                codes = np.where(is_kept, is_kept.cumsum() - 1, np.nan)
                yield index, recoded(rows.values_of(index), codes)

        values = replaced(rows.values, changed())
        return replace(rows, columns=tuple(columns), values=values, unused=unused).select(used)

    test = None if dataset.test is None else thinned(dataset.test)
    return replace(
        dataset, table=thinned(table), class_index=used.index(dataset.class_index), test=test
    )
