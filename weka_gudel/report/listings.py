"""Plain tables: of every result on a data set, and for the commands decompose and bvd."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from weka_gudel.core.arrays import ratio
from weka_gudel.core.losses import LOSSES
from weka_gudel.errors import quoted
from weka_gudel.report.text import (
    UNDEFINED,
    Cells,
    aligned,
    counted,
    lead_column,
    loss_column,
    number,
    term_columns,
    wrapped,
)
from weka_gudel.results.study import PooledResult, Study
from weka_gudel.spec.names import Names
from weka_gudel.stats.views import BagView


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


def results_cells(
    study: Study,
    results: list[PooledResult],
    names: Names,
    figures: Callable[[PooledResult], list[str]],
) -> Cells:
    """Baselines come last. A row of one cell is the title of those below it."""
    groups: dict[str, Cells] = {}
    for result in sorted(results, key=lambda result: result.key.is_baseline):
        name = names.scheme(result.key.voting) if result.key.voting else names.of(result.key)
        name += (
            f" ({counted(result.runs, 'run')})" if result.runs < study.manifest.span.runs else ""
        )
        groups.setdefault(names.title(result.key), []).append([name, *figures(result)])
    return [row for title, group in groups.items() for row in ([title], *group)]


def metrics_table(study: Study, results: list[PooledResult], names: Names) -> tuple[str, Cells]:
    """Its caption, and each result's loss and metrics."""

    def figures(result: PooledResult) -> list[str]:
        loss = lead_column(study.loss).shown(float(result.terms("votes")["loss"]))
        return [
            loss,
            *(loss_column(metric).shown(result.metric(metric)) for metric in study.metrics),
        ]

    entry = results[0].dataset
    caption = f"{names(entry.name)}: every result"
    if any(metric.has_positive for metric in study.metrics):
        caption += (
            ", with means over the classes"
            if entry.positive_index is None
            else f", with {quoted(entry.classes[entry.positive_index])} as the positive class"
        )
    if any(result.tallies(metric) is None for result in results for metric in study.metrics):
        caption += ". Some blanks were not scored, which gudel score --metrics mends"
    headings = ["", lead_column(study.loss).heading, *(metric.heading for metric in study.metrics)]
    return caption, [headings, *results_cells(study, results, names, figures)]


def trust_cells(view: BagView, names: Names) -> Cells:
    """How far the bag's stack trusts each learner, as the mean over the data sets and folds."""
    if not (found := [result for row in view.results for result in row if len(result.trust)]):
        return []
    bags = map(names, view.study.manifest.bags_of(view.key.model))
    trust = np.mean([stack.trust for stack in found], axis=0)
    rows = zip(bags, trust, ratio(trust, trust.sum()), strict=True)
    return [
        ["the stack's bags", "trust", "share%"],
        *([bag, number(beta, ".2f"), number(share, ".0f", 100)] for bag, beta, share in rows),
    ]
