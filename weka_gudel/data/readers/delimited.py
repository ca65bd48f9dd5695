"""Read CSV and TSV: survey all cells, and then convert them. Only numbers stay in memory."""

from collections.abc import Mapping

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data.faults import ColumnFaults
from weka_gudel.data.files import TextFile
from weka_gudel.data.notation import ALWAYS_MISSING, NOTATIONS, is_number, milliseconds
from weka_gudel.data.readers.blocks import Blocks
from weka_gudel.data.readers.cells import Converter, Survey, converter_for
from weka_gudel.data.readers.layout import OR_KEEP, Layout, find_layout
from weka_gudel.data.reading import Reading, as_in_training
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, listed, log

_TOTALS = frozenset({"total", "totals", "grand total", "sum", "mean", "average"})


def read_delimited(file: TextFile, reading: Reading) -> Table:
    """A column that `reading` leaves out comes back empty, so that the others keep their places."""
    layout = find_layout(file, reading)
    places, names = list(layout.names), list(layout.names.values())
    kinds = reading.kinds(names, file.source)
    kept = {
        name: (places[index], list[str]())
        for name, index in reading.kept(names, file.source).items()
    }
    if (like := reading.like) is not None:  # Only training knows how its dates were written.
        spelled, dates = enumerate(as_in_training(names, like, file.source)), dict(like.dates)
        kinds |= {index: Kind.TEXT for index, name in spelled if name in dates}
    missing = ALWAYS_MISSING.union(reading.missing)
    surveys = {
        index: Survey(file.source, name, kinds.get(index), missing)
        for index, name in enumerate(names)
        if kinds.get(index, Kind.NUMERIC) is not None
    }
    blocks = Blocks(file, layout, reading.keep_rows)
    rows = _survey(blocks, {places[index]: survey for index, survey in surveys.items()})
    last_line, last_row = blocks.last_row
    if rows > 2 and layout.width > 1 and not reading.keep_rows and _is_note(last_row):
        raise _footer(file, last_line)

    marks = _decimal_marks(list(surveys.values()), layout, reading)
    converters, faults = {}, ColumnFaults(can_ignore=reading.like is None)
    for index, survey in surveys.items():
        with faults.minding(survey.name):
            converters[index] = converter_for(survey, marks, reading.decimal)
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
        file.source,
        columns,
        values,
        np.ones(rows),
        lines,
        decimal=decimal,
        undeclared=undeclared,
        dates=tuple((names[index], "") for index, made in converters.items() if made.holds_dates),
        kept={name: typed for name, (_, typed) in kept.items()},
    )


def _survey(blocks: Blocks, surveys: Mapping[int, Survey]) -> int:
    """Show each column to its survey, which is given by its place. Returns the number of rows."""

    def numeric() -> dict[int, tuple[str, frozenset[str]]]:
        return {place: known for place, survey in surveys.items() if (known := survey.as_numbers())}

    rows = 0
    for block in blocks.first_pass(numeric):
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


def _decimal_marks(surveys: list[Survey], layout: Layout, reading: Reading) -> set[str]:
    """What settles a column whose own numbers, such as 1,234, fit both marks."""
    shown = {mark for survey in surveys if (mark := survey.decimal_mark_shown())}
    if "," in shown:
        layout.decisions.append("read commas in numbers as decimal marks")
    if reading.decimal:
        return {reading.decimal}
    doubts = "".join(survey.ambiguous.cell for survey in surveys if survey.ambiguous)
    if not shown and reading.like is not None and (mark := reading.like.decimal):
        # The other mark groups thousands only in a file that is written as training's was.
        is_alike = layout.dialect.delimiter in {".": ",\t| ", ",": ";\t| "}[mark]
        has_other = any(other in doubts for other in NOTATIONS if other != mark)
        return set(NOTATIONS) if has_other and not is_alike else {mark}
    # Semicolons come with decimal commas, so among them neither mark can be taken for granted.
    if layout.dialect.delimiter == ";":
        return shown | {","} if shown and "," in doubts else shown or set(NOTATIONS)
    return shown or (set(NOTATIONS) if "," in doubts else {"."})


def _footer(file: TextFile, line: int) -> InputError:
    return InputError(
        f"{file.source}, line {line}: the last row looks like a total or a note below the table. "
        f"Delete it, {OR_KEEP}."
    )


def _is_note(cells: list[str]) -> bool:
    is_value = is_number(cells[0]) or milliseconds(cells[0]) is not None
    is_alone = len(cells) > 2 and not any(cells[1:]) and not is_value
    return is_alone or (cells[0].lower().rstrip(":") in _TOTALS and not all(cells))


def _sums_up(values: Floats) -> bool:
    """Whether the last row holds the others' sums in several columns, as no ordinary row could."""
    filled = values[:, ~np.isnan(values[-1]) & ~np.isnan(values[:-1]).all(axis=0)]
    with np.errstate(over="ignore", invalid="ignore"):
        is_sum = np.isclose(filled[-1], np.nansum(filled[:-1], axis=0), rtol=0.01)
    return bool((is_sum & (abs(filled[-1]) > np.nanmax(abs(filled[:-1]), axis=0))).sum() >= 2)
