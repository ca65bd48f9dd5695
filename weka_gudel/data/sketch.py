"""A few hashes by which a model knows its training rows again, without holding any."""

import numpy as np

from weka_gudel.core.arrays import Ints, ratio
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind, Table

_KEPT = 200
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def sketch_of(dataset: Dataset) -> list[int]:
    """The smallest of the rows' hashes."""
    return [int(value) for value in np.unique(_hashes(dataset.table))[:_KEPT]]


def share_seen(dataset: Dataset, sketch: list[int]) -> float:
    """About what share of the rows are among those of the sketch. NaN if it cannot tell."""
    hashes = _hashes(dataset.table)
    sampled = hashes[hashes <= sketch[-1]] if len(sketch) == _KEPT else hashes
    return float(ratio(np.isin(sampled, sketch).sum(), len(sampled)))


def _hashes(table: Table) -> Ints:
    """Texts are left out, since each file numbers its own."""
    hashes = np.zeros(len(table), np.uint64)
    for index, column in enumerate(table.columns):
        if column.kind is not Kind.TEXT:
            values = np.nan_to_num(table.values_of(index), nan=np.inf) + 0.0
            bits = values.view(np.uint64)
            hashes = (hashes ^ bits ^ bits >> np.uint64(32)) * _MIXER
            hashes ^= hashes >> np.uint64(29)
    return (hashes >> np.uint64(24)).astype(np.int64)
