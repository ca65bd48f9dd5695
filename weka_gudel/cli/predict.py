"""gudel predict"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from weka_gudel.cli.console import checked_format, flag, show
from weka_gudel.cli.flags import checked_target, given, one_source, with_options
from weka_gudel.files import write_text
from weka_gudel.learners.weka import jvm
from weka_gudel.model.decisions import quantile_for
from weka_gudel.model.files import load_model
from weka_gudel.report.formats import FORMATS
from weka_gudel.report.predictions import predicted_rows
from weka_gudel.report.progress import progress_bar
from weka_gudel.report.text import UNDEFINED, aligned
from weka_gudel.spec import parsers
from weka_gudel.spec.options import FILE_OPTIONS, Options
from weka_gudel.store.arff import Row, arff_of_rows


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
    output_format: str = flag(
        "--format FORMAT", "csv, json, arff or table.", "csv", callback=checked_format
    ),
    out: Path | None = flag("-o --out FILE", "Write to this file."),
    **flags: Any,
) -> None:
    """Give each row's predicted class and each class's share of the vote, or its number.

    Loading a model runs its code, so open only those that you trust.
    """
    options, source = Options.parse(given(flags)), one_source(data)
    kept = parsers.several(parsers.text, commas=True)("--keep", ",".join(keep)) if keep else ()
    target = out and checked_target(out, [model, source.origin])
    loaded, _, notes = load_model(model.expanduser(), options.heap, jvm.SMALL_NURSERY)
    quantile = None if coverage is None else quantile_for(notes, coverage, str(model))
    reading, jobs = replace(options.reading(), keep=kept), options.jobs or jvm.processors()
    with progress_bar(options.progress, "rows") as on_progress:
        text = _text_of(
            output_format,
            *predicted_rows(loaded, notes, source, reading, quantile, jobs, on_progress),
        )
    if target is None:
        show(text, for_people=output_format == "table")
    else:
        write_text(target, [text])


def _text_of(output_format: str, columns: Sequence[str], rows: Sequence[Row]) -> str:
    if output_format == "arff":
        return "".join(arff_of_rows("gudel-predictions", columns, rows))
    if output_format != "table":
        return FORMATS[output_format](columns, rows)
    answers = columns[columns.index("predicted") :]

    def shown(row: Row, name: str) -> str:
        if name not in answers or not isinstance(cell := row[name], float):
            return UNDEFINED if row[name] is None else str(row[name])
        is_large = 1e4 <= abs(cell) < 1e15
        return format(cell, ".3f" if name.startswith("p_") else ".2f" if is_large else ".6g")

    return "\n".join(aligned([columns, *([shown(row, n) for n in columns] for row in rows)])) + "\n"
