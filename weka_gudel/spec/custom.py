"""The options that take a user's own code: as an object, FILE.py:NAME or MODULE:NAME."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import chain
from pathlib import Path

from weka_gudel.combiners.user_code import Reference, as_custom, is_combiner, load_code
from weka_gudel.core.custom import Custom
from weka_gudel.core.metrics import RELIABILITY
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.spec.keys import BASELINE_CELL, Setting
from weka_gudel.spec.parsers import Name, Parser, several
from weka_gudel.spec.sweeps import TAKEN, filled, names_in_braces


def built_in_or_custom(
    role: str, *tables: Mapping[str, object], least: int = 1
) -> Parser[tuple[str | Custom, ...]]:
    """A parser for a list of the user's own code, and of names that are keys of the `tables`."""

    def parse_all(flag: Name, values: object) -> tuple[str | Custom, ...]:
        built_in, seen = list(chain(*tables)), dict[str, object]()

        def parse(flag: Name, value: object) -> str | Custom:
            if isinstance(value, str) and ":" not in value and not value.endswith(".py"):
                return one_of(role, value, built_in, " Or give your own, as FILE.py:FUNCTION.")
            custom = value if isinstance(value, Custom) else _custom(role, flag, value)
            if custom.name in (
                *built_in,
                BASELINE_CELL,
                *(TAKEN | {RELIABILITY} if role == "metric" else ()),
            ):
                raise InputError(f"The name {quoted(custom.name)} is taken. Rename your {role}.")
            given = load_code(role, flag, value) if isinstance(value, str) else value
            remedy = "Give each its own attribute name." if custom.learns else "Rename one."
            if seen.setdefault(custom.name, given) is not given:
                raise InputError(f"Two {role}s are named {quoted(custom.name)}. {remedy}")
            return custom

        return several(parse, commas=True, least=least)(flag, values)

    return parse_all


def _custom(role: str, flag: Name, value: object) -> Custom:
    if not isinstance(value, str):
        return as_custom(role, value, None)
    code, typed = load_code(role, flag, value), Reference.of(value)
    if names_in_braces(typed.parameters):  # It is made once for each value.
        return Custom(role, typed.title, code, is_combiner(code), value)
    return as_custom(role, code, value)


def code_at(scheme: str | Custom, setting: Setting) -> str | Custom:
    """A scheme with a sweep's values in the place of its names."""
    if isinstance(scheme, str) or (name := filled(scheme.name, setting)) == scheme.name:
        return scheme
    reference = filled(scheme.reference or "", setting)
    if not scheme.is_at_hand:
        return replace(scheme, name=name, reference=reference)
    return as_custom(scheme.role, scheme.code, reference)


def located(reference: object, folder: Path) -> object:
    """FILE.py:FUNCTION with its path taken as relative to `folder`. All else as it is."""
    typed = Reference.of(str(reference))
    path = str(folder / Path(typed.where).expanduser())
    return str(typed._replace(where=path)) if typed.where.endswith(".py") else reference
