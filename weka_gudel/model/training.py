"""Train a model on all of the data, and ask it about the rows that its members left out."""

from contextlib import closing
from dataclasses import replace
from itertools import count
from typing import NamedTuple

import numpy as np

from weka_gudel.combiners.audit import unseen_class
from weka_gudel.combiners.base import Combiner, LeftOut
from weka_gudel.combiners.fit import Contents, Fit, Outputs
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.combiners.voting import Baseline
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.training import Training
from weka_gudel.core.voting import Decision
from weka_gudel.core.weights import UNIFORM
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.rare import without_lone_labels
from weka_gudel.data.table import Table, compressed, dense, is_compressed, stacked
from weka_gudel.errors import InputError, log, quoted
from weka_gudel.learners.recipe import Split
from weka_gudel.learners.weka.folds import bootstraps
from weka_gudel.learners.weka.pool import sound_bags
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.model.model import Model, OnProgress, no_progress
from weka_gudel.spec.checks import check_dataset, check_labelled
from weka_gudel.spec.describing import entry_of, manifest_for
from weka_gudel.spec.dry_run import dry_run
from weka_gudel.spec.keys import ModelKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.options import Options
from weka_gudel.spec.request import Request

_ROWS_TRIED = 100


class Trained(NamedTuple):
    """A model, with what it was made from. `options` lack the `asked` learners that failed."""

    model: Model
    dataset: Dataset
    options: Options
    training: Training
    asked: Options


def train(
    dataset: Dataset,
    options: Options,
    jobs: int,
    on_progress: OnProgress = no_progress,
    is_default: bool = False,
) -> Trained:
    """As a study trains on a fold. The `options` hold one baseline, or one way for bags to vote."""
    asked = options = replace(options, bag_groups=dataset.groups is not None)
    if is_default:
        dataset = without_lone_labels(dataset, np.arange(len(dataset.table)))
    manifest, table = _checked(dataset, options), dataset.table
    costs, rows = manifest.loss_on(dataset.name).costs, np.arange(len(table))
    if options.baselines:
        key = ModelKey((options.baselines[0].spec,), Use.ALONE)
        combiner: Combiner = Baseline(decision=Decision(costs=costs))
        contents = Contents()
    else:
        key = ModelKey.bag_of(*map(str, options.learners))
        combiner = manifest.span.combiner(manifest.span.voting, costs)
        contents = combiner.requires(options.members[0])
    split, trial, done = Split(rows, rows[:0]), replace(dataset, table=_trial_rows(table)), count()
    with closing(Trainer(jobs)) as trainer:

        def bag_of(spec: str) -> Fit:
            on_progress(next(done), len(key.parts) + 1, spec)
            part = next(part for part in key.parts if part.learner == spec)
            recipe = replace(
                manifest.recipe(dataset.name, part), stock=options.stock, keeps_members=True
            )
            bag = manifest.learner(part).fit(trainer, dataset, split, recipe, contents)
            # Copies are asked, since some learners change as they predict.
            list(SavedMembers.of(bag.members).outputs_on(trial, Contents(len(bag.members)), jobs))
            return bag

        fit, failures = sound_bags(key.learners, bag_of, combiner.pools)
    on_progress(len(key.parts), len(key.parts) + 1, f"{combiner.name} voting" * key.is_bag)
    for spec, cause in failures.items():
        log.warning("%s: left out the bag of %s, which fails. %s", dataset.name, spec, cause)
    options = replace(
        options, learners=tuple(x for x in options.learners if x.spec not in failures)
    )
    for remark in unseen_class(fit).values():
        log.warning("%s: %s", dataset.name, remark)
    header = replace(
        table.as_training(dataset.class_index),
        values=np.empty((0, len(table.columns))),
        weights=np.empty(0),
        lines=None,
        missing=options.missing,
    )
    return Trained(Model.of(fit, combiner, header), dataset, options, fit.training, asked)


def _trial_rows(table: Table) -> Table:
    """The members must answer these, so that none is saved that cannot predict.

    The last has each column's median. NaiveBayes overflows first on the most usual row.
    """
    some = table.take(np.arange(0, len(table), -(-len(table) // _ROWS_TRIED)))
    usual = np.sort(dense(some.values), axis=0)[[(len(some) - 1) // 2]]
    values = stacked([some.values, compressed(usual) if is_compressed(some.values) else usual])
    return replace(some, values=values, weights=np.ones(len(some) + 1), lines=None)


def left_out_of(trained: Trained, jobs: int) -> LeftOut:
    """Each labelled row is judged by the members whose bootstraps left it out."""
    model, dataset, options, training, _ = trained
    labels = dataset.labels(dataset.table)
    if options.baselines:  # It saw them all.
        return LeftOut(labels[:0], np.empty(0), np.empty((0, len(dataset.classes) or 1)))
    fitted, groups = model.combiner, dataset.groups.numbers if dataset.groups else None
    if (cross_fitted := fitted.combiner.out_of_bag(training, groups, jobs)) is not None:
        return cross_fitted
    # The bags' members take turns, and share their bootstraps.
    turns = fitted.combiner.fit(training).kept // len(options.learners)
    seeds, draw_of = np.unique(options.bag_seed + turns, return_inverse=True)
    draws = bootstraps(dataset.table.weights, options.bag_percent, seeds.tolist(), groups)
    in_bag = np.array([marked for _, marked in draws])[draw_of]

    def answers(outputs: Outputs) -> Floats:
        outputs = outputs.abstaining(in_bag[:, outputs.test.rows])
        return (
            fitted.predict(outputs).vote.shares
            if dataset.classes
            else means_and_spreads(fitted, outputs)
        )

    found = np.concatenate([answers(outputs) for outputs in model.outputs(dataset, jobs)])
    counts = (
        (~in_bag[fitted.weights > 0]).any(axis=0) & is_labelled(labels) & ~np.isnan(found[:, 0])
    )
    return LeftOut(labels[counts], dataset.table.weights[counts], found[counts])


def _checked(dataset: Dataset, options: Options) -> Manifest:
    if others := [learner for learner in options.all_learners if not learner.runs_in_weka]:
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
    check_dataset(dataset if options.baselines else unweighted, manifest, options, len(table))
    dry_run(manifest)
    return manifest
