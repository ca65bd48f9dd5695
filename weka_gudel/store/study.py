"""A study's finished folds, and the rows that are derived from them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from math import isnan

import numpy as np

from weka_gudel.core.arrays import Floats
from weka_gudel.core.decomposition import Decomposition, means
from weka_gudel.core.losses import ZERO_ONE
from weka_gudel.store.arff import Row
from weka_gudel.store.manifest import DatasetEntry, FoldId, Manifest, ModelEntry
from weka_gudel.store.records import FoldRecord, ResultKey

TERMS = tuple(term.name for term in fields(Decomposition))
KEYS = ("dataset", "learner", "ensemble", "members", "scheme", "weighting", "ties")
SUMMARY_COLUMNS = (*KEYS, "basis", "loss_function", "runs", "instances", *TERMS)
FOLD_COLUMNS = (*KEYS, "basis", "loss_function", "run", "fold", "instances", *TERMS)


@dataclass(frozen=True, eq=False)
class Series:
    """Every fold of one model on one data set, in order."""

    dataset: DatasetEntry
    model: ModelEntry
    records: list[FoldRecord]
    loss_function: str
    _pooled: dict[str, dict[str, Floats]] = field(default_factory=dict)

    @property
    def results(self) -> tuple[ResultKey, ...]:
        return self.records[0].results

    @property
    def instances(self) -> int:
        return sum(record.instances for record in self.records)

    @property
    def size(self) -> int | None:
        """The number of members trained, unless there are none or it differs between folds."""
        sizes = {record.size for record in self.records}
        return sizes.pop() if len(sizes) == 1 else None

    def sums(self, basis: str) -> dict[str, Floats]:
        """Each sum by fold and result, (folds, results)."""
        by_fold = [record.sums[basis] for record in self.records]
        return {name: np.array([sums[name] for sums in by_fold]) for name in by_fold[0]}

    def pooled(self, basis: str) -> dict[str, Floats]:
        """Each term over all folds and runs, (results,). Sums are pooled, never means."""
        if basis not in self._pooled:
            totals = {name: sums.sum(axis=0) for name, sums in self.sums(basis).items()}
            self._pooled[basis] = means(totals)
        return self._pooled[basis]

    def curves(self, basis: str) -> Iterator[tuple[ResultKey, dict[str, Floats]]]:
        """Each result of the largest bag, with its pooled terms at sizes 1, 2, ..."""
        first = self.records[0]
        if "curves" in first.extras:
            pooled = np.sum([record.extras["curves"] for record in self.records], axis=0)
            on_basis = pooled[:, :, list(first.sums).index(basis)]
            keys = [key for key in self.results if key.members == len(pooled)]
            for index, key in enumerate(keys):
                yield key, means(dict(zip(first.sums[basis], on_basis[:, index].T, strict=True)))


@dataclass
class Study:
    manifest: Manifest
    records: dict[FoldId, FoldRecord] = field(default_factory=dict)

    @property
    def basis(self) -> str:
        return str(self.manifest.settings["basis"])

    @property
    def loss_function(self) -> str:
        return str(self.manifest.settings.get("loss_function", ZERO_ONE))

    def missing(self) -> list[FoldId]:
        return [fold for fold in self.manifest.all_fold_ids() if fold not in self.records]

    def gaps(self) -> list[str]:
        """A sentence for each model and data set that is left out for want of folds."""
        absent = Counter((fold.dataset, fold.model) for fold in self.missing())
        return [
            f"{self.manifest.datasets[dataset].name}, {self.manifest.models[model]}: {count} of "
            f"{self.manifest.runs * self.manifest.folds} folds are missing, so it is left out."
            for (dataset, model), count in absent.items()
        ]

    def series(self) -> Iterator[Series]:
        """The models that have all their folds on a data set. The others are never pooled."""
        for dataset, model in self.manifest.pairs():
            folds = self.manifest.fold_ids(dataset, model)
            if all(fold in self.records for fold in folds):
                records = [self.records[fold] for fold in folds]
                yield Series(
                    self.manifest.datasets[dataset],
                    self.manifest.models[model],
                    records,
                    self.loss_function,
                )

    def summary_rows(self) -> list[Row]:
        rows: list[Row] = []
        for series in self.series():
            counts = {"runs": self.manifest.runs, "instances": series.instances}
            rows += self._rows(series, counts, series.pooled(self.basis), members=series.size)
        return rows

    def fold_rows(self) -> list[Row]:
        rows: list[Row] = []
        for series in self.series():
            for record in series.records:
                counts = {"run": record.id.run, "fold": record.id.fold}
                counts["instances"] = record.instances
                rows += self._rows(
                    series, counts, means(record.sums[self.basis]), members=record.size
                )
        return rows

    def curve_rows(self) -> list[Row]:
        rows = []
        for series in self.series():
            counts = {"runs": self.manifest.runs, "instances": series.instances}
            for key, terms in series.curves(self.basis):
                sizes = (key._replace(members=n + 1) for n in range(len(terms["loss"])))
                rows += self._rows(series, counts, terms, sizes)
        return rows

    def _rows(
        self,
        series: Series,
        counts: Row,
        terms: Mapping[str, Floats],
        keys: Iterable[ResultKey] | None = None,
        members: int | None = None,
    ) -> list[Row]:
        return [
            {
                "dataset": series.dataset.name,
                **key.described(),
                "members": key.members or members,
                "basis": self.basis if key.ties else None,
                "loss_function": self.loss_function,
                **counts,
                **{name: or_none(terms[name][index]) for name in TERMS},
            }
            for index, key in enumerate(keys or series.results)
        ]


def or_none(value: float) -> float | None:
    return None if isnan(value) else float(value)
