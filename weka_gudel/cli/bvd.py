"""gudel bvd"""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from weka_gudel.benchmark.plan import plan_bvd
from weka_gudel.cli.console import Debug, Format, show_as
from weka_gudel.cli.flags import given, with_options
from weka_gudel.errors import one_of
from weka_gudel.report.listings import bvd_table
from weka_gudel.results.results import study_of
from weka_gudel.results.rows import BVD_COLUMNS, bvd_rows
from weka_gudel.running import carry_out
from weka_gudel.spec.options import BVD_OPTIONS


@with_options(*BVD_OPTIONS)
def bvd(
    data: Annotated[list[str], typer.Argument(metavar="DATA", help="As for gudel run.")],
    trials: Annotated[str, typer.Option(metavar="N", help="How often to train each bag.")] = "100",
    figure: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the result, as .svg or .pdf.")
    ] = None,
    output_format: Format = "table",
    debug: Debug = False,
    **flags: Any,
) -> None:
    """Split each bag's expected loss into bias, variance and diversity."""
    if figure is not None:
        one_of("ending of --figure", figure.suffix, (".svg", ".pdf"))
    rows = bvd_rows(study_of(carry_out(plan_bvd(data, trials, given(flags)))))
    show_as(output_format, lambda: (BVD_COLUMNS, rows), table=lambda: bvd_table(rows))
    if figure is not None:
        from weka_gudel.report.figures import bvd as drawing
        from weka_gudel.report.figures.files import write_figure

        write_figure(figure, drawing.size(rows), partial(drawing.bvd, rows))
