"""The commands that make a study's results again, or train one of them as a model."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from weka_gudel import shell
from weka_gudel.callers import Option, as_list
from weka_gudel.combiners.user_code import Reference
from weka_gudel.core.custom import Custom
from weka_gudel.core.divergences import SQUARED_DISTANCE
from weka_gudel.core.losses import COST, loss_named
from weka_gudel.core.ties import SAVED_TIES
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import in_brackets
from weka_gudel.data.reading import NONE
from weka_gudel.learners.learner import learner_of
from weka_gudel.spec.declarations import Scope
from weka_gudel.spec.keys import ResultKey, Use
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.options import (
    BVD_OPTIONS,
    DECLARATIONS,
    FITTING_OPTIONS,
    OF_BAGS,
    STORED,
    Options,
    implied_by,
)
from weka_gudel.spec.sweeps import values_of
from weka_gudel.spec.targets import usual_size
from weka_gudel.spec.weka_keys import weka_keys


class NoCommandError(Exception):
    """No model file can hold a result. The message ends a sentence that says so."""


def commands_of(manifest: Manifest, out: str, with_paths: bool = False) -> list[str]:
    """The commands that repeat a study. Only `with_paths` do they name the folders of its code."""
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
            commands.append(shell.join([*start, *data, *test, *trials, *flags, "-o", out]))
    return commands


def command_for_new_subjects(manifest: Manifest, entry: DatasetEntry) -> str:
    """The run that repeats a data set's study with its subjects as groups."""
    request = next(one for one in reversed(manifest.requests) if entry.name in one.datasets)
    options = replace(replace(request.options, **entry.options), group=entry.subjects)
    flags = _flags(replace(options, instances=False, keep_members=False), DECLARATIONS, True)
    return shell.join(["gudel", "run", as_argument(entry.source), *flags])


def command_to_validate(
    source: str, spec: ModelSpec, options: Options, has_text: bool
) -> str | None:
    """The run that cross-validates a model's recipe. A study has one bag a learner, of one size."""
    is_pool = spec.is_default and spec.sizes == [usual_size(one.spec) for one in spec.learners]
    are_unlike = len(set(spec.sizes)) > 1 or len(set(spec.learners)) < len(spec.learners)
    if not is_pool and (spec.is_default or are_unlike):
        return None
    asked: dict[str, Any] = {"learners": tuple(spec.learners), "members": tuple(spec.sizes[:1])}
    if spec.rules is None:
        asked = {"baselines": asked["learners"]}
    elif is_pool:
        asked = {"pool": True}
    else:
        scheme, weighting, ties = spec.rules
        asked |= {"ties": (ties,)} if ties else {}
        # A stack stands beside the paper's schemes, as a run shows them.
        is_stack = spec.combiner().joins_bags
        asked |= {"stack": True} if is_stack else {"schemes": (scheme,), "weightings": (weighting,)}
    if has_text:  # The learners that a study has by default take no strings.
        asked.setdefault("learners", (learner_of("ZeroR"),))
    flags = _flags(replace(options, folds=None, **asked).stored(), DECLARATIONS)
    return shell.join(["gudel", "run", as_argument(source), *flags])


def command_to_fit(
    manifest: Manifest, key: ResultKey, datasets: list[str], is_constant: bool = False
) -> str:
    """The command that trains the model of that result. DATA stands for data that has no file."""
    entry, is_one = manifest.datasets[datasets[0]], len(datasets) == 1
    request = next(one for one in reversed(manifest.requests) if entry.name in one.datasets)
    reading = request.options.within(Scope.READING) | (entry.options if is_one else {})
    options = replace(replace(manifest.options.at(key.model.setting), **reading), positive=None)
    if options.label_noise:
        raise NoCommandError("--label-noise spoils the labels on purpose")
    if key.is_baseline and not is_constant:  # Its result owes nothing to the costs.
        options = replace(options, cost_matrix=None)
    if not manifest.loss.is_for_numbers:
        options = replace(options, loss_function=loss_named(None, options.cost_matrix).name)
    words = ["--baseline", "ZeroR"] if is_constant else _recipe_of(manifest, entry.name, key)
    unused = [options.fold_column]
    if "--baseline" in words[:1]:  # It has no bootstraps, and so gets no estimate.
        unused += [options.group, options.time]
        options = replace(options, group=None, bag_groups=None, time=None)
        options = replace(options, bag_percent=100, bag_seed=Options.bag_seed)
    options = replace(options, ignore=(*options.ignore, *(n for n in unused if n and n != NONE)))
    data = as_argument(entry.source) if is_one and entry.source != entry.name else "DATA"
    out = f"{entry.name}.model" if is_one and re.fullmatch(r"\w[\w.-]*", entry.name) else "my.model"
    return shell.join(["gudel", "fit", data, *words, *_flags(options, FITTING_OPTIONS), "-o", out])


