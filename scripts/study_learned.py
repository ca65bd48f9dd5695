"""The part of docs/study.md on learned voting, by the public interface alone. See study.py."""

import warnings
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import weka_gudel as wg

CONFIG = Path(__file__).resolve().parent.parent / "examples/uci-learned.toml"
THREE = ["J48", "NaiveBayes", "RandomTree"]
FORESTS = ("RandomForest", "sklearn:RandomForestClassifier")


class Way(NamedTuple):
    """The mean error in points, and the mean log loss."""

    error: float
    log_loss: float


def boosting() -> Any:
    """It fails on a column with no values, and cannot split off fewer than 20 rows anyway."""
    one_hot = OneHotEncoder(min_frequency=20, handle_unknown="ignore", sparse_output=False)
    labels = one_hot, make_column_selector(dtype_include="category")
    numbers = make_column_transformer(labels, remainder="passthrough")
    return make_pipeline(numbers, VarianceThreshold(), HistGradientBoostingClassifier())


def ways(data: str, out: Path) -> dict[str, Way]:
    """On the seeds 4 to 6."""
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")  # On an empty column.
    baselines = [*FORESTS, boosting()]
    summary = wg.run(data, config=CONFIG, baselines=baselines, out=out, report=False).summary

    def rows(learner: str, scheme: str, weighting: str = "uniform") -> pd.DataFrame:
        wanted = (summary["learner"] == learner) & (summary["scheme"] == scheme)
        wanted &= summary["weighting"].fillna("uniform") == weighting
        return summary[wanted].set_index("dataset")

    pool = " + ".join(THREE)
    (pipeline,) = {name for name in summary["learner"] if "Pipeline" in name}
    found = {
        "J48, democratic": rows("J48", "democratic"),
        "J48, probabilistic": rows("J48", "probabilistic"),
        "J48, accuracy weights": rows("J48", "probabilistic", "accuracy"),
        "J48, pruned to 10": rows("J48", "probabilistic", "pruned"),
        "J48, stacked": rows("J48", "stacked"),
        "NaiveBayes, probabilistic": rows("NaiveBayes", "probabilistic"),
        "NaiveBayes, pruned to 10": rows("NaiveBayes", "probabilistic", "pruned"),
        "NaiveBayes, stacked": rows("NaiveBayes", "stacked"),
        "RandomTree, probabilistic": rows("RandomTree", "probabilistic"),
        "all three, probabilistic": rows(pool, "probabilistic"),
        "all three, stacked": rows(pool, "stacked"),
        "Weka's RandomForest": rows(FORESTS[0], "baseline"),
        "scikit-learn's forest": rows(FORESTS[1], "baseline"),
        "scikit-learn's gradient boosting": rows(pipeline, "baseline"),
    }
    return {
        name: Way(100 * one["loss"].mean(), one["log_loss"].mean()) for name, one in found.items()
    }
