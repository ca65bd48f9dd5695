"""Run every data set of three reference tables, and compare our numbers with theirs.

Usage: .venv/bin/python scripts/check_reference.py FOLDER

FOLDER holds uci/*.arff, reference/weka-errors.csv (Weka's own error counts), and from
independent programs reference/decomposition.csv and reference/learned.csv (stacks and pruning).
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import weka_gudel as wg

TOLERANCE = 1e-9
# The program that made learned.csv held distributions as 32-bit floats.
LEARNED_ROWS, LEARNED_LOG_LOSS = 2, 0.002
KEYS = ["dataset", "learner", "scheme", "weighting"]


def summary_for(folder: Path, datasets: Iterable[str]) -> pd.DataFrame:
    files = [folder / "uci" / f"{name}.arff" for name in datasets]
    return wg.run(files, ties=["first", "split"]).summary


def count_gaps(expected: pd.DataFrame, summary: pd.DataFrame) -> Iterator[float]:
    """For each row of Weka's counts, the largest distance of one of ours from it."""
    for row in expected.to_dict("records"):
        ours = summary[summary["dataset"] == row["dataset"]]
        bag = ours[ours["learner"] == row["learner"]]
        first = bag.query("scheme == 'probabilistic' & weighting == 'uniform' & ties == 'first'")
        pairs = [
            (bag[bag["scheme"] == "baseline"], row["single_incorrect"]),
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


def learned_summary(folder: Path, datasets: Iterable[str]) -> pd.DataFrame:
    files = [folder / "uci" / f"{name}.arff" for name in datasets]
    voting = {"schemes": "probabilistic", "weightings": "pruned", "ties": "first", "stack": True}
    with TemporaryDirectory() as out:  # The second pool finds its bags there.
        for learners in (["J48", "NaiveBayes", "RandomTree"], ["J48", "NaiveBayes"]):
            kept = {"out": out, "report": False, "metrics": "log_loss"}
            wg.run(files, learners=learners, members=50, **voting, **kept)
        return wg.load_results(out).summary


def learned_gaps(expected: pd.DataFrame, summary: pd.DataFrame) -> Iterator[float]:
    """For each row, our distance from it, as a share of what is allowed."""
    theirs = expected.set_index(KEYS)
    ours = summary.set_index(KEYS).loc[theirs.index]
    rows = ((ours["loss"] - theirs["loss"]).abs() * ours["instances"]).round()
    is_stacked = theirs.index.get_level_values("scheme") == "stacked"
    log_loss = (ours["log_loss"] - theirs["log_loss"]).abs() * is_stacked
    yield from np.maximum(rows / LEARNED_ROWS, log_loss / LEARNED_LOG_LOSS)


def main(folder: Path) -> int:
    counts, terms, learned = (
        pd.read_csv(folder / "reference" / f"{name}.csv")
        for name in ("weka-errors", "decomposition", "learned")
    )
    summary, missed = summary_for(folder, datasets := counts["dataset"].unique()), 0
    for name, table, found, allowed in (
        ("counts", counts, count_gaps(counts, summary), TOLERANCE),
        ("terms", terms, term_gaps(terms, summary), TOLERANCE),
        ("learned", learned, learned_gaps(learned, learned_summary(folder, datasets)), 1),
    ):
        gaps = np.array(list(found))
        met = gaps <= allowed
        print(f"{name}: {met.sum()} of {len(met)} rows met; largest gap {gaps.max():.1e}")
        if not met.all():
            print(table[~met].to_string())
            missed += 1
    return missed


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
