"""Tests over many data sets, after Demšar (2006). Each data set gives one loss a method."""

from math import ceil
from statistics import NormalDist

import numpy as np

from weka_gudel.analysis.within import SIGNIFICANCE
from weka_gudel.core.arrays import Floats

# With five differences or fewer, even a clean sweep cannot reach p < 0.05.
FEWEST_DATASETS = 6
# Losses that differ by less than this are equal: the rest is rounding.
DIGITS = 9
# Beyond this many differences, SciPy's test takes the normal approximation.
_MOST_EXACT = 50


def mean_ranks(losses: Floats) -> Floats:
    """`losses` is (data sets, methods). The least loss has rank 1, and equals share a rank."""
    rounded = losses.round(DIGITS)
    below = (rounded[:, None, :] < rounded[:, :, None]).sum(axis=2)
    equal = (rounded[:, None, :] == rounded[:, :, None]).sum(axis=2)
    return np.asarray((below + (equal + 1) / 2).mean(axis=0))


def wilcoxon(differences: Floats) -> float:
    """The two-sided p of the signed-rank test without the zeros, exact where it can be, or NaN."""
    if np.count_nonzero(differences) < FEWEST_DATASETS:
        return np.nan
    from scipy import stats

    return float(stats.wilcoxon(differences[differences != 0], method="auto").pvalue)


def hodges_lehmann(differences: Floats) -> tuple[float, float, float]:
    """The typical difference where there is one, and its 95% interval.

    This is the estimate that goes with Wilcoxon's test, so it drops the zeros as that does.
    """
    differences = differences[differences != 0] if differences.any() else differences[:1]
    count = len(differences)
    pair_means = np.sort((differences[:, None] + differences)[np.triu_indices(count)] / 2)
    estimate = float(np.median(pair_means))
    if count < FEWEST_DATASETS:
        return estimate, np.nan, np.nan
    outside = _least_unrejected_sum(count)
    return estimate, float(pair_means[outside - 1]), float(pair_means[-outside])


def _least_unrejected_sum(count: int) -> int:
    """Of signed ranks, by the distribution that `wilcoxon` uses for this many differences."""
    if count > _MOST_EXACT:
        pairs = count * (count + 1) / 2
        sums = NormalDist(pairs / 2, np.sqrt(pairs * (2 * count + 1) / 12))
        return ceil(sums.inv_cdf(SIGNIFICANCE / 2))
    chances = np.ones(1)
    for rank in range(1, count + 1):  # Each rank is counted or not, by a fair coin.
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return int(np.searchsorted(chances.cumsum(), SIGNIFICANCE / 2))


def friedman(losses: Floats) -> float:
    """The p that all methods rank alike, or NaN if the test does not apply."""
    rounded = losses.round(DIGITS)
    if len(rounded) < FEWEST_DATASETS or rounded.shape[1] < 3 or not np.ptp(rounded, axis=1).any():
        return np.nan
    from scipy import stats

    return float(stats.friedmanchisquare(*rounded.T).pvalue)


def nemenyi(losses: Floats) -> Floats:
    """The p of each pair of methods, (methods, methods), after Friedman's test."""
    from scikit_posthocs import posthoc_nemenyi_friedman

    return np.asarray(posthoc_nemenyi_friedman(losses.round(DIGITS)), np.float64)


def critical_difference(datasets: int, methods: int) -> float:
    """Mean ranks this far apart differ by Nemenyi's test."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - SIGNIFICANCE, methods, np.inf)
    return float(quantile * np.sqrt(methods * (methods + 1) / (12 * datasets)))
