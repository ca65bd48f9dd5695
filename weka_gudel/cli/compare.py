"""gudel compare"""

from pathlib import Path
from typing import Annotated

import typer

from weka_gudel.cli.console import Debug, FormatOrLatex, show
from weka_gudel.errors import InputError, one_of


def compare(
    results: Annotated[
        str, typer.Argument(metavar="RESULTS", help="A results folder, or an Experimenter's ARFF.")
    ],
    control: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A scheme or a baseline. Default: democratic."),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Compare by a metric, or a term such as member_loss."),
    ] = None,
    as_one: Annotated[
        bool,
        typer.Option("--all", help="One family of all results, against the best baseline."),
    ] = False,
    rope: Annotated[
        float | None,
        typer.Option(
            metavar="POINTS", help="Differences up to this many hundredths count as equal."
        ),
    ] = None,
    diagram: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="With --all, draw the ranking as .svg or .pdf."),
    ] = None,
    output_format: FormatOrLatex = "table",
    per_dataset: Annotated[
        bool,
        typer.Option("--per-dataset", help="In json, csv and arff: the tests within data sets."),
    ] = False,
    debug: Debug = False,
) -> None:
    """Test which schemes and baselines differ, within each data set and across them."""
    from weka_gudel.report import comparisons, latex, verdict
    from weka_gudel.report.formats import FORMATS
    from weka_gudel.report.terminal import verdict_lines
    from weka_gudel.spec.names import Names, names_in
    from weka_gudel.stats.comparing import families_of, methods_of, rope_of, rows_of

    if diagram is not None:
        one_of("ending of --diagram", diagram.suffix.lower(), (".svg", ".pdf"))
        if not as_one:
            raise InputError("--diagram draws one family, so it needs --all.")
    margin, (study, methods) = rope_of(rope), methods_of(results, metric)
    families = families_of(methods, control, as_one, margin)
    names = names_in(study.manifest) if study else Names(method.key for method in methods)
    if diagram is not None:
        from weka_gudel.report.figures.files import write_diagram

        write_diagram(families[0], names, diagram.expanduser())
    if output_format == "latex":
        tables = latex.all_as_latex(families[0], names) if as_one else latex.as_latex(families)
        show(tables, for_people=False)
    elif output_format != "table":
        show(FORMATS[output_format](*rows_of(families, per_dataset)), for_people=False)
    elif not as_one:
        show(comparisons.as_text(families))
    else:
        said = verdict.statement_on(study, methods, margin)
        ending = verdict_lines(said) if said else comparisons.key_lines(names)
        show("\n".join([comparisons.all_as_text(families[0], names), "", *ending, ""]))
