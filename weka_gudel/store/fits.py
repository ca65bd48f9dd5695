"""The cache of fits. A fit is found by what made it, and one that is lost is trained again."""

import hashlib
import json
from pathlib import Path
from typing import Protocol

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.store.manifest_file import Origin

NAME_LENGTH = 24


class Fits(Protocol):
    """`home` is the results folder, if they are kept in one."""

    home: Path | None
    has_room: bool

    def contents(self, origin: Origin) -> Contents | None:
        """What a fit holds, without reading it all."""

    def find(self, origin: Origin) -> Fit | None: ...

    def keep(self, origin: Origin, fit: Fit) -> None: ...


class FitsInMemory:
    """None is added that would take them past `budget` bytes."""

    def __init__(self, budget: float) -> None:
        self.home: Path | None = None
        self.has_room, self._room = budget > 0, budget
        self._fits: dict[str, Fit] = {}

    def contents(self, origin: Origin) -> Contents | None:
        fit = self.find(origin)
        return None if fit is None else fit.contents

    def find(self, origin: Origin) -> Fit | None:
        return self._fits.get(hash_of(origin))

    def keep(self, origin: Origin, fit: Fit) -> None:
        self._room -= fit.bytes
        self.has_room = self.has_room and self._room >= 0
        if self.has_room:
            self._fits[hash_of(origin)] = fit


def hash_of(origin: Origin) -> str:
    return hashlib.sha256(json.dumps(origin, sort_keys=True).encode()).hexdigest()[:NAME_LENGTH]
