"""The page's tables."""

from weka_gudel.report import glossary
from weka_gudel.report.listings import results_cells
from weka_gudel.report.text import Sheet, number, term_columns, terms_cells
from weka_gudel.results.names import Names
from weka_gudel.results.study import Result, Study
from weka_gudel.stats.views import RELATIVE, BagView, voting_of

_MOST_CLASSES, _LABEL_ROOM = 30, 16


def data_sheet(study: Study, names: Names) -> Sheet:
    rows = [
        [
            "data set",
            "rows",
            "numeric columns",
            "other columns",
            "missing %",
            "classes",
            "commonest class %",
        ]
    ]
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
    rows = terms_cells(
        [*map(view.names, view.schemes)], view.mean_terms(), term_columns(view.loss, True)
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
    columns = term_columns(study.loss, True)

    def figures(result: Result) -> list[str]:
        terms = result.terms(study.basis)
        loss, *others = (column.shown(float(terms[column.term])) for column in columns)
        return [loss, *([""] * len(others) if result.key.is_baseline else others)]

    headings = [column.heading for column in columns]
    rows = results_cells(study, results, names, figures)
    name, votings = names(results[0].dataset.name), [r.key.voting for r in results if r.key.voting]
    terms = [*glossary.of_terms(study.loss), *glossary.of_voting(votings, study.loss, names)]
    return Sheet(
        name, [["result", *headings], *rows], terms=[*terms, glossary.OF_BASELINES], dataset=name
    )


def confusion_sheet(result: Result, names: Names) -> Sheet | None:
    """None for a numeric target, or more classes than anyone would read."""
    if not 0 < len(result.dataset.classes) <= _MOST_CLASSES:
        return None
    predicted, matrix = result.confusion()
    short = Names((), predicted, _LABEL_ROOM)
    rows = [["true \\ predicted", *map(short, predicted)]]
    for label, counts in zip(result.dataset.classes, matrix, strict=True):
        rows.append([short(label), *(f"{count:.1f}".removesuffix(".0") for count in counts)])
    key = "".join(f" {label}: {name}." for label, name in short.key.items())
    note = (
        f"Rows by their true class, and across by their predicted one, summed over all runs.{key}"
    )
    return Sheet(f"{names(result.dataset.name)}: confusion of {names.of(result.key)}", rows, note)
