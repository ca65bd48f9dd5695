"""A model as Weka saves one: the classifier, then its data's header, then our own notes."""

import gzip
import json
import re
import zlib
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.fit import Contents, Fit, HeldOut
from weka_gudel.core.arrays import Floats
from weka_gudel.core.stack import Stack
from weka_gudel.core.ties import SAVED_TIES
from weka_gudel.data.costs import Matrix, in_brackets
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Table
from weka_gudel.errors import InputError, quoted
from weka_gudel.files import write_bytes
from weka_gudel.learners.recipe import Command
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.learner import check_reachable, scheme_of
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.specs import new, set_options
from weka_gudel.learners.weka.tables import java_array, plain_table, to_instances
from weka_gudel.learners.weka.training import Member, fit_of

_META = "weka.classifiers.meta."
_JAVAS_MARK, _GZIPS_MARK = b"\xac\xed", b"\x1f\x8b"
# What our notes begin with. JSON follows.
_NOTES = "weka-gudel "
# The last of a file is a serialised string, so that it can be checked before Java reads any.
_FORMAT = 4
_ENDING = b"t\x00\x20gudel-format %03d, crc32 %08x"
_AN_ENDING = re.compile(rb"t\x00\x20gudel-format (\d{3}), crc32 ([0-9a-f]{8})")
_ENDING_BYTES = len(_ENDING % (0, 0))
# What new data is read by, and Weka's header cannot hold.
_OF_READING = (
    "missing",
    "decimal",
    "dates",
    "names_as_read",
    "empty",
    "forms",
    "fractions",
    "unused",
)


class Stored(NamedTuple):
    """What a model file holds.

    Attributes
    ----------
    header : has no rows, and names its class
    weights, learned : the members' weights, and what else the combiner learned
    notes : what Weka's model cannot hold, such as the calibration
    recipe : how our package's model was trained. It is empty for any other, which is one member
    """

    header: Table
    members: SavedMembers
    weights: Floats
    learned: Stack | None = None
    notes: Mapping[str, Any] = {}
    recipe: Mapping[str, Any] = {}


def write_model(path: Path, command: Command | None, stored: Stored, costs: Floats | None) -> None:
    """The model that `command` would train, from parts that are trained; or else the one member."""
    with translated():
        inner = stored.members.as_trained()[0] if command is None else _adopting(command, stored)
        model, header = inner if costs is None else _with_costs(inner, costs), stored.header
        notes = json.dumps(
            {**stored.notes, **{name: getattr(header, name) for name in _OF_READING}}
        )
        content = bytes(
            java("gudel.bridge.ModelFile").write([model, _header_of(header), _NOTES + notes])
        )
    content += _ENDING % (_FORMAT, zlib.crc32(content))
    write_bytes(path, gzip.compress(content, 1, mtime=0) if path.suffix == ".gz" else content)


def _adopting(command: Command, stored: Stored) -> Any:
    set_options(model := new(command.class_name), java("java.lang.String")[:](command.options))
    learned = java_array(stored.weights)
    if stored.learned is not None:
        arrays = stored.learned.trust, stored.learned.corrections.ravel()
        learned = java("gudel.stack.Coefficients")(*map(java_array, arrays))
    model.adopt(stored.members.as_trained(), learned)
    return model


def read_model(path: Path, is_trusted: bool) -> Stored:
    model, header, notes = stored_in(path, is_trusted)
    with translated(InputError, f"{path} cannot be read as a Weka model: "):
        while isinstance(model, java("weka.classifiers.misc.InputMappedClassifier")):
            model, header = model.getClassifier(), model.getModelHeader(header)
        remembered = {name: _as_tuples(notes[name]) for name in _OF_READING if name in notes}
        table = replace(plain_table(header.stringFreeStructure(), str(path)), **remembered)
        inner, costs = _without_costs(model)
        if _is(inner, "GudelStack"):
            trust, flat = map(
                np.array, (inner.coefficients().trust(), inner.coefficients().corrections())
            )
            learners, sizes, rules = inner.learners(), tuple(map(int, inner.bagSizes())), None
            corrections = flat.reshape(len(trust), header.numClasses(), len(table.classes))
            learned, weights = Stack(trust, corrections, sizes), np.ones(sum(sizes))
        elif _is(inner, "GudelBagging") and (rules := _rules_of(inner))[2] in SAVED_TIES:
            learned, weights, learners = None, np.array(inner.weights()), [inner.getClassifier()]
            sizes = (int(inner.getNumIterations()),)
        else:  # Weka draws any other ties from the row's values, so it must decide itself.
            return Stored(table, SavedMembers.of([Member(model)]), np.ones(1), notes=notes)
        recipe = {
            "weka_class": str(inner.getClass().getName()),
            "learners": [*map(_spec_of, learners)],
            "percent": int(inner.getBagSizePercent()),
            "seed": int(inner.getSeed()),
        }
        recipe |= {"sizes": sizes, "rules": rules, "costs": costs}
        members = SavedMembers.of(map(Member, inner.members()))
        return Stored(table, members, weights, learned, notes, recipe)


def _as_tuples(value: Any) -> Any:
    return tuple(map(_as_tuples, value)) if isinstance(value, list) else value


