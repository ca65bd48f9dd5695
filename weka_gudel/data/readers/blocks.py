"""A CSV file's rows of data, checked, in blocks of columns."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Floats
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers.dialects import PADDING, Record, unpadded
from weka_gudel.data.readers.layout import DELETE_OR_KEEP, Layout, check_width
from weka_gudel.errors import InputError, quoted

# The first block is short, since it is looked at cell by cell.
_FIRST_ROWS, BLOCK_CELLS = 100, 10_000


class Block(NamedTuple):
    """Some rows, with the lines on which they start.

    Each of the `columns` is its cells joined by zero bytes, which takes a fraction of their memory.
    `numbers` has, by their indices in the table, the columns that could be converted at once.
    """

    lines: Sequence[int]
    columns: list[str]
    numbers: dict[int, Floats | None]

    def cells(self, place: int) -> list[str]:
        return self.columns[place].split("\0")


def blocks_of(file: TextFile, layout: Layout, keep_rows: bool) -> Iterator[Block]:
    """The rows of data. Empty rows and comments are skipped, and any other stray row is refused."""
    file.stream.seek(0)
    line, size, gaps = layout.first_line, _FIRST_ROWS, list[int]()
    texts = islice(file.stream, line - 1, layout.last_line)
    with layout.dialect.reader(texts, file.source, line) as reader:
        if layout.header is not None:
            next(reader)
            line += reader.line_num
        while rows := list(islice(reader, size)):
            start, line = line, layout.first_line + reader.line_num
            lines: Sequence[int] = range(start, line)
            if has_breaks := len(lines) > len(rows):
                layout.decisions.append("kept line breaks inside quoted cells")
                spans = (1 + "".join(row).count("\n") for row in rows)
                lines = list(accumulate(spans, initial=start))[:-1]
            for place in _unusual(rows, layout, has_breaks):
                row = Record(lines[place], unpadded(rows[place]))
                rows[place] = _checked(row, layout, keep_rows, file.source)
            if not all(rows):
                gaps += (number for number, row in zip(lines, rows, strict=True) if not row)
                lines = [number for number, row in zip(lines, rows, strict=True) if row]
            if lines:
                every = list(chain.from_iterable(rows))
                columns = (every[place :: layout.width] for place in range(layout.width))
                yield Block(lines, [_joined(cells, file.source) for cells in columns], {})
            size = 1 + BLOCK_CELLS // layout.width
    if gaps:
        layout.decisions.append(
            f"skipped empty rows or comments ({len(gaps)}, from line {gaps[0]})"
        )


def _unusual(rows: list[list[str]], layout: Layout, has_breaks: bool) -> list[int]:
    """The places of the rows that could be anything but data, and so need a closer look."""
    starts, width, junk = ("", (layout.header or [""])[0].strip("-")), layout.width, f"{PADDING}-"
    if has_breaks or layout.empty or not starts[1].isascii():
        return list(range(len(rows)))
    return [n for n, row in enumerate(rows) if len(row) != width or row[0].strip(junk) in starts]


def _joined(cells: Sequence[str], source: str) -> str:
    text = "\0".join(cells)
    if text.count("\0") >= len(cells):
        raise InputError(f"{source} holds a zero byte, so it is not a text file. Save it as CSV.")
    is_bare = text.isascii() and not any(mark in text for mark in PADDING)
    return text if is_bare else "\0".join(unpadded(cells))


def _checked(row: Record, layout: Layout, keep_rows: bool, source: str) -> list[str]:
    """The row's cells within the table's width. An empty row has none."""
    if not any(row.cells):
        return []
    check_width(row, layout.width, source)
    cells = row.cells[: layout.width]

    def refusal(fault: str, *remedies: Remedy) -> InputError:
        shown = quoted(", ".join(row.cells))
        return InputError(f"{source}, line {row.line}: {shown} {fault}.", *remedies)

    if not keep_rows:
        _check_quotes(row, layout, source)
        if cells == layout.header:
            raise refusal("repeats the header", *DELETE_OR_KEEP)
        if not "".join(cells).strip("-"):
            raise refusal("looks like a rule or a row of units", *DELETE_OR_KEEP)
    if any(cells[index] for index in layout.empty):
        remedies = Remedy("name it"), Remedy("{} it", Option("ignore"))
        raise refusal("has a value in a column with no name", *remedies)
    return cells


def _check_quotes(row: Record, layout: Layout, source: str) -> None:
    """A stray quote makes one cell of whole rows, and may leave the row's width right."""
    separators = layout.width - 1
    for cell in (cell for cell in row.cells if "\n" in cell):
        per_line = [line.count(layout.dialect.delimiter) for line in cell.split("\n")]
        if separators in per_line[1:] or sum(per_line) == (len(per_line) - 1) * separators:
            raise InputError(
                f"{source}, line {row.line}: a quote opens here and takes in the next rows, as "
                f"{quoted(cell)}.",
                Remedy("close it"),
                Remedy('write a quote inside a value as ""'),
                Remedy("take quotes as plain characters with {}", Option("quote", "none")),
                Remedy("keep this as one cell with {}", Option("keep_rows", True)),
            )
