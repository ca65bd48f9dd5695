"""The columns that say which rows belong together, in which fold each is, and its time."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.core.arrays import Bools, Floats, Ints, uniform_draws
from weka_gudel.data.dataset import Dataset, Groups, Times
from weka_gudel.data.notation import LIKELY_MISSING, NOTATIONS
from weka_gudel.data.prepare import recoded
from weka_gudel.data.reading import Reading, names_a_subject
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, advised, log, quoted

_FEWEST_SUBJECTS, _LEAST_UNITS_A_SUBJECT = 10, 1.2
_MOST_SUBJECT_COLUMNS = 3
_CODE = re.compile(r"[A-Za-z]{1,12}[-_ ]?[0-9]+")


def with_named_columns(dataset: Dataset, whole: Table, reading: Reading) -> Dataset:
    """Add the groups, folds and times that the user named among the columns of the `whole` table.

    Groups are numbered in the order of their values, as numbers if all are numbers.
    """
    for option, index in reading.cutting(whole.names, whole.source).items():
        name, what = whole.names[index], option.removesuffix("_column")
        values = _times(whole, index) if what == "time" else _places(whole, index)
        if (gaps := np.flatnonzero(np.isnan(values))).size:
            more = f", nor have {len(gaps) - 1} more" if len(gaps) > 1 else ""
            raise InputError(
                f"{whole.place(gaps[0], index)}: the row has no {what}{more}. Give each one."
            )
        if not np.ptp(values):
            raise InputError(f"{whole.source}: column {quoted(name)} holds only one {what}.")
        found: Any = Times(name, values) if what == "time" else Groups.of(name, values)
        dataset = replace(dataset, **{f"{what}s": found})
    return dataset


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
    words = [label for label in column.labels if label.lower() not in LIKELY_MISSING]
    if (word := next((w for w in words if not NOTATIONS["."].fits(w)), None)) is not None:
        raise InputError(
            f"{table.source}: column {quoted(column.name)} holds {quoted(word)}, but "
            f"{Option('time')} needs numbers, or dates such as 2024-12-31."
        )
    numbers = {word: NOTATIONS["."].value(word) for word in words}
    if column.kind is Kind.NUMERIC:
        return table.values_of(index)
    return recoded(table.values_of(index), [numbers.get(label, np.nan) for label in column.labels])


def with_only_date(dataset: Dataset) -> Dataset:
    """Take the times from the one column of dates among the features, if there is just one."""
    if dataset.times or not (names := _dates_in(dataset)):
        return dataset
    if names[1:]:
        log.warning(
            "%s has several columns of dates, so the model is not checked on later rows.%s",
            dataset.table.source,
            advised(Remedy("to check it, name the rows' time, as in {}", Option("time", names[0]))),
        )
        return dataset
    values = dataset.table.values_of(dataset.table.names.index(names[0]))
    return replace(dataset, times=Times(names[0], values, are_named=False))


def _dates_in(dataset: Dataset) -> list[str]:
    table = dataset.table
    return [name for name, _ in table.dates if name in {*table.names} - {dataset.target}]


def about_dates(dataset: Dataset) -> str | None:
    """A notice for data whose folds are shuffled."""
    if not (names := _dates_in(dataset)):
        return None
    return (
        f"{dataset.table.source}: column {quoted(names[0])} holds dates, but the folds are "
        "shuffled, so models are tested on the past too."
        + advised(Remedy("to test on the future, name it with {}", Option("time")))
    )


def subjects_in(whole: Table, dataset: Dataset) -> tuple[Groups, ...]:
    """The finest columns that look like the id of subjects, who lie in several units or folds.

    A row that has no value there is a subject of its own.
    """
    found, parts = [], dataset.folds.numbers if dataset.folds else dataset.units
    taken = {dataset.target, *(one.column for one in (dataset.groups, dataset.times) if one)}
    for index, column in enumerate(whole.columns):
        if column.name not in taken and (names_a_subject(column.name) or _holds_codes(column)):
            values = whole.values_of(index)
            known = ~np.isnan(values)
            ids, numbers = np.unique(values[known], return_inverse=True)
            pairs = len(np.unique(parts[known] * len(ids) + numbers))
            if _FEWEST_SUBJECTS <= len(ids) <= pairs / _LEAST_UNITS_A_SUBJECT:
                alone = ids[-1] + 1 + dataset.units
                found.append(Groups.of(column.name, np.where(known, values, alone)))
    return tuple(sorted(found, key=lambda subjects: -subjects.size)[:_MOST_SUBJECT_COLUMNS])


def _holds_codes(column: Column) -> bool:
    is_many = column.kind is not Kind.NUMERIC and len(column.labels) > 3 * _FEWEST_SUBJECTS
    return is_many and all(map(_CODE.fullmatch, column.labels))


def grouped_folds(groups: Ints, strata: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold, from 0. A group goes to the fold that has least of its strata so far."""
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    shares, sizes = counts / np.maximum(counts.sum(axis=0), 1), counts.sum(axis=1)
    # Large groups come first, so that small ones can even the folds out; but not in a fixed order.
    order = (-sizes * (0.5 + uniform_draws(seed, len(sizes)))).argsort(kind="stable")
    held, rows = np.zeros((folds, shares.shape[1])), np.zeros(folds)
    fold_of = np.empty(len(sizes), np.int64)
    for group in order:
        crowding = (held * shares[group]).sum(axis=1)
        fold = np.where(crowding <= crowding.min() * (1 + 1e-9), rows, np.inf).argmin()
        held[fold] += shares[group]
        rows[fold] += sizes[group]
        fold_of[group] = fold
    return np.asarray(fold_of[groups])


def grouped_split(groups: Ints, training_share: float, seed: int) -> Bools:
    """Mark the test rows: shuffled groups are cut where that comes nearest to the share."""
    sizes = np.bincount(groups)
    order = uniform_draws(seed, len(sizes)).argsort(kind="stable")
    last = abs(sizes[order].cumsum()[:-1] - training_share * len(groups)).argmin()
    return np.asarray(np.isin(groups, order[last + 1 :]))
