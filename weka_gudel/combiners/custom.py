"""A user's own combiner: an object with `fit(training)` and `predict_proba` or `predict`."""

from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from weka_gudel.combiners.base import Combiner
from weka_gudel.combiners.fit import Contents, Outputs
from weka_gudel.core.arrays import Floats
from weka_gudel.core.custom import blaming, checked_call
from weka_gudel.core.training import Training
from weka_gudel.core.voting import VoteCount, shares_of
from weka_gudel.errors import quoted


@dataclass(frozen=True, eq=False, kw_only=True)
class CustomCombiner(Combiner):
    """Each fold fits a fresh copy of the `template`."""

    template: Any

    learns = True

    def __str__(self) -> str:
        return f"the combiner {quoted(self.name)}"

    def requires(self, size: int | None) -> Contents:
        return Contents(size or 1, accuracy=True, features=True)

    def learn(self, training: Training) -> Any:
        with blaming("combiner", self.name):
            copy = deepcopy(self.template)
            copy.fit(replace(training))  # So that it gets a DataFrame of its own.
        return copy

    def shares(self, learned: Any, outputs: Outputs, count: VoteCount) -> Floats:
        assert outputs.features is not None
        proba, frame = count.members.proba, outputs.features.frame()
        if count.members.is_numeric:
            return self._numbers(learned, proba, frame)
        axes = {"rows": proba.shape[1], "classes": proba.shape[2]}
        scores = checked_call("combiner", self.name, axes, learned.predict_proba, proba, frame)
        return shares_of(scores)

    def _numbers(self, learned: Any, proba: Floats, frame: Any) -> Floats:
        with blaming("combiner", self.name) as fault:
            numbers = np.asarray(learned.predict(proba, frame), np.float64)
        if numbers.shape not in ((len(frame),), (len(frame), 1)):
            raise fault(
                f"must return the shape (rows,), here {(len(frame),)}; it returned {numbers.shape}."
            )
        if not np.isfinite(numbers).all():
            raise fault("must return finite numbers.")
        return numbers.reshape(-1, 1)
