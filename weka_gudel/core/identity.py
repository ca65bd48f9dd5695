"""What tells one estimator or combiner from another. Unlike a pickle, it is alike everywhere."""

import dis
import hashlib
import inspect
import re
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

PLAIN = (str, int, float, bool, type(None))


def identity_of(estimator: Any) -> str:
    return hashlib.sha256("\0".join(_described(estimator, ())).encode()).hexdigest()


def identity_of_object(value: object) -> str:
    """With the code of its class, which its user may edit."""
    parts = [item for ancestor in type(value).__mro__ for item in vars(ancestor).items()]
    code = [
        (name, getattr(part, "__func__", getattr(part, "fget", part)))
        for name, part in parts
        if isinstance(part, FunctionType) or not name.startswith("__")
    ]
    return identity_of([code, getattr(value, "__dict__", None)])


def nested_in(value: Any) -> Iterator[Any]:
    """An estimator and all in its parameters, also within lists and grids."""
    yield value
    if _has_parameters(value):
        value = value.get_params(deep=False)
    if isinstance(value, list | tuple | Mapping):
        for part in value.values() if isinstance(value, Mapping) else value:
            yield from nested_in(part)


def users_classes(estimator: Any) -> list[type]:
    """Those of it and of the estimators inside it that no installed library defines."""
    found = (k for part in nested_in(estimator) if _has_parameters(part) for k in type(part).mro())
    return [kind for kind in dict.fromkeys(found) if any(map(is_users, _attributes(kind).values()))]


def identity_of_classes(classes: list[type]) -> str:
    """Of their methods, and the functions and constants that those use, but not of counters."""
    parts = {(kind.__qualname__, k): v for kind in classes for k, v in _attributes(kind).items()}
    functions = list(filter(is_users, parts.values()))
    for function in functions:  # The list grows.
        for name in sorted(_names_in(function.__code__)):
            parts[function.__qualname__, name] = used = function.__globals__.get(name)
            functions += [used] if is_users(used) and used not in functions else []
    steps = (step for function in functions for step in dis.get_instructions(function))
    assigned = {step.argval for step in steps if step.opname in ("STORE_GLOBAL", "STORE_ATTR")}
    constants = {
        key: value
        for key, value in parts.items()
        if isinstance(value, (*PLAIN, tuple)) and key[1] not in assigned and key[1][:2] != "__"
    }
    return identity_of([constants, [(f.__code__, f.__defaults__) for f in functions]])


def is_users(value: Any) -> bool:
    """Whether it is a function that no installed library defines."""
    is_function = isinstance(value, FunctionType)
    return is_function and not re.search("(site|dist)-packages", value.__code__.co_filename)


def _attributes(kind: type) -> dict[str, Any]:
    """Without the wrappers around its functions."""
    bare = {k: getattr(part, "fget", getattr(part, "fn", part)) for k, part in vars(kind).items()}
    return {name: inspect.unwrap(part) for name, part in bare.items()}


def _has_parameters(value: Any) -> bool:
    is_frozen = type(value).__name__ == "FrozenEstimator"
    return hasattr(value, "get_params") and not isinstance(value, type) and not is_frozen


def _described(value: Any, within: tuple[int, ...]) -> Iterator[str]:
    """`within` has the ids of the objects around it, one of which it may be itself."""
    if isinstance(value, (*PLAIN, bytes)):
        yield repr(value)
    elif id(value) not in within:
        parts = (text for part in _parts(value) for text in _described(part, (*within, id(value))))
        yield from (type(value).__name__, *parts, ")")


def _parts(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, Mapping | set | frozenset):
        return sorted(value.items() if isinstance(value, Mapping) else value, key=repr)
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_names, *value.co_consts]
    if is_users(value):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {name: value.__globals__.get(name) for name in _names_in(value.__code__)}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]
    if not isinstance(owner := getattr(value, "__self__", None), ModuleType | None):
        return [getattr(value, "__func__", value.__name__), _hashed(owner)]  # A bound method.
    if isinstance(value, ModuleType) or hasattr(value, "__qualname__"):
        return [getattr(value, "__module__", None), getattr(value, "__qualname__", value.__name__)]
    if _has_parameters(value):
        return [type(value), value.get_params(deep=False)]
    return [_hashed(value)]


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _hashed(value: Any) -> str:
    import joblib

    try:
        return str(joblib.hash(value))
    except Exception:  # It cannot be pickled, as a lock or a connection cannot. It is no setting.
        return type(value).__qualname__
