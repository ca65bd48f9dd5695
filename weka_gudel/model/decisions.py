"""What a fitted model's out-of-bag answers tell: its error, a threshold, sets and intervals.

Nothing here changes how the model combines its members.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.base import LeftOut
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.core.costs import expected_costs
from weka_gudel.core.metrics import confusion
from weka_gudel.core.ties import first_largest
from weka_gudel.core.voting import Vote
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, listed, log, quoted
from weka_gudel.model.model import Model, OnProgress, no_progress
from weka_gudel.model.training import Trained, left_out_of
from weka_gudel.spec import parsers
from weka_gudel.spec.describing import entry_of, with_positive
from weka_gudel.spec.options import Options

# The coverages, in thousandths, whose quantiles a model keeps. Any other takes the next above it.
_COVERAGES = (*range(5, 990, 5), *range(990, 1000))
# Costs choose the positive class above a share, and a threshold includes the share itself.
_MARGIN = 1e-9


class Threshold(NamedTuple):
    """The class with the index `positive` is predicted from this `share` of the vote on."""

    recall: float
    positive: int
    share: float

    @property
    def costs(self) -> Floats:
        """Those whose least expected cost decides so, here and in Weka."""
        bound = self.share * (1 - _MARGIN) or -_MARGIN
        costs = np.array([[0, bound], [1 - bound, 0]])
        return costs if self.positive else costs[::-1, ::-1]


class Calibrated(NamedTuple):
    """A model that decides as was asked. Its file keeps the `notes`."""

    model: Model
    left_out: LeftOut
    notes: dict[str, Any]
    threshold: Threshold | None = None

    @property
    def confusion(self) -> Floats:
        """Of its decisions on the left-out rows, whose ties go to the first class."""
        labels, weights, shares = self.left_out
        costs = self.model.combiner.combiner.decision.costs
        merits = shares if costs is None else -expected_costs(shares, costs)
        return confusion(labels, first_largest(merits), weights)


def recall_of(dataset: Dataset, options: Options, recall: object) -> Threshold | None:
    """Checked before training, and so as yet without its share."""
    if recall is None:
        if options.positive is not None:
            raise InputError(
                f"{Option('positive')} names the class that {Option('recall')} is to find. Give "
                "both."
            )
        return None
    wanted = parsers.share(Option("recall"), recall, 1)
    if options.cost_matrix is not None:
        raise InputError(
            f"{Option('recall')} and {Option('cost_matrix')} would each decide the class. Give "
            "only one."
        )
    if len(dataset.classes) != 2:
        has = f"the classes {listed(dataset.classes)}" if dataset.classes else "a numeric target"
        remedy = f" With more, use {Option('cost_matrix')}." if dataset.classes else ""
        raise InputError(
            f"{Option('recall')} needs two classes, but {dataset.name} has {has}.{remedy}"
        )
    (entry,) = with_positive({dataset.name: entry_of(dataset, {})}, options.positive).values()
    return Threshold(wanted, int(entry.positive_index or 0), np.nan)


def calibrated(trained: Trained, wanted: Threshold | None, jobs: int) -> Calibrated:
    model, left_out = trained.model, left_out_of(trained, jobs)
    labels, weights, shares = left_out
    notes: dict[str, Any] = {}
    if not trained.options.baselines:
        notes |= _of_sets(left_out) if trained.dataset.classes else _of_intervals(left_out)
        notes["loss"] = loss_on(*left_out[:2], shares if trained.dataset.classes else shares[:, :1])
    if wanted is None:
        return Calibrated(model, left_out, notes)
    is_positive = (labels == wanted.positive) & (weights > 0)
    if not is_positive.any():
        raise InputError(
            f"No row of {quoted(trained.dataset.classes[wanted.positive])} was left out of a "
            f"bootstrap, so {Option('recall')} has none to go by. Give more members or more rows."
        )
    found, masses = shares[is_positive, wanted.positive], weights[is_positive]
    threshold = wanted._replace(share=-_reaching(-found, masses, wanted.recall * masses.sum()))
    combiner = model.combiner.combiner
    deciding = replace(combiner, decision=replace(combiner.decision, costs=threshold.costs))
    model = replace(model, combiner=model.combiner._replace(combiner=deciding))
    return Calibrated(model, left_out, notes | {"threshold": threshold._asdict()}, threshold)


def misses(labels: Any, answers: Floats) -> Floats:
    """Each row's error: 1 or 0 for vote shares, and for a number its distance from the truth."""
    if answers.shape[1] == 1:
        return np.asarray(abs(answers[:, 0] - labels))
    return np.asarray(answers.argmax(axis=1) != labels, float)


