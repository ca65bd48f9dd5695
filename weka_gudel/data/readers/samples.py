"""Data sets that scikit-learn bundles."""

import numpy as np

from weka_gudel.data.sources import Catalogued
from weka_gudel.data.table import Column, Kind, Table
from weka_gudel.errors import one_of

SAMPLES = ("breast_cancer", "digits", "iris", "wine")


def read_sample(entry: Catalogued) -> Table:
    name = one_of("sample", entry.key.replace("-", "_"), SAMPLES)
    from sklearn import datasets

    sample = getattr(datasets, f"load_{name}")()
    features = (Column(str(feature), Kind.NUMERIC) for feature in sample.feature_names)
    target = Column("class", Kind.NOMINAL, tuple(map(str, sample.target_names)))
    values = np.column_stack([sample.data, sample.target]).astype(np.float64)
    return Table(str(entry), (*features, target), values, np.ones(len(values)))
