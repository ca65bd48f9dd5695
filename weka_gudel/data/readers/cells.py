"""Decide what a column of text cells holds, from all of its cells, and then convert them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data import limits, notation
from weka_gudel.data.faults import ColumnError
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import listed, quoted

# Up to this many different values can pass for labels, even if they look like measurements.
_FEW_LABELS = 10
_SEVERAL_WORDS, _MANY_WORDS, _OFTEN = 5, 20, 0.1
# Measurements share a few units, such as K, M and B. Codes have letters of their own.
_MOST_UNITS = 8
_PLAIN_NUMBERS = re.compile(r"(?:-?[0-9]++(?:\.[0-9]++)?+(?:[eE][-+]?[0-9]++)?+\x00)*+")


class Sighting(NamedTuple):
    line: int
    cell: str


class Survey:
    """The first pass over a column. `kind` is set if the user or the training data settled it."""

    def __init__(self, source: str, name: str, kind: Kind | None, missing: frozenset[str]) -> None:
        self.source, self.name, self.kind, self.missing = source, name, kind, missing
        self.numbers = self.dates = self.words = 0
        self.some_numbers: set[str] = set()
        # The line on which each cell that is no number or date first stood.
        self.first_lines: dict[str, int] = {}
        self.misfits: dict[str, Sighting] = {}
        self.ambiguous: Sighting | None = None
        self.first_date: Sighting | None = None

    def see(self, cells: Sequence[str], lines: Sequence[int]) -> None:
        if self.kind in (None, Kind.NUMERIC) and self._is_known_as_plain(cells):
            self.numbers += len(cells)
            return
        counts = Counter(cells)
        is_familiar = counts.keys() <= self.first_lines.keys()
        first_lines = self.first_lines
        if not is_familiar:
            first_lines = dict(zip(reversed(cells), reversed(lines), strict=True))
        for cell, count in counts.items():
            if cell in self.missing:
                continue
            if cell not in self.first_lines and self._saw_number(Sighting(first_lines[cell], cell)):
                self.numbers += count
            elif self.kind in (None, Kind.NUMERIC) and notation.milliseconds(cell) is not None:
                self.dates += count
                self.first_date = self.first_date or Sighting(first_lines[cell], cell)
            else:
                self.first_lines.setdefault(cell, first_lines[cell])
                self.words += count * (cell.lower() not in notation.MISSING_AMONG_NUMBERS)
        if self.kind is not Kind.TEXT:
            where = self.place(lines[-1])
            limits.check(len(self.first_lines), limits.LABELS, "labels", where, limits.NOT_LABELS)

    def as_numbers(self) -> tuple[str, frozenset[str]] | None:
        """If more plain numbers can tell nothing new: their decimal mark, and the missing words."""
        marks = self.decimal_marks()
        if self.words or self.dates or not marks or len(self.some_numbers) <= _FEW_LABELS:
            return None
        words = (
            word for word in (*self.missing, *self.first_lines) if not notation.is_number(word)
        )
        return min(marks) if len(marks) == 1 else "", frozenset(words)

    def place(self, line: int) -> str:
        return f"{self.source}, line {line}, column {quoted(self.name)}"

    def decimal_marks(self) -> set[str]:
        """The decimal marks under which all of the column's numbers can be read."""
        return set(NOTATIONS) - set(self.misfits)

    def decimal_mark_shown(self) -> str | None:
        """The mark that the column's numbers must be using for their decimals, if any."""
        marks = self.decimal_marks() if self.numbers > self.words else set()
        used = [mark for mark in marks if any(mark in seen.cell for seen in self.misfits.values())]
        return used[0] if used else None

    def _is_known_as_plain(self, cells: Sequence[str]) -> bool:
        """The fast way, once more plain numbers can tell nothing new about the column."""
        text = "\0".join(cells) + "\0"
        settled = "," in self.misfits or "." not in text
        return settled and len(self.some_numbers) > _FEW_LABELS and _are_plain(text, len(cells))

    def _saw_number(self, seen: Sighting) -> bool:
        fitting = [mark for mark, written in NOTATIONS.items() if written.fits(seen.cell)]
        if not fitting or self.kind in (Kind.NOMINAL, Kind.TEXT):
            return False
        for mark in NOTATIONS.keys() - fitting:
            self.misfits.setdefault(mark, seen)
        if self.ambiguous is None and notation.AMBIGUOUS.fullmatch(seen.cell):
            self.ambiguous = seen
        if len(self.some_numbers) <= max(_FEW_LABELS, len(self.first_lines)):
            self.some_numbers.add(seen.cell)
        return True


