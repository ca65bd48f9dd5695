"""gudel run"""

import gc
from dataclasses import replace
from typing import Any

from weka_gudel.cli.console import checked_format_or_latex, flag
from weka_gudel.cli.flags import given, with_options
from weka_gudel.errors import InputError
from weka_gudel.spec.options import DECLARATIONS


@with_options(*DECLARATIONS)
def run(
    data: list[str] | None = flag(
        "DATA", "ARFF, CSV, Excel or Parquet files, folders of them, sample:NAME or openml:ID."
    ),
    config: str | None = flag(
        "--config FILE.toml", "Take data and options from a file; flags override."
    ),
    output_format: str | None = flag(
        "--format FORMAT", "table (default), json, csv, arff or latex."
    ),
    **flags: Any,
) -> None:
    """Bag Weka learners, and compare and decompose the ways in which they can vote."""
    from weka_gudel.learners.weka import jvm
    from weka_gudel.spec.config import invocation_of

    arguments = {"data": data or None, "config": config, "format": output_format}
    _, options, wanted, _ = invocation = invocation_of(arguments | given(flags))
    output_format = checked_format_or_latex(wanted)
    if options.keep_members and options.out is None:
        raise InputError("--keep-members writes files, so it needs a folder: add -o DIR.")
    jvm.start_soon(options.heap)
    # Slow to load and needed later; while Java starts there is time.
    import chardet

    from weka_gudel.benchmark.plan import plan_run
    from weka_gudel.cli.study import show_study

    chardet.detect(b"warm")  # It loads its models on first use.
    gc.freeze()  # JPype has Python collect whenever Java does. It can skip what is loaded now.
    plan = replace(plan_run(invocation), needs_measures=options.out is not None)
    show_study(plan, output_format)
