"""The `gudel` process: its settings before anything is imported, and a quick end."""

import gc
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

# Imports make many objects and next to no garbage. Python's default looks for it every 700.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def main() -> NoReturn:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # The cores are for folds. Once NumPy is imported, idle threads of its own would spin on them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # JPype swallows a KeyboardInterrupt if it imports NumPy. Until that is loaded, Ctrl-C kills.
    on_ctrl_c = signal.getsignal(signal.SIGINT)
    if callable(on_ctrl_c):
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from weka_gudel.cli.app import exit_status

    signal.signal(signal.SIGINT, on_ctrl_c)
    status = exit_status()
    # All is written. Weka's threads cannot be stopped, and shutting Java down only takes time.
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(status)
