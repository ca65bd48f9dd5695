"""gudel inspect"""

from functools import partial
from pathlib import Path

from weka_gudel.cli import console
from weka_gudel.cli.console import FORMAT, flag
from weka_gudel.errors import one_of
from weka_gudel.report.inspection import VIEWS
from weka_gudel.results.results import inspector_of, load_results, study_of
from weka_gudel.results.study import one_for_each_model


def inspect(
    folder: Path = flag("DIR", "A results folder.", ...),
    show: str | None = flag(
        "--show WHAT", "confusion (the default), classes, members or rows. Numbers have only rows."
    ),
    dataset: str | None = flag("--dataset NAME", "Default: each."),
    learner: str | None = flag("-W --learner SPEC", "Default: each that votes."),
    scheme: str | None = flag("--scheme NAME", "Or baseline. Default: probabilistic."),
    weighting: str | None = flag("--weighting NAME", "Default: the first."),
    ties: str | None = flag("--ties RULE", "Default: the first."),
    members: str | None = flag("-I --members N", "Default: the largest bag."),
    output_format: str = FORMAT,
) -> None:
    """Take a result apart: its confusion matrix, classes, members or hardest rows."""
    stored = load_results(folder)
    usual = "rows" if study_of(stored).loss.is_for_numbers else "confusion"
    view = VIEWS[one_of("value of --show", show or usual, VIEWS)]
    which = {"scheme": scheme, "weighting": weighting, "ties": ties, "members": members}
    results = one_for_each_model(study_of(stored), dataset=dataset, learner=learner, **which)
    inspector = inspector_of(stored)
    rows, text = partial(view.rows, inspector, results), partial(view.text, inspector, results)
    console.show_as(output_format, rows, table=text)
