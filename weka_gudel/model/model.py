"""A trained model, and its answers to new rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from weka_gudel.combiners.audit import odd_sums
from weka_gudel.combiners.base import FittedCombiner
from weka_gudel.combiners.fit import Outputs
from weka_gudel.combiners.stack import means_and_spreads
from weka_gudel.core.arrays import Bools, Floats
from weka_gudel.core.costs import checked_costs
from weka_gudel.core.training import mean_of
from weka_gudel.core.voting import Vote
from weka_gudel.data.dataset import Dataset, Times
from weka_gudel.data.matching import matched, renamed
from weka_gudel.data.table import Column, Kind, Table, dense
from weka_gudel.errors import listed, log, notice_on
from weka_gudel.learners.learner import is_leafwise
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

    @property
    def inputs(self) -> Table:
        """The header by which new rows are read. It also has the column of their times."""
        header, time = self.header, self.calibration.time_column
        is_apart = time and time not in header.names
        return (
            header.with_last(Column(str(time), Kind.NUMERIC), np.empty(0)) if is_apart else header
        )

    def dataset_of(self, rows: Table, with_labels: bool = False) -> Dataset:
        """The rows with the model's columns. Their class is looked at only `with_labels`."""
        inputs, time = self.inputs, self.calibration.time_column
        rows = renamed(rows, inputs)
        blank = [name for name in inputs.unused if name in inputs.names]
        blank = [name for name in blank if name != time or name not in rows.names]
        blank += [] if with_labels else [str(inputs.class_name)]
        rows = rows.select([index for index, name in enumerate(rows.names) if name not in blank])
        for name in blank:
            rows = rows.with_last(
                inputs.columns[inputs.names.index(name)], np.full(len(rows), np.nan)
            )
        _, table = matched(inputs, rows, set(rows.names), date_in)
        times = Times(time, table.values_of(table.names.index(time))) if time else None
        table = table.select(range(len(self.header.columns)))
        dataset = Dataset(rows.source, table, self.header.class_index, times=times)
        if len(far := np.argwhere(self._far_cells(table))):
            names = listed([*self.calibration.ranges][n] for n in np.unique(far[:, 1]))
            notice_on(
                rows.source,
                lambda count: (
                    f"{count:,} {'rows lie' if count > 1 else 'row lies'} far outside the "
                    f"training range of {names}, where the model knows nothing, and can rule "
                    "nothing out"
                ),
                count=len(np.unique(far[:, 0])),
            )
        return dataset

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

    def possible(self, dataset: Dataset, vote: Vote, coverage: float) -> Bools:
        """Mark the classes that cannot be ruled out, (rows, classes)."""
        marks = vote.winners | self._far_cells(dataset.table).any(axis=1, keepdims=True)
        for estimate in self.calibration.estimates:
            is_near = 1 - vote.shares <= estimate.quantile(coverage)
            marks |= estimate.holds_for(dataset)[:, None] & is_near
        return np.asarray(marks)

    def intervals(
        self, dataset: Dataset, coverage: float, jobs: int, on_progress: OnProgress = no_progress
    ) -> Floats:
        """Each row's predicted number and the ends of its interval, (rows, 3)."""
        fitted, parts = self.combiner, []
        bags = fitted.learned.bags_of(len(self.weights))
        for outputs in self.outputs(dataset, jobs):
            numbers = outputs.proba.copy()
            # One such member answered each training row. Its own noise showed only against the
            # other bags, and their mean errs less than it did. So only a part of that counts here.
            for bag in (n for n, one in enumerate(self.spec.learners) if is_leafwise(one.spec)):
                mean, share = mean_of(numbers[bags == bag]), max(0, 1 - fitted.trust[bag]) / 2
                numbers[bags == bag] = mean + np.sqrt(share) * (numbers[bags == bag] - mean)
            parts.append(means_and_spreads(fitted, replace(outputs, proba=numbers)))
            on_progress(int(outputs.test.rows[-1]) + 1, len(dataset.table), "")
        means, spreads = np.concatenate(parts).T[..., None]
        reach = np.full((len(means), 2), -np.inf)
        for one in self.calibration.estimates:
            own = one.quantile(coverage) * (spreads + (one.usual_spread or 1))
            reach = np.maximum(reach, np.where(one.holds_for(dataset)[:, None], own, -np.inf))
        ends = (means + reach * [-1, 1]).clip(0 if self.calibration.is_never_negative else -np.inf)
        ends[self._far_cells(dataset.table).any(axis=1)] = -np.inf, np.inf
        return np.column_stack([means, ends])

    def _far_cells(self, table: Table) -> Bools:
        """Mark the values beyond their column's range, (rows, columns that have a range)."""
        ranges, places = self.calibration.ranges, {name: n for n, name in enumerate(table.names)}
        values = dense(table.select([places[name] for name in ranges]).values)
        lows, highs = np.reshape(list(ranges.values()), (-1, 2)).T
        return np.asarray((values < lows) | (values > highs))
