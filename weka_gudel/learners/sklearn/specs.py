"""From an estimator, or from text such as "sklearn:GaussianNB", to its name and its identity."""

import ast
import re
import shlex
from collections.abc import Iterator
from functools import cache
from typing import Any

from weka_gudel.core.identity import PLAIN, identity_of
from weka_gudel.core.scikit_learn import check_open
from weka_gudel.errors import InputError, one_of, quoted, suggestion
from weka_gudel.learners.recipe import SKLEARN, Command
from weka_gudel.learners.sklearn.inputs import weights_keyword
from weka_gudel.spec.manifest import EnsembleEntry

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


class EstimatorSpec(str):
    """The SPEC of an estimator that was given as an object, which it carries along."""

    estimator: Any


def spec_of(estimator: Any) -> EstimatorSpec:
    """Where its parameters allow, it is the text that names the same estimator."""
    from sklearn import clone, config_context

    if isinstance(estimator, type):
        raise InputError(f"Give an estimator, such as {estimator.__name__}(), not its class.")
    name, template = type(estimator).__name__, clone(estimator)
    with config_context(print_changed_only=True):
        shown = _ADDRESS.sub("", " ".join(template.__repr__(N_CHAR_MAX=1000).split()))
    changed = {
        k: v for k, v in template.get_params(deep=False).items() if re.search(rf"[( ]{k}=", shown)
    }
    if _catalogue().get(name) is type(template) and all(type(v) in PLAIN for v in changed.values()):
        words = (f"{k}={v if _value(str(v)) == v else repr(v)}" for k, v in changed.items())
        shown = shlex.join([name, *words])
    elif "<" in shown or "..." in shown:  # The text does not tell it from others.
        shown += f" #{identity_of(template)[:8]}"
    spec = EstimatorSpec(SKLEARN + shown)
    spec.estimator = template
    return spec


def estimator_of(spec: str) -> Any:
    """An unfitted estimator, to be cloned."""
    if isinstance(spec, EstimatorSpec):
        return spec.estimator
    context = f"Learner {quoted(spec)}:"
    try:
        name, *words = shlex.split(spec.removeprefix(SKLEARN)) or [""]
    except ValueError as error:
        raise InputError(f"{context} {error}.") from None
    if name not in _catalogue():
        raise InputError(
            f"{context} scikit-learn has no such classifier or regressor."
            f"{suggestion(name, _catalogue())} Write sklearn:NAME PARAMETER=VALUE ..., or in "
            "Python give the estimator itself."
        )
    if loose := [word for word in words if "=" not in word]:
        raise InputError(f"{context} {quoted(loose[0])} is not PARAMETER=VALUE, with no spaces.")
    given = {key: _value(text) for key, _, text in (word.partition("=") for word in words)}
    for key in given:
        one_of(f"parameter of {name}:", key, _catalogue()[name]._get_param_names())
    try:
        return _catalogue()[name](**given)
    except TypeError as error:
        raise InputError(f"{context} {error}. In Python, give the estimator itself.") from None


def command_of(spec: str) -> Command:
    """What stands in results.arff. Its version covers every parameter, and scikit-learn's own."""
    from sklearn import __version__

    name, *options = spec.split(" ")
    return Command(name, tuple(options), f"{__version__}-{identity_of(estimator_of(spec))[:16]}")


def describe_ensemble(spec: str) -> EnsembleEntry:
    """Or refuse one whose members cannot be reached."""
    model = estimator_of(spec)
    check_open(model := model.steps[-1][1] if hasattr(model, "steps") else model)
    members = getattr(model, "estimators", None) or getattr(model, "clfs", None)
    size = model.n_estimators if members is None else len(members)
    is_hard = getattr(model, "voting", None) == "hard"
    bootstraps = bool(getattr(model, "bootstrap", False))
    return EnsembleEntry(size, bootstraps, "democratic" if is_hard else "probabilistic")


def shortcomings(spec: str, has_weights: bool, needs_shares: bool) -> Iterator[str]:
    """What the user must know of the estimator's results, as the end of a sentence."""
    estimator = estimator_of(spec)
    if has_weights and weights_keyword(estimator) is None:
        yield "takes no sample_weight, so outside a bag it learns without the rows' weights"
    if needs_shares and not hasattr(estimator, "predict_proba"):
        yield "has no predict_proba, so its areas, log loss and Brier score are of hard labels"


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


def _value(text: str) -> object:
    try:
        return ast.literal_eval({"true": "True", "false": "False"}.get(text, text))
    except (ValueError, SyntaxError, RecursionError, MemoryError):
        return text
