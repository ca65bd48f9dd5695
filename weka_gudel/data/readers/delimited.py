"""Read CSV and TSV: survey all cells, and then convert them."""

from collections.abc import Mapping

import numpy as np

from weka_gudel.data.faults import ColumnFaults
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.blocks import Block, blocks_of
from weka_gudel.data.readers.cells import Converter, conventions_of, converter_for
from weka_gudel.data.readers.layout import DELETE_OR_KEEP, Layout, find_layout
from weka_gudel.data.readers.survey import Survey
from weka_gudel.data.readers.totals import NAMING_COLUMNS, PossibleTotals, is_footer
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, log


def read_delimited(file: TextFile, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    layout = find_layout(file, reading)
    places, names = list(layout.names), list(layout.names.values())
    kinds = reading.kinds(names, file.source)
    trained_as = reading.trained_names(names, file.source)
    if reading.like is not None:  # Weka reads the dates of a pattern that ARFF declared.
        patterns = dict(reading.like.dates)
        kinds |= {index: Kind.TEXT for index, name in enumerate(trained_as) if patterns.get(name)}
    surveys = {
        index: Survey(file.source, name, kinds.get(index), reading, trained_as[index])
        for index, name in enumerate(names)
        if kinds.get(index, Kind.NUMERIC) is not None
    }
    blocks, possible = _surveyed(file, layout, {places[i]: s for i, s in surveys.items()}, reading)
    last_row = [text.rpartition("\0")[2] for text in blocks[-1].columns] if blocks else []
    lines = np.concatenate([np.empty(0, np.int64), *(block.lines for block in blocks)])
    if len(lines) > 2 and layout.width > 1 and not reading.keep_rows and is_footer(last_row):
        raise _no_data(file, lines[-1], "the last row looks like a total or a note below the table")

    conventions = conventions_of([*surveys.values()], reading, layout.dialect.delimiter)
    if any(survey.decimal_mark_shown() == "," for survey in surveys.values()):
        layout.decisions.append("read commas in numbers as decimal marks")
    converters, faults = {}, ColumnFaults(can_ignore=reading.like is None)
    class_index = reading.class_place(names, file.source)
    for index, survey in surveys.items():
        with faults.minding(survey.name):
            converters[index] = converter_for(survey, conventions, index == class_index)
    faults.refuse()
    kept = {
        name: [cell for block in blocks for cell in block.cells(places[index])]
        for name, index in reading.kept(names, file.source).items()
    }
    values, done = np.full((len(lines), len(names)), np.nan), 0
    for block in blocks:
        span = slice(done, done := done + len(block.lines))
        for index, converter in converters.items():
            numbers = block.numbers.pop(places[index])
            if numbers is None or not converter.takes_numbers:
                numbers = converter.convert(block.cells(places[index]))
            values[span, index] = numbers
    numeric = [index for index, converter in converters.items() if converter.takes_numbers]
    total = None if reading.keep_rows else possible.first_total(values, numeric, last_row)
    if total is not None:
        raise _no_data(file, lines[total], "the row looks like a total of other rows")
    _tell(file.source, layout, {names[index]: made for index, made in converters.items()})
    columns = tuple(
        converters[index].column() if index in converters else Column(name, Kind.NUMERIC)
        for index, name in enumerate(names)
    )
    return Table(
        file.source,
        columns,
        values,
        np.ones(len(lines)),
        lines,
        decimal=conventions.decimal,
        undeclared=frozenset(column.name for column in columns if column.labels),
        dates=tuple((names[index], "") for index, made in converters.items() if made.holds_dates),
        forms=tuple((names[index], made.form) for index, made in converters.items() if made.form),
        kept=kept,
    )


def _surveyed(
    file: TextFile, layout: Layout, surveys: Mapping[int, Survey], reading: Reading
) -> tuple[list[Block], PossibleTotals]:
    """Read the rows, and show each column to the survey that has its place."""
    blocks, possible, rows = [], PossibleTotals(), 0
    for block in blocks_of(file, layout, reading.keep_rows):
        for place, survey in surveys.items():
            block.numbers[place] = survey.see_block(block.columns[place], block.lines)
        for place in range(min(NAMING_COLUMNS, layout.width)):
            if place == 0 or block.numbers.get(place) is None:
                possible.see(place, block.cells(place), rows)
        blocks.append(block)
        rows += len(block.lines)
    return blocks, possible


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
