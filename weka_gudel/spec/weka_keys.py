"""The Weka command line that gives each result, for results.arff. This needs no Java."""

from collections.abc import Iterator

from weka_gudel.core.losses import Loss
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.costs import in_brackets
from weka_gudel.learners.recipe import Command, is_sklearn, join_options
from weka_gudel.spec.keys import ModelKey, ResultKey, Voting
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.request import Request
from weka_gudel.store.records import WekaKeys

GUDEL_BAGGING = "weka.classifiers.meta.GudelBagging"
GUDEL_STACK = "weka.classifiers.meta.GudelStack"
_BAGGING = "weka.classifiers.meta.Bagging"
_FILTERED = "weka.classifiers.meta.FilteredClassifier"
_COST_SENSITIVE = "weka.classifiers.meta.CostSensitiveClassifier"
# For what no class of Weka's can do. It only tells rows apart.
_LABEL = "gudel"
_OUR_VERSION_ID = "1"
# The words of GudelBagging's options: the rules that have a twin in Java.
_IN_WEKA = {
    *("democratic", "probabilistic", "aristocratic", "quadratic", "exponential"),
    *("product", "minimum", "median", "confidence"),
    *("uniform", "accuracy", "oob", "best", "pruned"),
    *("random", "split", "probability", "first"),
}


def wrapping_classes(request: Request) -> Iterator[str]:
    """The classes of Weka's that the request's command lines put around its learners."""
    settings = request.settings
    if settings["learners"]:
        yield _BAGGING
    if settings["filters"] or settings["label_noise"]:
        yield _FILTERED
    if settings["cost_matrix"]:
        yield _COST_SENSITIVE


def weka_keys(manifest: Manifest, dataset: str, model: ModelKey, key: ResultKey) -> WekaKeys:
    learners = [manifest.learners[part.learner] for part in manifest.parts_of(model)]
    command = learners[0]
    if model.is_bag:
        command = command_of_bag(manifest, manifest.loss_on(dataset), learners, key)
    elif key.voting:
        words = *_voting_words(key.voting, manifest.loss), *command.as_inner()
        command = Command(_LABEL, words, _OUR_VERSION_ID)
    if (data_filter := manifest.filters[dataset]) is not None:
        words = "-F", str(data_filter), "-S", "1", *command.as_inner()
        command = Command(_FILTERED, words, manifest.version_ids[_FILTERED])
    return WekaKeys(command.class_name, join_options(command.options), command.version_id)


def command_of_bag(
    manifest: Manifest, loss: Loss, learners: list[Command], key: ResultKey
) -> Command:
    """Of one learner's bag, or of a pool."""
    settings, voting = manifest.settings, key.voting
    inner = learners[0].as_inner()
    if key.is_stacked or len(learners) > 1:
        # Weka leaves a space after a learner that has no options.
        specs = (f"{own.class_name} {join_options(own.options)}" for own in learners)
        inner = tuple(word for spec in specs for word in ("-B", spec))
    bagging = (
        *("-P", str(settings["bag_percent"]), "-S", str(settings["bag_seed"])),
        *("-num-slots", "1", "-I", str((key.members or 0) // len(learners)), *inner),
    )
    if any(is_sklearn(learner.class_name) for learner in learners):
        words = _voting_words(voting, loss) if voting else ()
        return Command(_LABEL, words + bagging, _OUR_VERSION_ID)
    if voting is None or loss.is_for_numbers:
        return Command(_BAGGING, bagging, manifest.version_ids[_BAGGING])
    if voting.weighting == "ensemble":  # Bagging's own weights are uniform.
        voting = voting._replace(weighting=UNIFORM.name)
    is_own = bool(manifest.functions.keys() & voting.functions)
    in_weka = _IN_WEKA.issuperset(filter(None, voting)) and not is_own and len(learners) == 1
    words = _voting_words(voting, loss) + bagging
    command = Command(GUDEL_BAGGING if in_weka else _LABEL, words, _OUR_VERSION_ID)
    if key.is_stacked:
        command = Command(GUDEL_STACK, bagging, _OUR_VERSION_ID)
    if loss.costs is None:
        return command
    costs = in_brackets(loss.costs.tolist())
    words = "-cost-matrix", costs, "-M", "-S", "1", *command.as_inner()
    return Command(_COST_SENSITIVE, words, manifest.version_ids[_COST_SENSITIVE])


def _voting_words(voting: Voting, loss: Loss) -> tuple[str, ...]:
    scheme = loss.divergence.like_scheme if loss.divergence else str(voting.scheme)
    return "-scheme", scheme, "-weighting", voting.weighting, "-ties", voting.ties or "first"
