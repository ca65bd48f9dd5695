"""Calibrate a trained model on rows that are news to it: out of bag, later, and of new subjects."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.base import LeftOut
from weka_gudel.combiners.fit import Outputs
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.core.arrays import Bools, Floats, Ints, in_turns, is_labelled
from weka_gudel.data.dataset import Dataset, Groups, Times
from weka_gudel.data.groups import grouped_folds
from weka_gudel.data.table import Kind
from weka_gudel.errors import GudelError, InputError, silently
from weka_gudel.learners.leafwise.learner import outside_folds
from weka_gudel.learners.learner import is_leafwise
from weka_gudel.learners.weka.folds import bootstraps
from weka_gudel.model.calibration import Calibration, Estimate
from weka_gudel.model.model import Model, OnProgress, no_progress
from weka_gudel.model.thresholds import threshold_for
from weka_gudel.model.training import Trained, train
from weka_gudel.spec.model import ModelSpec

# A second check holds out a fifth of the rows, and trains bags of at most so many members.
_PARTS, _MOST_MEMBERS, _FEWEST_HELD_OUT = 5, 20, 10
# Up to so many rows, each fifth of the subjects is held out in turn.
_FEW_ROWS = 5000
# A column with fewer different values than this has no range to leave.
_FEWEST_VALUES = 20
# From the sets of rows to hold out, and any subjects, to the estimate on those rows.
_Check = Callable[[list[Bools], Groups | None], Estimate]


def calibrated(
    trained: Trained, jobs: int, on_progress: OnProgress = no_progress
) -> tuple[Model, LeftOut]:
    """The model with its calibration, and the out-of-bag answers from which that was made."""
    (model, dataset, _), left_out = trained, _left_out(trained, jobs)
    threshold = threshold_for(model.spec, dataset, left_out)
    model = replace(model, calibration=Calibration(threshold=threshold))

    def check(subject: str) -> _Check:
        def shown(done: int, total: int, _: str) -> None:
            on_progress(done, total, subject)

        return partial(_held_out, model, dataset, jobs, shown)

    held_out = _on_later_rows(dataset, dataset.times, check("later rows")) if dataset.times else []
    for subjects in dataset.subjects:
        held_out += _on_new_subjects(dataset, subjects, check("new subjects"))
    estimate = Estimate.of(left_out, bool(dataset.classes), model.costs)
    is_never_negative = not (dataset.classes or (dataset.labels(dataset.table) < 0).any())
    found = Calibration(estimate, tuple(held_out), threshold, _ranges(dataset), is_never_negative)
    return replace(model, calibration=found), left_out


def _on_later_rows(dataset: Dataset, times: Times, check: _Check) -> list[Estimate]:
    """Out-of-bag rows lie between training rows in time, so they cannot show drift."""
    ends = np.bincount(dataset.in_time).cumsum()
    misses = abs(ends[: max(1, len(ends) - 1)] - ends[-1] * (1 - 1 / _PARTS))
    is_later = dataset.in_time > misses.argmin()
    try:
        estimate = check([is_later], None)
    except GudelError as error:
        if times.are_named:
            raise InputError(f"{Option('time')} cannot be checked on later rows. {error}") from None
        return []
    return [estimate._replace(column=times.column, last_time=float(np.nanmax(times.values)))]


def _on_new_subjects(dataset: Dataset, subjects: Groups, check: _Check) -> list[Estimate]:
    """A subject's out-of-bag rows are judged by members that know its other rows."""
    table, parts = dataset.table, grouped_folds(subjects.numbers, 0 * subjects.numbers, _PARTS, 1)
    tested = [parts == part for part in range(_PARTS if len(table) <= _FEW_ROWS else 1)]
    try:
        estimate = check(tested, subjects)
    except GudelError:
        return []
    known = []
    if subjects.column in table.names:  # As with labels, a value of just one row is not kept.
        ids = table.values_of(table.names.index(subjects.column))
        values, counts = np.unique(ids, return_counts=True)
        known = values[(counts > 1) & ~np.isnan(values)].tolist()
    return [estimate._replace(column=subjects.column, known_subjects=known)]


