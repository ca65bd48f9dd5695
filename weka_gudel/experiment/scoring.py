"""One fold of one model: train it once, and derive every result from its members' array."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from weka_gudel.bridge.jvm import OutOfMemoryError
from weka_gudel.bridge.training import Protocol, Trained, Trainer
from weka_gudel.core import decomposition
from weka_gudel.core.arrays import Floats, Ints
from weka_gudel.core.decomposition import BASES, Loss, Terms, judge, parts_won, with_undefined
from weka_gudel.core.losses import DIVERGENCES
from weka_gudel.core.measures import class_priors, regression_measures, weka_measures
from weka_gudel.core.predictions import MemberPredictions, is_labelled
from weka_gudel.core.voting import Election, Vote, democratic_lead, weka_vote
from weka_gudel.core.weights import WEIGHTINGS, member_weights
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
    loss: Loss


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
        self.priors = None
        if dataset.classes:
            seen = dataset.labels(dataset.table)[training], dataset.table.weights[training]
            self.priors = class_priors(*seen, len(dataset.classes))
        self.elections: dict[tuple[int, str], Election] = {}

    def finish(self) -> FinishedFold:
        task = self.task
        scored = [self.score(key) for key in task.model.results]
        extras: dict[str, NDArray[Any]] = {}
        size, has_members = len(self.trained.proba), task.model.entry.ensemble is not None
        if has_members:
            sizes = sorted({key.members or size for key in task.model.results})
            extras["sizes"] = np.array(sizes)
            if self.classes:
                extras["lead"] = np.array([democratic_lead(self.trained.proba[:n]) for n in sizes])
            if task.curves:
                extras["curves"] = self.curves(size)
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
        return FinishedFold(record, self.members() if task.keep_members and has_members else None)

    def score(self, key: ResultKey) -> _Scored:
        test, outcome, terms = self.vote(key)
        per_row = None
        if self.task.instance_basis:
            per_row = np.column_stack([terms[self.task.instance_basis][t] for t in INSTANCE_TERMS])
            per_row[~is_labelled(self.labels)] = np.nan
        return _Scored(
            {basis: decomposition.sums(test, terms[basis]) for basis in BASES},
            regression_measures(test, outcome.shares)
            if self.priors is None
            else weka_measures(test, outcome, self.priors),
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
        election = self.election(key.members or len(self.trained.proba), key.weighting or "uniform")
        if key.scheme == BASELINE:
            outcome, terms = _wekas_answer(election, self.task.loss)
            return election.predictions, outcome, dict.fromkeys(BASES, terms)
        return election.predictions, *judge(election, key.scheme, key.ties or "", self.task.loss)

    def election(self, size: int, weighting: str) -> Election:
        """The first `size` members, weighted as they would be in a bag of that size."""
        if (size, weighting) not in self.elections:
            # Only one size's vote shares are held at a time.
            self.elections = {key: held for key, held in self.elections.items() if key[0] == size}
            counts = self.trained.leaf_counts
            predictions = MemberPredictions(
                self.trained.proba[:size],
                self.labels,
                classes=self.classes or None,
                member_weights=member_weights(weighting, self.trained.evidence, size),
                instance_weights=self.weights,
                rows=self.rows,
                leaf_counts=None if counts is None else counts[:size],
            )
            self.elections[size, weighting] = Election(predictions, self.task.seed)
        return self.elections[size, weighting]

    def members(self) -> MemberArrays:
        size, evidence = len(self.trained.proba), self.trained.evidence
        # Only evidence that says something: boosting has no bootstraps, and a bag no own weights.
        known = {name for name, values in evidence.items() if not np.isnan(values).all()}
        known -= set() if self.task.model.recipe.is_ensemble else {"ensemble"}
        asked_for = {key.weighting for key in self.task.model.results}
        weights = {
            name: member_weights(name, evidence, size)
            for name, weighting in WEIGHTINGS.items()
            if weighting.evidence and (weighting.evidence in known or name in asked_for)
        }
        return member_arrays(self.election(size, "uniform").predictions, self.task.seed, weights)


def _wekas_answer(election: Election, loss: Loss) -> tuple[Vote, Terms]:
    """A baseline has a loss, and nothing to decompose."""
    test = election.predictions
    if test.is_numeric:
        outcome, terms = judge(election, "", "", loss, ["votes"])
        return outcome, with_undefined(loss=terms["votes"]["loss"])
    outcome = weka_vote(test)
    if loss.name in DIVERGENCES:
        as_one = Election(MemberPredictions(outcome.shares[None], test.y_true), 1)
        return outcome, with_undefined(loss=judge(as_one, "", "", loss)[1]["votes"]["loss"])
    won = parts_won(outcome.winners)
    if loss.costs is None:
        right = won[np.arange(len(won)), test.y_true]
        return outcome, with_undefined(right=right, loss=1 - right)
    # Weka charges an unclassified row the highest cost of its class.
    costs = loss.costs[test.y_true]
    return outcome, with_undefined(
        loss=np.where(won.any(axis=1), (won * costs).sum(axis=1), costs.max(axis=1))
    )


def _by_name(results: list[dict[str, float]]) -> dict[str, Floats]:
    return {name: np.array([result[name] for result in results]) for name in results[0]}
