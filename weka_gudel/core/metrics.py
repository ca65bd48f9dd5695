"""Metrics of a result's predictions. Unlike a loss, a metric never changes how members combine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Bools, Floats, is_labelled, mean_of_defined, ratio
from weka_gudel.core.bounds import Members, c_bound, errors_and_disagreements, tandem_bound
from weka_gudel.core.custom import Custom, blaming
from weka_gudel.core.losses import LOSSES
from weka_gudel.core.terms import parts_won
from weka_gudel.core.ties import ranks
from weka_gudel.errors import quoted

_LEAST_PROBABILITY, _BINS = 1e-6, 10
# This tally is kept beside those of the metrics that judge probabilities.
RELIABILITY, OF_PROBABILITIES = "reliability", frozenset({"log_loss", "brier", "ece"})
TANDEM_BOUND = "tandem_bound"
_A_BOUND = "a bound on the share of rows on which democratic voting with uniform weights errs"


# What a model costs, with the Experimenter's names for it. A fit measures them in this order.
RESOURCES = {
    "fit_seconds": "Elapsed_Time_training",
    "predict_seconds": "Elapsed_Time_testing",
    "model_bytes": "Serialized_Model_Size",
}


class Answers(NamedTuple):
    """A fold's labelled rows: one-hot `truth` and vote `shares`, (rows, classes), and `weights`.

    Of a numeric target, `truth` and `shares` have one column, which holds the numbers. `likeliest`
    marks the class that the vote gives each row, and a baseline has no `members`.
    """

    truth: NDArray[Any]
    shares: Floats
    weights: Floats
    likeliest: Bools
    members: Members | None = None

    @classmethod
    def of(
        cls, labels: NDArray[Any], shares: Floats, weights: Floats, likeliest: Bools
    ) -> "Answers":
        kept = is_labelled(labels) & (weights > 0)
        truth = labels[kept, None]
        truth = truth if shares.shape[1] == 1 else truth == np.arange(shares.shape[1])
        return cls(truth, shares[kept], weights[kept], likeliest[kept])

    def ranked(self) -> "Answers":
        """Turn each class's shares into ranks, so that rounding noise splits no tie."""
        return self._replace(shares=ranks(self.shares))


@dataclass(frozen=True)
class Metric:
    """A fold gives a tally, and any number of folds' tallies give one value.

    Attributes
    ----------
    meaning : what the report says of it
    pool : from the tallies, and the positive class if there are just two
    tally : from a fold's answers; None for one of `RESOURCES`, or if it is the confusion matrix
    has_positive : whether, with two classes, it is that of the positive one
    is_for_numbers : whether it needs a numeric target or classes; None if either will do
    is_wekas : whether it is a column of Weka's Experimenter, whose value is a fold's tally
    is_of_members : whether it judges the members, so that a baseline has no value
    is_own : whether it is a user's function
    """

    name: str
    meaning: str
    pool: Callable[[Floats, int | None], float]
    tally: Callable[[Answers], Floats] | None = None
    more_is_better: bool = True
    has_positive: bool = False
    is_for_numbers: bool | None = False
    is_wekas: bool = False
    is_of_members: bool = False
    is_own: bool = False

    # As for a loss.
    is_rate, scale = False, 1

    @property
    def form(self) -> str:
        if self.name in RESOURCES:
            return ".0f" if self.name == "model_bytes" else ".4f"
        return ".4f" if self.more_is_better or not self.is_for_numbers else "#.5g"

    @property
    def heading(self) -> str:
        return self.name

    @property
    def is_of_fit(self) -> bool:
        """Whether a result's stored predictions are not enough to work it out."""
        return self.is_wekas or self.is_of_members or self.is_own or self.name in RESOURCES

    @property
    def is_tallied(self) -> bool:
        """Whether a fold's winners are not enough for it."""
        return self.tally is not None or self.name in RESOURCES

    def value(self, tallies: Floats, positive: int | None) -> float:
        """NaN where it is undefined."""
        return float(self.pool(tallies, positive))


