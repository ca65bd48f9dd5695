"""Tables in LaTeX, with booktabs."""

import re
from collections.abc import Iterable, Iterator
from textwrap import wrap

from weka_gudel.report.text import Best, Cells, Sheet, harmless, in_parts

_PREAMBLE = "% Needs \\usepackage{booktabs}"
# In points: an article's text, A4 within 2 cm of margin, and the most for a column or a word.
_TEXT_WIDTH, _PAGE_WIDTH, _GAP, _FIRST_WIDTH, _HEADING_WIDTH, _WORD_WIDTH = 345, 483, 6, 165, 52, 80
# No less than the widths of Computer Modern's letters at \footnotesize.
_LETTERS = {".,": 2.4, " ": 2.9, ":;'!()[]fijlrt-": 3.4, "0123456789/": 4.3, "±": 6.7, "MW@": 8.8}
_LETTERS["abcdeghknopqsuvxyz"] = 4.75
_OTHER_LETTER, _BOLDER = 7.2, 1.16
_LINES_A_PAGE, _CAPTION_LINE, _LONG_WORD, _FLOATS = 56, 48, 12, 16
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
        "±": r"$\pm$",
        "−": "$-$",
        "`": r"\textasciigrave{}",
    }
)


def escaped(text: str) -> str:
    """Text that LaTeX prints as it is. Two hyphens stay two, not a dash."""
    return re.sub("-(?=-)", "-{}", harmless(text).translate(_ESCAPES))


def as_latex(sheets: Iterable[Sheet]) -> str:
    tables = [part for sheet in sheets for part in _table(sheet.cells, sheet.title, sheet.note)]
    # LaTeX holds only so many tables that it has not yet placed.
    batches = ("\n\n".join(tables[n : n + _FLOATS]) for n in range(0, len(tables), _FLOATS))
    return f"{_PREAMBLE}\n" + "\n\n\\clearpage\n".join(batches) + "\n"


def _table(cells: Cells, title: str, note: str) -> list[str]:
    """A table in as many parts as A4 needs. A row of one cell is a heading for those below."""
    first, *columns = zip(*(row for row in cells if len(row) > 1), strict=True)
    widths = [min(_FIRST_WIDTH, max(map(_width, first)))]
    for name, *figures in columns:
        words = (min(_WORD_WIDTH, _width(word)) for word in name.split())
        widths.append(max(min(_HEADING_WIDTH, _width(name)), *words, *map(_width, figures), 0))
    caption, tables = f"{title}. {note}".strip(), []
    room = _PAGE_WIDTH - widths[0] - _GAP
    for head, *rows in in_parts(cells, room, [width + _GAP for width in widths]):
        shown = [widths[0], *(widths[cells[0].index(name, 1)] for name in head[1:])]
        heading = [
            _broken(name, max(width, _HEADING_WIDTH) if not n else width, "r" if n else "l")
            for n, (name, width) in enumerate(zip(head, shown, strict=True))
        ]
        lines = _LINES_A_PAGE - len(caption) // _CAPTION_LINE - max(height for _, height in heading)
        for body in _pages(rows, len(head), max(lines, 10)):
            tables.append(_float(caption, [text for text, _ in heading], body))
            caption = f"{title}, continued."
    return tables


def _pages(rows: Cells, columns: int, lines: int) -> Iterator[list[str]]:
    page, used = list[str](), 0.0
    for first, *figures in rows:
        name, height = _broken(first, _FIRST_WIDTH if figures else _TEXT_WIDTH - 4 * _GAP, "l")
        if page and used + height + 2 * (not figures) > lines:
            yield page
            page, used = [], 0
        heading = rf"\addlinespace\multicolumn{{{columns}}}{{l}}{{\emph{{{name}}}}}"
        page.append((" & ".join([name, *map(_figure, figures)]) if figures else heading) + r" \\")
        used += height + 0.5 * (not figures)
    yield page


def _float(caption: str, head: list[str], body: list[str]) -> str:
    pieces = re.split(rf"(?<=\S{{{_LONG_WORD}}})(?=\S{{{_LONG_WORD}}})", caption)
    words = r"\allowbreak{}".join(map(escaped, pieces))
    return "\n".join(
        [
            r"\begin{table}[htbp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{3pt}",
            rf"\caption{{\protect\raggedright {words}}}",
            rf"\makebox[\linewidth]{{\begin{{tabular}}{{l{'r' * (len(head) - 1)}}}",
            *(r"\toprule", " & ".join(head) + r" \\", r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            r"\end{table}",
        ]
    )


def _width(text: str) -> float:
    widths = (
        next((width for letters, width in _LETTERS.items() if letter in letters), _OTHER_LETTER)
        for letter in harmless(re.sub(" [v*]$", "", text).rstrip())
    )
    return sum(widths) * (_BOLDER if isinstance(text, Best) else 1)


def _broken(text: str, room: float, side: str) -> tuple[str, int]:
    """A cell in as many lines as it needs, and their number."""
    lines, letters = [text], len(text)
    must_break = any(_width(word) > room for word in text.split())
    while max(map(_width, lines)) > room and letters > 2:
        letters = min(letters - 1, 80)
        lines = wrap(harmless(text), letters, break_on_hyphens=False, break_long_words=must_break)
    if len(lines) == 1:
        return escaped(text), 1
    inner = r" \\ ".join(map(escaped, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{inner}\end{{tabular}}", len(lines)


def _figure(cell: str) -> str:
    """A true minus, and a mark that hangs outside the column so that the digits line up."""
    figure, mark = re.fullmatch(r"(.*?)(?: ([v*]))? *", cell, re.DOTALL).groups()  # type: ignore[union-attr]
    figure = re.sub(r"-(?=\d)", "$-$", escaped(figure))
    figure = rf"\textbf{{{figure}}}" if isinstance(cell, Best) else figure
    return rf"{figure}\rlap{{\textsuperscript{{{mark}}}}}" if mark else figure
