"""What is trained on each fold, and the results that come of it."""

from dataclasses import dataclass
from itertools import product

from weka_gudel.bridge.learners import Command, join_options, resolve
from weka_gudel.bridge.training import Bag
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.experiment.options import Options
from weka_gudel.store.manifest import ModelEntry
from weka_gudel.store.records import BASELINE, ResultKey

BAGGING = "Bagging"
_GUDEL_BAGGING = "weka.classifiers.meta.GudelBagging"
_GUDEL_BAGGING_VERSION_ID = "1"


@dataclass(frozen=True)
class Model:
    """A bag of `learner`, or, with no `bag`, the learner alone."""

    entry: ModelEntry
    learner: Command
    bag: Bag | None
    results: tuple[ResultKey, ...]


def models_of(options: Options) -> list[Model]:
    """Each learner's bag and the learner alone, then the baselines that were asked for."""
    models = []
    for spec in dict.fromkeys(options.learners + options.baselines):
        learner = resolve(spec)
        if spec in options.learners:
            models.append(_bag(spec, learner, options))
        alone = ResultKey(spec, None, None, BASELINE, None, None, *_weka_keys(learner))
        models.append(Model(ModelEntry(spec, None), learner, None, (alone,)))
    return models


def _bag(spec: str, learner: Command, options: Options) -> Model:
    name, *own_options = spec.split(maxsplit=1)
    baseline_spec = " -- ".join([f"{BAGGING} -W {name}", *own_options])
    stock = resolve("weka.classifiers.meta.Bagging")
    results = []
    for size in sorted(options.members):
        bagging = (
            *("-P", str(options.bag_percent), "-S", str(options.bag_seed)),
            *("-num-slots", "1", "-I", str(size), "-W", learner.class_name),
            *(("--", *learner.options) if learner.options else ()),
        )
        for ties, weighting, scheme in product(options.ties, options.weightings, options.schemes):
            voting = "-scheme", scheme, "-weighting", weighting, "-ties", ties
            ours = Command(_GUDEL_BAGGING, voting + bagging, _GUDEL_BAGGING_VERSION_ID)
            results.append(
                ResultKey(spec, BAGGING, size, scheme, weighting, ties, *_weka_keys(ours))
            )
        wekas = _weka_keys(Command(stock.class_name, bagging, stock.version_id))
        results.append(ResultKey(baseline_spec, BAGGING, size, BASELINE, None, None, *wekas))
    measure_accuracy = any(WEIGHTINGS[name].evidence for name in options.weightings)
    bag = Bag(max(options.members), options.bag_percent, options.bag_seed, measure_accuracy)
    return Model(ModelEntry(spec, BAGGING), learner, bag, tuple(results))


def _weka_keys(command: Command) -> tuple[str, str, str]:
    return command.class_name, join_options(command.options), command.version_id
