"""Load data as a run does, and show it as plain Python values."""

import math

from weka_gudel import loading
from weka_gudel.data.sources import find_sources
from weka_gudel.spec.options import Options


def load(data, **options):
    (source,) = find_sources(data)
    options = Options.parse(options)
    dataset = loading.load(source, options)
    loading.advise(dataset, options)
    return dataset


def cells(table):
    """Each column's values: floats, labels, or None where missing."""
    return {
        column.name: [
            None if math.isnan(value) else column.labels[int(value)] if column.labels else value
            for value in table.values_of(index).tolist()
        ]
        for index, column in enumerate(table.columns)
    }


def saved(folder, content, name="data.csv"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
