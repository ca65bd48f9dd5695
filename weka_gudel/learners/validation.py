"""Whether the learners can take the data: as they say, and as a few rows of training show."""

import warnings
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace

import numpy as np

from weka_gudel.combiners.fit import Contents
from weka_gudel.core.arrays import uniform_draws
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.table import Kind, Table, is_compressed, marked
from weka_gudel.errors import GudelError, InputError, log, quoted
from weka_gudel.learners.learner import Learner
from weka_gudel.learners.recipe import Command, Recipe, Split
from weka_gudel.learners.sklearn.learner import SklearnLearner
from weka_gudel.learners.weka.capabilities import check_capable
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.specs import has_fast_equivalent
from weka_gudel.learners.weka.training import Trainer

_FEW_ROWS = 30


def check_data(
    learners: Mapping[Learner, Command],
    data_filter: Command | None,
    dataset: Dataset,
    needs_shares: bool,
) -> None:
    """Weka's learners say what they can take. Of an estimator, we warn of what it lacks."""
    wekas = {learner.spec: command for learner, command in learners.items() if learner.runs_in_weka}
    check_capable(wekas, data_filter, dataset)
    has_weights = bool((dataset.table.weights != 1).any())
    for learner in learners:
        if isinstance(learner, SklearnLearner):
            for lack in learner.shortcomings(has_weights, needs_shares):
                log.warning("%s: %s %s.", dataset.name, quoted(learner), lack)


def try_learner(
    learner: Learner,
    command: Command,
    filters: Mapping[str, Command | None],
    datasets: list[Dataset],
) -> None:
    """Weka has said what its learners can take, so one data set is enough to try their options."""
    if learner.runs_in_weka and has_fast_equivalent(command, in_bag=False):
        return
    refusals = []
    for dataset in sorted(datasets, key=lambda dataset: dataset.table.values.size):
        recipe = Recipe(command, None, filters[dataset.name], stock=True)
        cause = _refusal(learner, recipe, _tamed(dataset) if learner.runs_in_weka else dataset)
        if cause and recipe.data_filter:  # It may choose rows by their values.
            cause = _refusal(learner, recipe, replace(dataset, test=None))
        if cause:
            refusals.append(f"{dataset.table.source}: {quoted(learner)} cannot be trained. {cause}")
        elif learner.runs_in_weka:
            return
    if refusals:
        raise InputError(refusals[0])


def _tamed(dataset: Dataset) -> Dataset:
    """The data with plain numbers, so that only the options can be at fault."""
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
        return table.take(np.union1d(spread, odd))

    test = None if dataset.test is None else few(dataset.test)
    return replace(dataset, table=few(dataset.table), test=test, groups=None)


def _refusal(learner: Learner, recipe: Recipe, dataset: Dataset) -> str | None:
    """A few rows may be too few for a learner, so in the end all of them decide."""
    return _failure(learner, recipe, _sample(dataset)) and _failure(learner, recipe, dataset)


def _failure(learner: Learner, recipe: Recipe, dataset: Dataset) -> str | None:
    split = Split(np.arange(len(dataset.table)), np.arange(len(dataset.test_table)))
    try:
        with closing(Trainer(1)) as trainer, warnings.catch_warnings(action="ignore"):
            learner.fit(trainer, dataset, split, recipe, Contents())
    except OutOfMemoryError:
        return None
    except GudelError as error:
        return str(error)
    return None
