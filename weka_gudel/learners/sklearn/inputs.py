"""A table's rows as scikit-learn takes them."""

import re
from inspect import signature
from typing import Any

import numpy as np

from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.data import limits
from weka_gudel.data.table import Column, Kind, Table, is_compressed, marked
from weka_gudel.errors import InputError, quoted


def features(
    estimator: Any, table: Table, class_index: int, rows: Ints, are_new: bool = False
) -> Any:
    """A Pipeline gets a DataFrame with categories, and any other estimator one-hot numbers.

    Sparse numbers stay sparse for an estimator that takes them so. In rows that `are_new`, an
    unknown label has no mark, unless the estimator takes missing values.
    """
    table = table.select([index for index in range(len(table.columns)) if index != class_index])
    if _stays_sparse(estimator, table):
        from scipy.sparse import csr_matrix

        part = csr_matrix(table.values[rows])
        # Made again, it gets the 32-bit indices that scikit-learn's trees need.
        return csr_matrix((part.data, part.indices, part.indptr), part.shape)
    limits.check_shape(len(table), len(table.columns), table.source)
    count, table = len(table), table.take(rows)
    if final_step(estimator) is not None:
        return _with_typed_labels(table)
    columns = [(column, table.values_of(index)) for index, column in enumerate(table.columns)]
    if texts := [column.name for column, _ in columns if column.kind is Kind.TEXT]:
        raise InputError(f"Column {quoted(texts[0])} holds text, which only a Pipeline can take")
    width = sum(len(column.labels) or 1 for column, _ in columns)
    limits.check(count * width, limits.CELLS, "cells once labels are one-hot", table.source)
    gap = 0 if are_new and not estimator.__sklearn_tags__().input_tags.allow_nan else np.nan
    return np.column_stack([_one_hot(column, values, gap) for column, values in columns])


def _with_typed_labels(table: Table) -> Any:
    """The table as a DataFrame, with whole numbers and booleans where the user's own had them."""
    frame = table.frame()
    for name in (name for name in table.typed if table.labels.get(name)):
        values = class_values(table.labels[name])
        column = frame[name].cat.rename_categories(values)
        frame[name] = (
            column.astype(bool) if values.dtype == bool and column.notna().all() else column
        )
    return frame


def _stays_sparse(estimator: Any, table: Table) -> bool:
    if not is_compressed(table.values) or any(column.labels for column in table.columns):
        return False
    from sklearn.utils import get_tags

    return bool(get_tags(estimator).input_tags.sparse) and not len(
        marked(table.values, np.isnan)[0]
    )


def final_step(estimator: Any) -> tuple[str, Any] | None:
    """The last step of a Pipeline, also of one inside a search or another wrapper."""
    if hasattr(estimator, "steps"):
        name, step = estimator.steps[-1]
        return name, step
    is_wrapper = hasattr(getattr(estimator, "estimator", None), "steps")
    return final_step(estimator.estimator) if is_wrapper and not _resamples(estimator) else None


def weights_keyword(estimator: Any) -> str | None:
    """The keyword by which `fit` takes the rows' weights, if it takes them."""
    prefix, learner = "", estimator
    if step := final_step(estimator):
        prefix, learner = f"{step[0]}__", step[1]
    while "sample_weight" not in signature(learner.fit).parameters:
        if parts := getattr(learner, "estimators", None):  # Voting and Stacking pass them to all.
            parts = [*dict(parts).values(), getattr(learner, "final_estimator", None)]
            if any(weights_keyword(p) != "sample_weight" for p in parts if hasattr(p, "fit")):
                return None
            break
        # A search passes them on.
        if not hasattr(learner, "param_grid") and not hasattr(learner, "param_distributions"):
            return None
        learner = learner.estimator
    return f"{prefix}sample_weight"


def class_values(classes: tuple[str, ...]) -> Any:
    """The labels as their user wrote them, so that they sort alike and class_weight works."""
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in classes):
        return np.array([int(label) for label in classes])
    if set(classes) <= {"True", "False"}:
        return np.array([label == "True" for label in classes])
    return np.array(classes, object)


def _resamples(estimator: Any) -> bool:
    """Bagging and boosting make an array of whatever they get."""
    return hasattr(estimator, "n_estimators")


def _one_hot(column: Column, values: Floats, gap: float) -> Floats:
    if column.kind is Kind.NUMERIC:
        return values[:, None]
    marks = values[:, None] == np.arange(len(column.labels))
    return np.where(np.isnan(values)[:, None], gap, marks)
