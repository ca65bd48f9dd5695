"""Trained members that outlive their training, as bytes that can be pickled."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.tables import to_instances
from weka_gudel.learners.weka.third_party import stranger_in, workers_for
from weka_gudel.learners.weka.training import fit_of


@dataclass
class SavedMembers:
    """`serialised` holds only Weka's own classes, so any JVM with Weka can read it.

    Pickled estimators name this class, so it must keep its name and its module.
    """

    serialised: bytes

    def __getstate__(self) -> dict[str, bytes]:
        return {"serialised": self.serialised}

    @classmethod
    def of(cls, members: Iterable[Any]) -> "SavedMembers":
        array = java("weka.classifiers.Classifier")[:](list(members))
        with translated():
            return cls(bytes(java("gudel.bridge.ModelFile").write([array])))

    def as_trained(self) -> Any:
        """A new copy, since some learners change as they predict. For use inside the bridge."""
        return java("gudel.bridge.ModelFile").read(self.serialised)[0]

    @cached_property
    def _members(self) -> Any:
        return self.as_trained()

    @cached_property
    def _by_learner(self) -> dict[str, Any]:
        """One member of each, under its command line without the seed."""
        spelled = java("weka.core.Utils").toCommandLine
        return {re.sub(r"-S -?\d+", "", str(spelled(own))): own for own in self._members}

    @cached_property
    def _stranger(self) -> str | None:
        return next(filter(None, map(stranger_in, self._by_learner.values())), None)

    def tested_on(
        self, dataset: Dataset, parts: Iterable[Ints], leaf_counts: bool, jobs: int
    ) -> Iterator[Fit]:
        """One fit for each part of the rows."""
        with translated(), closing(java("gudel.Workers")(jobs)) as threads:
            test = to_instances(dataset.test_table, dataset.class_index)
            # A search for neighbours widens its ranges by each row that it is asked about.
            changes = any("weka.core.neighboursearch" in line for line in self._by_learner)
            members = self.as_trained() if changes else self._members
            for rows in parts:
                with workers_for(self._stranger, threads) as workers:
                    asked = java("gudel.bridge.StockCommittee")(workers, members, test, None)
                    fit = fit_of(asked, dataset.held_out(rows), Contents(1, False, leaf_counts))
                yield fit
