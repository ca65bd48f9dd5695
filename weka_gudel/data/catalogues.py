"""Data sets that scikit-learn bundles, or fetches from OpenML."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_gudel.data import limits
from weka_gudel.data.frames import read_frame
from weka_gudel.data.reading import Reading
from weka_gudel.data.sources import Catalogued
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import InputError, one_of, quoted

if TYPE_CHECKING:
    import pandas as pd

SAMPLES = ("breast_cancer", "digits", "iris", "wine")


def read_catalogued(entry: Catalogued, reading: Reading) -> Table:
    return _sample(entry) if entry.catalogue == "sample" else _openml(entry, reading)


def _openml(entry: Catalogued, reading: Reading) -> Table:
    if not (entry.key.isascii() and entry.key.isdigit()):
        raise InputError(f"{quoted(entry)}: give the data set's number, such as openml:61.")
    try:
        frame, details = _fetched(int(entry.key))
    except (OSError, ValueError) as error:
        raise InputError(f"{entry} cannot be fetched from OpenML: {error}") from None
    table = read_frame(frame, str(entry), reading)
    return replace(table, class_name=details.get("default_target_attribute"))


def _fetched(number: int) -> tuple["pd.DataFrame", dict[str, Any]]:
    import pandas as pd
    from sklearn.datasets import fetch_openml

    fetch = partial(
        fetch_openml, data_id=number, target_column=None, parser="liac-arff", n_retries=1
    )
    try:
        # Only the array form keeps labels in their declared order, on which Weka's ties depend.
        fetched = fetch(as_frame=False)
    except ValueError:  # It cannot hold columns of text.
        fetched = fetch(as_frame=True)
        return fetched.frame, fetched.details
    limits.check_shape(fetched.data.shape[0], len(fetched.feature_names), f"openml:{number}")
    values = fetched.data.toarray() if hasattr(fetched.data, "toarray") else fetched.data
    frame = pd.DataFrame(values, columns=fetched.feature_names)
    for name, labels in fetched.categories.items():
        frame[name] = pd.Categorical.from_codes(frame[name].fillna(-1).astype(int), labels)
    return frame, fetched.details


def _sample(entry: Catalogued) -> Table:
    name = one_of("sample", entry.key.replace("-", "_"), SAMPLES)
    from sklearn import datasets

    sample = getattr(datasets, f"load_{name}")()
    features = (Column(str(feature), Kind.NUMERIC) for feature in sample.feature_names)
    target = Column("class", Kind.NOMINAL, tuple(map(str, sample.target_names)))
    values = np.column_stack([sample.data, sample.target]).astype(np.float64)
    return Table(str(entry), (*features, target), values, np.ones(len(values)))
