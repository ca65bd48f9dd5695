"""A fold's file in folds/, in every format version. It is checked against its manifest."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from weka_gudel._version import __version__
from weka_gudel.combiners.fit import HeldOut
from weka_gudel.core.bias_variance import Totals
from weka_gudel.core.losses import BASES
from weka_gudel.core.terms import SUMS, sums
from weka_gudel.core.voting import weka_vote
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey, Use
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
from weka_gudel.store.records import FoldRecord, Records, Score, unpacked

_CORRECTED_IN_THIRD = ("metric roc_auc", "metric average_precision", "scheme stacked")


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
        if about["format_version"] == manifest.format_version == 1:
            about = _completed(about, from_text(arrays["results"]), arrays, fold, manifest)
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
            tuple(about.get("trust", {}).get(str(index), ())),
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
            (keys[result], basis): arrays["instance_terms"][index]
            for index, (result, basis) in enumerate(about["instance_terms"])
        },
        leads={
            size: arrays["lead"][index] if classes else np.empty(0, np.int64)
            for index, size in enumerate(sizes)
        },
        revisions=_revisions(about, arrays),
        totals=about["totals"] and Totals(*about["totals"]),
        groups=arrays.get("groups"),
        priors=arrays.get("priors"),
    )


def _revisions(about: dict[str, Any], arrays: Arrays) -> dict[str, str]:
    """The third release named no versions, but it was the first to store priors."""
    is_of_third = "weka_gudel" not in about and "priors" in arrays
    return dict.fromkeys(_CORRECTED_IN_THIRD * is_of_third, "2") | dict(about["functions"])


@lru_cache(maxsize=64)  # Thousands of folds share one list.
def _results(model: ModelKey, text: bytes) -> dict[ResultKey, WekaKeys]:
    return {
        ResultKey.from_cells(model, cells): WekaKeys(*(cells[name] for name in WekaKeys._fields))
        for cells in json.loads(text)
    }


def _completed(
    about: dict[str, Any], results: list[Any], arrays: Arrays, fold: FoldId, manifest: Manifest
) -> dict[str, Any]:
    """The `about` of a file of format 1, which does not say what made it, if all else fits."""
    (request,), entry = manifest.requests, manifest.datasets[fold.dataset]
    keys, options = request.results[fold.model], request.options
    rows = about["training_rows"] + (len(arrays["rows"]) if entry.test_source is None else 0)
    is_in_place = manifest.place_of(fold).items() <= about.items()
    curves = [key.cells() for key in keys if request.has_curve(key)]
    with_terms = range(len(keys) if options.instances else 0)
    expected = (
        [(key, key.learner_cell()) for key in keys],
        entry.rows,
        bool(curves),
        bool(with_terms),
    )
    stated = [(ResultKey.from_cells(fold.model, cells), cells["learner"]) for cells in results]
    found = stated, rows, "curves" in arrays, "instance_terms" in arrays
    if not is_in_place or found != expected:
        raise DamagedError(FOREIGN)
    return about | {
        "origin": fold_origin(manifest, fold),
        "curves": curves,
        "instance_terms": [[index, options.basis] for index in with_terms],
        "functions": {},
        "totals": None,
        "tallies": [{} for _ in keys],
    }


def foreign_in_format_1(records: Records, manifest: Manifest) -> list[FoldId]:
    likely = {fold: record for fold, record in records.items() if _fits_settings(record, manifest)}
    return [fold for fold in records if fold not in likely] + _outvoted(likely)


def _fits_settings(record: FoldRecord, manifest: Manifest) -> bool:
    """Whether the command lines and the sums are of the kind that the settings give."""
    settings, test = manifest.options, record.test
    words = [spec.split()[0].strip("\"'").rpartition(".")[2] for spec in settings.filters]
    words += [f"-P {settings.label_noise} "] if settings.label_noise else []
    is_filtered = bool(words)
    if record.id.model.use is Use.BAGGED:
        words.append(f"-P {settings.bag_percent} -S {settings.bag_seed} ")
    loss = manifest.loss_on(record.id.dataset)
    for key, score in record.scores.items():
        name, options, _ = score.weka_keys
        wraps = (
            name.endswith(".FilteredClassifier") and "FilteredClassifier" not in key.model.learner
        )
        if wraps > is_filtered or not all(word in options for word in words):
            return False
        summed = dict(zip(SUMS, score.sums["votes"], strict=True))
        if summed["weight"] and np.isnan(summed["right"]) == loss.is_rate:
            return False
        if key.is_baseline and loss.has_schemes:
            answer = test.predictions(
                unpacked(score.winners, len(test.classes))[None].astype(float)
            )
            again = sums(answer, loss.of_baseline(answer, weka_vote(answer)))
            if not np.allclose(again, score.sums["votes"], equal_nan=True):
                return False
    return True


def _outvoted(records: Mapping[FoldId, FoldRecord]) -> list[FoldId]:
    """A model has one command line on all its folds, and all models share a fold's test rows."""

    def command_lines(record: FoldRecord) -> Hashable:
        return tuple(score.weka_keys for score in record.scores.values())

    def test_rows(record: FoldRecord) -> Hashable:
        test = record.test
        return hash((test.rows.tobytes(), test.labels.tobytes(), test.weights.tobytes()))

    by_model = _without_majority(records, lambda fold: fold[:2], command_lines)
    by_split = _without_majority(records, lambda fold: (fold.dataset, *fold[2:]), test_rows)
    return list(dict.fromkeys((*by_model, *by_split)))


def _without_majority(
    records: Mapping[FoldId, FoldRecord],
    group_of: Callable[[FoldId], Hashable],
    claim_of: Callable[[FoldRecord], Hashable],
) -> Iterator[FoldId]:
    claims = {fold: (group_of(fold), claim_of(record)) for fold, record in records.items()}
    sizes, agreeing = Counter(map(group_of, records)), Counter(claims.values())
    return (fold for fold, claim in claims.items() if 2 * agreeing[claim] <= sizes[claim[0]])
