"""gudel compare"""

from collections.abc import Iterable
from pathlib import Path

from weka_gudel.cli.console import FORMAT_OR_LATEX, OVERWRITE, flag, show_as
from weka_gudel.cli.flags import checked_figure
from weka_gudel.errors import InputError
from weka_gudel.report.comparisons import (
    lines_of,
    ranking_as_text,
    ranking_sheets,
    sheets_of,
    wide_as_text,
    wide_sheet,
)
from weka_gudel.report.latex import as_latex
from weka_gudel.report.text import Sheet, as_text
from weka_gudel.report.verdict import statement_on
from weka_gudel.stats.comparing import chosen, families_of, rope_of, rows_of, wide_rows
from weka_gudel.stats.comparison import names_of
from weka_gudel.stats.sources import methods_of


def compare(
    results: list[str] = flag(
        "RESULTS", "Results folders, and the Experimenter's ARFF files.", ...
    ),
    control: str | None = flag("--control NAME", "A scheme or a baseline. Default: democratic."),
    metric: str | None = flag(
        "--metric NAME", "Compare by a metric, a term such as member_loss, or a column of Weka's."
    ),
    as_one: bool = flag("--all", "One family of all results, against the best baseline.", False),
    wide: bool = flag(
        "--wide", "A paper's table: a row for each data set, and a column for each method.", False
    ),
    only: list[str] | None = flag(
        "--only NAME[=LABEL]",
        "One family of these methods, in this order, against the first. Repeatable.",
    ),
    rope: float | None = flag(
        "--rope POINTS", "Differences up to this many hundredths count as equal."
    ),
    diagram: Path | None = flag(
        "--diagram FILE", "With --all, --wide or --only, draw the ranking as .svg or .pdf."
    ),
    overwrite: bool = OVERWRITE,
    output_format: str = FORMAT_OR_LATEX,
    per_dataset: bool = flag(
        "--per-dataset", "In json, csv and arff: the tests within data sets.", False
    ),
) -> None:
    """Test which schemes and baselines differ, within each data set and across them."""
    is_one = as_one or wide or bool(only)
    diagram = checked_figure("--diagram", diagram, overwrite)
    if diagram and not is_one:
        raise InputError("--diagram draws one family, so it needs --all, --wide or --only.")
    margin, (study, methods) = rope_of(rope), methods_of(results, metric)
    families = families_of(chosen(methods, only or None), control, is_one, margin)
    names = names_of(methods, study)
    if diagram is not None:
        from weka_gudel.report.figures.rankings import of_ranking

        of_ranking(families[0], names).in_one_column().write(diagram)

    def for_terminal() -> str:
        if wide or not is_one:
            return wide_as_text(families[0], names) if wide else as_text(map(lines_of, families))
        said = None if only or control or results[1:] else statement_on(study, methods)
        ranked = ranking_as_text(families[0], names, said.ranking if said else None)
        return "\n".join([ranked, "", *said.lines(), ""]) if said else ranked

    def sheets() -> Iterable[Sheet]:
        if wide:
            return [wide_sheet(families[0], names, "in bold")]
        each = (sheet for family in families for sheet in sheets_of(family, family.names))
        return ranking_sheets(families[0], names, None) if is_one else each

    show_as(
        output_format,
        lambda: wide_rows(families[0]) if wide else rows_of(families, per_dataset),
        table=for_terminal,
        latex=lambda: as_latex(sheets()),
    )
