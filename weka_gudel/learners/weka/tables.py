"""Between Weka's Instances and the plain table."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import jpype
import jpype.nio
import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data import limits
from weka_gudel.data.readers import arff
from weka_gudel.data.table import Column, Kind, Table, Values, compressed, is_compressed, stacked
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.weka.jvm import java, translated

CHUNK_BYTES = 64 << 20
_VALUES_A_BATCH, _ROWS_IN_CACHE = 1 << 19, 2048
# The codes of weka.core.Attribute. A date (3) becomes a number: its parser is not thread-safe.
_TYPE_OF = {Kind.NUMERIC: 0, Kind.NOMINAL: 1, Kind.TEXT: 2}
_KIND_OF = {code: kind for kind, code in _TYPE_OF.items()} | {3: Kind.NUMERIC}
# Their values and their weights.
_Rows = tuple[Values, Floats]


def chunks(rows: int, values_per_row: int) -> Iterator[slice]:
    """Cut `rows` into runs whose values cross the bridge in at most `CHUNK_BYTES`."""
    step = max(1, CHUNK_BYTES // (8 * values_per_row or 1))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def batches(rows: int, values_per_row: int) -> Iterator[slice]:
    """Chunks of so few rows that they stay in the processor's cache while members answer."""
    return chunks(rows, max(values_per_row, CHUNK_BYTES // 8 // _ROWS_IN_CACHE))


def java_array(array: NDArray[Any]) -> Any:
    # JPype refuses an array that is not aligned, as those that Dask unpacks may not be.
    return jpype.JArray.of(np.require(array, requirements="A"))


def java_rows(rows: Ints) -> Any:
    return java_array(rows.astype(np.int32))


def parse_arff(text: str, source: str, missing: tuple[str, ...] = ()) -> Table:
    """Read the text of `arff.texts_for_weka` with Weka's own parser."""
    with translated(InputError, f"{source}: "):
        open_reader = java("gudel.bridge.StrictArffReader")  # This starts Java.
        try:
            # The text stays outside Java's heap, and the rows pass through it in batches.
            content = jpype.nio.convertToDirectBuffer(bytearray(text, "utf-8"))
            reader, parts, lines = open_reader(content), list[_Rows](), []
            while len(read := reader.readRows(missing, _VALUES_A_BATCH)) or not parts:
                lines.append(np.array(read, np.int64))
                parts.append(_rows_of(reader.getData(), source, parts))
        except java("gudel.bridge.ArffFault") as fault:
            columns = () if fault.header is None else _columns(fault.header, source)
            found = arff.Fault(
                str(fault.getMessage()), int(fault.line), int(fault.column), str(fault.token)
            )
            raise arff.explained(found, columns, text, source) from None
        return _table(reader.getData(), source, parts, np.concatenate(lines))


def is_instances(candidate: object) -> bool:
    """Whether it is python-weka-wrapper3's `Instances`."""
    return isinstance(getattr(candidate, "jobject", None), java("weka.core.Instances"))


def read_instances(wrapped: Any, source: str) -> Table:
    return plain_table(java("gudel.bridge.Dates").inUtc(wrapped.jobject), source)


def plain_table(instances: Any, source: str) -> Table:
    with translated(InputError, f"{source}: "):
        table = _table(instances, source, [_rows_of(instances, source, [])], None)
    chosen = int(instances.classIndex())
    return replace(table, class_name=table.names[chosen] if chosen >= 0 else None)


def to_instances(table: Table, class_index: int | None = None) -> Any:
    tables, columns = java("gudel.bridge.Tables"), table.columns
    attributes = tables.attributes(
        table.names,
        java_rows(np.array([_TYPE_OF[column.kind] for column in columns])),
        java_array(np.array([column.weight for column in columns], np.float64)),
        java_rows(np.array([len(column.labels) for column in columns])),
        [label for column in columns for label in column.labels],
    )
    header = tables.empty(attributes, 0)
    header.setClassIndex(-1 if class_index is None else class_index)
    return with_rows(header, table)


def with_rows(header: Any, table: Table) -> Any:
    """New Instances with that header's columns, and the table's rows."""
    tables, instances = java("gudel.bridge.Tables"), java("weka.core.Instances")(header, len(table))
    if is_compressed(table.values):
        _append_stored(instances, table)
    else:
        for rows in chunks(len(table), len(table.columns)):
            values = java_array(table.values[rows].ravel())
            tables.append(instances, values, java_array(table.weights[rows]), table.sparse)
    return instances


def _append_stored(instances: Any, table: Table) -> None:
    by_row = table.values.tocsr()  # type: ignore[union-attr]
    for rows in chunks(len(table), 1 + by_row.nnz // max(1, len(table))):
        part = by_row[rows]
        places = java_rows(part.indices), java_rows(part.indptr)
        java("gudel.bridge.Tables").appendSparse(
            instances, java_array(part.data), *places, java_array(table.weights[rows])
        )


def _table(instances: Any, source: str, parts: list[_Rows], lines: Ints | None) -> Table:
    patterns = tuple(
        (str(date.name()), str(date.getDateFormat()))
        for date in java("gudel.bridge.Tables").dates(instances)
    )
    values, weights = zip(*parts, strict=True)
    columns, is_sparse = _columns(instances, source), is_compressed(values[0])
    return Table(
        *(source, columns, stacked(values), np.concatenate(weights), lines, is_sparse),
        dates=patterns,
        has_arff_header=True,
    )


def _rows_of(instances: Any, source: str, earlier: list[_Rows]) -> _Rows:
    """The very first row decides whether all are held as sparse."""
    tables = java("gudel.bridge.Tables")
    shape = int(instances.numInstances()), int(instances.numAttributes())
    if is_compressed(earlier[0][0]) if earlier else tables.isSparse(instances):
        values = _stored_values(instances, shape, source, sum(part.size for part, _ in earlier))
    else:
        limits.check_shape(shape[0] + sum(len(part) for part, _ in earlier), shape[1], source)
        values = _all_values(instances, shape)
    return values, np.array(tables.weights(instances), np.float64)


def _all_values(instances: Any, shape: tuple[int, int]) -> Values:
    values = np.empty(shape)
    for rows in chunks(*shape):
        chunk = java("gudel.bridge.Tables").values(instances, rows.start, rows.stop)
        values[rows] = np.asarray(chunk).reshape(-1, shape[1])
    return values


def _stored_values(instances: Any, shape: tuple[int, int], source: str, before: int) -> Values:
    tables = java("gudel.bridge.Tables")
    starts = np.append(0, np.asarray(tables.storedCounts(instances))).cumsum(dtype=np.int64)
    limits.check_sparse(int(starts[-1]) + before, shape[1], source)
    values, columns = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
    for rows in chunks(shape[0], 2 + 2 * len(values) // shape[0]):
        pairs = np.asarray(tables.storedPairs(instances, rows.start, rows.stop))
        span = slice(starts[rows.start], starts[rows.stop])
        values[span], columns[span] = pairs[::2], pairs[1::2]
    return compressed((values, columns, starts), shape)


def _columns(instances: Any, source: str) -> tuple[Column, ...]:
    tables = java("gudel.bridge.Tables")
    types, counts, weights = (
        np.asarray(ask(instances)).tolist()
        for ask in (tables.types, tables.labelCounts, tables.columnWeights)
    )
    labels, columns = map(str, tables.labels(instances)), []
    names = map(str, tables.names(instances))
    for name, code, count, weight in zip(names, types, counts, weights, strict=True):
        if code not in _KIND_OF:
            raise InputError(f"{source}: column {quoted(name)} {arff.RELATIONAL}")
        columns.append(Column(name, _KIND_OF[code], tuple(islice(labels, count)), weight))
    return tuple(columns)


def date_in(pattern: str, text: str) -> float | None:
    """A date's milliseconds, if all of the text fits this pattern of an ARFF header."""
    place = java("java.text.ParsePosition")(0)
    found = java("gudel.bridge.Dates").format(pattern).parse(text, place)
    return float(found.getTime()) if found and place.getIndex() == len(text) else None


def date_as(pattern: str, milliseconds: float) -> str:
    return str(
        java("gudel.bridge.Dates").format(pattern).format(java("java.util.Date")(int(milliseconds)))
    )
