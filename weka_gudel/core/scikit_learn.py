"""Ask the members of a fitted scikit-learn or mlxtend ensemble, without importing either."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from weka_gudel.core.arrays import UNLABELLED, Floats
from weka_gudel.errors import InputError, listed

_RESAMPLING = {"BaseBagging", "BaseForest"}
_VOTING = {"_BaseVoting", "EnsembleVoteClassifier"}


def member_arguments(ensemble: Any, features: Any, targets: ArrayLike) -> dict[str, Any]:
    """The arguments of `MemberPredictions`."""
    ensemble, features = _unwrapped(ensemble, features)
    if _ancestry(ensemble) & {"GudelClassifier", "GudelStackClassifier"}:
        return dict(ensemble._predictions(features)) | _labels(ensemble.classes_.tolist(), targets)
    if isinstance(ensemble, list | tuple):
        members, classes = [(model, features) for model in ensemble], _shared_classes(ensemble)
    else:
        _check(ensemble)
        is_resampling = bool(_ancestry(ensemble) & _RESAMPLING)
        members = list((_resampled if is_resampling else _voting)(ensemble, features))
        classes = ensemble.classes_.tolist() if hasattr(ensemble, "classes_") else None
    arguments = {"member_weights": _weights(ensemble)}
    if classes is None:
        predictions = [np.ravel(member.predict(shown)) for member, shown in members]
        values = [np.nan if _is_missing(value) else value for value in _listed(targets)]
        return arguments | {"proba": np.array(predictions)[..., None], "y_true": values}
    if len(classes) < 2:
        raise InputError(f"This {type(ensemble).__name__} was fitted on only one class.")
    is_hard = isinstance(ensemble, list | tuple) or getattr(ensemble, "voting", None) == "hard"
    proba = np.zeros((len(members), len(_listed(targets)), len(classes)))
    for filled, (member, shown) in zip(proba, members, strict=True):
        if len(said := _distributions(member, shown, is_hard)) != len(filled):
            raise InputError(f"X has {len(said)} rows, but y has {len(filled)}.")
        filled[:, _places(member, ensemble, classes)] = said
    return arguments | {"proba": proba} | _labels(classes, targets)


def _ancestry(model: Any) -> set[str]:
    return {ancestor.__name__ for ancestor in type(model).__mro__}


def _unwrapped(model: Any, features: Any) -> tuple[Any, Any]:
    """The ensemble inside a pipeline, a search or a frozen estimator, and what it is shown."""
    if "Pipeline" in _ancestry(model):
        before = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
        for step in before:
            features = step.transform(features) if hasattr(step, "transform") else features
        return _unwrapped(model.steps[-1][1], features)
    if "FrozenEstimator" in _ancestry(model):
        return _unwrapped(model.estimator, features)
    if hasattr(model, "best_estimator_"):
        return _unwrapped(model.best_estimator_, features)
    return model, features


def check_open(ensemble: Any) -> None:
    """Refuse one whose members cannot be asked, even once it is fitted."""
    name, ancestry = type(ensemble).__name__, _ancestry(ensemble)
    if not ancestry & (_RESAMPLING | _VOTING):
        raise InputError(
            f"The members of {name} cannot be reached, or do not vote. Give a bagging, forest or "
            "voting ensemble, or a list of fitted models."
        )
    if not ancestry & {"ClassifierMixin", "RegressorMixin"}:
        raise InputError(f"{name} is neither a classifier nor a regressor, so it has no loss.")


def _check(ensemble: Any) -> None:
    check_open(ensemble)
    name = type(ensemble).__name__
    if not (hasattr(ensemble, "estimators_") or hasattr(ensemble, "clfs_")):
        raise InputError(f"This {name} is not fitted yet.")
    if getattr(ensemble, "n_outputs_", 1) > 1:
        raise InputError(f"This {name} has several targets; only one is supported.")


def _shared_classes(models: Sequence[Any]) -> list[Any] | None:
    """None for regressors."""
    tags = (getattr(model, "__sklearn_tags__", None) for model in models)
    kinds = {get_tags().estimator_type if get_tags else None for get_tags in tags}
    if kinds == {"regressor"}:
        return None
    if not models or not all(hasattr(model, "classes_") for model in models):
        raise InputError("A list must hold fitted classifiers, or fitted regressors.")
    labels = dict.fromkeys(label for model in models for label in model.classes_.tolist())
    if len({isinstance(label, str) for label in labels}) > 1:
        raise InputError(f"The models were fitted on unlike labels: {listed(labels)}.")
    return sorted(labels)


def _resampled(ensemble: Any, features: Any) -> Iterator[tuple[Any, Any]]:
    """These members were fitted on bare arrays, and in bagging perhaps on some columns only."""
    names = getattr(ensemble, "feature_names_in_", None)
    if names is not None and list(getattr(features, "columns", names)) != list(names):
        raise InputError(f"X must have the columns {listed(names)}, in that order.")
    array = features.tocsr() if hasattr(features, "tocsr") else np.asarray(features)
    if array.dtype == object:
        array = np.where(np.vectorize(_is_missing, [bool])(array), np.nan, array)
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
    return [
        w for w, (_, member) in zip(weights, ensemble.estimators, strict=True) if member != "drop"
    ]


def _distributions(member: Any, features: Any, is_hard: bool) -> Floats:
    """A member gives all to its prediction if it has no probabilities.

    In a hard vote it also does on a row where they do not lead to its prediction.
    """
    proba = member.predict_proba(features) if hasattr(member, "predict_proba") else None
    if proba is not None and not is_hard:
        return np.asarray(proba, np.float64)
    chosen = np.asarray(member.predict(features))[:, None] == member.classes_
    if proba is None:
        return np.asarray(chosen, np.float64)
    agrees = chosen.argmax(axis=1) == np.argmax(proba, axis=1)
    return np.asarray(np.where(agrees[:, None], proba, chosen), np.float64)


def _places(member: Any, ensemble: Any, classes: list[Any]) -> list[int]:
    """An ensemble fits its members on class indices. Those that came fitted know the labels."""
    labels = member.classes_.tolist()
    came_fitted = isinstance(ensemble, list | tuple) or set(labels) == set(classes)
    if "FrozenEstimator" in _ancestry(member) or not getattr(ensemble, "fit_base_estimators", True):
        came_fitted = came_fitted or set(labels) <= set(classes)
    known = classes if came_fitted else list(range(len(classes)))
    if unknown := [label for label in labels if label not in known]:
        raise InputError(
            f"A member knows {listed(unknown)}, but the classes are {listed(classes)}."
        )
    return [known.index(label) for label in labels]


def _labels(classes: list[Any], targets: ArrayLike) -> dict[str, Any]:
    index_of = {label: index for index, label in enumerate(classes)}
    labels = [None if _is_missing(label) else label for label in _listed(targets)]
    if unknown := [
        label for label in dict.fromkeys(labels) if label is not None and label not in index_of
    ]:
        raise InputError(f"y holds {listed(unknown)}, but the classes are {listed(classes)}.")
    return {"y_true": [index_of.get(label, UNLABELLED) for label in labels], "classes": classes}


def _listed(targets: ArrayLike) -> list[Any]:
    return list(np.asarray(targets, object).ravel().tolist())


def _is_missing(value: Any) -> bool:
    return value is None or type(value).__name__ == "NAType" or bool(value != value)
