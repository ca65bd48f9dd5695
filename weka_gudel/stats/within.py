"""Whether two results on one data set differ by more than chance."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Bools, Floats, Ints, is_labelled, ratio
from weka_gudel.core.losses import Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.core.terms import means, parts_won
from weka_gudel.core.voting import Vote
from weka_gudel.results.study import Result
from weka_gudel.spec.keys import ResultKey
from weka_gudel.store.records import FoldRecord, unpacked

SIGNIFICANCE = 0.05
T_TEST, SIGN_TEST, MCNEMAR = "corrected t-test", "sign test", "McNemar's test"
GROUP_TEST = "sign test on groups"


def _term(name: str) -> Metric:
    def pool(sums: Floats, positive: int | None) -> float:
        return float(means(sums.sum(axis=0))[name])

    return Metric(
        name, "a term of the decomposition", pool, more_is_better=name == "good_diversity"
    )


# The terms of the decomposition that results can be compared by, as by a metric.
TERMS = {
    name: _term(name)
    for name in ("member_loss", "good_diversity", "bad_diversity", "diversity_when_wrong")
}


class FoldLosses(NamedTuple):
    """One result on one data set.

    The arrays but `right` have a value for each of `folds`; all but a loss may be unknown, as NaN.
    `weights` are those of the labelled test rows, and the sizes count rows. `right` says how much
    of each row was won, or of each group if it `is_grouped`; it is known only for a single test set
    without instance weights. `repeats` marks the folds that an earlier run had too, and `digest`
    tells the data set from others. A fold is known by its seed and its number, and `splits` tell
    its test rows from others. `by_unit` has the losses of a single test set's rows or groups, if
    they are known, scaled so that their mean is the loss.

    `rounding` is how far the losses may be off, if they were read from a file of Weka's.

    The losses may be a metric's values, which `pool` joins over the folds at these `places`.
    """

    folds: tuple[tuple[str, str], ...]
    losses: Floats
    weights: Floats
    test_sizes: Floats
    training_sizes: Floats
    right: Floats | None = None
    pool: Callable[[Ints], float] | None = None
    places: Ints | None = None
    is_grouped: bool = False
    repeats: Bools | None = None
    digest: Hashable = None
    splits: Mapping[tuple[str, str], Hashable] = {}
    by_unit: Floats | None = None
    rounding: float = 0

    @property
    def deviation(self) -> float:
        """The folds' standard deviation, as the Experimenter shows it."""
        known = self.losses[~np.isnan(self.losses)]
        return float(known.std(ddof=1)) if len(known) > 1 else np.nan

    @property
    def loss(self) -> float:
        """The loss over all the folds' rows, as in the summary."""
        if self.pool is not None and self.places is not None:
            return self.pool(self.places)
        weights = np.where(np.isnan(self.losses), 0, np.nan_to_num(self.weights, nan=1))
        return float(ratio(np.nansum(self.losses * weights), weights.sum()))

    def unrounded(self, others: Iterable["FoldLosses"]) -> "FoldLosses":
        """The first of the `others` from which only rounding sets it apart, or else itself."""
        exact = (one for one in others if self.rounding > one.rounding and one.folds == self.folds)
        twins = (e for e in exact if np.allclose(e.losses, self.losses, 0, self.rounding, True))
        return next(twins, self)

    def in_logs(self, loss: float) -> "FoldLosses":
        """The losses as logarithms, by the delta method. Their mean is the logarithm of `loss`."""
        shift = np.log(loss) - 1
        by_unit = None if self.by_unit is None else shift + self.by_unit / loss
        return self._replace(losses=shift + self.losses / loss, by_unit=by_unit)

    def on(self, folds: Set[object]) -> "FoldLosses":
        kept = [index for index, fold in enumerate(self.folds) if fold in folds]
        return self._replace(
            folds=tuple(self.folds[index] for index in kept),
            places=None if self.places is None else self.places[kept],
            repeats=None if self.repeats is None else self.repeats[kept],
            losses=self.losses[kept],
            weights=self.weights[kept],
            test_sizes=self.test_sizes[kept],
            training_sizes=self.training_sizes[kept],
        )


class PairedTest(NamedTuple):
    """`is_lower` says which way the losses differ. As in Weka, it goes by the mean of the folds."""

    test: str
    p: float
    is_lower: bool


class Spread(NamedTuple):
    """A mean difference, its standard error, and the degrees of freedom of that."""

    mean: float
    error: float
    freedom: int

    def times(self, sign: int) -> "Spread":
        return self._replace(mean=sign * self.mean)


