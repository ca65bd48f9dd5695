"""Train a model on all of the data."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from weka_gudel.combiners.audit import unseen_class
from weka_gudel.combiners.base import FittedCombiner
from weka_gudel.combiners.dry_run import try_out
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.arrays import normalised
from weka_gudel.core.training import Training
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Column, Kind, Table, compressed, dense, is_compressed, stacked
from weka_gudel.data.thinning import for_learner, thinned
from weka_gudel.errors import JavaError, LearnerError, log, quoted
from weka_gudel.learners.recipe import Bootstrapping, Recipe, Split
from weka_gudel.learners.validation import check_data
from weka_gudel.learners.weka.jvm import OutOfMemoryError, collect_garbage
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.model.checks import check_combiner, check_labelled, check_rows
from weka_gudel.model.members import Members
from weka_gudel.model.model import Model, OnProgress, no_progress
from weka_gudel.model.thresholds import positive_of
from weka_gudel.spec.model import ModelSpec
from weka_gudel.spec.targets import pool_percent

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
    given = dataset.table
    if spec.is_default:
        dataset = thinned(dataset, np.arange(len(given)))
        spec = replace(spec, percent=pool_percent(spec.percent, len(given)))
    _check(spec, for_learner(dataset, "") if spec.is_default else dataset)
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
    fit, combiner, count = spec.joined([*fits.values()]), spec.combiner(), sum(spec.sizes) or 1
    on_progress(count, count, f"{combiner.name} voting" * bool(spec.rules))
    for remark in unseen_class(fit).values():
        log.warning("%s: %s", dataset.name, remark)
    fitted = combiner.fit(fit.training) if spec.rules else FittedCombiner(combiner, np.ones(1))
    members = Members.of([fit.members[place] for place in fitted.kept])
    weights = normalised(fitted.weights[fitted.kept])
    model = Model(
        spec,
        _header(dataset, given, spec.is_default),
        members,
        weights,
        fitted.learned,
        dropped=tuple(failures),
    )
    return Trained(model, dataset, fit.training)


def _header(dataset: Dataset, given: Table, is_default: bool) -> Table:
    """The columns of the data, with no rows. Weka needs those of strings as they were `given`."""
    table, times = dataset.table.as_training(dataset.class_index), dataset.times
    texts = {column.name for column in given.columns if column.kind is Kind.TEXT} & {*table.unused}
    texts |= {column.name for column in table.columns if column.kind is Kind.TEXT and is_default}
    columns = tuple(Column(c.name, Kind.TEXT) if c.name in texts else c for c in table.columns)
    is_apart = times and times.column and times.column not in table.names
    unused = (*table.unused, times.column) if times and is_apart else table.unused
    no_rows = np.empty((0, len(columns)))
    return replace(
        table, columns=columns, values=no_rows, weights=np.empty(0), lines=None, unused=unused
    )


def _check(spec: ModelSpec, dataset: Dataset) -> None:
    commands = {learner: learner.command() for learner in spec.learners}
    check_combiner(spec, {learner.spec: command for learner, command in commands.items()})
    check_labelled(dataset)
    check_rows(spec, dataset, len(dataset.table))
    positive_of(spec, dataset)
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
    trial = replace(dataset, table=_trial_rows(dataset.table), test=None)
    amounts, total = list[float](), sum(spec.sizes) or 1

    def advance(subject: str, members: float) -> None:
        amounts.append(members)  # Several threads do so.
        on_progress(min(total, round(sum(amounts))), total, subject)
        collect_garbage()

    with closing(Trainer(jobs)) as trainer:
        for learner, size in spec.bags:
            advance(learner.spec, 0)
            bag = Bootstrapping(spec.percent, spec.seed) if size else None
            recipe = Recipe(
                learner.command(),
                bag,
                stock=stock,
                keeps_members=True,
                draws_groups=spec.draws_groups,
                draws_evenly=combiner.joins_bags,
                is_thinned=spec.is_default,
                on_members=partial(advance, learner.spec),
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
