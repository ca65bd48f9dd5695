"""gudel score"""

from pathlib import Path
from typing import Annotated, Any

import typer

from weka_gudel.benchmark.rescoring import plan_scoring
from weka_gudel.cli.console import Debug, FormatOrLatex
from weka_gudel.cli.flags import given, with_options
from weka_gudel.cli.study import show_study
from weka_gudel.spec.options import SCORING_OPTIONS
from weka_gudel.store.folder import Folder


@with_options(*SCORING_OPTIONS, show_defaults=False)
def score(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    output_format: FormatOrLatex = "table",
    debug: Debug = False,
    **flags: Any,
) -> None:
    """Ask new questions of a results folder's fits, with no Java and no data.

    An option that is not given stays as the folder has it. The answers are added to the folder.
    """
    stored = Folder.open(folder.expanduser())
    show_study(plan_scoring(stored.manifest, given(flags) | {"out": stored.path}), output_format)
