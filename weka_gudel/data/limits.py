"""The largest input that is read. All lie well above what Weka can learn from in a day."""

from weka_gudel.callers import Option, Remedy
from weka_gudel.errors import InputError

UNPACKED_BYTES = 384 << 20
# A workbook's XML is read at a few megabytes a second.
WORKBOOK_BYTES = 128 << 20
LINE_BYTES = 8 << 20
LINES = 20_000_000
COLUMNS = 50_000
CELLS = 200_000_000
LABELS = 100_000
CLASSES = 1_000
NOT_LABELS = (
    Remedy("leave the column out with {}", Option("ignore")),
    Remedy("take it as free text with {}", Option("text")),
)


def check(count: int, limit: int, what: str, where: str, *remedies: Remedy) -> None:
    if count > limit:
        raise InputError(f"{where}: more than {limit:,} {what}, which is the limit.", *remedies)


def check_shape(rows: int, columns: int, where: str) -> None:
    check(columns, COLUMNS, "columns", where)
    check(rows * columns, CELLS, "cells (rows times columns)", where)


def check_sparse(stored: int, columns: int, where: str) -> None:
    check(columns, COLUMNS, "columns", where)
    check(stored, CELLS, "values other than 0", where)