def _recipe_of(manifest: Manifest, dataset: str, key: ResultKey) -> list[str]:
    model, loss, spec = key.model, manifest.loss, manifest.spec_of(key)
    if part := spec.beyond_weka:
        raise NoCommandError(f"a model file cannot hold {part}. A GudelClassifier can")
    if key.voting and model.use is Use.OPENED and not spec.is_default:
        raise NoCommandError("a saved --ensemble votes only in its own way")
    if key.voting and loss.divergence not in (None, SQUARED_DISTANCE):
        raise NoCommandError("a model file cannot hold the geometric mean")
    if manifest.options.filters:  # Weka's command line has them around the model.
        if manifest.filter_key(dataset, model.setting) not in manifest.filters:
            raise NoCommandError("this folder is too old to know its filter's command line")
        if key.voting and loss.name == COST.name:
            raise NoCommandError("it has both a filter and costs")
        if manifest.draws_groups(dataset, model):
            raise NoCommandError("it has both a filter and groups")
        weka_class, settings, _ = weka_keys(manifest, dataset, key, None)
        return ["--baseline", f"{weka_class} {settings}"]
    if not model.is_bag:
        return [] if spec.is_default else ["--baseline", model.learner]
    scheme, weighting, ties = key.voting or (None, UNIFORM.name, None)
    words = [word for learner in spec.learners for word in ("-W", learner.spec)]
    words += ["-I", str(spec.sizes[0])]
    words += [] if loss.is_for_numbers else ["--scheme", scheme or "probabilistic"]
    words += [] if weighting == UNIFORM.name else ["--weighting", weighting]
    return words + (["--ties", ties] if ties in SAVED_TIES[1:] else [])


def settings_as_typed(options: Options) -> Iterator[tuple[str, str]]:
    """Each stored option that has a value, by its flag."""
    for name, value in options.within(*STORED).items():
        is_unused = name in ("schemes", "ties", "basis") and not options.loss.has_schemes
        if (
            name in DECLARATIONS
            and value not in (None, ())
            and value is not False
            and not is_unused
        ):
            flag, *words = _words_for(name, value, with_paths=False)
            yield flag, "; ".join(word for word in words if word != flag) or "on"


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
        value = getattr(options, name)
        if value not in (None, implied.get(name, getattr(Options, name))):
            yield from _words_for(name, value, with_paths)


def _words_for(name: str, value: Any, with_paths: bool) -> Iterator[str]:
    def typed(item: object) -> object:
        if not isinstance(item, Custom):
            return item
        if item.reference is None:  # It was given in Python.
            return f"FILE.py:{'CLASS' if item.learns else item}"
        return item.reference if with_paths else Reference.of(item.reference).without_folder

    flag = Option(name, value if value is False else None).flag
    placeholder = DECLARATIONS[name].placeholder
    if placeholder is None:
        yield flag
    elif name == "cost_matrix":
        yield from (flag, json.dumps(value) if isinstance(value, dict) else in_brackets(value))
    elif placeholder == "SPEC":
        yield from (word for spec in value for word in (flag, str(spec)))
    elif placeholder == "LIST":
        yield from (flag, as_list(map(typed, value)))
    elif name == "sweep":
        for swept, values in values_of(value).items():
            yield from (flag, f"{swept}={as_list(values)}")
    else:
        yield from (flag, "tab" if value == "\t" else str(value))
