"""One sheet of an Excel workbook. It becomes CSV text, so that it is read by the same rules."""

import csv
import io
import warnings
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from openpyxl import load_workbook

from weka_gudel.data import limits
from weka_gudel.data.files import TextFile, content_of, read_as
from weka_gudel.data.readers.delimited import read_delimited
from weka_gudel.data.reading import Reading, features_of
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, listed, log, one_of, quoted


def read_excel(path: Path, reading: Reading) -> Table:
    """The lines that messages name are the sheet's rows, unless cells hold line breaks."""
    with read_as("an Excel workbook", path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # Of styles, which we do not read.
        content = io.BytesIO(content_of(path))
        size = sum(part.file_size for part in ZipFile(content).infolist())
        limits.check(size, limits.WORKBOOK_BYTES, "bytes unpacked", str(path), " Save it as CSV.")
        books = [load_workbook(content, read_only=True, data_only=only) for only in (True, False)]
        name = _chosen(books[0], reading.sheet, path)
        mark = reading.decimal or (reading.like is not None and reading.like.decimal) or "."
        rows = list(_rows(books[0][name], books[1][name], mark, path))
    width, text = max(map(len, rows), default=0), io.StringIO()
    if width < (2 if reading.like is None else min(2, len(features_of(reading.like)))):
        raise InputError(f"{path}: the sheet {quoted(name)} holds no table. Name one with --sheet.")
    csv.writer(text, lineterminator="\n").writerows(row + [""] * (width - len(row)) for row in rows)
    stream = io.TextIOWrapper(io.BytesIO(text.getvalue().encode()), "utf-8")
    as_csv = replace(reading, delimiter=",", quote="double")
    return read_delimited(TextFile(str(path), stream, len(rows)), as_csv)


def _chosen(book: Any, which: str | None, path: Path) -> str:
    """By name or by number, or else the first that can be seen."""
    names: list[str] = [sheet.title for sheet in book.worksheets]
    if which is not None:
        by_number = {str(number): name for number, name in enumerate(names, 1)}
        return one_of(
            f"sheet of {path}:", which if which in names else by_number.get(which, which), names
        )
    first, *others = [name for name in names if book[name].sheet_state == "visible"]
    if others:
        log.warning(
            "%s: read the sheet %s, not %s (--sheet overrides).",
            path,
            quoted(first),
            listed(others),
        )
    return first


def _rows(values: Any, formulas: Any, mark: str, path: Path) -> Iterator[list[str]]:
    """The same sheet, opened in both ways."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs state them wrongly.
    width = 0
    for number, (row, typed) in enumerate(zip(values, formulas, strict=True), 1):
        limits.check(number, limits.LINES, "rows", str(path))
        limits.check_shape(number, width := max(width, len(row)), str(path))
        for cell, formula in zip(row, typed, strict=True):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise InputError(
                    f"{path}, cell {formula.coordinate}: its formula was saved with no value. "
                    "Open the file in a spreadsheet, and save it again."
                )
        yield [_text_of(cell.value, mark) for cell in row]


def _text_of(value: object, mark: str) -> str:
    """A number gets the decimal `mark` by which the cells of text will be read."""
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float):
        return str(value).replace(".", mark)
    return "" if value is None else str(value)
