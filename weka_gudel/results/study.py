"""A study's finished folds, summed into results, and how a user's words select among those."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from weka_gudel.callers import Option
from weka_gudel.combiners.registry import STACKED
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.core.losses import BASES, Loss
from weka_gudel.core.metrics import Metric
from weka_gudel.core.terms import SUMS, Terms, means
from weka_gudel.errors import InputError, one_of
from weka_gudel.learners.learner import single_spaced
from weka_gudel.spec.keys import BASELINE_CELL, FoldId, ModelKey, ResultKey, Swept, setting_of
from weka_gudel.spec.manifest import DatasetEntry, Manifest
from weka_gudel.spec.request import Request
from weka_gudel.spec.sweeps import cells_of
from weka_gudel.store.records import FoldRecord
from weka_gudel.store.upgrading import known_faults, with_class_sizes

_UNCLASSIFIED = "(unclassified)"
_CALLED = {"dataset": "data set", "members": "bag size", "ties": "tie rule"}


@dataclass(frozen=True, eq=False)
class Result:
    """One result on one data set, with every fold of its runs, in order."""

    dataset: DatasetEntry
    key: ResultKey
    records: list[FoldRecord]
    loss: Loss
    _sums: dict[str, Floats] = field(default_factory=dict, init=False)

    @property
    def cells(self) -> dict[str, str | int | None]:
        """Its keys, as a table's row begins."""
        return {"dataset": self.dataset.name, **self.key.cells()}

    @property
    def runs(self) -> int:
        return self.records[-1].id.run

    @property
    def instances(self) -> int:
        return sum(record.instances for record in self.records)

    @property
    def size(self) -> int | None:
        """The number of members, unless there are none or it differs between folds."""
        sizes = {self.key.members or record.size for record in self.records}
        return sizes.pop() if len(sizes) == 1 else None

    @property
    def fold_weights(self) -> Floats:
        """The weight of each fold's labelled rows."""
        return self.sums("votes")[:, SUMS.index("weight")]

    @property
    def repeats(self) -> Bools:
        """Mark the folds whose split an earlier run had too."""
        firsts = {record.split: record for record in reversed(self.records)}
        return np.array([firsts[record.split] is not record for record in self.records])

    def first(self, runs: int) -> "Result":
        if runs >= self.runs:
            return self
        return replace(self, records=[r for r in self.records if r.id.run <= runs])

    def renamed(self, key: ResultKey) -> "Result":
        records = [
            replace(record, scores={key: record.scores[self.key]}) for record in self.records
        ]
        return replace(self, key=key, records=records)

    def sums(self, basis: str) -> Floats:
        """(folds, sums)"""
        if basis not in self._sums:
            self._sums[basis] = np.array([r.scores[self.key].sums[basis] for r in self.records])
        return self._sums[basis]

    def terms(self, basis: str) -> Terms:
        """The terms over all folds and runs, from the folds' sums and not from their means."""
        return means(self.sums(basis).sum(axis=0))

    @cached_property
    def variance(self) -> float:
        """The variance of a numeric target over the test rows."""
        return float(np.nanvar(np.concatenate([record.test.labels for record in self.records])))

    def predicted(self, record: FoldRecord) -> Floats:
        """A numeric target's predictions on one of its folds."""
        if (numbers := record.scores[self.key].predicted) is None or np.isnan(numbers).all():
            raise InputError(
                "An earlier release scored these results, and kept no predictions. Score or run "
                f"them again with {Option('metrics')} rmse."
            )
        return numbers

    @cached_property
    def confusions(self) -> Floats:
        """(folds, true classes, predicted classes and then none)"""
        return np.array([record.confusion(self.key) for record in self.records])

    @property
    def unclassified(self) -> float:
        """The share of the rows that got no class."""
        if not self.dataset.classes or not (total := self.confusions.sum()):
            return 0
        return float(self.confusions[..., -1].sum() / total)

    def confusion(self) -> tuple[list[str], Floats]:
        """The predicted classes and the matrix of all folds, with a column for none if needed."""
        check_classes(self.loss)
        matrix, classes = self.confusions.sum(axis=0), self.dataset.classes
        if matrix[:, -1].any():
            return [*classes, _UNCLASSIFIED], matrix
        return classes, matrix[:, :-1]

    def tallies(self, metric: Metric) -> Floats | None:
        """One for each fold, unless some fold was not scored for the metric."""
        if metric.is_wekas:
            values = [record.scores[self.key].measures.get(metric.name) for record in self.records]
            return None if None in values else np.array(values)
        if not metric.is_tallied:
            return self.confusions
        held = [record.scores[self.key].tallies.get(metric.name) for record in self.records]
        return None if None in held else np.array(held)

    def metric(self, metric: Metric, fold: int | None = None) -> float:
        """The metric's value on all folds, or on one. NaN if it is undefined or not scored."""
        if fold is not None and metric.is_tallied:
            tally = self.records[fold].scores[self.key].tallies.get(metric.name)
            tallies = None if tally is None else np.array([tally])
        else:
            tallies = self.tallies(metric) if fold is None else self.confusions[[fold]]
        return np.nan if tallies is None else metric.value(tallies, self.dataset.positive_index)

    @property
    def trust(self) -> Floats:
        """A stack's β for each of its bags, as the mean over the folds. Otherwise empty."""
        return np.asarray(np.mean([record.scores[self.key].trust for record in self.records], 0))

    def curve(self, basis: str) -> Terms:
        """The terms at sizes 1, 2, ... For one of `Study.curves`."""
        curves = [r.curves[self.key.at_any_size][: self.key.members] for r in self.records]
        return means(np.sum(curves, axis=0)[:, list(BASES).index(basis)])


