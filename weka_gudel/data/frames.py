"""A pandas DataFrame as a table. Its types are taken at their word, and its index is left out."""

import logging
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data import limits
from weka_gudel.data.notation import ALWAYS_MISSING, LIKELY_MISSING, NOTATIONS
from weka_gudel.data.reading import Reading, check_unique
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, quoted

if TYPE_CHECKING:
    import pandas as pd

_log = logging.getLogger(__name__)

_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")
_TIMES = ("datetime", "datetime64", "date")


def read_frame(frame: "pd.DataFrame", source: str, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    limits.check_shape(*frame.shape, source)
    names = [str(name) for name in frame.columns]
    check_unique(names, source)
    kinds = reading.kinds(names, source)
    columns, values = [], np.full(frame.shape, np.nan)
    for index, name in enumerate(names):
        column = Column(name, Kind.NUMERIC)
        if (kind := kinds.get(index, Kind.NUMERIC)) is not None:
            series = frame.iloc[:, index]
            if series.dtype.kind == "O" and series.dtype != "category":
                series = _without_markers(series, reading, f"{source}, column {quoted(name)}")
            column, values[:, index] = _converted(series, name, source, kind is not Kind.NUMERIC)
        columns.append(column)
    return Table(source, tuple(columns), values, np.ones(len(frame)))


def _without_markers(series: Any, reading: Reading, where: str) -> Any:
    """pandas leaves a file's ? in place, and then holds that column's numbers as text."""
    texts = series.map(str, na_action="ignore")
    marked = texts.isin(ALWAYS_MISSING.union(reading.missing))
    if unasked := set(texts[marked]) - set(reading.missing):
        _log.warning("%s: read %s as missing.", where, listed(sorted(unasked)))
    distinct = texts[~marked].dropna().unique()
    if doubtful := [text for text in distinct if text.lower() in LIKELY_MISSING]:
        _log.warning("%s: kept %s as a label (--missing overrides).", where, listed(doubtful))
    if marked.any() and all(map(NOTATIONS["."].fits, distinct)):
        return texts.mask(marked).map(NOTATIONS["."].value, na_action="ignore").astype(float)
    return series.mask(marked)


def _converted(series: Any, name: str, source: str, as_labels: bool) -> tuple[Column, Floats]:
    import pandas as pd

    where = f"{source}, column {quoted(name)}"
    holds = pd.api.types.infer_dtype(series.dropna())
    if holds in _NUMBERS:
        return Column(name, Kind.NUMERIC), series.to_numpy(np.float64, na_value=np.nan)
    if holds in _TIMES:
        series = pd.to_datetime(series, utc=True) - pd.Timestamp(0, tz="UTC")
    if holds in (*_TIMES, "timedelta", "timedelta64"):
        _log.warning("%s: read its times as numbers (milliseconds).", where)
        milliseconds = pd.to_timedelta(series) / pd.Timedelta(milliseconds=1)
        return Column(name, Kind.NUMERIC), milliseconds.to_numpy(np.float64, na_value=np.nan)
    if holds == "categorical":
        codes, labels = series.cat.codes.to_numpy(), series.cat.categories
    elif holds in ("string", "boolean") or as_labels:
        codes, labels = pd.factorize(series.map(str, na_action="ignore"))
    else:
        raise _mixed(series, name, source)
    limits.check(
        len(labels), limits.LABELS, "labels", where, " Leave the column out with --ignore."
    )
    texts = tuple(map(str, labels))
    if len(set(texts)) < len(texts):
        raise InputError(f"{where}: two of its categories read alike as text. Rename one.")
    return Column(name, Kind.NOMINAL, texts), np.where(codes < 0, np.nan, codes)


def _mixed(series: Any, name: str, source: str) -> InputError:
    """Point at the first cell of the column's rarest type."""
    present = series.reset_index(drop=True).dropna()
    types = present.map(lambda cell: type(cell).__name__)
    row = types.index[types == types.value_counts().index[-1]][0]
    return InputError(
        f"{source}, row {row + 1}, column {quoted(name)}: {quoted(present[row])} is of type "
        f"{types[row]}, but a column must hold all numbers, all labels or all dates. Correct it, "
        "list it in --missing, or take the column as labels with --nominal."
    )