def _held_out(
    model: Model,
    dataset: Dataset,
    jobs: int,
    on_progress: OnProgress,
    tested: list[Bools],
    units: Groups | None,
) -> Estimate:
    """Train smaller bags without each set of `tested` rows, and judge them on it."""
    bags = (bag._replace(size=min(bag.size or 1, _MOST_MEMBERS)) for bag in model.spec.bags)
    spec, answers = replace(model.spec, bags=tuple(bags)), list[Floats]()
    rows = np.concatenate(list(map(np.flatnonzero, tested)))
    labels = dataset.labels(dataset.table)[rows]
    if (count := np.count_nonzero(is_labelled(labels))) < _FEWEST_HELD_OUT:
        raise InputError(
            f"Only {count} labelled rows would be held out, and it needs {_FEWEST_HELD_OUT}."
        )
    for is_tested in tested:
        with silently():
            smaller, parted, _ = train(spec, dataset.parted(is_tested), jobs, on_progress)
            answers += (_answers(smaller, outputs) for outputs in smaller.outputs(parted, jobs))
    dataset = replace(dataset, groups=units or dataset.groups)
    judged = _labelled(dataset, rows, np.concatenate(answers))
    return Estimate.of(judged, bool(dataset.classes), model.costs, is_second=True)


def _ranges(dataset: Dataset) -> dict[str, Sequence[float]]:
    """Each measured column's range, with half of it added on each side.

    Dates and subjects' ids are expected to leave it, and so are the rare values of sparse data.
    """
    table, found = dataset.table, dict[str, Sequence[float]]()
    exempt = {dataset.target, *dict(table.dates), *(one.column for one in dataset.subjects)}
    for index, column in enumerate(() if table.sparse else table.columns):
        values = np.unique(table.values_of(index)) if column.kind is Kind.NUMERIC else np.empty(0)
        if column.name not in exempt and len(values := values[~np.isnan(values)]) >= _FEWEST_VALUES:
            low, high = values[[0, -1]].tolist()
            found[column.name] = low - (high - low) / 2, high + (high - low) / 2
    return found


def _left_out(trained: Trained, jobs: int) -> LeftOut:
    """Judge each labelled row by the members whose bootstraps left it out."""
    model, dataset, training = trained
    spec, fitted = model.spec, model.combiner
    if (cross_fitted := fitted.combiner.out_of_bag(training, dataset.units, jobs)) is not None:
        return cross_fitted
    in_bag = _in_bag(spec, dataset)[fitted.combiner.fit(training).kept]
    answers = [
        _answers(model, outputs.abstaining(in_bag[:, outputs.test.rows]))
        for outputs in model.outputs(dataset, jobs)
    ]
    is_judged = (~in_bag[fitted.weights > 0]).any(axis=0)
    return _labelled(dataset, np.flatnonzero(is_judged), np.concatenate(answers)[is_judged])


def _in_bag(spec: ModelSpec, dataset: Dataset) -> Bools:
    """Mark the rows that each member learned from. Those at one place in their bags drew alike."""
    groups = dataset.units if dataset.groups and spec.draws_groups else None
    seeds, evenly = [*range(spec.seed, spec.seed + max(spec.sizes))], spec.combiner().joins_bags
    draws = bootstraps(dataset.table.weights, spec.percent, seeds, groups, evenly)
    drawn, rows = np.array([marked for _, marked, _ in draws]), np.arange(len(dataset.table))
    kept = outside_folds(dataset, rows, groups, spec.seed, max(spec.sizes))
    return in_turns([(kept if is_leafwise(one.spec) else drawn)[:size] for one, size in spec.bags])


def _answers(model: Model, outputs: Outputs) -> Floats:
    if model.header.classes:
        return model.combiner.predict(outputs).vote.shares
    return means_and_spreads(model.combiner, outputs, keeps_trust=True)


def _labelled(dataset: Dataset, rows: Ints, answers: Floats) -> LeftOut:
    """The answers to these rows of the data, for those that have both a label and an answer."""
    labels, weights = dataset.labels(dataset.table)[rows], dataset.table.weights[rows]
    found = LeftOut(labels, weights, answers, dataset.units[rows])
    return found.only(is_labelled(labels) & ~np.isnan(answers[:, 0]))
