"""A table's values, (rows, columns): an array, or for sparse data SciPy's compressed columns."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints

Values = Floats | Any


def is_compressed(values: Values) -> bool:
    return not isinstance(values, np.ndarray)


def compressed(parts: Any, shape: tuple[int, int] | None = None) -> Values:
    """From a matrix, or from the values, column numbers and row starts of one. No zero is kept."""
    from scipy.sparse import csr_array

    made = csr_array(parts, shape=shape, dtype=np.float64).tocsc()
    made.sum_duplicates()
    made.eliminate_zeros()
    return made


def column(values: Values, index: int) -> Floats:
    if isinstance(values, np.ndarray):
        return values[:, index]
    span, whole = slice(*values.indptr[index : index + 2]), np.zeros(values.shape[0])
    whole[values.indices[span]] = values.data[span]
    return whole


def taken(values: Values, indices: Sequence[int]) -> Values:
    """These columns, in this order."""
    return values.take(indices, axis=1) if isinstance(values, np.ndarray) else values[:, indices]


def appended(values: Values, last: Floats) -> Values:
    if isinstance(values, np.ndarray):
        return np.column_stack([values, last])
    from scipy.sparse import hstack

    return hstack([values, compressed(last[:, None])], format="csc")


def replaced(values: Values, columns: Iterable[tuple[int, Floats]]) -> Values:
    """A copy with other columns at these places. They are taken one at a time."""
    if isinstance(values, np.ndarray):
        changed = values.copy()
        for index, own in columns:
            changed[:, index] = own
        return changed
    from scipy.sparse import hstack

    parts, order = [values], np.arange(values.shape[1])
    for index, own in columns:
        order[index] = len(order) + len(parts) - 1
        parts.append(compressed(own[:, None]))
    return hstack(parts, format="csc")[:, order]


def marked(values: Values, test: Callable[[Floats], Bools]) -> tuple[Ints, Ints]:
    """The rows and columns of the cells that pass a test which 0 fails, row after row."""
    if isinstance(values, np.ndarray):
        rows, columns = np.nonzero(test(values))
        return rows, columns
    places = np.flatnonzero(test(values.data))
    rows, columns = values.indices[places], values.indptr.searchsorted(places, "right") - 1
    order = np.lexsort([columns, rows])
    return rows[order], columns[order]


def stored_in_columns(values: Values) -> Ints:
    """How many values each column stores. Any others are 0."""
    if isinstance(values, np.ndarray):
        return np.full(values.shape[1], len(values))
    return np.asarray(np.diff(values.indptr))


def dense(values: Values) -> Floats:
    return values if isinstance(values, np.ndarray) else np.asarray(values.toarray())
