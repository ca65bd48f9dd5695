"""What makes a fold's fit. Fits are kept, and found again, by that."""

from dataclasses import replace

from weka_gudel.benchmark.resampling import resampling_of
from weka_gudel.learners.recipe import Recipe
from weka_gudel.spec.keys import FoldId
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.revisions import training
from weka_gudel.store.manifest_file import Origin


def recipe_of(manifest: Manifest, fold: FoldId, stock: bool = False) -> Recipe:
    recipe = replace(manifest.recipe(fold.dataset, fold.model), stock=stock)
    if recipe.bag is None:
        return recipe
    seed = resampling_of(manifest, fold.dataset).bag_seed(recipe.bag.seed, fold.run)
    return replace(recipe, bag=recipe.bag._replace(seed=seed))


def fit_origin(manifest: Manifest, fold: FoldId) -> Origin:
    """An ensemble and its baseline share one, as do two spellings of a learner."""
    has_filter = manifest.filter_key(fold.dataset, fold.model.setting) in manifest.filters
    if fold.model.learner not in manifest.commands or not has_filter:
        return {"fold": fold}  # Only a folder of format 1 has seen it, which kept no fits.
    recipe = recipe_of(manifest, fold)
    revisions = [*filter(None, map(manifest.revisions.get, training(fold.model)))]
    later = {"draws_groups": recipe.draws_groups, "draws_evenly": recipe.draws_evenly}
    later |= {"drops_lone_labels": recipe.is_thinned, "in_time": manifest.is_ordered(fold)}
    return {
        "data": manifest.datasets[fold.dataset].sha256,
        "split": resampling_of(manifest, fold.dataset).origin(fold.run, fold.fold),
        "learner": str(recipe.command),
        "learner_version": recipe.command.version_id,
        "bag": recipe.bag and recipe.bag._asdict(),
        "filter": recipe.data_filter and str(recipe.data_filter),
        "weka": manifest.versions["weka"],
    } | {name: value for name, value in {**later, "revisions": revisions}.items() if value}
