"""From one fit to the record of a fold. Nothing here trains members, or touches a file."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby

import numpy as np

from weka_gudel.combiners.base import Prediction
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.losses import BASES, Loss
from weka_gudel.core.measures import regression_measures, weka_measures
from weka_gudel.core.metrics import (
    METRICS,
    OF_NUMBERS,
    OF_PROBABILITIES,
    RELIABILITY,
    RESOURCES,
    Answers,
    reliability,
)
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import Terms, sums
from weka_gudel.core.voting import Vote, democratic_lead
from weka_gudel.data.dataset import Groups
from weka_gudel.errors import CombinerError
from weka_gudel.model.model import Model
from weka_gudel.spec.keys import FoldId, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.spec.weka_keys import weka_keys
from weka_gudel.store.records import INSTANCE_TERMS, Extras, FoldRecord, Score, packed


class Scorer:
    """Each result is a `Model`, scored. `faults` has the combiners that failed. The rest go on."""

    def __init__(
        self,
        manifest: Manifest,
        fold: FoldId,
        fit: Fit,
        groups: Groups | None,
        needs_measures: bool,
    ) -> None:
        self._manifest, self._fit, self._loss = manifest, fit, manifest.loss_on(fold.dataset)
        self._needs_measures = needs_measures
        seed, test = manifest.seed_of(fold.run), fit.outputs.test
        # Only the test on a single split needs them.
        tested = groups.numbers[test.rows] if groups and manifest.options.split_percentage else None
        self._record = FoldRecord(
            fold, seed, fit.training_rows, test, groups=tested, priors=fit.priors
        )
        self.faults: dict[ResultKey, CombinerError] = {}

    def score(self, results: Mapping[ResultKey, Extras]) -> FoldRecord:
        # Only one size's vote shares are held at a time.
        for size, keys in groupby(results, key=lambda key: key.members):
            fit = self._fit.first(size)
            for key in keys:
                with self._minding(key):
                    self._score(key, results[key], fit)
            if self._record.id.model.use is not Use.ALONE:
                proba, has_votes = fit.outputs.proba, bool(fit.outputs.test.classes)
                lead = democratic_lead(proba) if has_votes else np.empty(0, np.int64)
                self._record.leads[len(proba)] = lead
        self._trace([key for key, extras in results.items() if extras.curve])
        return self._record

    def _evaluated(self, key: ResultKey, fit: Fit) -> tuple[Model, Prediction, dict[str, Terms]]:
        combiner = self._manifest.span.combiner(key.voting, self._loss.costs, self._record.seed)
        model = Model.of(fit, combiner)
        (prediction,) = model.predict()
        if key.voting:
            return model, prediction, self._loss.terms(*prediction)
        terms = self._loss.of_baseline(prediction.ballots.members, prediction.vote)
        return model, prediction, dict.fromkeys(BASES, terms)

    def _score(self, key: ResultKey, extras: Extras, fit: Fit) -> None:
        model, (count, vote), terms = self._evaluated(key, fit)
        test = count.members
        measured = zip(RESOURCES, fit.resources.get(key.members or 0, ()), strict=False)
        costs = {name: [value] for name, value in measured if name in extras.tallies}
        self._record.scores[key] = Score(
            weka_keys(self._manifest, self._record.id.dataset, key, self._loss.costs),
            {basis: sums(test, terms[basis]) for basis in BASES},
            _measures(test, vote, fit.priors) if self._needs_measures else {},
            packed(vote.tied),
            packed(vote.winners),
            tallies_of(test, vote, extras.tallies, self._loss) | costs,
            model.combiner.trust,
            vote.shares[:, 0] if test.is_numeric else None,
        )
        if basis := extras.instance_basis:
            per_row = np.column_stack([terms[basis][name] for name in INSTANCE_TERMS])
            per_row[~is_labelled(test.y_true)] = np.nan
            self._record.instance_terms[key, basis] = per_row

    def _trace(self, keys: list[ResultKey]) -> None:
        """The curves: each result's sums at every size up to its own."""
        curves: dict[ResultKey, list[list[Floats]]] = {key: [] for key in keys}
        for size in range(1, max((key.members or 0 for key in keys), default=0) + 1):
            fit = self._fit.first(size)
            for key in keys:
                if size <= (key.members or 0) and key not in self.faults:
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
        return regression_measures(test, vote.shares)
    return weka_measures(test, vote, priors)


def tallies_of(
    test: MemberPredictions, vote: Vote, names: frozenset[str], loss: Loss
) -> dict[str, list[float]]:
    names |= OF_NUMBERS if loss.is_for_numbers else frozenset()
    tallies = {name: tally for name in sorted(names) if (tally := METRICS[name].tally)}
    if names & OF_PROBABILITIES or not (loss.has_schemes or loss.is_for_numbers):
        tallies[RELIABILITY] = reliability
    if not tallies:
        return {}
    answers = Answers.of(test.y_true, vote.shares, test.instance_weights)
    return {name: tally(answers).tolist() for name, tally in tallies.items()}
