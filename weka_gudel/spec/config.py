"""A study described in a TOML file."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from weka_gudel.callers import Option
from weka_gudel.data.files import open_text
from weka_gudel.data.sources import catalogued
from weka_gudel.errors import InputError, quoted, suggestion
from weka_gudel.spec import custom, parsers
from weka_gudel.spec.options import DECLARATIONS, RESAMPLING_OPTIONS, ROLES, Options, key_of

_NAMES = {key_of(name): name for name in DECLARATIONS} | {"data": "data", "format": "format"}


class Invocation(NamedTuple):
    """What to run. `output_format` matters only on the command line. `given` made the options."""

    data: object
    options: Options
    output_format: object
    given: Mapping[str, object]


def invocation_of(given: Mapping[str, object]) -> Invocation:
    """Join what was given (options, data, format and config) with its config file, if any."""
    values = {name: value for name, value in given.items() if value is not None}
    if "config" in values:
        stored = _read(parsers.path(Option("config"), values.pop("config")))
        if any(name in values for name in RESAMPLING_OPTIONS):
            stored = {
                name: value for name, value in stored.items() if name not in RESAMPLING_OPTIONS
            }
        values = stored | values
    data, output_format = values.pop("data", []), values.pop("format", "table")
    return Invocation(data, Options.parse(values), output_format, values)


def _read(path: Path) -> dict[str, object]:
    with open_text(path, None) as file:
        try:
            stored = tomllib.loads(file.stream.read())
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError(
                f"{path} is not valid TOML: {error}. Text needs straight quotes, true and false "
                "are lower-case, and a Windows path goes in 'single quotes'."
            ) from None
    values = {}
    for key, value in stored.items():
        if key not in _NAMES:
            hint = " Keys stand at the top, under no [table]." if isinstance(value, dict) else ""
            raise InputError(f"{path}: unknown key {quoted(key)}.{suggestion(key, _NAMES)}{hint}")
        try:
            values[_NAMES[key]] = _checked(key, value, path.parent)
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return values


def _checked(key: str, value: Any, folder: Path) -> object:
    def located(item: object) -> object:
        return item if catalogued(item) and key != "out" else folder / parsers.path(key, item)

    def described(item: object) -> object:
        if not isinstance(item, dict):
            return located(item)
        named = {_NAMES.get(name, name): option for name, option in item.items()}
        return named | ({"source": located(named["source"])} if "source" in named else {})

    if key == "data":
        if isinstance(value, dict):
            return {name: described(item) for name, item in value.items()}
        return [described(item) for item in (value if isinstance(value, list) else [value])]
    if key in ("test", "out"):
        return located(value)
    if key in ROLES:
        entries = parsers.several(parsers.text, commas=True)(key, value)
        value = [custom.located(entry, folder) for entry in entries]
    if key == "cost_matrix" and isinstance(value, str) and not value.startswith(("[", "{")):
        value = located(value)
    if key != "format":
        DECLARATIONS[_NAMES[key]].parse(key, value)  # Here, so that an error names the file.
    return value
