"""Where the jars are, and the zip of ours that Weka's package manager installs."""

import io
import zipfile
from importlib.resources import files
from pathlib import Path

from weka_gudel._version import __version__
from weka_gudel.files import write_bytes

GUDEL_JAR = Path(__file__).with_name("gudel.jar")
# The folder inside it that holds the Weka package's descriptors.
PACKAGE_FILES = "META-INF/weka-package/"


def weka_jars() -> list[Path]:
    """Weka and its libraries, as python-weka-wrapper3 ships them."""
    folder = Path(str(files("weka") / "lib"))
    return sorted(jar for jar in folder.glob("*.jar") if not jar.name.endswith("-src.jar"))


def write_package(target: Path) -> None:
    """Everything goes at the zip's root: Weka's chooser never sees a jar in lib/."""
    entries = {GUDEL_JAR.name: GUDEL_JAR.read_bytes()}
    for file in zipfile.Path(GUDEL_JAR, PACKAGE_FILES).iterdir():
        entries[file.name] = file.read_bytes().replace(b"@VERSION@", __version__.encode())
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as package:
        for name, content in entries.items():
            package.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    write_bytes(target, packed.getvalue())


def is_package(path: Path) -> bool:
    """Whether `write_package` wrote it."""
    with zipfile.ZipFile(path) as package:
        return GUDEL_JAR.name in package.namelist() and all(
            name.endswith((GUDEL_JAR.name, ".props")) for name in package.namelist()
        )
