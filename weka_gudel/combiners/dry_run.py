"""Try a user's own functions on made-up members, so that a fault costs no training."""

import hashlib
from collections.abc import Iterable
from itertools import product

import numpy as np

from weka_gudel.combiners.registry import weighting_of
from weka_gudel.core.arrays import Floats, uniform_draws
from weka_gudel.core.custom import Custom
from weka_gudel.core.identity import identity_of, identity_of_object
from weka_gudel.core.metrics import Answers, own_tally
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import Training
from weka_gudel.core.voting import VoteCount
from weka_gudel.core.weights import member_weights
from weka_gudel.errors import CombinerError, log, quoted

_TRAINING_ROWS, _SOME_ROWS = 200, 7
# (members, classes), several, since a function may suit only some.
_FINGERPRINTED = ((3, 2), (10, 2), (100, 2), (100, 3), *((10, classes) for classes in range(3, 11)))
_FINGERPRINT_DIGITS = 9


def try_out(uses: Iterable[tuple[Custom, int, int]]) -> None:
    """Raise `CombinerError` for a function that fails on so many members and classes."""
    doubtful = {}
    for function, members, classes in dict.fromkeys(uses):
        if function.learns or not function.is_at_hand:
            continue
        try:
            whole = _answer(function, members, classes)
            if function.role == "scheme":
                part = _shares(function, _members(members, classes, False)[:, :_SOME_ROWS])
                doubtful[function.name] = not np.allclose(part, whole[:_SOME_ROWS], atol=1e-6)
        except CombinerError as error:
            raise CombinerError(
                f"{error} That was on {members} made-up members and {classes} classes; "
                "nothing was trained or changed."
            ) from error.__cause__
    for name in filter(doubtful.get, doubtful):
        log.warning(
            "The scheme %s gives a row other shares among other rows, or on a second call. So its "
            "results depend on how the rows are cut into blocks. Does it sum over the wrong axis?",
            quoted(name),
        )


def fingerprints(customs: Iterable[Custom]) -> dict[str, str]:
    """A hash of each piece of the user's code, so that results of two versions are never mixed.

    A function is known by what it makes of fixed members. A combiner needs real rows, so it is
    known by its code and its attributes.
    """
    return {
        custom.key: (identity_of_object(custom.code) if custom.learns else _digest(custom))[:16]
        for custom in customs
        if custom.is_at_hand
    }


def _digest(function: Custom) -> str:
    if function.role == "metric":
        return identity_of(function.code)
    digest = hashlib.sha256()
    for shape, is_harsh in product(_FINGERPRINTED, (False, True)):
        try:
            with np.errstate(all="ignore"):
                numbers = _answer(function, *shape, is_harsh)
        except CombinerError:
            digest.update(b"fails")
        else:
            digest.update(numbers.round(_FINGERPRINT_DIGITS).astype("<f8").tobytes())
    return digest.hexdigest()


def _answer(function: Custom, members: int, classes: int, is_harsh: bool = False) -> Floats:
    """Any sound function takes mild members. Harsh ones have zeros and ties, and some are poor."""
    if function.role == "scheme":
        return _shares(function, _members(members, classes, is_harsh))
    if function.role == "metric":
        shares = _members(members, classes or 1, is_harsh)[0] * (1 if classes else _uniform(1))
        labels = np.arange(len(shares)) % (classes or 3)
        return own_tally(function, Answers.of(labels, shares, np.ones(len(shares)), shares > 1))
    weights = member_weights(weighting_of(function), _training(members, is_harsh))
    return np.asarray(weights / (weights.max() or 1))


def _shares(scheme: Custom, proba: Floats) -> Floats:
    weights = 1 + _uniform(len(proba))
    made_up = MemberPredictions(proba, np.zeros(proba.shape[1]), member_weights=weights)
    return VoteCount(made_up).shares(scheme)


def _members(members: int, classes: int, is_harsh: bool) -> Floats:
    # Three different lengths, so that a wrong axis shows.
    instances = next(count for count in (11, 12, 13) if count not in (members, classes))
    draws = _uniform(members, instances, classes)
    scores = 0.02 + draws**3
    if is_harsh:
        scores = np.floor(2 * (draws / draws.max(axis=2, keepdims=True)) ** 2)
    return np.asarray(scores / scores.sum(axis=2, keepdims=True))


def _training(members: int, is_harsh: bool) -> Training:
    draws = _uniform(members, 2, _TRAINING_ROWS)
    best, worst = (1, 0) if is_harsh else (0.9, 0.75)
    right = draws[:, 0] < np.linspace(best, worst, members)[:, None]
    in_bag = draws[:, 1] < 0.63
    return Training.measured(np.ones(members), right, in_bag, np.ones(_TRAINING_ROWS))


def _uniform(*shape: int) -> Floats:
    return uniform_draws(1, int(np.prod(shape))).reshape(shape)
