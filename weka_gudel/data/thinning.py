"""Thin the data for the default pool: identifiers, and labels that only one row has, go.

They teach nothing, and may name a person.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import recoded
from weka_gudel.data.table import Column, Kind, Table, replaced
from weka_gudel.errors import InputError

# A label with more rows than this has at least two in any training fold, all but surely.
_RARE = 30


def can_be_thinned(dataset: Dataset) -> bool:
    """Whether `thinned` could change some training fold."""
    every_row = np.arange(len(dataset.table))
    return bool(dataset.identifiers) or any(
        (counts < _RARE).any() for _, counts in _label_counts(dataset, every_row)
    )


def _label_counts(dataset: Dataset, rows: Ints) -> Iterator[tuple[int, Ints]]:
    """The place of each column that may lose labels, with the number of rows of each label."""
    table = dataset.table
    for index, column in enumerate(table.columns):
        is_declared = table.has_arff_header and column.name not in table.undeclared
        if column.kind is Kind.NOMINAL and index != dataset.class_index and not is_declared:
            codes = table.values_of(index)[rows]
            yield index, np.bincount(codes[~np.isnan(codes)].astype(int), None, len(column.labels))


def thinned(dataset: Dataset, training: Ints) -> Dataset:
    """The data as the default pool gets it, when it trains on these rows."""
    return _without_lone_labels(without_identifiers(dataset), training)


def without_identifiers(dataset: Dataset) -> Dataset:
    if not (names := dataset.identifiers):
        return dataset
    test = None if dataset.test is None else _blanked(dataset.test, names)
    return replace(dataset, table=_blanked(dataset.table, names), test=test, identifiers=())


def _blanked(table: Table, names: tuple[str, ...]) -> Table:
    """Keep these columns in their places, with no values. Few learners take strings."""
    columns = tuple(
        Column(c.name, Kind.NUMERIC) if c.name in names and c.kind is Kind.TEXT else c
        for c in table.columns
    )
    gaps = ((table.names.index(name), np.full(len(table), np.nan)) for name in names)
    values = replaced(table.values, gaps)
    return replace(table, columns=columns, values=values, unused=(*table.unused, *names))


def _without_lone_labels(dataset: Dataset, training: Ints) -> Dataset:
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
    unused = (*table.unused, *(table.names[index] for index in shared if index not in used))
    if len(used) < 2:
        raise InputError(
            f"{table.source}: no two rows share a label anywhere, so there is nothing to learn."
        )

    def without(rows: Table) -> Table:
        def changed() -> Iterator[tuple[int, Floats]]:
            for index, is_kept in shared.items():
                codes = np.where(is_kept, is_kept.cumsum() - 1, np.nan)
                yield index, recoded(rows.values_of(index), codes)

        values = replaced(rows.values, changed())
        return replace(rows, columns=tuple(columns), values=values, unused=unused).select(used)

    test = None if dataset.test is None else without(dataset.test)
    return replace(
        dataset, table=without(table), class_index=used.index(dataset.class_index), test=test
    )
