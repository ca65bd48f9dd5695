"""Call code that may be a user's own, and name it if it goes wrong."""

import ast
import shlex
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from os.path import basename
from typing import Any

import numpy as np

from weka_gudel.core.arrays import ROUNDING_BELOW_ZERO, Floats
from weka_gudel.errors import CombinerError, InputError, quoted

_NOT_THE_USERS = ("weka_gudel.", "contextlib", "runpy", "importlib", "_frozen_importlib")


@dataclass(frozen=True)
class Custom:
    """A user's scheme, weighting, combiner or metric, under its name in the results.

    Attributes
    ----------
    role : "scheme", "weighting" or "metric", the option that names it
    code : the function or the combiner. None in a stored study, which knows only its name
    learns : whether it is a combiner, with a `fit`
    reference : how it was typed, such as FILE.py:NAME
    """

    role: str
    name: str
    code: Any = field(default=None, compare=False)
    learns: bool = field(default=False, compare=False)
    reference: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        return self.name

    def __call__(self, *arguments: object) -> Any:
        return self.code(*arguments)

    @property
    def is_at_hand(self) -> bool:
        return self.code is not None

    @property
    def key(self) -> str:
        """Under which its fingerprint is kept."""
        return f"{self.role} {self.name}"


def parameters_in(text: str, context: str) -> dict[str, Any]:
    """From PARAMETER=VALUE words. A refusal begins with the `context`."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise InputError(f"{context} {error}.") from None
    if loose := [word for word in words if "=" not in word]:
        raise InputError(f"{context} {quoted(loose[0])} is not PARAMETER=VALUE, with no spaces.")
    return {key: value_of(value) for key, _, value in (word.partition("=") for word in words)}


def value_of(text: str) -> object:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text


def name_of(code: object) -> str:
    if isinstance(name := getattr(code, "name", None), str) and name:
        return name
    return str(getattr(code, "__name__", type(code).__name__))


@contextmanager
def blaming(role: str, name: str) -> Iterator[Callable[[str], CombinerError]]:
    """Turn any exception into one error that names the code. Gives the means to make others."""

    def fault(complaint: str) -> CombinerError:
        return CombinerError(f"The {role} {quoted(name)} {complaint}", f"the {role} {quoted(name)}")

    try:
        yield fault
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        raise fault(f"failed{cause_of(error)}") from error


def checked_call(
    role: str,
    name: str,
    axes: Mapping[str, int],
    function: Callable[..., object],
    *arguments: object,
) -> Floats:
    """The function's numbers, which must fill `axes`, be finite and not be negative."""
    with blaming(role, name) as fault:
        returned = function(*arguments)
    try:
        numbers = np.asarray(returned).astype(np.float64, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        raise fault(f"must return an array of real numbers, not {quoted(returned)}.") from None
    if numbers.shape != (shape := tuple(axes.values())):
        raise fault(
            f"must return the shape ({', '.join(axes)}), here {shape}; it returned {numbers.shape}."
        )
    if (bad := _unusable(numbers)) is not None:
        shown = "NaN" if np.isnan(bad) else f"{bad:.3g}"
        raise fault(f"must return numbers that are finite and not negative; it returned {shown}.")
    return numbers


def _unusable(numbers: Floats) -> float | None:
    """Scores have any scale. So they must add up, and only rounding may take one below 0."""
    with np.errstate(over="ignore", invalid="ignore"):
        total = float(numbers.sum())
    if not np.isfinite(total):
        return float(next(iter(numbers[~np.isfinite(numbers)]), total))
    least = float(numbers.min(initial=0))
    if least < 0 and (least < ROUNDING_BELOW_ZERO or (numbers < 0).all(axis=-1).any()):
        return least
    return None


def cause_of(error: BaseException) -> str:
    """The end of a sentence: where in the user's file an error arose, and what it says."""
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not frame.f_globals.get("__name__", "").startswith(_NOT_THE_USERS)
    ]
    in_file = [(file, line) for file, line in places if file == places[0][0]]
    place = f" at line {in_file[-1][1]} of {basename(in_file[-1][0])}" if in_file else ""  # noqa: PTH119
    return f"{place}: {type(error).__name__}: {' '.join(str(error).split())}".rstrip(":. ") + "."
