"""From an estimator, or from text such as "sklearn:GaussianNB", to its name and its identity."""

import ast
import hashlib
import re
import shlex
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from weka_gudel.core.scikit_learn import check_open
from weka_gudel.errors import InputError, one_of, quoted, suggestion
from weka_gudel.store.commands import SKLEARN, Command
from weka_gudel.store.manifest import EnsembleEntry

_PLAIN = (str, int, float, bool, type(None))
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
    if _catalogue().get(name) is type(template) and all(
        type(v) in _PLAIN for v in changed.values()
    ):
        words = (f"{k}={v if _value(str(v)) == v else repr(v)}" for k, v in changed.items())
        shown = shlex.join([name, *words])
    elif "<" in shown or "..." in shown:  # The text does not tell it from others.
        shown += f" #{_identity(template)[:8]}"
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
    return Command(name, tuple(options), f"{__version__}-{_identity(estimator_of(spec))[:16]}")


def describe_ensemble(spec: str) -> EnsembleEntry:
    """Or refuse one whose members cannot be reached."""
    model = estimator_of(spec)
    check_open(model := model.steps[-1][1] if hasattr(model, "steps") else model)
    members = getattr(model, "estimators", None) or getattr(model, "clfs", None)
    size = model.n_estimators if members is None else len(members)
    is_hard = getattr(model, "voting", None) == "hard"
    bootstraps = bool(getattr(model, "bootstrap", False))
    return EnsembleEntry(size, bootstraps, "democratic" if is_hard else "probabilistic")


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


def _identity(estimator: Any) -> str:
    return hashlib.sha256("\0".join(_described(estimator)).encode()).hexdigest()


def _described(value: Any) -> Iterator[str]:
    """The same in every process, which a pickle is not."""
    if isinstance(value, _PLAIN):
        yield repr(value)
    elif isinstance(value, list | tuple):
        yield from ("[", *(text for item in value for text in _described(item)), "]")
    elif isinstance(value, Mapping):
        yield from _described(sorted(value.items(), key=lambda item: repr(item[0])))
    elif hasattr(value, "__qualname__"):  # A class, or a function and what it is made of.
        yield f"{getattr(value, '__module__', '')}.{value.__qualname__}"
        if (code := getattr(value, "__code__", None)) is not None:
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = *code.co_consts, *code.co_names, *(value.__defaults__ or ()), *cells
            yield from (
                code.co_code.hex(),
                *(repr(own) for own in parts if isinstance(own, _PLAIN)),
            )
    elif hasattr(value, "get_params") and type(value).__name__ != "FrozenEstimator":
        yield from _described([type(value), value.get_params(deep=False)])
    else:
        import joblib

        yield str(joblib.hash(value))
