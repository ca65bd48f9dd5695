"""One of scikit-learn's estimators as a learner, from an object or from "sklearn:GaussianNB"."""

import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from weka_gudel.combiners.fit import Contents, Fit, HeldOut
from weka_gudel.core.custom import parameters_in, value_of
from weka_gudel.core.identity import PLAIN, identity_of, identity_of_classes, users_classes
from weka_gudel.core.scikit_learn import check_open
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import InputError, LearnerError, one_of, quoted, suggestion
from weka_gudel.learners.recipe import Command, EnsembleEntry, Recipe, Split
from weka_gudel.learners.sklearn.inputs import weights_keyword
from weka_gudel.learners.sklearn.training import Fold, blaming_estimator
from weka_gudel.learners.weka.threads import running_alone
from weka_gudel.learners.weka.training import Trainer

SKLEARN = "sklearn:"
# In a version, this stands before the hash of the user's own classes.
CLASS_CODE = "+"
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def _callers_config() -> dict[str, Any]:
    """What set_config has set. It holds for one thread only, so the workers must be told."""
    return dict(sys.modules["sklearn"].get_config()) if "sklearn" in sys.modules else {}


@dataclass(frozen=True)
class SklearnLearner:
    """`given` is the estimator, if it came as an object. Otherwise the `spec` says what it is."""

    spec: str
    given: Any = field(default=None, compare=False)
    config: dict[str, Any] = field(default_factory=_callers_config, compare=False, repr=False)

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
        """Its version covers every parameter, the user's own classes, and scikit-learn's."""
        from sklearn import __version__

        name, *options = self.spec.split(" ")
        version = f"{__version__}-{identity_of(self.estimator)[:16]}"
        if classes := users_classes(self.estimator):
            version += CLASS_CODE + identity_of_classes(classes)[:16]
        return Command(name, tuple(options), version)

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
        from sklearn import __version__, config_context

        if __version__ != (planned := recipe.command.version_id.rpartition("-")[0]):
            raise LearnerError(f"A worker has scikit-learn {__version__}, not {planned}.")
        estimator, test = self.estimator, HeldOut.of(dataset, split.test)
        if recipe.data_filter:  # It is label noise, and spoils the labels that Weka's learners get.
            dataset, split = trainer.filtered(dataset, split, recipe.data_filter)
        turn = nullcontext() if is_safe_on_threads(estimator) else running_alone()
        with turn, config_context(**self.config), blaming_estimator():
            fold = Fold(estimator, dataset, split, recipe, test)
            return fold.whole(contents) if recipe.bag is None else fold.bagged(recipe, contents)


def spec_of(estimator: Any) -> tuple[str, Any]:
    """Its SPEC and an unfitted copy. Where its parameters allow, the SPEC names that estimator."""
    from sklearn import clone, config_context

    if isinstance(estimator, type):
        raise InputError(f"Give an estimator, such as {estimator.__name__}(), not its class.")
    name, template = type(estimator).__name__, clone(estimator)
    with config_context(print_changed_only=True):
        shown, addresses = _ADDRESS.subn("", " ".join(template.__repr__(N_CHAR_MAX=1000).split()))
    changed = {
        k: v for k, v in template.get_params(deep=False).items() if re.search(rf"[( ]{k}=", shown)
    }
    if _catalogue().get(name) is type(template) and all(type(v) in PLAIN for v in changed.values()):
        words = (f"{k}={v if value_of(str(v)) == v else repr(v)}" for k, v in changed.items())
        shown = shlex.join([name, *words])
    elif addresses or "<" in shown or "..." in shown:  # The text does not tell it from others.
        shown += f" #{identity_of(template)[:8]}"
    return SKLEARN + shown, template


def estimator_of(spec: str) -> Any:
    """An unfitted estimator, to be cloned."""
    context = f"Learner {quoted(spec)}:"
    name, _, words = spec.removeprefix(SKLEARN).strip().partition(" ")
    if name not in _catalogue():
        raise InputError(
            f"{context} scikit-learn has no such classifier or regressor."
            f"{suggestion(name, _catalogue())} Write sklearn:NAME PARAMETER=VALUE ..., or in "
            "Python give the estimator itself."
        )
    given = parameters_in(words, context)
    for key in given:
        one_of(f"parameter of {name}:", key, _catalogue()[name]._get_param_names())
    try:
        return _catalogue()[name](**given)
    except TypeError as error:
        raise InputError(f"{context} {error}. In Python, give the estimator itself.") from None


def is_safe_on_threads(estimator: Any) -> bool:
    """scikit-learn's libsvm and liblinear keep one random generator, and others' code may too."""
    parts = [estimator, *estimator.get_params().values()]
    modules = [type(part).__module__ for part in parts if hasattr(part, "fit")]
    is_known = all(m.startswith("sklearn.") and not m.startswith("sklearn.svm") for m in modules)
    return is_known and not any(isinstance(part, str) and part == "liblinear" for part in parts)


@cache
def _catalogue() -> dict[str, Any]:
    from sklearn.utils import all_estimators

    return dict(all_estimators(["classifier", "regressor"]))
