"""One of Weka's classifiers as a learner."""

from dataclasses import dataclass

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.learners.recipe import Command, EnsembleEntry, Recipe, Split
from weka_gudel.learners.weka.ensembles import describe_ensemble
from weka_gudel.learners.weka.specs import resolve
from weka_gudel.learners.weka.training import Trainer, obstacle_to


@dataclass(frozen=True)
class WekaLearner:
    """`spec` is its command line, such as "J48 -C 0.1"."""

    spec: str

    runs_in_weka = can_be_typed = True

    def __str__(self) -> str:
        return self.spec

    def as_inner(self) -> str:
        return " -- ".join(self.spec.split(maxsplit=1))

    def command(self) -> Command:
        return resolve(self.spec)

    def describe_ensemble(self, command: Command) -> EnsembleEntry:
        return describe_ensemble(self.spec, command)

    def shares_filter(self, recipe: Recipe) -> bool:
        """The faster learners do. Weka's own each run it inside their FilteredClassifier."""
        return recipe.data_filter is not None and obstacle_to(recipe) is None

    def fit(
        self, trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
    ) -> Fit:
        return trainer.fit(dataset, split, recipe, contents)
