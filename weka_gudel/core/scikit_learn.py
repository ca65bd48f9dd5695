"""Ask the members of a fitted scikit-learn or mlxtend ensemble, without importing either."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import Floats
from weka_gudel.errors import InputError, listed

_RESAMPLING = {"BaseBagging", "BaseForest"}
_VOTING = {"_BaseVoting", "EnsembleVoteClassifier"}


def member_arguments(ensemble: Any, features: Any, targets: ArrayLike) -> dict[str, Any]:
    """The arguments of `MemberPredictions`."""
    name = type(ensemble).__name__
    ancestry = {ancestor.__name__ for ancestor in type(ensemble).__mro__}
    if not ancestry & (_RESAMPLING | _VOTING):
        raise InputError(
            f"The members of {name} cannot be reached, or do not vote. Give a bagging, forest or "
            "voting ensemble; from a pipeline, its last step and the transformed data."
        )
    if not (hasattr(ensemble, "estimators_") or hasattr(ensemble, "clfs_")):
        raise InputError(f"This {name} is not fitted yet.")
    if getattr(ensemble, "n_outputs_", 1) > 1:
        raise InputError(f"This {name} has several targets; only one is supported.")
    asked = (
        _resampled(ensemble, features) if ancestry & _RESAMPLING else _voting(ensemble, features)
    )
    members = list(asked)
    arguments = {"member_weights": _weights(ensemble)}
    if not hasattr(ensemble, "classes_"):
        predictions = [member.predict(own) for member, own in members]
        return arguments | {"proba": np.array(predictions)[..., None], "y_true": targets}
    index_of = {label: index for index, label in enumerate(ensemble.classes_.tolist())}
    if len(index_of) < 2:
        raise InputError(f"This {name} was fitted on only one class.")
    labels = np.ravel(targets).tolist()
    if unknown := [label for label in dict.fromkeys(labels) if label not in index_of]:
        raise InputError(f"y holds {listed(unknown)}, but the classes are {listed(index_of)}.")
    # Members are fitted on class indices, unless mlxtend was given them ready-made.
    is_coded = getattr(ensemble, "fit_base_estimators", True)
    place = {index: index for index in index_of.values()} if is_coded else index_of
    return arguments | {
        "proba": [_distributions(member, own, place) for member, own in members],
        "y_true": [index_of[label] for label in labels],
        "classes": list(index_of),
    }


def _resampled(ensemble: Any, features: Any) -> Iterator[tuple[Any, Any]]:
    """These members were fitted on bare arrays, and in bagging perhaps on some columns only."""
    names = getattr(ensemble, "feature_names_in_", None)
    if names is not None and list(getattr(features, "columns", names)) != list(names):
        raise InputError(f"X must have the columns {listed(names)}, in that order.")
    array = features.tocsr() if hasattr(features, "tocsr") else np.asarray(features)
    if array.ndim != 2 or array.shape[1] != ensemble.n_features_in_:
        raise InputError(
            f"X must have {ensemble.n_features_in_} columns; its shape is {array.shape}."
        )
    subsets = getattr(ensemble, "estimators_features_", None)
    for index, member in enumerate(ensemble.estimators_):
        yield member, array if subsets is None else array[:, subsets[index]]


def _voting(ensemble: Any, features: Any) -> Iterator[tuple[Any, Any]]:
    members = ensemble.clfs_ if hasattr(ensemble, "clfs_") else ensemble.estimators_
    return ((member, features) for member in members)


def _weights(ensemble: Any) -> Any:
    weights = getattr(ensemble, "weights", None)
    if weights is None or hasattr(ensemble, "clfs_"):
        return weights
    return [w for w, (_, own) in zip(weights, ensemble.estimators, strict=True) if own != "drop"]


def _distributions(member: Any, features: Any, place: dict[Any, int]) -> Floats:
    """A bootstrap may lack a class. A member with no probabilities gives all to its answer."""
    own_classes = member.classes_
    if hasattr(member, "predict_proba"):
        own = member.predict_proba(features)
    else:
        own = np.asarray(member.predict(features))[:, None] == own_classes
    proba = np.zeros((len(own), len(place)))
    proba[:, [place[label] for label in own_classes.tolist()]] = own
    return proba
