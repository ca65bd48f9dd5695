"""What gudel inspect shows, as rows for programs and as tables for people."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from weka_gudel.report.text import (
    UNDEFINED,
    WIDTH,
    aligned,
    as_text,
    in_parts,
    loss_column,
    number,
    shortened,
    wrapped,
)
from weka_gudel.results.inspecting import Inspector
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result
from weka_gudel.store.arff import Row

_MOST_ROWS_SHOWN, _LONGEST_LABEL = 20, 24


class View(NamedTuple):
    frame: Callable[[Inspector, list[Result]], pd.DataFrame]
    lines: Callable[[Result, list[Any]], Iterator[str]]

    def rows(self, inspector: Inspector, results: list[Result]) -> tuple[list[str], list[Row]]:
        frame = self.frame(inspector, results).astype(object)
        records: Any = frame.where(frame.notna(), None).to_dict("records")
        return list(frame.columns), records

    def text(self, inspector: Inspector, results: list[Result]) -> str:
        return as_text(
            [*wrapped(_title(one)), "", *self.lines(one, self.rows(inspector, [one])[1])]
            for one in results
        )


def _title(result: Result) -> str:
    key, runs = result.key, f", over {result.runs} runs" if result.runs > 1 else ""
    scheme = f", {key.voting.scheme} voting" if key.voting and key.voting.scheme else ""
    name = Names(room=None).title(key) if key.voting else key.learner_cell()
    return f"{result.dataset.name}: {name}{scheme}{runs}"


def _amount(weight: float) -> str:
    return f"{weight:.1f}".removesuffix(".0")


def _confusion(result: Result, rows: list[Any]) -> Iterator[str]:
    """If the labels do not fit across, the columns go by the rows' numbers."""
    predicted, matrix = result.confusion()
    names = [shortened(label, _LONGEST_LABEL) for label in result.dataset.classes]
    cells = [[_amount(weight) for weight in row] for row in matrix]
    corner = "true \\ predicted"
    table = aligned([[corner, *predicted], *([n, *c] for n, c in zip(names, cells, strict=True))])
    if len(table[0]) <= WIDTH:
        yield from table
        return
    heads = [*map(str, range(1, len(names) + 1)), "none"][: len(predicted)]
    labels = [corner, *(f"{place} {name}" for place, name in enumerate(names, 1))]
    widest = max(len(cell) for row in (heads, *cells) for cell in row)
    numbered = [[label, *row] for label, row in zip(labels, (heads, *cells), strict=True)]
    parts = in_parts(numbered, (WIDTH - max(map(len, labels))) // (widest + 1))
    yield "\n\n".join("\n".join(aligned(part, gap=1)) for part in parts)


def _classes(result: Result, rows: list[Any]) -> Iterator[str]:
    figures = "precision", "recall", "f1"
    cells = (
        [
            shortened(row["class"], 40),
            _amount(row["support"]),
            *(number(row[f], ".4f") for f in figures),
        ]
        for row in rows
    )
    yield from aligned([["class", "support", *figures], *cells])


def _members(result: Result, rows: list[Any]) -> Iterator[str]:
    loss = loss_column(result.loss)
    cells = (
        [
            str(row["member"]),
            number(row["error"], ".2f", 100),
            number(row["weight"], ".4f"),
            number(row["agreement"], ".2f", 100),
            loss.shown(row["loss_change"], "+"),
        ]
        for row in rows
    )
    head = ["member", "error%", "weight", "agrees%", f"change in {loss.heading} without it"]
    yield from (*aligned([head, *cells]), "")
    yield from wrapped(
        "A member is a place in the ensemble, which another model holds on each fold. These "
        "figures use the test labels, so choosing members by them leaks those labels."
    )


def _rows(result: Result, rows: list[Any]) -> Iterator[str]:
    def cells(row: Any) -> list[str]:
        place = [str(row["row"]), str(row["line"] or UNDEFINED)]
        if result.loss.is_for_numbers:
            return [*place, *(number(row[name], ".5g") for name in ("true", "predicted", "error"))]
        shares = (number(row[name], ".0f", 100) for name in ("members_wrong", "wrong"))
        return [shortened(row["label"], _LONGEST_LABEL), *place, *shares]

    head = ["label", "row", "line", "members wrong%", "wrong%"]
    if result.loss.is_for_numbers:
        head = ["row", "line", "true", "predicted", "error"]
    yield from (*aligned([head, *map(cells, rows[:_MOST_ROWS_SHOWN])]), "")
    more = f" --format csv gives all {len(rows):,}." if len(rows) > _MOST_ROWS_SHOWN else ""
    yield from wrapped(f"Rows count from 0, and lines of the file from 1.{more}")


VIEWS = {
    "confusion": View(Inspector.confusions, _confusion),
    "classes": View(Inspector.per_class, _classes),
    "members": View(Inspector.per_member, _members),
    "rows": View(Inspector.hardest_rows, _rows),
}