def losses_of(result: Result) -> FoldLosses:
    records = result.records
    test, right, repeats = records[0].test, None, result.repeats
    is_one_test_set = (~repeats).sum() == 1 and result.loss.is_rate
    if is_one_test_set and len(np.unique(test.weights[is_labelled(test.labels)])) == 1:
        right = rows_won(records[0], result.key)
    if right is not None and result.dataset.tests_groups:
        right = _by_group(right, records[0])
    splits = {(str(record.seed), str(record.id.fold)): record.split for record in records}
    return FoldLosses(
        tuple(splits),
        means(result.sums("votes"))["loss"],
        result.fold_weights,
        np.array([len(record.test.rows) for record in records], np.float64),
        np.array([record.training_rows for record in records], np.float64),
        right,
        is_grouped=result.dataset.tests_groups,
        repeats=repeats,
        digest=result.dataset.digest,
        splits=splits,
        by_unit=_by_unit(result) if (~repeats).sum() == 1 and right is None else None,
    )


def _by_unit(result: Result) -> Floats | None:
    record, score = result.records[0], result.records[0].scores[result.key]
    test, labelled = record.test, is_labelled(record.test.labels)
    if score.predicted is not None:
        losses = np.square(score.predicted - test.labels)[labelled]
    elif result.loss.has_schemes:
        winners = unpacked(score.winners, len(test.classes))
        vote = Vote(parts_won(winners), winners, winners)
        losses = result.loss.of_baseline(test.predictions(vote.shares[None]), vote)["loss"][
            labelled
        ]
    else:
        return None
    losses = losses * test.weights[labelled] / test.weights[labelled].mean()
    return _by_group(losses, record) if result.dataset.tests_groups else losses


def spread_over_units(one: FoldLosses, other: FoldLosses) -> Spread | None:
    """The paired t-test's spread over the rows or groups of a single test set."""
    if one.by_unit is None or other.by_unit is None or len(one.by_unit) < 2:
        return None
    differences = one.by_unit - other.by_unit
    spread = Spread(
        float(differences.mean()), corrected_error(differences, 0), len(differences) - 1
    )
    return spread if spread.error > 0 else None


def _by_group(won: Floats, record: FoldRecord) -> Floats | None:
    """Sum the rows' values by group, scaled so that their mean is that of the rows."""
    if record.groups is None:  # An earlier release stored none.
        return None
    _, groups = np.unique(record.groups[is_labelled(record.test.labels)], return_inverse=True)
    return np.asarray(np.bincount(groups, won) * (groups.max() + 1) / len(won))


def _counting(one: FoldLosses, other: FoldLosses) -> Bools:
    """Mark the folds that both were scored on, each split once."""
    scored = ~np.isnan(one.losses - other.losses)
    return scored if one.repeats is None else scored & ~one.repeats


def values_of(result: Result, metric: Metric, basis: str) -> FoldLosses | None:
    """None if the result was not scored for the metric. The `basis` is for one of `TERMS`."""
    if (tallies := result.sums(basis) if metric.name in TERMS else result.tallies(metric)) is None:
        return None

    def pool(places: Ints) -> float:
        return metric.value(tallies[places], result.dataset.positive_index)

    places = np.arange(len(tallies))
    by_fold = (pool(places[[place]]) for place in places)
    values = means(tallies)[metric.name] if metric.name in TERMS else np.array(list(by_fold))
    return losses_of(result)._replace(
        losses=values, right=None, by_unit=None, pool=pool, places=places
    )


def rows_won(record: FoldRecord, key: ResultKey) -> Floats:
    """The part of each labelled row that its true class wins."""
    test, labelled = record.test, is_labelled(record.test.labels)
    won = parts_won(unpacked(record.scores[key].winners, len(test.classes)))
    return won[labelled, test.labels[labelled]]


def differ(one: FoldLosses, other: FoldLosses, loss: Loss | Metric) -> PairedTest | None:
    """The test that fits the folds, or None if none does."""
    if one.folds != other.folds:
        return None
    scored = _counting(one, other)
    differences = (one.losses - other.losses)[scored]
    if len(differences) > 1:
        size_ratio = float(ratio(np.nansum(one.test_sizes) or np.nan, one.training_sizes.sum()))
        if not np.isfinite(size_ratio):
            return None
        is_lower = bool(differences.mean() < 0)
        if _are_alike(differences, one.test_sizes[scored], loss):
            return PairedTest(SIGN_TEST, 2 * 0.5 ** len(differences), is_lower)
        return PairedTest(T_TEST, corrected_t_test(differences, size_ratio), is_lower)
    if one.right is None or other.right is None:
        return None
    change = one.right - other.right
    if one.is_grouped:
        fixed, broken = int((change > 1e-9).sum()), int((change < -1e-9).sum())
        return PairedTest(GROUP_TEST, mcnemar(fixed, broken), fixed > broken)
    # A split tie is a part of a row; the parts are added up to whole rows.
    fixed, broken = round(change[change > 0].sum()), round(-change[change < 0].sum())
    return PairedTest(MCNEMAR, mcnemar(fixed, broken), fixed > broken)


