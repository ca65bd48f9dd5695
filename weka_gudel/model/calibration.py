"""What a model's out-of-bag answers tell: its loss, a threshold, and the size of its sets."""

from typing import Any, NamedTuple

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.base import LeftOut
from weka_gudel.core.arrays import Floats
from weka_gudel.errors import InputError, log
from weka_gudel.spec import parsers

# The coverages, in thousandths, whose quantiles a model keeps. Any other takes the next above it.
_COVERAGES = (*range(5, 990, 5), *range(990, 1000))
# Costs choose the positive class above a share, and a threshold includes the share itself.
_MARGIN = 1e-9


class Threshold(NamedTuple):
    """The class with the index `positive` is predicted from this `share` of the vote on."""

    recall: float
    positive: int
    share: float

    @classmethod
    def for_recall(cls, recall: float, positive: int, left_out: LeftOut) -> "Threshold | None":
        """The highest threshold that finds so much of the class; None if no row has the class."""
        labels, weights, shares = left_out
        if not (is_positive := (labels == positive) & (weights > 0)).any():
            return None
        found, masses = shares[is_positive, positive], weights[is_positive]
        return cls(recall, positive, -_reaching(-found, masses, recall * masses.sum()))

    @property
    def costs(self) -> Floats:
        """The costs under which the cheapest class is the one that this threshold chooses."""
        bound = self.share * (1 - _MARGIN) or -_MARGIN
        costs = np.array([[0, bound], [1 - bound, 0]])
        return costs if self.positive else costs[::-1, ::-1]


class Calibration(NamedTuple):
    """What was measured out of bag. A model that Weka saved has none of it.

    Attributes
    ----------
    quantiles : pairs of a coverage, in thousandths, and the conformal score that reaches it
    usual_spread : the median spread of the members' numbers. It keeps every interval from being 0
    loss : the share of errors, or the RMSE
    """

    quantiles: list[tuple[int, float]] | None = None
    usual_spread: float | None = None
    loss: float | None = None
    threshold: Threshold | None = None

    @classmethod
    def of_classes(cls, left_out: LeftOut) -> "Calibration":
        labels, weights, shares = left_out
        scores = 1 - shares[np.arange(len(labels)), labels]
        return cls(_quantiles(scores, weights), loss=loss_on(*left_out))

    @classmethod
    def of_numbers(cls, left_out: LeftOut) -> "Calibration":
        targets, weights, answers = left_out
        means, spreads = answers.T
        # On most rows the members may all agree.
        usual = float(np.median(spreads) or spreads.mean() or np.ptp(targets) / 4 or 1)
        scores = abs(targets - means) / (spreads + usual)
        return cls(_quantiles(scores, weights), usual, loss_on(targets, weights, answers[:, :1]))

    def quantile(self, coverage: object, subject: str) -> float:
        """The conformal score up to which an answer cannot be ruled out."""
        wanted = parsers.share(Option("coverage"), coverage, _COVERAGES[-1] / 1000)
        if self.quantiles is None:
            raise InputError(
                f"{subject} lacks the out-of-bag scores that {Option('coverage')} needs. An "
                "earlier release, Weka or GudelClassifier saved it, or it is no bag. Train a new "
                "one with gudel fit."
            )
        if enough := [score for level, score in self.quantiles if level >= wanted * 1000 - 1e-9]:
            return float(enough[0])
        log.warning(
            "%s was trained on too few rows for a coverage of %g, so nothing can be ruled out.",
            *(subject, wanted),
        )
        return np.inf


def loss_on(labels: Any, weights: Floats, answers: Floats) -> float | None:
    """The share of errors of vote shares, or the RMSE of a column of numbers. None without rows."""
    if not weights.any():
        return None
    if answers.shape[1] > 1:
        return float(np.average(answers.argmax(axis=1) != labels, weights=weights))
    errors = abs(answers[:, 0] - labels) * np.sqrt(weights / weights.sum())
    return float(np.hypot.reduce(errors))  # Their squares may overflow.


def _quantiles(scores: Floats, weights: Floats) -> list[tuple[int, float]]:
    """For a coverage C and n rows, the ⌈(n + 1)·C⌉-th smallest score, if there are so many."""
    rows, order = np.count_nonzero(weights), scores.argsort()
    return [
        (level, _reaching(scores[order], weights[order], rank / rows * weights.sum()))
        for level in _COVERAGES
        if (rank := -(-(rows + 1) * level // 1000)) <= rows
    ]


def _reaching(values: Floats, weights: Floats, mass: float) -> float:
    """The least value up to which the values weigh so much."""
    order = values.argsort(kind="stable")
    return float(values[order[weights[order].cumsum().searchsorted(mass * (1 - 1e-10))]])
