"""Run every data set of two reference tables, and compare our numbers with theirs.

Usage: .venv/bin/python scripts/check_reference.py FOLDER

FOLDER holds uci/*.arff, reference/weka-errors.csv (Weka's own error counts) and
reference/decomposition.csv (the decomposition, from an independent program).
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import weka_gudel as wg

TOLERANCE = 1e-9
KEYS = ["dataset", "learner", "scheme", "weighting"]


def summary_for(folder: Path, datasets: Iterable[str]) -> pd.DataFrame:
    files = [folder / "uci" / f"{name}.arff" for name in datasets]
    return wg.run(files, ties=["first", "split"]).summary


def count_gaps(expected: pd.DataFrame, summary: pd.DataFrame) -> Iterator[float]:
    """For each row of Weka's counts, the largest distance of one of ours from it."""
    for row in expected.to_dict("records"):
        ours = summary[summary["dataset"] == row["dataset"]]
        own = ours[ours["learner"] == row["learner"]]
        first = own.query("scheme == 'probabilistic' & weighting == 'uniform' & ties == 'first'")
        pairs = [
            (own[own["scheme"] == "baseline"], row["single_incorrect"]),
            (ours[ours["learner"] == f"Bagging -W {row['learner']}"], row["bagging_incorrect"]),
            (first, row["bagging_incorrect"]),
        ]
        yield max(abs(found["loss"].item() * row["instances"] - count) for found, count in pairs)


def term_gaps(expected: pd.DataFrame, summary: pd.DataFrame) -> Iterator[float]:
    """For each row of the decomposition, the largest distance of one of our terms from it."""
    theirs = expected.set_index(KEYS)
    ours = summary[summary["ties"] == "split"].set_index(KEYS).loc[theirs.index, theirs.columns]
    gaps = (ours - theirs).abs().mask(ours.isna() & theirs.isna(), 0)
    yield from gaps.fillna(np.inf).max(axis="columns")


def main(folder: Path) -> int:
    counts = pd.read_csv(folder / "reference" / "weka-errors.csv")
    terms = pd.read_csv(folder / "reference" / "decomposition.csv")
    summary = summary_for(folder, counts["dataset"].unique())
    missed = 0
    for name, table, find_gaps in (("counts", counts, count_gaps), ("terms", terms, term_gaps)):
        gaps = np.array(list(find_gaps(table, summary)))
        met = gaps <= TOLERANCE
        print(f"{name}: {met.sum()} of {len(met)} rows met; largest gap {gaps.max():.1e}")
        if not met.all():
            print(table[~met].to_string())
            missed += 1
    return missed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
