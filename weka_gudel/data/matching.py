"""Fit a test table to its training table, by column name and label, never by position."""

import logging
from dataclasses import replace

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.data.prepare import as_nominal, check_values, recoded
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, listed, quoted, suggestion

_log = logging.getLogger(__name__)


def matched(training: Table, test: Table, ignored: set[str]) -> tuple[Table, Table]:
    """Return both tables with the same columns. Only text columns gain new values."""
    places = {name: index for index, name in enumerate(test.names)}
    if lacking := [name for name in training.names if name not in places]:
        raise InputError(
            f"{test.source} has no column {quoted(lacking[0])}, which {training.source} has."
            f"{suggestion(lacking[0], list(places.keys() - set(training.names))[:1000])} A test "
            "file needs a header that names the class and every column that is not ignored."
        )
    known = {*training.names, *ignored}
    if unused := [name for name in test.names if name not in known]:
        _log.warning("%s: left out %s, which the training data lacks.", test.source, listed(unused))
    test = test.select([places[name] for name in training.names])
    check_values(test)
    columns, values = list(training.columns), np.empty_like(test.values)
    for index, column in enumerate(columns):
        if column.kind is Kind.NUMERIC:
            values[:, index] = _numbers(test, index, training.source)
            continue
        test = as_nominal(test, index)
        if column.kind is Kind.TEXT:
            texts = dict.fromkeys(column.labels + test.columns[index].labels)
            columns[index] = replace(column, labels=tuple(texts))
        values[:, index] = _codes(test, index, columns[index].labels, training.source)
    header = tuple(columns)
    return replace(training, columns=header), replace(test, columns=header, values=values)


def _numbers(test: Table, index: int, training_source: str) -> Floats:
    column, values = test.columns[index], test.values[:, index]
    if column.kind is not Kind.NUMERIC and (known := ~np.isnan(values)).any():
        row = int(known.argmax())
        raise InputError(
            f"{test.place(row, index)}: {quoted(column.labels[int(values[row])])} is a label, but "
            f"the column is numeric in {training_source}. Give it one type in both."
        )
    return values


def _codes(test: Table, index: int, wanted: tuple[str, ...], training_source: str) -> Floats:
    code_of = {_as_number(label): code for code, label in enumerate(wanted)}
    code_of |= {label: code for code, label in enumerate(wanted)}
    labels, values = test.columns[index].labels, test.values[:, index]
    codes = recoded(
        values, [code_of.get(name, code_of.get(_as_number(name), -1)) for name in labels]
    )
    if (unknown := codes == -1).any():
        row = int(unknown.argmax())
        label = labels[int(values[row])]
        raise InputError(
            f"{test.place(row, index)}: the label {quoted(label)} is unknown to {training_source}."
            f"{suggestion(label, wanted[:1000])} Correct it, declare it in an ARFF header of the "
            "training data, or list it in --missing."
        )
    return codes


def _as_number(label: str) -> float | str:
    """So that the label 1.0 finds the label 1, where nothing matches to the letter."""
    return NOTATIONS["."].value(label) if NOTATIONS["."].fits(label) else label
