"""A DataFrame or a matrix as a table. Types are taken at their word, and an index is left out."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from weka_gudel.callers import Remedy, overrides
from weka_gudel.core.arrays import Floats
from weka_gudel.data import limits
from weka_gudel.data.dates import readings
from weka_gudel.data.faults import ColumnError, ColumnFaults
from weka_gudel.data.notation import MISSING_AMONG_NUMBERS, is_amount, may_mean_missing
from weka_gudel.data.readers.cells import (
    AS_LABELS,
    AS_MISSING,
    Conventions,
    conventions_of,
    converter_for,
)
from weka_gudel.data.readers.survey import Survey
from weka_gudel.data.reading import Reading, check_unique
from weka_gudel.data.table import Column, Kind, Table, compressed
from weka_gudel.errors import InputError, listed, notice_on, quoted

if TYPE_CHECKING:
    import pandas as pd


_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "empty")


class _Converted(NamedTuple):
    column: Column
    values: Floats
    holds_dates: bool = False
    form: str = ""


class _Cells:
    """A column that is not of plain numbers. Text is surveyed as a file's is.

    pandas leaves dates, money and percentages as text, and all numbers of a column that has a ?.
    Those `are_typed`. Any other text of digits is meant as a label.
    """

    def __init__(self, series: Any, survey: Survey) -> None:
        import pandas as pd

        self.series, self.survey, self.are_typed = series, survey, False
        if series.dtype.kind != "O" or series.dtype == "category" or _is_arrows(series):
            return
        self._codes, texts = pd.factorize(series.astype(object).map(str, na_action="ignore"))
        self._cells = cells = [text if text in survey.missing else text.strip() for text in texts]
        filled, where = [cell for cell in cells if cell not in survey.missing], survey.place()
        if unasked := sorted(set(cells) - set(filled) - set(survey.reading.missing)):
            notice_on(where, f"read {listed(unasked)} as missing")
        given = (cell for cell in filled if cell.lower() not in MISSING_AMONG_NUMBERS)
        if survey.kind in (None, Kind.NUMERIC) and all(is_amount(c) or readings(c) for c in given):
            codes, rows = np.unique(self._codes, return_index=True)
            survey.counts = "row"
            survey.see(cells or [""], (rows[codes >= 0] + 1).tolist() or [1])
            are_numbers = survey.numbers and (survey.kind or len(filled) < len(cells))
            self.are_typed = bool(survey.dates or survey.has_amounts or are_numbers)
        doubtful = [*filter(may_mean_missing, filled)]
        if doubtful and survey.reading.like is None and not self.are_typed:
            notice_on(where, f"kept {listed(doubtful)} as a label{overrides('missing')}")
        absent = np.flatnonzero([cell in survey.missing for cell in cells])
        self.series = series.mask(np.isin(self._codes, absent))

    @property
    def has_typed_labels(self) -> bool:
        return bool(getattr(self.series.dtype, "categories", self.series).dtype.kind in "biu")

    def converted(self, conventions: Conventions, is_class: bool) -> _Converted:
        if not self.are_typed:
            return _converted(self.series, self.survey)
        converter = converter_for(self.survey, conventions, is_class)
        values = np.append(converter.convert(self._cells), np.nan)[self._codes]
        if converter.decision:
            notice_on(self.survey.place(), converter.decision.rstrip(","))
        return _Converted(converter.column(), values, converter.holds_dates, converter.form)


def _is_arrows(series: Any) -> bool:
    return hasattr(getattr(series, "dtype", None), "pyarrow_dtype")


def is_frame(value: object) -> bool:
    """Whether it is a DataFrame of pandas or of Polars."""
    libraries = filter(None, map(sys.modules.get, ("pandas", "polars")))
    return any(isinstance(value, library.DataFrame) for library in libraries)


def as_pandas(value: Any) -> Any:
    """Polars' frame or series as that of pandas. Anything else stays as it is."""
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
    names = [*map(str, labels := frame.columns.tolist())]
    check_unique(names, source)
    kinds = reading.kinds(names, source)
    columns, values = [Column(name, Kind.NUMERIC) for name in names], np.full(frame.shape, np.nan)
    faults, undeclared = ColumnFaults(can_ignore=reading.like is None), set()
    trained_as = reading.trained_names(names, source)
    class_index = reading.class_place(names, source)
    # Plain numbers are taken at once, since a Series for each costs more than a prediction.
    is_plain = [
        dtype in (np.float64, np.int64) and kinds.get(index, Kind.NUMERIC) is Kind.NUMERIC
        for index, dtype in enumerate(frame.dtypes.tolist())
    ]
    values[:, is_plain] = frame.take(np.flatnonzero(is_plain), axis=1).to_numpy(np.float64)
    others = {
        index: _Cells(
            without_arrow(frame[labels[index]]),
            Survey(source, name, kinds.get(index), reading, trained_as[index]),
        )
        for index, name in enumerate(names)
        if kinds.get(index, True) is not None and not is_plain[index]
    }
    typed = [cells.survey for cells in others.values() if cells.are_typed]
    conventions, made = conventions_of(typed, reading), dict[str, _Converted]()
    for index, cells in others.items():
        with faults.minding(name := names[index]):
            made[name] = cells.converted(conventions, index == class_index)
            columns[index], values[:, index] = made[name][:2]
        if columns[index].labels and not isinstance(cells.series.dtype, pd.CategoricalDtype):
            undeclared.add(name)
    faults.refuse()
    kept = {
        name: without_arrow(frame.iloc[:, place]).astype("string").fillna("").tolist()
        for name, place in reading.kept(names, source).items()
    }
    return Table(
        source,
        tuple(columns),
        values,
        np.ones(len(frame)),
        decimal=conventions.decimal if any(survey.numbers for survey in typed) else None,
        undeclared=frozenset(undeclared),
        dates=tuple((name, "") for name in made if made[name].holds_dates),
        forms=tuple((name, made[name].form) for name in made if made[name].form),
        kept=kept,
        typed=tuple(names[n] for n, cells in others.items() if cells.has_typed_labels),
    )


