"""Try each learner on a few rows, since many faults of options and data show only in training."""

import warnings
from contextlib import closing
from dataclasses import replace

import numpy as np

from weka_gudel.benchmark.learners import Learner, learner_of
from weka_gudel.combiners.fit import Contents
from weka_gudel.core.arrays import uniform_draws
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind, Table
from weka_gudel.data.values import is_compressed, marked
from weka_gudel.errors import GudelError, InputError, quoted
from weka_gudel.learners.recipe import is_sklearn
from weka_gudel.learners.weka.folds import Split
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.specs import has_fast_equivalent
from weka_gudel.learners.weka.training import Trainer
from weka_gudel.spec.keys import FoldId, ModelKey, Use
from weka_gudel.spec.manifest import Manifest

_FEW_ROWS = 30


def try_learners(manifest: Manifest, specs: tuple[str, ...], datasets: list[Dataset]) -> None:
    """Weka has said what its learners can take, so one data set is enough to try their options."""
    by_size = sorted(datasets, key=lambda dataset: dataset.table.values.size)
    for spec in dict.fromkeys(specs):
        if not is_sklearn(spec) and has_fast_equivalent(manifest.learners[spec], in_bag=False):
            continue
        refusals = []
        for dataset in by_size:
            fold = FoldId(dataset.name, ModelKey(spec, Use.ALONE), 1, 1)
            learner = learner_of(manifest, fold, specs, stock=True)
            cause = _refusal(learner, dataset if is_sklearn(spec) else _tamed(dataset))
            if cause and manifest.filters[dataset.name]:  # It may choose rows by their values.
                cause = _refusal(learner, replace(dataset, test=None))
            if cause:
                refusals.append(
                    f"{dataset.table.source}: {quoted(spec)} cannot be trained. {cause}"
                )
            elif not is_sklearn(spec):
                refusals.clear()
                break
        if refusals:
            raise InputError(refusals[0])


def _tamed(dataset: Dataset) -> Dataset:
    """With plain numbers, so that only the options can be at fault. A fold reports all else."""
    if is_compressed(dataset.table.values):
        return replace(dataset, test=None)
    table, values = dataset.table, dataset.table.values.copy()
    for index, column in enumerate(table.columns):
        if column.kind is Kind.NUMERIC and index != dataset.class_index:
            values[:, index] = 1 + uniform_draws(index, len(table))
    return replace(dataset, table=replace(table, values=values), test=None)


def _sample(dataset: Dataset) -> Dataset:
    """Rows from all over the classes, with a gap and a negative value if there is one."""

    def few(table: Table) -> Table:
        by_class = dataset.labels(table).argsort(kind="stable")
        spread = by_class[np.linspace(0, len(table) - 1, _FEW_ROWS).round().astype(int)]
        odd = [0, int((table.weights != 1).argmax())]
        for test in (np.isnan, lambda values: values < 0):
            found, columns = marked(table.values, test)
            odd += found[columns != dataset.class_index][:1].tolist()
        rows = np.union1d(spread, odd)
        return replace(table, values=table.values[rows], weights=table.weights[rows], lines=None)

    test = None if dataset.test is None else few(dataset.test)
    return replace(dataset, table=few(dataset.table), test=test, groups=None)


def _refusal(learner: Learner, dataset: Dataset) -> str | None:
    """A few rows may be too few for a learner, so in the end all of them decide."""
    return _failure(learner, _sample(dataset)) and _failure(learner, dataset)


def _failure(learner: Learner, dataset: Dataset) -> str | None:
    split = Split(np.arange(len(dataset.table)), np.arange(len(dataset.test_table)))
    try:
        with closing(Trainer(1)) as trainer, warnings.catch_warnings(action="ignore"):
            learner.train(trainer, dataset, split, Contents())
    except OutOfMemoryError:
        return None
    except GudelError as error:
        return str(error)
    return None
