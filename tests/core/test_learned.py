"""The stack and pruning, against their definitions written out plainly."""

from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from importlib import import_module
from math import ceil, exp, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from threadpoolctl import threadpool_info, threadpool_limits

from weka_gudel.core.stack import Stack, learn_stack
from weka_gudel.core.training import OutOfBag, Training
from weka_gudel.core.weights import pruned
from weka_gudel.errors import CombinerError

SEEDS = st.integers(0, 2**32 - 1)


def shares(trust, corrections, means):
    """Of one row. `means` is (bags, classes)."""
    bags, classes = map(range, means.shape)
    powers = [
        exp(
            sum(trust[b] * log(means[b, k] + 0.01) for b in bags)
            + sum(corrections[b, j, k] * means[b, j] for b in bags for j in classes)
        )
        for k in classes
    ]
    return [power / sum(powers) for power in powers]


def objective(trust, corrections, means, labels, weights):
    rows = enumerate(zip(labels, weights / weights.mean(), strict=True))
    loss = -sum(u * log(shares(trust, corrections, means[:, i])[y]) for i, (y, u) in rows)
    return loss + ((trust - 1 / len(trust)) ** 2).sum() / 2 + 2.5 * (corrections**2).sum()


def made_up(seed, bags, classes, rows=25):
    """The first bag knows something, and the second is led astray."""
    generator = np.random.default_rng(seed)
    labels = generator.integers(classes, size=rows)
    scores = generator.random((bags, rows, classes)) ** 3
    scores[0, np.arange(rows), labels] += 0.3
    scores[1:2, np.arange(rows), labels] /= 20
    return scores / scores.sum(axis=2, keepdims=True), labels, generator.uniform(1, 9, rows)


@settings(max_examples=15)
@given(SEEDS, st.integers(1, 3), st.integers(2, 3))
def test_no_step_lowers_the_objective_of_the_stack_that_is_learned(seed, bags, classes):
    means, labels, weights = made_up(seed, bags, classes)
    stack = learn_stack(OutOfBag(labels, weights, {7: means}), 7)
    point = np.append(stack.trust, stack.corrections)

    def value(at):
        return objective(at[:bags], at[bags:].reshape(bags, classes, -1), means, labels, weights)

    assert (stack.trust >= 0).all()
    for step in np.vstack([np.eye(len(point)), -np.eye(len(point))]) * 1e-4:
        assert ((point + step)[:bags] < 0).any() or value(point + step) > value(point)
    expected = [shares(stack.trust, stack.corrections, means[:, i]) for i in range(len(labels))]
    np.testing.assert_allclose(stack.shares(means), expected, rtol=1e-12)


def test_a_misleading_bag_gets_no_trust():
    means, labels, weights = made_up(1, 2, 3, rows=200)
    assert learn_stack(OutOfBag(labels, weights, {1: means}), 1).trust[1] == 0


def test_a_stack_is_the_same_on_any_number_of_threads_and_leaves_that_number_alone():
    def learned(seed):
        means, labels, weights = made_up(seed, 5, 3, rows=90)
        stack = learn_stack(OutOfBag(labels, weights, {1: means}), 1)
        return np.append(stack.trust, stack.corrections).tolist()

    import_module("scipy.linalg")  # Its BLAS must be loaded before it can be limited.
    before = threadpool_info()
    with threadpool_limits(1, "blas"):
        expected = [learned(seed) for seed in range(12)]
    with ThreadPoolExecutor(4) as folds:
        assert list(folds.map(learned, range(12))) == expected
    assert threadpool_info() == before


def test_unlabelled_rows_and_those_in_every_bootstrap_are_not_used():
    means, labels, _ = made_up(2, 2, 3)
    weights = np.ones(len(labels))
    clean = learn_stack(OutOfBag(labels[2:], weights[2:], {1: means[:, 2:]}), 1)
    labels[0], means[:, 1], weights[0] = -1, np.nan, 1000
    assert (learn_stack(OutOfBag(labels, weights, {1: means}), 1).trust == clean.trust).all()
    labels[2:17] = -1
    with pytest.raises(CombinerError, match=r"needs 9 labelled out-of-bag rows.* there are 8"):
        learn_stack(OutOfBag(labels, weights, {1: means}), 1)


def test_a_mean_leaves_out_those_who_abstain_or_drew_the_row():
    proba = [[[1, 0], [0, 0], [1, 0]], [[0, 0], [0, 0], [1, 0]], [[0.5, 0.5], [1, 0], [1, 0]]]
    in_bag = np.array([[False, False, True], [False, False, True], [False, True, True]])
    means = OutOfBag.of(np.array(proba), in_bag, np.zeros(3, int), np.ones(3), sizes=[1, 3]).means
    np.testing.assert_array_equal(means[1][0], [[1, 0], [0.5, 0.5], [np.nan] * 2])
    np.testing.assert_array_equal(means[3][0], [[0.75, 0.25], [0.5, 0.5], [np.nan] * 2])


def test_on_a_test_row_the_members_take_turns_by_bag():
    stack = Stack(np.array([1.0, 0]), np.zeros((2, 2, 2)))
    members = np.array([[[0.99, 0.01]], [[0, 1]], [[0, 0]], [[0, 1]]])
    np.testing.assert_allclose(stack.shares_of_members(members), [[1 / 1.02, 0.02 / 1.02]])


@given(SEEDS, st.integers(1, 17), st.sampled_from([[1], [0.1, 0.7, 3]]))
def test_pruning_keeps_those_that_exact_arithmetic_keeps(seed, size, weights):
    generator = np.random.default_rng(seed)
    right, weights = generator.random((size, 6)) < 0.7, generator.choice(weights, 6)
    signs, kept = np.where(right, 1, -1), []

    def distance(member):
        margins = (Fraction(int(total), size) for total in signs[[*kept, member]].sum(axis=0))
        rows = zip(weights, margins, strict=True)
        return sum(Fraction(str(u)) * (margin - Fraction("0.075")) ** 2 for u, margin in rows)

    while len(kept) < ceil(size / 5):
        kept.append(min((c for c in range(size) if c not in kept), key=distance))
    training = Training.measured(np.ones(size), right, right, weights.astype(float))
    assert np.flatnonzero(pruned(training)).tolist() == sorted(kept)
