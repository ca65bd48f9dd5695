"""gudel report"""

from pathlib import Path

from weka_gudel.cli.console import flag, show
from weka_gudel.errors import InputError
from weka_gudel.files import REPORT, is_foreign
from weka_gudel.report.files import is_report
from weka_gudel.report.page import write_report
from weka_gudel.report.text import harmless
from weka_gudel.results.exports import write_exports
from weka_gudel.results.results import warn_of_gaps
from weka_gudel.results.study import Study
from weka_gudel.store.folder import Folder


def report(folder: Path = flag("DIR", "A results folder.", ...)) -> None:
    """Write a results folder's page, figures and ARFF files again. This needs no Java."""
    folder = folder.expanduser()
    with Folder.claim(folder, Folder.open(folder).manifest) as claimed:
        if is_foreign(folder / REPORT, is_report):
            raise InputError(f"{folder / REPORT} is not a file that we wrote. Move it away first.")
        warn_of_gaps(study := Study(claimed.manifest, claimed.read_records()))
        write_exports(study, folder)
        page = write_report(study, folder)
    show(f"Wrote {harmless(str(page))}\n")
