"""What every command shares: results to standard output, all else to standard error."""

import io
import logging
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

import typer

from weka_gudel.errors import log, one_of
from weka_gudel.learners.weka.chatter import MUTED
from weka_gudel.report.formats import FORMATS
from weka_gudel.report.text import harmless
from weka_gudel.store.arff import Row

Rows = tuple[Sequence[str], Sequence[Row]]


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage(), keep_lines=record.levelno == logging.DEBUG)


def set_up() -> None:
    log.addHandler(_Notices())
    log.propagate = False
    MUTED.set()
    # A library's warning, such as that a fit did not converge, is said once and without its source.
    tell_once = cache(tell)
    warnings.showwarning = lambda message, *_: tell_once(" ".join(str(message).split()))


def debugging() -> bool:
    return log.level == logging.DEBUG


def tell(message: str, keep_lines: bool = False) -> None:
    """Write a notice or an error. It may hold users' text, which must stay text."""
    lines = message.expandtabs().split("\n") if keep_lines else [message]
    sys.stderr.write("gudel: " + "\n".join(map(harmless, lines)) + "\n")


def show(text: Iterable[str], for_people: bool = True) -> None:
    """Write results. Those for programs are UTF-8, whatever the terminal's encoding."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if for_people else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    sys.stdout.writelines([text] if isinstance(text, str) else text)
    sys.stdout.flush()


def checked_format(name: object) -> str:
    return one_of("format", name, ["table", *FORMATS])


def checked_format_or_latex(name: object) -> str:
    return one_of("format", name, ["table", *FORMATS, "latex"])


def show_as(output_format: str, rows: Callable[[], Rows], **texts: Callable[[], str]) -> None:
    """`texts` make the formats that are not plain rows, such as the table."""
    text = texts[output_format]() if output_format in texts else FORMATS[output_format](*rows())
    show(text, for_people=output_format == "table")


def _debug(wanted: bool) -> None:
    if wanted:
        log.setLevel(logging.DEBUG)
        MUTED.clear()


def flag(usage: str, help: str, default: object = None, **settings: Any) -> Any:
    """`usage` is the flags and then any value's placeholder; or an argument's placeholder alone.

    With ``...`` as its default, it must be given.
    """
    flags = [word for word in usage.split() if word.startswith("-")]
    metavar = next((word for word in usage.split() if word not in flags), None)
    kind = typer.Option if flags else typer.Argument
    return kind(default, *flags, metavar=metavar, help=help, **settings)


DEBUG = flag(
    "--debug", "Show tracebacks and Weka's own output.", False, callback=_debug, is_eager=True
)
FORMAT = flag("--format FORMAT", "table, json, csv or arff.", "table", callback=checked_format)
FORMAT_OR_LATEX = flag(
    "--format FORMAT", "table, json, csv, arff or latex.", "table", callback=checked_format_or_latex
)
OVERWRITE = flag("--overwrite", "Replace the file even if weka-gudel did not write it.", False)
TRUST = flag("--trust", "Load a model that holds classes other than Weka's and ours.", False)
