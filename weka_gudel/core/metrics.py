"""Metrics of a result's predictions. Unlike a loss, a metric never changes how members combine."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.core.arrays import Bools, Floats, ratio
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.terms import parts_won

_LEAST_PROBABILITY, _BINS = 1e-6, 10
# This tally is kept beside those of the metrics that judge probabilities.
RELIABILITY, OF_PROBABILITIES = "reliability", frozenset({"log_loss", "brier"})


class Answers(NamedTuple):
    """A fold's labelled rows: one-hot `truth` and vote `shares`, (rows, classes), and `weights`."""

    truth: Bools
    shares: Floats
    weights: Floats

    @classmethod
    def of(cls, labels: NDArray[Any], shares: Floats, weights: Floats) -> "Answers":
        kept = is_labelled(labels) & (weights > 0)
        return cls(labels[kept, None] == np.arange(shares.shape[1]), shares[kept], weights[kept])


@dataclass(frozen=True)
class Metric:
    """A fold gives a tally, and any number of folds' tallies give one value.

    Attributes
    ----------
    pool : from the tallies, and the positive class if there are just two
    tally : from a fold's answers; None if the tally is its confusion matrix
    has_positive : whether, with two classes, it is that of the positive one
    """

    name: str
    pool: Callable[[Floats, int | None], float]
    tally: Callable[[Answers], Floats] | None = None
    more_is_better: bool = True
    has_positive: bool = False

    # As for a loss.
    is_rate, scale, form = False, 1, ".4f"

    @property
    def heading(self) -> str:
        return self.name

    def value(self, tallies: Floats, positive: int | None) -> float:
        """NaN where it is undefined."""
        return float(self.pool(tallies, positive))


def confusion(labels: NDArray[Any], winners: Bools, weights: Floats) -> Floats:
    """(true classes, predicted classes and then none). A split tie counts in part for each."""
    labelled, classes = is_labelled(labels), winners.shape[1]
    won = parts_won(np.column_stack([winners, ~winners.any(axis=1)])) * weights[:, None]
    return np.column_stack([np.bincount(labels[labelled], own, classes) for own in won[labelled].T])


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
        return _mean(np.nan_to_num(values)[per_class.support > 0])

    return pool


def _balanced_accuracy(matrices: Floats, positive: int | None) -> float:
    return _over_classes("recall")(matrices, None)


def _accuracy(matrices: Floats, positive: int | None) -> float:
    return float(ratio(matrices.sum(axis=0).trace(), matrices.sum()))


def _beyond_chance(matrices: Floats) -> tuple[float, Floats, Floats]:
    """Agreement less chance's, and the classes' true and predicted shares."""
    shares = ratio(matrices.sum(axis=0), matrices.sum())
    actual, predicted = shares.sum(axis=1), shares.sum(axis=0)
    return float(shares.trace() - actual @ predicted[:-1]), actual, predicted


def _kappa(matrices: Floats, positive: int | None) -> float:
    gain, actual, predicted = _beyond_chance(matrices)
    room = 1 - actual @ predicted[:-1]
    return float(gain / room) if room > 1e-12 else np.nan


def _matthews(matrices: Floats, positive: int | None) -> float:
    gain, actual, predicted = _beyond_chance(matrices)
    if min(np.count_nonzero(actual), np.count_nonzero(predicted)) < 2:
        return np.nan
    return float(gain / np.sqrt((1 - actual @ actual) * (1 - predicted @ predicted)))


def _log_loss(answers: Answers) -> Floats:
    losses = -np.log(np.maximum(answers.shares[answers.truth], _LEAST_PROBABILITY))
    return np.array([losses @ answers.weights, answers.weights.sum()])


def _brier(answers: Answers) -> Floats:
    losses = np.square(answers.shares - answers.truth).sum(axis=1)
    return np.array([losses @ answers.weights, answers.weights.sum()])


def reliability(answers: Answers) -> Floats:
    """In bins of the likeliest class's share, three rows: the weight, and its share and hits."""
    sureness, chosen = answers.shares.max(axis=1), answers.shares.argmax(axis=1)
    is_right = answers.truth[np.arange(len(chosen)), chosen]
    bins = (sureness * _BINS).astype(np.int64).clip(0, _BINS - 1)
    return np.concatenate(
        [np.bincount(bins, answers.weights * own, _BINS) for own in (1, sureness, is_right)]
    ).astype(np.float64)


def _over_rows(totals: Floats, positive: int | None) -> float:
    return float(ratio(*totals.sum(axis=0)))


def _ranking(area: Callable[[Floats, Floats], float]) -> Callable[[Answers], Floats]:
    """For each class against the rest, from the weights of hits and misses at each threshold."""

    def tally(answers: Answers) -> Floats:
        areas = np.full(answers.shares.shape[1], np.nan)
        for k in np.flatnonzero(answers.truth.any(axis=0)):
            _, level = np.unique(-answers.shares[:, k], return_inverse=True)
            is_own = answers.truth[:, k]
            hits, misses = (np.bincount(level, answers.weights * own) for own in (is_own, ~is_own))
            areas[k] = area(hits.astype(np.float64), misses.astype(np.float64))
        return areas

    return tally


def _under_roc(hits: Floats, misses: Floats) -> float:
    return float(ratio(misses @ (hits.cumsum() - hits / 2), hits.sum() * misses.sum()))


def _under_precision(hits: Floats, misses: Floats) -> float:
    return float(hits @ (hits.cumsum() / (hits + misses).cumsum()) / hits.sum())


def _over_folds(areas: Floats, positive: int | None) -> float:
    by_fold = [_mean(own) for own in areas] if positive is None else areas[:, positive]
    return _mean(np.asarray(by_fold))


def _mean(values: Floats) -> float:
    """Of those that are defined."""
    return float(ratio(np.nansum(values), np.count_nonzero(~np.isnan(values))))


METRICS: dict[str, Metric] = {
    metric.name: metric
    for metric in (
        Metric("accuracy", _accuracy),
        Metric("balanced_accuracy", _balanced_accuracy),
        Metric("precision", _over_classes("precision"), has_positive=True),
        Metric("recall", _over_classes("recall"), has_positive=True),
        Metric("f1", _over_classes("f1"), has_positive=True),
        Metric("mcc", _matthews),
        Metric("kappa", _kappa),
        Metric("log_loss", _over_rows, _log_loss, more_is_better=False),
        Metric("brier", _over_rows, _brier, more_is_better=False),
        Metric("roc_auc", _over_folds, _ranking(_under_roc), has_positive=True),
        Metric("average_precision", _over_folds, _ranking(_under_precision), has_positive=True),
    )
}
