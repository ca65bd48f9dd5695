from dataclasses import replace

import numpy as np
import pytest

import weka_gudel as wg
from weka_gudel.core.training import Training
from weka_gudel.core.weights import WEIGHTINGS

PROBA = [[[0.2, 0.8], [1, 0]]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"proba": PROBA[0]}, r"shape \(members, instances, classes\)"),
        ({"proba": [[[0.2, 0.8], [2, 1]]]}, r"proba\[0, 1\] is not a distribution"),
        ({"proba": [[[1.2, -0.2], [1, 0]]]}, r"proba\[0, 0\] is not a distribution"),
        ({"proba": [[[np.nan, 1], [1, 0]]]}, r"proba\[0, 0\] is not a distribution"),
        ({"y_true": [0]}, r"y_true must have the shape \(2,\)"),
        ({"y_true": [0, 2]}, "from -1 to 1; it holds 2"),
        ({"y_true": [0, 0.5]}, "it holds 0.5"),
        ({"y_true": ["yes", "no"]}, "y_true must be an array of numbers"),
        ({"classes": ["a"]}, "classes has 1 names"),
        ({"classes": ["a", "a"]}, "more than once"),
        ({"member_weights": [-1]}, "member_weights must be finite and not negative"),
        ({"instance_weights": [1, np.inf]}, "instance_weights must be finite"),
        ({"rows": [0, -1]}, "rows must hold whole numbers"),
    ],
)
def test_bad_arrays_are_refused(arguments, message):
    with pytest.raises(wg.GudelError, match=message):
        wg.MemberPredictions(**{"proba": PROBA, "y_true": [0, 1], **arguments})


def test_it_is_frozen_but_leaves_the_callers_array_writable():
    proba = np.array(PROBA, float)
    bag = wg.MemberPredictions(proba, [0, 1])
    with pytest.raises(AttributeError):
        bag.y_true = [1, 1]
    with pytest.raises(ValueError, match="read-only"):
        bag.proba[0] = 0
    assert proba.flags.writeable


def test_all_zero_weights_fall_back_to_uniform():
    bag = wg.MemberPredictions(PROBA * 4, [0, 1], member_weights=[0] * 4)
    assert bag.member_weights.tolist() == [0.25] * 4


def with_accuracies(*values):
    return replace(Training.unmeasured(np.ones(3)), accuracies=np.column_stack([values, values]))


def test_a_member_with_no_row_out_of_its_bag_gets_the_others_mean():
    assert WEIGHTINGS["oob"].weigh(with_accuracies(0.5, np.nan, 1)).tolist() == [0.5, 0.75, 1]


def test_best_is_the_first_among_equals():
    assert WEIGHTINGS["best"].weigh(with_accuracies(0.5, 0.9, 0.9)).tolist() == [0, 1, 0]
