"""A family of tests as tables and sentences, ready for the terminal, LaTeX or a page."""

from math import isnan
from typing import Any

from weka_gudel.analysis import across
from weka_gudel.analysis.family import BETTER, WORSE, Family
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


def within_table(family: Family, names: list[str]) -> Cells:
    """Each data set's errors. A cell ends with its mark, or with a space in its place."""
    shown = loss_column(family.control.loss_function)
    rows = [[shown.heading, *names]]
    for dataset, losses in zip(family.datasets, family.losses, strict=True):
        marks = (family.mark(dataset, index) or " " for index in range(len(names)))
        cells = (f"{shown.shown(loss)} {mark}" for loss, mark in zip(losses, marks, strict=True))
        rows.append([dataset, *cells])
    return rows


def across_table(family: Family, names: list[str]) -> Cells:
    loss = loss_column(family.control.loss_function)
    rows = [["", loss.heading, "rank", "W/D/L", "effect", "95% interval", "p", "Holm"]]
    row: Any
    for name, row in zip(names, family.rows, strict=True):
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


def within_note(family: Family) -> str:
    tests = sorted({verdict.test for verdict in family.verdicts.values() if verdict})
    notes = []
    if tests:
        notes.append(
            f"{BETTER} is better and {WORSE} worse than {family.control.name} "
            f"({' or '.join(tests)}, at {SIGNIFICANCE})."
        )
    if untested := {dataset: None for (dataset, _), v in family.verdicts.items() if v is None}:
        notes.append(
            f"No test fits {listed(untested) if tests else 'a data set here'}: the t-test needs "
            "the same several folds or runs, with their sizes; McNemar's needs each row's result, "
            "unweighted."
        )
    if any(abs(own.mean_weight - 1) > 0.1 for own in family.control.scores.values()):
        notes.append("Weka's t-test needs instance weights with a mean of 1, which these lack.")
    if family.left_out:
        notes.append(f"Left out for want of results: {listed(family.left_out)}.")
    return " ".join(notes)


def across_note(family: Family) -> str:
    count, control = len(family.datasets), family.control.name
    if count < across.FEWEST_DATASETS:
        return (
            f"With {counted(count, 'data set')} there is no test across data sets: that needs "
            f"{across.FEWEST_DATASETS}."
        )
    rows: list[Any] = family.rows[1:]
    others = list(zip(family.names[1:], rows, strict=True))
    apart = [(name, row) for name, row in others if (row["p_holm"] or 1) < SIGNIFICANCE]
    notes = [
        f"{side} than {control}: {joined(names)}."
        for side, names in (
            ("Better", [name for name, row in apart if row["effect"] < 0]),
            ("Worse", [name for name, row in apart if row["effect"] >= 0]),
        )
        if names
    ]
    if not notes and (tested := [name for name, row in others if row["p"] is not None]):
        notes = [f"No clear difference from {control}: {joined(tested)}."]
    if notes:
        notes[-1] = f"{notes[-1][:-1]} (Wilcoxon with Holm's correction, at {SIGNIFICANCE})."
    if too_alike := [name for name, row in others if row["p"] is None]:
        notes.append(f"Too few data sets show any difference to test {joined(too_alike)}.")
    return " ".join(notes + _rank_notes(family))


def as_text(families: list[Family]) -> str:
    return "\n\n\n".join("\n".join(_lines(family)) for family in families) + "\n"


def _rank_notes(family: Family) -> list[str]:
    if isnan(family.friedman_p):
        return []
    friedman = f"Friedman's p is {p_value(family.friedman_p)}"
    if family.friedman_p >= SIGNIFICANCE:
        return [f"{friedman}, too high to tell the mean ranks apart."]
    distance = across.critical_difference(*family.losses.shape)
    against_control = zip(family.names, across.nemenyi(family.losses)[0], strict=True)
    apart = joined([name for name, p in against_control if p < SIGNIFICANCE]) or "none"
    return [
        f"{friedman}. By Nemenyi's test, mean ranks differ if they lie {distance:.2f} apart, "
        f"which sets {apart} apart from {family.control.name}."
    ]


def _lines(family: Family) -> list[str]:
    names, key = family.names, []
    if len(names) > _COLUMNS_ABREAST or max(map(len, names)) > _LONGEST_NAME:
        key = [line for n, name in enumerate(names, 1) for line in wrapped(f"({n}) {name}")]
        names = [f"({n})" for n in range(1, len(names) + 1)]
    names = list(map(harmless, names))
    lines = [*wrapped(f"{family.title}: against {family.control.name}"), *key]
    within = within_table(family, [f"{name[:7]}  " for name in names])
    for start in range(1, len(names) + 1, _COLUMNS_ABREAST):
        part = [row[start : start + _COLUMNS_ABREAST] for row in within]
        room = min(_LONGEST_DATASET, WIDTH - 10 * len(part[0]))
        labels = (shortened(harmless(row[0]), room) for row in within)
        lines += ["", *aligned([[label, *row] for label, row in zip(labels, part, strict=True)], 1)]
    lines += ["", *wrapped(within_note(family))]
    if len(family.datasets) > 1:
        lines += ["", *aligned(across_table(family, names))]
    return [*lines, "", *wrapped(across_note(family))]
