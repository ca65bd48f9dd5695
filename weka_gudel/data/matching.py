"""Fit a test table to its training table, by what training knew of each column."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.data.dates import ORDERS, milliseconds, readings
from weka_gudel.data.faults import ColumnError, ColumnFaults, also_in
from weka_gudel.data.notation import MISSING_AMONG_NUMBERS, NOTATIONS, PERCENT
from weka_gudel.data.prepare import as_kind, check_values, recoded
from weka_gudel.data.reading import as_in_training, goes_by_place
from weka_gudel.data.table import Column, Kind, Table, could_be_shares, replaced
from weka_gudel.errors import InputError, advised, listed, log, notice_on, quoted, suggestion

_UNKNOWN = -1
# From an ARFF header's pattern and a cell to its milliseconds, if it fits.
DateParser = Callable[[str, str], float | None]


def renamed(test: Table, training: Table) -> Table:
    """The test table, with the names that training gave its columns."""
    names = as_in_training(test.names, training, test.source)
    new = dict(zip(test.names, names, strict=True))
    if goes_by_place(test.names, training):
        if training.class_name in names:
            _check_is_class(test.select([names.index(training.class_name)]), training)
        if names != test.names:
            log.warning("%s: took its columns by their place, as %s.", test.source, listed(names))
    columns = tuple(replace(column, name=new[column.name]) for column in test.columns)
    dates = tuple((new[name], pattern) for name, pattern in test.dates)
    forms = tuple((new[name], form) for name, form in test.forms)
    return replace(test, columns=columns, dates=dates, forms=forms)


def _check_is_class(alone: Table, training: Table) -> None:
    """Refuse a shifted file. With an id in front and no class, it is as wide as in training."""
    labels = alone.columns[0].labels
    if training.classes and labels and max(_codes(labels, training.classes)) == _UNKNOWN:
        raise InputError(
            f"{alone.source}: its columns go by their place, and where training had the class it "
            f"has {listed(labels, 3)}. Give just the columns of training, in their order."
        )


def matched(
    training: Table, test: Table, ignored: set[str], date_in: DateParser
) -> tuple[Table, Table]:
    """Return both tables with the same columns. Only text columns gain new values.

    `test` has been `renamed`.
    """
    target = str(training.class_name)
    places = {name: index for index, name in enumerate(test.names)}
    if lacking := [name for name in training.names if name not in places]:
        raise InputError(
            f"{test.source} has no column {quoted(lacking[0])}, which {training.source} has."
            f"{suggestion(lacking[0], list(places.keys() - set(training.names))[:1000])}"
            f"{also_in(lacking, can_ignore=False)} It needs a header that names "
            f"{'the class and ' if target in lacking else ''}every column that was trained on."
            + advised(Remedy("if it has none, say {}", Option("header", False)))
            * (len(lacking) >= len(training.names) - 1)
        )
    known = {*training.names, *ignored}
    if unused := [name for name in test.names if name not in known]:
        log.warning("%s: left out %s, which the training data lacks.", test.source, listed(unused))
    test = test.select([places[name] for name in training.names])
    check_values(test)
    _check_units(training, test)
    columns, faults = list(training.columns), ColumnFaults(can_ignore=False)

    patterns, dated = dict(training.dates), dict(test.dates)

    def changed() -> Iterator[tuple[int, Floats]]:
        for index, column in enumerate(training.columns):
            found, name = test.columns[index], column.name
            is_alike = (column.kind, column.labels) == (found.kind, found.labels)
            if is_alike and (name in patterns) == (name in dated) and name not in training.empty:
                continue
            alone = replace(
                test, columns=(test.columns[index],), values=test.values_of(index)[:, None]
            )
            values = None
            if name in training.empty:
                values = _unlearned(alone)
            elif column.kind is Kind.NUMERIC:
                with faults.minding(name):
                    if name in patterns:
                        values = _dates(alone, training, date_in)
                    else:
                        values = _numbers(alone, training)
            else:
                columns[index], values = _labels(alone, column, training.source, target)
            if values is not None:
                yield index, values

    values = replaced(test.values, changed())
    faults.refuse()
    header = tuple(columns)
    return replace(training, columns=header), replace(
        test, columns=header, values=values, typed=training.typed
    )


def _check_units(training: Table, test: Table) -> None:
    """Plain numbers can stand for money. For percentages they can, if they look like shares."""
    trained, found = (
        {name: form for name, form in table.forms if form not in ORDERS}
        for table in (training, test)
    )
    for name in (name for name in trained | found if name in training.names):
        index, was, now = test.names.index(name), trained.get(name), found.get(name)
        if was == now or (not (was and now) and PERCENT not in (was, now)):
            continue
        were_shares = name in training.fractions
        if (not was and were_shares) or (
            not now and (not were_shares or could_be_shares(test.values_of(index)))
        ):
            continue
        have, had = (quoted(unit) if unit else "no unit" for unit in (now, was))
        raise InputError(
            f"{test.source}, column {quoted(name)}: its numbers have {have}, but in "
            f"{training.source} they had {had}{', and 10% is 0.1' * (PERCENT in (was, now))}. "
            "Write them as they were in training."
        )


def _labels(
    alone: Table, wanted: Column, training_source: str, target: str
) -> tuple[Column, Floats]:
    """The one column of a table, coded as the `wanted` one, which gains any new texts."""
    alone = as_kind(alone, 0, wanted.kind)
    if wanted.kind is Kind.TEXT:
        wanted = replace(
            wanted, labels=tuple(dict.fromkeys(wanted.labels + alone.columns[0].labels))
        )
    codes = recoded(alone.values_of(0), _codes(alone.columns[0].labels, wanted.labels))
    if (unknown := codes == _UNKNOWN).any():
        _mind_unknown(alone, unknown, wanted.labels, training_source, wanted.name == target)
    return wanted, np.where(unknown, np.nan, codes)


def _unlearned(alone: Table) -> Floats:
    """A column with no values passed for numeric. Numbers stay, as they would in Weka."""
    column, values = alone.columns[0], alone.values_of(0)
    if words := [label for label in column.labels if _number_in(label) is None]:
        where = f"{alone.source}, column {quoted(column.name)}"
        said = "took {} as missing, since it was empty in training"
        notice_on(where, said.format(listed(words)), said.format("its words"))
    return recoded(values, np.array(list(map(_number_in, column.labels)), np.float64))


def _numbers(alone: Table, training: Table) -> Floats:
    takes_dates = not training.names_as_read  # It may have had them, and forgotten.
    if alone.columns[0].kind is not Kind.NUMERIC:
        fault = f"is a label, but the column is numeric in {training.source}"
        parsers = (_number_in, milliseconds) if takes_dates else (_number_in,)
        return _parsed(alone, fault, *parsers)
    if not takes_dates and not np.isnan(alone.values_of(0)).all():
        raise ColumnError(
            f"{alone.source}, column {quoted(alone.names[0])}: it holds dates, but plain numbers "
            f"in {training.source}. Give it one type in both.",
            fault="dates",
        )
    return alone.values_of(0)


def _dates(alone: Table, training: Table, date_in: DateParser) -> Floats:
    """Read dates in the pattern or the order of training, or else as ISO 8601 has them."""
    name = alone.names[0]
    pattern, order = dict(training.dates)[name], dict(training.forms).get(name)
    forms = " or ".join(filter(None, (pattern, "2024-12-31")))
    fault = f"is no date of the form {forms}, but the column holds dates in {training.source}"
    parsers: list[Callable[[str], float | None]] = [partial(date_in, pattern)] if pattern else []
    parsers += [lambda cell: readings(cell, True).get(order)] if order else []
    return _parsed(as_kind(alone, 0, Kind.TEXT), fault, *parsers, milliseconds)


def _parsed(alone: Table, fault: str, *parsers: Callable[[str], float | None]) -> Floats:
    """Each label by the first parser that takes it."""

    def value_of(label: str) -> float | None:
        absent = math.nan if label.lower() in MISSING_AMONG_NUMBERS else None
        return next((value for parse in parsers if (value := parse(label)) is not None), absent)

    labels, values = alone.columns[0].labels, alone.values_of(0)
    meant = list(map(value_of, labels))
    if (words := recoded(values, [number is None for number in meant]) == 1).any():
        row = int(words.argmax())
        raise ColumnError(
            f"{alone.place(row, 0)}: {quoted(labels[int(values[row])])} {fault}. Correct it.",
            fault=fault,
        )
    return recoded(values, np.array(meant, np.float64))


def _number_in(label: str) -> float | None:
    value = _value_of(label)
    return value if isinstance(value, float) and math.isfinite(value) else None


def _codes(labels: tuple[str, ...], wanted: tuple[str, ...]) -> list[int]:
    """Find each label by its letters, or else by value: 1.0 finds 1, and YES finds yes."""
    by_letter = {label: code for code, label in enumerate(wanted)}
    if all(label in by_letter for label in labels):
        return [by_letter[label] for label in labels]
    by_value: dict[float | str, int] = {}
    for code, label in enumerate(wanted):
        value = _key_of(label)
        by_value[value] = _UNKNOWN if value in by_value else code
    return [by_letter.get(label, by_value.get(_key_of(label), _UNKNOWN)) for label in labels]


def _key_of(label: str) -> float | str:
    """Long codes differ in digits that a float lacks."""
    return label if label.isdecimal() and len(label) > 15 else _value_of(label)


def _value_of(label: str) -> float | str:
    if NOTATIONS["."].fits(label):
        return NOTATIONS["."].value(label)
    return {"false": 0.0, "true": 1.0}.get(label.lower(), label.casefold())


def _mind_unknown(
    alone: Table, unknown: Bools, wanted: tuple[str, ...], training_source: str, is_target: bool
) -> None:
    """An unknown class is refused. In a feature, it tells a model no more than a missing value."""
    values = alone.values_of(0)
    labels = [alone.columns[0].labels[int(code)] for code in dict.fromkeys(values[unknown])]
    nearest = suggestion(labels[0], wanted[:1000])
    if is_target:
        raise InputError(
            f"{alone.place(int(unknown.argmax()), 0)}: the label {quoted(labels[0])} is unknown "
            f"to {training_source}.{nearest}",
            *(Remedy("correct it"), Remedy("declare it in an ARFF header of the training data")),
            Remedy("list it in {}", Option("missing")),
        )
    where = f"{alone.source}, column {quoted(alone.names[0])}"
    share = "" if alone.rows_in_all else f" of {len(values)}"

    def said(count: int) -> str:
        if share and (unknown | np.isnan(values)).all():
            return (
                "no label is known from training, so the whole column counts as missing. It has "
                f"{listed(labels)}, where training had {listed(wanted)}"
            )
        return (
            f"{count}{share} values count as missing, since training never saw "
            f"{'' if share else 'labels such as '}{listed(sorted(labels))}.{nearest}"
        )

    plain = "labels that the model does not know count as missing"
    notice_on(where, said, plain, int(unknown.sum()))
