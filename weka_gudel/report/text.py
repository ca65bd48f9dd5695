"""Small pieces of wording, and users' text made harmless for a terminal."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

WIDTH = 80
UNDEFINED = "-"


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
    return shown.lstrip("+-") if float(shown) == 0 else shown


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[str]:
    """Lay out a table: the first column to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    cells = ([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows)
    return [(" " * gap).join(row).rstrip() for row in cells]


def wrapped(text: str) -> list[str]:
    """Break text into lines, but never between a flag and its number."""
    glued = re.sub(r"(--[a-z]+) (?=[0-9])", "\\1\0", harmless(text))
    return [line.replace("\0", " ") for line in textwrap.wrap(glued, WIDTH, break_on_hyphens=False)]


def shortened(text: str, room: int) -> str:
    """Cut from the middle, since names that are alike tend to differ at their ends."""
    half = (room - 2) // 2
    return text if len(text) <= room else f"{text[:half]}..{text[-half:]}"
