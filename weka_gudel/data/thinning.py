"""The data as the default pool gets it: with its texts and times, and thinned.

Identifiers and labels that only one row has teach nothing, and may name a person.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.prepare import are_phrases, reads_text, recoded
from weka_gudel.data.table import Column, Kind, Table, is_compressed, replaced, stored_in_columns
from weka_gudel.errors import InputError

# A label with more rows than this has at least two in any training fold, all but surely.
_RARE = 30
_ROWS_A_TEXT = 5
_FEWEST_COLUMNS, _MOST_SPARSE_CELLS = 500, 3_000_000


def can_be_thinned(dataset: Dataset) -> bool:
    """Whether `thinned` could change some training fold."""
    every_row = np.arange(len(dataset.table))
    has_rare = any((counts < _RARE).any() for _, counts in _label_counts(dataset, every_row))
    has_text = any(column.kind is Kind.TEXT for column in dataset.table.columns)
    is_changed = _with_named_dates(_without_rare_columns(dataset, every_row)) is not dataset
    return bool(dataset.identifiers) or has_rare or has_text or is_changed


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
    dataset = without_identifiers(dataset.with_test_texts or dataset)
    dataset = with_texts(_with_named_dates(dataset), training)
    return _without_lone_labels(_without_rare_columns(dataset, training), training)


def for_learner(dataset: Dataset, command: str) -> Dataset:
    """The thinned data with its texts made missing, unless this command line reads text."""
    names = tuple(column.name for column in dataset.table.columns if column.kind is Kind.TEXT)
    return (
        dataset
        if reads_text([command])
        else without_identifiers(replace(dataset, identifiers=names))
    )


def _with_named_dates(dataset: Dataset) -> Dataset:
    """A named column of times is no feature. But if it holds dates, the pool gets it back."""
    table, times = dataset.table, dataset.times
    if not times or times.column in table.names or times.column not in dict(table.dates):
        return dataset
    table = table.with_last(Column(times.column, Kind.NUMERIC), times.values)
    order = [table.names.index(name) for name in table.names_as_read if name in table.names]
    return replace(dataset, table=table.select(order), class_index=order.index(dataset.class_index))


def with_texts(dataset: Dataset, training: Ints) -> Dataset:
    """Take as text each column of phrases that seldom repeat."""
    columns = list(dataset.table.columns)
    for index, counts in _label_counts(dataset, training):
        labels = list(compress(columns[index].labels, counts))
        if are_phrases(labels, len(training)) and len(labels) * _ROWS_A_TEXT > counts.sum():
            columns[index] = replace(columns[index], kind=Kind.TEXT)
    if tuple(columns) == dataset.table.columns:
        return dataset
    test = None if dataset.test is None else replace(dataset.test, columns=tuple(columns))
    return replace(dataset, table=replace(dataset.table, columns=tuple(columns)), test=test)


def _without_rare_columns(dataset: Dataset, training: Ints) -> Dataset:
    """Our learners hold every zero too. So of wide sparse data they get the commonest columns."""
    table, most = dataset.table, max(_FEWEST_COLUMNS, _MOST_SPARSE_CELLS // len(dataset.table))
    if not is_compressed(table.values) or len(table.columns) <= most:
        return dataset
    counts = stored_in_columns(table.values[training])
    counts[dataset.class_index] = len(table) + 1
    order = (-counts).argsort(kind="stable")
    used, unused = sorted(order[:most].tolist()), (table.names[index] for index in order[most:])
    test = None if dataset.test is None else dataset.test.select(used)
    table = replace(table.select(used), unused=(*table.unused, *unused))
    return replace(dataset, table=table, test=test, class_index=used.index(dataset.class_index))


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
