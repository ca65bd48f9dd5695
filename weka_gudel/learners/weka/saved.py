"""Trained members that outlive their training, as bytes that can be pickled."""

import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import unwrap
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, HeldOut, Outputs
from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.weka.jvm import java, translated
from weka_gudel.learners.weka.tables import batches, java_rows, to_instances
from weka_gudel.learners.weka.threads import third_party_in, workers_for
from weka_gudel.learners.weka.training import Member, outputs_of


@dataclass
class SavedMembers:
    """`serialised` holds Weka's own classes, or our compact members.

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
        """A new copy, for use inside this folder. A file's classes were checked as it opened."""
        return java("gudel.bridge.ModelFile").read(self.serialised, True)[0]

    @cached_property
    def told(self) -> set[str]:
        """The notices that were given as these members predicted."""
        return set()

    @property
    def keeping_rows(self) -> list[str]:
        """The learners whose members hold training rows."""
        keeping = filter(java("gudel.bridge.Parts").holdRows, self._by_learner.values())
        return list(dict.fromkeys(str(one.getClass().getSimpleName()) for one in keeping))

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

    @cached_property
    def _ranges(self) -> Any:
        ranges = java("gudel.bridge.Ranges")
        has_any = not all(ranges(one).isEmpty() for one in self._by_learner.values())
        return ranges[:](list(map(ranges, self._members)) if has_any else [])

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """One thread at a time, since many learners pass each row through a shared filter."""
        with vars(self).setdefault("_lock", threading.Lock()):
            try:
                yield
            except BaseException:  # A row may be left in a filter, or Java may still be at work.
                for name in ("_members", "_by_learner", "_ranges"):
                    vars(self).pop(name, None)
                raise

    def outputs_on(
        self, dataset: Dataset, required: Contents, jobs: int, bags: Ints | None = None
    ) -> Iterator[Outputs]:
        """Each member's answers, a batch of rows at a time. With `bags`, each bag's mean."""
        table, size = dataset.test_table, required.members
        width = max(size * len(dataset.classes), size, len(table.columns))
        with translated(), closing(java("gudel.Workers")(jobs)) as threads:
            with self._alone():
                third_party = self._third_party
            turns = java_rows(np.arange(size) if bags is None else bags)
            for chunk in batches(len(table), width):
                rows = np.arange(chunk.start, chunk.stop)
                batch = to_instances(table.take(rows), dataset.class_index)
                with workers_for(third_party, threads) as workers, self._alone():
                    asked = java("gudel.bridge.SavedCommittee")(
                        workers, self._members, self._ranges, turns, batch
                    )
                    # For one row, the thread that lets Ctrl-C through costs more than the answer.
                    ask = outputs_of if len(table) > 1 else unwrap(outputs_of)
                    outputs = ask(asked, HeldOut.of(dataset, rows), required)
                features = dataset.features(table, rows) if required.features else None
                yield replace(outputs, features=features)
