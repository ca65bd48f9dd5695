"""Arrow's columns as the plain columns of pandas, and a Parquet file as a table of them."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import parquet, types

from weka_gudel.data import limits
from weka_gudel.data.dates import readings
from weka_gudel.data.files import content_of, read_as
from weka_gudel.data.notation import is_amount

_UNNAMED_INDEX = re.compile(r"__index_level_\d+__")
# The milliseconds in an interval's months and days. DuckDB too counts 30 days to a month.
_MONTH, _DAY = 30 * 86_400_000, 86_400_000


def parquet_frame(path: Path) -> Any:
    """The file's columns, after those of any index that has a name."""
    with read_as("Parquet", path):
        content = io.BytesIO(content_of(path))
        about = parquet.read_metadata(content)
        limits.check_shape(about.num_rows, about.num_columns, str(path))
        limits.check(about.num_rows, limits.LINES, "rows", str(path))
        groups = list(map(about.row_group, range(about.num_row_groups)))
        size = sum(group.total_byte_size for group in groups)
        limits.check(size, limits.UNPACKED_BYTES, "bytes unpacked", str(path))
        leaves = list(about.schema)
        chunks = (group.column(n) for group in groups for n in range(about.num_columns))
        by_delta = {chunk.path_in_schema for chunk in chunks if "DELTA" in str(chunk.encodings)}
        # As a dictionary, a long text that repeats is held once. Deltas cannot be read so.
        texts = {leaf.path for leaf in leaves if leaf.physical_type == "BYTE_ARRAY"}
        stored = parquet.read_schema(content)
        texts -= by_delta | {field.name for field in stored if types.is_dictionary(field.type)}
        file = parquet.ParquetFile(
            content, read_dictionary=[*texts], coerce_int96_timestamp_unit="us"
        )
        table = file.read(use_threads=False)
        intervals = {leaf.path for leaf in leaves if leaf.converted_type == "INTERVAL"}
        columns = [
            (_intervals(column) if name in intervals else plain(column)).rename(name)
            for name, column in zip(table.column_names, table.columns, strict=True)
        ]
        return _as_pandas_saved(columns, file.schema_arrow.pandas_metadata or {})


def _as_pandas_saved(columns: list[Any], saved: dict[str, Any]) -> Any:
    """Parquet itself knows neither an index nor categories.

    A category of words stays text, and so gives what the same table does as a CSV file.
    """
    kinds = {entry.get("field_name"): entry["pandas_type"] for entry in saved.get("columns", ())}
    index = saved.get("index_columns", ())
    counted = [
        pd.Series(range(level["start"], level["stop"], level["step"]), name=level["name"])
        for level in index
        if isinstance(level, dict) and level["name"] not in (None, *kinds)
    ]
    kept = [
        column.astype("category")
        if kinds.get(column.name) == "categorical" and _could_be_values(column)
        else column
        for column in sorted(columns, key=lambda column: column.name not in index)
        if not _UNNAMED_INDEX.fullmatch(column.name)
    ]
    counted = [level for level in counted if len(level) == len(columns[0])]
    return pd.concat([*counted, *kept], axis="columns")


def _could_be_values(column: Any) -> bool:
    labels = map(str, column.dropna().unique())
    return column.dtype.kind in "iufO" and any(is_amount(x) or readings(x) for x in labels)


def plain(column: Any) -> Any:
    """An Arrow array as a Series of NumPy's types. A nested one stays as it is."""
    kind = column.type
    if isinstance(kind, pa.BaseExtensionType):  # Such as UUIDs, JSON and pandas' periods.
        values = pd.Series(column.to_pylist()) if kind == pa.uuid() else column.to_pandas()
        return values.astype(object).map(_text_of, na_action="ignore")
    if types.is_run_end_encoded(kind):
        return plain(pc.run_end_decode(column))
    if types.is_dictionary(kind):
        return _labels(column)
    if types.is_nested(kind):
        return pd.Series(pd.arrays.ArrowExtensionArray(column))
    if types.is_decimal(kind):  # Through its digits, so that it rounds as in a CSV file.
        column = column.cast(pa.string()).cast(pa.float64())
    if types.is_interval(kind):
        spans = column.to_pylist()
        return _spans(np.array([s or [np.nan] * 3 for s in spans], float) * [1, 1, 1e-6])
    if types.is_integer(kind) and column.null_count:  # As floats, long ids would lose digits.
        return pd.Series(pd.arrays.ArrowExtensionArray(column)).convert_dtypes()
    series = column.to_pandas(date_as_object=False)
    return series.map(_text_of, na_action="ignore") if "binary" in str(kind) else series


def _labels(column: Any) -> Any:
    """Only an ordered dictionary declares its labels. In any other, they are just stored so."""
    kind = column.type.value_type
    if not (types.is_string(kind) or types.is_large_string(kind)):
        decoded = plain(column.cast(kind))
        return decoded.astype("category") if types.is_integer(kind) else decoded
    series = column.cast(pa.dictionary(pa.int32(), kind, column.type.ordered)).to_pandas()
    return series if column.type.ordered else series.astype(object)


def _intervals(column: Any) -> Any:
    """Parquet's own: months, days and milliseconds, in four bytes each."""
    cells = column.to_pylist()
    parts = np.frombuffer(b"".join(cell or bytes(12) for cell in cells), "<u4").reshape(-1, 3)
    return _spans(parts.astype(float)).mask([cell is None for cell in cells])


def _spans(parts: Any) -> Any:
    return pd.Series(parts.reshape(-1, 3) @ [_MONTH, _DAY, 1])


def _text_of(cell: object) -> str:
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)
