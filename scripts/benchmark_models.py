"""What the model of gudel fit costs, as ratios to scikit-learn's default forest in one run.

Usage: .venv/bin/python scripts/benchmark_models.py ROUNDS FILE.arff[.gz]...
"""

import gzip
import os
import pickle
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from benchmark import GUDEL, measure, print_row
from scipy.io.arff import loadarff
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import weka_gudel as wg

ASKED, CALLS = 1000, 15


def frame_of(path: Path) -> pd.DataFrame:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        frame = pd.DataFrame(loadarff(file)[0])
    for name in frame.select_dtypes(object):
        labels = frame[name].str.decode("utf-8").str.strip("'")
        frame[name] = labels.mask(labels == "?").astype("category")
    return frame


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def shown(pairs: list[tuple[float, float]], unit: str, scale: float = 1) -> str:
    """The median ratio, and the medians of ours and of the forest's."""
    ratio = statistics.median(ours / theirs for ours, theirs in pairs)
    ours, theirs = (scale * statistics.median(side) for side in zip(*pairs, strict=True))
    return f"{ratio:.2f} ({ours:.3g} : {theirs:.3g} {unit})"


def megabytes(*command: object) -> float:
    """Measured from a new process, since a child's peak begins at its parent's size."""
    source = "import benchmark, sys; print(benchmark.measure(*sys.argv[1:]).megabytes)"
    words = [sys.executable, "-c", source, *map(str, command)]
    return float(subprocess.check_output(words, env=os.environ | {"PYTHONPATH": sys.path[0]}))


def compare(path: Path, rounds: int, file: Path) -> None:
    features = frame_of(path)
    target = features.pop(features.columns[-1])
    for_numbers, one_hot = target.dtype == float, pd.get_dummies(features, dtype=float)
    forest = (RandomForestRegressor if for_numbers else RandomForestClassifier)(random_state=1)
    fit = GUDEL, "fit", path, "-o", file, *(["--loss-function", "squared"] if for_numbers else [])
    fits = [
        (measure(*fit).seconds, seconds(partial(forest.fit, one_hot, target)))
        for _ in range(rounds)
    ]
    model = getattr(wg, f"GudelStack{'Regressor' if for_numbers else 'Classifier'}").load(file)
    calls = []
    for count in (ASKED, 1):
        pairs = []
        for call in range(2 * CALLS * rounds):  # Each call gets other rows.
            rows = [(call * count + place) % len(features) for place in range(count)]
            ours = seconds(partial(model.predict, features.iloc[rows]))
            pairs.append((ours, seconds(partial(forest.predict, one_hot.iloc[rows]))))
        # The first half warms Java's compiler up.
        calls.append(shown(pairs[len(pairs) // 2 :], "ms", 1000))
    sizes = [(float(file.stat().st_size), float(len(pickle.dumps(forest))))]
    memory = megabytes(GUDEL, "predict", file, path, "-o", file.with_suffix(".csv"))
    name = f"{path.name.partition('.')[0].removesuffix('-train')}, {len(features):,} rows"
    print_row(name, shown(fits, "s"), shown(sizes, "MB", 1e-6), *calls, f"{memory:.0f} MB")


def main(rounds: str, *paths: str) -> None:
    print_row("table", "fit", "file", "1,000 rows", "one row", "memory of `gudel predict`")
    print_row(*["---"] * 6)
    for _ in range(2):  # The second start makes the archive of Java's classes.
        measure(GUDEL, "run", "sample:iris")
    with tempfile.TemporaryDirectory() as folder:
        for path in paths:
            compare(Path(path), int(rounds), Path(folder, "timed.model"))


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[2:] else sys.exit(__doc__)
