"""One of Weka's classifiers as a learner, and whether it is an ensemble that can be opened."""

from dataclasses import dataclass
from typing import Any

from weka_gudel.callers import Option
from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.thinning import for_learner
from weka_gudel.errors import InputError, quoted
from weka_gudel.learners.recipe import Command, EnsembleEntry, Recipe, Split
from weka_gudel.learners.weka.jvm import java
from weka_gudel.learners.weka.specs import resolve, template
from weka_gudel.learners.weka.training import Trainer, obstacle_to

OPEN_ENSEMBLES = (
    "Bagging, RandomForest, RandomSubSpace, RandomCommittee, RotationForest, AdaBoostM1 and Vote"
)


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
        if recipe.is_thinned:
            dataset = for_learner(dataset, f"{recipe.data_filter} {recipe.command}")
        return trainer.fit(dataset, split, recipe, contents)


def scheme_of(ensemble: Any) -> str | None:
    scheme = java("gudel.bridge.Ensembles").scheme(ensemble)
    return None if scheme is None else str(scheme)


def check_reachable(model: Any, subject: str) -> None:
    if not java("gudel.bridge.Ensembles").isOpen(model):
        raise InputError(
            f"{subject}, whose members cannot be reached. Those of {OPEN_ENSEMBLES} can."
        )


def describe_ensemble(spec: str, command: Command) -> EnsembleEntry:
    """An ensemble's size and rule. One whose members cannot be reached is refused."""
    check_reachable(model := template(command), f"{Option('ensembles')} names {quoted(spec)}")
    is_vote = isinstance(model, java("weka.classifiers.meta.Vote"))
    loaded = command.options.count("-P")
    size = len(model.getClassifiers()) + loaded if is_vote else int(model.getNumIterations())
    if isinstance(model, java("weka.classifiers.meta.GudelStack")):
        size = sum(model.bagSizes())
    is_bag = bool(java("gudel.bridge.Ensembles").keepsBootstraps(model))
    return EnsembleEntry(size, is_bag, scheme_of(model))
