"""Show that the faster learners give stock Weka's distributions, bit for bit.

Usage: .venv/bin/python scripts/check_fast.py DATA...
"""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Any

import numpy as np

from weka_gudel.benchmark.jobs import split_of
from weka_gudel.benchmark.missing import missing_jobs
from weka_gudel.benchmark.origins import recipe_of
from weka_gudel.benchmark.plan import make_plan
from weka_gudel.combiners.fit import Contents, HeldOut
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import JavaError
from weka_gudel.learners.recipe import Recipe, Split
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.training import Trainer, fit_of
from weka_gudel.spec.options import Options
from weka_gudel.store.fits import arrays_of

_ALL = {"learners": ["J48", "NaiveBayes", "RandomTree"], "ensembles": ["RandomForest -I 10"]}
CASES: dict[str, dict[str, Any]] = {
    "as it is": _ALL,
    "noisy and normalised": _ALL | {"label_noise": 10, "filters": ["Normalize"], "members": 3},
}


def differences(data: object, **options: Any) -> Iterator[tuple[str, int, int]]:
    """For each data set: its name, the numbers compared, and how many of them differ in any bit.

    Compared is all that a fit holds, of each bag and of the learner alone, on each fold.
    """
    plan, trainer = make_plan(data, Options.parse(options)), Trainer(2)
    jobs = sorted(missing_jobs(plan, {}, None), key=lambda job: job.fold.dataset)
    for name, alike in groupby(jobs, lambda job: job.fold.dataset):
        dataset, compared, differing = plan.datasets[name], 0, 0
        for job in alike:
            split = split_of(job, trainer.load(dataset))
            for part, contents in job.requires.items():
                ours, wekas = (
                    _numbers(
                        trainer, dataset, split, recipe_of(plan.manifest, part, stock), contents
                    )
                    for stock in (False, True)
                )
                compared, differing = compared + len(wekas), differing + _differing(ours, wekas)
        yield name, compared, differing
    trainer.close()


def _numbers(
    trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
) -> Any:
    """There are none if training fails, as RandomTree may on rows without weight."""
    with suppress(JavaError), translated(), trainer.turn_of(recipe) as workers:
        committee = trainer.committee(workers, dataset, split, recipe, contents)
        if isinstance(committee, java("gudel.bridge.StockCommittee")) != recipe.stock:
            raise ValueError(f"{dataset.name} would compare stock Weka with itself.")
        arrays = arrays_of(fit_of(committee, HeldOut.of(dataset, split.test), contents))
        return np.concatenate([array.ravel() for array in arrays.values()], dtype=np.float64)
    return np.empty(0)


def _differing(ours: Any, wekas: Any) -> int:
    if len(ours) != len(wekas):
        return max(len(ours), len(wekas))
    is_same = (ours.view(np.int64) == wekas.view(np.int64)) | np.isnan(ours) & np.isnan(wekas)
    return int((~is_same).sum())


def main(data: list[str]) -> int:
    unequal = 0
    for case, options in CASES.items():
        for name, compared, differing in differences(data, **options):
            print(f"{name}, {case}: {differing} of {compared:,} numbers differ", flush=True)
            unequal += differing > 0
    return unequal


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
