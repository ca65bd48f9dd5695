"""The command that trains a result's model on all of the data."""

import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.spec.command import as_argument, words_for
from weka_gudel.spec.keys import ModelKey, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import FITTING_OPTIONS, Options, key_of
from weka_gudel.spec.request import READING


class FittingCommand(NamedTuple):
    """`remark` says how it differs from what was asked for, if it does."""

    line: str
    remark: str = ""


def command_to_fit(
    manifest: Manifest, key: ResultKey, datasets: list[str]
) -> FittingCommand | None:
    """None if no model file can hold it. DATA stands for data that has no file."""
    entry, settings = manifest.datasets[datasets[0]], manifest.settings
    request = next(own for own in reversed(manifest.requests) if entry.name in own.datasets)
    settings = settings | {name: request.settings[name] for name in READING}
    is_one = len(datasets) == 1
    settings |= entry.options if is_one else {}
    data = as_argument(entry.source) if is_one and entry.source != entry.name else "DATA"
    out = f"{entry.name}.model" if is_one and re.fullmatch(r"\w[\w.-]*", entry.name) else "my.model"
    model = next(model for model, keys in manifest.span.results.items() if key in keys)
    learners = [part.learner for part in manifest.parts_of(model)]
    if any(map(is_sklearn, learners)) or settings["filters"] or manifest.loss.is_for_numbers:
        return None
    if key.is_baseline:  # Its result owes nothing to the costs.
        settings |= {"cost_matrix": None}
    if key.is_baseline and not model.is_bag:
        is_plain = not any(settings[name] for name in READING)
        if is_plain and data.lower().endswith(".arff") and model.learner in manifest.learners:
            own = manifest.learners[model.learner]
            words = [
                "java",
                "-cp",
                "weka.jar",
                own.class_name,
                "-t",
                data,
                "-no-cv",
                "-d",
                out,
                *own.options,
            ]
            return FittingCommand(shlex.join(words), "with your copy of Weka")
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
            yield from words_for(name, value)
