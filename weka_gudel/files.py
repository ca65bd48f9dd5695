"""Write a file so that it is either whole or not there."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from weka_gudel.errors import GudelError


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
