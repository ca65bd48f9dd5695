"""The progress bar, on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from weka_gudel.model.model import OnProgress, no_progress
from weka_gudel.report.text import harmless


@contextmanager
def progress_bar(wanted: bool, unit: str = "folds") -> Iterator[OnProgress]:
    """A bar that goes away when the work ends. A log file or a pipe gets none."""
    if not (wanted and sys.stderr.isatty()):
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description:<20.20}", markup=False),
        progress.BarColumn(bar_width=30),
        progress.MofNCompleteColumn(),
        progress.TextColumn(unit),
        progress.TimeRemainingColumn(compact=True),
        progress.TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total, subject: bar.update(
            task, completed=done, total=total, description=harmless(subject)
        )
