"""Find the rows of totals and subtotals that spreadsheets keep among their data."""

import re
from collections.abc import Iterable, Sequence
from itertools import compress, count

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.data.dates import readings
from weka_gudel.data.notation import is_amount

TOTAL = re.compile(
    r"(?i)\b(?:(?:sub|grand)?tota+l[es]?|suma?|som+[ae]|mean|average|\w*(?:summe|ergebnis)|gesamt\w*)\b"
)
_WORD = re.compile("[A-Za-z]{3}")
# A total has its name in one of the first columns.
NAMING_COLUMNS = 3
_FEWEST_SUMMED, _MANY = 2, 10


def first_total(
    values: Floats, numeric: list[int], names: Iterable[Sequence[str]], is_unlabelled: bool
) -> int | None:
    """The first row that is a total, judged by the `numeric` columns of the table.

    A row may be one if it says so among the `names`, which are the first columns' cells; if its
    first cell is empty; or if it is the last and `is_unlabelled`. But so may data, as a "total
    loss" is. So their numbers decide.
    """
    named, unnamed = set[int](), set[int]()
    for place, cells in enumerate(names):
        if _WORD.search("".join(cells)) and (totals := set(filter(TOTAL.search, set(cells)))):
            named.update(compress(count(), map(totals.__contains__, cells)))
        if place == 0 and "" in cells:
            unnamed.update(compress(count(), map("".__eq__, cells)))
    last = {len(values) - 1} if is_unlabelled and len(values) > _MANY else set()
    for possible, least_columns in ((named, 1), (unnamed, 2), (last, 2)):
        if 0 < len(possible) < len(values) and len(numeric) >= least_columns:
            rows, numbers = np.array(sorted(possible)), values[:, numeric]
            of_part, of_all = (
                _are_enough(fits, numbers[rows], least_columns)
                for fits in _summaries(numbers, rows)
            )
            is_proven = of_all.any() and len(numbers) > len(rows) + _MANY
            if is_proven or 2 * of_part.sum() > len(rows):
                return int(rows[of_part.argmax()])
    return _first_sum(values, numeric)


def _first_sum(values: Floats, numeric: list[int]) -> int | None:
    """The first row, of any name, that sums all above it too exactly for chance."""
    evidence = np.zeros(len(values))[1:]
    for index in numeric:
        column = np.nan_to_num(values[:, index])
        with np.errstate(all="ignore"):
            own, sums, counts = column[1:], column.cumsum()[:-1], (column != 0).cumsum()[:-1]
            fits = (abs(own - sums) < 1e-9 * abs(own)) & (counts > _FEWEST_SUMMED)
        evidence += fits * (abs(own) > 2 * _MANY) * (1 + (counts >= _MANY))
    rows = np.flatnonzero((evidence >= 2) & (3 * evidence >= len(numeric)))
    return int(rows[0]) + 1 if len(rows) else None


def is_note(cells: list[str]) -> bool:
    """Whether a row has a single cell, of text."""
    filled = [cell for cell in cells if cell]
    return len(filled) == 1 and not is_amount(filled[0]) and not readings(filled[0])


def is_footer(cells: list[str]) -> bool:
    """Whether a table's last row is a note, or is named as a total and has gaps."""
    is_alone = len(cells) > 2 and bool(cells[0]) and is_note(cells)
    is_named = TOTAL.fullmatch(cells[0].rstrip(":").lower().removeprefix("grand ")) is not None
    return is_alone or (is_named and not all(cells))


def _are_enough(fits: Bools, numbers: Floats, least_columns: int) -> Bools:
    counts = fits.sum(axis=1)
    return np.asarray((counts >= least_columns) & (3 * counts >= (~np.isnan(numbers)).sum(axis=1)))


def _summaries(numbers: Floats, rows: Ints) -> tuple[Bools, Bools]:
    """Mark these rows' cells that are a section's sum or mean, and those that sum the table."""
    data, own = np.delete(numbers, rows, axis=0), numbers[rows]
    places = rows - np.arange(len(rows))  # Among the rows of data.
    edges = np.concatenate([[0], places, [len(data)]])
    sections = (edges[:-2], places), (places, edges[2:]), (0 * places, 0 * places + len(data))
    with np.errstate(all="ignore"):
        sums, counts = (
            np.vstack([np.zeros(data.shape[1]), part.cumsum(axis=0)])
            for part in (np.nan_to_num(data), ~np.isnan(data))
        )
        fits = np.zeros(own.shape, bool)
        for start, end in sections:
            total, size = sums[end] - sums[start], counts[end] - counts[start]
            is_sum = (size >= _FEWEST_SUMMED) & np.isclose(own, total, rtol=0.002) & (own != 0)
            # Measurements may all lie near their mean, so a section's must be met exactly.
            slack = np.where((size == counts[-1]) & (places == len(data))[:, None], 0.002, 1e-9)
            is_mean = (size >= _FEWEST_SUMMED) & (abs(own * size - total) <= slack * abs(total))
            fits |= is_sum | (is_mean & (own != np.round(own)) & (own != data[start % len(data)]))
    return fits, is_sum
