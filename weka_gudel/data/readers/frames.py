"""A DataFrame or a matrix as a table. Types are taken at their word, and an index is left out."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data import limits
from weka_gudel.data.faults import ColumnError, ColumnFaults
from weka_gudel.data.notation import ALWAYS_MISSING, NOTATIONS, may_mean_missing, milliseconds
from weka_gudel.data.reading import Reading, check_unique
from weka_gudel.data.table import Column, Kind, Table, compressed
from weka_gudel.errors import InputError, listed, log, quoted

if TYPE_CHECKING:
    import pandas as pd


_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_TIMES = ("datetime", "datetime64", "date")


def is_frame(value: object) -> bool:
    """Of pandas or of Polars."""
    libraries = filter(None, map(sys.modules.get, ("pandas", "polars")))
    return any(isinstance(value, library.DataFrame) for library in libraries)


def as_pandas(value: Any) -> Any:
    """For Polars' frame or series, whose own to_pandas needs PyArrow. Anything else stays."""
    if not type(value).__module__.startswith("polars."):
        return value
    import pandas as pd

    if is_frame(value):
        limits.check_shape(value.height, value.width, "the frame")
        return pd.DataFrame({series.name: as_pandas(series) for series in value})
    series = pd.Series(value.to_numpy(), name=value.name)
    if value.dtype == sys.modules["polars"].Enum:
        return series.astype(pd.CategoricalDtype(list(value.dtype.categories)))
    return series


