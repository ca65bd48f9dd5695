"""Write a file so that it is whole or not there, and never in place of the user's own."""

import os
import re
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from weka_gudel.errors import GudelError, log

MANIFEST, REPORT, FIGURES = "manifest.json", "report.html", "figures"
# What a figure names as its maker.
CREATOR = "weka-gudel"
_EXPORTS = ("results.arff", "summary.arff", "instances.arff", "curves.arff", "bvd.arff")
# A folder that has one of these, and no manifest, is not ours.
OUR_NAMES = ("folds", "members", REPORT, *_EXPORTS)
# These stand for a file that is open already, and that may have been opened for appending.
_DESCRIPTOR = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")

# Says of a file whether we wrote it.
Recogniser = Callable[[Path], bool]


def safe_name(index: int, name: str) -> str:
    """The number makes it unique; the rest is for people, and safe on every file system."""
    return "-".join([str(index + 1), *re.findall("[A-Za-z0-9]+", name[:40])])


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open file, which is written into and not replaced."""
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or _DESCRIPTOR.fullmatch(str(path.absolute())) is not None


def is_foreign(path: Path, is_ours: Recogniser) -> bool:
    """Whether writing there would destroy something that we did not write."""
    if is_stream(path) or not path.exists() or not path.stat().st_size:
        return False
    with suppress(Exception):  # Whatever a library makes of a file of another kind.
        return not is_ours(path)
    return True


def may_replace(path: Path, is_ours: Recogniser) -> bool:
    """Whether a file in a results folder may be written. The user's own stays, with a notice."""
    if is_taken := is_foreign(path, is_ours):
        log.warning("%s is not a file that we wrote, so it stays, and ours is left out.", path)
    return not is_taken


@contextmanager
def writing(path: Path) -> Iterator[BinaryIO]:
    """Open a file for people: through any link, and as it is if it is a stream."""
    with (
        _refusing(path),
        path.open("ab") if is_stream(path) else _replacing(path.resolve()) as file,
    ):
        yield file


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


def write_text(path: Path, pieces: Iterable[str]) -> None:
    with writing(path) as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def store_bytes(path: Path, content: bytes) -> None:
    """Write a file that only we read. A link in its place is replaced, and not followed."""
    with _refusing(path), _replacing(path) as file:
        file.write(content)


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    # A fixed name, so that the next attempt replaces what a killed one left.
    partial = path.with_name(f".{path.name}.partial")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial.unlink(missing_ok=True)
    try:
        with partial.open("xb") as file:
            with suppress(OSError, AttributeError):  # There may be no earlier file, or no chown.
                earlier = path.stat()
                partial.chmod(stat.S_IMODE(earlier.st_mode))
                os.chown(partial, earlier.st_uid if os.geteuid() == 0 else -1, earlier.st_gid)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _refusing(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise GudelError(f"{path} cannot be written: {error.strerror or error}.") from None
