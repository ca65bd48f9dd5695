"""What tells one estimator or combiner from another. Unlike a pickle, it is alike everywhere."""

import hashlib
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
    if isinstance(value, FunctionType) and not _is_a_librarys(value):
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        used = {name: value.__globals__.get(name) for name in _names_in(value.__code__)}
        return [value.__code__, value.__defaults__, value.__kwdefaults__, cells, used]
    if isinstance(value, ModuleType) or hasattr(value, "__qualname__"):
        return [getattr(value, "__module__", None), getattr(value, "__qualname__", value.__name__)]
    if hasattr(value, "get_params") and type(value).__name__ != "FrozenEstimator":
        return [type(value), value.get_params(deep=False)]
    return [_hashed(value)]


def _is_a_librarys(function: FunctionType) -> bool:
    return "site-packages" in function.__code__.co_filename


def _names_in(code: CodeType) -> set[str]:
    inner = (_names_in(part) for part in code.co_consts if isinstance(part, CodeType))
    return set(code.co_names).union(*inner)


def _hashed(value: Any) -> str:
    import joblib

    try:
        return str(joblib.hash(value))
    except Exception:  # It cannot be pickled, as a lock or a connection cannot. It is no setting.
        return type(value).__qualname__
