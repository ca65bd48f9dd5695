"""The commands that make a study's results again."""

import csv
import io
import json
import re
import shlex
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from weka_gudel.core.stack import STACKED
from weka_gudel.data.costs import in_brackets
from weka_gudel.experiment.combining import Own
from weka_gudel.experiment.options import (
    DECLARATIONS,
    FITTING_OPTIONS,
    ROLES,
    TRIAL_OPTIONS,
    Options,
    flag_of,
    key_of,
)
from weka_gudel.store.commands import is_sklearn
from weka_gudel.store.keys import ModelKey, ResultKey, Use, function_key
from weka_gudel.store.manifest import Manifest
from weka_gudel.store.request import READING, Request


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
            data = [_path(entry.source) for entry in part]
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
    return shlex.join(["gudel", "run", _path(source), *flags])


class FittingCommand(NamedTuple):
    """`remark` says how it differs from what was asked for, if it does."""

    line: str
    remark: str = ""


def command_to_fit(
    manifest: Manifest, key: ResultKey, datasets: list[str]
) -> FittingCommand | None:
    """What trains a result's model on all of the data. DATA stands for data that has no file."""
    entry, settings = manifest.datasets[datasets[0]], manifest.settings
    request = next(own for own in reversed(manifest.requests) if entry.name in own.datasets)
    settings = settings | {name: request.settings[name] for name in READING}
    is_one = len(datasets) == 1
    settings |= entry.options if is_one else {}
    data = _path(entry.source) if is_one and entry.source != entry.name else "DATA"
    out = f"{entry.name}.model" if is_one and re.fullmatch(r"\w[\w.-]*", entry.name) else "my.model"
    model = next(model for model, keys in manifest.span.results.items() if key in keys)
    learners = [part.learner for part in manifest.parts_of(model)]
    if any(map(is_sklearn, learners)) or settings["filters"] or manifest.loss.is_for_numbers:
        return None
    if key.is_baseline and not model.is_bag:
        is_plain = not any(settings[name] for name in (*READING, "cost_matrix"))
        if is_plain and data.lower().endswith(".arff") and model.learner in manifest.learners:
            own = manifest.learners[model.learner]
            words = ["java", own.class_name, "-t", data, "-no-cv", "-d", out, *own.options]
            return FittingCommand(shlex.join(words), "with Weka")
        if model.learner not in settings["learners"]:
            return None
    if (voting := _voting_flags(manifest, key, model)) is None:
        return None
    size = (key.members or max(settings["members"])) // len(learners)
    words = [word for learner in learners for word in ("-W", learner)]
    words = [*words, "-I", str(size), *voting, *_fitting_flags(settings)]
    remark = "" if model.is_bag else "as a bag, since gudel fit makes only bags"
    return FittingCommand(shlex.join(["gudel", "fit", data, *words, "-o", out]), remark)


def _voting_flags(manifest: Manifest, key: ResultKey, model: ModelKey) -> list[str] | None:
    """None if a model file cannot hold the way of voting."""
    if key.voting is None:
        return ["--scheme", "probabilistic"]
    scheme, weighting, _ = key.voting
    is_own = bool(manifest.functions.keys() & set(key.voting.functions))
    if (
        is_own
        or scheme is None
        or not (model.use is Use.BAGGED or (model.is_bag and key.is_stacked))
    ):
        return None
    return ["--scheme", scheme, *([] if weighting == "uniform" else ["--weighting", weighting])]


def _fitting_flags(settings: dict[str, Any]) -> Iterator[str]:
    cutting = [own for own in (settings["group"], settings["fold_column"]) if own]
    settings = settings | {"ignore": [*settings["ignore"], *cutting]}
    defaults = Options.parse({}).settings()
    for name in FITTING_OPTIONS:
        if (value := settings.get(key_of(name))) not in (None, defaults.get(key_of(name))):
            yield from _words(name, value)


def _path(source: str) -> str:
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
            yield from _words(name, value)


_IMPLYING = ("ensembles", "loss_function", "cost_matrix")


def _words(name: str, value: Any) -> Iterator[str]:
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
