"""What rows that were news to a model's members tell: its loss, and the size of its sets."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.callers import Option
from weka_gudel.combiners.base import LeftOut
from weka_gudel.core.arrays import Bools, Floats, Ints
from weka_gudel.core.costs import expected_costs
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, log
from weka_gudel.model.thresholds import Threshold
from weka_gudel.spec import parsers

# The coverages, in thousandths, whose quantiles a model keeps. Any other takes the next above it.
_COVERAGES = np.array([*range(5, 990, 5), *range(990, 1000)])
# Classes with fewer units than this share one quantile.
_FEWEST_OF_A_CLASS = 20


class Estimate(NamedTuple):
    """What some rows showed: those out of bag, the latest ones, or those of held-out subjects.

    Attributes
    ----------
    loss : the share of errors, or the RMSE
    quantiles : pairs of a coverage, in thousandths, and the conformal scores that reach it: one
        for each class, or for each end of an interval. Earlier releases kept one for all
    usual_spread : the median spread of the members' numbers. It keeps every interval from being 0
    rows : how many rows were judged
    column : that of the times or of the subjects
    last_time, known_subjects : it holds for rows after that time, or of any other subject
    """

    loss: float | None = None
    quantiles: list[tuple[int, Any]] | None = None
    usual_spread: float | None = None
    rows: int = 0
    column: str | None = None
    last_time: float | None = None
    known_subjects: list[float] | None = None

    @classmethod
    def of(
        cls, left_out: LeftOut, has_classes: bool, costs: Floats | None, is_second: bool = False
    ) -> "Estimate":
        """If it `is_second`, it only widens the first, and goes no further than its worst row."""
        labels, weights, answers, _ = left_out = left_out.only(left_out.weights > 0)
        if not len(labels):
            return cls(quantiles=[])
        usual = None
        if has_classes:
            loss, ends = loss_on(labels, weights, decided(answers, costs)), _of_classes(left_out)
        else:
            means, spreads = answers.T
            # On most rows the members may all agree.
            usual = float(np.median(spreads) or spreads.mean() or np.ptp(labels) / 4 or 1)
            scores, loss = (labels - means) / (spreads + usual), loss_on(labels, weights, means)
            # The next stretch of time may drift as far the other way.
            drift = np.average(scores, weights=weights) if is_second else 0
            ends = [
                _quantiles(side * (scores - drift), left_out, (1000 + _COVERAGES) / 2) + abs(drift)
                for side in (-1, 1)
            ]
        if is_second:
            ends = [np.maximum.accumulate(np.where(end < np.inf, end, -np.inf)) for end in ends]
        quantiles = zip(_COVERAGES.tolist(), np.transpose(ends).tolist(), strict=True)
        return cls(loss, list(quantiles), usual, len(labels))

    def quantile(self, coverage: float) -> Floats:
        """The conformal scores up to which an answer cannot be ruled out."""
        enough = (found for level, found in self.quantiles or () if level >= coverage * 1000 - 1e-9)
        return np.atleast_1d(np.array(next(enough, np.inf), np.float64))

    def holds_for(self, dataset: Dataset) -> Bools:
        """Mark the new rows for which it counts. It does for a row of unknown time or subject."""
        table = dataset.table
        if self.last_time is not None and dataset.times:
            return ~(dataset.times.values <= self.last_time)
        if self.known_subjects and self.column in table.names:
            return ~np.isin(table.values_of(table.names.index(self.column)), self.known_subjects)
        return np.ones(len(table), bool)


class Calibration(NamedTuple):
    """All that was measured after training. A model that Weka saved has none of it.

    Attributes
    ----------
    held_out : the estimates on later rows and on new subjects, if those were made
    ranges : by column, the ends beyond which a value is far from all of training's
    is_never_negative : whether no number in training's target was below 0
    """

    out_of_bag: Estimate = Estimate()
    held_out: tuple[Estimate, ...] = ()
    threshold: Threshold | None = None
    ranges: Mapping[str, Sequence[float]] = {}
    is_never_negative: bool = False

    @property
    def estimates(self) -> tuple[Estimate, ...]:
        return self.out_of_bag, *self.held_out

    @property
    def future_loss(self) -> float | None:
        """The larger of the losses on later rows and on new subjects."""
        return max((one.loss for one in self.held_out if one.loss is not None), default=None)

    @property
    def time_column(self) -> str | None:
        return next((one.column for one in self.held_out if one.last_time is not None), None)

    def checked_coverage(self, coverage: object, subject: str) -> float:
        wanted = parsers.share(Option("coverage"), coverage, _COVERAGES[-1] / 1000)
        if self.out_of_bag.quantiles is None:
            raise InputError(
                f"{subject} lacks the out-of-bag scores that {Option('coverage')} needs. An "
                "earlier release, Weka or GudelClassifier saved it, or it is no bag. Train a new "
                "one with gudel fit."
            )
        if any(np.inf in one.quantile(wanted) for one in self.estimates):
            log.warning(
                "%s was trained on too few rows for a coverage of %g, so some answers can never be "
                "ruled out.",
                *(subject, wanted),
            )
        return wanted


def decided(shares: Floats, costs: Floats | None) -> Ints:
    """The class that each row gets. A tie goes to the first."""
    return np.asarray((shares if costs is None else -expected_costs(shares, costs)).argmax(axis=1))


def loss_on(labels: Any, weights: Floats, predicted: Any) -> float:
    """The share of errors among classes, or the RMSE of numbers."""
    if labels.dtype.kind != "f":
        return float(np.average(predicted != labels, weights=weights))
    errors = abs(predicted - labels) * np.sqrt(weights / weights.sum())
    return float(np.hypot.reduce(errors))  # Their squares may overflow.


def _of_classes(left_out: LeftOut) -> list[Floats]:
    """Each class's quantiles. One that no row has is in a set only where it is predicted."""
    labels, _, shares, units = left_out
    scores, classes = 1 - shares[np.arange(len(labels)), labels], range(shares.shape[1])
    counts = np.array([len(np.unique(units[labels == index])) for index in classes])
    is_small = counts < _FEWEST_OF_A_CLASS

    def among(rows: Bools) -> Floats:
        return _quantiles(scores[rows], left_out.only(rows), _COVERAGES)

    shared, never = among(is_small[labels]), np.full(len(_COVERAGES), -np.inf)
    return [
        among(labels == k) if not is_small[k] else shared if counts[k] else never for k in classes
    ]


def _quantiles(scores: Floats, left_out: LeftOut, thousandths: NDArray[Any]) -> Floats:
    """For each share C and n units, the ⌈(n + 1)·C⌉-th smallest score; infinite beyond the n-th."""
    count, order = len(np.unique(left_out.units)), scores.argsort()
    ranks = -(-(count + 1) * thousandths // 1000)
    masses = ranks / (count or 1) * left_out.weights.sum() * (1 - 1e-10)
    places = left_out.weights[order].cumsum().searchsorted(masses)
    return np.asarray(np.append(scores[order], np.inf)[np.where(ranks > count, -1, places)])
