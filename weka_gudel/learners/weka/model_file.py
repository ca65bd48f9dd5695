"""A model as Weka saves one: the classifier, then its data's header, then our own notes."""

import gzip
import json
import zlib
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.stack import STACKED, Stack
from weka_gudel.data.costs import in_brackets
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.tables import java_array, plain_table, to_instances

_META = "weka.classifiers.meta."
_JAVAS_MARK, _GZIPS_MARK = b"\xac\xed", b"\x1f\x8b"
# What our notes begin with. JSON follows.
_NOTES = "weka-gudel "


class Parts(NamedTuple):
    """What a model is made of. `header` has no rows, and names its class."""

    header: Table
    members: SavedMembers
    weights: Floats
    stack: Stack | None


class Stored(NamedTuple):
    """`options` are those of a run that trains the model.

    They are None for a model whose rule is not ours to apply. Its one member is then the whole.
    """

    parts: Parts
    options: dict[str, object] | None
    notes: dict[str, Any]


def model_bytes(
    command: Command, parts: Parts, costs: Floats | None, notes: dict[str, Any]
) -> bytes:
    """The model that `command` would train, made from parts that are trained already."""
    with translated():
        # Not by Weka's search, which misses our classes in a JVM that another program started.
        inner = java(command.class_name)()
        inner.setOptions(list(command.options))
        members = parts.members.as_trained()
        if parts.stack is None:
            inner.adopt(members, java_array(parts.weights))
        else:
            learned = parts.stack.trust, parts.stack.corrections.ravel()
            inner.adopt(members, java("gudel.stack.Coefficients")(*map(java_array, learned)))
        model = inner if costs is None else _with_costs(inner, costs)
        notation = {"missing": parts.header.missing, "decimal": parts.header.decimal}
        stored = [model, _header_of(parts.header), _NOTES + json.dumps(notes | notation)]
        return bytes(java("gudel.bridge.ModelFile").write(stored))


def read_model(content: bytes, source: str) -> Stored:
    model, header, *later = stored_in(content, source)
    with translated(InputError, f"{source} cannot be read as a Weka model: "):
        while isinstance(model, java("weka.classifiers.misc.InputMappedClassifier")):
            model, header = model.getClassifier(), model.getModelHeader(header)
        table = plain_table(header.stringFreeStructure(), source)
        ours = [own for own in later if isinstance(own, str) and own.startswith(_NOTES)]
        notes = json.loads(ours[0].removeprefix(_NOTES)) if ours else {}
        table = replace(
            table, missing=tuple(notes.get("missing", ())), decimal=notes.get("decimal")
        )
        inner, costs = _without_costs(model)
        if (options := _options_of(inner)) is None:
            return Stored(Parts(table, SavedMembers.of([model]), np.ones(1), None), None, {})
        members = inner.members()
        if _is(inner, "GudelStack"):
            trust, flat = (
                np.array(inner.coefficients().trust()),
                np.array(inner.coefficients().corrections()),
            )
            stack = Stack(trust, flat.reshape(len(trust), header.numClasses(), -1))
            weights = np.full(len(members), 1 / len(members))
        else:
            stack, weights = None, np.array(inner.weights())
        parts = Parts(table, SavedMembers.of(members), weights, stack)
        return Stored(parts, options | {"cost_matrix": costs}, notes)


def stored_in(content: bytes, source: str) -> list[Any]:
    """A model file's classifier, its data's header, and whatever follows."""
    refusal = f"{source} cannot be read as a Weka model: "
    try:
        content = gzip.decompress(content) if content.startswith(_GZIPS_MARK) else content
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{refusal}{error}.") from None
    if not content.startswith(_JAVAS_MARK):
        raise InputError(f"{refusal}it is not a model file, such as gudel fit or Weka saves.")
    with translated(InputError, refusal):
        stored: list[Any] = list(java("gudel.bridge.ModelFile").read(content))
    model, header = (stored + [None] * 2)[:2]
    is_model = isinstance(model, java("weka.classifiers.Classifier"))
    if not (is_model and isinstance(header, java("weka.core.Instances"))):
        raise InputError(f"{source} does not hold a classifier and its data's header.")
    return stored


def _header_of(table: Table) -> Any:
    """Dates are numbers to us, but Weka takes a test file only if its header is the same."""
    header = to_instances(table, table.names.index(str(table.class_name))).stringFreeStructure()
    for name, pattern in table.dates:
        if name in table.names and header.attribute(name).isNumeric():
            date = java("weka.core.Attribute")(name, pattern)
            header.replaceAttributeAt(date, table.names.index(name))
    return header


def _with_costs(inner: Any, costs: Floats) -> Any:
    model = java(_META + "CostSensitiveClassifier")()
    model.setOptions(["-cost-matrix", in_brackets(costs.tolist()), "-M"])
    model.setClassifier(inner)
    return model


def _without_costs(model: Any) -> tuple[Any, list[list[float]] | None]:
    if not (_is(model, "CostSensitiveClassifier") and model.getMinimizeExpectedCost()):
        return model, None
    matrix = model.getCostMatrix()
    places = range(int(matrix.size()))
    cells = [[matrix.getCell(true, chosen) for chosen in places] for true in places]
    if not all(isinstance(cell, float) for row in cells for cell in row):  # Or it is a formula.
        return model, None
    return model.getClassifier(), [list(map(float, row)) for row in cells]


def _options_of(model: Any) -> dict[str, object] | None:
    if _is(model, "GudelStack"):
        learners, voting = list(model.getClassifiers()), (STACKED, "uniform", "first")
    elif _is(model, "GudelBagging"):
        tags = model.getScheme(), model.getWeighting(), model.getTies()
        scheme, weighting, ties = (str(tag.getSelectedTag().getReadable()) for tag in tags)
        if ties not in ("first", "probability"):  # Weka draws from the row's values.
            return None
        learners, voting = [model.getClassifier()], (scheme, weighting, ties)
    else:
        return None
    return {
        "learners": [_spec_of(learner) for learner in learners],
        "members": [int(model.getNumIterations())],
        "bag_percent": int(model.getBagSizePercent()),
        "bag_seed": int(model.getSeed()),
        **{n: [own] for n, own in zip(("schemes", "weightings", "ties"), voting, strict=True)},
    }


def _spec_of(learner: Any) -> str:
    """Without its options, if they are the defaults."""
    spelled = java("weka.core.Utils").toCommandLine
    name = str(learner.getClass().getName())
    plain = java("weka.core.WekaPackageClassLoaderManager").objectForName(name)
    return name if spelled(learner) == spelled(plain) else str(spelled(learner))


def _is(model: Any, name: str) -> bool:
    return isinstance(model, java(_META + name))
