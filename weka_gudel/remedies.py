"""Messages name options by their flags. Here they are reworded for whoever called."""

import re
import shlex
from collections.abc import Collection, Mapping
from contextvars import ContextVar
from typing import NamedTuple

# Users' text, and a whole command, stay as they are.
_VERBATIM = (
    r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")|(?:gudel [a-z]+ |java -).*?(?=\. |$)"""
)
_FLAG = r"(?<![^\s(])(?:--[a-z][a-z-]*|-o(?= DIR))"
# What follows a flag as its value, and not as the next word of the sentence.
_WORDS = "DIR|dmy|mdy|ymd|squared|none|space|StringToWordVector|log_loss,brier"
_VALUE = rf"""(?:'[^']*'|"[^"]*")+|\d\w*|{_WORDS}|\S+(?= leaves th)"""
_MENTION = re.compile(rf"{_VERBATIM}|(?P<flag>{_FLAG})(?: (?P<value>{_VALUE})(?!\w))?")
_NO_KEYWORDS = {
    "--no-header": "header=False",
    "--rope": "rope",
    "--trust": "trust=True",
    "--trials": "trials",
    "--recall": "recall",
    "--coverage": "coverage",
}
# The table of options fills them: each flag's keyword, and the keywords that take no value.
KEYWORDS: dict[str, str] = {}
SWITCHES: set[str] = set()


class Caller(NamedTuple):
    """`offered` are the options that it has, if not all; `keywords` its own names for any."""

    takes_flags: bool = False
    offered: Collection[str] | None = None
    keywords: Mapping[str, str] = {}


# A command holds for all threads of its process, and an estimator for its own call.
command: Caller | None = None
estimator: ContextVar[Caller | None] = ContextVar("estimator", default=None)


def reworded(message: str) -> str:
    caller = estimator.get() or command or Caller()
    if caller.offered is not None:
        message = _without_others(message, caller.offered)
    return message if caller.takes_flags else _MENTION.sub(lambda at: _keyword(at, caller), message)


def _keyword(mention: re.Match[str], caller: Caller) -> str:
    flag, value = mention["flag"], mention["value"]
    if (name := _NO_KEYWORDS.get(flag) or KEYWORDS.get(flag)) is None:
        return mention[0]
    name = caller.keywords.get(name, name)
    if value is None:
        return f"`{name}=True`" if name in SWITCHES and "--no-" not in flag else f"`{name}`"
    return f"{name}={value if value.isdecimal() or value == 'DIR' else repr(shlex.split(value)[0])}"


def _without_others(message: str, offered: Collection[str]) -> str:
    """Leave out each piece of advice that needs an option which the caller lacks."""

    def is_open(words: str) -> bool:
        return all(
            KEYWORDS[flag] in offered for flag in re.findall(_FLAG, words) if flag in KEYWORDS
        )

    def advice(sentence: str) -> str:
        clauses = re.split(", (?:or )?", sentence.removesuffix("."))
        if (
            is_open(sentence)
            or sentence.startswith("If ")
            or not (left := [*filter(is_open, clauses)])
        ):
            return sentence * is_open(sentence)
        text = ", or ".join(filter(None, (", ".join(left[:-1]), left[-1])))
        return f"{text[0].upper()}{text[1:]}."

    # Meanwhile a user's text is out of the way, behind a character that no message has.
    texts = re.findall(_VERBATIM, message)
    places = iter(range(len(texts)))
    masked = re.sub(_VERBATIM, lambda _: f"\0{next(places)}\0", message)
    masked = re.sub(r" \(--[^()]*\)", lambda aside: aside[0] * is_open(aside[0]), masked)
    cause, *sentences = re.split(r"(?<=[.?]) (?=[A-Z-])", masked)
    masked = " ".join([cause, *filter(None, map(advice, sentences))])
    return re.sub("\0([0-9]+)\0", lambda at: texts[int(at[1])], masked)
