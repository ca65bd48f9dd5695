"""gudel explain"""

from pathlib import Path
from typing import Any

from weka_gudel.cli.console import FORMAT, OVERWRITE, TRUST, flag, show_as
from weka_gudel.cli.flags import checked_figure, given, one_source, with_options
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.learners.weka import jvm
from weka_gudel.loading import read
from weka_gudel.model.files import load_model
from weka_gudel.model.importance import (
    Importance,
    importances,
    loss_of,
    loss_that_sees,
    warn_of_training_rows,
)
from weka_gudel.report.fitted import importance_table
from weka_gudel.report.progress import progress_bar
from weka_gudel.spec.options import FILE_OPTIONS, Options


@with_options(*FILE_OPTIONS, "progress", "jobs", "heap")
def explain(
    model: Path = flag("FILE.model", "From gudel fit, or any that Weka saved.", ...),
    data: str = flag("DATA", "Labelled rows that the model was not trained on.", ...),
    loss_function: str | None = flag(
        "--loss-function NAME",
        "For classes: zero_one, brier or log. Default: the model's own loss, or brier if it "
        "misses a rare class.",
    ),
    figure: Path | None = flag("--figure FILE", "Draw the result, as .svg or .pdf."),
    overwrite: bool = OVERWRITE,
    trust: bool = TRUST,
    output_format: str = FORMAT,
    **flags: Any,
) -> None:
    """Give each column's importance: the rise in loss when its values are shuffled.

    Loading a model runs its code, so open only those that you trust.
    """
    options, source = Options.parse(given(flags)), one_source(data)
    figure = checked_figure("--figure", figure, overwrite)
    loaded = load_model(model, trust, options.heap, jvm.SMALL_NURSERY)
    loss = loss_of(loaded, loss_function)
    table = read(source, options.reading().for_test_set(loaded.inputs))
    dataset = loaded.dataset_of(table, with_labels=True)
    jobs = options.jobs or jvm.processors()
    warn_of_training_rows(loaded, dataset, vote := loaded.vote(dataset, jobs))
    if loss_function is None and loss is ZERO_ONE:
        loss = loss_that_sees(dataset, vote)
    with progress_bar(options.progress, "columns") as on_progress:
        found = importances(loaded, dataset, loss, jobs, on_progress)
    rows = [row._asdict() for row in found]
    show_as(
        output_format,
        lambda: (Importance._fields, rows),
        table=lambda: importance_table(found, loss),
    )
    if figure is not None:
        from weka_gudel.report.figures.answers import of_importance

        of_importance(found, loss).write(figure)
