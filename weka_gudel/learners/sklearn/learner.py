"""One of scikit-learn's estimators as a learner."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any

from weka_gudel.combiners.fit import Contents, Fit
from weka_gudel.core.identity import identity_of
from weka_gudel.core.scikit_learn import check_open
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError, LearnerError
from weka_gudel.learners.recipe import Command, EnsembleEntry, Recipe, Split
from weka_gudel.learners.sklearn.inputs import weights_keyword
from weka_gudel.learners.sklearn.specs import estimator_of, is_safe_on_threads
from weka_gudel.learners.sklearn.training import Fold
from weka_gudel.learners.weka.third_party import running_alone
from weka_gudel.learners.weka.training import Trainer


@dataclass(frozen=True)
class SklearnLearner:
    """`given` is the estimator, if it came as an object. Otherwise the `spec` says what it is."""

    spec: str
    given: Any = field(default=None, compare=False)

    runs_in_weka = False

    def __str__(self) -> str:
        return self.spec

    @property
    def estimator(self) -> Any:
        return estimator_of(self.spec) if self.given is None else self.given

    @property
    def can_be_typed(self) -> bool:
        return "(" not in self.spec

    def as_inner(self) -> str:
        return self.spec

    def command(self) -> Command:
        """Its version covers every parameter, and scikit-learn's own."""
        from sklearn import __version__

        name, *options = self.spec.split(" ")
        return Command(name, tuple(options), f"{__version__}-{identity_of(self.estimator)[:16]}")

    def describe_ensemble(self, command: Command) -> EnsembleEntry:
        model = self.estimator
        check_open(model := model.steps[-1][1] if hasattr(model, "steps") else model)
        members = getattr(model, "estimators", None) or getattr(model, "clfs", None)
        size = model.n_estimators if members is None else len(members)
        is_hard = getattr(model, "voting", None) == "hard"
        bootstraps = bool(getattr(model, "bootstrap", False))
        return EnsembleEntry(size, bootstraps, "democratic" if is_hard else "probabilistic")

    def shares_filter(self, recipe: Recipe) -> bool:
        return False

    def shortcomings(self, has_weights: bool, needs_shares: bool) -> Iterator[str]:
        """What the user must know of its results, as the end of a sentence."""
        if has_weights and weights_keyword(self.estimator) is None:
            yield "takes no sample_weight, so outside a bag it learns without the rows' weights"
        if needs_shares and not hasattr(self.estimator, "predict_proba"):
            yield "has no predict_proba, so its areas, log loss and Brier score are of hard labels"

    def fit(
        self, trainer: Trainer, dataset: Dataset, split: Split, recipe: Recipe, contents: Contents
    ) -> Fit:
        from sklearn import __version__

        if __version__ != (planned := recipe.command.version_id.rpartition("-")[0]):
            raise LearnerError(f"A worker has scikit-learn {__version__}, not {planned}.")
        estimator = self.estimator
        with nullcontext() if is_safe_on_threads(estimator) else running_alone(), _translated():
            fold = Fold(estimator, dataset, split)
            if recipe.bag is None:
                return fold.whole(contents)
            return fold.bagged(recipe.bag, range(recipe.first, contents.members), contents)


@contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except (GudelError, MemoryError):
        raise
    except Exception as error:  # The estimator may be anyone's.
        message = " ".join(str(error).split())
        raise LearnerError(f"{type(error).__name__}: {message[:300]}") from error
