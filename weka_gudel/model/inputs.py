"""From the X, y, weights and groups of scikit-learn's interface to our data sets."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.utils.validation import column_or_1d, validate_data

from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset, Groups, Times
from weka_gudel.data.groups import with_named_columns, with_only_date
from weka_gudel.data.prepare import check_values, tidied
from weka_gudel.data.readers.frames import as_pandas, read_frame, read_matrix, unused_name
from weka_gudel.data.reading import NONE, Reading, in_case_of
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.data.units import with_units
from weka_gudel.errors import InputError, listed
from weka_gudel.model.model import Model
from weka_gudel.spec.options import parsed


def checked_features(estimator: Any, X: Any, header: Table | None = None) -> Any:
    """X as a DataFrame or a sparse matrix. Without a model's `header`, it is for training."""
    reset, known = header is None, [*getattr(estimator, "feature_names_in_", ())]
    rows = _named_rows(X)
    if isinstance(frame := as_pandas(X) if rows is None else rows, pd.DataFrame):
        if known and (labels := frame.columns.tolist()) == known:
            return frame  # scikit-learn's check would take a tenth of one row's time.
        if known:
            names = [name for name in labels if isinstance(name, str)]
            frame = frame.rename(columns=in_case_of(known, names))
            kept = [
                n for n in known if n in frame.columns or header is None or n not in header.unused
            ]
            # scikit-learn's checks want a DataFrame in another order refused.
            fits = (
                {*kept} == {*frame.columns} if rows is not None else kept == frame.columns.tolist()
            )
            frame = frame.reindex(columns=known) if fits else frame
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


def _named_rows(X: Any) -> pd.DataFrame | None:
    """The frame of one dict or of several. None for anything else."""
    if isinstance(X, Mapping) and not issparse(X):
        return pd.DataFrame(X if any(map(pd.api.types.is_list_like, X.values())) else [X])
    if not (isinstance(X, list | tuple) and X and all(isinstance(row, Mapping) for row in X)):
        return None
    frame = pd.DataFrame(X)
    if lacking := [name for name in frame.columns if not all(name in row for row in X)]:
        raise InputError(f"Only some rows of X have {listed(lacking)}. Give None for a gap.")
    return frame


def inputs_of(header: Table) -> list[str]:
    """The names of the columns of X, with those that the model has no use for."""
    names = {*header.names, *header.unused} - {header.class_name}
    return [name for name in header.names_as_read or header.names if name in names]


def training_set(
    features: Any, target: Column, y: Any, weights: Any, use: Any, groups: Any, time: Any
) -> Dataset:
    """The data with its identifiers, units and times settled, as `gudel fit` settles them."""
    groups = None if groups is None else _numbered(groups, "groups", len(y))
    is_alone = groups is not None and groups.max() + 1 == len(y)
    named = parsed({"use": use, "time": time if isinstance(time, str) else None})
    reading = Reading(**named, group=NONE if is_alone else None)
    table = read_matrix(features, "X") if issparse(features) else read_frame(features, "X", reading)
    target = replace(target, name=unused_name(target.name or None, table.names))
    table = table.with_last(target, y.astype(float))
    table = replace(table, names_as_read=tuple(table.names))
    if weights is not None:
        table = replace(table, weights=column_or_1d(weights, dtype=np.float64))
    check_values(table)
    if not table.weights.any():
        raise InputError("Every sample weight is zero.")
    left_out = reading.left_out(table.names, "X")
    kept = table.select([index for index in range(len(table.columns)) if index not in left_out])
    dataset = with_named_columns(Dataset("X", kept, len(kept.columns) - 1), table, reading)
    if groups is not None and not is_alone:
        dataset = replace(dataset, groups=Groups("groups", groups))
    if not isinstance(time, str | bool | None):
        dataset = replace(dataset, times=Times("", _numbered(time, "time", len(y)).astype(float)))
    dataset = with_units(dataset, table, reading)
    return with_only_date(dataset) if time is None or time is True else dataset


def new_rows(model: Model, features: Any) -> Dataset:
    """Checked features, with the types that training gave their columns."""
    names, reading = inputs_of(model.header), Reading().for_test_set(model.inputs)
    if issparse(features):
        columns = tuple(Column(name, Kind.NUMERIC) for name in names)
        table = replace(read_matrix(features, "X"), columns=columns)
    else:
        is_named = features.columns.tolist() == names
        table = read_frame(features if is_named else features.set_axis(names, axis=1), "X", reading)
    return model.dataset_of(tidied(table, reading))


def _numbered(values: Any, name: str, rows: int) -> Ints:
    """Number the rows' groups or times in the order of their values."""
    values = column_or_1d(values)
    if name == "time" and pd.api.types.infer_dtype(values) == "string":
        values = pd.to_datetime(values, format="ISO8601", errors="coerce", utc=True)
        if values.isna().any():
            raise InputError("time needs numbers, or dates such as 2024-12-31, for each row.")
    numbers, distinct = pd.factorize(values, sort=True)
    if len(numbers) != rows or (numbers < 0).any() or len(distinct) < 2:
        raise InputError(f"{name} needs a value for each row, and at least two different ones.")
    return np.asarray(numbers, np.int64)
