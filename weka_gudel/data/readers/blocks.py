"""A CSV file's rows of data, checked, in blocks of columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import length_hint
from typing import NamedTuple

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.data.files import TextFile
from weka_gudel.data.readers import bulk
from weka_gudel.data.readers.dialects import Record
from weka_gudel.data.readers.layout import DELETE_OR_KEEP, Layout, check_width
from weka_gudel.errors import InputError, quoted

# The first block shows which columns hold numbers.
_FIRST_LINES, _BLOCK_CELLS = 100, 250_000
# A smaller file is read row by row in less time than it takes to import pandas.
_LEAST_CELLS_IN_BULK = 200_000

Numeric = Callable[[], Mapping[int, tuple[str, frozenset[str]]]]


class Block(NamedTuple):
    lines: Sequence[int]
    columns: Sequence[bulk.ColumnCells]


class Blocks:
    """Two passes over a file. Blocks that were parsed in bulk are kept for the second.

    Attributes
    ----------
    parsed : the places of the columns that came as numbers in any block
    last_row : known after the first pass
    """

    def __init__(self, file: TextFile, layout: Layout, keep_rows: bool) -> None:
        self._file, self._layout, self._keep_rows = file, layout, keep_rows
        self._kept: dict[int, Block] = {}
        # If only the first is not among them, the file need not be read again.
        self._all: list[Block] | None = []
        self._lines_read = 0
        self.parsed: set[int] = set()
        self.last_row = Record(0, [])

    def first_pass(self, numeric: Numeric) -> Iterator[Block]:
        """`numeric` tells `bulk.columns_of` what the blocks so far have shown."""
        is_large = self._file.lines * self._layout.width >= _LEAST_CELLS_IN_BULK
        for block in self._blocks(numeric if is_large else None):
            if self._all is not None and (not self._all or block.lines[0] in self._kept):
                self._all.append(block)
            else:
                self._all = None
            yield block

    def again(self) -> Iterator[Block]:
        return self._blocks(None) if self._all is None else iter(self._all)

    def forget(self) -> None:
        """The second pass will have all cells as text."""
        self._kept, self._all = {}, None

    def _blocks(self, numeric: Numeric | None) -> Iterator[Block]:
        self._file.stream.seek(0)
        self._lines_read, size, gaps = 0, _FIRST_LINES, list[int]()
        last = self._layout.last_line
        while texts := list(islice(self._file.stream, max(0, min(size, last - self._lines_read)))):
            first, size = self._lines_read + 1, 1 + _BLOCK_CELLS // self._layout.width
            self._lines_read += len(texts)
            if numeric and first > self._layout.first_line:
                self._parse_in_bulk(texts, first, numeric)
            if first in self._kept:
                (self.last_row,) = self._rows(texts[-1:], self._lines_read, gaps)
                yield self._kept[first]
            elif rows := list(self._rows(texts, first, gaps)):
                self.last_row = Record(rows[-1].line, rows[-1].cells[: self._layout.width])
                numbers, cells = zip(*rows, strict=True)
                yield Block(numbers, list(zip(*cells, strict=False)))
        if gaps:
            self._layout.decisions.append(
                f"skipped empty rows or comments ({len(gaps)}, from line {gaps[0]})"
            )

    def _later_lines(self) -> Iterator[str]:
        for line in self._file.stream:
            self._lines_read += 1
            yield line

    def _parse_in_bulk(self, texts: list[str], first: int, numeric: Numeric) -> None:
        if (columns := bulk.columns_of(texts, self._layout, numeric())) is not None:
            self._kept[first] = Block(range(first, first + len(texts)), columns)
            self.parsed |= {n for n, cells in enumerate(columns) if isinstance(cells, np.ndarray)}

    def _rows(self, texts: list[str], first: int, gaps: list[int]) -> Iterator[Record]:
        """Those that start in the `texts`. The last may go on in later lines."""
        file, layout, left = self._file, self._layout, iter(texts)
        for row in layout.dialect.rows(chain(left, self._later_lines()), file.source, first):
            if row.line >= layout.first_line and not row.cells:
                gaps.append(row.line)
            elif row.line >= layout.first_line:
                self._check(row)
                yield row
            if not length_hint(left):
                return

    def _check(self, row: Record) -> None:
        file, layout = self._file, self._layout
        if len(row.cells) != layout.width:
            check_width(row, layout.width, file.source)
        if "\n" in "".join(row.cells):
            layout.decisions.append("kept line breaks inside quoted cells")
        if not self._keep_rows:
            _check_is_data(row, layout, file)
        if layout.empty and any(row.cells[index] for index in layout.empty):
            raise _stray(
                row,
                file,
                "has a value in a column with no name",
                Remedy("name it"),
                Remedy("{} it", Option("ignore")),
            )


def _check_is_data(row: Record, layout: Layout, file: TextFile) -> None:
    if "\n" in "".join(row.cells):
        _check_quotes(row, layout, file.source)
    if row.cells[: layout.width] == layout.header:
        raise _stray(row, file, "repeats the header", *DELETE_OR_KEEP)
    if row.cells[0][:1] in ("", "-") and not "".join(row.cells).strip("-"):
        raise _stray(row, file, "looks like a rule or a row of units", *DELETE_OR_KEEP)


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
                f"{Option('quote', 'none')} takes quotes as plain characters, and {Option('keep_rows', True)} this as one cell."
            )


def _stray(row: Record, file: TextFile, complaint: str, *remedies: Remedy) -> InputError:
    return InputError(
        f"{file.source}, line {row.line}: {quoted(', '.join(row.cells))} {complaint}.", *remedies
    )
