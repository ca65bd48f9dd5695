"""Between Weka's Instances and the plain table."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import jpype
import numpy as np
from numpy.typing import NDArray

from weka_gudel.bridge.jvm import java, translated
from weka_gudel.core.arrays import Ints
from weka_gudel.data import arff, limits
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, quoted

CHUNK_BYTES = 64 << 20
# The codes of weka.core.Attribute. A date (3) becomes a number: its parser is not thread-safe.
_TYPE_OF = {Kind.NUMERIC: 0, Kind.NOMINAL: 1, Kind.TEXT: 2}
_KIND_OF = {code: kind for kind, code in _TYPE_OF.items()} | {3: Kind.NUMERIC}


def chunks(rows: int, values_per_row: int) -> Iterator[slice]:
    """Cut `rows` into runs whose values cross the bridge in at most `CHUNK_BYTES`."""
    step = max(1, CHUNK_BYTES // (8 * values_per_row))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def java_array(array: NDArray[Any]) -> Any:
    # JPype refuses an array that is not aligned, as those that Dask unpacks may not be.
    return jpype.JArray.of(np.require(array, requirements="A"))


def java_rows(rows: Ints) -> Any:
    return java_array(rows.astype(np.int32))


def parse_arff(text: str, source: str, missing: tuple[str, ...] = ()) -> Table:
    """Read the text of `arff.text_for_weka` with Weka's own parser."""
    with translated(InputError, f"{source}: "):
        try:
            reader = java("gudel.bridge.StrictArffReader")(text.encode())
            lines = np.array(reader.readRows(missing), np.int64)
        except java("gudel.bridge.ArffFault") as fault:
            columns = () if fault.header is None else _columns(fault.header, source)
            found = arff.Fault(
                str(fault.getMessage()), int(fault.line), int(fault.column), str(fault.token)
            )
            raise arff.explained(found, columns, text, source) from None
        return _table(reader.getData(), source, lines)


def is_instances(candidate: object) -> bool:
    """Whether it is python-weka-wrapper3's `Instances`."""
    return isinstance(getattr(candidate, "jobject", None), java("weka.core.Instances"))


def read_instances(wrapped: Any, source: str) -> Table:
    return plain_table(wrapped.jobject, source)


def plain_table(instances: Any, source: str) -> Table:
    limits.check_shape(instances.numInstances(), instances.numAttributes(), source)
    with translated(InputError, f"{source}: "):
        table = _table(instances, source, None)
    chosen = int(instances.classIndex())
    return replace(table, class_name=table.names[chosen] if chosen >= 0 else None)


def to_instances(table: Table, class_index: int | None = None) -> Any:
    tables = java("gudel.bridge.Tables")
    attributes = [
        tables.attribute(column.name, _TYPE_OF[column.kind], column.labels, column.weight)
        for column in table.columns
    ]
    instances = tables.empty(attributes, len(table))
    for rows in chunks(*table.values.shape):
        values, weights = java_array(table.values[rows].ravel()), java_array(table.weights[rows])
        tables.append(instances, values, weights, table.sparse)
    instances.setClassIndex(-1 if class_index is None else class_index)
    return instances


def _table(instances: Any, source: str, lines: Ints | None) -> Table:
    tables = java("gudel.bridge.Tables")
    columns = _columns(instances, source)
    values = np.empty((int(instances.numInstances()), len(columns)))
    for rows in chunks(*values.shape):
        chunk = tables.values(instances, rows.start, rows.stop)
        values[rows] = np.asarray(chunk).reshape(-1, len(columns))
    weights = np.array(tables.weights(instances), np.float64)
    is_sparse, dates = bool(tables.isSparse(instances)), tables.dates(instances)
    patterns = tuple((str(date.name()), str(date.getDateFormat())) for date in dates)
    return Table(source, columns, values, weights, lines, is_sparse, dates=patterns)


def _columns(instances: Any, source: str) -> tuple[Column, ...]:
    tables = java("gudel.bridge.Tables")
    columns = []
    for attribute in map(instances.attribute, range(instances.numAttributes())):
        name = str(attribute.name())
        if attribute.type() not in _KIND_OF:
            raise InputError(f"{source}: column {quoted(name)} {arff.RELATIONAL}")
        labels = tuple(map(str, tables.labels(attribute)))
        columns.append(Column(name, _KIND_OF[attribute.type()], labels, float(attribute.weight())))
    return tuple(columns)
