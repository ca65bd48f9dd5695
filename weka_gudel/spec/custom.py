"""A user's own scheme or weighting: from a function, FILE.py:FUNCTION or MODULE:FUNCTION."""

import runpy
import sys
from collections.abc import Iterable, Mapping
from functools import lru_cache, reduce
from importlib import import_module
from pathlib import Path
from typing import Any

from weka_gudel.core.custom import OwnFunction, cause_of
from weka_gudel.errors import FunctionError, InputError, one_of, quoted, suggestion
from weka_gudel.spec.keys import BASELINE_CELL
from weka_gudel.spec.parsers import Parser


def built_in_or_own(role: str, built_in: Iterable[str]) -> Parser[str | OwnFunction]:
    def parse(flag: str, value: object) -> str | OwnFunction:
        if isinstance(value, str) and ":" in value:
            value = _loaded(role, value)
        elif isinstance(value, str) and value.endswith(".py"):
            raise InputError(f"{flag} {quoted(value)} needs a function too, as FILE.py:FUNCTION.")
        elif not callable(value):
            return one_of(role, value, built_in, " Or give your own, as FILE.py:FUNCTION.")
        elif not isinstance(value, OwnFunction):
            if not isinstance(name := getattr(value, "__name__", None), str) or not name:
                raise InputError(
                    f"A {role} is known by its __name__, which this {type(value).__name__} lacks. "
                    "Set one, or write the function with def."
                )
            value = OwnFunction(name, value)
        if value.name in (*built_in, BASELINE_CELL):
            raise InputError(f"The name {quoted(value.name)} is taken. Rename your {role}.")
        return value

    return parse


def located(reference: object, folder: Path) -> object:
    """FILE.py:FUNCTION with its path taken as relative to `folder`. All else as it is."""
    where, _, name = str(reference).rpartition(":")
    return f"{folder / Path(where).expanduser()}:{name}" if where.endswith(".py") else reference


def _loaded(role: str, reference: str) -> OwnFunction:
    where, _, name = (part.strip() for part in reference.rpartition(":"))
    subject = f"The {role} {quoted(name)} cannot be loaded:"
    path = Path(where).expanduser()
    is_file = path.suffix == ".py"
    if is_file and not path.is_file():
        raise InputError(f"{subject} {path}: no such file.")
    try:
        names = _run(path.resolve(), path.read_bytes()) if is_file else vars(import_module(where))
    except (Exception, SystemExit) as error:
        if not is_file and getattr(error, "name", None) in (where, where.partition(".")[0]):
            raise InputError(
                f"{subject} no module {quoted(where)} is installed. For a file, write "
                "FILE.py:FUNCTION."
            ) from None
        raise FunctionError(f"{subject} {where} failed{cause_of(error)}") from error
    first, *inner = name.split(".")
    function = reduce(lambda owner, part: getattr(owner, part, None), inner, names.get(first))
    if not callable(function):
        functions = [own for own, value in names.items() if callable(value)]
        raise InputError(f"{subject} {where} has no such function.{suggestion(name, functions)}")
    return OwnFunction(name, function, reference)


@lru_cache(maxsize=16)  # Once for all the functions in a file, and again when it changes.
def _run(path: Path, content: bytes) -> Mapping[str, Any]:
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(path.parent))
    try:
        return runpy.run_path(str(path))
    finally:
        sys.path.remove(str(path.parent))
