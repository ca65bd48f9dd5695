"""Comparisons as booktabs tables."""

import re
from collections.abc import Callable

from weka_gudel.report.comparisons import (
    across_note,
    across_table,
    ranking_note,
    ranking_table,
    rope_note,
    rope_table,
    within_note,
    within_table,
)
from weka_gudel.report.listings import metrics_table
from weka_gudel.report.text import Cells, harmless, in_parts
from weka_gudel.results.study import Study
from weka_gudel.spec.names import Names, names_in
from weka_gudel.stats.comparison import Comparison

_PREAMBLE = "% Needs \\usepackage{booktabs}"
_COLUMNS_ABREAST = 6
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # Special after \\.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\texttt{\char34}",
        "`": r"\textasciigrave{}",
    }
)


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is. Two hyphens stay two, not a dash."""
    return re.sub("-(?=-)", "-{}", harmless(text).translate(_ESCAPES))


def as_latex(comparisons: list[Comparison]) -> str:
    tables = [_PREAMBLE]
    for comparison in comparisons:
        title, names = comparison.title, comparison.names
        for part in in_parts(within_table(comparison, names), _COLUMNS_ABREAST):
            tables.append(_table(part, title, within_note(comparison)))
        if len(comparison.datasets) > 1:
            tables.append(_table(across_table(comparison, names), title, across_note(comparison)))
        if rows := rope_table(comparison, comparison.names):
            tables.append(_table(rows, comparison.title, rope_note(comparison)))
    return "\n\n".join(tables) + "\n"


def all_as_latex(comparison: Comparison, names: Names) -> str:
    key = [f"{short}: {name}." for short, name in names.key.items()]
    note = " ".join([ranking_note(comparison, names), *key])
    tables = [_PREAMBLE, _table(ranking_table(comparison, names), comparison.title, note)]
    if rows := rope_table(comparison, [names.of(method.key) for method in comparison.methods]):
        tables.append(_table(rows, comparison.title, rope_note(comparison)))
    return "\n\n".join(tables) + "\n"


def table_as_latex(cells: Cells, title: str, note: str) -> str:
    return f"{_PREAMBLE}\n{_table(cells, title, note)}\n"


def summary_as_latex(study: Study) -> str:
    """For each data set, every result's loss and metrics."""
    tables = [_PREAMBLE]
    for results in study.by_dataset():
        caption, cells = metrics_table(study, results, names_in(study.manifest, room=None))
        tables.append(_table(cells, caption, ""))
    return "\n\n".join(tables) + "\n"


def _table(cells: Cells, title: str, note: str) -> str:
    """A row of one cell is a heading for those below it."""

    def line(row: list[str], shown: Callable[[str], str]) -> str:
        if len(row) == 1:
            heading = rf"\emph{{{escaped(row[0])}}}"
            return rf"\addlinespace\multicolumn{{{len(cells[0])}}}{{l}}{{{heading}}} \\"
        return " & ".join([escaped(row[0]), *map(shown, row[1:])]) + r" \\"

    head, body = line(cells[0], escaped), [line(row, _figure) for row in cells[1:]]
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{escaped(f'{title}. {note}'.strip())}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def _figure(cell: str) -> str:
    """A true minus, and a mark that hangs outside the column so that the digits line up."""
    return re.sub(r" ([v*])$", r"\\rlap{\\,\1}", re.sub(r"-(?=\d)", "$-$", cell.rstrip()))
