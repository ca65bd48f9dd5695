"""Train a model on all of the data, and estimate its loss from the out-of-bag rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weka_gudel.benchmark.plan import manifest_for
from weka_gudel.combiners.base import Ensemble
from weka_gudel.combiners.fit import Fit, HeldOut, Members
from weka_gudel.core.arrays import Ints, normalised, ratio
from weka_gudel.core.predictions import UNLABELLED, is_labelled
from weka_gudel.core.stack import STACKED, usable_rows
from weka_gudel.core.terms import parts_won
from weka_gudel.core.training import Training
from weka_gudel.core.weights import UNIFORM, member_weights
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.learners.weka.capabilities import check_capable
from weka_gudel.learners.weka.folds import bootstraps
from weka_gudel.learners.weka.keeping import train_members
from weka_gudel.learners.weka.model_file import Parts
from weka_gudel.learners.weka.training import Bag, Recipe
from weka_gudel.model.model import Model
from weka_gudel.spec.checks import check_labelled, check_training_rows
from weka_gudel.spec.combining import needs_of, weighting_of
from weka_gudel.spec.dry_run import rehearse
from weka_gudel.spec.entries import entry_of
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request


class Fitted(NamedTuple):
    """`trained` has what the members did on the data, and `kept` those that the model holds."""

    model: Model
    dataset: Dataset
    trained: Members
    kept: Ints


class Estimate(NamedTuple):
    """`cost` is None without a cost matrix. With no `rows`, the means are NaN."""

    rows: int
    error: float
    cost: float | None


def fit_model(dataset: Dataset, options: Options, jobs: int) -> Fitted:
    request = Request((dataset.name,), options.settings())
    recipes, (voting,) = _checked_recipes(dataset, options, request), request.votings()
    size = options.members[0]
    members, fit = train_members(dataset, recipes, needs_of(voting, size), jobs)
    ensemble = Ensemble(fit, len(recipes) * size, seed=1)
    weighting = weighting_of(voting.weighting, options.own_functions())
    weights = member_weights(weighting, ensemble.members.training)
    kept = np.arange(len(weights))[weighting.kept(weights)]
    table = dataset.table
    header = replace(
        table,
        values=np.empty((0, len(table.columns))),
        weights=np.empty(0),
        lines=None,
        missing=options.missing,
        class_name=table.names[dataset.class_index],
    )
    stack = ensemble.stack if voting.scheme == STACKED else None
    parts = Parts(header, members.saved(kept), normalised(weights[kept]), stack)
    return Fitted(Model(parts, options, jobs), dataset, ensemble.members, kept)


def estimate_of(fitted: Fitted) -> Estimate:
    """Each labelled row is judged by the members whose bootstraps left it out."""
    model, options = fitted.model, fitted.model.options
    assert options is not None
    fits = _stacks_rows(fitted) if model.parts.stack else _left_out_answers(fitted, options)
    costs = Request((), options.settings()).loss_for(model.classes).costs
    rows, (weight, errors, cost) = 0, np.zeros(3)
    for fit in fits:
        labels, won = fit.test.labels, parts_won(model.vote_on(fit).winners)
        weights = fit.test.weights * is_labelled(labels)
        rows, weight = rows + int(is_labelled(labels).sum()), weight + weights.sum()
        errors += weights @ (1 - won[np.arange(len(labels)), labels])
        cost += 0 if costs is None else weights @ (won * costs[labels]).sum(axis=1)
    error, mean_cost = ratio([errors, cost], weight).tolist()
    return Estimate(rows, error, None if costs is None else mean_cost)


def _stacks_rows(fitted: Fitted) -> Iterator[Fit]:
    """Each bag's mean stands in for its members."""
    assert fitted.trained.out_of_bag is not None
    means, labels, weights = usable_rows(fitted.trained.out_of_bag, len(fitted.trained))
    test = HeldOut(np.arange(len(labels)), labels, weights, fitted.model.classes)
    yield Fit(test, Members(means, None, Training.unmeasured(np.ones(len(means)))))


def _left_out_answers(fitted: Fitted, options: Options) -> Iterator[Fit]:
    """A member abstains on the rows that it drew, and a row on which none counts has no label."""
    table, seeds = fitted.dataset.table, (options.bag_seed + fitted.kept).tolist()
    draws = bootstraps(table.weights, options.bag_percent, seeds)
    left_out = np.array([np.bincount(drawn, minlength=len(table)) == 0 for drawn in draws])
    counts = fitted.model.parts.weights[:, None] > 0
    for fit in fitted.model.answers(fitted.dataset):
        assert fit.members is not None
        voting = left_out[:, fit.test.rows]
        labels = np.where((voting & counts).any(axis=0), fit.test.labels, UNLABELLED)
        members = replace(fit.members, proba=fit.members.proba * voting[..., None])
        yield Fit(replace(fit.test, labels=labels), members)


def _checked_recipes(dataset: Dataset, options: Options, request: Request) -> list[Recipe]:
    if estimators := [spec for spec in options.learners if is_sklearn(spec)]:
        raise InputError(
            f"A model's learner must be one of Weka's, not {quoted(estimators[0])}. A run also "
            "bags scikit-learn's."
        )
    if options.schemes[0] == STACKED and options.weightings[0] != UNIFORM.name:
        raise InputError("The stack learns its own weights, so its weighting must be uniform.")
    table = dataset.table
    check_labelled(dataset)
    manifest = manifest_for(request, options)
    manifest.datasets[dataset.name] = entry_of(dataset, {})
    check_training_rows(dataset, manifest, len(table))
    rehearse(manifest, options.own_functions())
    # A bootstrap has no weights, so the learner need not take them.
    unweighted = replace(dataset, table=replace(table, weights=np.ones(len(table))))
    check_capable(manifest.learners, None, unweighted)
    bag = Bag(options.bag_percent, options.bag_seed)
    return [Recipe(manifest.learners[spec], bag, None) for spec in options.learners]
