"""A sweep: each {NAME} in a SPEC takes each of its values, and several names make a grid."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import islice, product
from math import prod

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.core.decomposition import Decomposition
from weka_gudel.core.metrics import METRICS
from weka_gudel.data.notation import NOTATIONS
from weka_gudel.errors import InputError, listed, quoted
from weka_gudel.spec import parsers
from weka_gudel.spec.keys import KEY_COLUMNS, Setting
from weka_gudel.spec.parsers import Name

MOST_POINTS = 500
_PLACE = re.compile(r"\{([A-Za-z_]\w*)\}", re.ASCII)
# The columns of a study's tables, which gain a column for each name.
TAKEN = {
    *KEY_COLUMNS,
    *METRICS,
    *(term.name for term in fields(Decomposition)),
    *("dataset", "basis", "loss_function", "run", "runs", "fold", "instances", "trials"),
    *("bias", "variance_effect", "diversity_effect", "bag", "trust", "share", "member", "error"),
    *("row", "line", "weight", "label", "true", "predicted", "wrong", "members_wrong", "class"),
    *("support", "agreement", "loss_change", "tied_classes"),
}


def parse_sweep(flag: Name, given: object) -> Setting:
    """From NAME=LIST, several of those, or a dict. It gives a pair for each name and value."""
    if not isinstance(given, Mapping):
        texts = parsers.several(parsers.text, commas=False)(flag, given)
        if loose := [text for text in texts if "=" not in text]:
            raise InputError(f"{flag} takes NAME=LIST, such as m=2,5,10, not {quoted(loose[0])}.")
    lists = given.items() if isinstance(given, Mapping) else (t.split("=", 1) for t in texts)
    pairs: list[tuple[str, str]] = []
    for name, values in lists:
        if not _PLACE.fullmatch(f"{{{(name := str(name).strip())}}}"):
            raise InputError(f"{flag}: the name {quoted(name)} must be a word, such as m or depth.")
        if name.casefold() in TAKEN:
            raise InputError(
                f"{flag}: {quoted(name)} is already a column of the results. Rename it."
            )
        found = islice(parsers.items(values, commas=True), MOST_POINTS + 1)
        if not (texts_of_name := [_text(flag, value) for value in found]):
            raise InputError(f"{flag}: {quoted(name)} has an empty list. Give it values.")
        pairs += ((name, text) for text in texts_of_name)
    return tuple(dict.fromkeys(pairs))


def or_name(parse: parsers.Parser[int]) -> parsers.Parser[int | str]:
    """A parser for a number, in whose place {NAME} may stand."""
    return lambda flag, value: str(value) if _PLACE.fullmatch(str(value)) else parse(flag, value)


def names_in_braces(text: str) -> list[str]:
    return _PLACE.findall(text)


def check_sweep(sweep: Setting, specs: Iterable[str], needing: Iterable[str]) -> None:
    """Refuse names that only the sweep or only the SPECs have.

    Without a sweep, braces are plain text, except in those that are `needing` it.
    """
    values, used = values_of(sweep), dict.fromkeys(names_in_braces(" ".join(specs)))
    if not values and (names := names_in_braces(" ".join(needing))):
        raise InputError(f"{{{names[0]}}} needs its values from {Option('sweep')}.")
    if not values:
        return
    if undefined := [name for name in used if name not in values]:
        raise InputError(
            f"A SPEC has {{{undefined[0]}}}, which {Option('sweep')} does not define. It has "
            f"{listed(values)}."
        )
    if unused := [name for name in values if name not in used]:
        raise InputError(
            f"{Option('sweep')} names {quoted(unused[0])}, but no learner, ensemble, baseline, "
            f"filter, scheme, label noise or bag percentage has {{{unused[0]}}}."
        )
    if prod(map(len, values.values())) > MOST_POINTS:
        raise InputError(
            f"{Option('sweep')} makes a grid past the limit of {MOST_POINTS} points. Give fewer "
            "values."
        )


def values_of(sweep: Setting) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in sweep:
        values.setdefault(name, []).append(value)
    return values


def grid(sweep: Setting, specs: Sequence[str]) -> list[Setting]:
    """Every combination of values for the names in these SPECs, or else one empty setting."""
    values = values_of(within(sweep, specs))
    return [tuple(sorted(zip(values, one, strict=True))) for one in product(*values.values())]


def within(setting: Setting, specs: Sequence[str]) -> Setting:
    used = _PLACE.findall(" ".join(specs))
    return tuple(pair for pair in setting if pair[0] in used)


def filled(spec: str, setting: Setting) -> str:
    values = dict(setting)
    return _PLACE.sub(lambda place: values.get(place[1], place[0]), spec)


def cells_of(sweep: Setting, setting: Setting) -> dict[str, str | int | float | None]:
    """A table's cell for each name. It holds numbers if all the name's values are numbers."""
    cells: dict[str, str | int | float | None] = dict.fromkeys(values := values_of(sweep))
    for name, value in setting:
        is_numeric = all(map(NOTATIONS["."].fits, values[name]))
        number = NOTATIONS["."].value(value) if is_numeric else None
        cells[name] = value if number is None else int(number) if number.is_integer() else number
    return cells


def _text(flag: Name, value: object) -> str:
    if isinstance(value, float):  # np.arange gives such as 0.30000000000000004.
        return str(float(f"{value:.15g}"))
    return str(value) if isinstance(value, bool | np.generic | None) else parsers.text(flag, value)
