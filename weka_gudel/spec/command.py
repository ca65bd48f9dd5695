"""The commands that make a study's results again."""

import csv
import io
import json
import shlex
from collections.abc import Container, Iterator
from typing import Any

from weka_gudel.core.stack import STACKED
from weka_gudel.data.costs import in_brackets
from weka_gudel.spec.combining import Own
from weka_gudel.spec.keys import function_key
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import (
    DECLARATIONS,
    ROLES,
    TRIAL_OPTIONS,
    Options,
    flag_of,
    key_of,
)
from weka_gudel.spec.request import Request


def commands_of(manifest: Manifest, out: str, own: Own) -> list[str]:
    """For a POSIX shell. Options at their defaults are left out."""
    commands = []
    for request in manifest.requests:
        if any(other.exceeds(request) for other in manifest.requests):
            continue
        entries = [manifest.datasets[name] for name in request.datasets]
        start = ["gudel", "bvd" if request.is_bvd else "run"]
        # --test goes with one data set, and so do a data set's own options.
        are_apart = any(entry.test_source or entry.options for entry in entries)
        for part in [[entry] for entry in entries] if are_apart else [entries]:
            data = [as_argument(entry.source) for entry in part]
            test = ["--test", part[0].test_source] if part[0].test_source else []
            flags = _flags(request.changed(**part[0].options), manifest.functions, own)
            commands.append(shlex.join([*start, *data, *test, *flags, "-o", out]))
    return commands


def command_to_validate(source: str, options: Options) -> str:
    """The run that cross-validates a model's recipe."""
    settings = options.settings()
    if options.schemes[0] == STACKED:  # Beside the paper's schemes, as a run shows them.
        plain = Options.parse({}).settings()
        settings |= {name: plain[name] for name in ("schemes", "weightings")} | {"stack": True}
    flags = _flags(Request((), settings), (), {})
    return shlex.join(["gudel", "run", as_argument(source), *flags])


def as_argument(source: str) -> str:
    return f"./{source}" if source.startswith("-") else source


def _flags(request: Request, functions: Container[str], own: Own) -> Iterator[str]:
    def referred(role: str, name: str) -> str:
        if (key := function_key(role, name)) not in functions:
            return name
        return (key in own and own[key].reference) or f"FILE.py:{name}"

    settings = request.settings | {
        option: [referred(role, name) for name in request.settings[option]]
        for option, role in ROLES.items()
    }
    # Some defaults depend on these.
    defaults = Options.parse({}).settings() | {
        name: Options.parse({key: settings[key] for key in _IMPLYING}).settings()[name]
        for name in ("learners", "weightings")
    }
    if settings["learners"] and settings["ensembles"]:  # Neither default would give this.
        defaults |= {"learners": None, "weightings": None}
    if settings["cost_matrix"]:
        settings["loss_function"] = None
    if settings["fold_column"]:
        settings["folds"] = None
    if request.is_bvd:
        yield from ("--trials", str(request.runs))
    for name in TRIAL_OPTIONS if request.is_bvd else DECLARATIONS:
        value = settings.get(key_of(name))
        if value is not None and value != defaults[key_of(name)]:
            yield from words_for(name, value)


_IMPLYING = ("ensembles", "loss_function", "cost_matrix")


def words_for(name: str, value: Any) -> Iterator[str]:
    flag, placeholder = flag_of(name), DECLARATIONS[name].placeholder
    if placeholder is None:
        yield flag if value else flag.replace("--", "--no-")
    elif name == "cost_matrix":
        yield from (flag, json.dumps(value) if isinstance(value, dict) else in_brackets(value))
    elif placeholder == "SPEC":
        yield from (word for spec in value for word in (flag, spec))
    elif placeholder == "LIST":
        csv.writer(text := io.StringIO(), lineterminator="").writerow(value)
        yield from (flag, text.getvalue())
    else:
        yield from (flag, "tab" if value == "\t" else str(value))
