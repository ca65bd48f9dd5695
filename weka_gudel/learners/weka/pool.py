"""The model that `gudel fit` trains by default, as one learner of a study."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.combiners.stack import GUDEL_STACK
from weka_gudel.core.training import ALL_MEMBERS
from weka_gudel.data.dataset import Dataset
from weka_gudel.data.rare import without_lone_labels
from weka_gudel.errors import JavaError
from weka_gudel.learners.recipe import Bag, Command, EnsembleEntry, Recipe, Split, join_options
from weka_gudel.learners.weka.jvm import OutOfMemoryError
from weka_gudel.learners.weka.learner import WekaLearner
from weka_gudel.learners.weka.specs import resolve
from weka_gudel.learners.weka.training import Trainer

POOL = "pool"
# As GudelStack has them. docs/study-pool.md says how they were chosen.
DEFAULT_POOL = ("J48", "NaiveBayes", "RandomTree", "BoostedTrees", "ObliqueTree", "RidgeModel")
POOL_FOR_NUMBERS = ("BoostedTrees -I 100 -L 0.3", "NeuralNet", "ObliqueTree", "RidgeModel")
DEFAULT_MEMBERS = 50


def default_pool(for_numbers: bool) -> tuple[str, ...]:
    return POOL_FOR_NUMBERS if for_numbers else DEFAULT_POOL


def sound_bags(
    learners: Sequence[str], bag_of: Callable[[str], Fit], may_drop: bool
) -> tuple[Fit, dict[str, str]]:
    """The bags that can be trained and can answer, as one fit; and why any of the others failed."""
    bags, failures = [], dict[str, JavaError]()
    for spec in learners:
        try:
            bags.append(bag_of(spec))
        except JavaError as error:
            if isinstance(error, OutOfMemoryError) or not may_drop:
                raise
            failures[spec] = error
    if not bags:
        raise failures[learners[0]]
    kept = tuple(spec for spec in learners if spec not in failures)
    return Fit.pooled(bags, kept), {spec: str(error) for spec, error in failures.items()}


@dataclass(frozen=True, kw_only=True)
class Pool(WekaLearner):
    """An ensemble that has a bag of each of the `learners`, whatever the study's own bags."""

    learners: tuple[str, ...]
    bag: Bag
    spec: str = POOL

    def command(self) -> Command:
        inner = (word for spec in self.learners for word in ("-B", str(resolve(spec))))
        percent, seed = map(str, self.bag)
        words = GUDEL_STACK, "-P", percent, "-S", seed, "-I", str(DEFAULT_MEMBERS), *inner
        return resolve(join_options(words))

    def describe_ensemble(self, command: Command) -> EnsembleEntry:
        return EnsembleEntry(DEFAULT_MEMBERS * len(self.learners), True, None, self.learners)

    def fit(
        self, trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
    ) -> Fit:
        of_each = Contents(DEFAULT_MEMBERS, out_of_bag=() if recipe.is_timed else (ALL_MEMBERS,))
        dataset = without_lone_labels(dataset, split.training)
        recipes = (replace(recipe, command=resolve(spec), bag=self.bag) for spec in self.learners)
        return Fit.pooled(
            [trainer.fit(dataset, split, one, of_each) for one in recipes], self.learners
        )
