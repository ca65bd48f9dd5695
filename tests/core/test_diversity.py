from dataclasses import asdict
from itertools import combinations, product

import numpy as np
import pytest
from mlxtend.evaluate import bias_variance_decomp
from scipy.stats import binom
from sklearn.metrics import cohen_kappa_score, confusion_matrix, matthews_corrcoef

import weka_gudel as wg
from weka_gudel.core.bias_variance import MemberTotals
from weka_gudel.core.losses import LOSSES

GENERATOR = np.random.default_rng(5)
Y = GENERATOR.integers(0, 3, 80)
VOTES = np.where(GENERATOR.random((6, 80)) < 0.5, Y, GENERATOR.integers(0, 3, (6, 80)))


class Replayer:
    """Gives mlxtend one of our rows of predictions in each of its rounds."""

    def __init__(self, rounds):
        self.rounds = iter(rounds)

    def fit(self, X, y):
        return self

    def predict(self, X):
        return next(self.rounds)


def mlxtends(rounds, y, loss):
    X = np.zeros((len(y), 1))
    return bias_variance_decomp(Replayer(rounds), X, y, X, y, loss=loss, num_rounds=len(rounds))


def test_the_measures_are_means_of_scikit_learns_over_pairs():
    weights, pairs = GENERATOR.uniform(0.5, 2, 80), []
    for one, other in combinations(VOTES, 2):
        right = {"y_true": one == Y, "y_pred": other == Y, "sample_weight": weights}
        (neither, second), (first, both) = confusion_matrix(**right, normalize="all")
        q = (both * neither - first * second) / (both * neither + first * second)
        kappa = cohen_kappa_score(one, other, sample_weight=weights)
        pairs.append([q, matthews_corrcoef(**right), first + second, neither, kappa])
    oracle = np.average((VOTES != Y).all(axis=0), weights=weights)
    found = wg.diversity_measures(
        wg.MemberPredictions(np.eye(3)[VOTES], Y, instance_weights=weights)
    )
    assert list(asdict(found).values()) == pytest.approx([*np.mean(pairs, axis=0), oracle])


def test_one_member_has_no_pairs():
    found = wg.diversity_measures(wg.MemberPredictions([[[1, 0]]], [1]))
    assert np.isnan(found.kappa)
    assert found.oracle_error == 1


def test_independent_members():
    assert wg.independent_error(11, 0.25) == pytest.approx(0.03432750701904297, rel=1e-14)
    assert wg.independent_error(10, 0.3) == pytest.approx(
        binom.sf(5, 10, 0.3) + binom.pmf(5, 10, 0.3) / 2
    )
    rates = np.array([0.1, 0.2, 0.45])
    outvoted = [wrong for wrong in product([0, 1], repeat=3) if sum(wrong) > 1]
    expected = sum(np.where(wrong, rates, 1 - rates).prod() for wrong in outvoted)
    assert wg.independent_error(3, rates) == pytest.approx(expected)
    with pytest.raises(wg.GudelError, match="between 0 and 1"):
        wg.independent_error(3, 25)


@pytest.mark.slow
def test_mlxtend_fed_the_members_as_rounds_gives_the_democratic_terms():
    d = wg.decompose(wg.MemberPredictions(np.eye(3)[VOTES], Y), scheme="democratic", ties="first")
    assert (d.member_loss, d.loss, d.diversity) == pytest.approx(mlxtends(VOTES, Y, "0-1_loss"))


@pytest.mark.slow
def test_a_slots_bias_and_loss_over_trials_are_mlxtends():
    # Five trials of two classes, so that no mode is tied.
    y, votes, numbers = Y % 2, VOTES[:5] % 2, GENERATOR.normal(size=(5, 80))
    for loss, theirs, rounds, trials in (
        ("zero_one", "0-1_loss", votes, np.eye(2)[votes]),
        ("squared", "mse", numbers, numbers[..., None]),
    ):
        totals = MemberTotals(LOSSES[loss])
        for trial in trials:
            totals.add(wg.MemberPredictions(trial[None], y))
        assert totals.totals.of_first(None)[::-1] == pytest.approx(mlxtends(rounds, y, theirs)[:2])
