"""From the SPECs that a user typed to what is trained, and to the origin of each fit."""

from weka_gudel.bridge.learners import FILTER, resolve
from weka_gudel.bridge.training import Bag, Recipe
from weka_gudel.data.dataset import Dataset
from weka_gudel.experiment.options import Options
from weka_gudel.experiment.resampling import resampling_of
from weka_gudel.store.commands import Command, join_options
from weka_gudel.store.keys import FoldId, Use
from weka_gudel.store.manifest import Manifest, Origin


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


def recipe_of(manifest: Manifest, fold: FoldId) -> Recipe:
    settings, bag = manifest.settings, None
    if fold.model.use is Use.BAGGED:
        seed = resampling_of(settings).bag_seed(settings["bag_seed"], fold.run)
        bag = Bag(settings["bag_percent"], seed)
    return Recipe(manifest.learners[fold.model.learner], bag, manifest.filters[fold.dataset])


def fit_origin(manifest: Manifest, fold: FoldId) -> Origin | None:
    """What makes a fold's fit. An ensemble and its baseline share one, as do two spellings.

    None for what only a folder of format 1 has seen, which kept no fits.
    """
    if fold.model.learner not in manifest.learners or fold.dataset not in manifest.filters:
        return None
    recipe = recipe_of(manifest, fold)
    return {
        "data": manifest.datasets[fold.dataset].sha256,
        "split": resampling_of(manifest.settings).origin(fold.run, fold.fold),
        "learner": str(recipe.learner),
        "learner_version": recipe.learner.version_id,
        "bag": recipe.bag and recipe.bag._asdict(),
        "filter": recipe.data_filter and str(recipe.data_filter),
        "weka": manifest.versions["weka"],
    }