@dataclass(frozen=True, eq=False)
class Study:
    """The results that the manifest asks for. One that lacks a fold is left out."""

    manifest: Manifest
    records: Mapping[FoldId, FoldRecord]

    @property
    def basis(self) -> str:
        return self.manifest.options.basis

    @property
    def loss(self) -> Loss:
        return self.manifest.loss

    @property
    def metrics(self) -> list[Metric]:
        return list(self.manifest.span.metrics.values())

    @cached_property
    def results(self) -> list[Result]:
        return self._results(lambda request, key: True, lambda record, key: key in record.scores)

    @cached_property
    def curves(self) -> list[Result]:
        return self._results(Request.has_curve, FoldRecord.has_curve)

    def with_instances(self) -> list[Result]:
        return self._results(
            lambda request, key: request.options.instances,
            lambda record, key: any((key, basis) in record.instance_terms for basis in BASES),
        )

    def by_dataset(self) -> list[list[Result]]:
        return [list(alike) for _, alike in groupby(self.results, key=lambda r: r.dataset.name)]

    def swept(self, key: ResultKey | None = None) -> dict[str, str | int | float | None]:
        """A result's cell in the column of each of the sweep's names."""
        return cells_of(self.manifest.options.sweep, setting_of(self.sweeps(key)) if key else ())

    def sweeps(self, key: ResultKey) -> tuple[Swept, ...]:
        """What is swept in a result: its learners, and then its scheme."""
        scheme = self.manifest.options.swept_schemes.get(str(key.cells()["scheme"]))
        return (*key.model.swept, scheme) if scheme else key.model.swept

    def find(self, dataset: str, key: ResultKey) -> Result | None:
        return self._by_key.get((dataset, key))

    def gaps(self) -> list[str]:
        """A sentence for each kind of result that is known to be wrong, or that lacks folds."""
        sentences = list(known_faults(self.manifest, self.records))
        for request in self.manifest.requests:
            for dataset, model in request.pairs():
                if lacking := [
                    key
                    for key in request.results[model]
                    if (found := self.find(dataset, key)) is None or found.runs < request.runs
                ]:
                    sentences.append(self._gap(request, dataset, model, lacking))
        return list(dict.fromkeys(sentences))

    def _gap(self, request: Request, dataset: str, model: ModelKey, keys: list[ResultKey]) -> str:
        folds = self.manifest.fold_ids(dataset, model, request.runs)
        scored = [self.records[fold].scores if fold in self.records else {} for fold in folds]
        customs = [request.customs_in(key) for key in keys]
        if all(customs) and all(scored):
            names = " and the ".join(sorted({custom.key for custom in chain(*customs)}))
            return (
                f"{dataset}, {model}: some results of the {names} are out of date or unfinished, "
                "and left out. Give your code to gudel score."
            )
        missing = sum(any(key not in scores for key in keys) for scores in scored)
        if all(self.find(dataset, key) for key in keys):
            outcome = "its later runs are left out"
        elif len(keys) == len(request.results[model]):
            outcome = "it is left out"
        else:
            outcome = f"{len(keys)} of its {len(request.results[model])} results are left out"
        remedy = " gudel score makes them from the fits." if all(scored) else ""
        lack = f"{missing} of {len(folds)} folds are {'incomplete' if remedy else 'missing'}"
        return f"{dataset}, {model}: {lack}, so {outcome}.{remedy}"

    @cached_property
    def _by_key(self) -> dict[tuple[str, ResultKey], Result]:
        return {(result.dataset.name, result.key): result for result in self.results}

    def _results(
        self,
        is_asked: Callable[[Request, ResultKey], bool],
        is_held: Callable[[FoldRecord, ResultKey], bool],
    ) -> list[Result]:
        """Each result with the most runs that a request asks for and all their folds hold."""
        found: dict[tuple[str, ResultKey], list[FoldRecord]] = {}
        for request in sorted(self.manifest.requests, key=lambda request: request.runs):
            for dataset, model, records in self._finished(request):
                for key in request.results[model]:
                    if is_asked(request, key) and all(is_held(record, key) for record in records):
                        found[dataset, key] = records
        span = self.manifest.span
        return [
            Result(
                with_class_sizes(self.manifest.datasets[dataset], held),
                key,
                held,
                self.manifest.loss_on(dataset),
            )
            for dataset, model in span.pairs()
            for key in span.results[model]
            if (held := found.get((dataset, key)))
        ]

    def _finished(self, request: Request) -> Iterator[tuple[str, ModelKey, list[FoldRecord]]]:
        for dataset, model in request.pairs():
            folds = self.manifest.fold_ids(dataset, model, request.runs)
            if all(fold in self.records for fold in folds):
                yield dataset, model, [self.records[fold] for fold in folds]


