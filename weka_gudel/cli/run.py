"""gudel run"""

import gc
from typing import Annotated, Any

import typer

from weka_gudel.cli.console import Debug, checked_format, show_rows
from weka_gudel.cli.flags import given, with_options
from weka_gudel.errors import FoldsFailedError, InputError
from weka_gudel.experiment.options import DECLARATIONS


@with_options(*DECLARATIONS)
def run(
    data: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DATA",
            help="ARFF, CSV or TSV files, folders of them, sample:NAME or openml:ID.",
        ),
    ] = None,
    config: Annotated[
        str | None,
        typer.Option(
            metavar="FILE.toml", help="Take data and options from a file; flags override."
        ),
    ] = None,
    output_format: Annotated[
        str | None,
        typer.Option("--format", metavar="FORMAT", help="table (the default), json, csv or arff."),
    ] = None,
    debug: Debug = False,
    **flags: Any,
) -> None:
    """Bag Weka learners, and compare and decompose the ways in which they can vote."""
    from weka_gudel.bridge import jvm
    from weka_gudel.experiment.config import request_of

    own = {"data": data or None, "config": config, "format": output_format}
    sources, options, wanted = request_of(own | given(flags))
    output_format = checked_format(wanted)
    if options.keep_members and options.out is None:
        raise InputError("--keep-members writes files, so it needs a folder: add -o DIR.")
    jvm.start_soon(options.heap)
    # Slow to load and needed later; while Java starts there is time.
    import chardet

    from weka_gudel.report.terminal import table
    from weka_gudel.running import run_with
    from weka_gudel.store.results import study_of
    from weka_gudel.store.study import SUMMARY_COLUMNS

    chardet.detect(b"warm")
    gc.freeze()  # JPype has Python collect whenever Java does. It can skip what is loaded now.
    failure = None
    try:
        results = run_with(sources, options)
    except FoldsFailedError as error:
        failure, results = error, error.results
    study = study_of(results)
    show_rows(output_format, SUMMARY_COLUMNS, study.summary_rows(), lambda: table(study))
    if failure is not None:
        raise failure
