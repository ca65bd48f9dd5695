"""Bias, variance and diversity over many trainings, after Wood et al. (2023)."""

import numpy as np

from weka_gudel.core.arrays import Floats, is_labelled, ratio
from weka_gudel.core.divergences import targets_of
from weka_gudel.core.losses import Loss
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.schemes import ballots_of
from weka_gudel.core.terms import parts_won


class MemberTotals:
    """Running totals for each member's slot in the bag, over trials on one test set."""

    def __init__(self, loss: Loss) -> None:
        self._divergence = loss.divergence
        self.trials = 0
        self._total: Floats = np.zeros(1)
        self._losses = 0.0

    def add(self, trial: MemberPredictions) -> None:
        self._latest = trial
        proba = trial.proba
        if not trial.is_numeric:
            # With nothing to go on, an abstainer spreads its vote evenly.
            said = proba if self._divergence else ballots_of(proba)
            proba = np.where(proba.any(axis=2, keepdims=True), said, 1 / proba.shape[2])
        self.trials += 1
        self._total = self._total + (self._divergence.forth(proba) if self._divergence else proba)
        self._losses += self._mean_loss(
            self._divergence.prepared(proba) if self._divergence else proba
        )

    @property
    def member_loss(self) -> float:
        """M: the members' expected loss; under 0-1 loss, that of their most probable classes."""
        return self._losses / self.trials

    @property
    def bias(self) -> float:
        """The mean loss of each slot's central prediction: its mode, or its loss's own mean."""
        if self._divergence:
            return self._mean_loss(self._divergence.back(self._total / self.trials))
        votes = self._total.round(9)
        return self._mean_loss(parts_won(votes == votes.max(axis=2, keepdims=True)))

    def _mean_loss(self, predictions: Floats) -> float:
        test = self._latest
        targets = targets_of(test.y_true, predictions.shape[2])
        if self._divergence:
            losses = self._divergence.between(targets, predictions)
        else:
            losses = 1 - (targets * predictions).sum(axis=2)
        weights = test.instance_weights * is_labelled(test.y_true)
        return float(ratio(losses.mean(axis=0) @ weights, weights.sum()))
