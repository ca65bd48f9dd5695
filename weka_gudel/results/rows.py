"""A study as rows: one for each data set and result, over all folds or fold by fold."""

from collections.abc import Iterator, Mapping
from dataclasses import fields
from itertools import groupby
from math import isnan
from typing import Any

from weka_gudel.core.arrays import ratio
from weka_gudel.core.decomposition import Decomposition
from weka_gudel.core.losses import Loss
from weka_gudel.core.terms import means
from weka_gudel.results.study import Result, Study
from weka_gudel.spec.keys import KEY_COLUMNS, ResultKey
from weka_gudel.store.arff import Row
from weka_gudel.store.records import FoldRecord

TERMS = tuple(term.name for term in fields(Decomposition))
KEYS = ("dataset", *KEY_COLUMNS)
SUMMARY_COLUMNS = (*KEYS, "basis", "loss_function", "runs", "instances", *TERMS)
FOLD_COLUMNS = (*KEYS, "basis", "loss_function", "run", "fold", "instances", *TERMS)
TRUST_COLUMNS = (*KEYS, "bag", "trust", "share")


BVD_COLUMNS = (
    *("dataset", "learner", "scheme", "loss"),
    *("bias", "variance_effect", "diversity_effect"),
)


def with_metrics(columns: tuple[str, ...], study: Study) -> tuple[str, ...]:
    """And with the sweep's names."""
    return *columns, *(metric.name for metric in study.metrics), *study.swept()


def bvd_columns(study: Study) -> tuple[str, ...]:
    sizes = {result.size for result in study.results if result.key.model.is_bag}
    return *BVD_COLUMNS, *["members"] * (len(sizes) > 1), *study.swept()


def summary_rows(study: Study) -> list[Row]:
    def figures(result: Result) -> dict[str, Any]:
        return result.terms(study.basis) | {m.name: result.metric(m) for m in study.metrics}

    return [_row(study, result, result.size, figures(result)) for result in study.results]


def fold_rows(study: Study) -> list[Row]:
    return [
        _row(study, result, result.key.members or record.size, figures, record)
        for result, record, figures in by_fold(study, study.results)
    ]


def curve_rows(study: Study) -> list[Row]:
    """Where several curves reach one size, its row comes from that with the most runs."""
    curves: dict[tuple[str, ResultKey], list[Result]] = {}
    for result in study.curves:
        curves.setdefault((result.dataset.name, result.key.at_any_size), []).append(result)
    rows: list[Row] = []
    for alike in curves.values():
        by_size = {}
        for result in sorted(alike, key=lambda result: result.runs):
            terms = result.curve(study.basis)
            for size, values in enumerate(zip(*terms.values(), strict=True), 1):
                by_size[size] = _row(study, result, size, dict(zip(terms, values, strict=True)))
        rows += by_size.values()
    return rows


def trust_rows(study: Study) -> list[Row]:
    """A row for each stack and each of its bags."""
    rows: list[Row] = []
    for result in study.results:
        if len(trust := result.trust):
            keys = result.cells | {"members": result.size} | study.swept(result.key)
            bags, shares = study.manifest.bags_of(result.key.model), ratio(trust, trust.sum())
            for bag, beta, share in zip(bags, trust, shares, strict=True):
                rows.append(keys | {"bag": bag, "trust": float(beta), "share": or_none(share)})
    return rows


def bvd_rows(study: Study) -> list[Row]:
    """Beyond `BVD_COLUMNS`, each row has its `members`, `ties`, `trials` and swept values."""
    rows: list[Row] = []
    for result in study.results:
        voting, totals = result.key.voting, result.records[-1].totals
        if voting and totals:
            loss = float(means(result.sums("votes"))["loss"].mean())
            bias, member_loss = totals.of_first(result.key.members)
            effects = member_loss - bias, member_loss - loss
            cells = result.dataset.name, result.key.model.learner, voting.scheme, loss, bias
            row = dict(zip(BVD_COLUMNS, (*cells, *effects), strict=True))
            later = {"members": result.size, "ties": voting.ties, "trials": result.runs}
            rows.append(row | later | study.swept(result.key))
    return rows


def by_fold(
    study: Study, results: list[Result]
) -> Iterator[tuple[Result, FoldRecord, dict[str, float]]]:
    """Each fold's terms and metrics, in the order of data sets, models, folds and results."""
    metrics = study.metrics
    for _, group in groupby(results, key=lambda result: (result.dataset.name, result.key.model)):
        terms = {result: means(result.sums(study.basis)) for result in group}
        for index in range(max(len(result.records) for result in terms)):
            for result, by_name in terms.items():
                if index < len(result.records):
                    figures = {name: by_name[name][index] for name in TERMS}
                    figures |= {metric.name: result.metric(metric, index) for metric in metrics}
                    yield result, result.records[index], figures


def row_of(
    dataset: str, key: ResultKey, basis: str, loss: Loss, counts: Row, terms: Mapping[str, Any]
) -> Row:
    return {
        "dataset": dataset,
        **key.cells(),
        "basis": basis if loss.has_schemes and not key.is_baseline else None,
        "loss_function": loss.name,
        **counts,
        **{name: or_none(terms[name]) for name in (*TERMS, *terms)},
    }


def or_none(value: float) -> float | None:
    return None if isnan(value) else float(value)


def _row(
    study: Study,
    result: Result,
    size: int | None,
    figures: Mapping[str, Any],
    on: FoldRecord | None = None,
) -> Row:
    """A result's row: `on` one fold, or else over all."""
    counts = {"run": on.id.run, "fold": on.id.fold} if on else {"runs": result.runs}
    counts["instances"] = (on or result).instances
    key = result.key._replace(members=size)
    row = row_of(result.dataset.name, key, study.basis, result.loss, counts, figures)
    return {**row, **study.swept(key)}
