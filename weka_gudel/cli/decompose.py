"""gudel decompose"""

from functools import partial
from pathlib import Path
from typing import Any

from weka_gudel.cli.console import FORMAT, TRUST, flag, show_as
from weka_gudel.cli.flags import given, with_options
from weka_gudel.errors import InputError
from weka_gudel.report.listings import decomposition_sheets
from weka_gudel.report.text import as_text
from weka_gudel.results.imported import decomposed_rows, from_model, from_npz
from weka_gudel.results.rows import SUMMARY_COLUMNS
from weka_gudel.spec.options import FILE_OPTIONS, Options


@with_options(
    *("test", *FILE_OPTIONS, "seed"),
    *("schemes", "weightings", "ties", "basis", "loss_function", "cost_matrix", "heap"),
    seed="the one in FILE.npz, or else 1",
    weightings="those that the file or the model holds",
)
def decompose(
    file: Path | None = flag("FILE.npz", "Saved member predictions."),
    model: Path | None = flag(
        "--model FILE", "A saved Weka ensemble, with -T. Loading runs its code."
    ),
    trust: bool = TRUST,
    output_format: str = FORMAT,
    **flags: Any,
) -> None:
    """Vote and decompose with an ensemble that is trained already."""
    typed = given(flags)
    options = Options.parse(typed)
    if file is not None and model is None and options.test is None:
        imported = from_npz(file)
    elif model is not None and file is None:
        imported = from_model(model, options, trust)
    else:
        raise InputError("Give either FILE.npz, or --model FILE with -T DATA.")
    rows = list(decomposed_rows(imported, options, set(typed)))
    text = partial(as_text, (sheet.lines(2) for sheet in decomposition_sheets(rows)))
    show_as(output_format, lambda: (SUMMARY_COLUMNS, rows), table=text)
