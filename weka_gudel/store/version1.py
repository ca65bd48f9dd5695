"""Fold files of format 1 do not say what made them. They are taken if all that they say fits."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Any

import numpy as np

from weka_gudel.core.terms import SUMS, sums
from weka_gudel.core.voting import weka_vote
from weka_gudel.spec.keys import FoldId, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.manifest_file import fold_origin
from weka_gudel.store.npz import FOREIGN, Arrays, DamagedError
from weka_gudel.store.records import FoldRecord, unpacked


def completed(
    about: dict[str, Any], results: list[Any], arrays: Arrays, fold: FoldId, manifest: Manifest
) -> dict[str, Any]:
    """A file's `about`, as format 2 would have written it."""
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


def fits_settings(record: FoldRecord, manifest: Manifest) -> bool:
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


def outvoted(records: Mapping[FoldId, FoldRecord]) -> list[FoldId]:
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
