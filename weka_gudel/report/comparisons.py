"""A comparison as tables and sentences, ready for the terminal, LaTeX or a page."""

from collections.abc import Iterator
from math import isclose, isnan
from typing import Any

import numpy as np

from weka_gudel.core.metrics import Metric
from weka_gudel.errors import listed
from weka_gudel.report.text import (
    UNDEFINED,
    WIDTH,
    Best,
    Cells,
    Sheet,
    aligned,
    as_text,
    counted,
    harmless,
    in_parts,
    joined,
    loss_column,
    number,
    shortened,
    wrapped,
)
from weka_gudel.results.names import Names
from weka_gudel.results.rows import or_none
from weka_gudel.stats import across, practical
from weka_gudel.stats.comparison import BETTER, WORSE, Comparison
from weka_gudel.stats.verdict import Ranking
from weka_gudel.stats.within import SIGNIFICANCE

BESIDE_VERDICT = (
    "The last column says, as the verdict does, how each result that it tested stands to the best. "
    "With --all and --control, gudel compare tests every result."
)
_IN_WORDS = {
    "": "result",
    "rank": "mean rank",
    "W/D/L": "wins/draws/losses",
    "effect": "typical difference",
}
_ANSWERS = {"equal": "practically equal"}
_LONGEST_NAME, _LONGEST_WORD, _LONGEST_DATASET, _COLUMNS_ABREAST = 13, 24, 24, 6


def sheets_of(comparison: Comparison, names: list[str]) -> Iterator[Sheet]:
    """The tests within each data set, those across them, and the chances under any rope."""
    yield Sheet(comparison.title, _within_table(comparison, names), _within_note(comparison))
    if len(comparison.datasets) > 1:
        yield Sheet(comparison.title, _across_table(comparison, names), _across_note(comparison))
    yield from _rope_sheet(comparison, names)


def ranking_sheets(comparison: Comparison, names: Names, beside: Ranking | None) -> list[Sheet]:
    """One family from best to worst, and then the chances under any rope."""
    title = f"{comparison.title}, on {counted(len(comparison.datasets), 'data set')}"
    note = " ".join([_ranking_note(comparison, names, beside), *_gaps(comparison)])
    ropes = _rope_sheet(comparison, [method.title(names) for method in comparison.methods])
    return [Sheet(title, ranking_table(comparison, names, beside), note), *ropes]


def _within_table(comparison: Comparison, names: list[str]) -> Cells:
    """Each data set's errors. A cell ends with its mark, or with a space in its place."""
    shown = loss_column(comparison.measure)
    rows = [[shown.heading, *names]]
    for dataset, losses in zip(comparison.datasets, comparison.losses, strict=True):
        marks = (comparison.mark(dataset, index) or " " for index in range(len(names)))
        cells = (f"{shown.shown(loss)} {mark}" for loss, mark in zip(losses, marks, strict=True))
        rows.append([dataset, *cells])
    return rows


def _across_table(comparison: Comparison, names: list[str]) -> Cells:
    loss = loss_column(comparison.measure)
    rows = [["", loss.heading, "rank", "W/D/L", "effect", "95% interval", "p", "Holm"]]
    row: Any
    for name, row in zip(names, comparison.rows, strict=True):
        cells = [name, loss.shown(row["mean_loss"]), number(row["mean_rank"], ".2f")]
        if row["wins"] is not None:
            cells += [
                "{wins}/{draws}/{losses}".format(**row),
                loss.shown(row["effect"], "+"),
                loss.between(row["effect_low"], row["effect_high"]),
                *(_p_value(row[key]) for key in ("p", "p_holm")),
            ]
        rows.append(cells + [""] * (len(rows[0]) - len(cells)))
    return rows


def ranking_table(comparison: Comparison, names: Names, beside: Ranking | None = None) -> Cells:
    """All the methods from best to worst. Those that share a letter cannot be told apart.

    `beside` a verdict, it has that one's answers in the place of tests of its own.
    """
    head, *rows = _across_table(comparison, [method.title(names) for method in comparison.methods])
    if len(comparison.datasets) == 1:
        head, rows = _on_one_dataset(comparison, rows)
    else:  # The interval and the plain p are in the formats for programs.
        head, *rows = ([*row[:5], row[-1]] for row in (head, *rows))
    if beside:
        figures = head.index("effect") + 1
        outcomes = (beside.outcome(method.key) for method in comparison.methods)
        head = [*head[:figures], "against the best"]
        rows = [[*row[:figures], outcome] for row, outcome in zip(rows, outcomes, strict=True)]
    rows = [rows[place] for place in comparison.by_rank]
    if beside or not comparison.groups:
        return [head, *rows]
    letters = [(chr(ord("a") + n % 26), group) for n, group in enumerate(comparison.groups)]
    shared = ("".join(mark for mark, run in letters if place in run) for place in range(len(rows)))
    return [
        [*head, "group"],
        *([*row, _span(groups)] for row, groups in zip(rows, shared, strict=True)),
    ]


