"""How an option is declared, and how options that exclude each other are refused."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field
from enum import Enum
from typing import Any, NamedTuple

from weka_gudel.callers import Option
from weka_gudel.errors import InputError
from weka_gudel.spec.parsers import Parser

# By option: why it excludes others, and which.
Clashes = Mapping[str, tuple[str, Sequence[str]]]


class Scope(Enum):
    """What a results folder makes of another value of an option."""

    FIXED = "It refuses, since the value gives its rows their meaning."
    BAGS = "As FIXED, once it holds a bag."
    LIST = "It adds the new items."
    GREATEST = "It grows to the greater value."
    READING = "The data's hash decides, so the value may differ between data sets."
    LATEST = "It takes the new value."
    NONE = "It does not store the option, which changes no result."


class Declaration(NamedTuple):
    """`usage` is the flags, then the value's placeholder unless the option is a switch.

    A SPEC or LIST may be repeated. `otherwise` words, for the help, the default that another option
    implies, by that one's name.
    """

    default: object
    usage: str
    parse: Parser[object]
    help: str
    otherwise: Mapping[str, str] = {}

    @property
    def flags(self) -> list[str]:
        return [word for word in self.usage.split() if word.startswith("-")]

    @property
    def placeholder(self) -> str | None:
        last = self.usage.split()[-1]
        return None if last.startswith("-") else last


def option(
    default: object,
    usage: str,
    parse: Parser[object],
    help: str,
    scope: Scope = Scope.FIXED,
    **otherwise: str,
) -> Any:
    declaration = Declaration(default, usage, parse, help, otherwise)
    # The declaration has the default as a user would give it.
    return field(
        default=default and parse(usage, default),
        metadata={"declaration": declaration, "scope": scope},
    )


def refuse_clashes(given: Collection[str], clashes: Clashes) -> None:
    for name, (reason, others) in clashes.items():
        if name in given and (other := next(filter(given.__contains__, others), None)):
            raise InputError(
                f"{Option(name)} {reason}, so {Option(other)} cannot go with it. Leave one of "
                "them out."
            )
