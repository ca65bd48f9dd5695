"""Turn the declared options of a run into a command's flags."""

import inspect
from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

import typer

from weka_gudel.experiment.options import DECLARATIONS, Declaration

Command = TypeVar("Command", bound=Callable[..., None])


def with_options(*names: str, show_defaults: bool = True) -> Callable[[Command], Command]:
    """Replace a command's ``**flags`` with one flag for each of these options."""

    def decorate(command: Command) -> Command:
        own = list(inspect.signature(command).parameters.values())[:-1]
        added = [_parameter(name, DECLARATIONS[name], show_defaults) for name in names]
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


def _parameter(name: str, declared: Declaration, show_default: bool) -> inspect.Parameter:
    # Values stay text here, and None means "not typed": the options do their own parsing.
    kinds: dict[str | None, Any] = {None: bool, "SPEC": list[str], "LIST": list[str]}
    default = declared.default if show_default else None
    shown = ", ".join(map(str, default)) if isinstance(default, tuple) else str(default)
    flag = typer.Option(
        *declared.flags,
        metavar=declared.placeholder,
        help=declared.help + (f" Default: {shown}." if default and declared.placeholder else ""),
        show_default=False,
    )
    annotation = Annotated[kinds.get(declared.placeholder, str) | None, flag]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
