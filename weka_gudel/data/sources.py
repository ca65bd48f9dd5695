"""What DATA names: files, folders, catalogue entries and objects, each with a name of its own."""

import glob
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from weka_gudel.errors import InputError, listed, log, quoted, suggestion
from weka_gudel.files import MANIFEST, OUR_NAMES

ENDINGS = (".arff", ".csv", ".tsv")
_CATALOGUES = ("sample", "openml")


class Catalogued(NamedTuple):
    """A data set known by name, such as sample:wine."""

    catalogue: str
    key: str

    def __str__(self) -> str:
        return f"{self.catalogue}:{self.key}"


class Source(NamedTuple):
    """`origin` is a Path, a `Catalogued`, or an object in memory. `options` are its own."""

    name: str
    origin: object
    options: Mapping[str, object] = {}


def find_sources(data: object) -> list[Source]:
    """Expand folders, check that files exist, and give every data set a different name."""
    if isinstance(data, Mapping):
        found = [_described(item)._replace(name=str(name)) for name, item in data.items()]
    else:
        if isinstance(data, tuple) and len(data) > 2 and is_pair(data[:2]):
            raise InputError(
                "A pair (X, y) has no third part. Make groups a column of X, and name it."
            )
        is_many = isinstance(data, list | tuple | Iterator) and not is_pair(data)
        items: Iterable[object] = data if is_many else [data]  # type: ignore[assignment]
        found = [
            Source(name or default_name(file), file, options)
            for item in items
            for name, origin, options in map(_described, _matches(item))
            for file in _expanded(origin)
        ]
    if not found:
        raise InputError("No data was named. Give a file, a folder, or sample:wine.")
    return _with_unique_names(found)


def _matches(item: object) -> list[object]:
    """The files that a pattern such as *.arff matches. The shells of Windows leave that to us."""
    if not isinstance(item, str | os.PathLike) or os.path.exists(item):  # noqa: PTH110
        return [item]
    pattern = str(Path(item).expanduser()).replace("[", "[[]")
    return [*sorted(glob.glob(pattern))] or [item]  # noqa: PTH207 - Path.glob takes no absolute one


def _described(item: object) -> Source:
    """An item of DATA as a source. Its name is empty unless one is given."""
    if not isinstance(item, Mapping):
        return Source("", origin_of(item))
    options = dict(item)
    if "source" not in options:
        raise InputError(
            f"A data set with options of its own needs a source, beside {listed(item)}."
        )
    return Source(str(options.pop("name", "")), origin_of(options.pop("source")), options)


def is_pair(item: object) -> bool:
    """Whether it is (X, y)."""
    if not (isinstance(item, tuple) and len(item) == 2):
        return False
    return isinstance(item[1], list) or getattr(item[1], "shape", (0, 0))[1:] in ((), (1,))


def catalogued(item: object) -> Catalogued | None:
    catalogue, colon, key = item.partition(":") if isinstance(item, str) else ("", "", "")
    return Catalogued(catalogue, key) if colon and catalogue in _CATALOGUES else None


def origin_of(item: object) -> object:
    if entry := catalogued(item):
        return entry
    if not isinstance(item, str | os.PathLike):
        return item
    path = Path(item).expanduser()
    if item == "" or not os.path.exists(path):  # noqa: PTH110 - Path.exists raises on odd names
        beside = os.listdir(path.parent) if os.path.isdir(path.parent) else []  # noqa: PTH112, PTH208
        raise InputError(f"{item}: no such file or folder.{suggestion(path.name, beside[:1000])}")
    return path


def _expanded(origin: object) -> list[object]:
    if not (isinstance(origin, Path) and origin.is_dir()):
        return [origin]
    # Results may have been written beside the data.
    ours = OUR_NAMES if (origin / MANIFEST).exists() else ()
    files = [
        path
        for path in sorted(origin.glob("[!.]*"))
        if path.name.lower().removesuffix(".gz").endswith(ENDINGS)
        and path.name not in ours
        and not path.is_dir()
    ]
    if not files:
        raise InputError(f"The folder {origin} holds no {', '.join(ENDINGS)} file.")
    return [*files]


def default_name(origin: object) -> str:
    if isinstance(origin, Path):
        unpacked = origin.with_suffix("") if origin.suffix.lower() in (".gz", ".zip") else origin
        # A name's bytes need not be valid text, but it is written into ARFF and JSON.
        return os.fsencode(unpacked.stem).decode(errors="replace")
    if isinstance(origin, Catalogued):
        return origin.key if origin.catalogue == "sample" else f"{origin.catalogue}-{origin.key}"
    # Filters append their command lines to the relation name of the wrapper's Instances.
    relation = getattr(origin, "relationname", None)
    return relation.partition("-weka.filters.")[0] if isinstance(relation, str) else "data"


def _with_unique_names(sources: list[Source]) -> list[Source]:
    reserved = {source.name for source in sources}
    renamed: dict[str, Source] = {}
    for source in sources:
        name, number = source.name, 1
        while name in renamed or (number > 1 and name in reserved):
            number += 1
            name = f"{source.name}-{number}"
        if number > 1 and isinstance(source.origin, Path):
            log.warning("%s: called %s, since its name is taken.", source.origin, quoted(name))
        renamed[name] = source._replace(name=name)
    return list(renamed.values())
