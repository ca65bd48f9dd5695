"""Decide from a survey what a column of text cells holds, and then convert the cells."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from math import nan
from typing import NamedTuple

import numpy as np

from weka_gudel.callers import Option, Remedy, overrides
from weka_gudel.core.arrays import Floats
from weka_gudel.data import dates, notation
from weka_gudel.data.faults import ColumnError
from weka_gudel.data.notation import NOTATIONS, PERCENT
from weka_gudel.data.readers.survey import FEW_LABELS, Survey
from weka_gudel.data.readers.totals import TOTAL
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind
from weka_gudel.errors import listed, quoted

_SEVERAL_WORDS, _MANY_WORDS, _OFTEN = 5, 20, 0.1
# Measurements share a few units, such as K, M and B. Codes have letters of their own.
_MOST_UNITS = 8
AS_MISSING = Remedy("list it in {}", Option("missing"))
AS_LABELS = Remedy("take the column as labels with {}", Option("nominal"))
_GRADE = re.compile(r"(?:0|[1-9][0-9]?)(?:-(?:0|[1-9][0-9]?)){2}")
_CODE = re.compile(r"([0-9]+)([A-Z]+)")


class Conventions(NamedTuple):
    """The decimal marks and the orders of dates that a table's other columns leave open."""

    marks: set[str]
    orders: set[str]

    @property
    def decimal(self) -> str | None:
        """The decimal mark, if just one is left."""
        return min(self.marks) if len(self.marks) == 1 else None


class Converter(NamedTuple):
    """The second pass. `column` is complete only once every cell has been converted.

    `decision` is what the user must be told, and `form` the column's entry in `Table.forms`.
    """

    convert: Callable[[Sequence[str]], Floats]
    column: Callable[[], Column]
    decision: str | None
    takes_numbers: bool = False
    holds_dates: bool = False
    form: str = ""


def conventions_of(surveys: Sequence[Survey], reading: Reading, delimiter: str = "") -> Conventions:
    """What a table's columns show together. Only a text file has a `delimiter`."""
    each = (survey.date_orders() for survey in surveys if survey.dates > survey.words)
    orders = {orders[0] for orders in each if len(orders) == 1}
    return Conventions(_decimal_marks(surveys, reading, delimiter), orders)


def _decimal_marks(surveys: Sequence[Survey], reading: Reading, delimiter: str) -> set[str]:
    """What settles a column whose own numbers, such as 1,234, fit both marks."""
    if reading.decimal:
        return {reading.decimal}
    shown = {mark for survey in surveys if (mark := survey.decimal_mark_shown())}
    doubtful = [survey for survey in surveys if survey.ambiguous and survey.numbers]
    doubts = "".join(survey.ambiguous.cell for survey in doubtful if survey.ambiguous)
    if not shown and reading.like is not None and (mark := reading.like.decimal):
        # The other mark groups thousands only in a file that is written as training's was.
        is_alike = delimiter in {".": ",\t| ", ",": ";\t| "}[mark]
        has_other = any(other in doubts for other in NOTATIONS if other != mark)
        return set(NOTATIONS) if has_other and not is_alike else {mark}
    # Semicolons come with decimal commas, so among them neither mark can be taken for granted.
    if delimiter == ";":
        return shown | {","} if shown and "," in doubts else shown or set(NOTATIONS)
    # Money seldom has three decimals, so neither can the point in €1.234.
    has_money = any(s.units.keys() - {"", PERCENT} and not s.misfits for s in doubtful)
    return shown or (set(NOTATIONS) if "," in doubts or has_money else {"."})


def converter_for(survey: Survey, conventions: Conventions, is_class: bool = False) -> Converter:
    converter = _converter(survey, conventions, is_class)
    if not (errors := sorted(survey.errors.difference(survey.reading.missing))):
        return converter
    return converter._replace(
        decision=_all(converter.decision, f"read {listed(errors)} as missing")
    )


def _converter(survey: Survey, conventions: Conventions, is_class: bool) -> Converter:
    words = [w for w in survey.first_lines if w.lower() not in notation.MISSING_AMONG_NUMBERS]
    are_classes = is_class and survey.has_amounts and len(survey.some_numbers) <= FEW_LABELS
    if survey.kind in (Kind.NOMINAL, Kind.TEXT) or (
        survey.kind is None and (are_classes or _are_grades(survey))
    ):
        return _labels(survey)
    if survey.first_date is not None and survey.numbers:
        line, cell = survey.first_date
        raise ColumnError(
            f"{survey.place(line)}: the column holds both numbers and dates, such as "
            f"{quoted(cell)}.",
            *(Remedy("correct it"), AS_LABELS),
            fault="numbers and dates",
        )
    if survey.dates and (survey.dates >= survey.words or survey.kind is Kind.NUMERIC):
        if words:
            raise _stray(survey, words[0], "dates")
        return _dates(survey, _date_order(survey, conventions.orders))
    holds_numbers = (
        survey.kind is Kind.NUMERIC
        or survey.numbers > survey.words
        or len(survey.some_numbers) > max(FEW_LABELS, len(words))
        or not survey.first_lines
    )
    if not holds_numbers or (survey.kind is None and _are_levels_or_codes(survey, words)):
        _refuse_disguised_numbers(survey, words)
        return _labels(survey)
    if words:
        raise _stray(survey, words[0], "numbers")
    _refuse_codes(survey)
    return _numbers(survey, _decimal_mark(survey, conventions.marks), _unit(survey))


