"""Rows for other programs: JSON, CSV and ARFF."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from weka_gudel.report.text import harmless
from weka_gudel.store.arff import Cell, Row, arff_of_rows

_ROWS_A_BATCH = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@")
# Labels such as + and -1 are common, and no formulas.
_SIGN_OR_NUMBER = re.compile(r"[+-][0-9]*\.?[0-9]*")


def as_json(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[str]:
    start = "["
    for some in in_batches(rows):
        objects = [{name: row[name] for name in columns} for row in some]
        yield start + json.dumps(objects, indent=2, allow_nan=False)[1:-2]
        start = ","
    yield "[]\n" if start == "[" else "\n]\n"


def as_csv(columns: Sequence[str], rows: Iterable[Row], delimiter: str = ",") -> Iterator[str]:
    for some in in_batches(chain([dict(zip(columns, columns, strict=True))], rows)):
        writer = csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n")
        writer.writerows([_inert(row[name]) for name in columns] for row in some)
        yield text.getvalue()


FORMATS: dict[str, Callable[[Sequence[str], Iterable[Row]], Iterator[str]]] = {
    "json": as_json,
    "csv": as_csv,
    "arff": partial(arff_of_rows, "gudel-summary"),
}


def in_batches(rows: Iterable[Row]) -> Iterator[list[Row]]:
    rest = iter(rows)
    return iter(lambda: list(islice(rest, _ROWS_A_BATCH)), [])


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that looks like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return cell
    text = harmless(cell)
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not _SIGN_OR_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
