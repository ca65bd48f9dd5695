"""Calls into Java on threads: Ctrl-C gets through, and third-party code runs alone."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar

from weka_gudel.learners.weka.jvm import java

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# On Windows, Ctrl-C does not break into a wait that has no end.
WAIT_SECONDS = 0.2
# One for the process, as there is one JVM. An estimator may hold it and then call Weka.
_turn = threading.RLock()


def interruptible(call: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Python handles signals on its main thread, and not while that is in Java. So it only waits.

    After an interrupt, the call goes on until the caller closes its workers.
    """

    @wraps(call)
    def wrapped(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        if threading.current_thread() is not threading.main_thread():
            return call(*arguments, **keywords)
        detach = java("java.lang.Thread").detach
        helper = ThreadPoolExecutor(1, "gudel-call")
        try:
            outcome = helper.submit(copy_context().run, partial(call, *arguments, **keywords))
            helper.submit(detach)  # Or Java would keep each ended thread.
            while not wait([outcome], WAIT_SECONDS).done:
                pass
            return outcome.result()
        finally:
            helper.shutdown(wait=False)

    return wrapped


def third_party_in(scheme: Any) -> str | None:
    """The name of a class inside a Java object that we do not know to be safe on threads."""
    name = java("gudel.bridge.Provenance").thirdPartyIn(scheme)
    return None if name is None else str(name)


@contextmanager
def workers_for(third_party: str | None, shared: Any) -> Iterator[Any]:
    """The `shared` workers, or for a `third_party` class one of them, once no other runs."""
    if third_party is None:
        yield shared
        return
    with running_alone():
        yield shared.oneAtATime()


@contextmanager
def running_alone() -> Iterator[None]:
    while not _turn.acquire(timeout=WAIT_SECONDS):
        pass
    try:
        yield
    finally:
        _turn.release()
