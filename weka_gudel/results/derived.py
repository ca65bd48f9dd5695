"""Results that no summary lists, but that a verdict needs. The stored folds are enough for them."""

from dataclasses import replace

import numpy as np

from weka_gudel.benchmark.scoring import tallies_of
from weka_gudel.core.arrays import Floats, is_labelled
from weka_gudel.core.losses import BASES, Loss
from weka_gudel.core.measures import priors_of
from weka_gudel.core.metrics import METRICS
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import parts_won, sums
from weka_gudel.core.ties import SAVED_TIES, first_largest
from weka_gudel.core.voting import Decision, Vote, VoteCount
from weka_gudel.results.study import PooledResult
from weka_gudel.spec.keys import ModelKey, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.records import FoldRecord, Score, packed, unpacked


def constant_beside(result: PooledResult, manifest: Manifest) -> PooledResult | None:
    """On the same folds: the training fold's commonest class, its cheapest, or its mean."""
    loss, records = manifest.loss_on(result.dataset.name), []
    answer = "commonest class" if loss.costs is None else "cheapest class"
    if not loss.has_schemes:
        answer = "mean" if loss.is_for_numbers else "class shares"
    key = ResultKey(ModelKey((f"always the {answer}",), Use.ALONE))
    for record in result.records:
        if (priors := _priors(record, result)) is None:
            return None
        shares = np.tile(priors, (len(record.test.rows), 1))
        count = VoteCount(test := record.test.predictions(shares[None]))
        vote = Decision("first" if loss.has_schemes else None, loss.costs).vote(shares, count)
        score = record.scores[result.key]
        names = frozenset(score.tallies.keys() & METRICS.keys())
        score = score._replace(measures={}, tallies=tallies_of(test, vote, names, loss), trust=())
        score = score._replace(predicted=shares[:, 0]) if loss.is_for_numbers else score
        records.append(replace(record, scores={key: _decided(score, test, vote, loss)}))
    return replace(result, key=key, records=records)


def as_saved(result: PooledResult, manifest: Manifest) -> PooledResult:
    """As a saved model votes. It cannot draw or split a tie, and gives it to the first class."""
    voting = result.key.voting
    if not voting or voting.ties in (None, *SAVED_TIES) or not result.terms("votes")["tie_rate"]:
        return result
    key = result.key._replace(voting=voting._replace(ties="first"))
    loss, records = manifest.loss_on(result.dataset.name), []
    for record in result.records:
        score = record.scores[result.key]
        tied = unpacked(score.tied, len(record.test.classes))
        vote = Vote(shares := parts_won(tied), tied, first_largest(shares))
        decided = _decided(score, record.test.predictions(shares[None]), vote, loss)
        records.append(replace(record, scores={key: decided}))
    return replace(result, key=key, records=records)


def _decided(score: Score, test: MemberPredictions, vote: Vote, loss: Loss) -> Score:
    summed = dict.fromkeys(BASES, sums(test, loss.of_baseline(test, vote)))
    return score._replace(sums=summed, winners=packed(vote.winners))


def _priors(record: FoldRecord, result: PooledResult) -> Floats | None:
    """In an earlier release's folder, the run's other folds or the class sizes tell them."""
    entry, test = result.dataset, record.test
    if record.priors is not None:
        return record.priors
    if others := [r.test for r in result.records if r.id.run == record.id.run and r is not record]:
        labels, weights = map(
            np.concatenate, zip(*((o.labels, o.weights) for o in others), strict=True)
        )
        return priors_of(labels, weights, len(entry.classes))
    if not entry.classes:
        return None
    counts = np.array(entry.counts, np.float64)
    if entry.test_source is None:
        counts -= np.bincount(test.labels[is_labelled(test.labels)], minlength=len(counts))
    return priors_of(np.arange(len(counts)), counts, len(counts))
