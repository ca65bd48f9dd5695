"""What our scikit-learn estimators share: from X and y to a table, and to and from a file."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import wraps
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from joblib import effective_n_jobs
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils import check_random_state
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    column_or_1d,
    validate_data,
)

from weka_gudel.callers import Caller
from weka_gudel.core.arrays import Floats
from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.data.prepare import check_values, tidied
from weka_gudel.data.readers.frames import (
    as_pandas,
    read_frame,
    read_matrix,
    unused_name,
    without_arrow,
)
from weka_gudel.data.reading import Reading, in_case_of
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, serving
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.model.files import save_model
from weka_gudel.model.model import Model
from weka_gudel.spec import parsers
from weka_gudel.spec.options import Options

_PARAMETERS = {
    "learners": "learner",
    "schemes": "scheme",
    "weightings": "weighting",
    "bag_seed": "random_state",
    "jobs": "n_jobs",
}
CALLER = Caller(
    offered={*_PARAMETERS, "members", "ties", "bag_percent", "cost_matrix", "positive"},
    names=_PARAMETERS,
)

Method = TypeVar("Method", bound=Callable[..., Any])


def all_or_nothing(fit: Method) -> Method:
    """After a fit that fails, the estimator is as it was before."""

    @wraps(fit)
    def wrapped(self: Any, *arguments: Any, **keywords: Any) -> Any:
        before = dict(vars(self))
        try:
            vars(self).pop("_loaded_as", None)
            return fit(self, *arguments, **keywords)
        except BaseException:
            self.__dict__ = before
            raise

    return wrapped  # type: ignore[return-value]


class Estimator(BaseEstimator):  # type: ignore[misc]
    """Each has the parameters `learner`, `members`, `random_state` and `n_jobs`."""

    # Pickles hold these, so they stay plain. `_notes` are those that a model's file keeps.
    _header: Table
    _members: SavedMembers
    _notes: Mapping[str, Any] = {}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    @property
    def _jobs(self) -> int:
        return int(effective_n_jobs(self.n_jobs))

    def _seed(self) -> object:
        is_seed = isinstance(self.random_state, int | np.integer)
        return (
            self.random_state if is_seed else check_random_state(self.random_state).randint(2**30)
        )

    def _learners(self) -> list[Any]:
        return list(self.learner) if isinstance(self.learner, list | tuple) else [self.learner]

    def _checked(self, X: Any, y: Any, *others: Any) -> tuple[Any, str, Any]:
        """The features, the target's name if it has one, and its values."""
        frame, y = self._frame(X, reset=True), without_arrow(as_pandas(y))
        name = getattr(y, "name", None)
        y = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=None, input_name="y")
        check_consistent_length(frame, y, *others)
        return frame, name if isinstance(name, str) else "", y

    def _save(
        self, model: Model, options: Options, path: str | PathLike[str], notes: Mapping[str, Any]
    ) -> None:
        notes = {**notes, "has_names": hasattr(self, "feature_names_in_")}
        notes.pop("sketch", None)  # An earlier release's pickle has hashes of rows.
        save_model(model, options, Path(path).expanduser(), notes)

    def _restore(self, notes: Mapping[str, Any]) -> None:
        self._notes, self.n_features_in_ = notes, len(self._inputs)
        if notes.get("has_names", True):
            self.feature_names_in_ = np.array(self._inputs, object)

    def _by_learner(self, trust: Sequence[float], kept: Sequence[str]) -> Floats:
        """The trust in each learner's bag, which is 0 for one that was left out."""
        asked, found = (
            [str(parsers.learner("learner", one)) for one in self._learners()],
            iter(trust),
        )
        if len(asked) == len(trust):
            return np.array(trust)
        return np.array([next(found) if spec in kept else 0 for spec in asked])

    @property
    def _inputs(self) -> list[str]:
        """The columns of X, with those that the model has no use for."""
        header = self._header
        names = {*header.names, *header.unused} - {header.class_name}
        return [name for name in header.names_as_read or header.names if name in names]

    def _serving(self) -> AbstractContextManager[None]:
        return serving(self._members.told)

    def _dataset(self, model: Model, X: Any) -> Dataset:
        """Training has decided each column's type."""
        frame, names = self._frame(X, reset=False), self._inputs
        reading = Reading().for_test_set(self._header)
        with self._serving():
            if issparse(frame):
                columns = tuple(Column(name, Kind.NUMERIC) for name in names)
                table = replace(read_matrix(frame, "X"), columns=columns)
            else:
                is_named = frame.columns.tolist() == names
                table = read_frame(
                    frame if is_named else frame.set_axis(names, axis=1), "X", reading
                )
            return model.dataset_of(tidied(table, reading))

    def _frame(self, X: Any, reset: bool) -> Any:
        """A checked DataFrame, or a sparse matrix."""
        if isinstance(frame := as_pandas(X), pd.DataFrame):
            if not reset and hasattr(self, "feature_names_in_"):
                names = [name for name in frame.columns.tolist() if isinstance(name, str)]
                if names != (known := self.feature_names_in_.tolist()):
                    frame = frame.rename(columns=in_case_of(known, names))
            validate_data(self, frame, reset=reset, skip_check_array=True)
            return frame
        if issparse(X):
            forms = ["csr", "csc"]
            return validate_data(self, X, reset=reset, accept_sparse=forms, ensure_all_finite=False)
        if not reset and (hasattr(self, "feature_names_in_") or self._has_labels()):
            rules = {"dtype": object, "ensure_all_finite": False}
            return pd.DataFrame(validate_data(self, X, reset=False, **rules))
        return pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))

    def _has_labels(self) -> bool:
        header = self._header
        return any(header.labels.get(name, True) for name in self._inputs)


def dataset_of(frame: Any, target: Column, values: Any, weights: Any, groups: Any) -> Dataset:
    table = read_matrix(frame, "X") if issparse(frame) else read_frame(frame, "X", Reading())
    target = replace(target, name=unused_name(target.name or None, table.names))
    table = table.with_last(target, values.astype(float))
    table = replace(table, names_as_read=tuple(table.names))
    if weights is not None:
        table = replace(table, weights=column_or_1d(weights, dtype=np.float64))
    check_values(table)
    if not table.weights.any():
        raise InputError("Every sample weight is zero.")
    return Dataset(
        "X", table, len(table.columns) - 1, groups=None if groups is None else _groups(groups)
    )


def _groups(values: Any) -> Groups:
    """Numbered in the order of their values, as a column's are."""
    numbers, distinct = pd.factorize(column_or_1d(values), sort=True)
    if (numbers < 0).any() or len(distinct) < 2:
        raise InputError("groups needs a value for each row, and at least two different ones.")
    return Groups("groups", numbers.astype(np.int64), are_folds=False)


def options_of(recipe: dict[str, Any]) -> Options:
    """A learner that is given twice has two bags, so that `trust_` stays in its order."""
    learners = tuple(parsers.learner("learner", spec) for spec in recipe["learners"])
    return replace(Options.parse(recipe), learners=learners)


def parameters_of(options: Options) -> dict[str, Any]:
    """Those that all estimators have, of a model that these options train."""
    specs = [*map(str, options.learners)]
    learner = specs if len(specs) > 1 else specs[0]
    return {"learner": learner, "members": options.members[0], "random_state": options.bag_seed}
