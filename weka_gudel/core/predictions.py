"""The one array from which every vote, decomposition and curve is derived."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from weka_gudel.core.arrays import (
    ROUNDING_BELOW_ZERO,
    UNLABELLED,
    Bools,
    Floats,
    Ints,
    normalised,
    read_only,
)
from weka_gudel.errors import InputError, quoted

# Wide enough for float32 and for probabilities saved with six digits.
_SUM_TOLERANCE = 1e-4
# Blocks of this many values stay in the processor's cache, and bound temporary memory.
_BLOCK_VALUES = 2**19
# Random ties draw one number for each row up to the last.
_LAST_ROW = 10**8


@dataclass(frozen=True, eq=False, init=False, repr=False)
class MemberPredictions:
    """What each member of an ensemble believes about each test instance.

    It is checked once and then frozen. Each parameter but `check_sums` is also an attribute.

    Parameters
    ----------
    proba : array-like of shape (members, instances, classes)
        Each member's distribution. One that is all zeros abstains on that instance.
        A C-ordered float64 array is not copied, so leave it unchanged afterwards.
        For a numeric target the last axis has length 1, and NaN abstains.
    y_true : array-like of shape (instances,)
        Class indices, or −1 for an unlabelled instance, which is voted on but not scored.
        For a numeric target, its values, or NaN.
    classes : iterable of length classes, optional
        The classes' names, kept as a tuple of str; "0", "1" and so on by default.
    member_weights : array-like of shape (members,), optional
        Of any scale; kept scaled to sum to 1. Uniform by default, or if all are zero.
    instance_weights : array-like of shape (instances,), optional
        The weights of every mean over instances; 1 by default.
    rows : array-like of int, shape (instances,), optional
        The instances' positions in their file, which fix how random ties fall;
        0 to n − 1 by default.
    leaf_counts : array-like of shape (members, instances, classes), optional
        For trees, the class counts in each instance's leaf, which confidence voting needs.
    check_sums : bool, default=True
        False lets a distribution have any sum. It then votes as it is, as in Weka's Bagging.

    Raises
    ------
    GudelError
        If the shapes disagree, a distribution is none, or a weight or class is out of range.

    See Also
    --------
    MemberPredictions.from_sklearn : From a fitted ensemble.
    Results.members : From the folds of a study.

    Examples
    --------
    >>> MemberPredictions([[[0.9, 0.1]], [[0.4, 0.6]], [[0.4, 0.6]]], [0])
    MemberPredictions(members=3, instances=1, classes=2)
    """

    proba: Floats
    y_true: NDArray[Any]
    classes: tuple[str, ...]
    member_weights: Floats
    instance_weights: Floats
    rows: Ints
    leaf_counts: Floats | None
    _has_abstainer: Bools

    def __init__(
        self,
        proba: ArrayLike,
        y_true: ArrayLike,
        *,
        classes: Iterable[object] | None = None,
        member_weights: ArrayLike | None = None,
        instance_weights: ArrayLike | None = None,
        rows: ArrayLike | None = None,
        leaf_counts: ArrayLike | None = None,
        check_sums: bool = True,
    ) -> None:
        proba = _numbers("proba", proba)
        if proba.ndim != 3 or 0 in (proba.shape[0], proba.shape[2]):
            raise InputError(
                "proba must have the shape (members, instances, classes), with at least one "
                f"member and one class; it has {proba.shape}."
            )
        members, instances, class_count = proba.shape
        rows = np.arange(instances) if rows is None else rows
        vars(self).update(
            proba=read_only(proba),
            y_true=_targets(y_true, instances, class_count),
            classes=_class_names(classes, class_count),
            member_weights=read_only(normalised(_weights("member", member_weights, members))),
            instance_weights=read_only(_weights("instance", instance_weights, instances)),
            rows=_indices("rows", rows, instances, 0, _LAST_ROW),
            leaf_counts=None if leaf_counts is None else _leaf_counts(leaf_counts, proba.shape),
            _has_abstainer=_abstentions(proba, check_sums),
        )

    @classmethod
    def from_sklearn(cls, ensemble: object, X: Any, y: ArrayLike) -> "MemberPredictions":  # noqa: N803
        """Ask the members of a fitted ensemble about `X`, whose true labels are `y`.

        Parameters
        ----------
        ensemble : estimator or list of estimators
            One of scikit-learn's bagging, forest and voting ensembles, mlxtend's
            ``EnsembleVoteClassifier`` or a `GudelClassifier`, also at the end of a Pipeline or
            inside a search; or a list of fitted models.
        X : array-like, DataFrame or sparse matrix of shape (instances, features)
            The test instances, as the ensemble takes them.
        y : array-like of shape (instances,)
            Their labels, or numeric targets. A missing one leaves its row unscored.

        Returns
        -------
        MemberPredictions
            A voting ensemble's weights become the members' weights.

        Raises
        ------
        GudelError
            If the ensemble is not fitted, or its members cannot be reached or do not vote.

        Examples
        --------
        >>> from sklearn.datasets import load_iris
        >>> from sklearn.ensemble import RandomForestClassifier
        >>> X, y = load_iris(return_X_y=True)
        >>> forest = RandomForestClassifier(5, random_state=0).fit(X[::2], y[::2])
        >>> MemberPredictions.from_sklearn(forest, X[1::2], y[1::2])
        MemberPredictions(members=5, instances=75, classes=3)
        """
        from weka_gudel.core.scikit_learn import member_arguments

        return cls(**member_arguments(ensemble, X, y))

    @property
    def is_numeric(self) -> bool:
        """Whether the members predict a number, and not a class.

        Returns
        -------
        bool
            True if the last axis of `proba` has length 1.

        Examples
        --------
        >>> MemberPredictions([[[2.5]], [[3.5]]], [3.0]).is_numeric
        True
        """
        return bool(self.proba.shape[2] == 1)

    def __repr__(self) -> str:
        members, instances, classes = self.proba.shape
        return f"MemberPredictions({members=}, {instances=}, {classes=})"


def sums_to_one(totals: Floats) -> Bools:
    """Mark the sums that are 1, or 0 for a member that abstains."""
    return np.asarray((abs(totals - 1) <= _SUM_TOLERANCE) | (totals == 0))


def voting_blocks(
    predictions: MemberPredictions, values: Floats | None = None
) -> Iterator[tuple[slice | Ints, Floats, Floats]]:
    """Yield blocks of (instances, their distributions, weights) with the abstainers left out.

    So no scheme meets an abstention. Instances on which all abstain are not yielded.
    `values` of the same shape may stand in for the distributions.
    """
    proba, weights = predictions.proba, predictions.member_weights
    values = proba if values is None else values
    for block in _blocks(proba):
        if not predictions._has_abstainer[block].any():
            yield block, values[:, block], weights
            continue
        part = proba[:, block]
        voting = ~np.isnan(part[..., 0]) if predictions.is_numeric else part.any(axis=2)
        patterns, pattern_of = np.unique(voting.T, axis=0, return_inverse=True)
        for number, votes in enumerate(patterns):
            if votes.any():
                instances = block.start + np.flatnonzero(pattern_of == number)
                yield instances, values[np.ix_(votes, instances)], normalised(weights[votes])


def _blocks(proba: Floats) -> Iterator[slice]:
    members, instances, classes = proba.shape
    step = max(1, _BLOCK_VALUES // (members * classes))
    return (slice(start, start + step) for start in range(0, instances, step))


def _abstentions(proba: Floats, check_sums: bool) -> Bools:
    """Check that `proba` holds distributions, and mark the instances on which one is all zeros."""
    if proba.shape[2] == 1:
        if np.isinf(proba).any():
            raise InputError("proba holds a numeric prediction that is infinite.")
        return np.asarray(np.isnan(proba).any(axis=(0, 2)))
    abstains = np.empty(proba.shape[1], bool)
    for block in _blocks(proba):
        part = proba[:, block]
        totals = np.einsum("cik->ci", part)
        abstains[block] = (totals == 0).any(axis=0)
        valid = sums_to_one(totals) if check_sums else np.isfinite(totals)
        if not valid.all() or part.min() < ROUNDING_BELOW_ZERO:
            member, instance = np.argwhere(~valid | (part < ROUNDING_BELOW_ZERO).any(axis=2))[0]
            raise InputError(
                f"proba[{member}, {block.start + instance}] is not a distribution: "
                f"{quoted(part[member, instance].tolist())}. Probabilities are not negative "
                "and sum to 1, or are all 0 where a member abstains."
            )
    return abstains


def _numbers(name: str, values: ArrayLike) -> Floats:
    try:
        return np.asarray(values, np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}.") from None


def _vector(name: str, values: ArrayLike, length: int) -> Floats:
    vector = _numbers(name, values).copy()
    if vector.shape != (length,):
        raise InputError(f"{name} must have the shape ({length},); it has {vector.shape}.")
    return vector


def _targets(y_true: ArrayLike, length: int, classes: int) -> NDArray[Any]:
    if classes > 1:
        return _indices("y_true", y_true, length, UNLABELLED, classes - 1)
    if np.isinf(values := _vector("y_true", y_true, length)).any():
        raise InputError("y_true holds a value that is infinite.")
    return read_only(values)


def _leaf_counts(values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    counts = _numbers("leaf_counts", values)
    if counts.shape != shape or not (np.isfinite(counts) & (counts >= 0)).all():
        raise InputError(f"leaf_counts must be counts from 0 up, in the shape of proba, {shape}.")
    return read_only(counts)


def _indices(name: str, values: ArrayLike, length: int, lowest: int, highest: int) -> Ints:
    vector = _vector(name, values, length)
    valid = (vector >= lowest) & (vector <= highest) & (vector == np.floor(vector))
    if not valid.all():
        raise InputError(
            f"{name} must hold whole numbers from {lowest} to {highest}; "
            f"it holds {vector[~valid][0]:g}."
        )
    return read_only(vector.astype(np.int64))


def _weights(owner: str, values: ArrayLike | None, length: int) -> Floats:
    if values is None:
        return np.ones(length)
    vector = _vector(f"{owner}_weights", values, length)
    valid = np.isfinite(vector) & (vector >= 0)
    if not valid.all():
        raise InputError(
            f"{owner}_weights must be finite and not negative; one is {vector[~valid][0]:g}."
        )
    return vector


def _class_names(classes: Iterable[object] | None, count: int) -> tuple[str, ...]:
    names = tuple(map(str, range(count) if classes is None else classes))
    if len(names) != count:
        raise InputError(f"classes has {len(names)} names, but proba has {count} classes.")
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise InputError(f"classes has the name {quoted(name)} more than once.")
    return names
