"""gudel inspect"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from weka_gudel.cli import console
from weka_gudel.errors import one_of
from weka_gudel.report.inspection import VIEWS
from weka_gudel.results.results import inspector_of, load_results, study_of
from weka_gudel.results.study import one_for_each_model


def inspect(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    show: Annotated[
        str, typer.Option(metavar="WHAT", help="confusion, classes, members or rows.")
    ] = "confusion",
    dataset: Annotated[str | None, typer.Option(metavar="NAME", help="Default: each.")] = None,
    learner: Annotated[
        str | None,
        typer.Option("-W", "--learner", metavar="SPEC", help="Default: each that votes."),
    ] = None,
    scheme: Annotated[
        str | None, typer.Option(metavar="NAME", help="Or baseline. Default: probabilistic.")
    ] = None,
    weighting: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: the first.")
    ] = None,
    ties: Annotated[str | None, typer.Option(metavar="RULE", help="Default: the first.")] = None,
    members: Annotated[
        str | None, typer.Option("-I", "--members", metavar="N", help="Default: the largest bag.")
    ] = None,
    output_format: console.Format = "table",
    debug: console.Debug = False,
) -> None:
    """Take a result apart: its confusion matrix, classes, members or hardest rows."""
    view, stored = VIEWS[one_of("value of --show", show, VIEWS)], load_results(folder)
    which = {"scheme": scheme, "weighting": weighting, "ties": ties, "members": members}
    results = one_for_each_model(study_of(stored), dataset=dataset, learner=learner, **which)
    inspector = inspector_of(stored)
    rows, text = partial(view.rows, inspector, results), partial(view.text, inspector, results)
    console.show_as(output_format, rows, table=text)
