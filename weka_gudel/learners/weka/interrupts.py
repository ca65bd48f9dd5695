"""Keep long calls into Java from holding up Ctrl-C."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import wraps
from typing import ParamSpec, TypeVar

from weka_gudel.learners.weka.jvm import java

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
# On Windows, Ctrl-C does not break into a wait that has no end.
WAIT_SECONDS = 0.2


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
            outcome = helper.submit(call, *arguments, **keywords)
            helper.submit(detach)  # Or Java would keep each ended thread.
            while not wait([outcome], WAIT_SECONDS).done:
                pass
            return outcome.result()
        finally:
            helper.shutdown(wait=False)

    return wrapped
