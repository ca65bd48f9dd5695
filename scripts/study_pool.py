"""Measure the default pool and its peers, or resume that, and write docs/study-pool.md.

Usage: .venv/bin/python scripts/study_pool.py DATA_FOLDER [RESULTS_FOLDER]

DATA_FOLDER holds what tabarena.py needs, and larger/ and regression/ with NAME-train.arff.gz and
NAME-test.arff.gz.
"""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import tabarena
from benchmark_models import frame_of
from jinja2 import StrictUndefined, Template
from joblib import Memory
from sklearn import ensemble

import weka_gudel as wg

ROOT = Path(__file__).resolve().parent.parent
PEERS = ("forest", "LightGBM", "CatBoost")
COVERAGE = 0.9


def peer_of(name: str, labels: list[str], for_numbers: bool) -> Any:
    kind = "Regressor" if for_numbers else "Classifier"
    if name == "CatBoost":
        import catboost

        return getattr(catboost, name + kind)(
            cat_features=labels, verbose=0, allow_writing_files=False
        )
    if name == "LightGBM":
        import lightgbm

        return getattr(lightgbm, f"LGBM{kind}")(verbose=-1)
    return getattr(ensemble, f"RandomForest{kind}")(random_state=1, n_jobs=-1)


def measured(name: str, training: Path) -> dict[str, float]:
    """One model's figures on the test file."""
    parts = [frame_of(Path(str(training).replace("-train.", f"-{p}."))) for p in ("train", "test")]
    X: Any = pd.concat(parts, ignore_index=True)
    cut = len(parts[0])
    y = X.pop(X.columns[-1])
    for_numbers, labels = y.dtype == float, list(X.select_dtypes(exclude=float))
    if name == "pool":
        model = getattr(wg, f"GudelStack{'Regressor' if for_numbers else 'Classifier'}")(n_jobs=-1)
    else:
        model = peer_of(name, labels, for_numbers)
        X[labels] = X[labels].astype(object).fillna("?").astype("category")
        X = pd.get_dummies(X, dtype=float) if name == "forest" else X
    model.fit(X[:cut], y[:cut] if for_numbers else y[:cut].astype(str))
    X, y = X[cut:], y[cut:].to_numpy()
    if not for_numbers:
        shares, is_true = model.predict_proba(X), y[:, None] == model.classes_
        wrong = ~is_true[np.arange(len(y)), shares.argmax(axis=1)]
        return {
            "error": 100 * wrong.mean(),
            "log_loss": -np.log((shares * is_true).sum(axis=1).clip(1e-6)).mean(),
        }
    figures = {"rmse": np.sqrt(np.mean((model.predict(X) - y) ** 2))}
    if name == "pool":
        low, high = model.predict_interval(X, coverage=COVERAGE).T
        figures["coverage"] = 100 * np.mean((low <= y) & (y <= high))
    return figures


def on_pairs(folder: Path, out: Path) -> pd.DataFrame:
    """A row for each table, and a column for each figure and model."""
    remembered, rows = Memory(out / "pairs", verbose=0).cache(measured), {}
    for path in sorted(folder.glob("*-train.arff.gz")):
        rows[path.name.removesuffix("-train.arff.gz")] = {
            (figure, name): value
            for name in ("pool", *PEERS)
            for figure, value in remembered(name, path).items()
        }
    return pd.DataFrame(rows).T


def main(data: str, out: str = str(ROOT / "examples/results")) -> None:
    arena = Memory(Path(out, "tabarena"), verbose=0).cache(tabarena.scored)(Path(data), 2)
    text = (ROOT / "scripts/study-pool.md.jinja").read_text("utf-8")
    page = Template(text, undefined=StrictUndefined, keep_trailing_newline=True).render(
        larger=on_pairs(Path(data, "larger"), Path(out)),
        numbers=on_pairs(Path(data, "regression"), Path(out)),
        arena=arena,
        models=("pool", *PEERS),
        np=np,
    )
    (ROOT / "docs/study-pool.md").write_text(page, "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
