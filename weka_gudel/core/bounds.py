"""Bounds on the error of a majority vote, from how often its members err, and err together."""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from weka_gudel.core.arrays import Floats, is_labelled, ratio
from weka_gudel.core.diversity import DiversityMeasures, diversity_measures
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import ballots_of
from weka_gudel.core.training import Training

_RISK, _STEPS = 0.05, 2**40


@dataclass(frozen=True, eq=False)
class Members:
    """The members behind a vote, for the metrics that judge them.

    Attributes
    ----------
    test : their answers to the test rows
    is_majority : whether they vote democratically, with uniform weights
    training : what they did in training, if `tandem_bound` holds for those rows
    """

    test: MemberPredictions
    is_majority: bool
    training: Training | None

    @cached_property
    def diversity(self) -> DiversityMeasures:
        return diversity_measures(self.test)


def errors_and_disagreements(members: Members | None) -> Floats:
    """The sums for `c_bound`: of the members' error, of their disagreement, and of the weight."""
    if not (members and members.is_majority and len(members.test.classes) == 2):
        return np.full(3, np.nan)
    test, rows = members.test, np.flatnonzero(is_labelled(members.test.y_true))
    wrong = 1 - ballots_of(test.proba)[:, rows, test.y_true[rows]].mean(axis=0)
    terms = np.array([wrong, 2 * wrong * (1 - wrong), np.ones(len(rows))])
    return np.asarray(terms @ test.instance_weights[rows])


def c_bound(sums: Floats) -> float:
    """1 − (1 − 2R)² / (1 − 2d), after Lacasse and others (2006). It needs R below ½."""
    error, disagreement = ratio(sums[:2], sums[2])
    return float(1 - (1 - 2 * error) ** 2 / (1 - 2 * disagreement)) if error < 0.5 else np.nan


def tandem_bound(members: Members | None) -> float:
    """After Masegosa, Lorenzen, Igel and Seldin (2020), from the rows that two members left out."""
    if members is None or members.training is None or not members.training.is_measured:
        return np.nan
    left_out = (~members.training.in_bag).astype(np.float64)
    wrong, shared = left_out * ~members.training.right, left_out @ left_out.T
    if not (rows := shared.min()):
        return np.nan
    tandem, room = (wrong @ wrong.T / shared).mean(), math.log(2 * rows**0.5 / _RISK) / rows

    def divergence(step: int) -> float:
        pairs = (tandem, step / _STEPS), (1 - tandem, 1 - step / _STEPS)
        return sum(seen * math.log(seen / true) for seen, true in pairs if seen > 0)

    first = int(tandem * _STEPS) + 1
    return min(1.0, 4 * (first + bisect_left(range(first, _STEPS), room, key=divergence)) / _STEPS)
