"""Bias, variance and diversity over many trainings, after Wood et al. (2023)."""

from typing import NamedTuple

import numpy as np

from weka_gudel.core.arrays import Floats, is_labelled, ratio
from weka_gudel.core.divergences import targets_of
from weka_gudel.core.losses import Loss
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import ballots_of
from weka_gudel.core.terms import parts_won


class Totals(NamedTuple):
    """The sums over the trials for each place in the bag. Earlier releases kept only means.

    Attributes
    ----------
    bias : the loss of its central prediction: its mode, or its loss's own mean
    member_loss : its expected loss; under 0-1 loss, that of its most probable class
    """

    bias: list[float] | float
    member_loss: list[float] | float

    def of_first(self, size: int | None) -> tuple[float, float]:
        """The means of a bag of that size."""
        bias, member_loss = (float(np.atleast_1d(values)[:size].mean()) for values in self)
        return bias, member_loss


class MemberTotals:
    """Running totals for each member's slot in the bag, over trials on one test set."""

    def __init__(self, loss: Loss) -> None:
        self._divergence = loss.divergence
        self.trials = 0
        self._sums: list[Floats] = []

    def add(self, trial: MemberPredictions) -> None:
        self._latest = trial
        proba, divergence = trial.proba, self._divergence
        if not trial.is_numeric:
            # With nothing to go on, an abstainer spreads its vote evenly.
            said = proba if divergence else ballots_of(proba)
            proba = np.where(proba.any(axis=2, keepdims=True), said, 1 / proba.shape[2])
        self.trials += 1
        parts = [
            divergence.forth(proba) if divergence else proba,
            self._losses(divergence.prepared(proba) if divergence else proba),
            np.ones(len(proba)),
        ]
        self._sums = list(map(_added, self._sums, parts)) or parts

    @property
    def totals(self) -> Totals:
        predictions, losses, trials = self._sums
        if self._divergence:
            central = self._divergence.back(predictions / trials[:, None, None])
        else:
            votes = predictions.round(9)
            central = parts_won(votes == votes.max(axis=2, keepdims=True))
        # A slot counts by the trials that filled it.
        share = trials / trials.mean()
        return Totals((share * self._losses(central)).tolist(), (share * losses / trials).tolist())

    def _losses(self, predictions: Floats) -> Floats:
        test = self._latest
        targets = targets_of(test.y_true, predictions.shape[2])
        if self._divergence:
            losses = self._divergence.between(targets, predictions)
        else:
            losses = 1 - (targets * predictions).sum(axis=2)
        weights = test.instance_weights * is_labelled(test.y_true)
        return ratio(losses @ weights, weights.sum())


def _added(one: Floats, other: Floats) -> Floats:
    """Boosting may stop early, so a trial can have fewer members."""
    shorter, longer = sorted((one, other), key=len)
    return np.concatenate([shorter + longer[: len(shorter)], longer[len(shorter) :]])
