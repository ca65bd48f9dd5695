"""gudel bvd"""

from functools import partial
from pathlib import Path
from typing import Any

from weka_gudel.benchmark.plan import plan_bvd
from weka_gudel.cli.console import FORMAT, OVERWRITE, flag, show_as
from weka_gudel.cli.flags import checked_figure, given, with_options
from weka_gudel.cli.study import show_report
from weka_gudel.report.listings import bvd_sheets
from weka_gudel.report.text import as_text
from weka_gudel.results.results import study_of
from weka_gudel.results.rows import bvd_columns, bvd_rows
from weka_gudel.running import carry_out
from weka_gudel.spec.options import BVD_OPTIONS


@with_options(*BVD_OPTIONS)
def bvd(
    data: list[str] = flag("DATA", "As for gudel run.", ...),
    trials: str = flag("--trials N", "How often to train each bag.", "100"),
    figure: Path | None = flag("--figure FILE", "Draw the result, as .svg or .pdf."),
    overwrite: bool = OVERWRITE,
    output_format: str = FORMAT,
    **flags: Any,
) -> None:
    """Split each bag's expected loss into bias, variance and diversity."""
    figure = checked_figure("--figure", figure, overwrite)
    study = study_of(carry_out(plan := plan_bvd(data, trials, given(flags))))
    rows, columns = bvd_rows(study), bvd_columns(study)
    text = partial(as_text, (sheet.lines(2) for sheet in bvd_sheets(rows, columns)))
    show_as(output_format, lambda: (columns, rows), table=text)
    if figure is not None:
        from weka_gudel.report.figures.sweeps import of_bvd

        of_bvd(rows, columns).write(figure)
    show_report(plan, output_format)
