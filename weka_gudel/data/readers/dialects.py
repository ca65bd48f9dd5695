"""How a text file parts and quotes its cells, and its rows once that is known."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from weka_gudel.callers import Option, overrides
from weka_gudel.data import notation
from weka_gudel.data.files import TextFile
from weka_gudel.data.reading import Reading
from weka_gudel.errors import InputError, quoted

_DELIMITERS = ",\t;|"
PADDING = " \t\n\x1a\N{NO-BREAK SPACE}\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\u3000"
_LAST_ROWS, _BLOCK_CHARACTERS = 20, 1 << 18
# C4.5 ends a row with a full stop, after which a bar may begin a comment.
_CLOSING_STOP = re.compile(r"\.[ \t]*(?:\|[^,\n]*)?$")
_WEKAS_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class Record(NamedTuple):
    line: int
    cells: list[str]


class Dialect(NamedTuple):
    """A space as the `delimiter` stands for any run of spaces and tabs.

    Attributes
    ----------
    quote : double, none, or single as Weka's CSVSaver writes them
    closing_stops : whether each row ends with C4.5's full stop
    commas_in_a_row : if known, a line that starts with a bar and has another number is a comment
    """

    delimiter: str
    quote: str = "double"
    closing_stops: bool = False
    commas_in_a_row: int | None = None

    def rows(self, lines: Iterable[str], source: str, first: int = 1) -> Iterator[Record]:
        """Each row with the line on which it starts, its cells unpadded. A blank row has none."""
        with self.reader(lines, source, first) as reader:
            line = first
            for cells in map(unpadded, reader):
                yield Record(line, cells if any(cells) else [])
                line = reader.line_num + first

    @contextmanager
    def reader(self, lines: Iterable[str], source: str, first: int) -> Iterator[Any]:
        """Python's CSV reader on these lines, of which the first has that number in the file."""
        if self.commas_in_a_row is not None:
            lines = ("\n" if line[:1] == "|" and self.is_comment(line) else line for line in lines)
        if self.closing_stops:
            lines = (_CLOSING_STOP.sub("", line) for line in lines)
        if self.delimiter == " ":
            lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in lines)
        if self.quote == "single":
            cell = _single_quoted(self.delimiter)
            lines = (cell.sub(_double_quoted, line) for line in lines)
        # Not strict, since that refuses a space after a closing quote; the caller checks widths.
        reader = csv.reader(
            lines,
            delimiter=self.delimiter,
            quoting=csv.QUOTE_NONE if self.quote == "none" else csv.QUOTE_MINIMAL,
            skipinitialspace=True,
        )
        try:
            yield reader
        except csv.Error as error:
            line = first + reader.line_num - 1
            raise InputError(
                f"{source}, line {line}: {error}. Is a quote left open? Try "
                f"{Option('quote', 'none')}."
            ) from None

    def is_comment(self, line: str) -> bool:
        return line.startswith("|") and self.commas_in_a_row not in (None, _commas(line))

    def decisions(self, reading: Reading) -> Iterator[str]:
        """What the user must be told."""
        if reading.delimiter is None and self.delimiter not in ",\t":
            yield f"split at {'spaces' if self.delimiter == ' ' else quoted(self.delimiter)}"
        if reading.quote is None and self.quote == "single":
            yield f"read single quotes as Weka writes them{overrides('quote')}"
        if self.closing_stops:
            yield f"left out the full stop that ends each row{overrides('keep_rows')}"


def unpadded(cells: Sequence[str]) -> list[str]:
    stripped = [cell.strip(PADDING) for cell in cells]
    if "".join(cells).isascii():
        return stripped
    # A Mac may save é as e and an accent.
    return [unicodedata.normalize("NFC", cell) for cell in stripped]


def find_dialect(file: TextFile, sample: list[str], reading: Reading) -> Dialect:
    delimiter = reading.delimiter or _delimiter(sample, file.source)
    dialect = Dialect(delimiter, reading.quote or _quote(file, delimiter))
    lines = [line for line in sample if line.strip()]
    if delimiter != "," or not lines or reading.keep_rows:
        return dialect
    dialect = dialect._replace(commas_in_a_row=Counter(map(_commas, lines)).most_common(1)[0][0])
    rows = (line for line in lines if not dialect.is_comment(line))
    trained = () if reading.like is None else reading.like.columns[-1].labels
    are_meant = any(label.endswith(".") for label in trained)
    return dialect._replace(closing_stops=not are_meant and all(map(_CLOSING_STOP.search, rows)))


