"""Try each learner on a few rows. Weka checks many options only once it trains."""

from contextlib import closing
from dataclasses import replace

import numpy as np

from weka_gudel.bridge.folds import Split
from weka_gudel.bridge.jvm import OutOfMemoryError
from weka_gudel.bridge.learners import has_fast_equivalent
from weka_gudel.bridge.training import Recipe, Trainer
from weka_gudel.core.fit import Contents
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, JavaError, quoted
from weka_gudel.store.manifest import Manifest

_FEW_ROWS = 30


def try_learners(manifest: Manifest, datasets: list[Dataset]) -> None:
    """Refuse one that fails on every data set. One that fails on some is left to its folds."""
    smallest = min(datasets, key=lambda dataset: dataset.table.values.size)
    for spec, command in manifest.learners.items():
        if has_fast_equivalent(command):
            continue
        # A few rows may be too few for a learner, so in the end a whole data set decides.
        trials = [*((dataset, _FEW_ROWS) for dataset in datasets), (smallest, len(smallest.table))]
        for dataset, rows in trials:
            recipe = Recipe(command, None, manifest.filters[dataset.name], stock=True)
            if (cause := _failure(recipe, _sample(dataset, rows))) is None:
                break
        else:
            raise InputError(
                f"{quoted(spec)} cannot be trained, as tried on {smallest.name}: {cause}"
            )


def _sample(dataset: Dataset, count: int) -> Dataset:
    """Rows from all over the classes."""
    table = dataset.table
    by_class = dataset.labels(table).argsort(kind="stable")
    rows = by_class[np.unique(np.linspace(0, len(table) - 1, count).round().astype(int))]
    few = replace(table, values=table.values[rows], weights=table.weights[rows], lines=None)
    return replace(dataset, table=few, test=None)


def _failure(recipe: Recipe, dataset: Dataset) -> str | None:
    rows = np.arange(len(dataset.table))
    try:
        with closing(Trainer(1)) as trainer:
            trainer.fit(dataset, Split(rows, rows[:1]), recipe, Contents())
    except OutOfMemoryError:
        return None
    except JavaError as error:
        return str(error)
    return None
