"""Load and check a user's own scheme, weighting or combiner."""

import inspect
import re
import runpy
import sys
from collections.abc import Mapping
from copy import deepcopy
from functools import lru_cache, partial, reduce
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.core.custom import Custom, blaming, cause_of, name_of, parameters_in
from weka_gudel.errors import CombinerError, InputError, quoted, suggestion

_REFERENCE = re.compile(r"(.*?)\s*:\s*([^\s:\\/]*)(?:\s+([^:]*?=.*))?", re.DOTALL)


class Reference(NamedTuple):
    """Code as it is typed: FILE.py:NAME or MODULE:NAME, and then any PARAMETER=VALUE."""

    where: str
    name: str
    parameters: str

    @classmethod
    def of(cls, text: str) -> "Reference":
        found = _REFERENCE.fullmatch(text.strip())
        return cls(*(found.groups("") if found else (*text.rpartition(":")[::2], "")))

    def __str__(self) -> str:
        return f"{self.where}:{self.title}"

    @property
    def title(self) -> str:
        return " ".join([self.name, *self.parameters.split()])

    @property
    def without_folder(self) -> "Reference":
        """As others could type it. A file outside the working folder is known by its name."""
        path = Path(self.where)
        is_outside = path.is_absolute() or {"..", "~"} & set(path.parts)
        return self._replace(where=path.name) if is_outside else self


def is_combiner(code: object) -> bool:
    return any(hasattr(code, method) for method in ("fit", "predict_proba", "predict"))


def as_custom(role: str, code: Any, reference: str | None) -> Custom:
    """Wrap a function or a combiner. One that was typed with parameters goes by those too."""
    typed = Reference.of(reference) if reference else None
    if typed and typed.parameters:
        given = parameters_in(typed.parameters, f"The {role} {quoted(typed.title)}:")
        with blaming(role, typed.title):
            code = code(**given) if isinstance(code, type) else partial(code, **given)
    if is_combiner(code):
        if role != "scheme":
            raise InputError(f"{quoted(name_of(code))} is a combiner, so give it as a scheme.")
        combiner = _combiner(code)
        name = typed.title if typed and typed.parameters else name_of(combiner)
        return Custom(role, name, combiner, True, reference)
    if not callable(code):
        kinds = "a name, a function or a combiner" if role == "scheme" else "a name or a function"
        raise InputError(f"A {role} must be {kinds}, not {quoted(code)}.")
    name = typed.title if typed else getattr(code, "__name__", "")
    if not isinstance(name, str) or not name:
        raise InputError(
            f"A {role} is known by its __name__, which this {type(code).__name__} lacks. "
            "Set one, or write the function with def."
        )
    return Custom(role, name, code, reference=reference)


def _combiner(code: Any) -> object:
    """A copy, which no later change to the user's own object reaches."""
    with blaming("combiner", name_of(code)) as fault:
        combiner = code() if isinstance(code, type) else code
    try:
        combiner = deepcopy(combiner)
    except Exception as error:
        raise fault(f"is copied for each fold, which fails: {error}.") from None
    check_method(combiner, name_of(code), "fit", "training")
    return combiner


def check_method(combiner: object, name: str, method: str, *arguments: str) -> None:
    try:
        inspect.signature(getattr(combiner, method)).bind(*arguments)
    except (AttributeError, TypeError):
        raise CombinerError(
            f"The combiner {quoted(name)} needs a method {method}({', '.join(arguments)}), with "
            "just these arguments."
        ) from None


def load_code(role: str, flag: object, reference: str) -> object:
    if ":" not in reference:
        raise InputError(f"{flag} {quoted(reference)} needs a function too, as FILE.py:FUNCTION.")
    where, name, _ = Reference.of(reference)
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
        raise CombinerError(f"{subject} {where} failed{cause_of(error)}") from error
    first, *inner = name.split(".")
    function = reduce(lambda owner, part: getattr(owner, part, None), inner, names.get(first))
    if not (callable(function) or is_combiner(function)):
        functions = [known for known, value in names.items() if callable(value)]
        raise InputError(f"{subject} {where} has no such function.{suggestion(name, functions)}")
    return function


@lru_cache(maxsize=16)  # Once for all the functions in a file, and again when it changes.
def _run(path: Path, content: bytes) -> Mapping[str, Any]:
    # As for a script, the modules beside it can be imported.
    sys.path.insert(0, str(path.parent))
    try:
        return runpy.run_path(str(path))
    finally:
        sys.path.remove(str(path.parent))
