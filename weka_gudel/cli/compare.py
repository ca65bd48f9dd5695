"""gudel compare"""

from typing import Annotated

import typer

from weka_gudel.cli.console import Debug, FormatOrLatex, show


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
        typer.Option(metavar="NAME", help="Compare by one of run's --metrics, not by the loss."),
    ] = None,
    output_format: FormatOrLatex = "table",
    per_dataset: Annotated[
        bool,
        typer.Option("--per-dataset", help="In json, csv and arff: the tests within data sets."),
    ] = False,
    debug: Debug = False,
) -> None:
    """Test which schemes and baselines differ, within each data set and across them."""
    from weka_gudel.analysis.comparing import comparisons_in, rows_of
    from weka_gudel.report.comparisons import as_text
    from weka_gudel.report.formats import FORMATS
    from weka_gudel.report.latex import as_latex

    comparisons = comparisons_in(results, control, metric)
    if output_format == "table":
        show(as_text(comparisons))
    elif output_format == "latex":
        show(as_latex(comparisons), for_people=False)
    else:
        show(FORMATS[output_format](*rows_of(comparisons, per_dataset)), for_people=False)