class Converter(NamedTuple):
    """The second pass. `column` is complete only once every cell has been converted.

    `decision` is what the user must be told about it.
    """

    convert: Callable[[Sequence[str]], Floats]
    column: Callable[[], Column]
    decision: str | None
    takes_numbers: bool = False
    holds_dates: bool = False


def converter_for(survey: Survey, marks: set[str], ordered: str | None) -> Converter:
    """`marks` are the decimal marks that the file leaves open, and `ordered` the user's."""
    words = [w for w in survey.first_lines if w.lower() not in notation.MISSING_AMONG_NUMBERS]
    if survey.kind in (Kind.NOMINAL, Kind.TEXT):
        return _labels(survey)
    if survey.first_date is not None and survey.numbers:
        line, cell = survey.first_date
        raise ColumnError(
            f"{survey.place(line)}: the column holds both numbers and dates, such as "
            f"{quoted(cell)}. Correct it, or take the column as labels with --nominal.",
            "numbers and dates",
        )
    if survey.dates and (survey.dates >= survey.words or survey.kind is Kind.NUMERIC):
        return _dates(survey, words)
    holds_numbers = (
        survey.kind is Kind.NUMERIC
        or survey.numbers > survey.words
        or len(survey.some_numbers) > max(_FEW_LABELS, len(words))
        or not survey.first_lines
    )
    if not holds_numbers or (survey.kind is None and _are_levels_or_codes(survey, words)):
        _refuse_disguised_numbers(survey, words)
        return _labels(survey)
    if words:
        raise _refusal(
            survey,
            words[0],
            "stands in a column of numbers. Correct it, list it in --missing, or",
        )
    _refuse_codes(survey)
    return _numbers(survey, _decimal_mark(survey, marks, ordered))


def _are_levels_or_codes(survey: Survey, words: list[str]) -> bool:
    """Whether the words among numbers are meant, as in 1, 2, 3, more. A slip is rare and alone."""
    levels, share = len(survey.some_numbers), survey.words / (survey.words + survey.numbers or 1)
    recur = survey.numbers >= 2 * levels and survey.words > len(words)
    if levels <= _FEW_LABELS and recur and share >= _OFTEN / 2:
        return True
    measurements = [word for word in words if notation.NUMBER_WITH_UNIT.fullmatch(word)]
    if 2 * len(measurements) > len(words) and _share_units(measurements):  # Such as <0.5.
        return False
    return len(words) > _MANY_WORDS or (len(words) >= _SEVERAL_WORDS and share >= _OFTEN)


def _refusal(survey: Survey, cell: str, complaint: str) -> ColumnError:
    """`complaint` ends with the last remedy but one."""
    last = "take the column as labels with --nominal"
    if survey.kind is Kind.NUMERIC:  # Training has settled that.
        last = "leave the cell empty"
    where = survey.place(survey.first_lines[cell])
    return ColumnError(f"{where}: {quoted(cell)} {complaint} {last}.", complaint)


def _refuse_disguised_numbers(survey: Survey, words: list[str]) -> None:
    """As labels they would lose their order, and the results would be wrong in silence."""
    for pattern, complaint in (
        (notation.LOCAL_DATE, "is a date in a local form. Write dates as 2024-12-31, or"),
        (notation.NUMBER_WITH_UNIT, "is a number with a unit, a sign or quotes. Remove those, or"),
    ):
        fitting = [word for word in words if pattern.fullmatch(word)]
        if pattern is notation.NUMBER_WITH_UNIT and not _share_units(fitting):
            continue
        if len(fitting) > max(_FEW_LABELS, len(words) / 2):
            raise _refusal(survey, fitting[0], complaint)


def _share_units(words: list[str]) -> bool:
    units = Counter(re.sub(r"[-0-9.,\s]", "", word) for word in words)
    shared = (count for _, count in units.most_common(_MOST_UNITS) if count > 1)
    return sum(shared) > 0.8 * len(words)


def _refuse_codes(survey: Survey) -> None:
    for cell in sorted(survey.some_numbers):
        if cell.isdigit() and (plain := cell.lstrip("0") or "0") in survey.some_numbers - {cell}:
            raise ColumnError(
                f"{survey.source}, column {quoted(survey.name)}: {cell!r} and {plain!r} "
                "would be one number. Write them alike, or keep them apart with --nominal.",
                "codes",
            )


