"""Find the table in a CSV file: where it starts, how wide it is, and its header."""

import re
from collections import Counter, deque
from collections.abc import Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from weka_gudel.callers import Option, Remedy
from weka_gudel.data import limits, notation
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.dialects import Dialect, Record, find_dialect
from weka_gudel.data.readers.totals import is_note
from weka_gudel.data.reading import Reading, check_unique, features_of, numbered_names
from weka_gudel.errors import InputError, quoted

_SAMPLE_LINES, _SAMPLE_CHARACTERS = 1000, 1 << 20
_INDEX_NAME = re.compile(r"|Unnamed: 0(\.\d+)?|index|level_0")
_MOST_ALIKE, _ENOUGH_ROWS, _MOST_NOTES = 0.8, 20, 50
DELETE_OR_KEEP = (
    Remedy("delete it"),
    Remedy("say with {} that it is data", Option("keep_rows", True)),
)
_UNIT_SEPARATOR = "\x1f"
_IN_ONE_CELL = (
    "A whole row is saved as one quoted cell. Split the cells into columns in your spreadsheet "
    "(Text to Columns), and save it again"
)


class Layout(NamedTuple):
    """The table with its `header` runs from `first_line` to `last_line`. A row has `width` cells.

    `names` has the columns to keep, by their place in a row, and `empty` the places that have
    neither name nor values. `decisions` collects what the user must be told.
    """

    dialect: Dialect
    first_line: int
    width: int
    names: dict[int, str]
    empty: list[int]
    header: list[str] | None
    decisions: list[str]
    last_line: int = limits.LINES + 1


def find_layout(file: TextFile, reading: Reading) -> Layout:
    layout = _from_the_top(file, reading)
    if reading.keep_rows or layout.width < 2:
        return layout
    file.stream.seek(0)
    numbers, lines = zip(*deque(enumerate(file.stream, 1), _MOST_NOTES), strict=True)
    if (start := _notes_below(lines, layout, file.source)) is None:
        return layout
    layout.decisions.append(f"skipped the notes below line {numbers[start] - 1}")
    return layout._replace(last_line=numbers[start] - 1)


def _notes_below(lines: Sequence[str], layout: Layout, source: str) -> int | None:
    """The place of an empty row after which there is nothing but rows of a single text."""
    start, notes = None, []
    for place in reversed(range(len(lines))):
        cells = next(layout.dialect.rows([lines[place]], source), Record(0, [])).cells
        if lines[place].count('"') % 2 or (cells and not is_note(cells)):
            break
        notes += cells
        # In a narrow table, a word alone may be a row with a gap.
        if not cells and notes and (layout.width > 2 or re.search("[ :]", "".join(notes))):
            start = place
    return start


def _from_the_top(file: TextFile, reading: Reading) -> Layout:
    sample = _sample(file)
    if (alone := _of_one_column(sample, reading, file.source)) is not None:
        return alone
    dialect = find_dialect(file, sample, reading)
    rows = [row for row in dialect.rows(sample, file.source) if row.cells]
    if not rows:
        raise InputError(f"{file.source} has no rows.")
    # A column with no name can be ignored by its number, even if it is nearly empty.
    ignored = {int(which) - 1 for which in reading.ignore if which.isdecimal() and len(which) < 9}
    width = _width(rows, ignored)
    limits.check_shape(file.lines, width, file.source)
    if width < 2:
        raise _one_column(sample[rows[-1].line - 1], rows, dialect, file.source)
    decisions = list(dialect.decisions(reading))

    start = _start(rows, width, reading)
    if start:
        decisions.append(f"skipped the title above line {rows[start].line}")
    top, *body = rows[start:]
    if len(top.cells) == width - 1 and _are_row_names([row.cells[0] for row in body]):
        top = Record(top.line, ["", *top.cells])  # R gives the column of row names no header.
    if not _has_header(top, body, width, reading, file.source):
        if reading.header is None and reading.like is None:
            decisions.append("found no header, so the columns are named column1, column2, ...")
        names = dict(enumerate(numbered_names(width)))
        return Layout(dialect, top.line, width, names, [], None, decisions)
    check_width(top, width, file.source)
    if not reading.keep_rows:
        _refuse_second_header(body, width, file.source)
    wanted = {*reading.keep, *reading.use, *(() if reading.like is None else reading.like.names)}
    names = _names(top, body, width, ignored, wanted, decisions, file.source)
    unnamed = (index for index in range(width) if index not in names)
    empty = [i for i in unnamed if not any(any(row.cells[i : i + 1]) for row in [top, *body])]
    return Layout(dialect, top.line, width, names, empty, top.cells[:width], decisions)


