"""The rows that a scheme fixes and breaks against the control, by how clear the vote was."""

from collections.abc import Iterator

import numpy as np

from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.results.study import PooledResult
from weka_gudel.stats.views import BagView
from weka_gudel.stats.within import rows_won


def changes_by_lead(view: BagView) -> Floats:
    """Shares of rows, (fixed and broken, schemes, democratic lead from 0 to the bag's size).

    It is the mean over the data sets, so fixed less broken is the gain in mean accuracy.
    """
    shares = [
        sum(_in_folds(view, results), np.zeros(1)) / results[0].fold_weights.sum()
        for results in view.results
    ]
    return np.asarray(np.mean(shares, axis=0))


def _in_folds(view: BagView, results: list[PooledResult]) -> Iterator[Floats]:
    control = view.schemes.index(view.control)
    for record in results[0].records:
        labelled = is_labelled(record.test.labels)
        right = np.array([rows_won(record, result.key) for result in results])
        change = (right - right[control]) * record.test.weights[labelled]
        lead = record.leads[view.key.members or record.size or 0][labelled]
        yield np.array(
            [
                [np.bincount(lead, own.clip(0), view.size + 1) for own in side]
                for side in (change, -change)
            ]
        )