def in_words(cells: Cells) -> Cells:
    """A ranking with longer headings, for a page."""
    return [[_IN_WORDS.get(name, name) for name in cells[0]], *cells[1:]]


def wide_sheet(comparison: Comparison, names: Names, marked: str) -> Sheet:
    """A paper's table, whose best cells will be so `marked`. A cell ends with Weka's mark."""
    shown, places = loss_column(comparison.measure), comparison.in_order
    rows = [[shown.heading, *(comparison.methods[place].title(names) for place in places)]]
    for (dataset, each), losses in zip(comparison.folds.items(), comparison.losses, strict=True):
        best, row = (comparison.sign * losses).min(), [dataset]
        for place in places:
            deviation = or_none(each[place].deviation)
            cell = shown.shown(losses[place]) + f" ± {shown.shown(deviation)}" * (
                deviation is not None
            )
            cell += f" {comparison.mark(dataset, place) or ' '}"
            row.append(Best(cell) if isclose(comparison.sign * losses[place], best) else cell)
        rows.append(row)
    totals: list[Any] = [comparison.rows[place] for place in places]
    tallies = (
        "" if one["wins"] is None else "{wins}/{draws}/{losses}  ".format(**one) for one in totals
    )
    ranks = (f"{one['mean_rank']:.2f}  " for one in totals)
    control, means = comparison.control.title(names), comparison.losses.mean(axis=0)
    # A mean of errors in unlike units would mean nothing.
    if comparison.datasets[1:] and not (
        comparison.control.loss.is_for_numbers and comparison.sign > 0
    ):
        rows.append(["mean", *(f"{shown.shown(means[place])}  " for place in places)])
    return Sheet(
        f"{shown.heading} on each data set",
        [*rows, ["mean rank", *ranks], ["wins/draws/losses", *tallies]],
        f"Each cell is the mean ± the standard deviation over the folds, with the best {marked}. "
        f"Wins, draws and losses are against {control}. {_within_note(comparison, control)}",
    )


def wide_as_text(comparison: Comparison, names: Names) -> str:
    sheet = wide_sheet(comparison, names, "in square brackets")
    head, *rows = (
        [f"[{cell[:-2]}]{cell[-1]}" if isinstance(cell, Best) else cell for cell in row]
        for row in sheet.cells
    )
    rows = [[shortened(harmless(row[0]), _LONGEST_DATASET), *row[1:]] for row in rows]
    widths = [
        max(_LONGEST_NAME, *map(len, column), *(len(w[:_LONGEST_WORD]) + 2 for w in title.split()))
        for title, *column in zip(head, *rows, strict=True)
    ]
    headings = [
        wrapped(title, width - 2) or [""] for title, width in zip(head, widths, strict=True)
    ]
    depth = max(map(len, headings))
    above = zip(
        *([""] * (depth - len(lines)) + [f"{line}  " for line in lines] for lines in headings),
        strict=True,
    )
    cells = [*map(list, above), *rows]
    parts = in_parts(cells, WIDTH - widths[0], [width + 1 for width in widths])
    blocks = [[*filter(None, aligned(part, 1))] for part in parts]
    blocks.append(wrapped(sheet.note))
    return "\n\n".join(map("\n".join, blocks)) + "\n"


def _span(letters: str) -> str:
    return letters if len(letters) < 4 else f"{letters[0]}-{letters[-1]}"


def _on_one_dataset(comparison: Comparison, across_rows: Cells) -> tuple[list[str], Cells]:
    loss, (losses,) = loss_column(comparison.measure), comparison.losses
    tests = [comparison.tests[comparison.datasets[0], n] for n in range(1, len(losses))]
    plain = np.array([test.p if test else np.nan for test in (None, *tests)])
    figures = [
        [loss.shown(value - losses[0], "+"), *(_p_value(or_none(p)) for p in both)]
        for value, *both in zip(losses[1:], plain[1:], comparison.corrected(plain)[1:], strict=True)
    ]
    rows = zip(across_rows, [["", "", ""], *figures], strict=True)
    return ["", loss.heading, "effect", "p", "Holm"], [[*row[:2], *cells] for row, cells in rows]


def _ranking_note(comparison: Comparison, names: Names, beside: Ranking | None = None) -> str:
    note = f"The control is {comparison.control.title(names)}."
    if len(comparison.datasets) > 1:
        note += (
            " W/D/L counts the data sets on which a result is better, equal and worse. The effect "
            "is its typical difference."
        )
    if beside:
        return f"{note} {BESIDE_VERDICT}"
    if len(comparison.datasets) == 1:
        tests = joined(comparison.test_names)
        return (
            f"{note} p is by {tests}, and Holm's corrects it." if tests else f"{note} No test fits."
        )
    note += " Holm is the corrected p of Wilcoxon's test"
    if len(comparison.datasets) < across.FEWEST_DATASETS:
        return f"{note}, which needs {across.FEWEST_DATASETS} data sets."
    if not comparison.can_group:
        return f"{note}. The data sets are too few to sort so many results into groups."
    return f"{note}. Results that share a group's letter cannot be told apart, pair by pair."


