"""gudel compare"""

from pathlib import Path

from weka_gudel.cli.console import FORMAT_OR_LATEX, flag, show_as
from weka_gudel.errors import InputError, one_of
from weka_gudel.report import comparisons, gallery, latex, verdict
from weka_gudel.report.figures.files import write_figure
from weka_gudel.report.terminal import verdict_lines
from weka_gudel.spec.names import Names, names_in
from weka_gudel.stats.comparing import families_of, methods_of, rope_of, rows_of


def compare(
    results: str = flag("RESULTS", "A results folder, or an Experimenter's ARFF.", ...),
    control: str | None = flag("--control NAME", "A scheme or a baseline. Default: democratic."),
    metric: str | None = flag(
        "--metric NAME", "Compare by a metric, or a term such as member_loss."
    ),
    as_one: bool = flag("--all", "One family of all results, against the best baseline.", False),
    rope: float | None = flag(
        "--rope POINTS", "Differences up to this many hundredths count as equal."
    ),
    diagram: Path | None = flag("--diagram FILE", "With --all, draw the ranking as .svg or .pdf."),
    output_format: str = FORMAT_OR_LATEX,
    per_dataset: bool = flag(
        "--per-dataset", "In json, csv and arff: the tests within data sets.", False
    ),
) -> None:
    """Test which schemes and baselines differ, within each data set and across them."""
    if diagram is not None:
        one_of("ending of --diagram", diagram.suffix.lower(), (".svg", ".pdf"))
        if not as_one:
            raise InputError("--diagram draws one family, so it needs --all.")
    margin, (study, methods) = rope_of(rope), methods_of(results, metric)
    families = families_of(methods, control, as_one, margin)
    names = names_in(study.manifest) if study else Names(method.key for method in methods)
    if diagram is not None:
        drawing = gallery.of_ranking(families[0], names)
        write_figure(diagram.expanduser(), drawing.size, drawing.draw)

    def with_verdict() -> str:
        said = verdict.statement_on(study, methods, margin)
        ending = verdict_lines(said) if said else comparisons.key_lines(names)
        return "\n".join([comparisons.all_as_text(families[0], names), "", *ending, ""])

    show_as(
        output_format,
        lambda: rows_of(families, per_dataset),
        table=with_verdict if as_one else lambda: comparisons.as_text(families),
        latex=lambda: (
            latex.all_as_latex(families[0], names) if as_one else latex.as_latex(families)
        ),
    )
