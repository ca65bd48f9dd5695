"""Results that no summary lists, but that a verdict needs. The stored folds are enough for them."""

from dataclasses import replace

import numpy as np

from weka_gudel.benchmark.scoring import tallies_of
from weka_gudel.core.losses import BASES, Loss
from weka_gudel.core.metrics import METRICS
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.terms import parts_won, sums
from weka_gudel.core.ties import SAVED_TIES, first_largest
from weka_gudel.core.voting import Decision, Vote, VoteCount
from weka_gudel.results.study import Result
from weka_gudel.spec.keys import ModelKey, ResultKey, Use
from weka_gudel.spec.manifest import Manifest
from weka_gudel.store.records import Score, packed, unpacked
from weka_gudel.store.upgrading import priors_in


def constant_beside(result: Result, manifest: Manifest) -> Result | None:
    """Score a constant on a result's folds: the commonest class, the cheapest, or the mean."""
    loss, records = manifest.loss_on(result.dataset.name), []
    key = ResultKey(ModelKey((f"always the {loss.constant}",), Use.ALONE))
    for record in result.records:
        if (priors := priors_in(record, result.records, result.dataset)) is None:
            return None
        shares = np.tile(priors, (len(record.test.rows), 1))
        count = VoteCount(test := record.test.predictions(shares[None]))
        vote = Decision("first" if loss.has_schemes else None, loss.costs).vote(shares, count)
        score = record.scores[result.key]
        metrics = [METRICS[name] for name in score.tallies.keys() & METRICS.keys()]
        score = score._replace(measures={}, tallies=tallies_of(test, vote, metrics, loss), trust=())
        score = score._replace(predicted=shares[:, 0]) if loss.is_for_numbers else score
        records.append(replace(record, scores={key: _decided(score, test, vote, loss)}))
    return replace(result, key=key, records=records)


def as_saved(result: Result, manifest: Manifest) -> Result:
    """The result as a saved model would vote, which gives each tie to the first class."""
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
