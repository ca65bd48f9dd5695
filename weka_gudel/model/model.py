"""A model: members, and a combiner that is fitted to them. A study scores one on each fold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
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

    def vote(self, rows: Table, jobs: int) -> Vote:
        """On new rows."""
        votes, remarks = [], dict[str, str]()
        for count, vote in self.predict(self.dataset_of(rows), jobs):
            remarks = odd_sums(count.members) | remarks
            votes.append(vars(vote).values())
        for remark in remarks.values():
            log.warning("%s: %s", rows.source, remark)
        return Vote(*map(np.concatenate, zip(*votes, strict=True)))

    def dataset_of(self, rows: Table) -> Dataset:
        """The rows with the model's columns. A class among them is not looked at."""
        assert self.header is not None
        target = self.header.columns[self.header.class_index]
        rows = renamed(rows, self.header)
        rows = rows.select([index for index, name in enumerate(rows.names) if name != target.name])
        unlabelled = rows.with_last(target, np.full(len(rows), np.nan))
        _, table = matched(self.header, unlabelled, set(rows.names), date_in)
        return Dataset(rows.source, table, self.header.class_index)
