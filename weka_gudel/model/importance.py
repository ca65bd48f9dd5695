"""How much a model relies on each column: the rise in loss when that is shuffled."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from weka_gudel.callers import overrides
from weka_gudel.combiners.fit import HeldOut
from weka_gudel.core.arrays import Floats, is_labelled, normalised, uniform_draws
from weka_gudel.core.losses import COST, LOSSES, ZERO_ONE, Loss, loss_named
from weka_gudel.core.voting import Vote
from weka_gudel.data import limits
from weka_gudel.data.dataset import Dataset, missed_class
from weka_gudel.data.reading import features_of
from weka_gudel.data.table import Table, replaced
from weka_gudel.errors import InputError, log, one_of, quoted
from weka_gudel.model.calibration import loss_on
from weka_gudel.model.model import Model, OnProgress, no_progress

MOST_COLUMNS = 2000
# So many standard errors below its own estimate, a model is unlikely to be on new rows.
_SURPRISING = 3
# A small table is shuffled again until about so many rows were asked, and at most so often.
_ENOUGH_ROWS, _MOST_SHUFFLES = 3000, 20


class Importance(NamedTuple):
    """A column's importance in the loss's units, with its 95% interval over the rows."""

    column: str
    importance: float
    low: float
    high: float


def loss_of(model: Model, name: str | None) -> Loss:
    """The named loss, or by default the one that the model was trained for."""
    classes = model.header.classes
    if name is None and model.spec.cost_matrix:
        return loss_named(None, model.spec.cost_matrix, classes)
    suited = [
        n for n, loss in LOSSES.items() if loss.is_for_numbers != bool(classes) and loss is not COST
    ]
    return LOSSES[one_of("loss function", name or suited[0], suited)]


def loss_that_sees(dataset: Dataset, vote: Vote) -> Loss:
    """The error hardly changes with a rare class that the model seldom predicts. Brier's does."""
    # A threshold gives up some error for the class, so it is judged by the likeliest class too.
    if (missed := missed_class(dataset.labels(dataset.table), vote.shares.argmax(axis=1))) is None:
        return ZERO_ONE
    log.warning(
        "%s: the error says little of the rare class %s, so this measures Brier's loss%s.",
        *(dataset.name, quoted(dataset.classes[missed[0]]), overrides("loss_function")),
    )
    return LOSSES["brier"]


def warn_of_training_rows(model: Model, dataset: Dataset, vote: Vote) -> None:
    """A model keeps no trace of its rows. But on those, it errs far less than it did out of bag."""
    labels, expected = dataset.labels(dataset.table), model.calibration.out_of_bag.loss
    if not expected or not (counted := is_labelled(labels) & (dataset.table.weights > 0)).any():
        return
    labels, predicted = labels[counted], vote.predicted if dataset.classes else vote.shares[:, 0]
    found = loss_on(labels, dataset.table.weights[counted], predicted[counted])
    spread = np.sqrt(expected * (1 - expected)) if dataset.classes else expected / np.sqrt(2)
    if found < min(expected / 2, expected - _SURPRISING * spread / np.sqrt(len(labels))):
        log.warning(
            "%s: the model errs far less here than it did out of bag, so these may be its training "
            "rows. Columns that it has only memorised then look important. Give it other rows.",
            dataset.name,
        )


def importances(
    model: Model, dataset: Dataset, loss: Loss, jobs: int, on_progress: OnProgress = no_progress
) -> list[Importance]:
    """The largest first."""
    from scipy.special import stdtrit

    limits.check(len(dataset.table.columns) - 1, MOST_COLUMNS, "columns to explain", dataset.name)
    labelled = is_labelled(dataset.labels(dataset.table)) & (dataset.table.weights > 0)
    if (count := int(labelled.sum())) < 2:
        raise InputError(f"{dataset.name} needs at least two labelled rows, to measure a loss on.")
    table = dataset.table.take(np.flatnonzero(labelled))
    shuffles = min(_MOST_SHUFFLES, -(-_ENOUGH_ROWS // count))
    orders = uniform_draws(1, shuffles * count).reshape(shuffles, count).argsort(axis=1)

    def losses(rows: Table) -> Floats:
        vote = model.vote(asked := replace(dataset, table=rows), jobs)
        test = HeldOut.of(asked, np.arange(len(rows))).predictions(vote.shares[None])
        return loss.of_baseline(test, vote)["loss"]

    before, weights = losses(table), normalised(table.weights)
    repeated, found = table.take(np.tile(np.arange(count), shuffles)), list[Importance]()
    features = set(features_of(model.header))
    for index in (n for n, name in enumerate(table.names) if name in features):
        on_progress(len(found), len(features), table.names[index])
        values = replaced(repeated.values, [(index, table.values_of(index)[orders.ravel()])])
        after = losses(replace(repeated, values=values)).reshape(shuffles, count)
        rises = (after - before).mean(axis=0)
        mean = float(weights @ rises)
        error = np.sqrt(weights**2 @ (rises - mean) ** 2 * count / (count - 1))
        reach = float(stdtrit(count - 1, 0.975) * error)
        found.append(Importance(table.names[index], mean, mean - reach, mean + reach))
    return sorted(found, key=lambda row: -row.importance)
