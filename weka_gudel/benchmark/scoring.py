"""From one fit to the record of a fold. Nothing here trains, or touches a file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import NamedTuple

import numpy as np

from weka_gudel.combiners.base import Combiner, Ensemble
from weka_gudel.combiners.fit import Fit
from weka_gudel.core.arrays import Floats
from weka_gudel.core.losses import BASES, Judgement, Loss
from weka_gudel.core.measures import regression_measures, weka_measures
from weka_gudel.core.metrics import METRICS, OF_PROBABILITIES, RELIABILITY, Answers, reliability
from weka_gudel.core.predictions import is_labelled
from weka_gudel.core.stack import TooFewRowsError
from weka_gudel.core.terms import sums
from weka_gudel.core.voting import democratic_lead
from weka_gudel.errors import FunctionError
from weka_gudel.spec.keys import FoldId, ResultKey, Use
from weka_gudel.store.records import INSTANCE_TERMS, FoldRecord, Score, Want, WekaKeys, packed


class Question(NamedTuple):
    """One result that is asked of a fit."""

    key: ResultKey
    want: Want
    combiner: Combiner
    weka_keys: WekaKeys


class Scorer:
    """`faults` has the failures of a user's function or a stack. The other results go on."""

    def __init__(self, fit: Fit, fold: FoldId, seed: int, loss: Loss) -> None:
        self._fit, self._seed, self._loss = fit, seed, loss
        self.record = FoldRecord(fold, seed, fit.training_rows, fit.test)
        self.faults: dict[ResultKey, FunctionError | TooFewRowsError] = {}

    def answer(self, questions: Sequence[Question]) -> None:
        # Only one size's vote shares are held at a time.
        for size, alike in groupby(questions, key=lambda question: question.key.members):
            ensemble = Ensemble(self._fit, size, self._seed)
            for question in alike:
                with self._minding(question):
                    self._score(question, question.combiner.judge(ensemble, self._loss))
            if self.record.id.model.use is not Use.ALONE:
                self._note_lead(ensemble.members.proba)
        self._trace([question for question in questions if question.want.curve])

    def _score(self, question: Question, judged: Judgement) -> None:
        test, vote, terms, trust = judged
        if self._fit.priors is None:
            measures = regression_measures(test, vote.shares)
        else:
            measures = weka_measures(test, vote, self._fit.priors)
        on_bases = dict(zip(BASES, _sums(judged), strict=True))
        marks = packed(vote.tied), packed(vote.winners)
        tallies = _tallies(judged, question.want.tallies, self._loss)
        score = Score(question.weka_keys, on_bases, measures, *marks, tallies, trust)
        self.record.scores[question.key] = score
        if basis := question.want.instance_basis:
            per_row = np.column_stack([terms[basis][name] for name in INSTANCE_TERMS])
            per_row[~is_labelled(test.y_true)] = np.nan
            self.record.instance_terms[question.key, basis] = per_row

    def _note_lead(self, proba: Floats) -> None:
        has_votes = bool(self._fit.test.classes)
        lead = democratic_lead(proba) if has_votes else np.empty(0, np.int64)
        self.record.leads[len(proba)] = lead

    def _trace(self, questions: list[Question]) -> None:
        """The curves: each result's sums at every size up to its own."""
        curves: dict[ResultKey, list[list[Floats]]] = {question.key: [] for question in questions}
        for size in range(1, max((key.members or 0 for key in curves), default=0) + 1):
            ensemble = Ensemble(self._fit, size, self._seed)
            for question in questions:
                if size <= (question.key.members or 0) and question.key not in self.faults:
                    with self._minding(question):
                        judged = question.combiner.judge(ensemble, self._loss)
                        curves[question.key].append(_sums(judged))
        for key, curve in sorted(curves.items(), key=lambda item: len(item[1])):
            if key not in self.faults:
                self.record.curves[key.at_any_size] = np.array(curve)

    @contextmanager
    def _minding(self, question: Question) -> Iterator[None]:
        try:
            yield
        except (FunctionError, TooFewRowsError) as error:
            self.faults[question.key] = error


def _sums(judged: Judgement) -> list[Floats]:
    return [sums(judged.test, judged.terms[basis]) for basis in BASES]


def _tallies(judged: Judgement, names: frozenset[str], loss: Loss) -> dict[str, list[float]]:
    tallies = {name: own for name in sorted(names) if (own := METRICS[name].tally)}
    if names & OF_PROBABILITIES or not (loss.has_schemes or loss.is_for_numbers):
        tallies[RELIABILITY] = reliability
    if not tallies:
        return {}
    answers = Answers.of(judged.test.y_true, judged.vote.shares, judged.test.instance_weights)
    return {name: tally(answers).tolist() for name, tally in tallies.items()}
