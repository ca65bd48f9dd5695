import math
import statistics

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import weka_gudel as wg
from tests.core.strategies import ensembles, schemes, tie_rules
from tests.helpers import MORE_SCHEMES, SCHEMES
from weka_gudel.core.voting import democratic_lead, weka_vote

THREE_MEMBERS = [[[0, 0.6, 0.4]], [[0.5, 0.1, 0.4]], [[0.5, 0.1, 0.4]]]


@pytest.mark.parametrize(
    ("scheme", "shares", "winner"),
    [
        ("democratic", [0.6667, 0.3333, 0], 0),
        ("probabilistic", [0.3333, 0.2667, 0.4], 2),
        ("aristocratic", [0.3333, 0.4, 0.2667], 1),
        ("quadratic", [0.3676, 0.2794, 0.3529], 0),
        ("exponential", [0.3356, 0.3149, 0.3495], 2),
    ],
)
def test_worked_values(scheme, shares, winner):
    outcome = wg.vote(wg.MemberPredictions(THREE_MEMBERS, [0]), scheme=scheme)
    assert outcome.shares[0] == pytest.approx(shares, abs=5e-5)
    assert outcome.predicted.tolist() == [winner]


def shares_by_the_formula(members, weights, scheme):
    classes = range(len(members[0]))
    voters = [(p, w) for p, w in zip(members, weights, strict=True) if any(p)]
    if not voters:
        return [1 / len(classes) for _ in classes]
    if not any(w for _, w in voters):
        voters = [(p, 1) for p, _ in voters]
    score = {
        "democratic": lambda k: sum(w for p, w in voters if p.index(max(p)) == k),
        "probabilistic": lambda k: sum(w * p[k] for p, w in voters),
        "aristocratic": lambda k: max(w * p[k] for p, w in voters),
        "quadratic": lambda k: sum(w * p[k] ** 2 for p, w in voters),
        "exponential": lambda k: sum(w * math.exp(p[k]) for p, w in voters),
        "product": lambda k: math.prod(p[k] ** (w / sum(w for _, w in voters)) for p, w in voters),
        "minimum": lambda k: min(p[k] for p, _ in voters),
        "median": lambda k: statistics.median(p[k] for p, _ in voters),
    }[scheme]
    if not any(map(score, classes)):
        return [1 / len(classes) for _ in classes]
    return [score(k) / sum(map(score, classes)) for k in classes]


@given(ensembles(), st.sampled_from(SCHEMES + MORE_SCHEMES))
def test_shares_follow_the_formulas_row_by_row(bag, scheme):
    expected = [
        shares_by_the_formula(members, bag.member_weights, scheme)
        for members in bag.proba.transpose(1, 0, 2).tolist()
    ]
    np.testing.assert_allclose(wg.vote(bag, scheme=scheme).shares, expected, atol=1e-14)


@given(ensembles(most_classes=2))
def test_with_two_classes_quadratic_picks_what_probabilistic_picks(bag):
    quadratic, probabilistic = (wg.vote(bag, scheme=s) for s in ("quadratic", "probabilistic"))
    assert (quadratic.predicted == probabilistic.predicted).all()


@given(ensembles(), schemes, tie_rules)
def test_a_row_votes_alike_alone_and_among_others(bag, scheme, ties):
    whole = wg.vote(bag, scheme=scheme, ties=ties, seed=7)
    rows = bag.rows[::-2]
    part = wg.MemberPredictions(
        bag.proba[:, rows], bag.y_true[rows], member_weights=bag.member_weights, rows=rows
    )
    assert (wg.vote(part, scheme=scheme, ties=ties, seed=7).winners == whole.winners[rows]).all()


def test_an_array_of_many_blocks_votes_as_plain_numpy_does():
    proba = np.random.default_rng(1).dirichlet(np.ones(5), (20, 6000))
    proba[3, 4000] = 0
    scores = np.square(proba).sum(axis=0)
    outcome = wg.vote(wg.MemberPredictions(proba, np.zeros(6000)), scheme="quadratic")
    np.testing.assert_allclose(outcome.shares, scores / scores.sum(axis=1, keepdims=True))


