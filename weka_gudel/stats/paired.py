"""Paired tests of two results on one data set."""

import numpy as np

from weka_gudel.core.arrays import Floats


def corrected_t_test(differences: Floats, test_to_training: float) -> float:
    """The two-sided p of Nadeau and Bengio's corrected resampled t-test, as Weka computes it.

    `differences` has one value a fold; `test_to_training` is the ratio of the folds' sizes.
    """
    mean, error = differences.mean(), corrected_error(differences, test_to_training)
    if error == 0:
        return 1.0 if mean == 0 else 0.0
    return _two_tails_of_t(abs(mean / error), len(differences) - 1)


def corrected_error(differences: Floats, test_to_training: float) -> float:
    """The standard error of their mean, allowing for the folds' shared training rows."""
    return float(np.sqrt((1 / len(differences) + test_to_training) * differences.var(ddof=1)))


def t_above(t: float, freedom: int) -> float:
    """The chance that Student's t exceeds a value."""
    tail = _two_tails_of_t(abs(t), freedom) / 2
    return tail if t >= 0 else 1 - tail


def _two_tails_of_t(t: float, freedom: int) -> float:
    """By the finite series for whole degrees of freedom.

    Every run's verdict needs it, and importing SciPy would take a tenth of a small run.
    """
    angle = np.arctan(t / np.sqrt(freedom))
    is_odd = freedom % 2
    steps = np.arange(1 + is_odd, freedom - 1, 2)
    terms = np.cumprod(steps / (steps + 1) * np.cos(angle) ** 2)
    series = np.sin(angle) * (1 + terms.sum()) * (freedom > 1)
    inside = 2 / np.pi * (angle + np.cos(angle) * series) if is_odd else series
    return float(max(1 - inside, np.finfo(float).eps))


def mcnemar(fixed: int, broken: int) -> float:
    """The exact two-sided p for the rows that only one, or only the other, gets right."""
    from scipy.special import bdtr

    return min(1.0, float(2 * bdtr(min(fixed, broken), fixed + broken, 0.5)))


def holm(p_values: Floats) -> Floats:
    """Adjust a family of p values by Holm's method. A NaN stays one, but counts in the family."""
    order = p_values.argsort()
    scaled = p_values[order] * np.arange(len(p_values), 0, -1)
    return np.minimum(1, np.maximum.accumulate(scaled))[order.argsort()]