def confusion(labels: NDArray[Any], winners: Bools, weights: Floats) -> Floats:
    """(true classes, predicted classes and then none). A split tie counts in part for each."""
    labelled, classes = is_labelled(labels), winners.shape[1]
    won = parts_won(np.column_stack([winners, ~winners.any(axis=1)])) * weights[:, None]
    return np.column_stack(
        [np.bincount(labels[labelled], of_class, classes) for of_class in won[labelled].T]
    )


class PerClass(NamedTuple):
    """From a confusion matrix. `support` is the weight of each class's rows."""

    support: Floats
    precision: Floats
    recall: Floats
    f1: Floats

    @classmethod
    def of(cls, matrix: Floats) -> "PerClass":
        hits, actual, predicted = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)[:-1]
        f1 = ratio(2 * hits, actual + predicted)
        return cls(actual, ratio(hits, predicted), ratio(hits, actual), f1)


def _over_classes(name: str) -> Callable[[Floats, int | None], float]:
    def pool(matrices: Floats, positive: int | None) -> float:
        per_class = PerClass.of(matrices.sum(axis=0))
        values = getattr(per_class, name)
        if positive is not None:
            return float(values[positive])
        return mean_of_defined(np.nan_to_num(values)[per_class.support > 0])

    return pool


def _balanced_accuracy(matrices: Floats, positive: int | None) -> float:
    return _over_classes("recall")(matrices, None)


def _accuracy(matrices: Floats, positive: int | None) -> float:
    return float(ratio(matrices.sum(axis=0).trace(), matrices.sum()))


def kappa(hits: Floats, predicted: Floats, actual: Floats) -> float:
    """Cohen's, from each class's weights. NaN if chance alone would always agree."""
    agreement = ratio(hits.sum(), actual.sum())
    chance = ratio((predicted * actual).sum(), actual.sum() ** 2)
    return float((agreement - chance) / (1 - chance)) if chance < 1 - 1e-12 else np.nan


def _kappa(matrices: Floats, positive: int | None) -> float:
    matrix = matrices.sum(axis=0)
    return kappa(matrix.diagonal(), matrix.sum(axis=0)[:-1], matrix.sum(axis=1))


def _matthews(matrices: Floats, positive: int | None) -> float:
    shares = ratio(matrices.sum(axis=0), matrices.sum())
    actual, predicted = shares.sum(axis=1), shares.sum(axis=0)
    if min(np.count_nonzero(actual), np.count_nonzero(predicted)) < 2:
        return np.nan
    gain = shares.trace() - actual @ predicted[:-1]
    return float(gain / np.sqrt((1 - actual @ actual) * (1 - predicted @ predicted)))


def _log_loss(answers: Answers) -> Floats:
    losses = -np.log(np.maximum(answers.shares[answers.truth], _LEAST_PROBABILITY))
    return np.array([losses @ answers.weights, answers.weights.sum()])


def _brier(answers: Answers) -> Floats:
    losses = np.square(answers.shares - answers.truth).sum(axis=1)
    return np.array([losses @ answers.weights, answers.weights.sum()])


def reliability(answers: Answers) -> Floats:
    """Sum the rows' weights, shares and hits in bins of the likeliest class's share."""
    sureness, is_right = (
        answers.shares.max(axis=1),
        (parts_won(answers.likeliest) * answers.truth).sum(axis=1),
    )
    bins = np.searchsorted(np.arange(1, _BINS) / _BINS, sureness.round(9))
    return np.concatenate(
        [np.bincount(bins, answers.weights * factor, _BINS) for factor in (1, sureness, is_right)]
    ).astype(np.float64)


def _calibration_error(tallies: Floats, positive: int | None) -> float:
    weights, sureness, hits = tallies.sum(axis=0).reshape(3, -1)
    return float(ratio(abs(hits - sureness).sum(), weights.sum()))


