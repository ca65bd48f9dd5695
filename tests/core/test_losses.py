from dataclasses import asdict
from math import isnan

import numpy as np
import pytest
import sklearn
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx  # noqa: PT013
from scipy.stats import gmean
from sklearn.metrics import brier_score_loss, log_loss

import weka_gudel as wg
from tests.core.strategies import bases, ensembles, schemes, tie_rules

seeds = st.integers(0, 2**32)


@pytest.mark.filterwarnings("ignore:Exponential vote shares")
@given(ensembles(), schemes, tie_rules, bases, seeds)
def test_the_identity_under_costs(bag, scheme, ties, basis, seed):
    costs = np.random.default_rng(seed).integers(-2, 9, (len(bag.classes),) * 2)
    d = wg.decompose(bag, scheme=scheme, ties=ties, basis=basis, cost_matrix=costs)
    assert d.loss == approx(d.member_loss - d.good_diversity + d.bad_diversity, abs=1e-11)
    assert min(d.good_diversity, d.bad_diversity) >= 0
    assert all(
        map(isnan, (d.diversity_when_right, d.diversity_when_wrong, d.true_share_when_wrong))
    )


@given(ensembles(), schemes, bases)
def test_unit_costs_are_zero_one_loss(bag, scheme, basis):
    options = {"scheme": scheme, "ties": "split", "basis": basis}
    costly = asdict(wg.decompose(bag, cost_matrix=1 - np.eye(len(bag.classes)), **options))
    plain = asdict(wg.decompose(bag, **options))
    for term in ("loss", "member_loss", "diversity", "good_diversity", "bad_diversity"):
        assert costly[term] == approx(plain[term], abs=1e-12)


def test_costs_run_from_the_true_class_to_the_predicted():
    bag, costs = wg.MemberPredictions([[[0.7, 0.3]]], [0]), [[0, 1], [5, 0]]
    assert wg.vote(bag, cost_matrix=costs).predicted.tolist() == [1]
    d = wg.decompose(bag, cost_matrix=costs)
    assert (d.loss, d.member_loss, d.diversity) == approx((1, 0.3, 3.5))
    with pytest.warns(UserWarning, match="always predicts one class"):
        wg.vote(bag, scheme="exponential", cost_matrix=costs)


@given(ensembles(), st.sampled_from(["brier", "log"]))
def test_the_identity_under_brier_and_log(bag, loss):
    d = wg.decompose(bag, loss_function=loss)
    assert d.loss == approx(d.member_loss - d.diversity, abs=1e-10)
    assert d.diversity >= -1e-12


@given(seeds)
def test_the_identity_under_squared_loss_with_abstainers(seed):
    generator = np.random.default_rng(seed)
    predictions, targets = generator.normal(size=(4, 9, 1)), generator.normal(size=9)
    predictions[1:][generator.random((3, 9, 1)) < 0.3], targets[0] = np.nan, np.nan
    d = wg.decompose(wg.MemberPredictions(predictions, targets), loss_function="squared")
    assert d.loss == approx(d.member_loss - d.diversity)
    assert d.loss == approx(np.nanmean((np.nanmean(predictions, 0)[:, 0] - targets) ** 2))


@pytest.mark.skipif(sklearn.__version__.startswith("1.6"), reason="its Brier score is binary")
def test_brier_and_log_equal_scikit_learns():
    generator = np.random.default_rng(1)
    proba, y = generator.dirichlet(np.ones(3), (4, 50)), generator.integers(0, 3, 50)
    proba[0, :, :] = np.eye(3)[(y + 1) % 3]
    bag = wg.MemberPredictions(proba, y)
    assert wg.decompose(bag, loss_function="brier").loss == approx(
        brier_score_loss(y, proba.mean(0))
    )
    combined = gmean(proba.clip(1e-6))
    expected = log_loss(y, combined / combined.sum(1, keepdims=True))
    assert wg.decompose(bag, loss_function="log").loss == approx(expected)


@pytest.mark.parametrize(
    ("proba", "options", "message"),
    [
        ([[[1, 0]]], {"loss_function": "squared"}, "does not suit a target that is a class"),
        ([[[2.5]]], {"loss_function": "brier"}, "does not suit a target that is numeric"),
        ([[[2.5]]], {}, "numeric target has no votes"),
        ([[[1, 0]]], {"cost_matrix": np.eye(3)}, r"shape \(3, 3\), but there are 2 classes"),
        ([[[1, 0]]], {"cost_matrix": np.eye(2), "loss_function": "log"}, "only with it"),
        ([[[1, 0]]], {"loss_function": "hinge"}, "Unknown loss function"),
    ],
)
def test_a_loss_that_does_not_fit(proba, options, message):
    with pytest.raises(wg.GudelError, match=message):
        wg.decompose(wg.MemberPredictions(proba, [0]), **options)
