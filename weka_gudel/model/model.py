"""A trained model, and its answers to new rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from weka_gudel.combiners.audit import odd_sums
from weka_gudel.combiners.base import FittedCombiner
from weka_gudel.combiners.fit import Outputs
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.voting import Vote
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched, renamed
from weka_gudel.data.table import Table
from weka_gudel.errors import log
from weka_gudel.learners.weka.tables import date_in
from weka_gudel.model.calibration import Calibration
from weka_gudel.model.members import Members
from weka_gudel.spec.model import ModelSpec

# Called with how much is done, how much there is in all, and what is now being worked on.
OnProgress = Callable[[int, int, str], None]


def no_progress(done: int, total: int, subject: str) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Model:
    """Members, and all that turns new rows into their input and their answers into one.

    Attributes
    ----------
    spec : the recipe of the members that it holds
    header : the columns that new rows need, with no rows. It names the class
    weights, learned : the members' weights, and what else the combiner learned
    labels : the classes as the values that an estimator was given, in the header's order
    has_names : whether the training data named its columns
    dropped : the places, among the learners that were asked for, of those whose bags failed
    """

    spec: ModelSpec
    header: Table
    members: Members
    weights: Floats
    learned: Any = None
    calibration: Calibration = field(default_factory=Calibration)
    labels: Any = None
    has_names: bool = True
    dropped: tuple[int, ...] = ()

    @property
    def costs(self) -> Floats | None:
        """The costs by which it decides: the user's, or those that stand for its threshold."""
        if threshold := self.calibration.threshold:
            return threshold.costs
        return checked_costs(self.spec.cost_matrix, self.header.classes)

    @property
    def combiner(self) -> FittedCombiner:
        return FittedCombiner(self.spec.combiner(self.costs), self.weights, self.learned)

    def dataset_of(self, rows: Table, with_labels: bool = False) -> Dataset:
        """The rows with the model's columns. Their class is looked at only `with_labels`."""
        target = self.header.columns[self.header.class_index]
        rows = renamed(rows, self.header)
        if not with_labels:
            rows = rows.select([n for n, name in enumerate(rows.names) if name != target.name])
            rows = rows.with_last(target, np.full(len(rows), np.nan))
        _, table = matched(self.header, rows, set(rows.names), date_in)
        return Dataset(rows.source, table, self.header.class_index)

    def outputs(self, dataset: Dataset, jobs: int) -> Iterator[Outputs]:
        """Each member's answers, a batch of rows at a time."""
        return self.members.outputs_on(dataset, self.combiner.requires, jobs)

    def vote(self, dataset: Dataset, jobs: int, on_progress: OnProgress = no_progress) -> Vote:
        """The vote shares and the winners, or for a numeric target the predictions."""
        fitted, votes, remarks = self.combiner, [], dict[str, str]()
        # The means of a stack's bags are far fewer numbers for Java to hand over.
        bags = None if self.members.estimators else fitted.bags
        fitted = fitted if bags is None else fitted._replace(weights=np.ones(bags.max() + 1))
        for outputs in self.members.outputs_on(dataset, fitted.requires, jobs, bags):
            count, vote = fitted.predict(outputs)
            remarks = odd_sums(count.members) | remarks
            votes.append(vars(vote).values())
            on_progress(int(outputs.test.rows[-1]) + 1, len(dataset.table), "")
        for remark in remarks.values():
            log.warning("%s: %s", dataset.name, remark)
        return Vote(*map(np.concatenate, zip(*votes, strict=True)))

    def intervals(
        self, dataset: Dataset, quantile: float, jobs: int, on_progress: OnProgress = no_progress
    ) -> Floats:
        """Each row's predicted number and the ends of its interval, (rows, 3)."""
        fitted, parts = self.combiner, []
        for outputs in self.outputs(dataset, jobs):
            parts.append(means_and_spreads(fitted, outputs))
            on_progress(int(outputs.test.rows[-1]) + 1, len(dataset.table), "")
        means, spreads = np.concatenate(parts).T
        reach = quantile * (spreads + self.calibration.usual_spread)
        return np.column_stack([means, means - reach, means + reach])


def possible(vote: Vote, quantile: float) -> Bools:
    """Mark the classes that cannot be ruled out, (rows, classes)."""
    return np.asarray(vote.winners | (1 - vote.shares <= quantile))
