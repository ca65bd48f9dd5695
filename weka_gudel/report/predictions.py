"""A model's answers to new data, as rows."""

from dataclasses import replace

import numpy as np

from weka_gudel.data.reading import Reading, find_column
from weka_gudel.data.sources import Source
from weka_gudel.data.table import Kind, Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.loading import read
from weka_gudel.model.model import Model
from weka_gudel.results.rows import or_none
from weka_gudel.store.arff import Cell, Row


def predicted_rows(
    model: Model, source: Source, reading: Reading, keep: tuple[str, ...], jobs: int
) -> tuple[list[str], list[Row]]:
    """The columns' names, and a row for each of the data's. `keep` names columns to pass on."""
    assert model.header is not None
    classes = model.header.classes
    table = read(source, replace(reading, keep=keep).for_test_set(model.header))
    places = dict.fromkeys(
        find_column(table.names, which, "--keep", table.source) for which in keep
    )
    kept = {table.names[place]: _cells(table, place) for place in places}
    of_classes = [f"p_{label}" for label in classes]
    if taken := [name for name in kept if name in ("row", "predicted", *of_classes)]:
        raise InputError(f"--keep {quoted(taken[0])}: the output has a column of that name itself.")
    vote = model.vote(table, jobs)
    is_classified = np.asarray(vote.winners.any(axis=1)).tolist()
    columns = {
        "row": range(len(table)),
        **kept,
        "predicted": [
            classes[k] if known else None
            for k, known in zip(vote.predicted.tolist(), is_classified, strict=True)
        ],
        **dict(zip(of_classes, vote.shares.T.tolist(), strict=True)),
    }
    rows = zip(*columns.values(), strict=True)
    return list(columns), [dict(zip(columns, cells, strict=True)) for cells in rows]


def _cells(table: Table, place: int) -> list[Cell]:
    column, values = table.columns[place], map(or_none, table.values_of(place).tolist())
    if column.kind is Kind.NUMERIC:
        return [
            int(v) if v is not None and v.is_integer() and abs(v) < 2**53 else v for v in values
        ]
    return [None if code is None else column.labels[int(code)] for code in values]
