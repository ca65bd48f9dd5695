"""A command's flags, from the declared options, and the checks of the files that they name."""

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from weka_gudel.cli.console import flag
from weka_gudel.data.sources import Source, find_sources
from weka_gudel.errors import InputError, one_of
from weka_gudel.files import Recogniser, is_foreign, is_stream
from weka_gudel.report.files import is_figure
from weka_gudel.spec.declarations import Declaration
from weka_gudel.spec.options import DECLARATIONS

Function = TypeVar("Function", bound=Callable[..., None])


def with_options(
    *names: str, show_defaults: bool = True, helps: Mapping[str, str] = {}, **own_defaults: str
) -> Callable[[Function], Function]:
    """Replace a command's ``**flags`` with one flag for each of these options.

    `own_defaults` word, for the help, the defaults in which the command differs from a run, and
    `helps` the options that mean something else in it.
    """

    def decorate(command: Function) -> Function:
        declared = list(inspect.signature(command).parameters.values())[:-1]
        defaults = {name: _default_of(name, names) for name in names if show_defaults}
        defaults |= own_defaults
        options = DECLARATIONS | {
            n: DECLARATIONS[n]._replace(help=text) for n, text in helps.items()
        }
        added = [_parameter(name, options[name], defaults.get(name)) for name in names]
        vars(command)["__signature__"] = inspect.Signature(declared + added)
        return command

    return decorate


def given(flags: Mapping[str, Any]) -> dict[str, object]:
    """The flags that were typed. A repeated LIST is one longer list."""
    return {
        name: ",".join(value) if DECLARATIONS[name].placeholder == "LIST" else value
        for name, value in flags.items()
        if value is not None
    }


def _default_of(name: str, beside: Collection[str]) -> str | None:
    """An option's default for the help, with any that the options `beside` it can imply."""
    declared = DECLARATIONS[name]
    if (default := declared.default) in (None, ()) or not declared.placeholder:
        return None
    usual = ", ".join(map(str, default)) if isinstance(default, tuple) else str(default)
    implied = (words for cause, words in declared.otherwise.items() if cause in beside)
    return "; ".join([usual, *implied])


def _parameter(name: str, declared: Declaration, default: str | None) -> inspect.Parameter:
    # Values stay text here, and None means "not typed": the options do their own parsing.
    kinds: dict[str | None, Any] = {
        None: bool,
        "SPEC": list[str],
        "LIST": list[str],
        "NAME=LIST": list[str],
    }
    words = declared.help + (f" Default: {default}." if default else "")
    option = flag(declared.usage, words, show_default=False)
    annotation = kinds.get(declared.placeholder, str) | None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=annotation
    )


def one_source(data: str) -> Source:
    if len(sources := find_sources(data)) > 1:
        raise InputError(f"{data} holds {len(sources)} data sets. Name one of them.")
    return sources[0]


def checked_target(
    target: Path,
    inputs: Iterable[object],
    is_ours: Recogniser,
    overwrite: bool,
    what: str,
    name: str = "-o",
) -> Path:
    """Refuse, before any work, a file that cannot be written or that must not be lost.

    Only an earlier one of `what` the command writes is replaced without `overwrite`.
    """
    target = target.expanduser()
    if target.is_dir():
        raise InputError(f"{name} names the folder {target}. Name a file.")
    if is_stream(target):
        return target
    files = (Path(item).expanduser() for item in inputs if isinstance(item, str | Path))
    if target.exists() and any(os.path.isfile(file) and file.samefile(target) for file in files):  # noqa: PTH113 - Path raises on odd names
        raise InputError(f"{name} names {target}, which this command reads. Name another file.")
    if not overwrite and is_foreign(target, is_ours):
        raise InputError(
            f"{name} names {target}, which exists and is not {what} that weka-gudel wrote. Name "
            "another file, or replace it with --overwrite."
        )
    folder = next(parent for parent in target.resolve().parents if parent.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError(f"{target} cannot be written: {folder} is no folder to write in.")
    if target.exists() and not os.access(target, os.W_OK):
        raise InputError(f"{target} cannot be written: it is read-only.")
    return target


def checked_figure(name: str, target: Path | None, overwrite: bool) -> Path | None:
    if target is None:
        return None
    one_of(f"ending of {name}", target.suffix.lower(), (".svg", ".pdf"))
    return checked_target(target, (), is_figure, overwrite, "a figure", name)
