"""Run jobs on this machine's cores."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from weka_gudel.benchmark.jobs import Job, Outcome, RunAll, run_job
from weka_gudel.benchmark.plan import Plan
from weka_gudel.errors import log
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.threads import WAIT_SECONDS
from weka_gudel.learners.weka.training import Trainer

_JOBS_A_THREAD = 3


@contextmanager
def on_threads(plan: Plan) -> Iterator[RunAll]:
    """Jobs that run out of memory side by side get a second try, one at a time."""
    threads = plan.options.jobs or _cores(plan)
    with ExitStack() as stack:

        def run_all(jobs: Iterator[Job]) -> Iterator[tuple[Job, Outcome]]:
            starved = []
            for job, outcome in stack.enter_context(closing(_outcomes(plan, jobs, threads))):
                if threads > 1 and outcome.for_want_of_memory:
                    starved.append(job)
                else:
                    yield job, outcome
            if starved:
                folds = sum(len(job.results) for job in starved)
                log.warning("Memory is short, so %d folds run again on one thread.", folds)
                yield from stack.enter_context(closing(_outcomes(plan, iter(starved), 1)))

        yield run_all


def _outcomes(
    plan: Plan, jobs: Iterator[Job], threads: int
) -> Generator[tuple[Job, Outcome], None, None]:
    trainer = Trainer(threads) if plan.can_train else None
    pool = ThreadPoolExecutor(threads, "gudel-fold")

    def submit(job: Job) -> Future[Outcome]:
        return pool.submit(run_job, job, plan.datasets.get(job.fold.dataset), trainer)

    try:
        for job, future in as_finished(submit, jobs, lambda: _JOBS_A_THREAD * threads):
            yield job, future.result()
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


def as_finished(
    submit: Callable[[Job], Any], jobs: Iterator[Job], most_at_once: Callable[[], int]
) -> Iterator[tuple[Job, Any]]:
    """Yield each job with its finished future. The limit bounds the fits that are in memory."""
    finished: SimpleQueue[tuple[Job, Any]] = SimpleQueue()
    under_way = 0
    while True:
        for job in islice(jobs, max(0, most_at_once() - under_way)):
            submit(job).add_done_callback(
                partial(lambda job, future: finished.put((job, future)), job)
            )
            under_way += 1
        if not under_way:
            return
        with suppress(Empty):
            yield finished.get(timeout=WAIT_SECONDS)
            under_way -= 1
