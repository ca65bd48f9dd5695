"""Read CSV and TSV in two passes over the text, so that only numbers stay in memory."""

import logging
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data.cells import Converter, Survey, converter_for
from weka_gudel.data.dialects import Record
from weka_gudel.data.faults import ColumnFaults
from weka_gudel.data.files import TextFile
from weka_gudel.data.layout import Layout, check_width, find_layout
from weka_gudel.data.notation import ALWAYS_MISSING, NOTATIONS
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, quoted

_log = logging.getLogger(__name__)

_BLOCK_CELLS = 100_000
_OR_KEEP = "or say with --keep-rows that it is data"
_TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})


class _Block(NamedTuple):
    lines: tuple[int, ...]
    columns: list[tuple[str, ...]]


def read_delimited(file: TextFile, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    layout = find_layout(file, reading)
    places, names = list(layout.names), list(layout.names.values())
    kinds = reading.kinds(names, file.source)
    missing = ALWAYS_MISSING.union(reading.missing)
    surveys = {
        index: Survey(file.source, name, kinds.get(index), missing)
        for index, name in enumerate(names)
        if kinds.get(index, Kind.NUMERIC) is not None
    }
    rows = 0
    for block in _blocks(file, layout, reading):
        rows += len(block.lines)
        for index, survey in surveys.items():
            survey.see(block.columns[places[index]], block.lines)
    last_row = [column[-1] for column in block.columns][: layout.width] if rows else []
    if rows > 2 and layout.width > 1 and not reading.keep_rows and _is_note(last_row):
        raise _footer(file, block.lines[-1])

    marks = _decimal_marks(list(surveys.values()), layout, reading)
    converters, faults = {}, ColumnFaults(can_ignore=reading.like is None)
    for index, survey in surveys.items():
        with faults.minding(survey.name):
            converters[index] = converter_for(survey, marks, reading.decimal)
    faults.refuse()
    values, lines, done = np.full((rows, len(names)), np.nan), np.empty(rows, np.int64), 0
    for block in _blocks(file, layout, reading):
        span = slice(done, done := done + len(block.lines))
        lines[span] = block.lines
        for index, converter in converters.items():
            values[span, index] = converter.convert(block.columns[places[index]])

    if rows > 10 and not (reading.keep_rows or last_row[-1]) and _sums_up(values):
        raise _footer(file, lines[-1])
    _tell(file.source, layout, {names[index]: made for index, made in converters.items()})
    columns = tuple(
        converters[index].column() if index in converters else Column(name, Kind.NUMERIC)
        for index, name in enumerate(names)
    )
    decimal = min(marks) if len(marks) == 1 else None
    undeclared = frozenset(column.name for column in columns if column.labels)
    return Table(
        file.source, columns, values, np.ones(rows), lines, decimal=decimal, undeclared=undeclared
    )


def _tell(source: str, layout: Layout, converters: dict[str, Converter]) -> None:
    """Say in one line all that was decided for the user."""
    columns: dict[str, list[str]] = {}
    for name, converter in converters.items():
        if converter.decision:
            columns.setdefault(converter.decision, []).append(name)
    decisions = [*dict.fromkeys(layout.decisions)]
    decisions += [f"{decision} in {listed(names)}" for decision, names in columns.items()]
    if decisions:
        _log.warning("%s: %s.", source, "; ".join(decisions))


def _decimal_marks(surveys: list[Survey], layout: Layout, reading: Reading) -> set[str]:
    """What settles a column whose own numbers, such as 1,234, fit both marks."""
    shown = {mark for survey in surveys if (mark := survey.decimal_mark_shown())}
    if "," in shown:
        layout.decisions.append("read commas in numbers as decimal marks")
    if reading.decimal:
        return {reading.decimal}
    if not shown and reading.like is not None and reading.like.decimal:
        return {reading.like.decimal}
    doubts = "".join(survey.ambiguous.cell for survey in surveys if survey.ambiguous)
    # Semicolons come with decimal commas, so among them neither mark can be taken for granted.
    if layout.dialect.delimiter == ";":
        return shown | {","} if shown and "," in doubts else shown or set(NOTATIONS)
    return shown or (set(NOTATIONS) if "," in doubts else {"."})


def _blocks(file: TextFile, layout: Layout, reading: Reading) -> Iterator[_Block]:
    rows = _data_rows(file, layout, reading)
    while block := list(islice(rows, max(1, _BLOCK_CELLS // layout.width))):
        lines, cells = zip(*block, strict=True)
        yield _Block(lines, list(zip(*cells, strict=False)))


def _data_rows(file: TextFile, layout: Layout, reading: Reading) -> Iterator[Record]:
    file.stream.seek(0)
    gaps = []
    for row in layout.dialect.rows(file.stream, file.source):
        if row.line < layout.first_line:
            continue
        if not row.cells:
            gaps.append(row.line)
            continue
        if len(row.cells) != layout.width:
            check_width(row, layout.width, file.source)
        if "\n" in "".join(row.cells):
            layout.decisions.append("kept line breaks inside quoted cells")
        if not reading.keep_rows:
            _check_is_data(row, layout, file)
        if layout.empty and any(row.cells[index] for index in layout.empty):
            raise _stray(row, file, "has a value in a column with no name. Name it, or --ignore it")
        yield row
    if gaps:
        layout.decisions.append(
            f"skipped empty rows or comments ({len(gaps)}, from line {gaps[0]})"
        )


def _check_is_data(row: Record, layout: Layout, file: TextFile) -> None:
    if "\n" in "".join(row.cells):
        _check_quotes(row, layout, file.source)
    if row.cells[: layout.width] == layout.header:
        raise _stray(row, file, f"repeats the header. Delete it, {_OR_KEEP}")
    if row.cells[0][:1] in ("", "-") and not "".join(row.cells).strip("-"):
        raise _stray(row, file, f"looks like a rule or a row of units. Delete it, {_OR_KEEP}")


def _check_quotes(row: Record, layout: Layout, source: str) -> None:
    """A stray quote makes one cell of whole rows, and may leave the row's width right."""
    separators = layout.width - 1
    for cell in row.cells:
        per_line = [line.count(layout.dialect.delimiter) for line in cell.split("\n")]
        breaks = len(per_line) - 1
        if breaks and (separators in per_line[1:] or sum(per_line) == breaks * separators):
            raise InputError(
                f"{source}, line {row.line}: a quote opens here and takes in the next rows, as "
                f'{quoted(cell)}. Close it, or write a quote inside a value as "". '
                "--quote none takes quotes as plain characters, and --keep-rows this as one cell."
            )


def _footer(file: TextFile, line: int) -> InputError:
    return InputError(
        f"{file.source}, line {line}: the last row looks like a total or a note below the table. "
        f"Delete it, {_OR_KEEP}."
    )


def _is_note(cells: list[str]) -> bool:
    is_alone = len(cells) > 2 and not any(cells[1:])
    return is_alone or (cells[0].lower().rstrip(":") in _TOTALS and not all(cells))


def _sums_up(values: Floats) -> bool:
    """Whether the last row holds the others' sums in several columns, as no ordinary row could."""
    filled = values[:, ~np.isnan(values[-1]) & ~np.isnan(values[:-1]).all(axis=0)]
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = np.isclose(filled[-1], np.nansum(filled[:-1], axis=0), rtol=0.01)
    return bool((is_sum & (abs(filled[-1]) > np.nanmax(abs(filled[:-1]), axis=0))).sum() >= 2)


def _stray(row: Record, file: TextFile, complaint: str) -> InputError:
    return InputError(
        f"{file.source}, line {row.line}: {quoted(', '.join(row.cells))} {complaint}."
    )
