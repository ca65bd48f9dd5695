"""Keep the warnings about a data set, so that its report can repeat them."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_MOST_KEPT = 20


class _Keeper(logging.Handler):
    def __init__(self, logger: logging.Logger) -> None:
        super().__init__(logging.WARNING)
        self.messages: list[str] = []
        self._thread, self._is_alone = threading.get_ident(), not logger.hasHandlers()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread and len(self.messages) < _MOST_KEPT:
            self.messages.append(record.getMessage())
        # Python prints a warning that no handler takes, and would now count this as one.
        if self._is_alone and logging.lastResort is not None:
            logging.lastResort.handle(record)


@contextmanager
def kept_notices() -> Iterator[list[str]]:
    """The list fills with this thread's warnings, which are still shown as usual."""
    logger = logging.getLogger("weka_gudel")
    logger.addHandler(keeper := _Keeper(logger))
    try:
        yield keeper.messages
    finally:
        logger.removeHandler(keeper)
