"""gudel package"""

from pathlib import Path

from weka_gudel import shell
from weka_gudel.cli.console import OVERWRITE, flag, show
from weka_gudel.cli.flags import checked_target
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.weka.jars import is_package, write_package
from weka_gudel.report.text import harmless

_INSTRUCTIONS = """\
Wrote {name}. To install it, open Tools > Package manager in Weka, press
File/URL, choose the file, and restart Weka. Or run:

  java -cp weka.jar weka.core.WekaPackageManager -offline -install-package {path}

Then choose classifiers > meta > GudelBagging in the Explorer or the Experimenter.
"""


def package(
    out: Path = flag("-o --out FILE.zip", "The file to write.", Path("gudel.zip")),
    overwrite: bool = OVERWRITE,
) -> None:
    """Write the Weka package, for the Explorer and the Experimenter."""
    # Weka takes any other name for a package in its online repository.
    if out.suffix != ".zip" or out.is_dir():
        raise InputError(f"-o must name a file that ends in .zip, not {quoted(out)}.")
    write_package(out := checked_target(out, (), is_package, overwrite, "a package"))
    path = shell.quote(str(out.resolve()))
    show(_INSTRUCTIONS.format(name=harmless(str(out)), path=harmless(path)))
