"""Who is calling, and so how a message names an option: as a flag, or as a keyword."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import NamedTuple

from weka_gudel import shell

# Each of these flags is repeated, and gives one item of its list.
_SINGULAR = ("learners", "ensembles", "baselines", "filters")


class Caller(NamedTuple):
    """A command, a function or an estimator.

    Attributes
    ----------
    offered : the options that it has, unless it has all
    names : its own flag or keyword for an option, where that is not the usual one. Under
        NAME=VALUE, its whole way to say that
    """

    takes_flags: bool = False
    offered: Collection[str] | None = None
    names: Mapping[str, str] = {}

    def has(self, option: "Option | None") -> bool:
        return option is None or self.offered is None or option.name in self.offered


# A command is the caller for all threads of its process, and an estimator for its own call.
command = Caller()
_estimator: ContextVar[Caller | None] = ContextVar("estimator", default=None)


def caller() -> Caller:
    return _estimator.get() or command


@contextmanager
def worded_for(who: Caller) -> Iterator[None]:
    """Within this, messages name the options as that caller has them."""
    token = _estimator.set(who)
    try:
        yield
    finally:
        _estimator.reset(token)


@dataclass(frozen=True)
class Option:
    """An option in a message, by its keyword in `wg.run`. A switch's value is True or False."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.worded(caller())

    @property
    def flag(self) -> str:
        name = self.name[:-1] if self.name in _SINGULAR else self.name.rstrip("_")
        return "--" + "no-" * (self.value is False) + name.replace("_", "-")

    def worded(self, who: Caller) -> str:
        if own := who.names.get(f"{self.name}={self.value}"):
            return own
        has_value = self.value is not None and not isinstance(self.value, bool)
        name = who.names.get(self.name, self.flag if who.takes_flags else self.name)
        if who.takes_flags:
            return f"{name} {shell.quote(str(self.value))}" if has_value else name
        if self.value is None:
            return f"`{name}`"
        return f"{name}={self.value!r}" if has_value else f"`{name}={self.value}`"


class Remedy(NamedTuple):
    """Something that the user can do. Its `option` takes the place of {} in the `words`."""

    words: str
    option: Option | None = None


def remedies_for(who: Caller, *remedies: Remedy) -> str:
    """One sentence, with a space before it, of those remedies that the caller can follow."""
    if not (possible := [remedy for remedy in remedies if who.has(remedy.option)]):
        return ""
    clauses = [words.format(option.worded(who)) if option else words for words, option in possible]
    text = ", or ".join(filter(None, (", ".join(clauses[:-1]), clauses[-1])))
    starts_with_option = possible[0].words.startswith("{}")
    return f" {text if starts_with_option else text[0].upper() + text[1:]}."


def as_list(items: Iterable[object]) -> str:
    """Several values as one LIST, in which commas part them."""
    csv.writer(text := io.StringIO(), lineterminator="").writerow(items)
    return text.getvalue()


def overrides(name: str) -> str:
    """The end of a notice about a decision, if the caller has the option that overrides it."""
    return f" ({Option(name)} overrides)" if caller().has(Option(name)) else ""
