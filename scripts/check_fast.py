"""Show that the faster J48 and NaiveBayes give stock Weka's distributions, bit for bit.

Usage: .venv/bin/python scripts/check_fast.py DATA...
"""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from weka_gudel.bridge.training import Trainer
from weka_gudel.experiment.options import Options
from weka_gudel.experiment.plan import make_plan


def differences(data: object, **options: Any) -> Iterator[tuple[str, int, int]]:
    """For each data set: its name, the numbers compared, and how many of them differ in any bit.

    Compared are each member's distributions and accuracies, and the learner's alone, on each fold.
    """
    fast, stock = (make_plan(data, Options.parse({**options, "stock": s})) for s in (False, True))
    trainer = Trainer(2)
    for index, dataset in enumerate(fast.datasets):
        compared = differing = 0
        for fold in (fold for fold in fast.manifest.all_fold_ids() if fold.dataset == index):
            task = fast.task(fold)
            rows = trainer.split(dataset, task.protocol, task.seed, fold.fold)
            ours, wekas = (
                trainer.train(dataset, rows, p.task(fold).model.recipe) for p in (fast, stock)
            )
            if obstacle := trainer.obstacle(dataset, task.model.recipe):
                raise ValueError(f"{dataset.name} would compare stock Weka with itself: {obstacle}")
            pairs = [(ours.evidence[name], wekas.evidence[name]) for name in wekas.evidence]
            if ours.leaf_counts is not None and wekas.leaf_counts is not None:
                pairs.append((ours.leaf_counts, wekas.leaf_counts))
            for own, theirs in [(ours.proba, wekas.proba), *pairs]:
                compared += own.size
                is_same = (own.view(np.int64) == theirs.view(np.int64)) | np.isnan(own) & np.isnan(
                    theirs
                )
                differing += int((~is_same).sum())
        yield dataset.name, compared, differing
    trainer.close()


def main(data: list[str]) -> int:
    unequal = 0
    for name, compared, differing in differences(data):
        print(f"{name}: {differing} of {compared:,} numbers differ", flush=True)
        unequal += differing > 0
    return unequal


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
