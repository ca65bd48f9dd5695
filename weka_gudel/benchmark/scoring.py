"""From one fit to the record of a fold. Nothing here trains members, or touches a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from weka_gudel.combiners.base import FittedCombiner, Prediction
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.bounds import Members
from weka_gudel.core.losses import BASES, Loss
from weka_gudel.core.measures import regression_measures, weka_measures
from weka_gudel.core.metrics import (
    METRICS,
    OF_NUMBERS,
    OF_PROBABILITIES,
    RELIABILITY,
    RESOURCES,
    Answers,
    Metric,
    reliability,
)
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import Terms, sums
from weka_gudel.core.ties import first_largest
from weka_gudel.core.voting import Vote, VoteCount, democratic_lead
from weka_gudel.data.dataset import Groups
from weka_gudel.errors import CombinerError
from weka_gudel.spec.keys import FoldId, ModelKey, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.weka_keys import weka_keys
from weka_gudel.store.records import INSTANCE_TERMS, Extras, FoldRecord, Score, packed


class Scorer:
    """Scores results on the fits of their bags. `faults` has the combiners that failed."""

    def __init__(
        self,
        manifest: Manifest,
        fold: FoldId,
        bags: Mapping[ModelKey, Fit],
        groups: Groups | None,
        needs_measures: bool,
    ) -> None:
        self._manifest, self._bags, self._loss = manifest, bags, manifest.loss_on(fold.dataset)
        self._needs_measures = needs_measures
        fit = next(iter(bags.values()))
        seed, test = manifest.seed_of(fold.run), fit.outputs.test
        # Only the test on a single split needs them.
        tested = groups.numbers[test.rows] if groups and manifest.options.split_percentage else None
        self._record = FoldRecord(
            fold, seed, fit.training_rows, test, groups=tested, priors=fit.priors
        )
        self._joined: dict[object, Fit] = {}
        self.faults: dict[ResultKey, CombinerError] = {}

    def score(self, results: Mapping[ResultKey, Extras]) -> FoldRecord:
        for key in results:
            fit = self._fit_of(key)
            with self._minding(key):
                self._score(key, results[key], fit)
            proba, leads = fit.outputs.proba, self._record.leads
            if key.model.use is not Use.ALONE and len(proba) not in leads:
                has_votes = bool(fit.outputs.test.classes)
                leads[len(proba)] = democratic_lead(proba) if has_votes else np.empty(0, np.int64)
        self._trace([key for key, extras in results.items() if extras.curve])
        return self._record

    def _bags_of(self, key: ResultKey) -> list[Fit]:
        return [self._bags[model] for model in self._manifest.parts_of(key)]

    def _fit_of(self, key: ResultKey) -> Fit:
        """Results that follow each other share a fit, and so its votes. Only the last is held."""
        which = key.members, *map(id, bags := self._bags_of(key))
        if which not in self._joined:
            self._joined = {which: self._manifest.spec_of(key).joined(bags)}
        return self._joined[which]

    def _evaluated(
        self, key: ResultKey, fit: Fit
    ) -> tuple[FittedCombiner, Prediction, dict[str, Terms]]:
        combiner = self._manifest.span.combiner(key.voting, self._loss.costs, self._record.seed)
        prediction = (fitted := combiner.fit(fit.training)).predict(fit.outputs)
        if key.voting:
            return fitted, prediction, self._loss.terms(*prediction)
        terms = self._loss.of_baseline(prediction.ballots.members, prediction.vote)
        return fitted, prediction, dict.fromkeys(BASES, terms)

    def _score(self, key: ResultKey, extras: Extras, fit: Fit) -> None:
        fitted, (count, vote), terms = self._evaluated(key, fit)
        test = count.members
        costs, known = {}, METRICS | self._manifest.span.metrics
        metrics = [known[name] for name in sorted(extras.tallies)]
        if timed := extras.tallies & RESOURCES.keys():
            each = zip(self._bags_of(key), self._manifest.spec_of(key).bags, strict=True)
            totals = np.sum([bag.resources[size or 0] for bag, (_, size) in each], axis=0).tolist()
            costs = {name: [totals[place]] for place, name in enumerate(RESOURCES) if name in timed}
        self._record.scores[key] = Score(
            weka_keys(self._manifest, self._record.id.dataset, key, self._loss.costs),
            {basis: sums(test, terms[basis]) for basis in BASES},
            _measures(test, vote, fit.priors) if self._needs_measures else {},
            packed(vote.tied),
            packed(vote.winners),
            tallies_of(test, vote, metrics, self._loss, self._members(key, count, fit)) | costs,
            fitted.trust,
            vote.shares[:, 0] if test.is_numeric else None,
        )
        if basis := extras.instance_basis:
            per_row = np.column_stack([terms[basis][name] for name in INSTANCE_TERMS])
            per_row[~is_labelled(test.y_true)] = np.nan
            self._record.instance_terms[key, basis] = np.hstack([per_row, vote.shares])

    def _members(self, key: ResultKey, count: VoteCount, fit: Fit) -> Members | None:
        """A bound from the training rows needs rows that are drawn alike, and left as they are."""
        manifest, dataset = self._manifest, self._record.id.dataset
        if key.voting is None:
            return None
        entry, setting = manifest.datasets[dataset], key.model.setting
        changes = entry.row_changes.get(manifest.filter_key(dataset, setting))
        are_alike = not (
            entry.group or entry.time or changes or manifest.options.at(setting).label_noise
        )
        is_majority = key.is_majority and self._loss.costs is None
        return Members(
            count.members, is_majority, fit.training if is_majority and are_alike else None
        )

    def _trace(self, keys: list[ResultKey]) -> None:
        """The curves: each result's sums at every size up to its own."""
        curves: dict[ResultKey, list[list[Floats]]] = {key: [] for key in keys}
        for size in range(1, max((key.members or 0 for key in keys), default=0) + 1):
            for key in keys:
                if size <= (key.members or 0) and key not in self.faults:
                    fit = self._fit_of(key._replace(members=size))
                    with self._minding(key):
                        _, (count, _), terms = self._evaluated(key, fit)
                        curves[key].append([sums(count.members, terms[basis]) for basis in BASES])
        for key, curve in sorted(curves.items(), key=lambda item: len(item[1])):
            if key not in self.faults:
                self._record.curves[key.at_any_size] = np.array(curve)

    @contextmanager
    def _minding(self, key: ResultKey) -> Iterator[None]:
        try:
            yield
        except CombinerError as error:
            self.faults[key] = error


def _measures(test: MemberPredictions, vote: Vote, priors: Floats | None) -> dict[str, float]:
    if priors is None or test.is_numeric:
        return regression_measures(test, vote.shares, priors)
    return weka_measures(test, vote, priors)


def tallies_of(
    test: MemberPredictions,
    vote: Vote,
    metrics: list[Metric],
    loss: Loss,
    members: Members | None = None,
) -> dict[str, list[float]]:
    metrics = metrics + [METRICS[name] for name in sorted(OF_NUMBERS) if loss.is_for_numbers]
    tallies = {metric.name: metric.tally for metric in metrics if metric.tally}
    if tallies.keys() & OF_PROBABILITIES or not loss.allows_learning:
        tallies[RELIABILITY] = reliability
    if not tallies:
        return {}
    likeliest = vote.winners if loss.costs is None else first_largest(vote.shares)
    answers = Answers.of(test.y_true, vote.shares, test.instance_weights, likeliest)
    return {
        name: tally(answers._replace(members=members)).tolist() for name, tally in tallies.items()
    }