def _are_grades(survey: Survey) -> bool:
    """Whether it has a few recurring codes such as 20-10-10, which could pass for dates."""
    cells = [*survey.some_dates, *survey.first_lines]
    recur = 0 < len(cells) <= min(FEW_LABELS, (survey.dates + survey.words) / 2)
    return recur and not survey.reading.date_order and all(map(_GRADE.fullmatch, cells))


def _are_levels_or_codes(survey: Survey, words: list[str]) -> bool:
    """Whether the words among numbers are meant, as in 1, 2, 3, more. A slip is rare and alone."""
    levels, share = len(survey.some_numbers), survey.words / (survey.words + survey.numbers or 1)
    recur = survey.numbers >= 2 * levels and survey.words > len(words)
    if levels <= FEW_LABELS and recur and share >= _OFTEN / 2:
        return True
    measurements = [word for word in words if notation.NUMBER_WITH_UNIT.fullmatch(word)]
    if 2 * len(measurements) > len(words) and _share_units(measurements):  # Such as <0.5.
        return False
    return len(words) > _MANY_WORDS or (len(words) >= _SEVERAL_WORDS and share >= _OFTEN)


def _stray(survey: Survey, cell: str, among: str) -> ColumnError:
    mend = Remedy("delete the row if it is a total" if TOTAL.search(cell) else "correct it")
    return _refusal(survey, cell, f"stands in a column of {among}", mend, AS_MISSING)


def _refusal(survey: Survey, cell: str, fault: str, *remedies: Remedy) -> ColumnError:
    # Training may have settled that the column is numeric.
    last = Remedy("leave the cell empty") if survey.kind is Kind.NUMERIC else AS_LABELS
    where = survey.place(survey.first_lines[cell])
    return ColumnError(f"{where}: {quoted(cell)} {fault}.", *remedies, last, fault=fault)


def _refuse_disguised_numbers(survey: Survey, words: list[str]) -> None:
    """Refuse unreadable numbers and dates, which as labels would lose their order in silence."""
    for pattern, fault, remedy in (
        (dates.LOOKS_LOCAL, "looks like a date that cannot be read", "write it as 2024-12-31"),
        (notation.NUMBER_WITH_UNIT, "is a number with a unit, a sign or quotes", "remove those"),
    ):
        fitting = [word for word in words if pattern.fullmatch(word)]
        if pattern is notation.NUMBER_WITH_UNIT and not _share_units(fitting):
            continue
        if len(fitting) > max(FEW_LABELS, len(words) / 2):
            raise _refusal(survey, fitting[0], fault, Remedy(remedy))


def _share_units(words: list[str]) -> bool:
    """Codes such as 2000RED do not: their letters are words, or each number has several."""
    units = Counter(re.sub(r"[-0-9.,\s]", "", word) for word in words)
    codes = [code.groups() for code in map(_CODE.fullmatch, words) if code]
    if len(codes) == len(words) and len(units) > 1:
        has_several = 3 * len({number for number, _ in codes}) <= 2 * len(codes)
        if has_several or all(len(unit) > 2 for unit in units):
            return False
    shared = (count for _, count in units.most_common(_MOST_UNITS) if count > 1)
    return sum(shared) > 0.8 * len(words)


def _refuse_codes(survey: Survey) -> None:
    for cell in sorted(survey.some_numbers):
        if cell.isdigit() and (plain := cell.lstrip("0") or "0") in survey.some_numbers - {cell}:
            raise ColumnError(
                f"{survey.source}, column {quoted(survey.name)}: {cell!r} and {plain!r} "
                "would be one number.",
                *(Remedy("write them alike"), Remedy("keep them apart with {}", Option("nominal"))),
                fault="codes",
            )


def _clash(survey: Survey, occurrences: Iterable[tuple[int, str]], what: str) -> ColumnError:
    (first_line, first), *_, (line, cell) = sorted(occurrences)
    return ColumnError(
        f"{survey.place(line)}: {quoted(cell)} has another {what} than {quoted(first)} on "
        f"{survey.counts} {first_line}. Use one throughout.",
        fault=what,
    )


def _unit(survey: Survey) -> str:
    """Money may leave its sign out in some cells. A percentage may not."""
    units = {unit: seen for unit, seen in survey.units.items() if unit or PERCENT in survey.units}
    if len(units) > 1:
        raise _clash(survey, units.values(), "unit")
    return next(iter(units), "")


