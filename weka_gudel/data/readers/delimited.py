"""Read CSV and TSV: survey all cells, and then convert them. Only numbers stay in memory."""

from collections.abc import Mapping

import numpy as np

from weka_gudel.data.faults import ColumnFaults
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.blocks import Blocks
from weka_gudel.data.readers.cells import Converter, conventions_of, converter_for
from weka_gudel.data.readers.layout import DELETE_OR_KEEP, Layout, find_layout
from weka_gudel.data.readers.survey import Survey
from weka_gudel.data.readers.totals import NAMING_COLUMNS, Suspects, is_footer
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, log


def read_delimited(file: TextFile, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    layout = find_layout(file, reading)
    places, names = list(layout.names), list(layout.names.values())
    kinds = reading.kinds(names, file.source)
    kept = {
        name: (places[index], list[str]())
        for name, index in reading.kept(names, file.source).items()
    }
    trained_as = reading.trained_names(names, file.source)
    if reading.like is not None:  # Weka reads the dates of a pattern that ARFF declared.
        patterns = dict(reading.like.dates)
        kinds |= {index: Kind.TEXT for index, name in enumerate(trained_as) if patterns.get(name)}
    surveys = {
        index: Survey(file.source, name, kinds.get(index), reading, trained_as[index])
        for index, name in enumerate(names)
        if kinds.get(index, Kind.NUMERIC) is not None
    }
    blocks, suspects = Blocks(file, layout, reading.keep_rows), Suspects()
    rows = _survey(blocks, {places[index]: one for index, one in surveys.items()}, suspects)
    last_line, last_row = blocks.last_row
    if rows > 2 and layout.width > 1 and not reading.keep_rows and is_footer(last_row):
        raise _no_data(file, last_line, "the last row looks like a total or a note below the table")

    conventions = conventions_of([*surveys.values()], reading, layout.dialect.delimiter)
    if any(survey.decimal_mark_shown() == "," for survey in surveys.values()):
        layout.decisions.append("read commas in numbers as decimal marks")
    converters, faults = {}, ColumnFaults(can_ignore=reading.like is None)
    class_index = reading.class_place(names, file.source)
    for index, survey in surveys.items():
        with faults.minding(survey.name):
            converters[index] = converter_for(survey, conventions, index == class_index)
    faults.refuse()
    values, lines, done = np.full((rows, len(names)), np.nan), np.empty(rows, np.int64), 0
    # Numbers that were parsed in bulk are of no use in a column that has turned out to hold labels.
    if kept or any(
        not converters[index].takes_numbers for index in surveys if places[index] in blocks.parsed
    ):
        blocks.forget()
    for block in blocks.again():
        span = slice(done, done := done + len(block.lines))
        lines[span] = block.lines
        for place, typed in kept.values():
            typed += map(str, block.columns[place])
        for index, converter in converters.items():
            cells = block.columns[places[index]]
            values[span, index] = (
                cells if isinstance(cells, np.ndarray) else converter.convert(cells)
            )

    numeric = [index for index, converter in converters.items() if converter.takes_numbers]
    total = None if reading.keep_rows else suspects.first_total(values, numeric, last_row)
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
        np.ones(rows),
        lines,
        decimal=conventions.decimal,
        undeclared=frozenset(column.name for column in columns if column.labels),
        dates=tuple((names[index], "") for index, made in converters.items() if made.holds_dates),
        forms=tuple((names[index], made.form) for index, made in converters.items() if made.form),
        kept={name: typed for name, (_, typed) in kept.items()},
    )


def _survey(blocks: Blocks, surveys: Mapping[int, Survey], suspects: Suspects) -> int:
    """Show each column to its survey, which is given by its place. Returns the number of rows."""

    def numeric() -> dict[int, tuple[str, frozenset[str]]]:
        return {place: known for place, survey in surveys.items() if (known := survey.as_numbers())}

    rows = 0
    for block in blocks.first_pass(numeric):
        for place, cells in enumerate(block.columns[:NAMING_COLUMNS]):
            if not isinstance(cells, np.ndarray):
                suspects.see(place, cells, rows)
        rows += len(block.lines)
        for place, survey in surveys.items():
            if isinstance(cells := block.columns[place], np.ndarray):
                survey.numbers += int((~np.isnan(cells)).sum())
            else:
                survey.see(cells, block.lines)
    return rows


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
