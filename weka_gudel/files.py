"""Write a file so that it is whole or not there, and name the files of a results folder."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from weka_gudel.errors import GudelError

MANIFEST, REPORT, FIGURES = "manifest.json", "report.html", "figures"
_EXPORTS = ("results.arff", "summary.arff", "instances.arff", "curves.arff", "bvd.arff")
# Those that we overwrite. In fits/ and figures/ we only add files under names of our own.
OUR_NAMES = ("folds", "members", REPORT, *_EXPORTS)


def safe_name(index: int, name: str) -> str:
    """The number makes it unique; the rest is for people, and safe on every file system."""
    return "-".join([str(index + 1), *re.findall("[A-Za-z0-9]+", name[:40])])


@contextmanager
def atomically(path: Path) -> Iterator[BinaryIO]:
    # A fixed name, so that the next attempt replaces what a killed one left.
    partial = path.with_name(f".{path.name}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise GudelError(f"{path} cannot be written: {error.strerror or error}.") from None


def write_bytes(path: Path, content: bytes) -> None:
    with atomically(path) as file:
        file.write(content)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with atomically(path) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)
