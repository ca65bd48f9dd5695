"""Run tasks on this machine's cores."""

import logging
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager

from weka_gudel.benchmark.jobs import Outcome, RunAll, Task, run_task
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.waiting import as_finished
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.training import Trainer

_log = logging.getLogger(__name__)

_TASKS_A_THREAD = 3


@contextmanager
def on_threads(plan: Plan) -> Iterator[RunAll]:
    """Tasks that run out of memory side by side get a second try, one at a time."""
    jobs = plan.options.jobs or _cores(plan)
    with ExitStack() as stack:

        def run_all(tasks: Iterator[Task]) -> Iterator[tuple[Task, Outcome]]:
            starved = []
            for task, outcome in stack.enter_context(closing(_outcomes(plan, tasks, jobs))):
                if jobs > 1 and outcome.for_want_of_memory:
                    starved.append(task)
                else:
                    yield task, outcome
            if starved:
                folds = sum(len(task.questions) for task in starved)
                _log.warning("Memory is short, so %d folds run again on one thread.", folds)
                yield from stack.enter_context(closing(_outcomes(plan, iter(starved), 1)))

        yield run_all


def _outcomes(
    plan: Plan, tasks: Iterator[Task], jobs: int
) -> Generator[tuple[Task, Outcome], None, None]:
    trainer = Trainer(jobs) if plan.can_train else None
    pool = ThreadPoolExecutor(jobs, "gudel-fold")

    def submit(task: Task) -> Future[Outcome]:
        return pool.submit(run_task, task, plan.datasets.get(task.fold.dataset), trainer)

    try:
        for task, future in as_finished(submit, tasks, lambda: _TASKS_A_THREAD * jobs):
            yield task, future.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        if trainer is not None:
            trainer.close()


def _cores(plan: Plan) -> int:
    """Both counts respect a container's quota. Java's spares a plain run a slow import."""
    if plan.can_train:
        return jvm.processors()
    from joblib import cpu_count

    return int(cpu_count())
