"""Fit a test table to its training table, by column name and label, never by position."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.data.faults import ColumnError, ColumnFaults, also_in
from weka_gudel.data.notation import MISSING_AMONG_NUMBERS, NOTATIONS, milliseconds
from weka_gudel.data.prepare import as_kind, check_values, recoded
from weka_gudel.data.table import Column, Kind, Table, replaced
from weka_gudel.errors import InputError, listed, log, quoted, suggestion

_UNKNOWN = -1


def matched(training: Table, test: Table, target: str, ignored: set[str]) -> tuple[Table, Table]:
    """Return both tables with the same columns. Only text columns gain new values."""
    places = {name: index for index, name in enumerate(test.names)}
    if lacking := [name for name in training.names if name not in places]:
        raise InputError(
            f"{test.source} has no column {quoted(lacking[0])}, which {training.source} has."
            f"{suggestion(lacking[0], list(places.keys() - set(training.names))[:1000])}"
            f"{also_in(lacking, can_ignore=False)} It needs a header that names "
            f"{'the class and ' if target in lacking else ''}every column that was trained on."
        )
    known = {*training.names, *ignored}
    if unused := [name for name in test.names if name not in known]:
        log.warning("%s: left out %s, which the training data lacks.", test.source, listed(unused))
    test = test.select([places[name] for name in training.names])
    check_values(test)
    columns, faults = list(training.columns), ColumnFaults(can_ignore=False)

    def changed() -> Iterator[tuple[int, Floats]]:
        for index, column in enumerate(training.columns):
            if (column.kind, column.labels) == (
                test.columns[index].kind,
                test.columns[index].labels,
            ):
                continue
            alone = replace(
                test, columns=(test.columns[index],), values=test.values_of(index)[:, None]
            )
            if column.kind is Kind.NUMERIC:
                values = None
                with faults.minding(column.name):
                    values = _numbers(alone, training.source)
            else:
                columns[index], values = _labels(alone, column, training.source, target)
            if values is not None:
                yield index, values

    values = replaced(test.values, changed())
    faults.refuse()
    header = tuple(columns)
    return replace(training, columns=header), replace(test, columns=header, values=values)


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


def _numbers(alone: Table, training_source: str) -> Floats:
    column, values = alone.columns[0], alone.values_of(0)
    meant = [_number_in(label) for label in column.labels]
    if (words := recoded(values, [number is None for number in meant]) == 1).any():
        row = int(words.argmax())
        raise ColumnError(
            f"{alone.place(row, 0)}: {quoted(column.labels[int(values[row])])} is a label, but "
            f"the column is numeric in {training_source}. Give it one type in both."
        )
    return recoded(values, np.array(meant, np.float64))


def _number_in(label: str) -> float | None:
    """NaN for a word that means missing, and None for any other."""
    if isinstance(value := _value_of(label), float):
        return value if math.isfinite(value) else None
    return math.nan if label.lower() in MISSING_AMONG_NUMBERS else milliseconds(label)


def _codes(labels: tuple[str, ...], wanted: tuple[str, ...]) -> list[int]:
    """By the letter, or else by value if only one label has it: 1.0 and True find the label 1."""
    code_of: dict[float | str, int] = {}
    for code, label in enumerate(wanted):
        value = _value_of(label)
        code_of[value] = _UNKNOWN if value in code_of else code
    code_of |= {label: code for code, label in enumerate(wanted)}
    return [code_of.get(label, code_of.get(_value_of(label), _UNKNOWN)) for label in labels]


def _value_of(label: str) -> float | str:
    if NOTATIONS["."].fits(label):
        return NOTATIONS["."].value(label)
    return {"false": 0.0, "true": 1.0}.get(label.lower(), label)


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
            f"to {training_source}.{nearest} Correct it, declare it in an ARFF header of the "
            "training data, or list it in --missing."
        )
    where = f"{alone.source}, column {quoted(alone.names[0])}"
    if (unknown | np.isnan(values)).all():
        log.warning(
            "%s: no label is known from training, so the whole column counts as missing. It has "
            "%s, where training had %s.",
            *(where, listed(labels), listed(wanted)),
        )
    else:
        log.warning(
            "%s: %d of %d values count as missing, since training never saw %s.%s",
            *(where, unknown.sum(), len(values), listed(labels), nearest),
        )