def _rope_sheet(comparison: Comparison, names: list[str]) -> Iterator[Sheet]:
    if comparison.rope is None:
        return
    rows = [["chance, %", "better", "equal", "worse", "answer"]]
    for place in (place for place in comparison.by_rank if place):
        found = comparison.posteriors[place]
        figures = [number(p, ".1f", 100) for p in found or [None] * 3]
        answer = found and found.answer
        rows.append([names[place], *figures, _ANSWERS.get(answer or "", answer or "open")])
    loss = loss_column(comparison.measure)
    is_many = len(comparison.datasets) >= across.FEWEST_DATASETS
    test = "signed-rank test" if is_many else "correlated t-test"
    note = (
        f"A difference from the control of up to {loss.shown(comparison.rope)} in {loss.heading} "
        f"counts as equal (Bayesian {test}). An answer needs a chance of {practical.SURE:.0%}."
    )
    yield Sheet(comparison.title, rows, note)


def key_lines(key: dict[str, str]) -> Iterator[str]:
    return (line for short, name in key.items() for line in wrapped(f"{short}: {name}"))


def ranking_as_text(comparison: Comparison, names: Names, beside: Ranking | None) -> str:
    first, *ropes = ranking_sheets(comparison, names, beside)
    below = (line for sheet in ropes for line in ("", *sheet._replace(title="").lines()))
    return as_text([[*first.lines(), *below]])


def _p_value(p: float | None) -> str:
    return UNDEFINED if p is None else format(p, ".3f" if p >= 0.001 else ".0e")


def _within_note(comparison: Comparison, control: str | None = None) -> str:
    tests = comparison.test_names
    is_own = isinstance(measure := comparison.measure, Metric) and measure.is_own
    notes = [f"Of your own metric {measure.name}, less counts as better."] * is_own
    if tests:
        notes.append(
            f"{BETTER} is better and {WORSE} worse than {control or comparison.control.name} "
            f"({' or '.join(tests)}, at {SIGNIFICANCE})."
        )
    if untested := {dataset: None for (dataset, _), v in comparison.tests.items() if v is None}:
        notes.append(
            f"No test fits {listed(untested) if tests else 'a data set here'}: the t-test needs "
            "the same several folds or runs, with their sizes and defined values; McNemar's needs "
            "each row's error, unweighted."
        )
    return " ".join(notes + _gaps(comparison))


def _gaps(comparison: Comparison) -> list[str]:
    notes = []
    if comparison.uneven:
        notes.append(f"On {listed(comparison.uneven)}, only the runs that all have are used.")
    if comparison.left_out:
        notes.append(
            f"Left out for want of results, or as undefined: {listed(comparison.left_out)}."
        )
    return notes


def _across_note(comparison: Comparison) -> str:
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


def _rank_notes(comparison: Comparison) -> list[str]:
    if isnan(comparison.friedman_p):
        return []
    friedman = f"Friedman's p is {_p_value(comparison.friedman_p)}"
    if comparison.friedman_p >= SIGNIFICANCE:
        return [f"{friedman}, too high to tell the mean ranks apart."]
    distance = across.critical_difference(*comparison.losses.shape)
    against_control = zip(comparison.names, across.nemenyi(comparison.losses)[0], strict=True)
    apart = joined([name for name, p in against_control if p < SIGNIFICANCE]) or "none"
    return [
        f"{friedman}. By Nemenyi's test, mean ranks differ if they lie {distance:.2f} apart, "
        f"which sets {apart} apart from {comparison.control.name}."
    ]


def lines_of(comparison: Comparison) -> list[str]:
    """A family's tables for a terminal."""
    names, key = comparison.names, []
    if len(names) > _COLUMNS_ABREAST or max(map(len, names)) > _LONGEST_NAME:
        key = [line for n, name in enumerate(names, 1) for line in wrapped(f"({n}) {name}")]
        names = [f"({n})" for n in range(1, len(names) + 1)]
    names = list(map(harmless, names))
    lines = [*wrapped(f"{comparison.title}: against {comparison.control.name}"), *key]
    within = _within_table(comparison, [f"{name[:7]}  " for name in names])
    for part in in_parts(within, _COLUMNS_ABREAST):
        room = min(_LONGEST_DATASET, WIDTH - 10 * len(part[0][1:]))
        lines += ["", *aligned([[shortened(harmless(row[0]), room), *row[1:]] for row in part], 1)]
    lines += ["", *wrapped(_within_note(comparison))]
    if len(comparison.datasets) > 1:
        lines += ["", *aligned(_across_table(comparison, names))]
    lines += ["", *wrapped(_across_note(comparison))]
    for sheet in _rope_sheet(comparison, names):
        lines += ["", *sheet._replace(title="").lines(2)]
    return lines
