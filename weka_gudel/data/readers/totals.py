"""Find the rows of totals and subtotals that spreadsheets keep among their data."""

import re
from collections.abc import Sequence
from itertools import compress

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data.dates import readings
from weka_gudel.data.notation import is_amount

TOTAL = re.compile(r"(?i)\b(?:(?:sub|grand)?totals?|sum|mean|average|\w*summe|gesamt\w*)\b")
# A total has its name in one of the first columns.
NAMING_COLUMNS = 3
_FEWEST_SUMMED, _FEWEST_ABOVE_UNNAMED = 2, 10


class Suspects:
    """The rows that call themselves totals, and those whose first cell is empty.

    Either may be data, as a "total loss" is. So their numbers decide.
    """

    def __init__(self) -> None:
        self._named: set[int] = set()
        self._unnamed: set[int] = set()

    def see(self, place: int, cells: Sequence[str], first_row: int) -> None:
        distinct, rows = set(cells), range(first_row, first_row + len(cells))
        if TOTAL.search("\n".join(distinct)):
            names = set(filter(TOTAL.search, distinct))
            self._named.update(compress(rows, map(names.__contains__, cells)))
        if place == 0 and "" in distinct:
            self._unnamed.update(compress(rows, map("".__eq__, cells)))

    def first_total(self, values: Floats, numeric: list[int], last_row: list[str]) -> int | None:
        """The first row that is a total, judged by the `numeric` columns of the table."""
        is_unlabelled = len(values) > _FEWEST_ABOVE_UNNAMED and not last_row[-1]
        last = {len(values) - 1} if is_unlabelled else set()
        for suspects, least_columns in ((self._named, 1), (self._unnamed, 2), (last, 2)):
            if suspects and len(numeric) >= least_columns:
                rows, numbers = np.array(sorted(suspects)), values[:, numeric]
                counts, filled = _summing_columns(numbers, rows), (~np.isnan(numbers[rows])).sum(1)
                totals = rows[(counts >= least_columns) & (3 * counts >= filled)]
                if 2 * len(totals) > len(rows):
                    return int(totals[0])
        return None


def is_note(cells: list[str]) -> bool:
    """Whether a row has a single cell, of text."""
    filled = [cell for cell in cells if cell]
    return len(filled) == 1 and not is_amount(filled[0]) and not readings(filled[0])


def is_footer(cells: list[str]) -> bool:
    """Whether a table's last row is a note, or is named as a total and has gaps."""
    is_alone = len(cells) > 2 and bool(cells[0]) and is_note(cells)
    is_named = TOTAL.fullmatch(cells[0].rstrip(":").lower().removeprefix("grand ")) is not None
    return is_alone or (is_named and not all(cells))


def _summing_columns(numbers: Floats, rows: Ints) -> Ints:
    """For each of the rows, in how many columns it sums a section or the table, or is the mean."""
    data = np.delete(numbers, rows, axis=0)
    places = rows - np.arange(len(rows))  # Among the rows of data.
    edges = np.concatenate([[0], places, [len(data)]])
    sections = (edges[:-2], places), (places, edges[2:]), (0 * places, 0 * places + len(data))
    own = numbers[rows]
    with np.errstate(all="ignore"):
        running = np.vstack([np.zeros(data.shape[1]), np.nan_to_num(data).cumsum(axis=0)])
        fits = np.isclose(own, running[-1] / (~np.isnan(data)).sum(axis=0), rtol=0.002)
        fits &= (places == len(data))[:, None] & (own != np.round(own))
        for start, end in sections:
            is_long = (end - start >= _FEWEST_SUMMED)[:, None]
            fits |= is_long & np.isclose(own, running[end] - running[start], rtol=0.002)
    return np.asarray((fits & (own != 0)).sum(axis=1))
