"""Turn an option's value, typed as text or given in Python, into its one checked form.

Each parser takes the option's name, for messages, and the value.
"""

import codecs
import csv
import json
import os
import re
from collections.abc import Callable, Iterable
from numbers import Integral, Real
from pathlib import Path
from typing import TypeVar

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.core.costs import by_label, square
from weka_gudel.data.costs import ByLabel, Matrix, costs_in_brackets, read_costs
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.learners.learner import Learner, as_learner

T = TypeVar("T")
# An option, or its key in a file.
Name = Option | str
Parser = Callable[[Name, object], T]

LARGEST_JAVA_INT = 2**31 - 1
_LEAST_HEAP_MB = 32


def whole(lowest: int, highest: int = LARGEST_JAVA_INT) -> Parser[int]:
    def parse(name: Name, value: object) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?[0-9]{1,18}\s*", value):
            value = int(value)
        is_whole = isinstance(value, Integral) and not isinstance(value, bool)
        if not (is_whole and lowest <= int(str(value)) <= highest):
            raise InputError(
                f"{name} must be a whole number from {lowest} to {highest}, not {quoted(value)}."
            )
        return int(str(value))

    return parse


def percentage(name: Name, value: object) -> float:
    if isinstance(value, str) and re.fullmatch(r"[0-9]*\.?[0-9]+%?", value):
        value = float(value.rstrip("%"))
    if isinstance(value, bool) or not isinstance(value, Real) or not 1 <= float(value) < 100:
        raise InputError(
            f"{name} must be a percentage from 1 to below 100, such as 66, not {quoted(value)}."
        )
    return float(value)


def share(name: Name, value: object, highest: float) -> float:
    if isinstance(value, str) and re.fullmatch(r"[0-9]*\.?[0-9]+%?", value):
        value = float(value.rstrip("%")) / (100 if value.endswith("%") else 1)
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= highest:
        raise InputError(
            f"{name} must be above 0 and at most {highest:g}, such as 0.9, not {quoted(value)}."
        )
    return float(value)


def switch(name: Name, value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError(f"{name} must be true or false, not {quoted(value)}.")
    return value


def text(name: Name, value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise InputError(f"{name} must be text, not {quoted(value)}.")
    return str(value)


def column(name: Name, value: object) -> str:
    if isinstance(value, list) or np.ndim(value):  # type: ignore[arg-type]
        raise InputError(f"{name} takes a column's name. Put these values into the data as one.")
    return text(name, value)


def label(name: Name, value: object) -> str:
    """A class as its column holds it, so 1 and True are labels too."""
    return str(value) if isinstance(value, bool | np.generic) else text(name, value)


def path(name: Name, value: object) -> Path:
    if not isinstance(value, str | os.PathLike) or value == "":
        raise InputError(f"{name} must be a path, not {quoted(value)}.")
    return Path(value).expanduser()


def as_given(name: Name, value: object) -> object:
    return value


def choice(what: str, choices: Iterable[str]) -> Parser[str]:
    return lambda name, value: one_of(what, value, choices)


def learner(name: Name, value: object) -> Learner:
    """A SPEC, or one of scikit-learn's estimators."""
    return as_learner(value if hasattr(value, "get_params") else spec(name, value))


def spec(name: Name, value: object) -> str:
    """A Weka command line, or one of python-weka-wrapper3's objects that has one."""
    if hasattr(value, "to_commandline"):
        return str(value.to_commandline()).strip()
    if not isinstance(value, str):
        raise InputError(f'{name} must be text such as "J48 -C 0.1", not {quoted(value)}.')
    return value.strip()


def heap(name: Name, value: object) -> str:
    """Checked here, because Java answers a wrong size by ending the process."""
    match = re.fullmatch(r"([0-9]{1,7}(?:\.[0-9]+)?) ?([mg])i?b?", str(value).lower())
    megabytes = int(float(match[1]) * {"m": 1, "g": 1024}[match[2]]) if match else 0
    if not _LEAST_HEAP_MB <= megabytes <= 2**22:
        raise InputError(
            f"{name} must be a size with its unit, from {_LEAST_HEAP_MB}m to 4096g, such as "
            f"512m or 4g, not {quoted(value)}."
        )
    return f"{megabytes}m"


def several(parse: Parser[T], *, commas: bool, least: int = 0) -> Parser[tuple[T, ...]]:
    """One value or many, without repeats. With `commas`, one text may hold a list."""

    def parse_all(name: Name, value: object) -> tuple[T, ...]:
        parsed = tuple(dict.fromkeys(parse(name, item) for item in items(value, commas)))
        if len(parsed) < least:
            raise InputError(f"{name} needs at least one value.")
        return parsed

    return parse_all


def items(value: object, commas: bool) -> Iterable[object]:
    if isinstance(value, str) and commas:
        cells = (cell for row in csv.reader(value.splitlines()) for cell in row)
        return [cell.strip() for cell in cells if cell.strip()]
    is_one = isinstance(value, str | dict) or hasattr(
        value, "fit"
    )  # A forest can be iterated over.
    return value if isinstance(value, Iterable) and not is_one else [value]


def encoding(name: Name, value: object) -> str:
    try:
        "".encode(text(name, value))
        return codecs.lookup(str(value)).name
    except (LookupError, ValueError):
        raise InputError(f"{name} {quoted(value)} is unknown. Try utf-8 or cp1252.") from None


def delimiter(name: Name, value: object) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(str(value), value)
    if not isinstance(character, str) or len(character) != 1 or character in '"\r\n':
        raise InputError(f"{name} must be one character, tab or space, not {quoted(value)}.")
    return character


def decimal_mark(name: Name, value: object) -> str:
    return one_of("decimal mark", {"point": ".", "comma": ","}.get(str(value), value), NOTATIONS)


def cost_matrix(name: Name, value: object) -> Matrix | ByLabel:
    """A file, the bracket form of Weka's command line, rows of numbers, or costs by label."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        value = costs_in_brackets(value, str(name))
    elif isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            value = json.loads(value)
        except (ValueError, RecursionError) as error:
            raise InputError(f"{name} is not JSON: {error}. Labels need double quotes.") from None
    elif isinstance(value, str | os.PathLike):
        value = read_costs(path(name, value))
    return by_label(value) or tuple(map(tuple, square(value).tolist()))


def size(name: Name, value: object) -> int:
    """A size in bytes. Only 0 may go without a unit."""
    match = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?) ?(?:([kmgt])i?b?|b)", str(value).lower())
    if match is None and str(value) != "0":
        raise InputError(
            f"{name} must be 0, or a size with its unit, such as 500m or 2g, not {quoted(value)}."
        )
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " ")) if match else 0
