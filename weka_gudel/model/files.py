"""A model in a file that Weka opens too."""

import pickle
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel.callers import caller, worded_for
from weka_gudel.combiners.registry import LEARNED, Rules
from weka_gudel.core.losses import ZERO_ONE, loss_named
from weka_gudel.core.weights import UNIFORM
from weka_gudel.errors import GudelError, InputError, JavaError, listed, log
from weka_gudel.learners.learner import learner_of
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.model_file import Stored, read_model, write_model
from weka_gudel.model.calibration import Calibration, Estimate
from weka_gudel.model.members import Members
from weka_gudel.model.model import Model
from weka_gudel.model.thresholds import Threshold
from weka_gudel.spec.model import Bag, ModelSpec
from weka_gudel.spec.targets import NUMBERS
from weka_gudel.spec.weka_keys import command_of

_OPEN = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    f"from {__name__} import _open_for_parent; _open_for_parent()"
)


def check_savable(spec: ModelSpec) -> None:
    if part := spec.beyond_weka:
        raise InputError(
            f"A model file opens in Weka with no Python, so it cannot hold {part}. In Python, a "
            "GudelClassifier or a stack estimator that has it can be pickled."
        )


def save_model(model: Model, path: Path) -> None:
    check_savable(spec := model.spec)
    commands = {learner.spec: learner.command() for learner in spec.learners}
    command = command_of(spec, commands) if spec.rules else None
    stored = Stored(
        model.header, model.members.wekas, model.weights, model.learned, _notes_on(model)
    )
    write_model(path, command, stored, model.costs)
    if keeping := model.members.wekas.keeping_rows:
        log.warning(
            "%s holds training rows, which %s keeps in order to predict. Share it only with those "
            "who may see the data.",
            *(path, " and ".join(keeping)),
        )
    dates = [name for name, _ in model.header.dates if name in model.header.names]
    if dates and not spec.combiner().joins_bags:  # GudelStack moves them to UTC itself.
        log.warning(
            "The dates of %s were read in UTC. For Weka to give the same answers, start it "
            "with -Duser.timezone=UTC.",
            listed(dates),
        )


def load_model(path: Path, trust: bool, heap: str | None = None, *flags: str) -> Model:
    """Open a model file. Any other of Weka's classifiers than ours answers for itself."""
    jvm.start(heap, *flags)
    return model_of(read_model(path.expanduser(), trust))


def load_without_java(path: Path, trust: bool) -> Model:
    """Open it in another process, unless Java runs here. Java would not survive a later fork."""
    if jvm.is_running():
        return load_model(path, trust)
    asked = pickle.dumps(sys.path) + pickle.dumps((path, trust, caller()))
    done = subprocess.run([sys.executable, "-c", _OPEN], input=asked, stdout=subprocess.PIPE)
    if done.returncode:
        raise JavaError(f"The process that was to open {path} ended with {done.returncode}.")
    if isinstance(opened := pickle.loads(done.stdout), Model):
        return opened
    raise opened


def _open_for_parent() -> None:
    path, trust, wording = pickle.load(sys.stdin.buffer)
    try:
        with worded_for(wording):
            pickle.dump(load_model(path, trust), sys.stdout.buffer)
    except GudelError as error:
        pickle.dump(error, sys.stdout.buffer)


def model_of(stored: Stored) -> Model:
    """The model that a file or an earlier release's pickle holds."""
    header, members, weights, learned, notes, recipe = stored
    threshold = Threshold(**notes["threshold"]) if "threshold" in notes else None
    calibration = Calibration(
        Estimate(**{name: notes[name] for name in Estimate._fields if name in notes}),
        tuple(Estimate(**fields) for fields in notes.get("held_out", ())),
        *(threshold, notes.get("ranges", {}), notes.get("is_never_negative", False)),
    )
    spec = _spec_of(recipe, header.classes) if recipe else ModelSpec()
    if threshold:  # The file has costs in its place.
        positive = header.classes[threshold.positive]
        spec = replace(spec, recall=threshold.recall, precision=threshold.precision)
        spec = replace(spec, positive=positive, cost_matrix=None, loss_function=ZERO_ONE.name)
    labels = np.array(notes["classes"], notes.get("class_type")) if "classes" in notes else None
    has_names = notes.get("has_names", True)
    return Model(spec, header, Members(members), weights, learned, calibration, labels, has_names)


def _spec_of(recipe: Mapping[str, Any], classes: tuple[str, ...]) -> ModelSpec:
    bags = tuple(map(Bag, map(learner_of, recipe["learners"]), recipe["sizes"]))
    learned = (name for name in LEARNED if LEARNED[name].weka_class == recipe["weka_class"])
    rules = recipe.get("rules") or (next(learned), UNIFORM.name, "first" if classes else None)
    loss = loss_named(None, recipe["costs"]) if classes else NUMBERS.loss
    return ModelSpec(
        bags, Rules(*rules), loss.name, recipe["costs"], recipe["percent"], recipe["seed"]
    )


def _notes_on(model: Model) -> dict[str, Any]:
    """What the file keeps beside Weka's model, in the form of JSON."""
    calibration, labels = model.calibration, model.labels
    notes = calibration._asdict() | calibration.out_of_bag._asdict()
    notes |= {"out_of_bag": None, "has_names": model.has_names}
    notes["held_out"] = [estimate._asdict() for estimate in calibration.held_out]
    notes["threshold"] = calibration.threshold and calibration.threshold._asdict()
    if labels is not None:
        are_times = labels.dtype.kind in "mM"
        notes["classes"] = (labels.view(np.int64) if are_times else labels).tolist()
        notes["class_type"] = labels.dtype.str if are_times else None
    return {name: value for name, value in notes.items() if value is not None}