def is_model(path: Path) -> bool:
    """Whether `write_model` wrote it, in any release."""
    content = _content_of(path)
    return content.startswith(_JAVAS_MARK) and f"{_NOTES}{{".encode() in content


def _content_of(path: Path) -> bytes:
    content = path.read_bytes()
    return gzip.decompress(content) if content.startswith(_GZIPS_MARK) else content


def stored_in(path: Path, trust: bool) -> tuple[Any, Any, dict[str, Any]]:
    """A model file's classifier, its data's header, and our notes."""
    refusal = f"{path} cannot be read as a Weka model: "
    try:
        content = _content_of(path)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{refusal}{getattr(error, 'strerror', None) or error}.") from None
    if not content.startswith(_JAVAS_MARK):
        raise InputError(f"{refusal}it is not a model file, such as gudel fit or Weka saves.")
    if ending := _AN_ENDING.fullmatch(content[-_ENDING_BYTES:]):
        if int(ending[1]) > _FORMAT:
            raise InputError(f"{refusal}a later weka-gudel wrote it. Upgrade weka-gudel.")
        if int(ending[2], 16) != zlib.crc32(memoryview(content)[:-_ENDING_BYTES]):
            raise InputError(f"{refusal}it is damaged. Copy it again, or fit it again.")
    with translated(InputError, refusal):
        try:
            stored = list(java("gudel.bridge.ModelFile").read(content, trust))
        except java("gudel.UnknownClassException") as unknown:
            raise InputError(
                f"{path} holds {quoted(unknown.classname)}, which no model should need. Loading "
                "it could run any code. If you trust the file, load it with "
                f"{Option('trust', True)}."
            ) from None
    model, header, text = (stored + [None] * 3)[:3]
    is_classifier = isinstance(model, java("weka.classifiers.Classifier"))
    if not (is_classifier and isinstance(header, java("weka.core.Instances"))):
        raise InputError(f"{path} does not hold a classifier and its data's header.")
    if header.classIndex() < 0:
        raise InputError(f"The header in {path} names no class.")
    has_notes = isinstance(text, str) and text.startswith(_NOTES)
    notes = json.loads(text.removeprefix(_NOTES)) if has_notes else {}
    if "names_as_read" in notes and not ending:  # The first model files had neither.
        raise InputError(f"{refusal}it is cut short. Copy it again, or fit it again.")
    return model, header, notes


class SavedEnsemble:
    """An ensemble that Weka saved. `scheme` is the one of ours that its own rule equals, if any."""

    def __init__(self, path: Path, trust: bool) -> None:
        source, (model, header, _) = str(path), stored_in(path, trust)
        with translated(InputError, f"{source} cannot be read as a Weka model: "):
            self._model = java("gudel.bridge.SavedModel")(model, header)
            inner = self._model.inner
            check_reachable(inner, f"{source} holds {quoted(inner.getClass().getSimpleName())}")
            self.header: Table = plain_table(self._model.header, source)
            self.scheme = scheme_of(inner)

    def tested_on(self, dataset: Dataset, leaf_counts: bool) -> Fit:
        with translated(), closing(java("gudel.Workers")(1)) as workers:
            test = to_instances(dataset.test_table, dataset.class_index)
            held_out = HeldOut.of(dataset, np.arange(len(dataset.test_table)))
            committee = self._model.committee(workers, test)
            return fit_of(committee, held_out, Contents(1, leaf_counts=leaf_counts))


def _header_of(table: Table) -> Any:
    """Dates are numbers to us, but Weka takes a test file only if its header is the same."""
    header = to_instances(table, table.class_index).stringFreeStructure()
    for name, pattern in table.dates:
        if name in table.names and header.attribute(name).isNumeric():
            date = java("weka.core.Attribute")(name, pattern or "yyyy-MM-dd'T'HH:mm:ss")
            header.replaceAttributeAt(date, table.names.index(name))
    return header


def _with_costs(inner: Any, costs: Floats) -> Any:
    model = java(_META + "CostSensitiveClassifier")()
    model.setOptions(["-cost-matrix", in_brackets(costs.tolist()), "-M"])
    model.setClassifier(inner)
    return model


def _without_costs(model: Any) -> tuple[Any, Matrix | None]:
    if not (_is(model, "CostSensitiveClassifier") and model.getMinimizeExpectedCost()):
        return model, None
    matrix = model.getCostMatrix()
    places = range(int(matrix.size()))
    cells = [[matrix.getCell(true, chosen) for chosen in places] for true in places]
    if not all(isinstance(cell, float) for row in cells for cell in row):  # Or it is a formula.
        return model, None
    return model.getClassifier(), tuple(tuple(map(float, row)) for row in cells)


def _rules_of(bagging: Any) -> list[str]:
    tags = bagging.getScheme(), bagging.getWeighting(), bagging.getTies()
    return [str(tag.getSelectedTag().getReadable()) for tag in tags]


def _spec_of(learner: Any) -> str:
    """A learner's SPEC, without its options if they are the defaults."""
    spelled = java("weka.core.Utils").toCommandLine
    name = str(learner.getClass().getName())
    return name if spelled(learner) == spelled(new(name)) else str(spelled(learner))


def _is(model: Any, name: str) -> bool:
    return isinstance(model, java(_META + name))
