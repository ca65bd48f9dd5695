"""Write ARFF that Weka reads back as it was meant, whatever the names hold."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

Cell = str | int | float | None
Row = Mapping[str, Cell]

_PLAIN = re.compile(r"[A-Za-z0-9_.+-]+")
# Control characters go as octal escapes, so the text is also harmless in a terminal.
_ESCAPES = {code: f"\\{code:03o}" for code in (*range(32), *range(127, 160))} | {
    ord(character): f"\\{character}" for character in "\\'"
}


def arff_lines(
    relation: str, columns: Mapping[str, Sequence[str] | None], rows: Iterable[Iterable[Cell]]
) -> Iterator[str]:
    """`columns` maps each name to its labels, or to None if it is numeric."""
    yield f"@relation {_quoted(relation)}\n\n"
    for name, labels in columns.items():
        kind = "numeric" if labels is None else "{" + ",".join(map(_quoted, labels)) + "}"
        yield f"@attribute {_quoted(name)} {kind}\n"
    yield "\n@data\n"
    for row in rows:
        yield ",".join(map(_cell, row)) + "\n"


def arff_of_rows(relation: str, names: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    """The `rows` are gone through twice."""
    cells = ([row[name] for name in names] for row in rows)
    return arff_lines(relation, columns_of(names, rows), cells)


def has_relation(path: Path, relation: str) -> bool:
    """Whether `arff_lines` could have written the file, as that relation."""
    with path.open("rb") as file:
        first = next(line for line in file if not line.startswith(b"%"))
    return first == f"@relation {relation}\n".encode()


def columns_of(names: Sequence[str], rows: Iterable[Row]) -> dict[str, list[str] | None]:
    """A column that holds text is nominal, with its labels in the order of their first use."""
    texts = dict.fromkeys((n, row[n]) for row in rows for n in names if isinstance(row[n], str))
    return {name: [str(text) for of, text in texts if of == name] or None for name in names}


@lru_cache(maxsize=4096)
def _quoted(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return _quoted(value)
    if value is None or not math.isfinite(value):
        return "?"
    return repr(float(value)).removesuffix(".0")
