"""Between an estimator and text such as "sklearn:GaussianNB"."""

import ast
import re
import shlex
from functools import cache
from typing import Any

from weka_gudel.core.identity import PLAIN, identity_of
from weka_gudel.errors import InputError, one_of, quoted, suggestion

SKLEARN = "sklearn:"
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def spec_of(estimator: Any) -> tuple[str, Any]:
    """Its SPEC and an unfitted copy. Where its parameters allow, the SPEC names that estimator."""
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
    return SKLEARN + shown, template


def estimator_of(spec: str) -> Any:
    """An unfitted estimator, to be cloned."""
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