def _over_rows(totals: Floats, positive: int | None) -> float:
    return float(ratio(*totals.sum(axis=0)))


def roc_areas(answers: Answers) -> Floats:
    """Each class against the rest: how often a positive outranks a negative, a tie half."""
    by_class, weights = np.ascontiguousarray(answers.shares.T), answers.weights
    areas, total = np.full(len(by_class), np.nan), weights.sum()
    is_uniform = (weights == weights[:1]).all()
    weight_below = np.concatenate([[0], weights.cumsum()])
    for k in np.flatnonzero(answers.truth.any(axis=0)):
        if not is_uniform:
            weight_below[1:] = weights[by_class[k].argsort()].cumsum()
        ranked, is_positive = np.sort(by_class[k]), answers.truth[:, k]
        shares, their_weights = by_class[k, is_positive], weights[is_positive]
        outranked = weight_below[ranked.searchsorted(shares)]
        outranked += weight_below[ranked.searchsorted(shares, "right")]
        if (positive := their_weights.sum()) > 0 and weights[~is_positive].any():
            # Each pair of positives was counted too.
            wins = ((their_weights * outranked).sum() - positive**2) / 2
            areas[k] = wins / (positive * (total - positive))
    return areas


def _roc_aucs(answers: Answers) -> Floats:
    return roc_areas(answers.ranked())


def _average_precisions(answers: Answers) -> Floats:
    """Each class against the rest, from the weights of hits and of all rows at each threshold."""
    areas, answers = np.full(answers.shares.shape[1], np.nan), answers.ranked()
    for k in np.flatnonzero(answers.truth.any(axis=0)):
        _, level = np.unique(-answers.shares[:, k], return_inverse=True)
        hits = np.bincount(level, answers.weights * answers.truth[:, k])
        areas[k] = (
            hits @ (hits.cumsum() / np.bincount(level, answers.weights).cumsum()) / hits.sum()
        )
    return areas


def _over_folds(areas: Floats, positive: int | None) -> float:
    by_fold = (
        [mean_of_defined(of_fold) for of_fold in areas] if positive is None else areas[:, positive]
    )
    return mean_of_defined(np.asarray(by_fold))


def mean_over_folds(values: Floats, positive: int | None) -> float:
    return mean_of_defined(values)


def _absolute_errors(answers: Answers) -> Floats:
    errors = abs(answers.shares - answers.truth)[:, 0]
    return np.array([errors @ answers.weights, answers.weights.sum()])


def _root_over_rows(totals: Floats, positive: int | None) -> float:
    return float(np.sqrt(_over_rows(totals, positive)))


def _moments(answers: Answers) -> Floats:
    """The squared errors, the weight, the target's mean, and its squares about that."""
    targets, weights = answers.truth[:, 0], answers.weights
    mean = np.nan_to_num(ratio(targets @ weights, weights.sum()))
    return np.append(_brier(answers), [mean, np.square(targets - mean) @ weights])


def _r2(moments: Floats, positive: int | None) -> float:
    errors, weights, means, squares = moments.T
    between = np.square(means - ratio(means @ weights, weights.sum())) @ weights
    return float(1 - ratio(errors.sum(), squares.sum() + between))


def _of_pairs(name: str, field: str, meaning: str) -> Metric:
    def tally(answers: Answers) -> Floats:
        return np.array([getattr(answers.members.diversity, field) if answers.members else np.nan])

    is_more = field == "disagreement"
    return Metric(
        name,
        f"{meaning}, as a mean over the pairs of members",
        mean_over_folds,
        tally,
        is_more,
        is_of_members=True,
    )


def own_tally(function: Custom, answers: Answers) -> Floats:
    """A user's metric of the class indices and the shares, or of the numbers and predictions."""
    truth, shares = answers.truth.copy(), answers.shares.copy()  # It may sort them in place.
    given = (truth.argmax(axis=1), shares) if shares.shape[1] > 1 else (truth[:, 0], shares[:, 0])
    with blaming(function.role, function.name) as fault:
        value = function(*given) if len(truth) else np.nan
    if not isinstance(value, Real) or np.isinf(float(value)):
        raise fault(f"must return one finite number, or NaN, not {quoted(value)}.")
    return np.array([value], np.float64)


