"""Weka's command lines as text, so that a stored study can write new ones without Java."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

SKLEARN = "sklearn:"
# Java's white space, which leaves out the spaces that do not break, and the two quotes.
_NEEDS_QUOTES = re.compile(r"""[^\S\x85\xa0\u2007\u202f]|["']""")
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "\\'\"%"}
    | {"\t": "\\t", "\n": "\\n", "\r": "\\r", "\x1e": "\\u001E"}
)


@dataclass(frozen=True)
class Command:
    """A Weka command line in full: the class, and every option as Weka spells it."""

    class_name: str
    options: tuple[str, ...]
    version_id: str

    def __str__(self) -> str:
        return join_options((self.class_name, *self.options))

    def as_inner(self) -> tuple[str, ...]:
        """The words by which a meta-classifier names this one."""
        return "-W", self.class_name, *(("--", *self.options) if self.options else ())


def is_sklearn(spec: str) -> bool:
    return spec.startswith(SKLEARN)


def join_options(words: Iterable[str]) -> str:
    """Quote words as Weka's command line and its Experimenter do."""
    return " ".join(
        f'"{word.translate(_ESCAPES)}"' if _NEEDS_QUOTES.search(word) else word
        for word in words
        if word
    )