def read_frame(frame: "pd.DataFrame", source: str, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    import pandas as pd

    limits.check_shape(*frame.shape, source)
    names = [str(name) for name in frame.columns]
    check_unique(names, source)
    kinds = reading.kinds(names, source)
    columns, values = [], np.full(frame.shape, np.nan)
    faults, undeclared, dates = ColumnFaults(can_ignore=reading.like is None), set(), []
    # Plain numbers are taken at once, since a Series for each costs more than a prediction.
    is_plain = [
        dtype in (np.float64, np.int64) and kinds.get(index, Kind.NUMERIC) is Kind.NUMERIC
        for index, dtype in enumerate(frame.dtypes.tolist())
    ]
    values[:, is_plain] = (frame if all(is_plain) else frame.iloc[:, is_plain]).to_numpy(np.float64)
    for index, name in enumerate(names):
        column = Column(name, Kind.NUMERIC)
        if kinds.get(index, True) is not None and not is_plain[index]:
            series = frame.iloc[:, index]
            kind, is_declared = kinds.get(index), isinstance(series.dtype, pd.CategoricalDtype)
            if is_untyped := series.dtype.kind == "O" and not is_declared:
                where = f"{source}, column {quoted(name)}"
                series = _without_markers(series, reading, where, is_open=kind is None)
            holds = pd.api.types.infer_dtype(series.dropna() if is_untyped else series.array)
            with faults.minding(name):
                column, values[:, index] = _converted(series, holds, name, source, kind)
            if holds in _TIMES:
                dates.append((name, ""))
            if column.labels and not is_declared:
                undeclared.add(name)
        columns.append(column)
    faults.refuse()
    weights = np.ones(len(frame))
    kept = {
        name: frame.iloc[:, place].astype("string").fillna("").tolist()
        for name, place in reading.kept(names, source).items()
    }
    return Table(
        source,
        tuple(columns),
        values,
        weights,
        undeclared=frozenset(undeclared),
        dates=tuple(dates),
        kept=kept,
    )


def _without_markers(series: Any, reading: Reading, where: str, is_open: bool) -> Any:
    """pandas leaves a file's ? in place, and then holds that column's numbers as text; and dates.

    The column's kind `is_open` if nothing has settled it.
    """
    import pandas as pd

    texts = series.astype(object).map(str, na_action="ignore")
    absent = ALWAYS_MISSING.union(reading.missing)
    marked = texts.isin([text for text in texts.dropna().unique() if {text, text.strip()} & absent])
    if unasked := set(texts[marked]) - set(reading.missing):
        log.warning("%s: read %s as missing.", where, listed(sorted(unasked)))
    distinct = texts[~marked].dropna().unique()
    if is_open and marked.any() and all(map(NOTATIONS["."].fits, distinct)):
        return texts.mask(marked).map(NOTATIONS["."].value, na_action="ignore").astype(float)
    if is_open and len(distinct) and all(milliseconds(t.strip()) is not None for t in distinct):
        moments = texts.map({text: milliseconds(text.strip()) for text in distinct})
        return pd.to_datetime(moments.astype(float), unit="ms")
    doubtful = [text for text in distinct if may_mean_missing(text)]
    if doubtful and reading.like is None:
        log.warning("%s: kept %s as a label (--missing overrides).", where, listed(doubtful))
    return series.mask(marked)


def _converted(
    series: Any, holds: str, name: str, source: str, kind: Kind | None
) -> tuple[Column, Floats]:
    """`kind` is set if the user or the training data settled it; the caller sees to that."""
    import pandas as pd

    where = f"{source}, column {quoted(name)}"
    # As floats, ids of 64 bits would lose their last digits.
    if holds in _NUMBERS and not (holds == "integer" and kind in (Kind.NOMINAL, Kind.TEXT)):
        return Column(name, Kind.NUMERIC), series.to_numpy(np.float64, na_value=np.nan)
    if holds in _TIMES:
        series = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
    if holds in (*_TIMES, "timedelta", "timedelta64"):
        log.warning("%s: read its times as numbers (milliseconds).", where)
        spans = pd.to_timedelta(series) / pd.Timedelta(milliseconds=1)
        return Column(name, Kind.NUMERIC), spans.to_numpy(np.float64, na_value=np.nan)
    if holds == "categorical":
        codes, labels = series.array.codes, series.array.categories.tolist()
    elif holds in ("string", "boolean", "time") or kind is not None:
        codes, labels = pd.factorize(series.astype(object).map(str, na_action="ignore"))
    else:
        raise _mixed(series, name, source)
    if kind is not Kind.TEXT:
        limits.check(len(labels), limits.LABELS, "labels", where, limits.NOT_LABELS)
    texts = tuple(map(str, labels))
    if len(set(texts)) < len(texts):
        raise InputError(f"{where}: two of its categories read alike as text. Rename one.")
    return Column(name, Kind.NOMINAL, texts), np.where(codes < 0, np.nan, codes)


def _mixed(series: Any, name: str, source: str) -> ColumnError:
    """Point at the first cell of the column's rarest type."""
    present = series.reset_index(drop=True).dropna()
    types = present.map(lambda cell: type(cell).__name__)
    row = types.index[types == types.value_counts().index[-1]][0]
    return ColumnError(
        f"{source}, row {row + 1}, column {quoted(name)}: {quoted(present[row])} is of type "
        f"{types[row]}, but a column must hold all numbers, all labels or all dates. Correct it, "
        "list it in --missing, or take the column as labels with --nominal."
    )


def read_matrix(matrix: Any, source: str) -> Table:
    """One of SciPy's sparse matrices. Its columns are named as a DataFrame's would be."""
    rows, width = matrix.shape
    limits.check_sparse(matrix.nnz, width, source)
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"{source}: a sparse matrix must hold real numbers, not {matrix.dtype}.")
    columns = tuple(Column(str(index), Kind.NUMERIC) for index in range(width))
    return Table(source, columns, compressed(matrix.copy()), np.ones(rows), sparse=True)


def read_pair(
    features: Any, targets: Any, source: str, reading: Reading, as_numbers: bool
) -> Table:
    """(X, y), with y as the last column. Its classes are sorted, as scikit-learn sorts them."""
    import pandas as pd

    features, targets = as_pandas(features), as_pandas(targets)
    if len(shape := np.shape(features)) != 2 or shape[0] != len(targets):
        raise InputError(
            f"{source}: X must be a table with a row for each of the {len(targets)} values of y; "
            f"its shape is {shape}."
        )
    target = pd.DataFrame(targets).iloc[:, 0].reset_index(drop=True)
    if not as_numbers and target.dtype.kind != "f":
        target = target.astype("category")
    if hasattr(features, "tocsr"):
        table = read_matrix(features, source)
        name = unused_name(target.name, table.names)
        last = read_frame(target.to_frame(name), source, Reading(missing=reading.missing))
        table = table.with_last(last.columns[0], last.values_of(0))
    else:
        frame = pd.DataFrame(features).reset_index(drop=True).infer_objects()
        name = unused_name(target.name, [str(label) for label in frame.columns])
        table = read_frame(pd.concat([frame, target.rename(name)], axis="columns"), source, reading)
    return replace(table, class_name=name)


def unused_name(wanted: object, taken: Sequence[str]) -> str:
    """For the class column."""
    name = str(wanted or "class")
    while name in taken:
        name += "_"
    return name
