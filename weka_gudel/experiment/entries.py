"""What a manifest says of a data set."""

from typing import Any

import numpy as np

from weka_gudel.core.arrays import Ints
from weka_gudel.core.predictions import is_labelled
from weka_gudel.data.dataset import Dataset
from weka_gudel.store.manifest import DatasetEntry

# A file with more gaps between its rows than this would swell the manifest.
_MOST_JUMPS = 1000


def entry_of(dataset: Dataset, options: dict[str, Any]) -> DatasetEntry:
    """`options` are the data set's own, as JSON holds them."""
    labels, groups = dataset.labels(dataset.table), dataset.groups
    counts = []
    if dataset.classes:
        counts = np.bincount(labels[is_labelled(labels)], minlength=len(dataset.classes)).tolist()
    folds = groups if groups and groups.are_folds else None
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
    )


def _jumps(lines: Ints | None) -> list[list[int]]:
    if lines is None:
        return []
    rows = np.flatnonzero(np.diff(lines, prepend=-1) != 1)
    return np.column_stack([rows, lines[rows]]).tolist() if len(rows) <= _MOST_JUMPS else []
