"""A sheet's cells, from an .xlsx or .xlsm workbook by openpyxl, or from an .xls by xlrd."""

import io
import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import ZipFile, is_zipfile

import xlrd
from openpyxl import load_workbook
from openpyxl.utils import get_column_letter, range_boundaries

from weka_gudel.callers import Remedy, overrides
from weka_gudel.data import limits
from weka_gudel.data.files import content_of, read_as
from weka_gudel.errors import InputError, listed, log, one_of, quoted

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# Programs that write formulas and cannot compute them ask the spreadsheet to do so.
_ASKS_TO_COMPUTE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
# In a number's format, a percent sign that is quoted or escaped is only decoration.
_LITERAL = re.compile(r'"[^"]*"|\\.')


class Percentage(float):
    """A number that the sheet shows with a percent sign."""


class Worksheet(NamedTuple):
    """`merged` has the rows and the columns of each merged cell, counted from 0."""

    name: str
    rows: list[list[object]]
    merged: list[tuple[range, range]]


def sheet_of(path: Path, which: str | None) -> Worksheet:
    with read_as("an Excel workbook", path), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # Of styles, which we do not read.
        content = io.BytesIO(content_of(path))
        return (_of_xlsx if is_zipfile(content) else _of_xls)(content, which, path)


def _of_xlsx(content: io.BytesIO, which: str | None, path: Path) -> Worksheet:
    archive = ZipFile(content)
    size = sum(part.file_size for part in archive.infolist())
    limits.check(size, limits.WORKBOOK_BYTES, "bytes unpacked", str(path), Remedy("save it as CSV"))
    books: list[Any] = [load_workbook(content, True, data_only=only) for only in (True, False)]
    is_visible = {sheet.title: sheet.sheet_state == "visible" for sheet in books[0].worksheets}
    name = _chosen(is_visible, which, path)
    # In the mode that streams, openpyxl tells of neither of these.
    may_lack_values = bool(_ASKS_TO_COMPUTE.search(archive.read("xl/workbook.xml")))
    spans = _MERGED.findall(archive.read(books[0][name]._worksheet_path))
    corners: list[Any] = [range_boundaries(span.decode()) for span in spans]
    merged = [(range(top - 1, end), range(left - 1, right)) for left, top, right, end in corners]
    return Worksheet(
        name, list(_rows(books[0][name], books[1][name], may_lack_values, path)), merged
    )


def _rows(values: Any, formulas: Any, may_lack_values: bool, path: Path) -> Iterator[list[object]]:
    """The same sheet, opened in both ways."""
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # Some programs state them wrongly.
    width, zeros, computed = 0, dict[int, int](), set[int]()
    for number, (row, typed) in enumerate(zip(values, formulas, strict=True), 1):
        limits.check(number, limits.LINES, "rows", str(path))
        limits.check_shape(number, width := max(width, len(row)), str(path))
        for place, (cell, formula) in enumerate(zip(row, typed, strict=True)):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                raise _not_computed(path, number, place)
            if formula.data_type == "f" and cell.value == 0 and cell.data_type == "n":
                zeros.setdefault(place, number)
            elif formula.data_type == "f":
                computed.add(place)
        yield [_shown(cell.value, cell.number_format) for cell in row]
    if may_lack_values and (only_zeros := zeros.keys() - computed):
        raise _not_computed(path, zeros[min(only_zeros)], min(only_zeros))


def _of_xls(content: io.BytesIO, which: str | None, path: Path) -> Worksheet:
    settings = {"formatting_info": True, "ragged_rows": True, "logfile": io.StringIO()}
    book = xlrd.open_workbook(file_contents=content.getvalue(), **settings)
    name = _chosen({sheet.name: not sheet.visibility for sheet in book.sheets()}, which, path)
    sheet = book.sheet_by_name(name)
    rows = [[_in_xls(cell, book) for cell in row] for row in sheet.get_rows()]
    for place in range(sheet.ncols):
        # Only formulas give empty texts. A column of just those and its name was never computed.
        cells = [row[place] if place < len(row) else None for row in rows]
        is_blank = sum(cell not in ("", None) for cell in cells) <= 1 < cells.count("")
        if is_blank or ("" in cells and not book.user_name):  # No spreadsheet has saved it.
            raise _not_computed(path, cells.index("") + 1, place)
    merged = [(range(top, end), range(left, right)) for top, end, left, right in sheet.merged_cells]
    return Worksheet(name, rows, merged)


def _in_xls(cell: Any, book: Any) -> object:
    if cell.ctype == xlrd.XL_CELL_NUMBER:
        shown = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        number = int(cell.value) if cell.value.is_integer() else cell.value
        return _shown(number, shown and shown.format_str)
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment: datetime = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return moment.time() if cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return bool(cell.value)
    return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else None


def _shown(value: Any, number_format: str | None) -> object:
    is_marked = type(value) in (int, float) and number_format and "%" in number_format
    return (
        Percentage(value) if is_marked and "%" in _LITERAL.sub("", number_format or "") else value
    )


def _chosen(is_visible: dict[str, bool], which: str | None, path: Path) -> str:
    """The sheet with that name or number, or else the first that can be seen."""
    if which is not None:
        by_number = {str(number): name for number, name in enumerate(is_visible, 1)}
        name = which if which in is_visible else by_number.get(which, which)
        return one_of(f"sheet of {path}:", name, is_visible)
    first, *others = filter(is_visible.get, is_visible)
    if others:
        log.warning(
            "%s: read the sheet %s, not %s%s.",
            *(path, quoted(first), listed(others), overrides("sheet")),
        )
    return first


def _not_computed(path: Path, row: int, place: int) -> InputError:
    return InputError(
        f"{path}, cell {get_column_letter(place + 1)}{row}: its formula was saved with no value. "
        "Open the file in a spreadsheet, recalculate it, and save it again."
    )