def _decimal_mark(survey: Survey, marks: set[str]) -> str:
    if (ordered := survey.reading.decimal) in survey.misfits:
        line, cell = survey.misfits[ordered]
        misfit = f"does not fit {Option('decimal')} {quoted(ordered)}."
        raise ColumnError(f"{survey.place(line)}: {quoted(cell)} {misfit}", fault=misfit)
    if not (fitting := survey.decimal_marks()):
        raise _clash(survey, survey.misfits.values(), "decimal mark")
    if len(fitting) > 1 and survey.ambiguous is not None:
        line, cell = survey.ambiguous
        if len(marks) != 1:
            readings = " or ".join(f"{written.amount(cell):g}" for written in NOTATIONS.values())
            raise ColumnError(
                f"{survey.place(line)}: {quoted(cell)} could be {readings}.",
                Remedy("name the decimal mark with {}", Option("decimal", ".")),
                Remedy("with {}", Option("decimal", ",")),
                fault="either mark",
            )
        fitting = marks
    return max(fitting)  # The point, where both give the same numbers.


def _date_order(survey: Survey, shown_elsewhere: set[str]) -> str:
    """The column's own dates decide, then the user, the training data and the other columns."""
    reading, fitting = survey.reading, survey.date_orders()
    if not fitting:
        raise _clash(survey, (survey.misfits[o] for o in ("dmy", "mdy")), "order of day and month")
    elsewhere = min(shown_elsewhere) if len(shown_elsewhere) == 1 else None
    for order in (reading.date_order, survey.trained_form, elsewhere):
        if order in dates.ORDERS and order not in survey.misfits:
            return order
    if len(fitting) == 1 or survey.ambiguous is None:
        return fitting[0]
    line, cell = survey.ambiguous
    first, *others = (Option("date_order", order) for order in fitting)
    raise ColumnError(
        f"{survey.place(line)}: {quoted(cell)} could be more than one date, and no other cell "
        f"shows the order of day and month.",
        *(Remedy("name it with {}", first), *(Remedy("with {}", other) for other in others)),
        fault="either order",
    )


def _numbers(survey: Survey, mark: str, unit: str) -> Converter:
    written, missing = NOTATIONS[mark], survey.missing.union(survey.first_lines)
    value_of = written.amount if survey.has_amounts else written.value
    samples = (seen.cell for seen in (survey.ambiguous, *survey.misfits.values()) if seen)
    grouped = [other for cell in samples for other in NOTATIONS.keys() - {mark} if other in cell]
    amounts = f"left out {quoted(unit)}" if unit else "read (5) as -5"
    decision = _all(
        f"read {listed(survey.first_lines)} as missing" if survey.first_lines else None,
        f"read {quoted(grouped[0])} as a mark for thousands" if grouped else None,
        ("read 10% as 0.1" if unit == PERCENT else amounts) if survey.has_amounts else None,
    )

    def convert(cells: Sequence[str]) -> Floats:
        return np.array([nan if cell in missing else value_of(cell) for cell in cells])

    return Converter(convert, lambda: Column(survey.name, Kind.NUMERIC), decision, True, form=unit)


def _dates(survey: Survey, order: str) -> Converter:
    def convert(cells: Sequence[str]) -> Floats:
        moments = {cell: dates.readings(cell, True).get(order, nan) for cell in set(cells)}
        moments |= dict.fromkeys(survey.missing, nan)
        return np.fromiter(map(moments.__getitem__, cells), np.float64, len(cells))

    is_local = survey.ambiguous is not None or bool(survey.misfits)
    first = {"d": "day", "m": "month", "y": "year"}[order[0]]
    decision = f"read dates{f', {first} first,' * is_local} as milliseconds since 1970"
    column = Column(survey.name, Kind.NUMERIC)
    return Converter(convert, lambda: column, decision, holds_dates=True, form=order * is_local)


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
        return np.fromiter(map(code_of.__getitem__, cells), np.float64, len(cells))

    doubtful = [word for word in survey.first_lines if notation.may_mean_missing(word)]
    is_in_doubt = doubtful and kind is Kind.NOMINAL
    decision = f"kept {listed(doubtful)} as a label{overrides('missing')}" if is_in_doubt else None
    quantities = sum(1 for word in survey.first_lines if notation.QUANTITY.match(word))
    if survey.kind is None and quantities + survey.dates > max(2, len(survey.first_lines) / 2):
        decision = "took figures with words or signs as labels, which have no order,"
    elif survey.kind is None and survey.numbers > survey.words > 0:
        decision = "took numbers among words as labels, which have no order,"
    return Converter(convert, lambda: Column(survey.name, kind, tuple(codes)), decision)


def _all(*decisions: str | None) -> str | None:
    return ", and ".join(filter(None, decisions)) or None
