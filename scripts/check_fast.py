"""Show that the faster J48 and NaiveBayes give stock Weka's distributions, bit for bit.

Usage: .venv/bin/python scripts/check_fast.py DATA...
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from weka_gudel.bridge.training import Recipe, Trainer
from weka_gudel.core.fit import Fit
from weka_gudel.experiment.options import Options
from weka_gudel.experiment.plan import make_plan
from weka_gudel.experiment.work import missing_work, tasks_of
from weka_gudel.store.fit_files import arrays_of
from weka_gudel.store.fits import FitsInMemory


def differences(data: object, **options: Any) -> Iterator[tuple[str, int, int]]:
    """For each data set: its name, the numbers compared, and how many of them differ in any bit.

    Compared is all that a fit holds, of each bag and of the learner alone, on each fold.
    """
    plan, trainer = make_plan(data, Options.parse(options)), Trainer(2)
    tasks = tasks_of(plan, missing_work(plan, {}, None), FitsInMemory(0))
    for name, own in groupby(tasks, key=lambda task: task.fold.dataset):
        dataset, compared, differing = plan.datasets[name], 0, 0
        for task in own:
            (order,) = task.orders.values()
            recipe = order.learner
            assert isinstance(recipe, Recipe)
            if obstacle := trainer.obstacle(dataset, recipe):
                raise ValueError(f"{name} would compare stock Weka with itself: {obstacle}")
            split = task.resampling.split(trainer.load(dataset), task.fold.run, task.fold.fold)
            ours, wekas = (
                _numbers(trainer.fit(dataset, split, replace(recipe, stock=s), order.needs))
                for s in (False, True)
            )
            is_same = (ours.view(np.int64) == wekas.view(np.int64)) | np.isnan(ours) & np.isnan(
                wekas
            )
            compared, differing = compared + len(ours), differing + int((~is_same).sum())
        yield name, compared, differing
    trainer.close()


def _numbers(fit: Fit) -> Any:
    return np.concatenate([array.ravel() for array in arrays_of(fit).values()], dtype=np.float64)


def main(data: list[str]) -> int:
    unequal = 0
    for name, compared, differing in differences(data):
        print(f"{name}: {differing} of {compared:,} numbers differ", flush=True)
        unequal += differing > 0
    return unequal


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
