"""What a manifest says of a data set."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Ints
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data import limits
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind
from weka_gudel.data.values import marked
from weka_gudel.spec.manifest import DatasetEntry
from weka_gudel.store.manifest_file import read_manifest
from weka_gudel.store.names import MANIFEST

# A file with more gaps between its rows than this would swell the manifest.
_MOST_JUMPS = 1000


def entry_of(dataset: Dataset, options: dict[str, Any]) -> DatasetEntry:
    """`options` are the data set's own, as JSON holds them."""
    labels, groups = dataset.labels(dataset.table), dataset.groups
    counts = []
    if dataset.classes:
        counts = np.bincount(labels[is_labelled(labels)], minlength=len(dataset.classes)).tolist()
    folds = groups if groups and groups.are_folds else None
    table = dataset.table
    kinds = [own.kind for index, own in enumerate(table.columns) if index != dataset.class_index]
    gaps = int((marked(table.values, np.isnan)[1] != dataset.class_index).sum())
    return DatasetEntry(
        name=dataset.name,
        source=dataset.table.source,
        test_source=None if dataset.test is None else dataset.test.source,
        sha256=dataset.digest,
        rows=len(dataset.table),
        classes=list(dataset.classes),
        counts=counts,
        group=groups.column if groups and not folds else None,
        fold_column=folds.column if folds else None,
        folds=folds.size if folds else None,
        options=options,
        lines=_jumps(dataset.test_table.lines),
        numeric_columns=kinds.count(Kind.NUMERIC),
        other_columns=len(kinds) - kinds.count(Kind.NUMERIC),
        missing_share=gaps / max(1, len(table) * len(kinds)),
    )


def as_stored(entry: DatasetEntry, dataset: Dataset, folder: Path | None) -> DatasetEntry:
    """A folder from format 1 knows sparse data by another hash, and keeps it."""
    is_sparse = dataset.table.sparse or dataset.test_table.sparse
    if not is_sparse or folder is None or not (folder / MANIFEST).is_file():
        return entry
    known = read_manifest(folder / MANIFEST).datasets.get(entry.name, entry).sha256
    could_be_read = len(dataset.table) * len(dataset.table.columns) <= limits.CELLS
    if known != entry.sha256 and could_be_read and known == dataset.hashed(with_zeros=True):
        return replace(entry, sha256=known)
    return entry


def with_notices(entry: DatasetEntry, notices: list[str]) -> DatasetEntry:
    """They name the data set and not its files, whose paths a published folder may not show."""
    for path, name in ((entry.test_source, f"{entry.name}'s test set"), (entry.source, entry.name)):
        notices = [notice.replace(path, name) for notice in notices] if path else notices
    return replace(entry, notices=notices)


def _jumps(lines: Ints | None) -> list[list[int]]:
    if lines is None:
        return []
    rows = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
    return np.column_stack([rows, lines[rows]]).tolist() if len(rows) <= _MOST_JUMPS else []
