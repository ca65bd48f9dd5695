"""The `gudel` command: its subcommands, and what their errors become."""

import re
import traceback
from typing import Annotated

import typer

from weka_gudel._version import __version__
from weka_gudel.cli import console
from weka_gudel.cli.bvd import bvd
from weka_gudel.cli.compare import compare
from weka_gudel.cli.decompose import decompose
from weka_gudel.cli.info import info
from weka_gudel.cli.inspect import inspect
from weka_gudel.cli.package import package
from weka_gudel.cli.report import report
from weka_gudel.cli.run import run
from weka_gudel.cli.score import score
from weka_gudel.errors import FoldsFailedError, GudelError

_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (run, score, inspect, report, compare, decompose, bvd, package, info):
    app.command()(command)


@app.callback(invoke_without_command=True)
def gudel(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    debug: console.Debug = False,
) -> None:
    """How should a Weka ensemble vote, and why? Try: gudel run sample:wine"""
    if version or context.invoked_subcommand is None:
        console.show(f"weka-gudel {__version__}\n" if version else context.get_help() + "\n")
        raise typer.Exit


def exit_status() -> int:
    """Run the command line."""
    console.set_up()
    try:
        status = app(prog_name="gudel", standalone_mode=False) or 0
    except (KeyboardInterrupt, typer.Abort):
        status = _INTERRUPTED
    except BrokenPipeError:  # As after `gudel run ... | head`.
        status = 1
    except Exception as error:
        status = _explain(error)
    if status == _INTERRUPTED:
        console.tell("interrupted. With -o, finished folds are kept: the same command goes on.")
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
