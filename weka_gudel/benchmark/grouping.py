"""Folds and splits that keep each group of rows together."""

import numpy as np

from weka_gudel.core.arrays import Bools, Ints, uniform_draws


def grouped_folds(groups: Ints, strata: Ints, folds: int, seed: int) -> Ints:
    """Each row's fold, from 0. A group goes to the fold that has least of its strata so far."""
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    shares, sizes = counts / np.maximum(counts.sum(axis=0), 1), counts.sum(axis=1)
    # Large groups come first, so that small ones can even the folds out; but not in a fixed order.
    order = (-sizes * (0.5 + uniform_draws(seed, len(sizes)))).argsort(kind="stable")
    held, rows = np.zeros((folds, shares.shape[1])), np.zeros(folds)
    fold_of = np.empty(len(sizes), np.int64)
    for group in order:
        crowding = (held * shares[group]).sum(axis=1)
        fold = np.where(crowding <= crowding.min() * (1 + 1e-9), rows, np.inf).argmin()
        held[fold] += shares[group]
        rows[fold] += sizes[group]
        fold_of[group] = fold
    return np.asarray(fold_of[groups])


def grouped_split(groups: Ints, training_share: float, seed: int) -> Bools:
    """Mark the test rows: shuffled groups are cut where that comes nearest to the share."""
    sizes = np.bincount(groups)
    order = uniform_draws(seed, len(sizes)).argsort(kind="stable")
    last = abs(sizes[order].cumsum()[:-1] - training_share * len(groups)).argmin()
    return np.asarray(np.isin(groups, order[last + 1 :]))
