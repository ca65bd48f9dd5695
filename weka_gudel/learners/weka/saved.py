"""Trained members that outlive their training, as bytes that can be pickled."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, HeldOut, Outputs
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.tables import chunks, to_instances
from weka_gudel.learners.weka.threads import third_party_in, workers_for
from weka_gudel.learners.weka.training import Member, outputs_of


@dataclass
class SavedMembers:
    """`serialised` holds only Weka's own classes, so any JVM with Weka can read it.

    Pickled estimators name this class, here or in `bridge.saved`, so both must keep importing.
    """

    serialised: bytes

    def __getstate__(self) -> dict[str, bytes]:
        return {"serialised": self.serialised}

    @classmethod
    def of(cls, members: Iterable[Member]) -> "SavedMembers":
        array = java("weka.classifiers.Classifier")[:]([member.classifier for member in members])
        with translated():
            return cls(bytes(java("gudel.bridge.ModelFile").write([array])))

    def as_trained(self) -> Any:
        """A new copy, since some learners change as they predict. For use inside this folder."""
        return java("gudel.bridge.ModelFile").read(self.serialised)[0]

    @cached_property
    def _members(self) -> Any:
        return self.as_trained()

    @cached_property
    def _by_learner(self) -> dict[str, Any]:
        """One member of each, under its command line without the seed."""
        spelled = java("weka.core.Utils").toCommandLine
        return {re.sub(r"-S -?\d+", "", str(spelled(one))): one for one in self._members}

    @cached_property
    def _third_party(self) -> str | None:
        return next(filter(None, map(third_party_in, self._by_learner.values())), None)

    def outputs_on(
        self, dataset: Dataset | None, required: Contents, jobs: int
    ) -> Iterator[Outputs]:
        """A part of the rows at a time, so that it all fits in memory."""
        assert dataset is not None
        with translated(), closing(java("gudel.Workers")(jobs)) as threads:
            test = to_instances(dataset.test_table, dataset.class_index)
            # A search for neighbours widens its ranges by each row that it is asked about.
            changes = any("weka.core.neighboursearch" in line for line in self._by_learner)
            members = self.as_trained() if changes else self._members
            for chunk in chunks(len(dataset.test_table), len(members) * len(dataset.classes)):
                rows = np.arange(chunk.start, chunk.stop)
                with workers_for(self._third_party, threads) as workers:
                    asked = java("gudel.bridge.StockCommittee")(workers, members, test, None)
                    outputs = outputs_of(asked, HeldOut.of(dataset, rows), required)
                features = dataset.features(dataset.test_table, rows) if required.features else None
                yield replace(outputs, features=features)
