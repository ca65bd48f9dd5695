"""gudel report"""

from pathlib import Path
from typing import Annotated

import typer

from weka_gudel.cli.console import Debug, show


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    debug: Debug = False,
) -> None:
    """Write a results folder's page, figures and ARFF files again. This needs no Java."""
    from weka_gudel.report.page import write_report
    from weka_gudel.report.text import harmless
    from weka_gudel.store.folder import Folder
    from weka_gudel.store.results import load_results, study_of

    study = study_of(load_results(folder))
    with Folder.claim(folder, study.manifest, lambda stored: None) as claimed:
        claimed.export(study)
        page = write_report(study, folder)
    show(f"Wrote {harmless(str(page))}\n")
