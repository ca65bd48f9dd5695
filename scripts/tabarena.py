"""Score the default model on TabArena's tables, and rank it among the published methods.

Usage: .venv/bin/python scripts/tabarena.py DATA_FOLDER [SEED]

DATA_FOLDER holds reference/tabarena.csv with the published errors, and tabarena/ with tasks.csv,
NAME-train.arff.gz and NAME-test.arff.gz.
"""

import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from benchmark_models import frame_of
from sklearn import metrics

import weka_gudel as wg

OURS, ANCHOR, ANCHORS_ELO = "weka-gudel", "RF (default)", 1000
RESAMPLES = 200


def measured(folder: Path, name: str, metric: str, seed: int) -> dict[str, float]:
    """The error on the test file, and the CPU seconds of training."""
    X, X_test = (frame_of(folder / f"{name}-{part}.arff.gz") for part in ("train", "test"))
    y, y_test = (frame.pop(frame.columns[-1]) for frame in (X, X_test))
    kind = wg.GudelStackRegressor if metric == "RMSE" else wg.GudelStackClassifier
    start = time.process_time()
    # TabArena takes all rows as independent.
    model: Any = kind(random_state=seed, n_jobs=-1).fit(X, y, groups=range(len(X)))
    seconds = time.process_time() - start
    if metric == "RMSE":
        error = metrics.root_mean_squared_error(y_test, model.predict(X_test))
    elif metric == "log_loss":
        error = metrics.log_loss(y_test, model.predict_proba(X_test), labels=model.classes_)
    else:
        is_second = y_test == model.classes_[1]
        error = 1 - metrics.roc_auc_score(is_second, model.predict_proba(X_test)[:, 1])
    return {"error": error, "cpu_seconds": seconds}


def elo_of(errors: pd.DataFrame) -> "pd.Series[float]":
    """400·log₁₀ of each column's Bradley-Terry strength, from its wins in the rows."""
    cells = errors.to_numpy()
    wins = (np.sign(cells[:, None, :] - cells[:, :, None]) + 1).sum(axis=0) / 2
    np.fill_diagonal(wins, 0)
    strengths = np.ones(len(wins))
    for _ in range(500):  # Zermelo's iteration.
        games = (wins + wins.T) / (strengths[:, None] + strengths)
        strengths = wins.sum(axis=1).clip(1e-9) / games.sum(axis=1)
        strengths /= strengths.mean()
    points = pd.Series(400 * np.log10(strengths), errors.columns)
    return points.add(ANCHORS_ELO - points[ANCHOR])


class Scores(NamedTuple):
    """`tables` has our figures on each, and `elo` each method's, the highest first."""

    tables: pd.DataFrame
    elo: "pd.Series[float]"
    interval: list[float]

    @property
    def rank(self) -> int:
        return [*self.elo.index].index(OURS) + 1


def scored(data: Path, seed: int) -> Scores:
    tasks = pd.read_csv(data / "tabarena/tasks.csv", index_col="name")["metric"].to_dict()
    ours = pd.DataFrame({n: measured(data / "tabarena", str(n), tasks[n], seed) for n in tasks}).T
    published = pd.read_csv(data / "reference/tabarena.csv")
    errors = published.pivot_table("error", "dataset", "method").loc[ours.index].dropna(axis=1)
    errors[OURS] = ours["error"]
    resamples = (errors.sample(frac=1, replace=True, random_state=n) for n in range(RESAMPLES))
    return Scores(
        ours.assign(rank=errors.rank(axis=1)[OURS]),
        elo_of(errors).sort_values(ascending=False),
        np.percentile([elo_of(one)[OURS] for one in resamples], [2.5, 97.5]).tolist(),
    )


def main(data: str, seed: str = "1") -> None:
    tables, elo, (low, high) = scores = scored(Path(data), int(seed))
    print(tables.to_string(float_format="{:.5g}".format), end="\n\n")
    print(elo.round().astype(int).rename_axis(None).to_string(), end="\n\n")
    print(
        f"Elo {elo[OURS]:.0f} (95% of {RESAMPLES} resamples of the tables: {low:.0f} to "
        f"{high:.0f}), rank {scores.rank} of {len(elo)}, in a median of "
        f"{tables['cpu_seconds'].median():.1f} CPU seconds."
    )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
