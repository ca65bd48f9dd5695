"""The page's tables."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from weka_gudel.report import glossary
from weka_gudel.report.formats import as_csv
from weka_gudel.report.latex import table_as_latex
from weka_gudel.report.listings import results_cells, sweep_caption, sweep_cells
from weka_gudel.report.text import Cells, TermColumn, in_parts_within, number, term_columns
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result, Study
from weka_gudel.stats.views import RELATIVE, BagView, voting_of

_MOST_CLASSES, _LABEL_ROOM = 30, 16
# The characters of figures that fit beside the names on a phone.
_ROOM, _GAP = 32, 1


class Sheet(NamedTuple):
    """A row of one cell is a heading for those below it.

    `terms` explain its columns and rows, and `dataset` is the short name of the one that it is of.
    """

    title: str
    cells: Cells
    note: str = ""
    terms: Sequence[tuple[str, str]] = ()
    dataset: str = ""
    lists_datasets: bool = False

    @property
    def parts(self) -> Iterator[Cells]:
        """The table, cut so that no column is hidden on a phone or on paper."""
        columns = zip(*(row for row in self.cells if len(row) > 1), strict=True)
        widths = [_GAP + max(map(len, [*_words(head), *cells])) for head, *cells in columns]
        return in_parts_within(self.cells, widths, _ROOM)

    @property
    def csv(self) -> str:
        """Headings become a first column."""
        head, *rows = self.cells
        columns = [f"{name} {n}" if head[:n].count(name) else name for n, name in enumerate(head)]
        columns[0] = columns[0] or "name"
        heading, records = None, []
        for row in rows:
            if len(row) == 1:
                heading = row[0]
            else:
                figures = [None if cell == "-" else cell.strip() for cell in row[1:]]
                records.append({"": heading} | dict(zip(columns, [row[0], *figures], strict=True)))
        return as_csv(columns if heading is None else ["", *columns], records)

    @property
    def latex(self) -> str:
        return table_as_latex(self.cells, self.title, self.note)


def _words(heading: str) -> list[str]:
    """The page breaks a heading after a space or an underscore."""
    return re.split(r" |(?<=_)", heading)


def data_sheet(study: Study, names: Names) -> Sheet:
    rows = [["data set", "rows", "numbers", "labels", "gaps%", "classes", "top%"]]
    entries = study.manifest.datasets | {r.dataset.name: r.dataset for r in study.results}
    for entry in (entries[name] for name in study.manifest.span.datasets):
        counts = [entry.rows, entry.numeric_columns, entry.other_columns]
        commonest = max(entry.counts) / sum(entry.counts) if entry.counts else None
        rows.append(
            [
                names(entry.name),
                *(number(count, "d") for count in counts),
                number(entry.missing_share, ".1f", 100),
                *(number(len(entry.classes) or None, "d"), number(commonest, ".1f", 100)),
            ]
        )
    return Sheet("Rows, columns and classes", rows, terms=glossary.OF_DATA, lists_datasets=True)


def bag_sheet(view: BagView) -> Sheet:
    columns, terms = _columns(view.study), view.mean_terms()
    rows = [["scheme", *(column.heading for column in columns)]]
    for index, scheme in enumerate(view.schemes):
        rows.append(
            [view.names(scheme), *(column.shown(terms[column.term][index]) for column in columns)]
        )
    over = f", means over {len(view.datasets)} data sets" if len(view.datasets) > 1 else ""
    over += f", {RELATIVE}" * view.is_relative
    votings = [voting_of(result) for result in view.results[0]]
    terms_used = [
        *glossary.of_terms(view.loss),
        *glossary.of_voting(votings, view.loss, view.names),
    ]
    return Sheet(view.names.title(view.key) + over, rows, terms=terms_used)


def results_sheet(study: Study, results: list[Result], names: Names) -> Sheet:
    """Every result on one data set. A baseline has only its loss."""
    columns = _columns(study)

    def figures(result: Result) -> list[str]:
        terms = result.terms(study.basis)
        loss, *others = (column.shown(float(terms[column.term])) for column in columns)
        return [loss, *([""] * len(others) if result.key.is_baseline else others)]

    headings = [column.heading for column in columns]
    rows = results_cells(study, results, names, figures)
    name, votings = names(results[0].dataset.name), [r.key.voting for r in results if r.key.voting]
    terms = [*glossary.of_terms(study.loss), *glossary.of_voting(votings, study.loss, names)]
    return Sheet(
        name, [["", *headings], *rows], terms=[*terms, glossary.OF_BASELINES], dataset=name
    )


def confusion_sheet(result: Result, names: Names) -> Sheet | None:
    """None for a numeric target, or more classes than anyone would read."""
    if not 0 < len(result.dataset.classes) <= _MOST_CLASSES:
        return None
    predicted, matrix = result.confusion()
    short = Names((), predicted, _LABEL_ROOM)
    rows = [["true, predicted", *map(short, predicted)]]
    for label, counts in zip(result.dataset.classes, matrix, strict=True):
        rows.append([short(label), *(f"{count:.1f}".removesuffix(".0") for count in counts)])
    key = "".join(f" {label}: {name}." for label, name in short.key.items())
    note = (
        f"Rows by their true class, and across by their predicted one, summed over all runs.{key}"
    )
    return Sheet(f"{names(result.dataset.name)}: confusion of {names.of(result.key)}", rows, note)


def _columns(study: Study) -> list[TermColumn]:
    return [
        column._replace(heading="member loss") if column.term == "member_loss" else column
        for column in term_columns(study.loss)
    ]


def sweep_sheet(series: list[BagView], names: Names) -> Sheet:
    cells = sweep_cells(series, names)
    terms = [entry for entry in glossary.of_sweep(series[0].loss) if entry[0] in cells[0]]
    return Sheet(sweep_caption(series[0]), cells, terms=terms)
