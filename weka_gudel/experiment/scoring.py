"""One fold of one model: train it once, and derive every result from its members' array."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.bridge.jvm import OutOfMemoryError
from weka_gudel.bridge.training import Protocol, Trained, Trainer
from weka_gudel.core import decomposition
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.decomposition import BASES
from weka_gudel.core.measures import class_priors, weka_measures
from weka_gudel.core.predictions import UNLABELLED, MemberPredictions
from weka_gudel.core.voting import Election, Vote, democratic_lead, weka_vote
from weka_gudel.core.weights import WEIGHTINGS
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError
from weka_gudel.experiment.models import Model
from weka_gudel.store.manifest import FoldId
from weka_gudel.store.members import MemberArrays, member_arrays
from weka_gudel.store.records import BASELINE, INSTANCE_TERMS, FoldRecord, ResultKey, packed


@dataclass(frozen=True)
class FoldTask:
    """All that a worker needs besides the data. With `instance_basis`, rows keep their terms."""

    id: FoldId
    model: Model
    protocol: Protocol
    seed: int
    instance_basis: str | None
    keep_members: bool
    curves: bool


class FinishedFold(NamedTuple):
    record: FoldRecord
    members: MemberArrays | None


class FailedFold(NamedTuple):
    id: FoldId
    cause: str
    for_want_of_memory: bool = False


Outcome = FinishedFold | FailedFold


class _Scored(NamedTuple):
    """One result on one fold."""

    sums: dict[str, dict[str, float]]
    measures: dict[str, float]
    tied: NDArray[np.uint8]
    winners: NDArray[np.uint8]
    instance_terms: Floats | None


def run_fold(task: FoldTask, dataset: Dataset, trainer: Trainer) -> Outcome:
    """A failure is returned, not raised, so that the other folds go on."""
    try:
        rows = trainer.split(dataset, task.protocol, task.seed, task.id.fold)
        trained = trainer.train(dataset, rows, task.model.recipe)
        return _Scorer(task, dataset, trained, *rows).finish()
    except GudelError as error:
        return FailedFold(task.id, str(error), isinstance(error, OutOfMemoryError))
    except MemoryError:
        cause = "The machine ran out of memory. Try fewer members, or a smaller --heap."
        return FailedFold(task.id, cause, for_want_of_memory=True)


class _Scorer:
    def __init__(
        self, task: FoldTask, dataset: Dataset, trained: Trained, training: Ints, test: Ints
    ) -> None:
        self.task, self.trained, self.classes = task, trained, dataset.classes
        self.training_rows, self.rows = len(training), test
        self.labels = dataset.labels(dataset.test_table)[test]
        self.weights = dataset.test_table.weights[test]
        self.priors = class_priors(
            dataset.labels(dataset.table)[training],
            dataset.table.weights[training],
            len(dataset.classes),
        )
        self.elections: dict[tuple[int, str], Election] = {}

    def finish(self) -> FinishedFold:
        task = self.task
        scored = [self.score(key) for key in task.model.results]
        extras: dict[str, NDArray[Any]] = {}
        if sizes := sorted({key.members for key in task.model.results if key.members}):
            extras["sizes"] = np.array(sizes)
            extras["lead"] = np.array([democratic_lead(self.trained.proba[:n]) for n in sizes])
        if sizes and task.curves:
            extras["curves"] = self.curves(sizes[-1])
        if task.instance_basis:
            extras["instance_terms"] = np.array([result.instance_terms for result in scored])
        record = FoldRecord(
            id=task.id,
            seed=task.seed,
            training_rows=self.training_rows,
            results=task.model.results,
            sums={basis: _by_name([result.sums[basis] for result in scored]) for basis in BASES},
            measures=_by_name([result.measures for result in scored]),
            rows=self.rows,
            labels=self.labels,
            weights=self.weights,
            tied=np.array([result.tied for result in scored]),
            winners=np.array([result.winners for result in scored]),
            extras=extras,
        )
        return FinishedFold(record, self.members() if task.keep_members and sizes else None)

    def score(self, key: ResultKey) -> _Scored:
        test, outcome, terms = self.vote(key)
        per_row = None
        if self.task.instance_basis:
            per_row = np.column_stack([terms[self.task.instance_basis][t] for t in INSTANCE_TERMS])
            per_row[self.labels == UNLABELLED] = np.nan
        return _Scored(
            {basis: decomposition.sums(test, terms[basis]) for basis in BASES},
            weka_measures(test, outcome, self.priors),
            packed(outcome.tied),
            packed(outcome.winners),
            per_row,
        )

    def curves(self, largest: int) -> Floats:
        """The sums of the largest bag's results at every size: (sizes, results, bases, sums)."""
        keys = [key for key in self.task.model.results if key.members == largest]
        votes = (self.vote(key._replace(members=n + 1)) for n in range(largest) for key in keys)
        sums = [
            [list(decomposition.sums(test, terms[basis]).values()) for basis in BASES]
            for test, _, terms in votes
        ]
        return np.reshape(sums, (largest, len(keys), len(BASES), -1))

    def vote(self, key: ResultKey) -> tuple[MemberPredictions, Vote, dict[str, dict[str, Floats]]]:
        """The members, their vote, and each instance's terms on each basis."""
        election = self.election(key.members or 1, key.weighting or "uniform")
        test = election.predictions
        outcome = election.vote(key.scheme, key.ties) if key.ties else weka_vote(test)
        return test, outcome, {basis: _terms(key, election, outcome, basis) for basis in BASES}

    def election(self, size: int, weighting: str) -> Election:
        """The first `size` members, weighted as they would be in a bag of that size."""
        if (size, weighting) not in self.elections:
            # Only one size's vote shares are held at a time.
            self.elections = {key: held for key, held in self.elections.items() if key[0] == size}
            predictions = MemberPredictions(
                self.trained.proba[:size],
                self.labels,
                classes=self.classes,
                member_weights=self.member_weights(size, weighting),
                instance_weights=self.weights,
                rows=self.rows,
            )
            self.elections[size, weighting] = Election(predictions, self.task.seed)
        return self.elections[size, weighting]

    def member_weights(self, size: int, weighting: str) -> Floats:
        evidence, weigh = WEIGHTINGS[weighting]
        return weigh(self.trained.accuracy[evidence][:size] if evidence else np.ones(size))

    def members(self) -> MemberArrays:
        size = len(self.trained.proba)
        weights = {
            name: self.member_weights(size, name)
            for name, weighting in WEIGHTINGS.items()
            if weighting.evidence in self.trained.accuracy
        }
        return member_arrays(self.election(size, "uniform").predictions, self.task.seed, weights)


def _terms(key: ResultKey, election: Election, outcome: Vote, basis: str) -> dict[str, Floats]:
    terms = decomposition.instance_terms(
        election.predictions, outcome, BASES[basis](election, outcome)
    )
    if key.scheme != BASELINE:
        return terms
    # A baseline is Weka's bare answer: it has a loss, and nothing to decompose.
    undefined = np.full_like(terms["loss"], np.nan)
    return {name: terms[name] if name in ("right", "loss") else undefined for name in terms}


def _by_name(results: list[dict[str, float]]) -> dict[str, Floats]:
    return {name: np.array([result[name] for result in results]) for name in results[0]}
