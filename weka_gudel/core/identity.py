"""What tells one estimator or combiner from another. Unlike a pickle, it is alike everywhere."""

import dis
import hashlib
import inspect
import random
import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

PLAIN = (str, int, float, bool, type(None))


def identity_of(estimator: Any) -> str:
    return hashlib.sha256("\0".join(_described(estimator, ())).encode()).hexdigest()


def identity_of_object(value: object) -> str:
    """A hash of an object and of its class's code, which its user may edit."""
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
    """The classes of an estimator and of its parts that no installed library defines."""
    found = (k for part in nested_in(estimator) if _has_parameters(part) for k in type(part).mro())
    return [kind for kind in dict.fromkeys(found) if _has_users_code(kind)]


def identity_of_classes(classes: list[type]) -> str:
    """A hash of the classes' code, and of the user's code and values that it names."""
    code: list[Any] = list(classes)
    named: dict[tuple[int, str], Any] = {}
    for place, part in enumerate(code):  # The list grows.
        for name, value in (_attributes(part) if isinstance(part, type) else _used(part)).items():
            is_code = is_users(value) or (isinstance(value, type) and _has_users_code(value))
            code += [value] if is_code and value not in code else []
            if not is_code and not re.fullmatch(r"__.*__|_abc_impl|set_\w+_request", name):
                named[place, name] = value
    functions = list(filter(is_users, code))
    changing = {name for function in functions for name in _changed_by(function)}
    values = {key: value for key, value in named.items() if key[1] not in changing}
    return identity_of(
        [values, [(f.__code__, f.__defaults__, f.__kwdefaults__) for f in functions]]
    )


def _used(function: FunctionType) -> dict[str, Any]:
    names, cells = sorted(_names_in(function.__code__)), function.__closure__ or ()
    enclosed = zip(
        function.__code__.co_freevars, (cell.cell_contents for cell in cells), strict=True
    )
    return {name: function.__globals__.get(name) for name in names} | dict(enclosed)


def _changed_by(function: FunctionType) -> Iterator[str]:
    """The names that it assigns or appends to."""
    for before, step in pairwise(dis.get_instructions(function)):
        if step.opname in ("STORE_GLOBAL", "STORE_ATTR", "STORE_DEREF"):
            yield step.argval
        elif step.argval == "append":
            yield str(before.argval)


def _has_users_code(kind: type) -> bool:
    return any(map(is_users, _attributes(kind).values()))


def is_users(value: Any) -> bool:
    """Whether it is a function that no installed library defines."""
    is_function = isinstance(value, FunctionType)
    return is_function and not re.search("(site|dist)-packages", value.__code__.co_filename)


def _attributes(kind: type) -> dict[str, Any]:
    """A class's attributes, without the wrappers around its functions."""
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
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, CodeType):
        return [value.co_code, *value.co_names, *value.co_consts]
    if is_users(value):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {name: value.__globals__.get(name) for name in _names_in(value.__code__)}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]
    # Such as random() and rand() are bound to a global generator, whose state is no setting.
    shared = (getattr(function, "__self__", None) for function in (random.random, np.random.rand))
    owner = getattr(value, "__self__", None)
    if not isinstance(owner, ModuleType | None) and all(owner is not one for one in shared):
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