def without_arrow(series: Any) -> Any:
    """A Series of one of Arrow's types as a plain one. Anything else stays as it is."""
    if not _is_arrows(series):
        return series
    from weka_gudel.data.readers.arrow import plain

    return plain(series.array.__arrow_array__()).rename(series.name)


def _converted(series: Any, survey: Survey) -> _Converted:
    """A column by its own type. The caller gives it any kind that is settled."""
    import pandas as pd

    name, kind, where = survey.name, survey.kind, survey.place()
    if _is_arrows(series) and kind is not Kind.TEXT:
        raise ColumnError(
            f"{where}: its cells are nested, of the type {quoted(series.dtype.pyarrow_dtype)}, but "
            "a cell must hold one value. Give each part a column of its own.",
            fault="nested",
        )
    if series.dtype.kind in "mM":
        notice_on(where, "read its times as numbers (milliseconds)")
        times = (series.dt.tz_convert(None) if hasattr(series.dtype, "tz") else series).to_numpy()
        spans = times - np.datetime64(0, "s") if series.dtype.kind == "M" else times
        values = spans / np.timedelta64(1, "ms")
        return _Converted(Column(name, Kind.NUMERIC), values, series.dtype.kind == "M")
    if isinstance(series.dtype, pd.CategoricalDtype):
        return _labelled(series.array.codes, series.array.categories.tolist(), survey)
    holds = pd.api.types.infer_dtype(series.dropna() if series.dtype.kind == "O" else series.array)
    # As floats, ids of 64 bits would lose their last digits.
    if holds in _NUMBERS and not (holds == "integer" and kind in (Kind.NOMINAL, Kind.TEXT)):
        return _Converted(Column(name, Kind.NUMERIC), series.to_numpy(np.float64, na_value=np.nan))
    if holds == "timedelta":
        return _converted(pd.to_timedelta(series), survey)
    if holds not in ("string", "boolean", "time", "period") and kind is None:
        raise _mixed(series, name, survey.source)
    codes, labels = pd.factorize(series.astype(object).map(str, na_action="ignore"))
    return _labelled(codes, labels, survey)


def _labelled(codes: Any, labels: Any, survey: Survey) -> _Converted:
    where, texts = survey.place(), tuple(map(str, labels))
    if len(set(texts)) < len(texts):
        raise InputError(f"{where}: two of its categories read alike as text. Rename one.")
    return _Converted(Column(survey.name, Kind.NOMINAL, texts), np.where(codes < 0, np.nan, codes))


def _mixed(series: Any, name: str, source: str) -> ColumnError:
    """Point at the first cell of the column's rarest type."""
    present = series.reset_index(drop=True).dropna()
    types = present.map(lambda cell: type(cell).__name__)
    row = types.index[types == types.value_counts().index[-1]][0]
    return ColumnError(
        f"{source}, row {row + 1}, column {quoted(name)}: {quoted(present[row])} is of type "
        f"{types[row]}, but a column must hold all numbers, all labels or all dates.",
        *(Remedy("correct it"), AS_MISSING, AS_LABELS),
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
    target = without_arrow(pd.DataFrame(targets).iloc[:, 0]).reset_index(drop=True)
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
    """A name for the class column that no other column has."""
    name = str(wanted or "class")
    while name in taken:
        name += "_"
    return name