def check_classes(loss: Loss) -> None:
    if loss.is_for_numbers:
        raise InputError("This needs classes, not a numeric target.")


def select(results: list[Result], **wanted: object) -> list[Result]:
    """The results that have these cells in the summary. None leaves a column open."""
    for column, value in wanted.items():
        if value is not None:
            cells = [str(result.cells[column] or "") for result in results]
            value = value if str(value) in cells else single_spaced(str(value))
            one_of(_CALLED.get(column, column), str(value), dict.fromkeys(filter(None, cells)))
            results = [
                result for result, cell in zip(results, cells, strict=True) if cell == str(value)
            ]
    return results


def foremost(results: list[Result]) -> Result:
    """A vote of the largest bag: probabilistic, or for numbers stacked, or else the first."""

    def remoteness(result: Result) -> tuple[bool, int, bool]:
        key = result.key
        usual = STACKED if result.loss.is_for_numbers else "probabilistic"
        return key.is_baseline, -(key.members or 0), result.cells["scheme"] != usual

    return min(results, key=remoteness)


def one_for_each_model(study: Study, **wanted: object) -> list[Result]:
    """One result for each model and data set. By default, the models are those that vote."""
    if not (results := study.results):
        raise InputError("No result has all its folds here, so there is nothing to show.")
    if wanted["learner"] is None and wanted["scheme"] != BASELINE_CELL:
        results = [result for result in results if result.key.voting] or results
    alike: dict[object, list[Result]] = {}
    for result in select(results, **wanted):
        alike.setdefault(
            (result.dataset.name, result.cells["learner"], result.key.model.swept), []
        ).append(result)
    return [foremost(results) for results in alike.values()]
