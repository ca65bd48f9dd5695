"""A model's trained members, which may be Weka's, scikit-learn's or both."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from weka_gudel.combiners.fit import Contents, Outputs
from weka_gudel.core.arrays import Ints
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.sklearn.training import FittedEstimator, answers_of
from weka_gudel.learners.weka.saved import SavedMembers


@dataclass(frozen=True, eq=False)
class Members:
    """All the members of a model, in the order in which its combiner takes them.

    `estimators` has scikit-learn's by their index in that order. `wekas` are the others.
    """

    wekas: SavedMembers
    estimators: Mapping[int, FittedEstimator] = field(default_factory=dict)

    @classmethod
    def of(cls, members: Sequence[Any]) -> "Members":
        estimators = {n: one for n, one in enumerate(members) if isinstance(one, FittedEstimator)}
        wekas = (one for place, one in enumerate(members) if place not in estimators)
        return cls(SavedMembers.of(wekas), estimators)

    def outputs_on(
        self, dataset: Dataset, required: Contents, jobs: int, bags: Ints | None = None
    ) -> Iterator[Outputs]:
        """Each member's answers, a batch of rows at a time. With `bags`, each bag's mean."""
        if not self.estimators:
            yield from self.wekas.outputs_on(dataset, required, jobs, bags)
            return
        assert bags is None
        places = [place for place in range(required.members) if place not in self.estimators]
        for outputs in self.wekas.outputs_on(dataset, required._replace(members=len(places)), jobs):
            proba = np.empty((required.members, *outputs.proba.shape[1:]))
            proba[places] = outputs.proba
            proba[[*self.estimators]] = answers_of(
                self.estimators.values(), dataset, outputs.test.rows
            )
            yield replace(outputs, proba=proba)
