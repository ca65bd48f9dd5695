"""Parse a stretch of a large CSV file with pandas, where nothing in it calls for a closer look.

pandas pads short rows and takes many words for numbers. So a stretch counts only if it is seen to
be regular, and any other is left to the reader that goes row by row and names each fault.
"""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Floats
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.data.readers.dialects import unpadded
from weka_gudel.data.readers.layout import Layout

ColumnCells = Sequence[str] | Floats
# As an integer it would lose its sign.
_NEGATIVE_ZERO = re.compile(r"-0+(?![0-9.])")


def columns_of(
    lines: list[str], layout: Layout, numeric: Mapping[int, tuple[str, frozenset[str]]]
) -> list[ColumnCells] | None:
    """Each column's cells, or None if the lines are not regular.

    `numeric` has, by their place, the columns that have held just numbers so far. With each come
    its decimal mark, or "" if its numbers were all whole, and its words for a missing value. Such
    a column comes back as numbers, unless it now holds anything else.
    """
    text = "".join(lines)
    if not _is_regular(text, lines, layout):
        return None
    mark = "," if "." not in text and layout.dialect.delimiter != "," else "."
    words = {place: absent for place, (shown, absent) in numeric.items() if shown in ("", mark)}
    parsed = _parsed(text, layout, mark, words)
    unfit = [place for place in words if not _holds_numbers(parsed[place], numeric[place][0])]
    whole = [place for place in words if parsed[place].dtype.kind == "i"]
    if unfit := unfit + (whole if whole and _NEGATIVE_ZERO.search(text) else []):
        words = {place: absent for place, absent in words.items() if place not in unfit}
        parsed = _parsed(text, layout, mark, words)
    columns: list[ColumnCells] = [
        np.asarray(series, np.float64) if place in words else _texts(series.tolist())
        for place, series in enumerate(parsed)
    ]
    is_data = len(parsed[0]) == len(lines) and not _may_be_no_data(columns, layout).any()
    return columns if is_data and not any(any(columns[place]) for place in layout.empty) else None


def _is_regular(text: str, lines: list[str], layout: Layout) -> bool:
    """Whether each line is one row of the right width, with no separator inside a cell."""
    dialect = layout.dialect
    if dialect.delimiter == " " or dialect.quote == "single" or dialect.closing_stops:
        return False
    if not dialect.delimiter.isascii() or any(mark in text for mark in "\0\v\f"):
        return False
    if ("|" in text and "\n|" in f"\n{text}") or max(map(len, lines)) > csv.field_size_limit():
        return False
    parts = text.split('"') if dialect.quote == "double" and '"' in text else [text]
    quoted = "".join(parts[1::2])
    if len(parts) % 2 == 0 or "\n" in quoted or dialect.delimiter in quoted:
        return False
    return set(map(str.count, lines, repeat(dialect.delimiter))) == {layout.width - 1}


def _parsed(
    text: str, layout: Layout, mark: str, words: Mapping[int, frozenset[str]]
) -> list[NDArray[Any]]:
    import pandas as pd

    dialect = layout.dialect
    # Since 3.1, pandas rounds every number correctly, and warns of the option that asked for it.
    is_exact = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
    frame = pd.read_csv(  # type: ignore[call-overload]
        io.BytesIO(b"\n" + text.encode()),  # pandas would take a first character for a BOM.
        skiprows=1,
        sep=dialect.delimiter,
        quoting=csv.QUOTE_NONE if dialect.quote == "none" else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        skip_blank_lines=False,
        header=None,
        names=range(layout.width),
        dtype={place: object for place in range(layout.width) if place not in words},
        keep_default_na=False,
        na_values={place: list(absent) for place, absent in words.items()},
        decimal=mark,
        low_memory=False,
        **({} if is_exact else {"float_precision": "round_trip"}),
    )
    return [series.to_numpy() for _, series in frame.items()]


def _holds_numbers(column: NDArray[Any], mark: str) -> bool:
    """In a column of whole numbers, a first decimal mark must be seen as it is written."""
    if column.dtype.kind == "i":
        return True
    return bool(mark) and column.dtype.kind == "f" and not np.isinf(column).any()


def _texts(cells: list[str]) -> list[str]:
    distinct = list(set(cells))
    if (stripped := unpadded(distinct)) == distinct:
        return cells
    return list(map(dict(zip(distinct, stripped, strict=True)).__getitem__, cells))


def _may_be_no_data(columns: list[ColumnCells], layout: Layout) -> Any:
    """Mark the rows that could be empty, a rule, or the header again."""
    is_blank = is_header = np.ones(len(columns[0]), bool)
    for place, cells in enumerate(columns):
        if not (is_blank.any() or is_header.any()):
            break
        name = layout.header[place] if layout.header else None
        if isinstance(cells, np.ndarray):
            values = [
                notation.value(name)
                for notation in NOTATIONS.values()
                if name and notation.fits(name)
            ]
            is_blank = is_blank & np.isnan(cells)
            is_header = is_header & (np.isnan(cells) | np.isin(cells, values))
        else:
            is_blank = is_blank & [not cell.strip("-") for cell in cells]
            is_header = is_header & [cell == name for cell in cells]
    return is_blank | is_header
