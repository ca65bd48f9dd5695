"""The errors and notices that users see. Each is one message that names its cause."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from typing import Any

from weka_gudel.callers import Remedy, caller, remedies_for

# While an estimator predicts, the notices that it has given already.
_told: ContextVar[set[str] | None] = ContextVar("told", default=None)
_held: ContextVar[list[logging.LogRecord] | None] = ContextVar("held", default=None)


def _is_news(record: logging.LogRecord) -> bool:
    """While an estimator predicts, a notice loses the data's values and is given only once."""
    if record.levelno <= logging.DEBUG or (told := _told.get()) is None:
        if (held := _held.get()) is not None:
            held.append(record)
        return held is None
    record.msg, record.args = getattr(record, "without_values", record.getMessage()), ()
    is_new = record.msg not in told
    told.add(record.msg)
    return is_new


log = logging.getLogger("weka_gudel")
log.addFilter(_is_news)

_MOST_CHOICES_SHOWN = 12
_LONGEST_VALUE_SHOWN = 60


class GudelError(Exception):
    """The base of every error that weka-gudel raises on purpose.

    One that is about bad input is also a ``ValueError``.

    Attributes
    ----------
    results : Results or None
        If folds failed, the results that had none fail. Otherwise None.
    exit_code : int
        The status with which the command ends: 2 for bad input, otherwise 1.

    Examples
    --------
    >>> import weka_gudel as wg
    >>> try:
    ...     wg.independent_error(3, 1.5)
    ... except wg.GudelError as error:
    ...     print(error)
    An error rate lies between 0 and 1.
    """

    exit_code = 1
    results: Any = None

    def __init__(self, cause: str, *remedies: Remedy) -> None:
        super().__init__(cause)
        self.cause, self.remedies, self._caller = cause, remedies, caller()

    def __str__(self) -> str:
        return self.cause + remedies_for(self._caller, *self.remedies)


class InputError(GudelError, ValueError):
    """Bad input or usage, found before any model trains."""

    exit_code = 2


class NumericTargetError(InputError):
    """The class column holds measurements. `notice` is what to say if they are then predicted."""

    notice = ""


class CombinerError(InputError):
    """A combiner failed, such as a user's scheme. In a study, only its results are lost.

    `subject` is what the error calls it.
    """

    def __init__(self, message: str, subject: str = "") -> None:
        super().__init__(message)
        self.subject = subject


class JavaError(GudelError):
    """Java cannot start, or Weka failed at its work."""


class LearnerError(GudelError):
    """An estimator of scikit-learn's failed at its work."""


class FoldsFailedError(GudelError):
    """Some folds failed. Its message has a line for each cause."""


@contextmanager
def serving(told: set[str]) -> Iterator[None]:
    """Within this, a notice is given once, and holds no value from the data."""
    token = _told.set(told)
    try:
        yield
    finally:
        _told.reset(token)


@contextmanager
def silently() -> Iterator[list[logging.LogRecord]]:
    """Within this, notices only fill the list. It is for work that may be done a second time."""
    token = _held.set(held := list[logging.LogRecord]())
    try:
        yield held
    finally:
        _held.reset(token)


@contextmanager
def deferring() -> Iterator[list[logging.LogRecord]]:
    """Within this, notices wait in the list. Those that are still in it at the end are given."""
    try:
        with silently() as held:
            yield held
    finally:
        for notice in held:
            log.handle(notice)


def notice_on(
    where: str, what: str | Callable[[int], str], without_values: str | None = None, count: int = 0
) -> None:
    """Say what was done with some data, or with a `count` of its rows.

    A served model says it `without_values`.
    """

    def text(count: int) -> str:
        said = what if isinstance(what, str) else what(count)
        return f"{where}: {said}" + "." * (said[-1] not in ".?")

    plain = f"{where}: {without_values}." if without_values else text(count)
    kind = plain if without_values else text(0)
    log.warning(
        text(count), extra={"without_values": plain, "kind": kind, "text": text, "count": count}
    )


@contextmanager
def once_for_all_parts() -> Iterator[None]:
    """Give each notice once, at the end, with its count over all the parts of the data."""
    with deferring() as held:
        try:
            yield
        finally:
            held[:] = _merged(held)


def _merged(notices: list[logging.LogRecord]) -> Iterator[logging.LogRecord]:
    alike: dict[str, list[Any]] = {}
    for one in notices:
        alike.setdefault(getattr(one, "kind", one.getMessage()), []).append(one)
    for first, *others in alike.values():
        if hasattr(first, "text"):
            first.msg = first.text(sum(one.count for one in (first, *others)))
        yield first


def advised(*remedies: Remedy) -> str:
    """The end of a notice: a sentence of those remedies that the caller can follow."""
    return remedies_for(caller(), *remedies)


def quoted(value: object) -> str:
    """Show a user's value in a message: short, on one line, with no control characters."""
    text = str(value)
    if len(text) > _LONGEST_VALUE_SHOWN:
        text = text[: _LONGEST_VALUE_SHOWN - 3] + "..."
    return repr(text)


def listed(values: Iterable[object], most: int = _MOST_CHOICES_SHOWN) -> str:
    """Show the first few of a user's values in a message."""
    shown = [quoted(value) for value in values]
    hidden = len(shown) - most
    return ", ".join(shown[:most]) + (f" and {hidden} more" if hidden > 0 else "")


def suggestion(name: object, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" if one of `choices` is close to `name`, else ""."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(str(name).casefold()[:200], by_folded, n=1)
    return f" Did you mean {quoted(by_folded[nearest[0]])}?" if nearest else ""


def one_of(what: str, name: object, choices: Iterable[str], hint: str = "") -> str:
    """Return `name` if it is among `choices`; otherwise refuse it and show them."""
    valid = list(choices)
    if isinstance(name, str) and name in valid:
        return name
    raise InputError(
        f"Unknown {what} {quoted(name)}.{suggestion(name, valid)} Choose from {listed(valid)}."
        + hint
    )
