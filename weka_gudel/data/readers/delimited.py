"""Read CSV and TSV: survey all cells, and then convert them."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

import numpy as np

from weka_gudel.data.faults import ColumnFaults
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.blocks import BLOCK_CELLS, Block, blocks_of
from weka_gudel.data.readers.cells import Converter, conventions_of, converter_for
from weka_gudel.data.readers.layout import DELETE_OR_KEEP, Layout, find_layout
from weka_gudel.data.readers.survey import Survey
from weka_gudel.data.readers.totals import NAMING_COLUMNS, first_total, is_footer
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, log


def read_delimited(file: TextFile, reading: Reading) -> Iterator[Table]:
    """The table, or its parts. A column that `reading` leaves out keeps its place, and is empty."""
    layout = find_layout(file, reading)
    places, names = list(layout.names), list(layout.names.values())
    surveys = _surveys(names, reading, file.source)
    is_whole = file.lines * layout.width <= reading.part_cells
    blocks, rows = deque[Block](maxlen=None if is_whole else 1), 0
    for block in blocks_of(file, layout, reading.keep_rows):
        for index, survey in surveys.items():
            block.numbers[index] = survey.see_block(block.columns[places[index]], block.lines)
        blocks.append(block)
        rows += len(block.lines)
    last_row = [text.rpartition("\0")[2] for text in blocks[-1].columns] if blocks else [""]
    if rows > 2 and layout.width > 1 and not reading.keep_rows and is_footer(last_row):
        complaint = "the last row looks like a total or a note below the table"
        raise _no_data(file, blocks[-1].lines[-1], complaint)
    conventions = conventions_of([*surveys.values()], reading, layout.dialect.delimiter)
    if any(survey.decimal_mark_shown() == "," for survey in surveys.values()):
        layout.decisions.append("read commas in numbers as decimal marks")
    class_index = reading.class_place(names, file.source)
    parts = [[*blocks]] if is_whole else _parts(blocks_of(file, layout, True), reading.part_cells)
    before, done = np.empty((0, len(names))), 0
    for part in parts:
        converters, faults = {}, ColumnFaults(can_ignore=reading.like is None)
        for index, survey in surveys.items():
            with faults.minding(survey.name):
                converters[index] = converter_for(survey, conventions, index == class_index)
        faults.refuse()
        table = _table_of(part, layout, surveys, converters, file.source)
        done += len(table)
        if not reading.keep_rows:
            # One row stands for those of earlier parts, so that the total of all is found.
            values = np.vstack([before, table.values]) if len(before) else table.values
            numeric = [index for index, made in converters.items() if made.takes_numbers]
            firsts = range(min(NAMING_COLUMNS, layout.width))
            cells = (["0"] * len(before) + _cells(part, place) for place in firsts)
            total = first_total(values, numeric, cells, done == rows and not last_row[-1])
            if total is not None:
                line = [line for block in part for line in block.lines][total - len(before)]
                raise _no_data(file, line, "the row looks like a total of other rows")
            before = before if is_whole else np.nansum(values, axis=0, keepdims=True)
        if done == len(table):
            _tell(file.source, layout, {names[index]: made for index, made in converters.items()})
        kept = reading.kept(names, file.source)
        yield replace(
            table,
            decimal=conventions.decimal,
            kept={name: _cells(part, places[index]) for name, index in kept.items()},
            rows_in_all=0 if is_whole else rows,
        )


def _surveys(names: list[str], reading: Reading, source: str) -> dict[int, Survey]:
    """A survey for each column that is to be read, by its index."""
    kinds, trained_as = reading.kinds(names, source), reading.trained_names(names, source)
    if reading.like is not None:  # Weka reads the dates of a pattern that ARFF declared.
        patterns = dict(reading.like.dates)
        kinds |= {index: Kind.TEXT for index, name in enumerate(trained_as) if patterns.get(name)}
    return {
        index: Survey(source, name, kinds.get(index), reading, trained_as[index])
        for index, name in enumerate(names)
        if kinds.get(index, Kind.NUMERIC) is not None
    }


def _parts(blocks: Iterator[Block], most_cells: int) -> Iterator[list[Block]]:
    while part := list(islice(blocks, 1 + most_cells // BLOCK_CELLS)):
        yield part


def _cells(blocks: list[Block], place: int) -> list[str]:
    return [cell for block in blocks for cell in block.cells(place)]


def _table_of(
    blocks: list[Block],
    layout: Layout,
    surveys: Mapping[int, Survey],
    converters: Mapping[int, Converter],
    source: str,
) -> Table:
    places, names = list(layout.names), list(layout.names.values())
    lines = np.concatenate([np.empty(0, np.int64), *(block.lines for block in blocks)])
    values, done = np.full((len(lines), len(names)), np.nan), 0
    for block in blocks:
        span = slice(done, done := done + len(block.lines))
        for index, converter in converters.items():
            numbers = block.numbers.pop(index, None)
            if numbers is None and converter.takes_numbers:
                numbers = surveys[index].plain_numbers(block.columns[places[index]])
            if numbers is None or not converter.takes_numbers:
                numbers = converter.convert(block.cells(places[index]))
            values[span, index] = numbers
    columns = tuple(
        converters[index].column() if index in converters else Column(name, Kind.NUMERIC)
        for index, name in enumerate(names)
    )
    return Table(
        *(source, columns, values, np.ones(len(lines)), lines),
        undeclared=frozenset(column.name for column in columns if column.labels),
        dates=tuple((names[index], "") for index, made in converters.items() if made.holds_dates),
        forms=tuple((names[index], made.form) for index, made in converters.items() if made.form),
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
        log.warning("%s: %s.", source, "; ".join(decisions))


def _no_data(file: TextFile, line: int, complaint: str) -> InputError:
    return InputError(f"{file.source}, line {line}: {complaint}.", *DELETE_OR_KEEP)
