"""Train a model on all of the data, and calibrate it on the rows that its members left out."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weka_gudel.callers import Option, Remedy
from weka_gudel.combiners.audit import unseen_class
from weka_gudel.combiners.base import FittedCombiner, LeftOut
from weka_gudel.combiners.dry_run import try_out
from weka_gudel.combiners.fit import Contents, Fit, Outputs
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.core.arrays import Floats, in_turns, is_labelled, normalised
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset, rarest
from weka_gudel.data.rare import without_lone_labels
from weka_gudel.data.table import Table, compressed, dense, is_compressed, stacked
from weka_gudel.errors import InputError, JavaError, LearnerError, listed, log, one_of, quoted
from weka_gudel.learners.recipe import Bootstrapping, Recipe, Split
from weka_gudel.learners.validation import check_data
from weka_gudel.learners.weka.folds import bootstraps
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.model.calibration import Calibration, Threshold
from weka_gudel.model.checks import check_combiner, check_labelled, check_rows
from weka_gudel.model.members import Members
from weka_gudel.model.model import Model, OnProgress, no_progress
from weka_gudel.spec.model import ModelSpec

_ROWS_TRIED = 100


class Trained(NamedTuple):
    """A model, with the rows that it learned from and what its members did on them."""

    model: Model
    dataset: Dataset
    training: Training


def train(
    spec: ModelSpec,
    dataset: Dataset,
    jobs: int,
    on_progress: OnProgress = no_progress,
    stock: bool = False,
) -> Trained:
    """Train as a study does on a fold, and keep the members. With `stock`, they are Weka's own."""
    if spec.is_default:
        dataset = without_lone_labels(dataset, np.arange(len(dataset.table)))
    _check(spec, dataset)
    fits, failures = {}, {}
    for place, outcome in enumerate(_bags(spec, dataset, jobs, on_progress, stock)):
        if isinstance(outcome, Fit):
            fits[place] = outcome
        else:
            failures[place] = outcome
    if not fits:
        raise failures[0]
    for place, cause in failures.items():
        failed = spec.learners[place]
        log.warning("%s: left out the bag of %s, which fails. %s", dataset.name, failed, cause)
    spec = replace(spec, bags=tuple(spec.bags[place] for place in fits))
    fit, combiner = spec.joined([*fits.values()]), spec.combiner()
    on_progress(len(spec.bags), len(spec.bags) + 1, f"{combiner.name} voting" * bool(spec.rules))
    for remark in unseen_class(fit).values():
        log.warning("%s: %s", dataset.name, remark)
    fitted = combiner.fit(fit.training) if spec.rules else FittedCombiner(combiner, np.ones(1))
    members = Members.of([fit.members[place] for place in fitted.kept])
    header = dataset.table.as_training(dataset.class_index)
    header = replace(
        header, values=np.empty((0, len(header.columns))), weights=np.empty(0), lines=None
    )
    weights = normalised(fitted.weights[fitted.kept])
    model = Model(spec, header, members, weights, fitted.learned, dropped=tuple(failures))
    return Trained(model, dataset, fit.training)


def _check(spec: ModelSpec, dataset: Dataset) -> None:
    commands = {learner: learner.command() for learner in spec.learners}
    check_combiner(spec, {learner.spec: command for learner, command in commands.items()})
    check_labelled(dataset)
    check_rows(spec, dataset, len(dataset.table))
    _positive_of(spec, dataset)
    if spec.rules:  # A bootstrap has no weights, so the learner need not take them.
        dataset = replace(
            dataset, table=replace(dataset.table, weights=np.ones(len(dataset.table)))
        )
        try_out((code, sum(spec.sizes), len(dataset.classes)) for code in spec.rules.customs)
    check_data(commands, None, dataset, needs_shares=False)