def spread_of(one: FoldLosses, other: FoldLosses, loss: Loss | Metric) -> Spread | None:
    """The corrected t-test's spread, or that over one test set's rows. None if it is unknown."""
    if (test := differ(one, other, loss)) is None:
        return None
    if one.right is not None and other.right is not None:
        differences, overlap = other.right - one.right, 0.0
    else:
        differences = (one.losses - other.losses)[_counting(one, other)]
        overlap = float(np.nansum(one.test_sizes) / one.training_sizes.sum())
    if (count := len(differences)) < 2:
        return None
    error = corrected_error(differences, overlap)
    if test.test == SIGN_TEST or not error:
        # Every fold shows the same difference, so we take the variance that the sign test assumes.
        error = float(abs(differences.mean()) / np.sqrt(count))
    return Spread(float(differences.mean()), error, count - 1)


def joint_spread(each: Iterable[Spread | None]) -> Spread | None:
    """The spread of the mean over some data sets, with Welch's degrees of freedom."""
    found = list(each)
    if len(known := [spread for spread in found if spread]) < len(found):
        return None
    means, errors, freedoms = np.array(known).T
    variances = errors**2
    freedom = variances.sum() ** 2 / (variances**2 / freedoms).sum() if variances.any() else 1
    error = float(np.sqrt(variances.sum())) / len(known)
    return Spread(float(means.mean()), error, max(1, int(freedom + 1e-9)))


def _are_alike(differences: Floats, rows: Floats, loss: Loss | Metric) -> bool:
    """Whether all folds differ by the same, so that a t-test would divide by mere rounding."""
    if differences.min() <= 0 <= differences.max():
        return False
    totals = differences * rows
    grain = 0.5 if loss.is_rate else 1e-9 * abs(totals).max()
    return bool(min(np.ptp(totals), np.ptp(differences) * rows.max()) < grain)


def corrected_t_test(differences: Floats, test_to_training: float) -> float:
    """The two-sided p of Nadeau and Bengio's corrected resampled t-test, as Weka computes it.

    `differences` has one value a fold; `test_to_training` is the ratio of the folds' sizes.
    """
    mean, error = differences.mean(), corrected_error(differences, test_to_training)
    if error == 0:
        return 1.0 if mean == 0 else 0.0
    return _two_tails_of_t(abs(mean / error), len(differences) - 1)


def corrected_error(differences: Floats, test_to_training: float) -> float:
    """The standard error of their mean, allowing for the folds' shared training rows."""
    return float(np.sqrt((1 / len(differences) + test_to_training) * differences.var(ddof=1)))


def t_above(t: float, freedom: int) -> float:
    """The chance that Student's t exceeds a value."""
    tail = _two_tails_of_t(abs(t), freedom) / 2
    return tail if t >= 0 else 1 - tail


def t_quantile(tail: float, freedom: int) -> float:
    """The value that Student's t exceeds with this chance."""
    steps = range(2**30)  # Of the angle whose tangent is t.
    step = bisect_left(steps, -tail, key=lambda n: -t_above(np.tan(np.pi * n / 2**31), freedom))
    return float(np.tan(np.pi * step / 2**31))


def _two_tails_of_t(t: float, freedom: int) -> float:
    """The two-sided p of t, by the finite series for whole degrees of freedom.

    Every run's verdict needs it, and importing SciPy would add a twentieth to a small run.
    """
    angle = np.arctan(t / np.sqrt(freedom))
    is_odd = freedom % 2
    steps = np.arange(1 + is_odd, freedom - 1, 2)
    terms = np.cumprod(steps / (steps + 1) * np.cos(angle) ** 2)
    series = np.sin(angle) * (1 + terms.sum()) * (freedom > 1)
    inside = 2 / np.pi * (angle + np.cos(angle) * series) if is_odd else series
    return float(max(1 - inside, np.finfo(float).eps))


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p for the rows that only one, or only the other, gets right."""
    from scipy.special import bdtr

    return min(1.0, float(2 * bdtr(min(fixed, broken), fixed + broken, 0.5)))


def holm(p_values: Floats) -> Floats:
    """Adjust a family of p values by Holm's method. A NaN stays one, but counts in the family."""
    order = p_values.argsort()
    scaled = p_values[order] * np.arange(len(p_values), 0, -1)
    return np.minimum(1, np.maximum.accumulate(scaled))[order.argsort()]