def metric_of(given: str | Custom) -> Metric:
    if isinstance(given, str):
        return METRICS[given]
    tally, meaning = partial(own_tally, given), "your own metric, as a mean over the folds"
    return Metric(
        given.name, meaning, mean_over_folds, tally, False, is_for_numbers=None, is_own=True
    )


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric("accuracy", "the share of rows that are right", _accuracy),
        Metric("balanced_accuracy", "the mean of the classes' recalls", _balanced_accuracy),
        Metric(
            "precision",
            "of the rows predicted as a class, the share that have it",
            _over_classes("precision"),
            has_positive=True,
        ),
        Metric(
            "recall",
            "of a class's rows, the share that are found",
            _over_classes("recall"),
            has_positive=True,
        ),
        Metric(
            "f1",
            "the harmonic mean of precision and recall",
            _over_classes("f1"),
            has_positive=True,
        ),
        Metric("mcc", "Matthews' correlation of prediction and truth", _matthews),
        Metric("kappa", "agreement with the truth beyond chance", _kappa),
        Metric("log_loss", LOSSES["log"].meaning, _over_rows, _log_loss, more_is_better=False),
        Metric("brier", LOSSES["brier"].meaning, _over_rows, _brier, more_is_better=False),
        Metric(
            "roc_auc", "the area under the ROC curve", _over_folds, _roc_aucs, has_positive=True
        ),
        Metric(
            "average_precision",
            "the area under the precision-recall curve",
            _over_folds,
            _average_precisions,
            has_positive=True,
        ),
        Metric(
            "ece",
            "the expected calibration error: how far the likeliest class's share is from its "
            "accuracy",
            _calibration_error,
            reliability,
            more_is_better=False,
        ),
        _of_pairs("q_statistic", "q_statistic", "Yule's Q of two members being right"),
        _of_pairs("correlation", "correlation", "the correlation of two members being right"),
        _of_pairs(
            "disagreement", "disagreement", "the share of rows that just one of two gets right"
        ),
        _of_pairs("double_fault", "double_fault", "the share of rows that two members get wrong"),
        _of_pairs("pair_kappa", "kappa", "Cohen's kappa of two members' classes"),
        Metric(
            "c_bound",
            f"{_A_BOUND}, for two classes, from the members' votes on the test rows",
            lambda sums, _: c_bound(sums.sum(axis=0)),
            lambda answers: errors_and_disagreements(answers.members),
            more_is_better=False,
            is_of_members=True,
        ),
        Metric(
            TANDEM_BOUND,
            f"{_A_BOUND}, with a chance of 95%, from the training rows alone; 1 says nothing",
            mean_over_folds,
            lambda answers: np.array([tandem_bound(answers.members)]),
            more_is_better=False,
            is_of_members=True,
        ),
        Metric(
            "rmse",
            "the root of the mean squared error",
            _root_over_rows,
            _brier,
            more_is_better=False,
            is_for_numbers=True,
        ),
        Metric(
            "mae",
            "the mean absolute error",
            _over_rows,
            _absolute_errors,
            more_is_better=False,
            is_for_numbers=True,
        ),
        Metric(
            "r2",
            "the share of the target's variance that is explained",
            _r2,
            _moments,
            is_for_numbers=True,
        ),
        *(
            Metric(name, meaning, mean_over_folds, more_is_better=False, is_for_numbers=None)
            for name, meaning in (
                ("fit_seconds", "the time to train the members on a fold, on one thread"),
                ("predict_seconds", "the time that they take for a fold's test rows"),
                ("model_bytes", "their size when saved"),
            )
        ),
    )
}
OF_NUMBERS = frozenset(name for name, metric in METRICS.items() if metric.is_for_numbers)
