"""Whether two results on one data set differ by more than chance."""

from typing import NamedTuple

import numpy as np

from weka_gudel.analysis.paired import corrected_t_test, mcnemar
from weka_gudel.core.arrays import Floats, ratio
from weka_gudel.core.decomposition import parts_won
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.core.predictions import is_labelled
from weka_gudel.store.records import unpacked
from weka_gudel.store.study import Series

SIGNIFICANCE = 0.05
T_TEST, MCNEMAR = "corrected t-test", "McNemar's test"


class Scores(NamedTuple):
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


class Verdict(NamedTuple):
    test: str
    p: float


def scores_of(series: Series, result: int) -> Scores:
    sums = [record.sums["votes"] for record in series.records]
    sizes = np.array([fold["weight"][result] for fold in sums])
    losses = ratio([fold["loss"][result] for fold in sums], sizes)
    training = np.array([record.training_rows for record in series.records], np.float64)
    record, right = series.records[0], None
    labelled = is_labelled(record.labels)
    is_one_test_set = len(series.records) == 1 and series.loss_function == ZERO_ONE
    if is_one_test_set and len(np.unique(record.weights[labelled])) == 1:
        won = parts_won(unpacked(record.winners[result], len(series.dataset.classes)))
        right = won[labelled, record.labels[labelled]]
    return Scores(
        tuple(fold.id[2:] for fold in series.records),
        losses,
        sizes,
        training,
        right,
        float(ratio(sizes.sum(), series.instances)),
    )


def differ(one: Scores, other: Scores) -> Verdict | None:
    """The corrected t-test over folds, McNemar's on a single test set, or None if neither fits."""
    if one.folds != other.folds:
        return None
    differences = one.losses - other.losses
    scored = ~np.isnan(differences)
    if scored.sum() > 1:
        size_ratio = float(ratio(np.nansum(one.test_sizes) or np.nan, one.training_sizes.sum()))
        if not np.isfinite(size_ratio):
            return None
        return Verdict(T_TEST, corrected_t_test(differences[scored], size_ratio))
    if one.right is None or other.right is None:
        return None
    # A split tie is a part of a row; the parts are added up to whole rows.
    change = one.right - other.right
    fixed, broken = round(change[change > 0].sum()), round(-change[change < 0].sum())
    return Verdict(MCNEMAR, mcnemar(fixed, broken))
