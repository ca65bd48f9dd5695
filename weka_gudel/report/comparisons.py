"""A comparison as tables and sentences, ready for the terminal, LaTeX or a page."""

from math import isnan
from typing import Any

from weka_gudel.analysis import across
from weka_gudel.analysis.comparison import BETTER, WORSE, Comparison
from weka_gudel.analysis.within import SIGNIFICANCE
from weka_gudel.errors import listed
from weka_gudel.report.text import (
    UNDEFINED,
    WIDTH,
    aligned,
    counted,
    harmless,
    joined,
    loss_column,
    number,
    shortened,
    wrapped,
)

Cells = list[list[str]]
_LONGEST_NAME, _LONGEST_DATASET, _COLUMNS_ABREAST = 13, 24, 6


def within_table(comparison: Comparison, names: list[str]) -> Cells:
    """Each data set's errors. A cell ends with its mark, or with a space in its place."""
    shown = loss_column(comparison.measure)
    rows = [[shown.heading, *names]]
    for dataset, losses in zip(comparison.datasets, comparison.losses, strict=True):
        marks = (comparison.mark(dataset, index) or " " for index in range(len(names)))
        cells = (f"{shown.shown(loss)} {mark}" for loss, mark in zip(losses, marks, strict=True))
        rows.append([dataset, *cells])
    return rows


def across_table(comparison: Comparison, names: list[str]) -> Cells:
    loss = loss_column(comparison.measure)
    rows = [["", loss.heading, "rank", "W/D/L", "effect", "95% interval", "p", "Holm"]]
    row: Any
    for name, row in zip(names, comparison.rows, strict=True):
        cells = [name, loss.shown(row["mean_loss"]), number(row["mean_rank"], ".2f")]
        if row["wins"] is not None:
            low, high = (loss.shown(row[f"effect_{end}"], "+") for end in ("low", "high"))
            cells += [
                "{wins}/{draws}/{losses}".format(**row),
                loss.shown(row["effect"], "+"),
                UNDEFINED if row["effect_low"] is None else f"{low} to {high}",
                *(p_value(row[key]) for key in ("p", "p_holm")),
            ]
        rows.append(cells + [""] * (len(rows[0]) - len(cells)))
    return rows


def p_value(p: float | None) -> str:
    return UNDEFINED if p is None else format(p, ".3f" if p >= 0.001 else ".0e")


def within_note(comparison: Comparison) -> str:
    tests = sorted({own.test for own in comparison.tests.values() if own})
    notes = []
    if tests:
        notes.append(
            f"{BETTER} is better and {WORSE} worse than {comparison.control.name} "
            f"({' or '.join(tests)}, at {SIGNIFICANCE})."
        )
    if untested := {dataset: None for (dataset, _), v in comparison.tests.items() if v is None}:
        notes.append(
            f"No test fits {listed(untested) if tests else 'a data set here'}: the t-test needs "
            "the same several folds or runs, with their sizes and defined values; McNemar's needs "
            "each row's error, unweighted."
        )
    if comparison.uneven:
        notes.append(f"On {listed(comparison.uneven)}, only the runs that all have are used.")
    if comparison.left_out:
        notes.append(
            f"Left out for want of results, or as undefined: {listed(comparison.left_out)}."
        )
    return " ".join(notes)


def across_note(comparison: Comparison) -> str:
    count, control = len(comparison.datasets), comparison.control.name
    if count < across.FEWEST_DATASETS:
        return (
            f"With {counted(count, 'data set')} there is no test across data sets: that needs "
            f"{across.FEWEST_DATASETS}."
        )
    rows: list[Any] = comparison.rows[1:]
    others = list(zip(comparison.names[1:], rows, strict=True))
    apart = [(name, row) for name, row in others if (row["p_holm"] or 1) < SIGNIFICANCE]
    notes = [
        f"{side} than {control}: {joined(names)}."
        for side, names in (
            ("Better", [name for name, row in apart if comparison.sign * row["effect"] < 0]),
            ("Worse", [name for name, row in apart if comparison.sign * row["effect"] >= 0]),
        )
        if names
    ]
    if not notes and (tested := [name for name, row in others if row["p"] is not None]):
        notes = [f"No clear difference from {control}: {joined(tested)}."]
    if notes:
        notes[-1] = f"{notes[-1][:-1]} (Wilcoxon with Holm's correction, at {SIGNIFICANCE})."
    if too_alike := [name for name, row in others if row["p"] is None]:
        notes.append(f"Too few data sets show any difference to test {joined(too_alike)}.")
    return " ".join(notes + _rank_notes(comparison))


def as_text(comparisons: list[Comparison]) -> str:
    return "\n\n\n".join("\n".join(_lines(comparison)) for comparison in comparisons) + "\n"


def _rank_notes(comparison: Comparison) -> list[str]:
    if isnan(comparison.friedman_p):
        return []
    friedman = f"Friedman's p is {p_value(comparison.friedman_p)}"
    if comparison.friedman_p >= SIGNIFICANCE:
        return [f"{friedman}, too high to tell the mean ranks apart."]
    distance = across.critical_difference(*comparison.losses.shape)
    against_control = zip(comparison.names, across.nemenyi(comparison.losses)[0], strict=True)
    apart = joined([name for name, p in against_control if p < SIGNIFICANCE]) or "none"
    return [
        f"{friedman}. By Nemenyi's test, mean ranks differ if they lie {distance:.2f} apart, "
        f"which sets {apart} apart from {comparison.control.name}."
    ]


def _lines(comparison: Comparison) -> list[str]:
    names, key = comparison.names, []
    if len(names) > _COLUMNS_ABREAST or max(map(len, names)) > _LONGEST_NAME:
        key = [line for n, name in enumerate(names, 1) for line in wrapped(f"({n}) {name}")]
        names = [f"({n})" for n in range(1, len(names) + 1)]
    names = list(map(harmless, names))
    lines = [*wrapped(f"{comparison.title}: against {comparison.control.name}"), *key]
    within = within_table(comparison, [f"{name[:7]}  " for name in names])
    for start in range(1, len(names) + 1, _COLUMNS_ABREAST):
        part = [row[start : start + _COLUMNS_ABREAST] for row in within]
        room = min(_LONGEST_DATASET, WIDTH - 10 * len(part[0]))
        labels = (shortened(harmless(row[0]), room) for row in within)
        lines += ["", *aligned([[label, *row] for label, row in zip(labels, part, strict=True)], 1)]
    lines += ["", *wrapped(within_note(comparison))]
    if len(comparison.datasets) > 1:
        lines += ["", *aligned(across_table(comparison, names))]
    return [*lines, "", *wrapped(across_note(comparison))]
