"""Plain tables for the commands decompose and bvd."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from weka_gudel.core.losses import LOSSES
from weka_gudel.report.text import UNDEFINED, aligned, counted, number, term_columns, wrapped


def decomposition_table(rows: Sequence[Any]) -> str:
    blocks = []
    for _, group in groupby(rows, key=lambda row: (row["weighting"], row["ties"])):
        first, *_ = alike = list(group)
        columns = term_columns(LOSSES[first["loss_function"]])
        settings = (f"{key} {first[key]}" for key in ("ties", "basis") if first[key])
        title = (
            f"{first['dataset']}: {counted(first['instances'], 'row')}, "
            f"{counted(first['members'], 'member')}, {first['weighting']} weights"
        )
        cells = [["scheme", *(column.heading for column in columns)]]
        cells += [
            [row["scheme"] or UNDEFINED, *(c.shown(row[c.term]) for c in columns)] for row in alike
        ]
        blocks.append("\n".join([*wrapped(", ".join([title, *settings])), "", *aligned(cells)]))
    return "\n\n\n".join(blocks) + "\n"


def bvd_table(rows: Sequence[Any]) -> str:
    blocks = ("\n".join([*wrapped(title), "", *aligned(cells)]) for title, cells in bvd_cells(rows))
    return "\n\n\n".join(blocks) + "\n"


def bvd_cells(rows: Sequence[Any]) -> Iterator[tuple[str, list[list[str]]]]:
    terms = ("loss", "bias", "variance_effect", "diversity_effect")
    for (dataset, learner), group in groupby(
        rows, key=lambda row: (row["dataset"], row["learner"])
    ):
        cells = [["scheme", "loss", "= bias", "+ variance effect", "- diversity effect"]]
        cells += [
            [row["scheme"] or UNDEFINED, *(number(row[t], ".4f") for t in terms)] for row in group
        ]
        yield f"{dataset}: {learner}", cells
