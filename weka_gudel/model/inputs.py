"""From the X, y, weights and groups of scikit-learn's interface to our data sets."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils.validation import column_or_1d, validate_data

from weka_gudel.data.dataset import Dataset, Groups
from weka_gudel.data.prepare import check_values, tidied
from weka_gudel.data.readers.frames import as_pandas, read_frame, read_matrix, unused_name
from weka_gudel.data.reading import Reading, in_case_of
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError
from weka_gudel.model.model import Model


def checked_features(estimator: Any, X: Any, header: Table | None = None) -> Any:
    """X as a DataFrame or a sparse matrix. Without a model's `header`, it is for training."""
    reset, known = header is None, [*getattr(estimator, "feature_names_in_", ())]
    if isinstance(frame := as_pandas(X), pd.DataFrame):
        names = [name for name in frame.columns.tolist() if isinstance(name, str)]
        if known and names != known:
            frame = frame.rename(columns=in_case_of(known, names))
        validate_data(estimator, frame, reset=reset, skip_check_array=True)
        return frame
    rules: dict[str, Any] = {"accept_sparse": ["csr", "csc"], "ensure_all_finite": False}
    if issparse(X):
        return validate_data(estimator, X, reset=reset, **rules)
    if header is not None and (known or any(header.labels.get(n, True) for n in inputs_of(header))):
        rules["dtype"] = object
    else:
        rules["ensure_all_finite"] = "allow-nan"
    return pd.DataFrame(validate_data(estimator, X, reset=reset, **rules))


def inputs_of(header: Table) -> list[str]:
    """The names of the columns of X, with those that the model has no use for."""
    names = {*header.names, *header.unused} - {header.class_name}
    return [name for name in header.names_as_read or header.names if name in names]


def training_set(features: Any, target: Column, y: Any, weights: Any, groups: Any) -> Dataset:
    table = (
        read_matrix(features, "X") if issparse(features) else read_frame(features, "X", Reading())
    )
    target = replace(target, name=unused_name(target.name or None, table.names))
    table = table.with_last(target, y.astype(float))
    table = replace(table, names_as_read=tuple(table.names))
    if weights is not None:
        table = replace(table, weights=column_or_1d(weights, dtype=np.float64))
    check_values(table)
    if not table.weights.any():
        raise InputError("Every sample weight is zero.")
    return Dataset("X", table, len(table.columns) - 1, groups=_groups(groups))


def new_rows(model: Model, features: Any) -> Dataset:
    """Checked features, with the types that training gave their columns."""
    names, reading = inputs_of(model.header), Reading().for_test_set(model.header)
    if issparse(features):
        columns = tuple(Column(name, Kind.NUMERIC) for name in names)
        table = replace(read_matrix(features, "X"), columns=columns)
    else:
        is_named = features.columns.tolist() == names
        table = read_frame(features if is_named else features.set_axis(names, axis=1), "X", reading)
    return model.dataset_of(tidied(table, reading))


def _groups(values: Any) -> Groups | None:
    """Number the groups in the order of their values, as a column's are."""
    if values is None:
        return None
    numbers, distinct = pd.factorize(column_or_1d(values), sort=True)
    if (numbers < 0).any() or len(distinct) < 2:
        raise InputError("groups needs a value for each row, and at least two different ones.")
    return Groups("groups", numbers.astype(np.int64), are_folds=False)
