"""The zip that Weka's package manager installs."""

import zipfile
from pathlib import Path

from weka_gudel._version import __version__
from weka_gudel.files import atomically
from weka_gudel.learners.weka.jars import GUDEL_JAR, PACKAGE_FILES


def write_package(target: Path) -> None:
    """Everything goes at the zip's root: Weka's chooser never sees a jar in lib/."""
    entries = {GUDEL_JAR.name: GUDEL_JAR.read_bytes()}
    for file in zipfile.Path(GUDEL_JAR, PACKAGE_FILES).iterdir():
        entries[file.name] = file.read_bytes().replace(b"@VERSION@", __version__.encode())
    with atomically(target) as output, zipfile.ZipFile(output, "w") as package:
        for name, content in entries.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
