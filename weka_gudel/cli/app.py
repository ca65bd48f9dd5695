"""The `gudel` command: its subcommands, and what their errors become."""

import inspect
import re
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from importlib import import_module

import typer

from weka_gudel import callers
from weka_gudel._version import __version__
from weka_gudel.cli import console
from weka_gudel.errors import FoldsFailedError, GudelError

_INTERRUPTED = 130
# These read data as a run does, but lack some of its options.
_READING_LESS = ("fit", "predict", "explain", "bvd", "decompose")
_OWN_FLAGS = {"fit": {"schemes": "--scheme", "weightings": "--weighting"}}
# Each is the function of that name, in the module of that name.
_COMMANDS = {
    "run": "Bag learners, and compare the ways in which they can vote.",
    "score": "Ask new questions of a results folder, with no training.",
    "inspect": "Show a result's confusion matrix, classes, members or rows.",
    "report": "Write a results folder's page, figures and ARFF files again.",
    "compare": "Test which schemes and baselines differ.",
    "fit": "Train on all of the data, and save a model.",
    "predict": "Apply a saved model to new data.",
    "explain": "Show how much a saved model relies on each column.",
    "decompose": "Vote and decompose with an ensemble that is trained already.",
    "bvd": "Split a bag's expected loss into bias, variance and diversity.",
    "package": "Write the Weka package, for the Explorer and the Experimenter.",
    "info": "Show the versions in use, and which Java runs Weka.",
}


def _app_for(arguments: list[str]) -> typer.Typer:
    """Only a command that the arguments name is loaded. The others are there to be listed."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(_with_debug(gudel))
    for name, summary in _COMMANDS.items():
        module = import_module(f"weka_gudel.cli.{name}") if name in arguments else None
        app.command(name, short_help=summary)(
            _with_debug(getattr(module, name)) if module else lambda: None
        )
    return app


def _with_debug(command: Callable[..., None]) -> Callable[..., None]:
    @wraps(command)
    def wrapped(debug: bool, **arguments: object) -> None:
        if command.__name__ in _READING_LESS:
            callers.command = callers.Caller(
                True, set(arguments), _OWN_FLAGS.get(command.__name__, {})
            )
        command(**arguments)

    debug = inspect.Parameter(
        "debug", inspect.Parameter.KEYWORD_ONLY, default=console.DEBUG, annotation=bool
    )
    parameters = [*inspect.signature(command).parameters.values(), debug]
    vars(wrapped)["__signature__"] = inspect.Signature(parameters)
    return wrapped


def gudel(
    context: typer.Context, version: bool = console.flag("--version", "Show the version.", False)
) -> None:
    """How should a Weka ensemble vote, and why? Try: gudel run sample:wine"""
    if version or context.invoked_subcommand is None:
        console.show(f"weka-gudel {__version__}\n" if version else context.get_help() + "\n")
        raise typer.Exit


def exit_status() -> int:
    """Run the command line."""
    console.set_up()
    callers.command = callers.Caller(takes_flags=True)
    try:
        # Given the arguments, Typer expands no wildcard on Windows, as it would in --missing *.
        status = _app_for(sys.argv[1:])(sys.argv[1:], "gudel", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except BrokenPipeError:  # As after `gudel run ... | head`.
        status = 1
    except Exception as error:
        status = _explain(error)
    if status == _INTERRUPTED:
        console.tell("interrupted. With -o, finished folds are kept: the same command goes on.")
    callers.command = callers.Caller()
    return status


def _explain(error: Exception) -> int:
    if console.debugging():
        traceback.print_exception(error)
    if isinstance(error, GudelError):
        console.tell(f"error: {error}", keep_lines=isinstance(error, FoldsFailedError))
        return error.exit_code
    if isinstance(error, typer.TyperException):
        message = error.format_message()
        is_wekas = re.match(r"No such option:? '?-\w\b", message)
        hint = (
            ' A learner\'s own options go inside its quotes: -W "J48 -C 0.1".' if is_wekas else ""
        )
        console.tell(f"error: {message.rstrip('.')}.{hint}")
        return 2
    console.tell(f"error: {type(error).__name__}: {error}. --debug shows where it happened.")
    return 1
