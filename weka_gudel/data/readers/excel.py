"""One sheet of an Excel workbook. It becomes CSV text, so that it is read by the same rules."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from itertools import zip_longest
from pathlib import Path

from openpyxl.utils import get_column_letter

from weka_gudel.callers import Option
from weka_gudel.data import limits
from weka_gudel.data.files import TextFile
from weka_gudel.data.notation import is_amount
from weka_gudel.data.readers.delimited import read_delimited
from weka_gudel.data.readers.workbooks import Percentage, Worksheet, sheet_of
from weka_gudel.data.reading import Reading, features_of
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted


def read_excel(path: Path, reading: Reading) -> Iterator[Table]:
    """The lines that messages name are the sheet's rows, unless cells hold line breaks."""
    sheet = sheet_of(path, reading.sheet)
    mark = reading.decimal or (reading.like is not None and reading.like.decimal) or "."
    columns = [list(_texts(cells, mark)) for cells in zip_longest(*sheet.rows)]
    if len(columns) < (2 if reading.like is None else min(2, len(features_of(reading.like)))):
        raise InputError(
            f"{path}: the sheet {quoted(sheet.name)} holds no table. Name one with "
            f"{Option('sheet')}."
        )
    _unmerge(columns, sheet, path)
    csv.writer(text := io.StringIO(), lineterminator="\n", delimiter="\t").writerows(
        zip(*columns, strict=True)
    )
    stream = io.TextIOWrapper(io.BytesIO(text.getvalue().encode()), "utf-8")
    as_csv = replace(reading, delimiter="\t", quote="double")
    return read_delimited(TextFile(str(path), stream, len(sheet.rows)), as_csv)


def _unmerge(columns: list[list[str]], sheet: Worksheet, path: Path) -> None:
    """A label or a date that is merged down a column holds for each of its rows.

    A number may be the rows' sum. It, and a cell merged across columns, must lie outside the table.
    """
    used = sum(map(any, columns))
    counts = [sum(map(bool, row)) for row in zip(*columns, strict=True)]
    full = [number for number, count in enumerate(counts) if count > used / 2]
    table, filled = range(full[0], full[-1] + 1) if full else range(0), 0
    for rows, across in sheet.merged:
        if rows.start >= len(counts) or across.start >= len(columns):
            continue
        cells, rows = columns[across.start], range(rows.start, min(rows.stop, len(counts)))
        limits.check(filled := filled + len(rows), limits.CELLS, "merged cells", str(path))
        below = [row for row in rows[1:] if counts[row]]  # A whole record may span several rows.
        if len(across) == 1 and not (below and is_amount(cells[rows.start])):
            for row in below:
                cells[row] = cells[rows.start]
        elif rows.start in table and cells[rows.start]:
            each = "row" if len(across) == 1 else "column"
            raise InputError(
                f"{path}, cell {get_column_letter(across.start + 1)}{rows.start + 1}: "
                f"{quoted(cells[rows.start])} is merged across {each}s, so it belongs to none. "
                f"Unmerge it and give each {each} its value, or delete the row."
            )


def _texts(cells: tuple[object, ...], mark: str) -> Iterator[str]:
    """A number gets the decimal `mark` by which the cells of text will be read."""
    are_percentages = not any(type(cell) in (int, float) and cell for cell in cells)
    for cell in cells:
        if isinstance(cell, datetime):
            yield cell.isoformat(" ").removesuffix(" 00:00:00")
        elif isinstance(cell, Percentage) and are_percentages:
            yield f"{Decimal(repr(cell)).scaleb(2).normalize():f}%".replace(".", mark)
        elif isinstance(cell, float):
            yield repr(cell).replace(".", mark)
        else:
            yield "" if cell is None else str(cell)
