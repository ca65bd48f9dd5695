"""Turn the declared options of a run into a command's flags."""

import inspect
from collections.abc import Callable, Collection, Mapping
from typing import Annotated, Any, TypeVar

import typer

from weka_gudel.spec.options import DECLARATIONS, Declaration

Function = TypeVar("Function", bound=Callable[..., None])


def with_options(
    *names: str, show_defaults: bool = True, **own_defaults: str
) -> Callable[[Function], Function]:
    """Replace a command's ``**flags`` with one flag for each of these options.

    `own_defaults` word, for the help, the defaults in which the command differs from a run.
    """

    def decorate(command: Function) -> Function:
        own = list(inspect.signature(command).parameters.values())[:-1]
        defaults = {name: _default_of(name, names) for name in names if show_defaults}
        defaults |= own_defaults
        added = [_parameter(name, DECLARATIONS[name], defaults.get(name)) for name in names]
        vars(command)["__signature__"] = inspect.Signature(own + added)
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
    """With the other defaults that the options `beside` it can imply."""
    declared = DECLARATIONS[name]
    if (default := declared.default) in (None, ()) or not declared.placeholder:
        return None
    usual = ", ".join(map(str, default)) if isinstance(default, tuple) else str(default)
    implied = (words for cause, words in declared.otherwise.items() if cause in beside)
    return "; ".join([usual, *implied])


def _parameter(name: str, declared: Declaration, default: str | None) -> inspect.Parameter:
    # Values stay text here, and None means "not typed": the options do their own parsing.
    kinds: dict[str | None, Any] = {None: bool, "SPEC": list[str], "LIST": list[str]}
    flag = typer.Option(
        *declared.flags,
        metavar=declared.placeholder,
        help=declared.help + (f" Default: {default}." if default else ""),
        show_default=False,
    )
    annotation = Annotated[kinds.get(declared.placeholder, str) | None, flag]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
