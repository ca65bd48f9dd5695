"""libsvm's sparse text form: a label, and then INDEX:VALUE for each value that is not 0."""

import io
import re
from bisect import bisect_left
from itertools import islice
from typing import Any

import numpy as np

from weka_gudel.data import limits
from weka_gudel.data.files import TextFile
from weka_gudel.data.reading import Reading
from weka_gudel.data.table import Column, Kind, Table, appended, compressed
from weka_gudel.errors import InputError, quoted

ENDINGS = (".libsvm", ".svm", ".svmlight")
_NUMBER = r"[-+]?[0-9.]++(?:[eE][-+]?[0-9]++)?+"
_ROW = re.compile(rf"{_NUMBER}(?:\s++(?:qid|[0-9]++):{_NUMBER})*+")
_SAMPLE_LINES = 20
# Weka's own loader names the columns so.
_PREFIX = "att_"


def is_libsvm(file: TextFile) -> bool:
    texts = (line.partition("#")[0].strip() for line in file.stream)
    rows = list(islice(filter(None, texts), _SAMPLE_LINES))
    file.stream.seek(0)
    # A number and a time of day, such as 1 12:30, look like a row with one value.
    return all(map(_ROW.fullmatch, rows)) and any(row.count(":") > 1 for row in rows)


def read_libsvm(file: TextFile, reading: Reading) -> Table:
    lines = file.stream.readlines()
    if (parsed := _parsed(lines)) is None:
        bad = bisect_left(range(len(lines)), True, key=lambda last: not _parsed(lines[: last + 1]))
        raise InputError(
            f"{file.source}, line {bad + 1}: {quoted(lines[bad].strip())} is not a row of libsvm's "
            "form: a number as the label, and then INDEX:VALUE with rising indices."
        )
    features, labels = parsed
    # A test file need not mention a column in which it has only zeros.
    known = [] if reading.like is None else [n.removeprefix(_PREFIX) for n in reading.like.names]
    used = [*map(int, filter(str.isdecimal, known)), features.shape[1] - 1]
    first = 0 if 0 in used or (features.indices == 0).any() else 1
    limits.check_sparse(features.nnz, (last := max(used)) + 1, file.source)
    features.resize(len(labels), last + 1)
    names = [*(f"{_PREFIX}{index}" for index in range(first, last + 1)), "class"]
    numbers = [n for n, line in enumerate(lines, 1) if line.partition("#")[0].strip()]
    return Table(
        file.source,
        tuple(Column(name, Kind.NUMERIC) for name in names),
        appended(compressed(features[:, first:]), labels),
        np.ones(len(labels)),
        np.array(numbers, np.int64),
        sparse=True,
    )


def _parsed(lines: list[str]) -> Any:
    from sklearn.datasets import load_svmlight_file

    try:
        return load_svmlight_file(io.BytesIO("".join(lines).encode()), zero_based=True)
    except (ValueError, OverflowError, IndexError):
        return None
