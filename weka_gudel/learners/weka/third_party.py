"""Code that we do not know, such as that of Weka's packages, runs on one thread at a time."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from weka_gudel.learners.weka.interrupts import WAIT_SECONDS
from weka_gudel.learners.weka.jvm import java

# One for the process, as there is one JVM. An estimator may hold it and then call Weka.
_turn = threading.RLock()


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
