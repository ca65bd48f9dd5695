"""From the SPECs that a user typed to what is trained, and to the origin of each fit."""

from dataclasses import replace
from typing import Protocol

from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.recipe import Command, is_sklearn, join_options
from weka_gudel.learners.weka.ensembles import describe_ensemble
from weka_gudel.learners.weka.folds import Split
from weka_gudel.learners.weka.specs import FILTER, resolve
from weka_gudel.learners.weka.training import Bag, Recipe, Trainer
from weka_gudel.spec.keys import FoldId, Use
from weka_gudel.spec.manifest import EnsembleEntry, Manifest, Origin
from weka_gudel.spec.options import Options


class Learner(Protocol):
    """Weka's learner or scikit-learn's: in a bag, an ensemble to open, or alone."""

    def train(
        self, trainer: Trainer, dataset: Dataset, split: Split, contents: Contents, first: int = 0
    ) -> Fit:
        """Of a bag, the members before the `first` are left out."""


def command_of(spec: str) -> Command:
    """A SPEC in full, or the reason why it names no learner."""
    if not is_sklearn(spec):
        return resolve(spec)
    from weka_gudel.learners.sklearn import specs

    return specs.command_of(spec)


def ensemble_of(spec: str, command: Command) -> EnsembleEntry:
    if not is_sklearn(spec):
        return describe_ensemble(spec, command)
    from weka_gudel.learners.sklearn import specs

    return specs.describe_ensemble(spec)


def learner_of(manifest: Manifest, fold: FoldId, given: tuple[str, ...], stock: bool) -> Learner:
    """`given` are the SPECs of this command, which may carry estimators. To score needs none."""
    recipe = replace(_recipe_of(manifest, fold), stock=stock)
    if not is_sklearn(name := fold.model.learner) or name not in given:
        return recipe
    from weka_gudel.learners.sklearn.specs import estimator_of
    from weka_gudel.learners.sklearn.training import EstimatorRecipe

    version = recipe.learner.version_id.rpartition("-")[0]
    return EstimatorRecipe(estimator_of(given[given.index(name)]), recipe.bag, version)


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


def _recipe_of(manifest: Manifest, fold: FoldId) -> Recipe:
    settings, bag = manifest.settings, None
    if fold.model.use is Use.BAGGED:
        seed = resampling_of(manifest, fold.dataset).bag_seed(settings["bag_seed"], fold.run)
        bag = Bag(settings["bag_percent"], seed)
    return Recipe(manifest.learners[fold.model.learner], bag, manifest.filters[fold.dataset])


def fit_origin(manifest: Manifest, fold: FoldId) -> Origin | None:
    """What makes a fold's fit. An ensemble and its baseline share one, as do two spellings.

    None for what only a folder of format 1 has seen, which kept no fits.
    """
    if fold.model.learner not in manifest.learners or fold.dataset not in manifest.filters:
        return None
    recipe = _recipe_of(manifest, fold)
    return {
        "data": manifest.datasets[fold.dataset].sha256,
        "split": resampling_of(manifest, fold.dataset).origin(fold.run, fold.fold),
        "learner": str(recipe.learner),
        "learner_version": recipe.learner.version_id,
        "bag": recipe.bag and recipe.bag._asdict(),
        "filter": recipe.data_filter and str(recipe.data_filter),
        "weka": manifest.versions["weka"],
    }