def check_width(row: Record, width: int, source: str) -> None:
    """Empty cells beyond the table's edge are harmless; all else would shift the columns."""
    if len(row.cells) < width or any(row.cells[width:]):
        remedy = (
            "Quote a value that holds the separator"
            if len(row.cells) > width
            else "Add an empty cell for each missing value, close any open quote, or delete the row"
        )
        if len(row.cells) == 1 and max(map(row.cells[0].count, ",;\t|")) >= width - 1:
            remedy = _IN_ONE_CELL
        raise InputError(
            f"{source}, line {row.line}: expected {width} values, but the row has "
            f"{len(row.cells)}. {remedy}. The row is {quoted(', '.join(row.cells))}."
        )


def _of_one_column(sample: list[str], reading: Reading, source: str) -> Layout | None:
    """New data for a model may hold just one column. Then nothing parts its cells."""
    if reading.like is None or reading.header is False:
        return None
    dialect = Dialect(_UNIT_SEPARATOR, reading.quote or "double")
    top = next((row for row in dialect.rows(sample, source) if row.cells), None)
    if (
        top is None
        or len(top.cells) > 1
        or top.cells[0].casefold() not in map(str.casefold, reading.like.names)
    ):
        return None
    return Layout(dialect, top.line, 1, {0: top.cells[0]}, [], top.cells, [])


def _one_column(last_line: str, rows: list[Record], dialect: Dialect, source: str) -> InputError:
    where = f"{source}, line {rows[0].line}"
    has_marks = any(all(mark in row.cells[0] for row in rows) for mark in ",;\t|")
    if has_marks and last_line.startswith('"'):
        return InputError(f"{where}: {_IN_ONE_CELL}.")
    return InputError(
        f"{where}: {quoted(dialect.delimiter)} splits it into only one column. Name the right "
        f"separator with {Option('delimiter')}."
    )


def _sample(file: TextFile) -> list[str]:
    lines, size = [], 0
    for line in islice(file.stream, _SAMPLE_LINES):
        lines.append(line)
        size += len(line)
        if size > _SAMPLE_CHARACTERS and len(lines) > 2:
            break
    if any("\0" in line for line in lines):
        raise InputError(
            f"{file.source} is not a text file. Save it as CSV, or name its {Option('encoding')}."
        )
    return lines


def _width(rows: list[Record], ignored: set[int]) -> int:
    """The usual length of a row, less any empty columns at the right edge."""
    lengths = Counter(len(row.cells) for row in rows)
    width = max(lengths, key=lambda length: (lengths[length], length))
    used = (n for row in rows for n, cell in enumerate(row.cells[:width]) if cell or n in ignored)
    return max(used, default=-1) + 1


def _start(rows: list[Record], width: int, reading: Reading) -> int:
    """How many rows of title stand above the table."""

    def could_be_title(cells: list[str]) -> bool:
        filled = sum(map(bool, cells))
        return (
            len(cells) < width
            or any(cells[width:])
            or (filled * 2 <= width and not cells[width - 1])
        )

    start = next((i for i, row in enumerate(rows) if not could_be_title(row.cells)), 0)
    votes = _header_votes(rows[start], rows[start + 1 :], width) if start else []
    if reading.header is not False and votes and sum(votes) >= _MOST_ALIKE * len(votes):
        return start
    # With no header below them, rows with several cells or a number may be broken data.
    for index, row in enumerate(rows[:start]):
        if any(row.cells[1:]) or notation.is_number(row.cells[0]) or len(row.cells) >= width:
            return index
    return start


