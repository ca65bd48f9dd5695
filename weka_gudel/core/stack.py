"""The stack's mathematics: a logarithmic pool of bags, learned from their out-of-bag rows.

With p_b the mean distribution of bag b,

    score(k) = Σ_b β_b·ln(p_b(k) + 0.01) + Σ_b Σ_j W[b, j, k]·p_b(j),    q = softmax(score)

and β ≥ 0 and W minimise  −Σ u·ln q(y) + ½·Σ (β_b − 1/B)² + (5/2)·Σ W².

For numbers it is Σ_b w_b·p_b. With G the mean products of the bags' residuals on n rows, w ≥ 0
with Σ w = 1 minimises  wᵀ·(G / min diag G + I / n)·w.
"""

import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Floats, Ints, bags_in_turn, uniform_draws
from weka_gudel.core.training import OutOfBag, mean_of
from weka_gudel.errors import CombinerError

# scikit-learn's checks fit 10 rows, and Bagging's seeds draw one of them into every bootstrap.
LEAST_ROWS = 9

_FLOOR = 0.01  # Saved models were learned with it, so it cannot change.
_RIDGE = 5
_PARTS, _MOST_FOR_AN_ESTIMATE = 5, 100_000
# Tight enough that another optimiser's shares agree within 1e-4.
_STOP = {"ftol": 1e-14, "gtol": 1e-7, "maxcor": 20}
# Enough for an estimate. The curvatures soon change, so a second search measures them anew.
_ROUGH = _STOP | {"maxiter": 8}, _STOP | {"ftol": 1e-6}


class _OneThread:
    """OpenBLAS on one thread, since its rounding depends on how many share a product.

    The limit is the whole process's, so the first fold in sets it and the last out lifts it.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_limited())
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


@contextmanager
def _limited() -> Iterator[None]:
    """Only the thread that set a limit can lift it, so it is one that outlasts the folds."""
    with ThreadPoolExecutor(1) as keeper:
        limit = keeper.submit(_libraries().limit, limits=1).result()
        try:
            yield
        finally:
            keeper.submit(limit.restore_original_limits).result()


@cache
def _libraries() -> Any:
    """NumPy's and SciPy's. Only those that are loaded can be found."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(internal_api="openblas")


one_blas_thread = _OneThread()


