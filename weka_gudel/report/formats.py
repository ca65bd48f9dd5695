"""Rows for other programs: JSON, CSV and ARFF."""

import csv
import io
import json
import re
from collections.abc import Callable, Sequence

from weka_gudel.report.text import harmless
from weka_gudel.store.arff import Cell, Row, arff_of_rows

_FORMULA_STARTS = ("=", "+", "-", "@")
# Labels such as + and -1 are common, and no formulas.
_SIGN_OR_NUMBER = re.compile(r"[+-][0-9]*\.?[0-9]*")


def as_json(columns: Sequence[str], rows: Sequence[Row]) -> str:
    objects = [{name: row[name] for name in columns} for row in rows]
    return json.dumps(objects, indent=2, allow_nan=False) + "\n"


def as_csv(columns: Sequence[str], rows: Sequence[Row], delimiter: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(row[name]) for name in columns] for row in rows)
    return text.getvalue()


def as_arff(columns: Sequence[str], rows: Sequence[Row]) -> str:
    return "".join(arff_of_rows("gudel-summary", columns, rows))


FORMATS: dict[str, Callable[[Sequence[str], Sequence[Row]], str]] = {
    "json": as_json,
    "csv": as_csv,
    "arff": as_arff,
}


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that looks like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return cell
    text = harmless(cell)
    is_formula = text.lstrip().startswith(_FORMULA_STARTS) and not _SIGN_OR_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