def loss_on(labels: Any, weights: Floats, answers: Floats) -> float | None:
    """The share of errors, or the RMSE. None without rows."""
    if not weights.any():
        return None
    errors = misses(labels, answers)
    if answers.shape[1] > 1:
        return float(np.average(errors, weights=weights))
    return float(
        np.hypot.reduce(errors * np.sqrt(weights / weights.sum()))
    )  # Squares may overflow.


def quantile_for(notes: Mapping[str, Any], coverage: object, subject: str) -> float:
    """The conformal score up to which an answer cannot be ruled out."""
    wanted = parsers.share(Option("coverage"), coverage, _COVERAGES[-1] / 1000)
    if "quantiles" not in notes:
        raise InputError(
            f"{subject} lacks the out-of-bag scores that {Option('coverage')} needs. An earlier "
            "release, Weka or GudelClassifier saved it, or it is no bag. Train a new one with "
            "gudel fit."
        )
    kept = notes["quantiles"]
    quantile = next((score for level, score in kept if level >= wanted * 1000 - 1e-9), None)
    if quantile is None:
        log.warning(
            "%s was trained on too few rows for a coverage of %g, so nothing can be ruled out.",
            *(subject, wanted),
        )
    return np.inf if quantile is None else float(quantile)


def possible(vote: Vote, quantile: float) -> Bools:
    """The prediction sets, (rows, classes)."""
    return np.asarray(vote.winners | (1 - vote.shares <= quantile))


def intervals(
    model: Model,
    dataset: Dataset,
    notes: Mapping[str, Any],
    quantile: float,
    jobs: int,
    on_progress: OnProgress = no_progress,
) -> Floats:
    """Each row's prediction and the ends of its interval, (rows, 3)."""
    parts = []
    for outputs in model.outputs(dataset, jobs):
        parts.append(means_and_spreads(model.combiner, outputs))
        on_progress(int(outputs.test.rows[-1]) + 1, len(dataset.table), "")
    means, spreads = np.concatenate(parts).T
    reach = quantile * (spreads + notes["usual_spread"])
    return np.column_stack([means, means - reach, means + reach])


def _of_sets(left_out: LeftOut) -> dict[str, Any]:
    labels, weights, shares = left_out
    return {"quantiles": _quantiles(1 - shares[np.arange(len(labels)), labels], weights)}


def _of_intervals(left_out: LeftOut) -> dict[str, Any]:
    targets, weights, (means, spreads) = *left_out[:2], left_out.answers.T
    # On most rows the members may all agree.
    usual = float(np.median(spreads) or spreads.mean() or np.ptp(targets) / 4 or 1)
    scores = abs(targets - means) / (spreads + usual)
    return {"quantiles": _quantiles(scores, weights), "usual_spread": usual}


def _quantiles(scores: Floats, weights: Floats) -> list[tuple[int, float]]:
    """For a coverage C and n rows, the ⌈(n + 1)·C⌉-th smallest score, if there are so many."""
    rows = np.count_nonzero(weights)
    order = scores.argsort()
    return [
        (level, _reaching(scores[order], weights[order], rank / rows * weights.sum()))
        for level in _COVERAGES
        if (rank := -(-(rows + 1) * level // 1000)) <= rows
    ]


def _reaching(values: Floats, weights: Floats, mass: float) -> float:
    """The least value up to which the values weigh so much."""
    order = values.argsort(kind="stable")
    return float(values[order[weights[order].cumsum().searchsorted(mass * (1 - 1e-10))]])