def test_confidence_trusts_one_large_leaf_over_two_small_ones():
    counts = np.array([[[1, 0]], [[1, 0]], [[0, 18]]])
    bag = wg.MemberPredictions(counts / counts.sum(2, keepdims=True), [0], leaf_counts=counts)
    scores = 2 * np.array([2, 1]) / 3 * (1 / 3) + np.array([1, 19]) / 20 * (18 / 20)
    assert wg.vote(bag, scheme="confidence").shares[0] == pytest.approx(scores / scores.sum())


def test_random_ties_follow_the_stated_draw():
    rows = np.arange(500)[::-1] * 3
    tied = wg.MemberPredictions(
        np.tile([1 / 3, 0, 1 / 3, 1 / 3], (1, 500, 1)), [0] * 500, rows=rows
    )
    raw = np.random.PCG64(42).random_raw(1500).tolist()
    expected = [[0, 2, 3][(raw[row] >> 11) * 3 // 2**53] for row in rows]
    assert wg.vote(tied, seed=42).predicted.tolist() == expected


def test_probability_breaks_a_tie_by_mean_probability_then_by_index():
    proba = [[[0.5, 0.1, 0.4], [0.1, 0.6, 0.3]], [[0.0, 0.55, 0.45], [0.1, 0.3, 0.6]]]
    outcome = wg.vote(wg.MemberPredictions(proba, [0, 0]), scheme="democratic", ties="probability")
    assert outcome.predicted.tolist() == [1, 1]


def test_only_first_sees_a_difference_within_the_tolerance():
    bag = wg.MemberPredictions([[[0.5 - 1e-14, 0.5 + 1e-14], [0.5 - 1e-11, 0.5 + 1e-11]]], [0, 0])
    assert wg.vote(bag, ties="first").predicted.tolist() == [1, 1]
    assert wg.vote(bag, ties="split").winners.tolist() == [[True, True], [False, True]]
    assert wg.decompose(bag, ties="first").tie_rate == 0.5


@pytest.mark.parametrize("scheme", SCHEMES)
def test_an_abstainer_changes_nothing_and_if_all_abstain_all_tie(scheme):
    plain = wg.MemberPredictions(THREE_MEMBERS, [0], member_weights=[1, 2, 3])
    joined = wg.MemberPredictions([*THREE_MEMBERS, [[0, 0, 0]]], [0], member_weights=[1, 2, 3, 9])
    assert wg.vote(joined, scheme=scheme).shares == pytest.approx(
        wg.vote(plain, scheme=scheme).shares
    )
    silent = wg.vote(wg.MemberPredictions(np.zeros((2, 1, 4)), [0]), scheme=scheme, ties="split")
    assert silent.shares.tolist() == [[0.25] * 4]
    assert silent.winners.all()


def test_weka_leaves_a_row_unclassified_if_all_abstain():
    bag = wg.MemberPredictions([[[0, 0], [0.3, 0.7]], [[0, 0], [0, 0]]], [0, 0])
    assert weka_vote(bag).winners.tolist() == [[False, False], [False, True]]


def test_the_democratic_lead_counts_no_vote_for_an_abstainer():
    proba = np.array([[[1, 0], [1, 0]], [[0, 1], [0.6, 0.4]], [[0, 0], [0.5, 0.5]]])
    assert democratic_lead(proba).tolist() == [0, 3]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheme": "demcratic"}, "Did you mean 'democratic'"),
        ({"ties": "last"}, "'random', 'split', 'probability', 'first'"),
        ({"scheme": "confidence"}, "needs leaf_counts"),
        ({"seed": -1}, "seed must be"),
        ({"scheme": lambda proba, weights: proba}, "must return the shape"),
        ({"scheme": lambda proba, weights: -proba[0]}, "not negative"),
    ],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(wg.GudelError, match=message):
        wg.vote(wg.MemberPredictions(THREE_MEMBERS, [0]), **options)
