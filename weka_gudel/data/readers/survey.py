"""The first pass over a column of text cells: what they could be, and where each kind stood."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data import dates, limits, notation
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Kind
from weka_gudel.errors import quoted

# Up to this many different values can pass for labels, even if they look like measurements.
FEW_LABELS = 10
_GAP = "\1"  # It stands in for a missing value.


class Occurrence(NamedTuple):
    line: int
    cell: str


class Survey:
    """What has been seen of one column.

    Attributes
    ----------
    kind : the column's kind, if the user or the training data settled it
    numbers, dates, words : how many cells are of each sort
    first_lines : the line on which each cell that is no number or date first stood
    misfits : for each decimal mark or order of dates, the first cell that rules it out
    ambiguous : the first cell that has another value under another mark or order
    units : the first number with each unit, such as % or $. The first with none is under ""
    spans : under each order, the earliest and the latest date
    errors : the spreadsheet errors, such as #N/A, that were seen
    trained_form : the column's entry in the `forms` of the training data, by its name there
    counts : what the numbers of the lines count
    """

    counts = "line"

    def __init__(
        self, source: str, name: str, kind: Kind | None, reading: Reading, trained_as: str = ""
    ) -> None:
        self.source, self.name, self.kind, self.reading = source, name, kind, reading
        self.missing = reading.missing_in(trained_as)
        self.trained_form = (
            dict(reading.like.forms).get(trained_as) if reading.like is not None else None
        )
        self.numbers = self.dates = self.words = 0
        self.some_numbers: set[str] = set()
        self.some_dates: set[str] = set()
        self.first_lines: dict[str, int] = {}
        self.misfits: dict[str, Occurrence] = {}
        self.ambiguous: Occurrence | None = None
        self.first_date: Occurrence | None = None
        self.units: dict[str, Occurrence] = {}
        self.has_amounts = False
        self.spans: dict[str, tuple[float, float]] = {}
        self.errors: set[str] = set()

    def see(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        may_be_values = self.kind in (None, Kind.NUMERIC)
        counts = Counter(cells)
        self.errors |= notation.SPREADSHEET_ERRORS & self.missing & counts.keys()
        if self.kind is Kind.TEXT:
            return
        first_lines = self.first_lines
        if not counts.keys() <= first_lines.keys():
            first_lines = dict(zip(reversed(cells), reversed(lines), strict=True))
        for cell, count in counts.items():
            if cell in self.missing:
                continue
            seen, is_new = Occurrence(first_lines[cell], cell), cell not in self.first_lines
            if may_be_values and is_new and self._saw_number(seen):
                self.numbers += count
            elif may_be_values and is_new and self._saw_date(seen):
                self.dates += count
            else:
                self.first_lines.setdefault(cell, seen.line)
                self.words += count * (cell.lower() not in notation.MISSING_AMONG_NUMBERS)
        # Labels that never repeat may be an identifier's, and are then left out.
        if self.words > len(self.first_lines):
            where = self.place(lines[-1])
            limits.check(len(self.first_lines), limits.LABELS, "labels", where, *limits.NOT_LABELS)

    def see_block(self, text: str, lines: Sequence[int]) -> Floats | None:
        """See cells that are joined by zero bytes. Plain numbers are returned as numbers."""
        if (numbers := self.plain_numbers(text)) is not None:
            self.numbers += int(np.count_nonzero(~np.isnan(numbers)))
            return numbers
        self.see(text.split("\0"), lines)
        return None

    def plain_numbers(self, text: str) -> Floats | None:
        """The joined cells as numbers, if they hold nothing that was not seen before."""
        marks = self.decimal_marks()
        if len(self.some_numbers) <= FEW_LABELS or "" not in self.units or self.words:
            return None
        absent = (self.missing - notation.SPREADSHEET_ERRORS).union(self.first_lines, self.errors)
        return plain_numbers(text, min(marks) if len(marks) == 1 else "", absent)

    def place(self, line: int | None = None) -> str:
        """Where the column or one of its cells is, as a message begins."""
        row = "" if line is None else f", {self.counts} {line}"
        return f"{self.source}{row}, column {quoted(self.name)}"

    def decimal_marks(self) -> set[str]:
        """The decimal marks under which all of the column's numbers can be read."""
        return set(NOTATIONS) - set(self.misfits)

    def decimal_mark_shown(self) -> str | None:
        """The mark that the column's numbers must be using for their decimals, if any."""
        marks = self.decimal_marks() if self.numbers > self.words else set()
        used = [mark for mark in marks if any(mark in seen.cell for seen in self.misfits.values())]
        return used[0] if used else None

    def date_orders(self) -> list[str]:
        """The orders in which all of the column's dates can be read.

        24/01/31 could have its year first. That counts only if it brings the dates closer together.
        """
        orders = [order for order in dates.ORDERS if order not in self.misfits]
        widths = {order: last - first for order, (first, last) in self.spans.items()}
        others = [widths[order] for order in orders if order != "ymd"]
        is_likely = "ymd" in orders and all(widths["ymd"] < width for width in others)
        return orders if is_likely else [order for order in orders if order != "ymd"]

    def _saw_number(self, seen: Occurrence) -> bool:
        number, unit = notation.without_unit(seen.cell)
        fitting = [mark for mark, written in NOTATIONS.items() if written.fits(number)]
        if not fitting:
            return False
        is_ambiguous = notation.AMBIGUOUS.fullmatch(number) is not None
        if (
            is_ambiguous
            and "," in number
            and unit in ("$", "£", "¥", "₹")
            and seen.cell[-1] != unit
        ):
            fitting, is_ambiguous = ["."], False  # $1,234 is never a dollar and a bit.
        for mark in NOTATIONS.keys() - fitting:
            self.misfits.setdefault(mark, seen)
        if is_ambiguous:
            self.ambiguous = self.ambiguous or seen
        if unit not in self.units and (unit or number.strip("+-0.,")):  # 0 needs no unit.
            self.units[unit] = seen
        self.has_amounts |= number != seen.cell
        if len(self.some_numbers) <= max(FEW_LABELS, len(self.first_lines)):
            self.some_numbers.add(seen.cell)
        return True

    def _saw_date(self, seen: Occurrence) -> bool:
        is_expected = self.kind is Kind.NUMERIC or self.reading.date_order is not None
        if not (moments := dates.readings(seen.cell, is_expected)):
            return False
        self.first_date = self.first_date or seen
        if len(self.some_dates) <= FEW_LABELS:
            self.some_dates.add(seen.cell)
        for order in dates.ORDERS:
            if (moment := moments.get(order)) is None:
                self.misfits.setdefault(order, seen)
            else:
                first, last = self.spans.get(order, (moment, moment))
                self.spans[order] = min(first, moment), max(last, moment)
        if self.ambiguous is None and len(set(moments.values())) > 1:
            self.ambiguous = seen
        return True


def plain_numbers(text: str, mark: str, absent: Iterable[str]) -> Floats | None:
    """The joined cells as numbers, if each is `absent` or a bare number with that `mark`."""
    if _GAP in text:
        return None
    text = f"\0{text}\0"
    for word in (f"\0{word}\0" for word in absent):
        while word in text:
            text = text.replace(word, f"\0{_GAP}\0")
    if text.encode().translate(None, f"0123456789+-eE\0{_GAP}{mark}".encode()):
        return None
    line = text[1:-1].replace(",", ".").replace(_GAP, "nan").replace("\0", ",")
    with suppress(ValueError):
        return np.loadtxt([line], delimiter=",", ndmin=1)
    return None
