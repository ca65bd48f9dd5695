"""The ARFF files of a results folder. Each is derived from the fold files."""

import json
from collections.abc import Iterator
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from weka_gudel.core.arrays import UNLABELLED
from weka_gudel.core.losses import BASES
from weka_gudel.core.metrics import RESOURCES, Metric
from weka_gudel.files import may_replace, write_text
from weka_gudel.results.rows import (
    BVD_COLUMNS,
    KEYS,
    SUMMARY_COLUMNS,
    TERMS,
    bvd_columns,
    bvd_rows,
    by_fold,
    curve_rows,
    summary_rows,
    with_metrics,
)
from weka_gudel.results.study import Study
from weka_gudel.spec.keys import ResultKey
from weka_gudel.store.arff import Cell, Row, arff_lines, arff_of_rows, columns_of, has_relation
from weka_gudel.store.records import INSTANCE_TERMS, FoldRecord, unpacked

# Weka's column holds the test rows' weight. Where their number differs, this comment gives it.
TEST_ROWS = "% Rows in a test fold: "
REPEATS = "% Runs and folds that repeat a split: "
DIGESTS = "% Some data sets are the same: "
SWEPT = "Sweep_"
_EXPERIMENTER_KEYS = (
    "Key_Dataset",
    "Key_Run",
    "Key_Fold",
    "Key_Scheme",
    "Key_Scheme_options",
    "Key_Scheme_version_ID",
)


def write_exports(study: Study, folder: Path) -> None:
    """Each file that the study calls for."""
    files = {
        "results.arff": _results_arff(study),
        "summary.arff": arff_of_rows(
            "gudel-summary", with_metrics(SUMMARY_COLUMNS, study), summary_rows(study)
        ),
    }
    if study.manifest.options.curves:
        files["curves.arff"] = arff_of_rows(
            "gudel-curves", (*SUMMARY_COLUMNS, *study.swept()), curve_rows(study)
        )
    if study.manifest.options.instances:
        files["instances.arff"] = _instances_arff(study)
    if study.manifest.span.is_bvd:
        files["bvd.arff"] = arff_of_rows(
            "gudel-bvd",
            (*BVD_COLUMNS, "ties", "trials", *bvd_columns(study)[len(BVD_COLUMNS) :]),
            bvd_rows(study),
        )
    for name, lines in files.items():
        relation = f"gudel-{name.removesuffix('.arff')}"
        if may_replace(folder / name, partial(has_relation, relation=relation)):
            write_text(folder / name, lines)


def column_of(metric: Metric) -> str:
    """Its name in results.arff."""
    return RESOURCES.get(metric.name, metric.name.capitalize())


def _results_arff(study: Study) -> Iterator[str]:
    """A row for each data set, run, fold and result, as Weka's Experimenter writes them."""
    # Two spellings of one command line are one scheme to Weka, which refuses a repeated row.
    unique: dict[tuple[Cell, ...], Row] = {}
    for result, record, figures in by_fold(study, study.results):
        score = record.scores[result.key]
        keys = result.dataset.name, str(record.id.run), str(record.id.fold), *score.weka_keys
        row = {
            **dict(zip(_EXPERIMENTER_KEYS, keys, strict=True)),
            "Number_of_training_instances": record.training_rows,
            **score.measures,
            **{name.capitalize(): figures[name] for name in TERMS},
            "Fold_seed": record.seed,
            **{name.capitalize(): value for name, value in result.key.cells().items()},
            "Loss_function": study.loss.name,
            **{column_of(metric): figures[metric.name] for metric in study.metrics},
            **{SWEPT + name: value for name, value in study.swept(result.key).items()},
        }
        unique.setdefault(keys, row)
    rows = list(unique.values())
    sizes = {
        result.dataset.name: np.mean(counts)
        for result in study.results
        if (result.fold_weights != (counts := [len(r.test.rows) for r in result.records])).any()
    }
    if sizes:
        yield f"{TEST_ROWS}{json.dumps(sizes)}\n"
    repeats = {
        result.dataset.name: [[str(r.id.run), str(r.id.fold)] for r in again]
        for result in sorted(study.results, key=lambda result: result.runs)
        if (again := list(compress(result.records, result.repeats)))
    }
    digests = {result.dataset.name: str(result.dataset.digest) for result in study.results}
    if repeats:
        yield f"{REPEATS}{json.dumps(repeats)}\n"
    if len(set(digests.values())) < len(digests):
        yield f"{DIGESTS}{json.dumps(digests)}\n"
    # The folds that an earlier release scored may lack a measure.
    blank: dict[str, Cell] = dict.fromkeys(max(rows, key=len) if rows else _EXPERIMENTER_KEYS)
    yield from arff_of_rows("gudel-results", [*blank], [blank | {**row} for row in rows])


def _instances_arff(study: Study) -> Iterator[str]:
    """A row for each test instance and result."""
    entries = (study.manifest.datasets[name] for name in study.manifest.span.datasets)
    classes = [label for entry in entries for label in entry.classes]
    columns = columns_of(KEYS, summary_rows(study))
    columns |= dict.fromkeys(("run", "fold", "row", "weight"))
    columns |= {name: list(dict.fromkeys(classes)) for name in ("label", "predicted")}
    columns |= dict.fromkeys(("tied_classes", *INSTANCE_TERMS))
    parts = [
        (record, result.key, _basis_held(record, result.key, study.basis))
        for result, record, _ in by_fold(study, study.with_instances())
    ]
    # After a change of basis, rows that were not scored again say which basis they have.
    is_mixed = any(basis != study.basis for _, _, basis in parts)
    if is_mixed:
        columns["basis"] = list(BASES)
    columns |= columns_of(list(study.swept()), summary_rows(study))
    columns |= dict.fromkeys(f"p_{label}" for label in classes)
    labels = list(dict.fromkeys(classes))
    rows = (
        [*row, *[basis] * is_mixed, *study.swept(key).values(), *map(shares.get, labels)]
        for record, key, basis in parts
        for row, shares in _instance_rows(record, key, basis)
    )
    return arff_lines("gudel-instances", columns, rows)


def _basis_held(record: FoldRecord, key: ResultKey, wanted: str) -> str:
    return next(basis for basis in (wanted, *BASES) if (key, basis) in record.instance_terms)


def _instance_rows(
    record: FoldRecord, key: ResultKey, basis: str
) -> Iterator[tuple[list[Cell], dict[str, float]]]:
    test, score, terms = record.test, record.scores[key], record.instance_terms[key, basis]
    leading = [record.id.dataset, *key.cells().values(), record.id.run, record.id.fold]
    winners = unpacked(score.winners, len(test.classes))
    tied = unpacked(score.tied, len(test.classes)).sum(axis=1)
    for i in test.rows.argsort():
        label = None if test.labels[i] == UNLABELLED else test.classes[test.labels[i]]
        predicted = test.classes[winners[i].argmax()] if winners[i].any() else None
        own, shares = terms[i, : len(INSTANCE_TERMS)], terms[i, len(INSTANCE_TERMS) :]
        cells = [*leading, test.rows[i], test.weights[i], label, predicted, tied[i], *own]
        yield cells, dict(zip(test.classes, shares, strict=True))
