"""What gudel fit and gudel predict share: one source to read, and one file to write."""

import os
from collections.abc import Iterable
from pathlib import Path

from weka_gudel.data.sources import Source, find_sources
from weka_gudel.errors import InputError


def one_source(data: str) -> Source:
    if len(sources := find_sources(data)) > 1:
        raise InputError(f"{data} holds {len(sources)} data sets. Name one of them.")
    return sources[0]


def checked_target(target: Path, inputs: Iterable[object]) -> Path:
    """Refuse, before any work, a file that cannot be written or that the command reads."""
    target = target.expanduser()
    if target.is_dir():
        raise InputError(f"-o names the folder {target}. Name a file.")
    files = (Path(own).expanduser() for own in inputs if isinstance(own, str | Path))
    if target.exists() and any(os.path.isfile(own) and own.samefile(target) for own in files):  # noqa: PTH113 - Path raises on odd names
        raise InputError(f"-o names {target}, which this command reads. Name another file.")
    folder = next(parent for parent in target.absolute().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{target} cannot be written: {folder} is no folder to write in.")
    return target
