"""Keep workers supplied with tasks, and take each outcome as it comes."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from weka_gudel.benchmark.jobs import Task
from weka_gudel.learners.weka.interrupts import WAIT_SECONDS


def as_finished(
    submit: Callable[[Task], Any], tasks: Iterator[Task], most_at_once: Callable[[], int]
) -> Iterator[tuple[Task, Any]]:
    """Yield each task with its finished future. The limit bounds the fits that are in memory."""
    finished: SimpleQueue[tuple[Task, Any]] = SimpleQueue()
    under_way = 0
    while True:
        for task in islice(tasks, max(0, most_at_once() - under_way)):
            submit(task).add_done_callback(lambda future, own=task: finished.put((own, future)))
            under_way += 1
        if not under_way:
            return
        with suppress(Empty):
            yield finished.get(timeout=WAIT_SECONDS)
            under_way -= 1