@dataclass(frozen=True, eq=False)
class Stack:
    """`trust` is β, (bags,), and `corrections` W, (bags, classes, classes). Numbers have only w.

    `sizes` are the bags' numbers of members. Without them, the bags are of one size.
    Pickled estimators name this class, so it must keep its name and its module.
    """

    trust: Floats
    corrections: Floats
    sizes: tuple[int, ...] = ()

    def bags_of(self, members: int) -> Ints:
        """The bag of each member. They take turns, and the bags' means may stand in for them."""
        alike = [members // len(self.trust)] * len(self.trust)
        return bags_in_turn(self.sizes if sum(self.sizes) == members else alike)

    def weights_of(self, members: int) -> Floats:
        """Each member's weight, on any scale, if a bag's members share its trust."""
        sizes = np.bincount(bags := self.bags_of(members))
        return np.asarray((self.trust * (sizes.max() / sizes))[bags])

    def shares(self, means: Floats) -> Floats:
        """From the bags' means, (bags, rows, classes), to q, (rows, classes)."""
        return _softmax(_Inputs(means).scores(self.trust, self.corrections))[0].T.copy()

    def shares_of_members(self, proba: Floats) -> Floats:
        """From the members' distributions, (members, rows, classes), to q."""
        if len(proba) == len(self.trust):  # Each stands for a bag, so all are taken at once.
            return self.shares(mean_of(np.concatenate(proba)[None]).reshape(proba.shape))
        bags = self.bags_of(len(proba))
        return self.shares(np.array([mean_of(proba[bags == b]) for b in range(len(self.trust))]))


def learn_stack(out_of_bag: OutOfBag, size: int) -> Stack:
    """If it would never see some class, it learns nothing, lest it learn to rule that out."""
    problem = _Problem(*_enough_rows(out_of_bag, size))
    is_blind = len(out_of_bag.unseen_classes(size)) > 0
    return Stack(*problem.parted(problem.prior)) if is_blind else _optimum(problem)


def learn_mean(out_of_bag: OutOfBag, size: int) -> Stack:
    """The weights of a numeric target's bags."""
    from scipy.optimize import nnls

    means, targets, weights = _enough_rows(out_of_bag, size)
    residuals = means[..., 0] - targets
    residuals /= abs(residuals).max() or 1
    products = np.einsum("bi,ci,i->bc", residuals, residuals, weights)
    # A bag that never errs would leave nothing to divide by.
    least = max(products.diagonal().min(), 1e-12 * products.max()) or 1
    lower = np.linalg.cholesky(products / least + np.eye(len(means)) / len(targets))
    # The least vᵀ·A·v − 2·Σ v, with no v negative, is in proportion to the weights.
    found, _ = nnls(lower.T, np.linalg.solve(lower, np.ones(len(means))))
    return Stack(found / found.sum(), np.empty(0))


def _enough_rows(out_of_bag: OutOfBag, size: int) -> tuple[Floats, Ints, Floats]:
    usable = out_of_bag.usable(size)
    if (rows := np.count_nonzero(usable[2])) < LEAST_ROWS:
        raise CombinerError(too_few_rows(f"there are {rows}"), "the stack")
    return usable


def cross_fitted(out_of_bag: OutOfBag, size: int, units: Ints, jobs: int = 1) -> Floats:
    """q for the usable rows, each from a stack learned without its fifth of the `units`."""
    means, labels, weights = out_of_bag.usable(size)
    units = np.unique(units, return_inverse=True)[1]
    is_weightless = np.bincount(units, weights) == 0
    if len(out_of_bag.unseen_classes(size)) or np.count_nonzero(~is_weightless) < 2:
        return learn_stack(out_of_bag, size).shares(means)
    # Those that have weight are dealt out first, so that every stack gets some. They go class by
    # class, or each stack would lean to the class that its part lacks.
    strata = labels[np.unique(units, return_index=True)[1]]
    order = np.lexsort([uniform_draws(1, len(strata)), strata, is_weightless])
    part = order.argsort()[units] % _PARTS
    shares = np.empty(means.shape[1:])

    def score(number: int) -> None:
        held, rows = part == number, np.flatnonzero(part != number)
        rows = rows[np.sort(uniform_draws(1, len(rows)).argsort()[:_MOST_FOR_AN_ESTIMATE])]
        stack = _optimum(_Problem(means[:, rows], labels[rows], weights[rows]), _ROUGH)
        shares[held] = stack.shares(means[:, held])

    with ThreadPoolExecutor(jobs) as threads:
        list(threads.map(score, np.unique(part)))
    return shares


@one_blas_thread()
def _optimum(problem: "_Problem", searches: Sequence[dict[str, float]] = (_STOP,)) -> Stack:
    point = problem.prior
    for options in searches:
        point = _searched(problem, point, options)
    return Stack(*problem.parted(point))


def _searched(problem: "_Problem", start: Floats, options: dict[str, float]) -> Floats:
    from scipy.optimize import Bounds, minimize

    # In these units the objective curves about equally in all directions, which saves steps.
    units = 1 / np.sqrt(problem.curvatures(start))

    def objective(point: Floats) -> tuple[float, Floats]:
        value, gradient = problem.value_and_gradient(point * units)
        return value, gradient * units

    bounds = Bounds(np.where(np.arange(len(units)) < problem.bags, 0, -np.inf), np.inf)
    found = minimize(
        objective, start / units, jac=True, method="L-BFGS-B", bounds=bounds, options=options
    )
    return np.asarray(found.x * units)


def too_few_rows(found: str) -> str:
    return (
        f"The stack needs {LEAST_ROWS} labelled out-of-bag rows to learn from, and {found}. "
        "Give more members or more rows, or use another scheme."
    )


class _Inputs:
    """The bags' means with the rows innermost, since NumPy is slow on short runs of classes."""

    def __init__(self, means: Floats) -> None:
        by_class = np.ascontiguousarray(means.transpose(0, 2, 1))
        self.logs = by_class.clip(0)
        np.log(np.add(self.logs, _FLOOR, self.logs), self.logs)
        self.means = by_class.reshape(len(means) * means.shape[2], -1)

    def scores(self, trust: Floats, corrections: Floats) -> Floats:
        """(classes, rows)"""
        corrected = corrections.reshape(len(self.means), -1).T @ self.means
        return np.asarray(np.einsum("b,bki->ki", trust, self.logs) + corrected)


class _Problem:
    """A point is β followed by W."""

    def __init__(self, means: Floats, labels: Ints, weights: Floats) -> None:
        self._inputs, self._weights = _Inputs(means), weights / weights.mean()
        self._truth = labels, np.arange(len(labels))
        self.bags, _, self._classes = means.shape
        counts = self.bags, self.bags * self._classes**2
        self.prior = np.repeat([1 / self.bags, 0], counts)
        self._ridge = np.repeat([1, _RIDGE], counts)

    def parted(self, point: Floats) -> tuple[Floats, Floats]:
        return point[: self.bags], point[self.bags :].reshape(self.bags, -1, self._classes)

    def value_and_gradient(self, point: Floats) -> tuple[float, Floats]:
        scores = self._inputs.scores(*self.parted(point))
        misses, log_totals = _softmax(scores)
        misses[self._truth] -= 1
        misses *= self._weights
        away = point - self.prior
        value = (self._weights * (log_totals - scores[self._truth])).sum()
        by_trust = np.einsum("bki,ki->b", self._inputs.logs, misses)
        gradient = np.append(by_trust, self._inputs.means @ misses.T)
        return value + (self._ridge * away**2).sum() / 2, gradient + self._ridge * away

    def curvatures(self, point: Floats) -> Floats:
        """The Hessian's diagonal."""
        q, logs = _softmax(self._inputs.scores(*self.parted(point)))[0], self._inputs.logs
        variances = (
            np.einsum("ki,bki,bki->bi", q, logs, logs) - np.einsum("ki,bki->bi", q, logs) ** 2
        )
        by_correction = self._inputs.means**2 @ (q * (1 - q) * self._weights).T
        by_trust = (variances * self._weights).sum(axis=1)
        return np.asarray(np.append(by_trust, by_correction) + self._ridge)


def _softmax(scores: Floats) -> tuple[Floats, Floats]:
    """The softmax over the first axis, and the logarithm of its denominator."""
    top = scores.max(axis=0)
    powers = np.exp(scores - top)
    totals = powers.sum(axis=0)
    powers /= totals
    return powers, top + np.log(totals)
