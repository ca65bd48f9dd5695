"""The column that says which rows belong together, in which fold each is, or its time."""

import re

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Floats
from weka_gudel.data.advice import SUBJECTS_ID
from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.data.notation import LIKELY_MISSING, NOTATIONS
from weka_gudel.data.prepare import recoded
from weka_gudel.data.reading import Reading, names_a_subject
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, advised, quoted

_FEWEST_SUBJECTS, _LEAST_ROWS_A_SUBJECT = 10, 1.2
_CODE = re.compile(r"[A-Za-z]{1,12}[-_ ]?[0-9]+")


def groups_in(table: Table, reading: Reading) -> Groups | None:
    """Groups are numbered in the order of their values, as numbers if all are numbers."""
    if (index := reading.cutting_column(table.names, table.source)) is None:
        return None
    column = table.columns[index]
    what = "time" if reading.time else "group" if reading.group else "fold"
    numbers = _times(table, index) if reading.time else _places(table, index)
    if (gaps := np.flatnonzero(np.isnan(numbers))).size:
        more = f", nor have {len(gaps) - 1} more" if len(gaps) > 1 else ""
        raise InputError(
            f"{table.place(gaps[0], index)}: the row has no {what}{more}. Give each one."
        )
    distinct, dense = np.unique(numbers, return_inverse=True)
    if len(distinct) < 2:
        raise InputError(f"{table.source}: column {quoted(column.name)} holds only one {what}.")
    return Groups(
        column.name, dense.astype(np.int64), are_folds=what == "fold", are_times=what == "time"
    )


def _places(table: Table, index: int) -> Floats:
    labels = table.columns[index].labels
    texts = [label for label in labels if label.lower() not in LIKELY_MISSING]
    are_numbers = all(map(NOTATIONS["."].fits, texts))
    ordered = sorted(texts, key=lambda text: (are_numbers and NOTATIONS["."].value(text), text))
    place = {text: number for number, text in enumerate(ordered)}
    return recoded(table.values_of(index), [place.get(label, np.nan) for label in labels])


def _times(table: Table, index: int) -> Floats:
    """The order of any other text would be a guess."""
    column = table.columns[index]
    words = (label for label in column.labels if label.lower() not in LIKELY_MISSING)
    if (word := next((w for w in words if not NOTATIONS["."].fits(w)), None)) is not None:
        raise InputError(
            f"{table.source}: column {quoted(column.name)} holds {quoted(word)}, but "
            f"{Option('time')} needs numbers, or dates such as 2024-12-31."
        )
    return table.values_of(index) if column.kind is Kind.NUMERIC else _places(table, index)


def about_dates(dataset: Dataset) -> str | None:
    """A notice for data whose folds are shuffled."""
    table = dataset.table
    features = {name for index, name in enumerate(table.names) if index != dataset.class_index}
    if (name := next((name for name, _ in table.dates if name in features), None)) is None:
        return None
    return (
        f"{table.source}: column {quoted(name)} holds dates, but the folds are shuffled, so models "
        f"are tested on the past too."
        + advised(Remedy("to test on the future, name it with {}", Option("time")))
    )


def about_subjects(table: Table, target: str) -> str | None:
    """A notice about the first column that looks like the id of a subject with several rows."""
    for index, column in enumerate(table.columns):
        if column.name != target and (names_a_subject(column.name) or _holds_codes(column)):
            values = table.values_of(index)
            values = values[~np.isnan(values)]
            count = len(np.unique(values))
            if _FEWEST_SUBJECTS <= count <= len(values) / _LEAST_ROWS_A_SUBJECT:
                return (
                    f"{table.source}: column {quoted(column.name)} {SUBJECTS_ID} {count} "
                    "subjects with several rows each, and each is tested on what was learned from "
                    f"its own rows." + advised(Remedy("if so, name it with {}", Option("group")))
                )
    return None


def _holds_codes(column: Column) -> bool:
    is_many = column.kind is not Kind.NUMERIC and len(column.labels) > 3 * _FEWEST_SUBJECTS
    return is_many and all(map(_CODE.fullmatch, column.labels))
