"""Run fold tasks on this machine's cores."""

import logging
import os
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack, closing, contextmanager

from weka_gudel.bridge.training import Trainer
from weka_gudel.experiment.plan import Plan
from weka_gudel.experiment.scoring import FailedFold, FoldTask, Outcome, run_fold

_log = logging.getLogger(__name__)

# Yields each task's outcome as soon as it has one.
RunAll = Callable[[list[FoldTask]], Iterator[Outcome]]


@contextmanager
def on_threads(plan: Plan) -> Iterator[RunAll]:
    """Folds that run out of memory side by side get a second try, one at a time."""
    jobs = plan.options.jobs or cores()
    with ExitStack() as stack:

        def run_all(tasks: list[FoldTask]) -> Iterator[Outcome]:
            starved = set()
            for outcome in stack.enter_context(closing(_outcomes(plan, tasks, jobs))):
                if jobs > 1 and isinstance(outcome, FailedFold) and outcome.for_want_of_memory:
                    starved.add(outcome.id)
                else:
                    yield outcome
            if starved:
                _log.warning("Memory is short, so %d folds run again on one thread.", len(starved))
                again = [task for task in tasks if task.id in starved]
                yield from stack.enter_context(closing(_outcomes(plan, again, 1)))

        yield run_all


def _outcomes(plan: Plan, tasks: list[FoldTask], jobs: int) -> Generator[Outcome, None, None]:
    trainer, pool = Trainer(jobs), ThreadPoolExecutor(jobs, "gudel-fold")
    try:
        # No list of futures is kept, so that a fold's members are freed once they are saved.
        for future in as_completed(
            pool.submit(run_fold, task, plan.datasets[task.id.dataset], trainer) for task in tasks
        ):
            yield future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        trainer.close()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
