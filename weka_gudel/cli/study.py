"""What gudel run and gudel score share: carry out a plan, and print its results."""

import sys

from weka_gudel.benchmark.plan import Plan
from weka_gudel.cli.console import show, show_as, tell
from weka_gudel.errors import FoldsFailedError
from weka_gudel.files import REPORT, is_foreign
from weka_gudel.report.files import is_report
from weka_gudel.report.latex import as_latex
from weka_gudel.report.listings import summary_sheets
from weka_gudel.report.terminal import table
from weka_gudel.report.text import harmless
from weka_gudel.results.results import study_of
from weka_gudel.results.rows import SUMMARY_COLUMNS, summary_rows, with_metrics
from weka_gudel.running import carry_out


def show_study(plan: Plan, output_format: str) -> None:
    """If folds fail, the other results are printed before the error."""
    failure = None
    try:
        results = carry_out(plan)
    except FoldsFailedError as error:
        failure, results = error, error.results
    study = study_of(results)
    show_as(
        output_format,
        lambda: (with_metrics(SUMMARY_COLUMNS, study), summary_rows(study)),
        table=lambda: table(study, plan.options.out),
        latex=lambda: as_latex(summary_sheets(study)),
    )
    show_report(plan, output_format)
    if failure is not None:
        raise failure


def show_report(plan: Plan, output_format: str) -> None:
    """Say where the report is. Output for programs must hold nothing else."""
    folder = plan.options.out
    if folder and plan.options.report and not is_foreign(folder / REPORT, is_report):
        said = f"The report is {harmless(str(folder / REPORT))}"
        if output_format == "table":
            show(f"\n{said}\n")
        elif sys.stderr.isatty():
            tell(said)