def _header_votes(top: Record, body: list[Record], width: int) -> list[bool]:
    """For each column that can tell: is the top cell unlike those below it?"""
    over_numbers, over_labels = [], []
    absent = notation.ALWAYS_MISSING | notation.MISSING_AMONG_NUMBERS
    absent |= {error.lower() for error in notation.SPREADSHEET_ERRORS}
    rows = (row.cells for row in body if len(row.cells) >= width and row.cells != top.cells)
    for cell, column in zip(top.cells[:width], zip(*rows, strict=False), strict=False):
        below = [other for other in column if other.lower() not in absent]
        if cell.lower() in absent or not below:
            continue
        if 2 * sum(map(notation.is_amount, below[:50])) > len(below[:50]):
            units = {"", *(notation.without_unit(other)[1] for other in below[:5])}
            is_alike = notation.is_amount(cell) and notation.without_unit(cell)[1] in units
            over_numbers.append(not is_alike and below.count(cell) < 2)
        elif 2 * len(set(below)) <= len(below):
            over_labels.append(cell not in below)
    return over_numbers if over_numbers and all(over_numbers) else over_numbers + over_labels


def _refuse_second_header(body: list[Record], width: int, source: str) -> None:
    """Surveys are exported with one. Among labels it would pass for a row of rare ones."""
    votes = _header_votes(body[0], body[1:], width) if len(body) > _ENOUGH_ROWS else []
    if len(votes) > 1 and all(votes):
        raise InputError(
            f"{source}, line {body[0].line}: {quoted(', '.join(body[0].cells))} is unlike all rows "
            f"below it, as a second header or a row of units is.",
            *DELETE_OR_KEEP,
        )


def _has_header(top: Record, body: list[Record], width: int, reading: Reading, source: str) -> bool:
    if reading.header is not None:
        return reading.header
    votes = _header_votes(top, body, width)
    if reading.like is not None:
        if {*map(str.casefold, features_of(reading.like))} <= {*map(str.casefold, top.cells)}:
            return True
        if not votes and all(map(notation.is_amount, top.cells)):
            return False
    named = [cell for cell in top.cells if cell]
    counts_from = [n for n in (0, 1) if named == [str(n + i) for i in range(max(3, len(named)))]]
    if counts_from == [0] or not votes or sum(votes) >= _MOST_ALIKE * len(votes):
        return True
    if not any(votes) and not counts_from:
        return False
    raise InputError(
        f"{source}, line {top.line}: {quoted(', '.join(top.cells))} could be a header or a row of "
        f"data. Say which with {Option('header', True)} or {Option('header', False)}."
    )


def _names(
    top: Record,
    body: list[Record],
    width: int,
    ignored: set[int],
    wanted: set[str],
    decisions: list[str],
    source: str,
) -> dict[int, str]:
    names: dict[int, str] = {}
    for index, name in enumerate(top.cells[:width]):
        below = [row.cells[index] for row in body if len(row.cells) > index]
        if not name and names and index in ignored:
            name = f"column{index + 1}"
        if not name and not any(below):
            continue
        may_be_index = not names and name not in wanted and _INDEX_NAME.fullmatch(name)
        if may_be_index and _is_index(below, named=name.isalpha()):
            decisions.append(f"left out the index in column {index + 1} (column numbers skip it)")
        elif name:
            names[index] = name
        else:
            raise InputError(
                f"{source}, line {top.line}: column {index + 1} has values but no name.",
                *(Remedy("name it"), Remedy("delete it")),
                Remedy("leave it out with {}", Option("ignore", index + 1)),
            )
    remedy = f" If this is a row of data, say {Option('header', False)}."
    check_unique(list(names.values()), f"{source}, line {top.line}", remedy)
    return names


def _is_index(cells: list[str], named: bool = False) -> bool:
    """A column with no name may hold any row numbers. One called "index" must count the rows."""
    if named:
        return any(cells == [str(first + i) for i in range(len(cells))] for first in (0, 1))
    return all(map(str.isdigit, cells)) or _are_row_names(cells)


def _are_row_names(cells: list[str]) -> bool:
    """Rising row numbers, or words that all differ. Other numbers may be measurements."""
    if all(cell.isascii() and cell.isdigit() and len(cell) < 19 for cell in cells):
        return bool(cells) and all(int(a) < int(b) for a, b in pairwise(cells))
    return len(set(cells)) == len(cells) and not any(map(notation.is_number, cells))
