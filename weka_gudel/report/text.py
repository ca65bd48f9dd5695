"""Small pieces of wording, and users' text made harmless for a terminal."""

import re
import shlex
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from weka_gudel import shell
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import Metric

Cells = list[list[str]]
WIDTH = 80
UNDEFINED = "-"
_PIECE, _LARGEST_IN_DIGITS = 64, 1e12
# The paper's headings, as the page has them, where there is room.
_IN_WORDS = {
    "ties%": "ties %",
    "mem.loss": "member loss",
    "-good": "mended (−good)",
    "+bad": "spoiled (+bad)",
}
_IN_WORDS |= {"D_T": "dissent if right (D_T)", "D_F": "dissent if wrong (D_F)"}


def harmless(text: str) -> str:
    """Spell out control and direction characters, so that they cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1] if unicodedata.category(character)[0] == "C" else character
        for character in text
    )


def joined(words: Sequence[str]) -> str:
    """Join words as in: a, b and c."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: float, noun: str) -> str:
    shown = f"{count:,.1f}".removesuffix(".0")
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


def number(value: float | None, form: str, scale: float = 1) -> str:
    """An undefined value is never shown as a number."""
    if value is None or value != value:
        return UNDEFINED
    shown = format(value * scale, form)
    if "e+" in shown and abs(value * scale) < _LARGEST_IN_DIGITS:
        shown = format(value * scale, "+.0f" if form.startswith("+") else ".0f")
    return (shown.lstrip("+-") if float(shown) == 0 else shown).removesuffix(".")


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """Lay out a table: the first column to the left, the others to the right."""
    rows = [[harmless(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return [(" " * gap).join(row).rstrip() for row in cells]


def folded(rows: Sequence[Sequence[str]], gap: int = 1) -> list[str]:
    """As `aligned`, but a first cell that leaves the figures no room goes on over more lines."""
    figures = len(max(aligned([["", *row[1:]] for row in rows], gap), key=len))
    lines = []
    for first, *others in rows:
        *above, last = textwrap.wrap(
            harmless(first), max(WIDTH - figures, 16), subsequent_indent="  "
        ) or [""]
        lines += [*([line, *[""] * len(others)] for line in above), [last, *others]]
    return aligned(lines, gap)


def wrapped(text: str, width: int = WIDTH) -> list[str]:
    """Break text into lines, but never between a flag and its number."""
    glued = re.sub(r"(--[a-z]+) (?=[0-9])", "\\1\0", harmless(text))
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, width, break_on_hyphens=False)]


def command_lines(command: str, start: str = "  ") -> list[str]:
    """A shell command within the width, continued by backslashes so that it can still be pasted."""
    if shell.IS_WINDOWS:  # cmd and PowerShell do not agree on how a line goes on.
        return [start + harmless(command)]
    lines, room, indent = [start[:-1]], WIDTH - len(" \\"), len(start) + 2
    words = shlex.split(harmless(command))
    for word, following in zip(words, [*words[1:], ""], strict=True):
        size = room - indent if len(shlex.quote(word)) <= room - indent else _PIECE - indent + 4
        pieces = textwrap.wrap(word, size, drop_whitespace=False, break_on_hyphens=False)
        first, *rest = map(shlex.quote, pieces or [""])
        # A flag stays with its value.
        value = f" {following}" if word.startswith("-") and len(following) < _PIECE else ""
        if len(f"{lines[-1]} {first}{value}") > room:
            lines[-1:] = [f"{lines[-1]} \\", " " * (indent - 1)]
        lines[-1] += f" {first}"
        for piece in rest:  # A word goes on at the very start of the next line.
            lines[-1:] = [f"{lines[-1]}\\", piece]
    return lines


def shortened(text: str, room: int) -> str:
    """Cut from the middle, since names that are alike tend to differ at their ends."""
    half = (room - 2) // 2
    return text if len(text) <= room else f"{text[:half]}..{text[-half:]}"


class TermColumn(NamedTuple):
    heading: str
    term: str
    form: str
    scale: float
    is_root: bool = False

    def shown(self, value: float | None, sign: str = "") -> str:
        value = value**0.5 if self.is_root and value else value
        return number(value, sign + self.form, self.scale)

    def between(self, low: float | None, high: float | None) -> str:
        """An interval."""
        ends = self.shown(low, "+"), self.shown(high, "+")
        return UNDEFINED if UNDEFINED in ends else " to ".join(ends)


def term_columns(loss: Loss, in_words: bool = False) -> list[TermColumn]:
    """How to show the terms, the loss first. Only an error rate is a percentage."""
    unit = loss.form, loss.scale
    columns = [
        loss_column(loss),
        TermColumn("ties%", "tie_rate", ".1f", 100),
        TermColumn("mem.loss", "member_loss", *unit),
        TermColumn("-good", "good_diversity", *unit),
        TermColumn("+bad", "bad_diversity", *unit),
        TermColumn("D_T", "diversity_when_right", ".2f", 1),
        TermColumn("D_F", "diversity_when_wrong", ".2f", 1),
    ]
    if in_words:
        columns = [one._replace(heading=_IN_WORDS.get(one.heading, one.heading)) for one in columns]
    if not loss.has_schemes:
        return [*[lead_column(loss)] * loss.is_for_numbers, columns[0], *columns[2:5]]
    return columns if loss.is_rate else columns[:5]


def terms_cells(
    schemes: Sequence[str], terms: Mapping[str, Any], columns: list[TermColumn]
) -> Cells:
    """The paper's table. Each of the `terms` has a value for each scheme."""
    rows = ([name, *(c.shown(terms[c.term][n]) for c in columns)] for n, name in enumerate(schemes))
    return [["scheme", *(column.heading for column in columns)], *rows]


def loss_column(measure: Loss | Metric) -> TermColumn:
    return TermColumn(measure.heading, "loss", measure.form, measure.scale)


def lead_column(measure: Loss | Metric) -> TermColumn:
    """Squared loss is first shown as RMSE, which has the target's units."""
    column = loss_column(measure)
    is_squared = isinstance(measure, Loss) and measure.is_for_numbers
    return column._replace(heading="RMSE", is_root=True) if is_squared else column


class Sheet(NamedTuple):
    """A row of one cell is a heading for those below it.

    `terms` explain its columns and rows, and `dataset` is the short name of the one that it is of.
    """

    title: str
    cells: Cells
    note: str = ""
    terms: Sequence[tuple[str, str]] = ()
    dataset: str = ""
    lists_datasets: bool = False

    def lines(self, gap: int = 1) -> list[str]:
        """The table for a terminal, between its title and its note."""
        blocks = wrapped(self.title), folded(self.cells, gap), wrapped(self.note)
        return [line for block in blocks if block for line in ("", *block)][1:]


def as_text(blocks: Iterable[Iterable[str]]) -> str:
    """Blocks of lines, with two empty lines between them."""
    return "\n\n\n".join(map("\n".join, blocks)) + "\n"


class Best(str):
    """A cell that a paper would print in bold."""


def in_parts(rows: Cells, room: float, widths: Sequence[float] = ()) -> Iterator[Cells]:
    """A wide table in parts, each with the first column and as many others as fit the `room`.

    Without `widths`, each column counts as 1.
    """
    start, widths = 1, widths or [1] * len(rows[0])
    for end in range(2, len(widths) + 1):
        if end == len(widths) or sum(widths[start : end + 1]) > room:
            yield [[row[0], *row[start:end]] for row in rows]
            start = end
