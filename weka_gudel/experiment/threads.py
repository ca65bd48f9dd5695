"""Run fold tasks on this machine's cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

from weka_gudel.bridge.training import Trainer
from weka_gudel.experiment.plan import Plan
from weka_gudel.experiment.scoring import FoldTask, Outcome, run_fold

# Yields each task's outcome as soon as it has one.
RunAll = Callable[[list[FoldTask]], Iterator[Outcome]]


@contextmanager
def on_threads(plan: Plan) -> Iterator[RunAll]:
    jobs = plan.options.jobs or _cores()
    trainer, pool = Trainer(jobs), ThreadPoolExecutor(jobs, "gudel-fold")

    def run_all(tasks: list[FoldTask]) -> Iterator[Outcome]:
        # No list of futures is kept, so that a fold's members are freed once they are saved.
        futures = as_completed(
            pool.submit(run_fold, task, plan.datasets[task.id.dataset], trainer) for task in tasks
        )
        return (future.result() for future in futures)

    try:
        yield run_all
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        trainer.close()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
