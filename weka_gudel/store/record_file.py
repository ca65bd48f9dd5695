"""A fold's file in folds/. It is checked against its manifest."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel._version import __version__
from weka_gudel.combiners.fit import HeldOut
from weka_gudel.core.bias_variance import Totals
from weka_gudel.core.losses import BASES
from weka_gudel.core.terms import SUMS
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey
from weka_gudel.spec.manifest import FORMAT_VERSION, Manifest
from weka_gudel.spec.weka_keys import WekaKeys
from weka_gudel.store.manifest_file import fold_origin
from weka_gudel.store.npz import (
    FOREIGN,
    Arrays,
    DamagedError,
    as_text,
    from_text,
    npz_bytes,
    read_arrays,
)
from weka_gudel.store.records import FoldRecord, Score
from weka_gudel.store.upgrading import record_about, with_shares


def record_bytes(record: FoldRecord, manifest: Manifest) -> bytes:
    keys, scores = list(record.scores), list(record.scores.values())
    measures = list(dict.fromkeys(name for score in scores for name in score.measures))
    about = {
        "format_version": FORMAT_VERSION,
        "weka_gudel": __version__,
        **manifest.place_of(record.id),
        "training_rows": record.training_rows,
        "bases": list(BASES),
        "sums": SUMS,
        "measures": measures,
        "origin": fold_origin(manifest, record.id),
        "curves": [key._replace(members=len(sums)).cells() for key, sums in record.curves.items()],
        "instance_terms": [[keys.index(key), basis] for key, basis in record.instance_terms],
        "functions": record.revisions,
        "totals": record.totals,
        "tallies": [score.tallies for score in scores],
        "trust": {str(index): score.trust for index, score in enumerate(scores) if score.trust},
    }
    arrays: dict[str, Any] = {
        "about": as_text(about),
        "results": as_text([k.cells() | s.weka_keys._asdict() for k, s in record.scores.items()]),
        "sums": [np.transpose([score.sums[basis] for score in scores]) for basis in BASES],
        "measures": [[score.measures.get(name, np.nan) for score in scores] for name in measures],
        "rows": record.test.rows,
        "labels": record.test.labels,
        "weights": record.test.weights,
        "tied": [score.tied for score in scores],
        "winners": [score.winners for score in scores],
    }
    if sizes := sorted(record.leads):
        arrays |= {"sizes": sizes, "lead": [record.leads[size] for size in sizes]}
    if curves := list(record.curves.values()):
        shape = max(map(len, curves)), len(curves), len(BASES), len(SUMS)
        arrays["curves"] = np.full(shape, np.nan)
        for index, curve in enumerate(curves):
            arrays["curves"][: len(curve), index] = curve
    if record.instance_terms:
        arrays["instance_terms"] = list(record.instance_terms.values())
    if any(score.predicted is not None for score in scores):
        unknown = np.full(len(record.test.rows), np.nan)
        arrays["predicted"] = [unknown if s.predicted is None else s.predicted for s in scores]
    optional = {"groups": record.groups, "priors": record.priors}
    return npz_bytes(arrays | {name: one for name, one in optional.items() if one is not None})


def read_record(path: Path, fold: FoldId, manifest: Manifest) -> FoldRecord:
    arrays = read_arrays(path)
    try:
        about, results = from_text(arrays["about"]), _results(fold.model, arrays["results"].item())
        about = record_about(about, arrays, fold, manifest, fold_origin(manifest, fold))
        if about.get("origin") != fold_origin(manifest, fold):
            raise DamagedError(FOREIGN)
        return _record(fold, about, results, arrays, manifest)
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        raise DamagedError("is damaged") from error


def _record(
    fold: FoldId,
    about: dict[str, Any],
    results: dict[ResultKey, WekaKeys],
    arrays: Arrays,
    manifest: Manifest,
) -> FoldRecord:
    keys, classes = list(results), tuple(manifest.datasets[fold.dataset].classes)
    sums, measures = arrays["sums"].T, arrays["measures"].T.tolist()
    scores = {
        key: Score(
            weka_keys,
            dict(zip(about["bases"], sums[index].T, strict=True)),
            dict(zip(about["measures"], measures[index], strict=True)),
            arrays["tied"][index],
            arrays["winners"][index],
            about["tallies"][index],
            tuple(about["trust"].get(str(index), ())),
            arrays["predicted"][index] if "predicted" in arrays else None,
        )
        for index, (key, weka_keys) in enumerate(results.items())
    }
    sizes = arrays["sizes"].tolist() if "sizes" in arrays else []
    return FoldRecord(
        id=fold,
        seed=about["seed"],
        training_rows=about["training_rows"],
        test=HeldOut(arrays["rows"], arrays["labels"], arrays["weights"], classes),
        scores=scores,
        curves={
            key.at_any_size: arrays["curves"][: key.members, index]
            for index, key in enumerate(
                ResultKey.from_cells(fold.model, cells) for cells in about["curves"]
            )
        },
        instance_terms={
            (keys[result], basis): with_shares(arrays["instance_terms"][index], len(classes))
            for index, (result, basis) in enumerate(about["instance_terms"])
        },
        leads={
            size: arrays["lead"][index] if classes else np.empty(0, np.int64)
            for index, size in enumerate(sizes)
        },
        revisions=about["functions"],
        totals=about["totals"] and Totals(*about["totals"]),
        groups=arrays.get("groups"),
        priors=arrays.get("priors"),
    )


@lru_cache(maxsize=64)  # Thousands of folds share one list.
def _results(model: ModelKey, text: bytes) -> dict[ResultKey, WekaKeys]:
    return {
        ResultKey.from_cells(model, cells): WekaKeys(*(cells[name] for name in WekaKeys._fields))
        for cells in json.loads(text)
    }
