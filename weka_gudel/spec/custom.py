"""The options that take a user's own code: as an object, FILE.py:NAME or MODULE:NAME."""

from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from weka_gudel.combiners.user_code import as_custom, load_code
from weka_gudel.core.custom import Custom
from weka_gudel.errors import InputError, one_of, quoted
from weka_gudel.spec.keys import BASELINE_CELL
from weka_gudel.spec.parsers import Name, Parser, several


def built_in_or_custom(
    role: str, *tables: Mapping[str, object]
) -> Parser[tuple[str | Custom, ...]]:
    """A parser for a list of the user's own code, and of names that are keys of the `tables`."""

    def parse_all(flag: Name, values: object) -> tuple[str | Custom, ...]:
        built_in, seen = list(chain(*tables)), dict[str, object]()

        def parse(flag: Name, value: object) -> str | Custom:
            if isinstance(value, str) and ":" not in value and not value.endswith(".py"):
                return one_of(role, value, built_in, " Or give your own, as FILE.py:FUNCTION.")
            given = load_code(role, flag, value) if isinstance(value, str) else value
            custom = given if isinstance(given, Custom) else as_custom(role, given, value)
            if custom.name in (*built_in, BASELINE_CELL):
                raise InputError(f"The name {quoted(custom.name)} is taken. Rename your {role}.")
            remedy = "Give each its own attribute name." if custom.learns else "Rename one."
            if seen.setdefault(custom.name, given) is not given:
                raise InputError(f"Two {role}s are named {quoted(custom.name)}. {remedy}")
            return custom

        return several(parse, commas=True, least=1)(flag, values)

    return parse_all


def located(reference: object, folder: Path) -> object:
    """FILE.py:FUNCTION with its path taken as relative to `folder`. All else as it is."""
    where, _, name = str(reference).rpartition(":")
    return f"{folder / Path(where).expanduser()}:{name}" if where.endswith(".py") else reference
