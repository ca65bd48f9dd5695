"""A model's answers to new data, as rows."""

import pickle
from collections.abc import Iterator
from itertools import compress
from math import isfinite
from typing import IO

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.core.voting import Vote
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.weka.tables import date_as
from weka_gudel.model.model import Model, OnProgress
from weka_gudel.results.rows import or_none
from weka_gudel.store.arff import Cell, Row


class Answers:
    """The rows for all parts of the data. They wait in a `file`, so that memory stays flat."""

    def __init__(self, file: IO[bytes]) -> None:
        self.columns, self.count = list[str](), 0
        self._file, self._parts, self._typed = file, 0, set[str]()

    def add(self, columns: dict[str, list[Cell]]) -> None:
        self.columns, self._parts = ["row", *columns], self._parts + 1
        self._typed |= {name for name, cells in columns.items() if str in set(map(type, cells))}
        rows = range(self.count, self.count + len(columns["predicted"]))
        pickle.dump({"row": rows, **columns}, self._file)
        self.count = rows.stop

    def __iter__(self) -> Iterator[Row]:
        self._file.seek(0)
        for _ in range(self._parts):
            columns = pickle.load(self._file)
            for name in self._typed:  # A kept column may have numbers in only some parts.
                columns[name] = [None if cell is None else str(cell) for cell in columns[name]]
            for cells in zip(*columns.values(), strict=True):
                yield dict(zip(columns, cells, strict=True))


def predicted_columns(
    model: Model,
    table: Table,
    reading: Reading,
    coverage: float | None,
    jobs: int,
    on_progress: OnProgress,
) -> dict[str, list[Cell]]:
    """The kept columns and the answers, by name. A `coverage` adds sets or intervals."""
    classes = model.header.classes
    kept = {
        name: _cells(table, name, place)
        for name, place in reading.kept(table.names, table.source).items()
    }
    added = [] if coverage is None else ["possible"] if classes else ["low", "high"]
    names = ["predicted", *(f"p_{label}" for label in classes), *added]
    if taken := [name for name in kept if name in ("row", *names)]:
        raise InputError(
            f"{Option('keep')} {quoted(taken[0])}: the output has a column of that name. Rename it."
        )
    dataset = model.dataset_of(table)
    if classes:
        vote = model.vote(dataset, jobs, on_progress)
        answers = _of_classes(
            vote, classes, None if coverage is None else model.possible(dataset, vote, coverage)
        )
    elif coverage is None:
        answers = _of_numbers(model.vote(dataset, jobs, on_progress).shares)
    else:
        answers = _of_numbers(model.intervals(dataset, coverage, jobs, on_progress))
    return kept | dict(zip(names, answers, strict=True))


def _of_classes(
    vote: Vote, classes: tuple[str, ...], possible: Bools | None
) -> Iterator[list[Cell]]:
    is_classified = np.asarray(vote.winners.any(axis=1)).tolist()
    yield [
        classes[k] if known else None
        for k, known in zip(vote.predicted.tolist(), is_classified, strict=True)
    ]
    yield from vote.shares.T.tolist()
    if possible is not None:
        yield ["|".join(compress(classes, marks)) for marks in possible.tolist()]


def _of_numbers(numbers: Floats) -> Iterator[list[Cell]]:
    """An interval without bounds has empty cells."""
    for column in numbers.T.tolist():
        yield [number if isfinite(number) else None for number in column]


def _cells(table: Table, name: str, place: int) -> list[Cell]:
    """A kept column as it was typed. One of numbers stays so, if that changes no cell."""
    column, values = table.columns[place], map(or_none, table.values_of(place).tolist())
    cells: list[Cell]
    if pattern := dict(table.dates).get(column.name):
        cells = [None if v is None else date_as(pattern, v) for v in values]
    elif column.kind is Kind.NUMERIC:
        cells = [
            int(v) if v is not None and v.is_integer() and abs(v) < 2**53 else v for v in values
        ]
    else:
        cells = [None if code is None else column.labels[int(code)] for code in values]
    typed = (table.kept or {}).get(name)
    if typed is None or typed == ["" if cell is None else str(cell) for cell in cells]:
        return cells
    return [cell or None for cell in typed]
