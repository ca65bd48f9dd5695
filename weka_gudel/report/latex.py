"""Comparisons as booktabs tables."""

import re

from weka_gudel.analysis.comparison import Comparison
from weka_gudel.report.comparisons import (
    Cells,
    across_note,
    across_table,
    within_note,
    within_table,
)
from weka_gudel.report.text import harmless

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
    tables = ["% Needs \\usepackage{booktabs}"]
    for comparison in comparisons:
        within, count = within_table(comparison, comparison.names), len(comparison.names)
        for start in range(1, count + 1, _COLUMNS_ABREAST):
            part = [[row[0], *row[start : start + _COLUMNS_ABREAST]] for row in within]
            tables.append(_table(part, comparison.title, within_note(comparison)))
        if len(comparison.datasets) > 1:
            tables.append(
                _table(
                    across_table(comparison, comparison.names),
                    comparison.title,
                    across_note(comparison),
                )
            )
    return "\n\n".join(tables) + "\n"


def _table(cells: Cells, title: str, note: str) -> str:
    head, *body = (
        " & ".join([escaped(row[0]), *map(_figure if number else escaped, row[1:])]) + r" \\"
        for number, row in enumerate(cells)
    )
    return "\n".join(
        [
            r"\begin{table}",
            r"\centering\small\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{escaped(f'{title}. {note}')}}}",
            rf"\begin{{tabular}}{{l{'r' * (len(cells[0]) - 1)}}}",
            *(r"\toprule", head, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}",
            r"\end{table}",
        ]
    )


def _figure(cell: str) -> str:
    """A true minus, and a mark that hangs outside the column so that the digits line up."""
    return re.sub(r" ([v*])$", r"\\rlap{\\,\1}", re.sub(r"-(?=\d)", "$-$", cell.rstrip()))
