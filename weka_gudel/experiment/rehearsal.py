"""Try a user's own functions on made-up members, so that a fault costs no training."""

import hashlib
from collections.abc import Iterator

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.own import OwnFunction
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.training import Training
from weka_gudel.core.voting import VoteCount
from weka_gudel.core.weights import Weighting, member_weights
from weka_gudel.errors import FunctionError
from weka_gudel.experiment.combining import Own
from weka_gudel.store.keys import Use
from weka_gudel.store.manifest import Manifest

_TRAINING_ROWS = 200
# (members, classes), several, since a function may suit only some.
_FINGERPRINTED = ((3, 2), (10, 2), (10, 3), (10, 7), (100, 2), (100, 3))
_FINGERPRINT_DIGITS = 9


def rehearse(manifest: Manifest, own: Own) -> None:
    """Raise `FunctionError` for one that fails on members of a shape that it will meet."""
    for name, members, classes in dict.fromkeys(_shapes(manifest) if own else ()):
        if name in own:
            try:
                _answer(name, own[name], members, classes)
            except FunctionError as error:
                raise FunctionError(
                    f"{error} That was on {members} made-up members and {classes} classes; "
                    "nothing was trained or changed."
                ) from error.__cause__


def fingerprints(own: Own) -> dict[str, str]:
    """What each function makes of fixed members. Results of two versions must not be pooled."""
    return {name: _fingerprint(name, function) for name, function in own.items()}


def _fingerprint(name: str, function: OwnFunction) -> str:
    digest = hashlib.sha256()
    for shape in _FINGERPRINTED:
        try:
            numbers = _answer(name, function, *shape)
        except FunctionError:
            digest.update(b"fails")
        else:
            digest.update(numbers.round(_FINGERPRINT_DIGITS).astype("<f8").tobytes())
    return digest.hexdigest()[:16]


def _shapes(manifest: Manifest) -> Iterator[tuple[str, int, int]]:
    for request in manifest.requests:
        for dataset, model in request.pairs():
            classes = len(manifest.datasets[dataset].classes)
            ensemble = manifest.ensembles.get(model.learner) if model.use is Use.OPENED else None
            for key in request.results[model]:
                if key.voting and (size := ensemble.members if ensemble else key.members):
                    yield from ((name, size, classes) for name in key.voting.functions)


def _answer(name: str, function: OwnFunction, members: int, classes: int) -> Floats:
    """The members are mild, with no zeros and no poor one, so that a sound function passes."""
    if name.startswith("weighting"):
        weights = member_weights(Weighting(function.name, function), _training(members))
        return np.asarray(weights / (weights.max() or 1))
    # Three different lengths, so that a wrong axis shows.
    instances = next(count for count in (11, 12, 13) if count not in (members, classes))
    proba = 0.02 + _uniform(members, instances, classes) ** 3
    proba /= proba.sum(axis=2, keepdims=True)
    weights = 1 + _uniform(members)
    made_up = MemberPredictions(proba, np.zeros(instances), member_weights=weights)
    return VoteCount(made_up, 1).shares(function)


def _training(members: int) -> Training:
    draws = _uniform(members, 2, _TRAINING_ROWS)
    right = draws[:, 0] < np.linspace(0.9, 0.75, members)[:, None]
    in_bag = draws[:, 1] < 0.63
    accuracies = right.mean(axis=1), (right & ~in_bag).sum(axis=1) / (~in_bag).sum(axis=1)
    packed = np.packbits(np.stack([right, in_bag], axis=1), axis=-1, bitorder="little")
    return Training(np.ones(members), np.column_stack(accuracies), packed, np.ones(_TRAINING_ROWS))


def _uniform(*shape: int) -> Floats:
    """From the raw stream, which no version of NumPy changes."""
    raw = np.random.PCG64(1).random_raw(int(np.prod(shape)))
    return np.asarray((raw >> np.uint64(11)).reshape(shape) / 2**53)
