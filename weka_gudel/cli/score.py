"""gudel score"""

from pathlib import Path
from typing import Any

from weka_gudel.benchmark.rescoring import plan_scoring
from weka_gudel.cli.console import FORMAT_OR_LATEX, flag
from weka_gudel.cli.flags import given, with_options
from weka_gudel.cli.study import show_study
from weka_gudel.spec.options import SCORING_OPTIONS
from weka_gudel.store.folder import Folder


@with_options(*SCORING_OPTIONS, show_defaults=False)
def score(
    folder: Path = flag("DIR", "A results folder.", ...),
    output_format: str = FORMAT_OR_LATEX,
    **flags: Any,
) -> None:
    """Ask new questions of a results folder's fits, with no Java and no data.

    An option that is not given stays as the folder has it. The answers are added to the folder.
    """
    stored = Folder.open(folder.expanduser())
    show_study(plan_scoring(stored.manifest, given(flags) | {"out": stored.path}), output_format)
