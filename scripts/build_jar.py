"""Compile java/ into the jar that the Python package ships. The same sources give the same bytes.

Usage: .venv/bin/python scripts/build_jar.py [OUTPUT.jar]
"""

import hashlib
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from weka_gudel.learners.weka.jars import GUDEL_JAR, PACKAGE_FILES, weka_jars

SOURCES = Path(__file__).resolve().parent.parent / "java"
# The one warning left out is javac's note that release 8 is old.
JAVAC = ["javac", "--release", "8", "-encoding", "UTF-8", "-Xlint:all,-options", "-Werror"]
JAVAC += ["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]  # Quicker for such short work.


def files_under(folder: Path) -> dict[str, bytes]:
    names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.*"))
    return {name: (folder / name).read_bytes() for name in names if not name.endswith(".DS_Store")}


def sources_digest() -> str:
    """Kept in the jar's manifest, so that a test can tell a stale jar without a JDK."""
    digest = hashlib.sha256()
    for name, content in files_under(SOURCES).items():
        digest.update(name.encode() + b"\0" + content)
    return digest.hexdigest()[:32]


def build(target: Path) -> None:
    weka_jar = next(jar for jar in weka_jars() if jar.name == "weka.jar")
    with tempfile.TemporaryDirectory() as classes:
        sources = sorted(map(str, SOURCES.rglob("*.java")))
        subprocess.run([*JAVAC, "-cp", str(weka_jar), "-d", classes, *sources], check=True)
        manifest = f"Manifest-Version: 1.0\r\nSources-Digest: {sources_digest()}\r\n\r\n"
        entries = {"META-INF/MANIFEST.MF": manifest.encode(), **files_under(Path(classes))}
    for name, content in files_under(SOURCES / "package").items():
        entries[PACKAGE_FILES + name] = content
    with zipfile.ZipFile(target, "w") as jar:
        for name, content in entries.items():
            jar.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    build(Path(sys.argv[1]) if len(sys.argv) > 1 else GUDEL_JAR)