def _delimiter(sample: list[str], source: str) -> str:
    """The one that gives most rows the same width, and then most numbers.

    csv.Sniffer takes a decimal comma for the separator when a title or no header is on top.
    """
    _refuse_padded(sample, source)
    rows = {delimiter: _split(sample, delimiter, source) for delimiter in _DELIMITERS + " "}

    def merit(delimiter: str) -> tuple[int, int]:
        alike = max(Counter(map(len, rows[delimiter])).values(), default=0)
        cells = (cell for row in rows[delimiter][-_LAST_ROWS:] for cell in row[:100])
        return alike, sum(map(notation.is_amount, cells))

    best = max(_DELIMITERS, key=merit)
    # Spaces also stand inside values, so they must do better, and leave no other mark unexplained.
    cells = (cell for row in rows[" "][-_LAST_ROWS:] for cell in row if " " not in cell)
    if merit(" ") <= merit(best) or any(
        re.search(r"[;|]|,(?![0-9])|(?<![0-9]),", c) for c in cells
    ):
        return best
    is_aligned = all(
        re.search(r"[0-9?]  +[-0-9?]", "\t".join(row)) for row in rows[best][-_LAST_ROWS:]
    )
    return best if best == "\t" and merit(best)[0] >= merit(" ")[0] and not is_aligned else " "


def _refuse_padded(sample: list[str], source: str) -> None:
    """A spreadsheet that splits a file of semicolons at its decimal commas pads the other rows."""
    top, *body = [line for line in sample if line.strip()] or [""]
    is_padded = re.fullmatch(r"[^,;]*+(?:;[^,;]*+)++,++\s*", top)
    if is_padded and 2 * sum(line.count(";") >= top.count(";") for line in body) > len(body):
        raise InputError(
            f"{source}, line {sample.index(top) + 1}: {quoted(top.strip())} has semicolons between "
            "its cells, and commas after them. Delete the commas that end the rows or, if commas "
            f"part the cells, give {Option('delimiter', ',')}."
        )


def _commas(line: str) -> int:
    return re.sub(r"\"[^\"]*\"|(?<![^,])'[^']*'", "", line).count(",")


def _split(sample: list[str], delimiter: str, source: str) -> list[list[str]]:
    if not any(delimiter in line or (delimiter == " " and "\t" in line) for line in sample):
        return []
    try:
        return [row.cells for row in Dialect(delimiter).rows(sample, source) if len(row.cells) > 1]
    except InputError:
        return []


def _quote(file: TextFile, delimiter: str) -> str:
    """Single, if some cell needs those that it has, and no line leaves another reading open."""
    whole_cell, are_needed = _single_quoted(delimiter), False
    other_quote = re.compile(rf"(?:^|{re.escape(delimiter)}) *+['\"]")
    for line in _lines_with_quotes(file):
        if other_quote.search(whole_cell.sub(r"\1x", line)):
            return "double"
        texts = (cell[2] for cell in whole_cell.finditer(line))
        are_needed = are_needed or any(re.search(r"[ ,{}]|\\['\"%\\]", text) for text in texts)
    return "single" if are_needed else "double"


def _lines_with_quotes(file: TextFile) -> Iterator[str]:
    file.stream.seek(0)
    while text := file.stream.read(_BLOCK_CHARACTERS) + file.stream.readline():
        if "'" in text or '"' in text:
            yield from (line for line in text.split("\n") if "'" in line or '"' in line)


def _single_quoted(delimiter: str) -> re.Pattern[str]:
    edge, padding = re.escape(delimiter), "" if delimiter == " " else " *+"
    return re.compile(rf"(^|{edge}){padding}'((?:[^'\\]|\\.)*+)'(?= *+$|{padding}{edge})")


def _double_quoted(cell: re.Match[str]) -> str:
    text = re.sub(r"\\(.)", lambda escape: _WEKAS_ESCAPES.get(escape[1], escape[1]), cell[2])
    return '{}"{}"'.format(cell[1], text.replace('"', '""'))
