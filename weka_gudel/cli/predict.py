"""gudel predict"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from weka_gudel.callers import Option
from weka_gudel.cli.console import OVERWRITE, TRUST, checked_format, flag, show
from weka_gudel.cli.flags import checked_target, given, one_source, with_options
from weka_gudel.errors import once_for_all_parts
from weka_gudel.learners.weka import jvm
from weka_gudel.loading import parts_of
from weka_gudel.model.files import load_model
from weka_gudel.report.answer_files import answers_as_text, are_answers, format_of, write_answers
from weka_gudel.report.predictions import Answers, predicted_columns
from weka_gudel.report.progress import progress_bar
from weka_gudel.spec import parsers
from weka_gudel.spec.options import FILE_OPTIONS, Options

_PART_CELLS = 500_000


@with_options(*FILE_OPTIONS, "progress", "jobs", "heap")
def predict(
    model: Path = flag("FILE.model", "From gudel fit, or any that Weka saved.", ...),
    data: str = flag("DATA", "With the model's columns; it needs no class.", ...),
    keep: list[str] | None = flag("--keep LIST", "Columns of the data to show beside each answer."),
    coverage: str | None = flag(
        "--coverage C",
        "Add the labels that cannot be ruled out, or for numbers an interval. They hold the truth "
        "in this share of rows, such as 0.9.",
    ),
    output_format: str | None = flag(
        "--format FORMAT", "csv, json, arff or table. Default: by the ending of -o, or else csv."
    ),
    out: Path | None = flag("-o --out FILE", "Write to this file, which may also be .parquet."),
    overwrite: bool = OVERWRITE,
    trust: bool = TRUST,
    **flags: Any,
) -> None:
    """Give each row's predicted class and each class's share of the vote, or its number.

    Loading a model runs its code, so open only those that you trust.
    """
    options, source = Options.parse(given(flags)), one_source(data)
    kept = (
        parsers.several(parsers.text, commas=True)(Option("keep"), ",".join(keep)) if keep else ()
    )
    form = format_of(out) if output_format is None else checked_format(output_format)
    checked = partial(
        checked_target, inputs=(model, source.origin), overwrite=overwrite, what="a file of answers"
    )
    target = out and checked(out, is_ours=are_answers)
    loaded = load_model(model, trust, options.heap, jvm.SMALL_NURSERY)
    share = None if coverage is None else loaded.calibration.checked_coverage(coverage, str(model))
    reading = replace(options.reading(), keep=kept, part_cells=_PART_CELLS)
    reading, jobs = reading.for_test_set(loaded.inputs), options.jobs or jvm.processors()
    with TemporaryFile() as file:
        rows = Answers(file)
        with once_for_all_parts(), progress_bar(options.progress, "rows") as on_progress:

            def advance(done: int, total: int, subject: str) -> None:
                on_progress(rows.count + done, part.rows_in_all or total, subject)

            for part in parts_of(source, reading):
                if target and not rows.count:  # A column that the data lacks too is the user's own.
                    known = [*part.names, *loaded.header.names_as_read]
                    checked(target, is_ours=partial(are_answers, data_columns=known))
                rows.add(predicted_columns(loaded, part, reading, share, jobs, advance))
                if part.rows_in_all:
                    jvm.collect_garbage(always=True)
        if target is None:
            show(answers_as_text(form, rows.columns, rows), for_people=form == "table")
        else:
            write_answers(target, form, rows.columns, rows)
