"""From a path to text."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from weka_gudel.data import limits
from weka_gudel.errors import InputError, log

_BLOCK_BYTES = 1 << 20
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


class TextFile(NamedTuple):
    """`stream` can be rewound, and ends every line with a line feed alone."""

    source: str
    stream: io.TextIOWrapper
    lines: int


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextFile]:
    """Open a file, gzipped or not, once it is known to lie within the limits."""
    if not path.is_file():  # A pipe could not be read a second time.
        raise InputError(
            f"{path} is not a regular file." if path.exists() else f"{path}: no such file."
        )
    try:
        size, lines = _measure(path)
        with _open(path) as file:
            content = file.read(size)
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"{path} cannot be read: {reason}.") from None
    encoding = encoding or _detected_encoding(content, path)
    try:
        with io.TextIOWrapper(io.BytesIO(content), encoding) as stream:
            del content  # Closing the stream now frees the bytes.
            yield TextFile(str(path), stream, lines)
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} text ({getattr(error, 'reason', error)}). "
            "Name its encoding with --encoding."
        ) from None


def _open(path: Path) -> io.BufferedIOBase:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")


def _measure(path: Path) -> tuple[int, int]:
    """Count bytes and lines while holding one block, so that a refusal costs no memory."""
    size = line_feeds = returns = open_line = 0
    with _open(path) as file:
        while block := file.read(_BLOCK_BYTES):
            size += len(block)
            limits.check(size, limits.UNPACKED_BYTES, "bytes unpacked", str(path))
            has_returns = b"\r" in block
            breaks = block.replace(b"\r", b"\n") if has_returns else block
            where = f"{path}, line {max(line_feeds, returns) + 1}"
            open_line += len(breaks.partition(b"\n")[0])
            limits.check(open_line, limits.LINE_BYTES, "bytes on one line", where)
            if b"\n" in breaks:
                open_line = len(breaks.rpartition(b"\n")[2])
            line_feeds += block.count(b"\n")
            returns += block.count(b"\r") if has_returns else 0
            limits.check(max(line_feeds, returns), limits.LINES, "lines", str(path))
    return size, max(line_feeds, returns) + 1


def _detected_encoding(content: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(
            f"{path} is not a text file. Save it as ARFF or CSV, or name its --encoding."
        )
    if not found["encoding"].lower().startswith("utf") and not content.isascii():
        log.warning("%s: read as %s text (--encoding overrides).", path, found["encoding"])
    return found["encoding"]
