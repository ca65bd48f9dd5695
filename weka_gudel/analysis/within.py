"""Whether two results on one data set differ by more than chance."""

from collections.abc import Set
from typing import NamedTuple

import numpy as np

from weka_gudel.analysis.paired import corrected_t_test, mcnemar
from weka_gudel.core.arrays import Floats, ratio
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.terms import means, parts_won
from weka_gudel.store.keys import ResultKey
from weka_gudel.store.records import FoldRecord, unpacked
from weka_gudel.store.study import PooledResult

SIGNIFICANCE = 0.05
T_TEST, MCNEMAR = "corrected t-test", "McNemar's test"


class FoldLosses(NamedTuple):
    """One result on one data set.

    `losses`, `test_sizes` and `training_sizes` have a value for each of `folds`; a size may be
    NaN. `right` says how much of each row was won; it is known only for a single test set
    without instance weights.
    """

    folds: tuple[object, ...]
    losses: Floats
    test_sizes: Floats
    training_sizes: Floats
    right: Floats | None = None
    mean_weight: float = 1

    @property
    def loss(self) -> float:
        """Pooled over the folds' instances, as in the summary."""
        weights = np.where(np.isnan(self.losses), 0, np.nan_to_num(self.test_sizes, nan=1))
        return float(ratio(np.nansum(self.losses * weights), weights.sum()))

    def on(self, folds: Set[object]) -> "FoldLosses":
        kept = [index for index, fold in enumerate(self.folds) if fold in folds]
        return self._replace(
            folds=tuple(self.folds[index] for index in kept),
            losses=self.losses[kept],
            test_sizes=self.test_sizes[kept],
            training_sizes=self.training_sizes[kept],
        )


class PairedTest(NamedTuple):
    test: str
    p: float


def losses_of(result: PooledResult) -> FoldLosses:
    records, sizes = result.records, result.fold_weights
    test, right = records[0].test, None
    is_one_test_set = len(records) == 1 and result.loss.is_rate
    if is_one_test_set and len(np.unique(test.weights[is_labelled(test.labels)])) == 1:
        right = rows_won(records[0], result.key)
    return FoldLosses(
        tuple((record.id.run, record.id.fold) for record in records),
        means(result.sums("votes"))["loss"],
        sizes,
        np.array([record.training_rows for record in records], np.float64),
        right,
        float(ratio(sizes.sum(), result.instances)),
    )


def rows_won(record: FoldRecord, key: ResultKey) -> Floats:
    """The part of each labelled row that its true class wins."""
    test, labelled = record.test, is_labelled(record.test.labels)
    won = parts_won(unpacked(record.scores[key].winners, len(test.classes)))
    return won[labelled, test.labels[labelled]]


def differ(one: FoldLosses, other: FoldLosses) -> PairedTest | None:
    """The corrected t-test over folds, McNemar's on a single test set, or None if neither fits."""
    if one.folds != other.folds:
        return None
    differences = one.losses - other.losses
    scored = ~np.isnan(differences)
    if scored.sum() > 1:
        size_ratio = float(ratio(np.nansum(one.test_sizes) or np.nan, one.training_sizes.sum()))
        if not np.isfinite(size_ratio):
            return None
        return PairedTest(T_TEST, corrected_t_test(differences[scored], size_ratio))
    if one.right is None or other.right is None:
        return None
    # A split tie is a part of a row; the parts are added up to whole rows.
    change = one.right - other.right
    fixed, broken = round(change[change > 0].sum()), round(-change[change < 0].sum())
    return PairedTest(MCNEMAR, mcnemar(fixed, broken))
