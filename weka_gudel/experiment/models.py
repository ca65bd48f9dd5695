"""What is trained on each fold, and the results that come of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

from weka_gudel.bridge.learners import FILTER, Command, command_of, join_options, resolve, template
from weka_gudel.bridge.saved import check_open, draws_bootstraps
from weka_gudel.bridge.training import Bag, Recipe
from weka_gudel.core.losses import DIVERGENCES
from weka_gudel.core.weights import ACCURACIES, WEIGHTINGS
from weka_gudel.data.costs import in_brackets
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, quoted
from weka_gudel.experiment.options import Options
from weka_gudel.store.manifest import ModelEntry
from weka_gudel.store.records import BASELINE, ResultKey

BAGGING = "Bagging"
GUDEL_BAGGING = "weka.classifiers.meta.GudelBagging"
_VERSION_ID = "1"
_J48 = "weka.classifiers.trees.J48"
_AS_SCHEME = {"mean": "probabilistic", "geometric mean": "product"}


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
    """Each bag or ensemble with its learner alone, then the baselines that were asked for."""
    models = []
    for spec in dict.fromkeys(options.learners + options.ensembles + options.baselines):
        alone = Recipe(resolve(spec), None, data_filter, options.stock)
        if spec in options.learners + options.ensembles:
            models.append(
                (_bag if options.learners else _ensemble)(
                    spec, _voting(spec, alone, options), options
                )
            )
        keys = _weka_keys(alone.learner, data_filter)
        result = ResultKey(spec, None, None, BASELINE, None, None, *keys)
        models.append(Model(ModelEntry(spec, None), alone, (result,)))
    return models


def _voting(spec: str, recipe: Recipe, options: Options) -> Recipe:
    """Add what the schemes and weightings need to know of the members."""
    by_accuracy = [name for name in options.weightings if WEIGHTINGS[name].evidence in ACCURACIES]
    if by_accuracy and (options.is_regression or (options.ensembles and recipe.data_filter)):
        raise InputError(
            f"The weighting {by_accuracy[0]!r} goes neither with a numeric target nor with a "
            "filtered --ensemble."
        )
    leaf_counts = "confidence" in options.schemes and options.loss_function not in DIVERGENCES
    if leaf_counts and recipe.learner.class_name != _J48:
        raise InputError(
            f"The scheme 'confidence' needs bagged J48's leaf counts, which {quoted(spec)} lacks. "
            "Give -W J48."
        )
    return replace(recipe, measure_accuracy=bool(by_accuracy), leaf_counts=leaf_counts)


def _ways(options: Options) -> Iterator[tuple[tuple[str, str, str | None], tuple[str, ...]]]:
    """Each scheme, weighting and tie rule, with the options of GudelBagging that do the same."""
    divergence = DIVERGENCES.get(options.loss_function)
    schemes = (divergence.combiner,) if divergence else options.schemes
    rules = (None,) if divergence else options.ties
    for ties, weighting, scheme in product(rules, options.weightings, schemes):
        words = "-scheme", _AS_SCHEME.get(scheme, scheme), "-weighting", weighting
        yield (scheme, weighting, ties), (*words, "-ties", ties or "first")


def _bag(spec: str, recipe: Recipe, options: Options) -> Model:
    name, *own_options = spec.split(maxsplit=1)
    baseline_spec = " -- ".join([f"{BAGGING} -W {name}", *own_options])
    results = []
    for size in sorted(options.members):
        bagging = (
            *("-P", str(options.bag_percent), "-S", str(options.bag_seed)),
            *("-num-slots", "1", "-I", str(size), *recipe.learner.as_inner()),
        )
        stock = command_of("weka.classifiers.meta.Bagging", bagging)
        for way, voting in _ways(options):
            # Bagging's own weights are uniform.
            words = tuple("uniform" if word == "ensemble" else word for word in voting) + bagging
            ours = stock if options.is_regression else Command(GUDEL_BAGGING, words, _VERSION_ID)
            keys = _weka_keys(_minding_costs(ours, options), recipe.data_filter)
            results.append(ResultKey(spec, BAGGING, size, *way, *keys))
        keys = _weka_keys(stock, recipe.data_filter)
        results.append(ResultKey(baseline_spec, BAGGING, size, BASELINE, None, None, *keys))
    bag = Bag(max(options.members), options.bag_percent, options.bag_seed)
    return Model(ModelEntry(spec, BAGGING), replace(recipe, bag=bag), tuple(results))


def _ensemble(spec: str, recipe: Recipe, options: Options) -> Model:
    check_open(template(recipe.learner), f"--ensemble names {quoted(spec)}")
    if "oob" in options.weightings and not draws_bootstraps(template(recipe.learner)):
        raise InputError(
            f"The weighting 'oob' needs bootstraps, which {quoted(spec)} does not draw."
        )
    results = []
    for way, voting in _ways(options):
        # No class of Weka's votes over another ensemble's members, so this only tells rows apart.
        label = Command("gudel", voting + recipe.learner.as_inner(), _VERSION_ID)
        results.append(ResultKey(spec, spec, None, *way, *_weka_keys(label, recipe.data_filter)))
    return Model(ModelEntry(spec, spec), replace(recipe, is_ensemble=True), tuple(results))


def _minding_costs(command: Command, options: Options) -> Command:
    if options.cost_matrix is None:
        return command
    words = "-cost-matrix", in_brackets(options.cost_matrix), "-M", "-S", "1", *command.as_inner()
    return command_of("weka.classifiers.meta.CostSensitiveClassifier", words)


def _weka_keys(command: Command, data_filter: Command | None) -> tuple[str, str, str]:
    if data_filter is not None:
        words = "-F", str(data_filter), "-S", "1", *command.as_inner()
        command = command_of("weka.classifiers.meta.FilteredClassifier", words)
    return command.class_name, join_options(command.options), command.version_id
