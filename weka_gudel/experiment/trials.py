"""`bvd`: train a bag again and again on subsamples, to part bias, variance and diversity."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from weka_gudel.bridge.training import Protocol, Recipe, Trainer
from weka_gudel.core import decomposition
from weka_gudel.core.bias_variance import MemberTotals
from weka_gudel.core.losses import DIVERGENCES, ZERO_ONE
from weka_gudel.core.predictions import MemberPredictions
from weka_gudel.core.voting import Election
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, one_of
from weka_gudel.experiment import parsers
from weka_gudel.experiment.options import TRIAL_OPTIONS, Options
from weka_gudel.experiment.plan import make_plan
from weka_gudel.experiment.threads import cores
from weka_gudel.store.arff import Row
from weka_gudel.store.results import frame_of

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ("dataset", "learner", "scheme", "loss", "bias", "variance_effect", "diversity_effect")
DEFAULT_TRIALS = 100
_SUBSAMPLE = 0.9
_HOLD_OUT_A_THIRD = Protocol(folds=3, percentage=None)


def bvd(data: object, *, trials: int = DEFAULT_TRIALS, **options: Any) -> "pd.DataFrame":
    """Split each bag's expected loss: ``loss = bias + variance_effect − diversity_effect``.

    A stratified third of the data is held out, and the bag is trained on `trials` subsamples of
    90% of the rest. `data` and `options` are as for `run`, with one bag size and one tie rule.

    Examples
    --------
    >>> bvd("sample:iris", learners="J48", trials=5, schemes="democratic").shape
    (1, 7)
    """
    return frame_of(bvd_rows(data, trials, options), COLUMNS)


def bvd_rows(data: object, trials: object, given: dict[str, object]) -> list[Row]:
    for name in given:
        one_of("option", name, TRIAL_OPTIONS)
    one_of("loss function", given.get("loss_function") or ZERO_ONE, (ZERO_ONE, *DIVERGENCES))
    count = parsers.whole(2, 10_000)("--trials", trials)
    options = Options.parse({**given, "folds": _HOLD_OUT_A_THIRD.folds, "weightings": "uniform"})
    if len(options.members) > 1 or len(options.ties) > 1:
        raise InputError("bvd takes one bag size and one tie rule.")
    plan, rows = make_plan(data, options), []
    with closing(Trainer(options.jobs or cores())) as trainer:
        for dataset, models in zip(plan.datasets, plan.models, strict=True):
            for model in (model for model in models if model.recipe.bag):
                bags = _trials(trainer, dataset, model.recipe, count, options.seed)
                for scheme, terms in _split_up(bags, options).items():
                    cells = dataset.name, model.entry.learner, scheme, *terms
                    rows.append(dict(zip(COLUMNS, cells, strict=True)))
    return [*rows]


def _trials(
    trainer: Trainer, dataset: Dataset, recipe: Recipe, count: int, seed: int
) -> Iterator[MemberPredictions]:
    assert recipe.bag is not None
    pool, test = trainer.split(dataset, _HOLD_OUT_A_THIRD, seed, 1)
    generator = np.random.default_rng(seed)
    for trial in range(count):
        # Member i draws with the bag's seed plus i, so trials need seeds a whole bag apart.
        bag = replace(recipe.bag, seed=1 + trial * recipe.bag.size)
        rows = generator.choice(pool, round(_SUBSAMPLE * len(pool)), replace=False)
        trained = trainer.train(dataset, (rows, test), replace(recipe, bag=bag))
        yield MemberPredictions(
            trained.proba,
            dataset.labels(dataset.table)[test],
            instance_weights=dataset.table.weights[test],
            rows=test,
            leaf_counts=trained.leaf_counts,
        )


def _split_up(bags: Iterator[MemberPredictions], options: Options) -> dict[str | None, list[float]]:
    loss = options.loss()
    losses: dict[str | None, list[float]] = (
        {None: []} if loss.name in DIVERGENCES else {scheme: [] for scheme in options.schemes}
    )
    totals = MemberTotals(loss)
    for trial, bag in enumerate(bags):
        totals.add(bag)
        election = Election(bag, options.seed + trial)
        for scheme, each in losses.items():
            _, terms = decomposition.judge(election, scheme or "", options.ties[0], loss, ["votes"])
            each.append(float(decomposition.means(decomposition.sums(bag, terms["votes"]))["loss"]))
    bias, members = totals.bias, totals.member_loss
    expected = {scheme: float(np.mean(each)) for scheme, each in losses.items()}
    return {scheme: [own, bias, members - bias, members - own] for scheme, own in expected.items()}
