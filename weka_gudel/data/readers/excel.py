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

from weka_gudel.data import limits
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.delimited import read_delimited
from weka_gudel.data.readers.workbooks import Percentage, Sheet, sheet_of
from weka_gudel.data.reading import Reading, features_of
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted


def read_excel(path: Path, reading: Reading) -> Table:
    """The lines that messages name are the sheet's rows, unless cells hold line breaks."""
    sheet = sheet_of(path, reading.sheet)
    mark = reading.decimal or (reading.like is not None and reading.like.decimal) or "."
    columns = [list(_texts(cells, mark)) for cells in zip_longest(*sheet.rows)]
    if len(columns) < (2 if reading.like is None else min(2, len(features_of(reading.like)))):
        raise InputError(
            f"{path}: the sheet {quoted(sheet.name)} holds no table. Name one with --sheet."
        )
    _unmerge(columns, sheet, path)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(zip(*columns, strict=True))
    stream = io.TextIOWrapper(io.BytesIO(text.getvalue().encode()), "utf-8")
    as_csv = replace(reading, delimiter=",", quote="double")
    return read_delimited(TextFile(str(path), stream, len(sheet.rows)), as_csv)


def _unmerge(columns: list[list[str]], sheet: Sheet, path: Path) -> None:
    """A cell that is merged down a column holds for each of its rows.

    One that is merged across columns may only be a title or a note, outside the table.
    """
    used = sum(map(any, columns))
    full = [n for n, row in enumerate(zip(*columns, strict=True)) if sum(map(bool, row)) > used / 2]
    table, filled = range(full[0], full[-1] + 1) if full else range(0), 0
    for rows, across in sheet.merged:
        rows = rows[: max(0, len(sheet.rows) - rows.start)]
        if not rows or across.start >= len(columns):
            continue
        cells = columns[across.start]
        if len(across) == 1:
            limits.check(filled := filled + len(rows), limits.CELLS, "merged cells", str(path))
            cells[rows.start : rows.stop] = [cells[rows.start]] * len(rows)
        elif rows.start in table and cells[rows.start]:
            raise InputError(
                f"{path}, cell {get_column_letter(across.start + 1)}{rows.start + 1}: "
                f"{quoted(cells[rows.start])} is merged across columns, so it belongs to none. "
                "Unmerge it and give each column its value, or delete the row."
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
