"""Train a model on all of the data, and estimate its loss from the out-of-bag rows."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weka_gudel.combiners.audit import unseen_class
from weka_gudel.combiners.base import Prediction
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.arrays import UNLABELLED, is_labelled, ratio
from weka_gudel.core.terms import parts_won
from weka_gudel.core.training import Training
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.folds import bootstraps
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.model.model import Model
from weka_gudel.spec.checks import check_dataset, check_labelled
from weka_gudel.spec.describing import entry_of, manifest_for
from weka_gudel.spec.dry_run import dry_run
from weka_gudel.spec.keys import ModelKey
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request


class Trained(NamedTuple):
    """A model, with what it was made from."""

    model: Model
    dataset: Dataset
    options: Options
    training: Training


class Estimate(NamedTuple):
    """`cost` is None without a cost matrix. With no `rows`, the means are NaN.

    It `is_optimistic` if the voting was learned from the very rows that judge it.
    """

    rows: int
    error: float
    cost: float | None
    is_optimistic: bool


def train(dataset: Dataset, options: Options, jobs: int) -> Trained:
    """As a study trains on a fold. The `options` hold one size, scheme, weighting and tie rule."""
    manifest, table = _checked(dataset, options), dataset.table
    combiner = manifest.span.combiner(
        manifest.span.votings[0], manifest.loss_on(dataset.name).costs
    )
    key, rows = ModelKey.bag_of(*map(str, options.learners)), np.arange(len(table))
    split, contents, bags = Split(rows, rows[:0]), combiner.requires(options.members[0]), []
    with closing(Trainer(jobs)) as trainer:
        for part in key.parts:
            recipe = replace(manifest.recipe(dataset.name, part), keeps_members=True)
            bags.append(manifest.learner(part).fit(trainer, dataset, split, recipe, contents))
    fit = Fit.pooled(bags, key.learners)
    for remark in unseen_class(fit).values():
        log.warning("%s: %s", dataset.name, remark)
    header = replace(
        table.as_training(dataset.class_index),
        values=np.empty((0, len(table.columns))),
        weights=np.empty(0),
        lines=None,
        missing=options.missing,
    )
    return Trained(Model.of(fit, combiner, header), dataset, options, fit.training)


def estimate_of(trained: Trained, jobs: int) -> Estimate:
    """Each labelled row is judged by the members whose bootstraps left it out."""
    combiner = trained.model.combiner.combiner
    whole = combiner.out_of_bag(trained.training, trained.dataset.classes)
    costs, rows, (weight, errors, cost) = combiner.decision.costs, 0, np.zeros(3)
    for count, vote in [whole] if whole else _left_out(trained, jobs):
        labels, won = count.members.y_true, parts_won(vote.winners)
        weights = count.members.instance_weights * is_labelled(labels)
        rows, weight = rows + int(is_labelled(labels).sum()), weight + weights.sum()
        errors += weights @ (1 - won[np.arange(len(labels)), labels])
        cost += 0 if costs is None else weights @ (won * costs[labels]).sum(axis=1)
    error, mean_cost = ratio([errors, cost], weight).tolist()
    has_learned = combiner.learns or combiner.weighting.needs_accuracy
    return Estimate(rows, error, None if costs is None else mean_cost, has_learned and not whole)


def _left_out(trained: Trained, jobs: int) -> Iterator[Prediction]:
    """A member abstains on the rows that it drew, and a row on which none counts has no label."""
    model, dataset, options, training = trained
    seeds = (options.bag_seed + model.combiner.combiner.fit(training).kept).tolist()
    draws = bootstraps(dataset.table.weights, options.bag_percent, seeds)
    in_bag = np.array([np.bincount(drawn, minlength=len(dataset.table)) > 0 for drawn in draws])
    has_voter = np.count_nonzero(~in_bag[model.combiner.weights > 0], axis=0) > 0
    for outputs in model.outputs(dataset, jobs):
        test = outputs.test
        test = replace(test, labels=np.where(has_voter[test.rows], test.labels, UNLABELLED))
        yield model.combiner.predict(replace(outputs.abstaining(in_bag[:, test.rows]), test=test))


def _checked(dataset: Dataset, options: Options) -> Manifest:
    if others := [learner for learner in options.learners if not learner.runs_in_weka]:
        raise InputError(
            f"A model's learner must be one of Weka's, not {quoted(others[0])}. A run also "
            "bags scikit-learn's."
        )
    if options.learned and options.weightings[0] != UNIFORM.name:
        raise InputError(
            f"The scheme {quoted(options.learned[0])} learns its own weights, so its weighting "
            "must be uniform."
        )
    check_labelled(dataset)
    manifest = manifest_for(Request((dataset.name,), options.stored()), options)
    table = dataset.table
    manifest.datasets[dataset.name], manifest.filters[dataset.name] = entry_of(dataset, {}), None
    # A bootstrap has no weights, so the learner need not take them.
    unweighted = replace(dataset, table=replace(table, weights=np.ones(len(table))))
    check_dataset(unweighted, manifest, options, len(table))
    dry_run(manifest)
    return manifest
