"""The commands that make a study's results again, or train one of them as a model."""

import csv
import io
import json
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from weka_gudel.core.custom import Custom
from weka_gudel.core.losses import ZERO_ONE, loss_named
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import in_brackets
from weka_gudel.learners.weka.pool import DEFAULT_MEMBERS, default_pool
from weka_gudel.spec.keys import POOL_KEY, ResultKey, Use, Voting
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import (
    BVD_OPTIONS,
    DECLARATIONS,
    FITTING_OPTIONS,
    OF_BAGS,
    Options,
    Scope,
    flag_of,
    implied_by,
)
from weka_gudel.spec.request import Request


class FittingCommand(NamedTuple):
    """`remark` says how it differs from what was asked for, if it does."""

    line: str
    remark: str = ""


def commands_of(manifest: Manifest, out: str, with_paths: bool = False) -> list[str]:
    """For a POSIX shell. Only `with_paths` does it say where the user's own code lies."""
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
            trials = ["--trials", str(request.runs)] if request.is_bvd else []
            options = replace(request.options, **part[0].options)
            flags = _flags(options, BVD_OPTIONS if request.is_bvd else DECLARATIONS, with_paths)
            commands.append(shlex.join([*start, *data, *test, *trials, *flags, "-o", out]))
    return commands


def command_to_validate(source: str, options: Options) -> str:
    """The run that cross-validates a model's recipe."""
    usual = Options(
        **implied_by({"loss_function": options.loss_function, "cost_matrix": options.cost_matrix})
    )
    recipe = tuple(map(str, options.learners)), options.members
    if recipe == (default_pool(options.loss.is_for_numbers), (DEFAULT_MEMBERS,)):
        of_tables = {
            name: getattr(usual, name)
            for name in ("learners", "members", "schemes", "weightings", "ties")
        }
        options = replace(options, **of_tables, bag_groups=False, pool=True)
    elif Request((), options).stacks:  # Beside the paper's schemes, as a run shows them.
        options = replace(options, schemes=usual.schemes, weightings=usual.weightings, stack=True)
    return shlex.join(
        ["gudel", "run", as_argument(source), *_flags(options.stored(), DECLARATIONS)]
    )


def command_to_fit(
    manifest: Manifest, key: ResultKey, datasets: list[str]
) -> FittingCommand | None:
    """None if no model file can hold it. DATA stands for data that has no file."""
    entry, is_one, model = manifest.datasets[datasets[0]], len(datasets) == 1, key.model
    request = next(
        latest for latest in reversed(manifest.requests) if entry.name in latest.datasets
    )
    reading = request.options.within(Scope.READING) | (entry.options if is_one else {})
    options = replace(manifest.options, **reading)
    data = as_argument(entry.source) if is_one and entry.source != entry.name else "DATA"
    out = f"{entry.name}.model" if is_one and re.fullmatch(r"\w[\w.-]*", entry.name) else "my.model"
    learners = [manifest.learner(part) for part in model.parts]
    if (
        options.filters
        or manifest.loss.is_for_numbers
        or not all(one.runs_in_weka for one in learners)
    ):
        return None
    if key.is_baseline:  # Its result owes nothing to the costs.
        options = replace(options, cost_matrix=None, loss_function=ZERO_ONE.name)
    if model.use is Use.ALONE:
        is_plain = data.lower().endswith(".arff") and not any(
            options.within(Scope.READING).values()
        )
        if is_plain and entry.has_wekas_class and (command := manifest.commands.get(model.learner)):
            words = [command.class_name, "-t", data, "-no-cv", "-d", out, *command.options]
            return FittingCommand(
                f"java -cp weka.jar {shlex.join(words)}", "with your copy of Weka"
            )
        if learners[0] not in options.learners:
            return None
    scheme, weighting, _ = key.voting or ("probabilistic", UNIFORM.name, None)
    combiner = manifest.span.combiner(Voting(scheme, weighting, "first"))
    is_one_model = combiner.pools or len(learners) == 1
    is_other = model.use is Use.OPENED and model != POOL_KEY
    if scheme is None or combiner.beyond_weka or is_other or not is_one_model:
        return None
    words = [word for spec in model.learners for word in ("-W", spec)]
    words += ["-I", str((key.members or max(options.members)) // len(learners)), "--scheme", scheme]
    words += [] if weighting == UNIFORM.name else ["--weighting", weighting]
    words = [] if model == POOL_KEY else words
    if not manifest.draws_groups(entry.name, model):
        cutting = filter(None, (options.group, options.fold_column))
        options = replace(options, ignore=(*options.ignore, *cutting), group=None)
    words += _flags(replace(options, positive=None), FITTING_OPTIONS)
    remark = "" if model.use is not Use.ALONE else "as a bag, since gudel fit makes only bags"
    return FittingCommand(shlex.join(["gudel", "fit", data, *words, "-o", out]), remark)


def as_argument(source: str) -> str:
    return f"./{source}" if source.startswith("-") else source


def _flags(options: Options, names: Iterable[str], with_paths: bool = False) -> Iterator[str]:
    """Options at their defaults are left out. Some defaults depend on other options."""
    causes = {
        name: getattr(options, name) for name in ("ensembles", "loss_function", "cost_matrix")
    }
    implied = implied_by(causes) | {"loss_function": loss_named(None, options.cost_matrix).name}
    if options.learners and options.ensembles:  # Neither default would give this.
        implied |= {"learners": None, "weightings": None}
    if options.ensembles and not options.learners:  # Its SPEC is complete.
        names = [name for name in names if name not in OF_BAGS]
    for name in names:
        if (value := getattr(options, name)) not in (
            None,
            implied.get(name, getattr(Options, name)),
        ):
            yield from _words_for(name, value, with_paths)


def _words_for(name: str, value: Any, with_paths: bool) -> Iterator[str]:
    def typed(item: object) -> object:
        if not isinstance(item, Custom):
            return item
        return (with_paths and item.reference) or f"FILE.py:{'CLASS' if item.learns else item}"

    flag, placeholder = flag_of(name), DECLARATIONS[name].placeholder
    if placeholder is None:
        yield flag if value else flag.replace("--", "--no-")
    elif name == "cost_matrix":
        yield from (flag, json.dumps(value) if isinstance(value, dict) else in_brackets(value))
    elif placeholder == "SPEC":
        yield from (word for spec in value for word in (flag, str(spec)))
    elif placeholder == "LIST":
        csv.writer(text := io.StringIO(), lineterminator="").writerow(map(typed, value))
        yield from (flag, text.getvalue())
    else:
        yield from (flag, "tab" if value == "\t" else str(value))
