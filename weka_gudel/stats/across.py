"""Tests over many data sets, after Demšar (2006). Each data set gives one loss a method."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from math import erfc

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.stats.within import SIGNIFICANCE, holm

# With five differences or fewer, even a clean sweep cannot reach p < 0.05.
FEWEST_DATASETS = 6
# Losses that differ by less than this are equal: the rest is rounding.
DIGITS = 9
# Beyond this many differences, SciPy's test takes the normal approximation.
_MOST_EXACT, _MOST_EXACT_WITH_TIES = 50, 13


def mean_ranks(losses: Floats) -> Floats:
    """`losses` is (data sets, methods). The least loss has rank 1, and equals share a rank."""
    return np.asarray(np.mean([_ranks(row) for row in losses.round(DIGITS)], axis=0))


def wilcoxon(differences: Floats) -> float:
    """The two-sided p of the signed-rank test without the zeros, or NaN."""
    if len(differences := differences[differences != 0]) < FEWEST_DATASETS:
        return np.nan
    ranks = _ranks(abs(differences))
    smaller_sum = min(ranks[differences > 0].sum(), ranks[differences < 0].sum())
    return min(1.0, 2 * _chance_of_at_most(ranks)(smaller_sum))


def _ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    below, up_to = ordered.searchsorted(values), ordered.searchsorted(values, "right")
    return np.asarray((below + up_to + 1) / 2)


def _chance_of_at_most(ranks: Floats) -> Callable[[float], float]:
    """The signed-rank statistic's distribution function, if the two methods do not differ.

    It is exact wherever SciPy's test is. SciPy does not give the function itself, which
    `hodges_lehmann` needs for its confidence interval.
    """
    has_ties = len(set(ranks)) < len(ranks)
    if len(ranks) > (_MOST_EXACT_WITH_TIES if has_ties else _MOST_EXACT):
        spread = np.sqrt(ranks @ ranks / 2)
        return lambda total: erfc((ranks.sum() / 2 - total) / spread) / 2
    chances = np.zeros(round(2 * ranks.sum()) + 1)
    chances[0] = 0.5 ** len(ranks)
    for doubled in (2 * ranks).astype(int):
        chances[doubled:] = chances[doubled:] + chances[:-doubled]
    return lambda total: float(chances[: round(2 * total) + 1].sum())


def hodges_lehmann(differences: Floats, level: float = SIGNIFICANCE) -> tuple[float, float, float]:
    """The typical difference where there is one, and its interval, by default of 95%.

    This is the estimate that goes with Wilcoxon's test, so it drops the zeros as that does.
    """
    differences = differences[differences != 0] if differences.any() else differences[:1]
    count = len(differences)
    pair_means = np.sort((differences[:, None] + differences)[np.triu_indices(count)] / 2)
    estimate = float(np.median(pair_means))
    if count < FEWEST_DATASETS:
        return estimate, np.nan, np.nan
    chance = _chance_of_at_most(_ranks(abs(differences)))
    outside = bisect_left(range(len(pair_means)), level / 2, key=chance)
    if not outside:  # Too few to reach that level.
        return estimate, np.nan, np.nan
    return estimate, float(pair_means[outside - 1]), float(pair_means[-outside])


def friedman(losses: Floats) -> float:
    """The p that all methods rank alike, or NaN if the test does not apply."""
    rounded = losses.round(DIGITS)
    if len(rounded) < FEWEST_DATASETS or rounded.shape[1] < 3 or not np.ptp(rounded, axis=1).any():
        return np.nan
    from scipy import stats

    return float(stats.friedmanchisquare(*rounded.T).pvalue)


def can_tell(datasets: int, tests: int) -> bool:
    """Whether even a clean sweep would count in a family of so many of Wilcoxon's tests."""
    return 2 * 0.5**datasets * tests < SIGNIFICANCE


def groups(losses: Floats, kinds: Sequence[int] | None = None) -> list[range]:
    """The longest runs of methods among which no pair differs, by Wilcoxon's test and Holm's rule.

    The methods stand in the order of their mean ranks. Unlike Nemenyi's test, this judges a pair
    by its own results. Methods of one of the `kinds` have the same results, and count once.
    """
    count = losses.shape[1]
    _, firsts, kind = np.unique(kinds or range(count), return_index=True, return_inverse=True)
    pairs, distinct = np.triu_indices(len(firsts), 1), losses[:, firsts]
    differences = (distinct[:, pairs[0]] - distinct[:, pairs[1]]).round(DIGITS)
    apart = np.zeros((len(firsts), len(firsts)), bool)
    apart[pairs] = holm(np.array([wilcoxon(pair) for pair in differences.T])) < SIGNIFICANCE
    apart = (apart | apart.T)[np.ix_(kind, kind)]
    runs: list[range] = []
    for start in range(count):
        end = max(runs[-1].stop if runs else 0, start + 1)
        while end < count and not apart[start:end, end].any():
            end += 1
        if not runs or end > runs[-1].stop:
            runs.append(range(start, end))
    return [run for run in runs if len(run) > 1]


def nemenyi(losses: Floats) -> Floats:
    """The p of each pair of methods, (methods, methods), after Friedman's test."""
    from scipy.stats import studentized_range

    (datasets, methods), ranks = losses.shape, mean_ranks(losses)
    ranges = abs(ranks[:, None] - ranks) / np.sqrt(methods * (methods + 1) / (12 * datasets))
    return np.asarray(studentized_range.sf(ranges, methods, np.inf))


def critical_difference(datasets: int, methods: int) -> float:
    """Mean ranks this far apart differ by Nemenyi's test."""
    from scipy.stats import studentized_range

    quantile = studentized_range.ppf(1 - SIGNIFICANCE, methods, np.inf)
    return float(quantile * np.sqrt(methods * (methods + 1) / (12 * datasets)))
