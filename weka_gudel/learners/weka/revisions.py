"""The version of the Java code that a command runs, where that is not Weka's own."""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from weka_gudel.errors import InputError
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.specs import FILTER, LEARNER, code_of

# Raise it when a change makes one of our own learners give other numbers.
_OF_OWN_LEARNERS = "2"
_loaded: dict[Path, bytes] = {}


def revision_of(commands: Iterable[Command], are_filters: bool = False) -> str:
    """The version of Weka commands. It is empty if they run only Weka's own classes."""
    role = FILTER if are_filters else LEARNER
    found = [code_of(command, role) for command in commands]
    words = [_OF_OWN_LEARNERS] * any(is_ours for is_ours, _ in found)
    if places := sorted({place for _, places in found for place in places}):
        words.append(hashlib.sha256(b"".join(sorted(map(_loaded_digest, places)))).hexdigest()[:16])
    return " ".join(words)


def _loaded_digest(place: Path) -> bytes:
    """The hash of the classes that Java runs. It loads each only once."""
    if _loaded.setdefault(place, digest := _digest(place)) != digest:
        raise InputError(f"{place} has changed since Java loaded it. Start Python again.")
    return digest


def _digest(place: Path) -> bytes:
    """A hash of the classes in a jar or a folder. Packing them again does not change it."""
    digest = hashlib.sha256()
    if place.is_dir():
        for file in sorted(place.rglob("*.class")):
            digest.update(file.read_bytes())
    elif zipfile.is_zipfile(place):
        with zipfile.ZipFile(place) as jar:
            for name in sorted(name for name in jar.namelist() if name.endswith(".class")):
                digest.update(jar.read(name))
    return digest.digest()