def _bags(
    spec: ModelSpec, dataset: Dataset, jobs: int, on_progress: OnProgress, stock: bool
) -> Iterator[Fit | JavaError]:
    """Train each bag. A stack can do without one that fails, so it gets that one's error."""
    rows, combiner = np.arange(len(dataset.table)), spec.combiner()
    trial = replace(dataset, table=_trial_rows(dataset.table))
    with closing(Trainer(jobs)) as trainer:
        for place, (learner, size) in enumerate(spec.bags):
            on_progress(place, len(spec.bags) + 1, learner.spec)
            bag = Bootstrapping(spec.percent, spec.seed) if size else None
            recipe = Recipe(
                learner.command(), bag, stock=stock, keeps_members=True, draws_groups=True
            )
            try:
                fit = learner.fit(
                    trainer, dataset, Split(rows, rows[:0]), recipe, combiner.requires(size)
                )
                # Copies are asked, since some learners change as they predict.
                list(Members.of(fit.members).outputs_on(trial, Contents(size or 1), jobs))
            except LearnerError as error:
                raise LearnerError(f"{quoted(learner)} cannot be trained. {error}") from error
            except JavaError as error:
                if isinstance(error, OutOfMemoryError) or not combiner.joins_bags:
                    raise
                yield error
            else:
                yield fit


def _trial_rows(table: Table) -> Table:
    """Rows that the members must answer, so that none is saved that cannot predict.

    The last has each column's median. NaiveBayes overflows first on the most usual row.
    """
    some = table.take(np.arange(0, len(table), -(-len(table) // _ROWS_TRIED)))
    usual = np.sort(dense(some.values), axis=0)[[(len(some) - 1) // 2]]
    values = stacked([some.values, compressed(usual) if is_compressed(some.values) else usual])
    return replace(some, values=values, weights=np.ones(len(some) + 1), lines=None)


def _positive_of(spec: ModelSpec, dataset: Dataset) -> int:
    """The index of the class whose recall is asked for, or else 0."""
    if spec.recall is None:
        return 0
    if len(classes := dataset.classes) != 2:
        has = f"the classes {listed(classes)}" if classes else "a numeric target"
        remedies = [Remedy("with more, use {}", Option("cost_matrix"))] * bool(classes)
        cause = f"{Option('recall')} needs two classes, but {dataset.name} has {has}."
        raise InputError(cause, *remedies)
    if spec.positive is None:
        return rarest(dataset.class_sizes)
    return classes.index(one_of(f"positive label for {dataset.name}:", spec.positive, classes))


def calibrated(trained: Trained, jobs: int) -> tuple[Model, LeftOut]:
    """The model with its calibration, and the out-of-bag answers from which that was made."""
    (model, dataset, _), left_out = trained, _left_out(trained, jobs)
    calibration = (Calibration.of_classes if dataset.classes else Calibration.of_numbers)(left_out)
    if (recall := model.spec.recall) is not None:
        positive = _positive_of(model.spec, dataset)
        if (threshold := Threshold.for_recall(recall, positive, left_out)) is None:
            raise InputError(
                f"No row of {quoted(dataset.classes[positive])} was left out of a bootstrap, so "
                f"{Option('recall')} has none to go by. Give more members or more rows."
            )
        calibration = calibration._replace(threshold=threshold)
    return replace(model, calibration=calibration), left_out


def _left_out(trained: Trained, jobs: int) -> LeftOut:
    """Judge each labelled row by the members whose bootstraps left it out."""
    model, dataset, training = trained
    spec, fitted, labels = model.spec, model.combiner, dataset.labels(dataset.table)
    groups = dataset.groups.numbers if dataset.groups else None
    if (cross_fitted := fitted.combiner.out_of_bag(training, groups, jobs)) is not None:
        return cross_fitted
    # The members at one place in their bags have one bootstrap.
    places = in_turns([np.arange(size) for size in spec.sizes])[fitted.combiner.fit(training).kept]
    seeds, draw_of = np.unique(spec.seed + places, return_inverse=True)
    draws = bootstraps(dataset.table.weights, spec.percent, seeds.tolist(), groups)
    in_bag = np.array([marked for _, marked in draws])[draw_of]

    def answers(outputs: Outputs) -> Floats:
        outputs = outputs.abstaining(in_bag[:, outputs.test.rows])
        if dataset.classes:
            return fitted.predict(outputs).vote.shares
        return means_and_spreads(fitted, outputs)

    found = np.concatenate([answers(outputs) for outputs in model.outputs(dataset, jobs)])
    counts = (
        (~in_bag[fitted.weights > 0]).any(axis=0) & is_labelled(labels) & ~np.isnan(found[:, 0])
    )
    return LeftOut(labels[counts], dataset.table.weights[counts], found[counts])
