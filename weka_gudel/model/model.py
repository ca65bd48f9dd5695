"""A model: members, and a combiner that is fitted to them. A study scores one on each fold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from weka_gudel.combiners.audit import odd_sums
from weka_gudel.combiners.base import Combiner, FittedCombiner, Prediction
from weka_gudel.combiners.fit import Contents, Fit, Outputs
from weka_gudel.core.arrays import normalised
from weka_gudel.core.voting import Vote
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.matching import matched, renamed
from weka_gudel.data.table import Table
from weka_gudel.errors import log
from weka_gudel.learners.weka.saved import SavedMembers
from weka_gudel.learners.weka.tables import date_in

# Called with how much is done, how much there is in all, and what is now being worked on.
OnProgress = Callable[[int, int, str], None]


def no_progress(done: int, total: int, subject: str) -> None:
    pass


class Members(Protocol):
    """Saved ones answer any rows. Those of a study's fit live on as their `Outputs`."""

    def outputs_on(
        self, dataset: Dataset | None, required: Contents, jobs: int
    ) -> Iterable[Outputs]: ...


@dataclass(frozen=True, eq=False)
class Model:
    """`header` has the columns that new rows need, and names the class."""

    members: Members
    combiner: FittedCombiner
    header: Table | None = None

    @classmethod
    def of(cls, fit: Fit, combiner: Combiner, header: Table | None = None) -> "Model":
        """If the fit holds its members, those that the combiner keeps are saved."""
        fitted = combiner.fit(fit.training)
        if not fit.members:
            return cls(fit.outputs, fitted, header)
        if not len(fit.training):  # A model that was not opened is its own one member.
            return cls(SavedMembers.of(fit.members), fitted._replace(weights=np.ones(1)), header)
        members = SavedMembers.of(fit.members[place] for place in fitted.kept)
        return cls(
            members, fitted._replace(weights=normalised(fitted.weights[fitted.kept])), header
        )

    def outputs(self, dataset: Dataset | None = None, jobs: int = 1) -> Iterable[Outputs]:
        """A batch of rows at a time. Without a `dataset`, they are the test rows of its fit."""
        return self.members.outputs_on(dataset, self.combiner.requires, jobs)

    def predict(self, dataset: Dataset | None = None, jobs: int = 1) -> Iterator[Prediction]:
        """One for each batch of `outputs`."""
        return map(self.combiner.predict, self.outputs(dataset, jobs))

    def vote(self, dataset: Dataset, jobs: int, on_progress: OnProgress = no_progress) -> Vote:
        """On rows that have the model's columns."""
        votes, remarks = [], dict[str, str]()
        for count, vote in replace(self, combiner=self.combiner.on_means).predict(dataset, jobs):
            remarks = odd_sums(count.members) | remarks
            votes.append(vars(vote).values())
            on_progress(int(count.members.rows[-1]) + 1, len(dataset.table), "")
        for remark in remarks.values():
            log.warning("%s: %s", dataset.name, remark)
        return Vote(*map(np.concatenate, zip(*votes, strict=True)))

    def dataset_of(self, rows: Table, with_labels: bool = False) -> Dataset:
        """The rows with the model's columns. Their class is looked at only `with_labels`."""
        assert self.header is not None
        target = self.header.columns[self.header.class_index]
        rows = renamed(rows, self.header)
        if not with_labels:
            rows = rows.select([n for n, name in enumerate(rows.names) if name != target.name])
            rows = rows.with_last(target, np.full(len(rows), np.nan))
        _, table = matched(self.header, rows, set(rows.names), date_in)
        return Dataset(rows.source, table, self.header.class_index)
