"""The versions of the code that computes scores and fits. Those of two versions are never mixed.

A manifest and each fold's record name a version for each piece of code that can change: the user's
own, other people's learners, our learners, and those of our formulas that have been corrected.
"""

import hashlib
import zipfile
from collections.abc import Iterable
from pathlib import Path

from weka_gudel.errors import InputError
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.specs import FILTER, LEARNER, code_of
from weka_gudel.spec.keys import ModelKey

# Add an entry, or raise one, when a change gives other numbers than a release has stored.
OF_FORMULAS = {"metric roc_auc": "2", "metric average_precision": "2", "scheme stacked": "2"}
OF_OWN_LEARNERS = "2"
OF_FILTERS = "filters"
_loaded: dict[Path, bytes] = {}


def of_learner(spec: str) -> str:
    """The name under which a learner's version is kept."""
    return f"learner {spec}"


def training(model: ModelKey) -> list[str]:
    """The names of the code on which a model's fits depend."""
    return [*map(of_learner, model.learners), OF_FILTERS]


def revision_of(commands: Iterable[Command], are_filters: bool = False) -> str:
    """The version of Weka commands. It is empty if they run only Weka's own classes."""
    role = FILTER if are_filters else LEARNER
    found = [code_of(command, role) for command in commands]
    words = [OF_OWN_LEARNERS] * any(is_ours for is_ours, _ in found)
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