def _decimal_mark(survey: Survey, marks: set[str], ordered: str | None) -> str:
    if ordered in survey.misfits:
        line, cell = survey.misfits[ordered]
        misfit = f"does not fit --decimal {quoted(ordered)}."
        raise ColumnError(f"{survey.place(line)}: {quoted(cell)} {misfit}", misfit)
    fitting = survey.decimal_marks()
    if not fitting:
        earlier, later = sorted(survey.misfits.values())
        raise ColumnError(
            f"{survey.place(later.line)}: {quoted(later.cell)} has another decimal mark than "
            f"{quoted(earlier.cell)} on line {earlier.line}. Use one throughout.",
            "two marks",
        )
    if len(fitting) > 1 and survey.ambiguous is not None:
        line, cell = survey.ambiguous
        if len(marks) != 1:
            readings = " or ".join(f"{written.value(cell):g}" for written in NOTATIONS.values())
            raise ColumnError(
                f"{survey.place(line)}: {quoted(cell)} could be {readings}. Name the decimal "
                "mark with --decimal '.' or --decimal ','.",
                "either mark",
            )
        fitting = marks
    return max(fitting)  # The point, where both give the same numbers.


def _numbers(survey: Survey, mark: str) -> Converter:
    written, missing = NOTATIONS[mark], survey.missing.union(survey.first_lines)
    decision = f"read {listed(survey.first_lines)} as missing" if survey.first_lines else None
    samples = (seen.cell for seen in (survey.ambiguous, *survey.misfits.values()) if seen)
    if grouped := [
        other for cell in samples for other in NOTATIONS.keys() - {mark} if other in cell
    ]:
        thousands = f"read {quoted(grouped[0])} as a mark for thousands"
        decision = f"{decision}, and {thousands}" if decision else thousands

    def convert(cells: Sequence[str]) -> Floats:
        if mark == "." and _are_plain("\0".join(cells) + "\0", len(cells)):
            return np.array(cells, np.float64)
        return np.array([nan if cell in missing else written.value(cell) for cell in cells])

    return Converter(convert, lambda: Column(survey.name, Kind.NUMERIC), decision, True)


def _dates(survey: Survey, words: list[str]) -> Converter:
    if words:
        complaint = "stands in a column of dates. Correct it, list it in --missing, or"
        raise _refusal(survey, words[0], complaint)

    def convert(cells: Sequence[str]) -> Floats:
        missing = survey.missing
        return np.array([nan if c in missing else notation.milliseconds(c) for c in cells], float)

    decision = "read dates as milliseconds since 1970"
    return Converter(convert, lambda: Column(survey.name, Kind.NUMERIC), decision, holds_dates=True)


def _labels(survey: Survey) -> Converter:
    """Labels are numbered as they first appear, as Weka's own loader numbers them."""
    codes: dict[str, int] = {}
    kind = survey.kind or Kind.NOMINAL

    def convert(cells: Sequence[str]) -> Floats:
        missing = survey.missing
        code_of = {
            cell: nan if cell in missing else codes.setdefault(cell, len(codes))
            for cell in dict.fromkeys(cells)
        }
        if kind is Kind.NOMINAL:
            what = f"labels in {quoted(survey.name)}"
            limits.check(len(codes), limits.LABELS, what, survey.source, limits.NOT_LABELS)
        return np.fromiter(map(code_of.__getitem__, cells), np.float64, len(cells))

    doubtful = [word for word in survey.first_lines if notation.may_mean_missing(word)]
    is_in_doubt = doubtful and kind is Kind.NOMINAL
    decision = f"kept {listed(doubtful)} as a label (--missing overrides)" if is_in_doubt else None
    quantities = sum(1 for word in survey.first_lines if notation.QUANTITY.match(word))
    if survey.kind is None and quantities + survey.dates > max(2, len(survey.first_lines) / 2):
        decision = "took figures with words or signs as labels, which have no order,"
    elif survey.kind is None and survey.numbers > survey.words:
        decision = "took numbers among words as labels, which have no order,"
    return Converter(convert, lambda: Column(survey.name, kind, tuple(codes)), decision)


def _are_plain(joined: str, count: int) -> bool:
    return joined.count("\0") == count and _PLAIN_NUMBERS.fullmatch(joined) is not None
