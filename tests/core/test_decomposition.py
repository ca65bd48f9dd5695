from collections import Counter
from dataclasses import asdict
from itertools import combinations, product
from math import e, isnan

import numpy as np
import pytest
from hypothesis import given
from pytest import approx  # noqa: PT013

import weka_gudel as wg
from tests.core.strategies import bases, ensembles, schemes, tie_rules
from tests.helpers import SCHEMES


def of_votes(*instances):
    """Decompose democratic votes written as in the paper: T is a right vote, F a wrong one."""
    proba = [[[1, 0] if vote == "T" else [0, 1] for vote in votes] for votes in instances]
    bag = wg.MemberPredictions(np.transpose(proba, (1, 0, 2)), [0] * len(instances))
    return wg.decompose(bag, scheme="democratic")


def test_the_papers_three_members_on_four_instances():
    found = Counter()
    for members in product(combinations(range(4), 2), repeat=3):
        d = of_votes(*("".join("FT"[i in right] for right in members) for i in range(4)))
        assert d.member_loss == approx(0.5)
        found[d.loss] += 1
        if d.loss != 0.5:
            expected = (1 / 3, 0) if d.loss == 0.25 else (0, 1 / 3)
            assert (d.diversity_when_right, d.diversity_when_wrong) == approx(expected)
    assert found == {0.25: 24, 0.5: 168, 0.75: 24}


@pytest.mark.parametrize(
    ("instance", "votes", "signs"),
    [
        (0, "TTF", {"diversity_when_right": 1, "diversity": 1, "member_loss": 1, "loss": 0}),
        (3, "FTF", {"diversity_when_wrong": 1, "diversity": 1, "member_loss": -1, "loss": 0}),
        (2, "FTF", {"loss": 1, "diversity": 0}),
        (4, "FTT", {"loss": -1, "diversity": 0}),
    ],
)
def test_the_papers_five_instances(instance, votes, signs):
    instances = ["TTT", "TFT", "FTT", "FFF", "FFT"]
    before = asdict(of_votes(*instances))
    instances[instance] = votes
    after = asdict(of_votes(*instances))
    assert {name: np.sign(round(after[name] - before[name], 12)) for name in signs} == signs


@given(ensembles(), schemes, tie_rules, bases)
def test_the_identities_and_lemma_2_hold_for_any_number_of_classes(bag, scheme, ties, basis):
    d = wg.decompose(bag, scheme=scheme, ties=ties, basis=basis)
    right, wrong = np.nan_to_num([d.diversity_when_right, d.diversity_when_wrong])
    assert d.loss == approx(d.member_loss - d.good_diversity + d.bad_diversity, abs=1e-12)
    assert d.diversity == approx((1 - d.loss) * right + d.loss * wrong, abs=1e-12)
    denominator = 1 - d.diversity_when_right - d.true_share_when_wrong
    if abs(denominator) > 1e-3:
        assert d.loss == approx((d.member_loss - d.diversity_when_right) / denominator, abs=1e-9)
    if basis == "votes":
        assert d.diversity <= 1 - 1 / len(bag.classes) + 1e-12


@given(ensembles(most_classes=2), schemes, tie_rules, bases)
def test_lemma_1(bag, scheme, ties, basis):
    for i in np.flatnonzero(bag.y_true >= 0)[:5]:
        one = wg.MemberPredictions(bag.proba[:, [i]], bag.y_true[[i]], rows=[i])
        d = wg.decompose(one, scheme=scheme, ties=ties, basis=basis)
        if d.loss in (0, 1):
            assert d.loss == approx(d.member_loss + (1 if d.loss else -1) * d.diversity, abs=1e-12)


@given(ensembles(most_classes=2), schemes, tie_rules, bases)
def test_lemmas_3_to_5(bag, scheme, ties, basis):
    d = wg.decompose(bag, scheme=scheme, ties=ties, basis=basis)
    if 0 < d.loss < 1:
        right, wrong = d.diversity_when_right, d.diversity_when_wrong
        assert d.true_share_when_wrong == approx(wrong, abs=1e-12)
        assert d.loss * (1 - right - wrong) == approx(d.member_loss - right, abs=1e-12)
        assert d.loss * (1 - 2 * right) == approx(
            d.member_loss + d.diversity - 2 * right, abs=1e-12
        )
        assert d.loss * (1 - 2 * wrong) == approx(d.member_loss - d.diversity, abs=1e-12)


@given(ensembles())
def test_on_beliefs_all_schemes_share_one_member_loss(bag):
    assert len({wg.decompose(bag, scheme=s, basis="beliefs").member_loss for s in SCHEMES}) == 1


@given(ensembles(), schemes)
def test_a_weight_counts_as_copies_and_an_unlabelled_row_as_none(bag, scheme):
    weights = 1 + np.arange(len(bag.y_true)) % 3
    copies = np.repeat(bag.rows, weights * (bag.y_true >= 0))
    weighted = wg.MemberPredictions(bag.proba, bag.y_true, instance_weights=weights)
    copied = wg.MemberPredictions(bag.proba[:, copies], bag.y_true[copies], rows=copies)
    found, expected = (asdict(wg.decompose(p, scheme=scheme)) for p in (weighted, copied))
    assert found == approx(expected, nan_ok=True)


def test_split_is_the_expectation_of_random():
    bag = wg.MemberPredictions(np.tile([[[1, 0, 0]], [[0, 1, 0]]], (1, 20_000, 1)), [0] * 20_000)
    assert wg.decompose(bag, ties="split").loss == 0.5
    assert wg.decompose(bag, ties="random").loss == approx(0.5, abs=0.01)


@pytest.mark.parametrize("classes", [2, 5, 26])
def test_perfect_members_have_a_member_loss_under_exponential_voting(classes):
    bag = wg.MemberPredictions(np.eye(classes)[None], np.arange(classes))
    d = wg.decompose(bag, scheme="exponential")
    assert d.member_loss == approx((classes - 1) / (e + classes - 1))


def test_a_mean_over_an_empty_set_is_nan():
    perfect, hopeless = of_votes("TTF"), of_votes("FFT")
    assert isnan(perfect.diversity_when_wrong)
    assert isnan(perfect.true_share_when_wrong)
    assert isnan(hopeless.diversity_when_right)
    assert isnan(wg.decompose(wg.MemberPredictions([[[1, 0]]], [-1])).loss)
