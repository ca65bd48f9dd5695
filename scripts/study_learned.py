"""The part of docs/study.md on learned voting, by the public interface alone. See study.py."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.stats import wilcoxon
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_selection import VarianceThreshold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

import weka_gudel as wg

CONFIG = Path(__file__).resolve().parent.parent / "examples/uci-learned.toml"
THREE = ["J48", "NaiveBayes", "RandomTree"]
CANDIDATES = {
    "logistic": 'FilteredClassifier -F "ReservoirSample -Z 1000" -W Logistic -- -R 1 -M 20 -C',
    "projected": "FilteredClassifier -F RandomProjection -W RandomTree",
    "neighbours": 'FilteredClassifier -F "ReservoirSample -Z 500" -W IBk -- -K 3',
    "boosting": "AdaBoostM1",
}
CHOSEN = ("logistic", "projected")
TRIED = [
    (),
    *((name,) for name in CANDIDATES),
    *(("logistic", name) for name in list(CANDIDATES)[1:]),
    ("logistic", "projected", "neighbours"),
]
FORESTS = ("RandomForest", "sklearn:RandomForestClassifier")
# These two would take as long as all the others together.
SLOWEST = ("letter", "splice")
# Later pools find their bags in the folder.
KEEPING = {"fit_budget": "30g", "report": False}


class Way(NamedTuple):
    """The mean error in points and log loss, and how the default stack fares against it."""

    error: float
    log_loss: float
    tally: str
    p: float


def boosting() -> Any:
    """It fails on a column with no values, and cannot split off fewer than 20 rows anyway."""
    one_hot = OneHotEncoder(min_frequency=20, handle_unknown="ignore", sparse_output=False)
    labels = one_hot, make_column_selector(dtype_include="category")
    numbers = make_column_transformer(labels, remainder="passthrough")
    return make_pipeline(numbers, VarianceThreshold(), HistGradientBoostingClassifier())


def pool_with(names: tuple[str, ...]) -> list[str]:
    return [*THREE, *(CANDIDATES[name] for name in names)]


def search(data: str, out: Path) -> Iterator[tuple[tuple[str, ...], float, float]]:
    """Each pool's mean error in points and log loss, on the seeds 1 to 3."""
    files = [file for file in sorted(Path(data).glob("*.arff")) if file.stem not in SLOWEST]
    for names in TRIED:
        asked = {"members": 20, "runs": 3, "schemes": "stacked", "metrics": "log_loss"}
        summary = wg.run(files, learners=pool_with(names), out=out, **asked, **KEEPING).summary
        rows = summary[summary["learner"] == " + ".join(pool_with(names))]
        yield names, 100 * rows["loss"].mean(), rows["log_loss"].mean()


def ways(data: str, out: Path) -> dict[str, Way]:
    """On the seeds 4 to 6."""
    warnings.filterwarnings("ignore", module="sklearn.feature_selection")  # On an empty column.
    baselines = [*FORESTS, boosting()]
    three = wg.run(data, config=CONFIG, baselines=baselines, out=out, **KEEPING).summary
    just_stacks = {"learners": pool_with(CHOSEN), "schemes": "stacked", "baselines": []}
    five = wg.run(data, config=CONFIG, out=out, **just_stacks, **KEEPING).summary
    return ways_in(three, five)


def ways_in(three: pd.DataFrame, five: pd.DataFrame) -> dict[str, Way]:
    summary = pd.concat([three, five[five["learner"] == " + ".join(pool_with(CHOSEN))]])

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
        "the default five, stacked": rows(" + ".join(pool_with(CHOSEN)), "stacked"),
        "Weka's RandomForest": rows(FORESTS[0], "baseline"),
        "scikit-learn's forest": rows(FORESTS[1], "baseline"),
        "scikit-learn's gradient boosting": rows(pipeline, "baseline"),
    }
    return {
        name: _way(values, found["the default five, stacked"]) for name, values in found.items()
    }


def _way(rows: pd.DataFrame, default: pd.DataFrame) -> Way:
    leads = (rows["loss"] - default["loss"]).round(9)
    tally = f"{(leads > 0).sum()}/{(leads == 0).sum()}/{(leads < 0).sum()}"
    p = wilcoxon(leads[leads != 0]).pvalue if leads.any() else 1.0
    return Way(100 * rows["loss"].mean(), rows["log_loss"].mean(), tally, float(p))
