"""The Weka command line that gives each result, for results.arff. This needs no Java."""

from typing import NamedTuple

from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import Loss
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import in_brackets
from weka_gudel.learners.recipe import Command, join_options
from weka_gudel.spec.keys import ResultKey, Voting
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options

_BAGGING = "weka.classifiers.meta.Bagging"
_FILTERED = "weka.classifiers.meta.FilteredClassifier"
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
        _FILTERED: options.is_filtered,
        _COST_SENSITIVE: options.cost_matrix,
    }
    return [name for name in used if used[name]]


def weka_keys(manifest: Manifest, dataset: str, key: ResultKey, costs: Floats | None) -> WekaKeys:
    if key.model.is_bag:
        command = command_of_bag(manifest, key, costs)
    else:
        command = manifest.commands[key.model.learner]
    if key.model.is_default_pool:
        command = _with_costs(command, costs, manifest)
    elif key.voting and not key.model.is_bag:
        words = *_voting_words(key.voting, manifest.loss), *command.as_inner()
        command = Command(_LABEL, words, _OUR_VERSION_ID)
    if manifest.draws_groups(dataset, key.model):
        command = Command(_LABEL, ("-bag-groups", *command.as_inner()), _OUR_VERSION_ID)
    if (
        data_filter := manifest.filters[manifest.filter_key(dataset, key.model.setting)]
    ) is not None:
        words = "-F", str(data_filter), "-S", "1", *command.as_inner()
        command = Command(_FILTERED, words, manifest.version_ids[_FILTERED])
    return WekaKeys(command.class_name, join_options(command.options), command.version_id)


def command_of_bag(manifest: Manifest, key: ResultKey, costs: Floats | None = None) -> Command:
    """Of one learner's bag, or of a pool."""
    options, voting, loss = manifest.options, key.voting, manifest.loss
    learners = [manifest.commands[spec] for spec in key.model.learners]
    combiner, inner = manifest.span.combiner(voting), learners[0].as_inner()
    if combiner.pools or len(learners) > 1:
        # Weka leaves a space after a learner that has no options.
        specs = (f"{learner.class_name} {join_options(learner.options)}" for learner in learners)
        inner = tuple(word for spec in specs for word in ("-B", spec))
    bagging = (
        *("-P", str(options.bag_percent), "-S", str(options.bag_seed)),
        *("-num-slots", "1", "-I", str((key.members or 0) // len(learners)), *inner),
    )
    if not all(manifest.learner(part).runs_in_weka for part in key.model.parts):
        words = _voting_words(voting, loss) if voting else ()
        return Command(_LABEL, words + bagging, _OUR_VERSION_ID)
    if voting is None or (loss.is_for_numbers and len(learners) == 1 and not combiner.learns):
        return Command(_BAGGING, bagging, manifest.version_ids[_BAGGING])
    if voting.weighting == "ensemble":  # Bagging's own weights are uniform.
        voting = voting._replace(weighting=UNIFORM.name)
    in_weka = not combiner.beyond_weka and (combiner.pools or len(learners) == 1)
    words = bagging if in_weka and combiner.learns else _voting_words(voting, loss) + bagging
    command = Command(str(combiner.weka_class) if in_weka else _LABEL, words, _OUR_VERSION_ID)
    return _with_costs(command, costs, manifest)


def _with_costs(command: Command, costs: Floats | None, manifest: Manifest) -> Command:
    if costs is None:
        return command
    words = "-cost-matrix", in_brackets(costs.tolist()), "-M", "-S", "1", *command.as_inner()
    return Command(_COST_SENSITIVE, words, manifest.version_ids[_COST_SENSITIVE])


def _voting_words(voting: Voting, loss: Loss) -> tuple[str, ...]:
    scheme = voting.scheme or (loss.divergence.like_scheme if loss.divergence else "")
    return "-scheme", scheme, "-weighting", voting.weighting, "-ties", voting.ties or "first"
