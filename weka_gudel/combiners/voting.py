"""The combiners that need only the members' weights: a vote, and a model's own answer."""

from dataclasses import dataclass, replace

import numpy as np

from weka_gudel.combiners.base import Combiner, FittedCombiner, Prediction
from weka_gudel.combiners.fit import Contents, Outputs
from weka_gudel.core.arrays import Floats
from weka_gudel.core.custom import Custom
from weka_gudel.core.divergences import SQUARED_DISTANCE, Divergence
from weka_gudel.core.schemes import ON_LEAF_COUNTS, Scheme
from weka_gudel.core.training import Training
from weka_gudel.core.voting import VoteCount, weka_vote
from weka_gudel.errors import quoted

GUDEL_BAGGING = "weka.classifiers.meta.GudelBagging"
# The rules that have a twin in java/src/gudel/vote. A bag's own weights are uniform.
_IN_WEKA = {
    "scheme": {
        *("democratic", "probabilistic", "aristocratic", "quadratic", "exponential"),
        *("product", "minimum", "median", "confidence"),
    },
    "weighting": {"uniform", "accuracy", "oob", "best", "pruned", "ensemble"},
    "tie rule": {"random", "split", "probability", "first"},
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Voter(Combiner):
    """The members vote by a scheme, or are averaged as a loss's divergence asks."""

    scheme: Scheme | Divergence

    weka_class = GUDEL_BAGGING

    def requires(self, size: int | None) -> Contents:
        return super().requires(size)._replace(leaf_counts=self.scheme in ON_LEAF_COUNTS)

    def shares(self, learned: None, outputs: Outputs, count: VoteCount) -> Floats:
        return count.shares(self.scheme)

    @property
    def beyond_weka(self) -> str | None:
        for rule in (self.scheme, self.weighting.weigh):
            if isinstance(rule, Custom):
                return f"your function {quoted(rule.name)}"
        scheme = self.scheme.like_scheme if isinstance(self.scheme, Divergence) else self.name
        names = scheme, self.weighting.name, self.decision.ties or "first"
        for (role, twins), name in zip(_IN_WEKA.items(), names, strict=True):
            if name not in twins:
                return f"the {role} {quoted(name)}"
        return None


class Baseline(Combiner):
    """What the model itself predicts, as Weka's Evaluation takes it."""

    def requires(self, size: int | None) -> Contents:
        return Contents(size or 0)

    def fit(self, training: Training) -> FittedCombiner:
        return FittedCombiner(self, np.ones(len(training)))

    def shares(self, learned: None, outputs: Outputs, count: VoteCount) -> Floats:
        return count.shares(SQUARED_DISTANCE)

    def predict(self, weights: Floats, learned: None, outputs: Outputs) -> Prediction:
        if outputs.answer is not None:
            outputs = replace(outputs, proba=outputs.answer[None], leaf_counts=None)
            weights = np.ones(1)
        if not outputs.test.classes:
            return super().predict(weights, learned, outputs)
        count = outputs.count(self.weighting, weights)
        return Prediction(count, weka_vote(count.members, outputs.chosen))
