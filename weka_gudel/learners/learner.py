"""What every learner can do, and the learner that a SPEC names."""

import re
from typing import Any, Protocol

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.leafwise.learner import LEAFWISE, LeafwiseLearner
from weka_gudel.learners.recipe import Command, EnsembleEntry, Recipe, Split
from weka_gudel.learners.sklearn.learner import SKLEARN, SklearnLearner, spec_of
from weka_gudel.learners.weka.learner import WekaLearner
from weka_gudel.learners.weka.training import Trainer

_SPACES_OR_QUOTED = re.compile(r"""[ \t\r\n]+|("(?:[^"\\]|\\.)*"|'[^']*')""")


class Learner(Protocol):
    """A frozen value, which needs no Java until it is asked for its `command`."""

    @property
    def spec(self) -> str:
        """Its name in the results."""

    @property
    def runs_in_weka(self) -> bool:
        """Whether it takes Weka's filters, has a Weka command line, and fits in a model file."""

    @property
    def can_be_typed(self) -> bool:
        """Whether its SPEC gives it again."""

    def as_inner(self) -> str:
        """Its SPEC as it stands after the -W of a meta-classifier."""

    def command(self) -> Command:
        """Its SPEC in full, with its version. Or refuse one that names no learner."""

    def describe_ensemble(self, command: Command) -> EnsembleEntry:
        """Its size and its rule as an ensemble. One whose members cannot be reached is refused."""

    def shares_filter(self, recipe: Recipe) -> bool:
        """Whether it takes a split that was filtered once for all models."""

    def fit(
        self, trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
    ) -> Fit:
        """Train on the split, and give a fit that has these `contents`."""


def learner_of(spec: str) -> Learner:
    if spec.startswith(SKLEARN):
        return SklearnLearner(spec)
    return LeafwiseLearner(spec) if is_leafwise(spec) else WekaLearner(spec)


def is_leafwise(spec: str) -> bool:
    """Whether it names the learner that Weka can run, but not train."""
    return spec.partition(" ")[0].rpartition(".")[2] == LEAFWISE


def as_learner(value: Any) -> Learner:
    """From a SPEC as it was typed, or from an estimator."""
    if isinstance(value, str):
        return learner_of(single_spaced(value))
    return SklearnLearner(*spec_of(value))


def single_spaced(spec: str) -> str:
    """Outside quotes, more spaces between words make no other learner."""
    return _SPACES_OR_QUOTED.sub(lambda found: found[1] or " ", spec)
