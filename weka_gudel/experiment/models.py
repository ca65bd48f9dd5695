"""What is trained on each fold, and the results that come of it."""

from dataclasses import dataclass
from itertools import product

from weka_gudel.bridge.learners import FILTER, Command, command_of, join_options, resolve
from weka_gudel.bridge.training import Bag, Recipe
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.data.dataset import Dataset
from weka_gudel.experiment.options import Options
from weka_gudel.store.manifest import ModelEntry
from weka_gudel.store.records import BASELINE, ResultKey

BAGGING = "Bagging"
GUDEL_BAGGING = "weka.classifiers.meta.GudelBagging"
_GUDEL_BAGGING_VERSION_ID = "1"


@dataclass(frozen=True)
class Model:
    entry: ModelEntry
    recipe: Recipe
    results: tuple[ResultKey, ...]


def filter_for(options: Options, dataset: Dataset) -> Command | None:
    """Label noise and the user's filters as one, so that a row's command line holds them all."""
    specs = list(options.filters)
    if options.label_noise:
        is_last = dataset.class_index == len(dataset.table.columns) - 1
        column = "last" if is_last else dataset.class_index + 1
        specs.insert(0, f"unsupervised.attribute.AddNoise -C {column} -P {options.label_noise}")
    filters = [resolve(spec, FILTER) for spec in specs]
    if len(filters) < 2:
        return next(iter(filters), None)
    chain = (word for command in filters for word in ("-F", str(command)))
    return resolve(join_options(("weka.filters.MultiFilter", *chain)), FILTER)


def models_of(options: Options, data_filter: Command | None) -> list[Model]:
    """Each learner's bag and the learner alone, then the baselines that were asked for."""
    models = []
    for spec in dict.fromkeys(options.learners + options.baselines):
        learner = resolve(spec)
        if spec in options.learners:
            models.append(_bag(spec, learner, data_filter, options))
        alone = ResultKey(spec, None, None, BASELINE, None, None, *_weka_keys(learner, data_filter))
        models.append(
            Model(
                ModelEntry(spec, None), Recipe(learner, None, data_filter, options.stock), (alone,)
            )
        )
    return models


def _bag(spec: str, learner: Command, data_filter: Command | None, options: Options) -> Model:
    name, *own_options = spec.split(maxsplit=1)
    baseline_spec = " -- ".join([f"{BAGGING} -W {name}", *own_options])
    results = []
    for size in sorted(options.members):
        bagging = (
            *("-P", str(options.bag_percent), "-S", str(options.bag_seed)),
            *("-num-slots", "1", "-I", str(size), *learner.as_inner()),
        )
        for ties, weighting, scheme in product(options.ties, options.weightings, options.schemes):
            voting = "-scheme", scheme, "-weighting", weighting, "-ties", ties
            ours = Command(GUDEL_BAGGING, voting + bagging, _GUDEL_BAGGING_VERSION_ID)
            keys = _weka_keys(ours, data_filter)
            results.append(ResultKey(spec, BAGGING, size, scheme, weighting, ties, *keys))
        keys = _weka_keys(command_of("weka.classifiers.meta.Bagging", bagging), data_filter)
        results.append(ResultKey(baseline_spec, BAGGING, size, BASELINE, None, None, *keys))
    measure_accuracy = any(WEIGHTINGS[name].evidence for name in options.weightings)
    bag = Bag(max(options.members), options.bag_percent, options.bag_seed, measure_accuracy)
    return Model(
        ModelEntry(spec, BAGGING), Recipe(learner, bag, data_filter, options.stock), tuple(results)
    )


def _weka_keys(command: Command, data_filter: Command | None) -> tuple[str, str, str]:
    if data_filter is not None:
        words = "-F", str(data_filter), "-S", "1", *command.as_inner()
        command = command_of("weka.classifiers.meta.FilteredClassifier", words)
    return command.class_name, join_options(command.options), command.version_id
