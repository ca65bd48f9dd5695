"""From a path to its bytes or its text."""

import gzip
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile

from weka_gudel.callers import Option, overrides
from weka_gudel.data import limits
from weka_gudel.errors import GudelError, InputError, listed, log

_BLOCK_BYTES = 1 << 20
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_TABLES = (".arff", ".csv", ".tsv", ".data", *WORKBOOKS, ".parquet", ".libsvm", ".svm")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]


class TextFile(NamedTuple):
    """`stream` can be rewound, and ends every line with a line feed alone."""

    source: str
    stream: io.TextIOWrapper
    lines: int


@contextmanager
def open_text(path: Path, encoding: str | None) -> Iterator[TextFile]:
    """Open a file, packed or not, once it is known to lie within the limits."""
    with read_as("text", path):
        lines, sample = _measure(path)
    encoding = encoding or _detected_encoding(sample, path)
    try:
        with _open(path) as file, io.TextIOWrapper(file, encoding) as stream:
            yield TextFile(str(path), stream, lines)
    except UnicodeError as error:
        raise InputError(
            f"{path} is not {encoding} text ({getattr(error, 'reason', error)}). "
            f"Name its encoding with {Option('encoding')}."
        ) from None


def content_of(path: Path, size: int = limits.UNPACKED_BYTES) -> bytes:
    """Unpacked, if the file is gzipped or a zip. Call it under `read_as`."""
    with _open(path) as file:
        content = file.read(size + 1)
    limits.check(len(content), limits.UNPACKED_BYTES, "bytes unpacked", str(path))
    return content


@contextmanager
def read_as(form: str, path: Path) -> Iterator[None]:
    """One message for whatever a library raises of a damaged file."""
    if not path.is_file():  # A pipe could not be read a second time.
        raise InputError(
            f"{path} is not a regular file." if path.exists() else f"{path}: no such file."
        )
    try:
        yield
    except (GudelError, MemoryError):
        raise
    except Exception as error:
        reason = (
            (getattr(error, "strerror", None) or error) if path.stat().st_size else "it is empty"
        )
        raise InputError(f"{path} cannot be read as {form}: {reason}.") from None


def ending(path: Path) -> str:
    """The ending that tells the format: lower-case, and that of what a .gz or a .zip holds."""
    name = _table_in(path) if _is_zip(path) else path.name
    return Path(name.lower().removesuffix(".gz")).suffix


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _table_in(path: Path) -> str:
    """A zip's only file, or else its only one that ends as tables do."""
    with read_as("a zip", path), ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^./]", name)]
    tables = [name for name in names if name.lower().endswith(_TABLES)] or names
    if len(tables) != 1:
        holds = f"holds {listed(tables)}" if tables else "is empty"
        raise InputError(f"{path} {holds}, but a zip must hold one table. Unpack it, and name one.")
    return tables[0]


@contextmanager
def _open(path: Path) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if _is_zip(path):
        with ZipFile(path) as archive, archive.open(_table_in(path)) as member:
            yield member
    else:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file


def _measure(path: Path) -> tuple[int, bytes]:
    """Count the lines, and keep the first bytes that can show the encoding. No more is held."""
    size = line_feeds = returns = open_line = 0
    first = sample = b""
    with _open(path) as file:
        while block := file.read(_BLOCK_BYTES):
            size += len(block)
            limits.check(size, limits.UNPACKED_BYTES, "bytes unpacked", str(path))
            first = first or block
            if len(sample) <= _BLOCK_BYTES and (sample or not block.isascii()):
                sample += block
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
    return max(line_feeds, returns) + 1, sample or first


def _detected_encoding(content: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(content, max_bytes=len(content) or 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise InputError(
            f"{path} is not a text file. Save it as ARFF or CSV, or name its {Option('encoding')}."
        )
    if not found["encoding"].lower().startswith("utf") and not content.isascii():
        log.warning("%s: read as %s text%s.", path, found["encoding"], overrides("encoding"))
    return found["encoding"]
