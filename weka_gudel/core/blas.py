"""OpenBLAS on one thread, since its rounding depends on how many share a product."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any


class _OneThread:
    """The limit is the whole process's, so the first fold in sets it and the last out lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._holders:
                self._limit.enter_context(_limited())
            self._holders += 1
        try:
            yield
        finally:
            with self._lock:
                self._holders -= 1
                if not self._holders:
                    self._limit.close()


@contextmanager
def _limited() -> Iterator[None]:
    """Only the thread that set a limit can lift it, so it is one that outlasts the folds."""
    with ThreadPoolExecutor(1) as keeper:
        limit = keeper.submit(_libraries().limit, limits=1).result()
        try:
            yield
        finally:
            keeper.submit(limit.restore_original_limits).result()


@cache
def _libraries() -> Any:
    """NumPy's and SciPy's. Only those that are loaded can be found."""
    import scipy.linalg  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(internal_api="openblas")


one_blas_thread = _OneThread()
