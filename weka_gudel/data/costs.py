"""Cost matrices as Weka writes them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from weka_gudel.data.files import open_text
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.errors import InputError, listed, quoted

Matrix = tuple[tuple[float, ...], ...]
ByLabel = dict[str, dict[str, float]]


def read_costs(path: Path) -> Matrix:
    """A .cost file: the numbers of rows and columns, then the rows. % begins a comment."""
    with open_text(path, None) as file:
        texts = [
            (number, line.partition("%")[0].strip()) for number, line in enumerate(file.stream, 1)
        ]
    lines = [(number, text) for number, text in texts if text]
    if lines and lines[0][1].startswith("["):
        return costs_in_brackets(" ".join(text for _, text in lines), str(path))
    size, *rows = [_numbers(text, f"{path}, line {number}") for number, text in lines] or [()]
    if size != (len(rows), len(rows)) or any(len(row) != len(rows) for row in rows):
        raise InputError(
            f"{path} is not a cost matrix in Weka's form: a line such as 2 2, and then that many "
            "rows of that many costs."
        )
    return tuple(rows)


def costs_in_brackets(text: str, where: str) -> Matrix:
    """The form of Weka's command line: [0 1; 5 0]."""
    return tuple(_numbers(row, where) for row in text.strip("[] ").split(";"))


def in_brackets(costs: Iterable[Iterable[float]]) -> str:
    return f"[{'; '.join(' '.join(map(repr, row)) for row in costs)}]"


def order_of(classes: Sequence[str]) -> str:
    return f"the cost matrix's rows (true) and columns (predicted) stand for {listed(classes)}"


def _numbers(text: str, where: str) -> tuple[float, ...]:
    words = text.split()
    for word in words:
        if re.search("[,']", word) or not NOTATIONS["."].fits(word):
            raise InputError(f"{where}: {quoted(word)} is not a cost. Part numbers with spaces.")
    return tuple(map(NOTATIONS["."].value, words))
