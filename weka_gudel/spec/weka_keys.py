"""The Weka command line that gives each result, for results.arff. This needs no Java."""

from collections.abc import Mapping
from typing import NamedTuple

from weka_gudel.core.arrays import Floats
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import in_brackets
from weka_gudel.learners.learner import is_leafwise
from weka_gudel.learners.recipe import FILTERED, Command, join_options
from weka_gudel.spec.keys import ResultKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.options import Options

_BAGGING = "weka.classifiers.meta.Bagging"
_COST_SENSITIVE = "weka.classifiers.meta.CostSensitiveClassifier"
# For what no class of Weka's can do. It only tells rows apart.
_LABEL = "gudel"
_OUR_VERSION_ID = "1"


class WekaKeys(NamedTuple):
    """The Weka command line that gives a result, in the Experimenter's three columns."""

    weka_class: str
    weka_options: str
    weka_version_id: str


def wrapping_classes(options: Options) -> list[str]:
    """The classes of Weka's that the command lines put around the learners."""
    used = {
        _BAGGING: options.learners,
        FILTERED: options.is_filtered,
        _COST_SENSITIVE: options.cost_matrix,
    }
    return [name for name in used if used[name]]


def weka_keys(manifest: Manifest, dataset: str, key: ResultKey, costs: Floats | None) -> WekaKeys:
    spec, model = manifest.spec_of(key), key.model

    def around(name: str, *words: str) -> Command:
        version_id = manifest.version_ids.get(name, _OUR_VERSION_ID)
        return Command(name, (*words, *command.as_inner()), version_id)

    recipes = {part.learner: manifest.recipe(dataset, part) for part in manifest.parts_of(key)}
    commands, (recipe, *_) = {name: recipes[name].command for name in recipes}, recipes.values()
    command = recipe.command
    if recipe.bag:
        command = command_of(spec, commands, manifest.version_ids.get(_BAGGING, ""))
    if any(is_leafwise(learner.spec) for learner in spec.learners):
        command = around(_LABEL)
    if key.voting and not (model.is_bag or spec.is_default):
        command = around(_LABEL, *_voting_words(spec))
    elif key.voting and costs is not None and all(one.runs_in_weka for one in spec.learners):
        words = "-cost-matrix", in_brackets(costs.tolist()), "-M", "-S", "1"
        command = around(_COST_SENSITIVE, *words)
    if recipe.draws_groups:
        command = around(_LABEL, "-bag-groups")
    if data_filter := recipe.data_filter:
        command = around(FILTERED, "-F", str(data_filter), "-S", "1")
    return WekaKeys(command.class_name, join_options(command.options), command.version_id)


def command_of(spec: ModelSpec, commands: Mapping[str, Command], bagging_id: str = "") -> Command:
    """The command line of a model's bags, without its costs. `commands` are its learners'."""
    learners, combiner = [commands[one.spec] for one in spec.learners], spec.combiner()
    words = ["-P", str(spec.percent), "-S", str(spec.seed), "-num-slots", "1"]
    words += ["-I", str(max(spec.sizes))]
    words += ["-sizes", ",".join(map(str, spec.sizes))] * (len(set(spec.sizes)) > 1)
    if combiner.joins_bags or learners[1:]:
        for learner in learners:  # Weka leaves a space after one that has no options.
            words += ["-B", f"{learner.class_name} {join_options(learner.options)}"]
    else:
        words += learners[0].as_inner()
    is_mean = spec.loss.is_for_numbers and not (learners[1:] or combiner.learns)
    if (spec.rules is None or is_mean) and spec.learners[0].runs_in_weka:
        return Command(_BAGGING, tuple(words), bagging_id)
    if spec.beyond_weka or not combiner.learns:
        words[:0] = _voting_words(spec)
    name = _LABEL if spec.beyond_weka else str(combiner.weka_class)
    return Command(name, tuple(words), _OUR_VERSION_ID)


def _voting_words(spec: ModelSpec) -> tuple[str, ...]:
    if spec.rules is None:
        return ()
    (scheme, weighting, ties), divergence = spec.rules, spec.loss.divergence
    if weighting == "ensemble" and spec.sizes and spec.learners[0].runs_in_weka:
        weighting = UNIFORM.name  # Bagging's own weights are uniform.
    scheme = scheme or (divergence.like_scheme if divergence else "")
    return "-scheme", str(scheme), "-weighting", str(weighting), "-ties", ties or "first"
