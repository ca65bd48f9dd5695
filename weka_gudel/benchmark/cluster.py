"""Run the same jobs on a Dask cluster. Workers touch no file: results come back to us."""

import math
import pickle
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from weka_gudel._version import __version__
from weka_gudel.benchmark.describing import revisions_here
from weka_gudel.benchmark.jobs import Job, Outcome, RunAll, failed, run_job
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.threads import as_finished
from weka_gudel.callers import Option, caller, worded_for
from weka_gudel.core.identity import is_users, nested_in, users_classes
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError, InputError, JavaError, log, quoted
from weka_gudel.learners.weka import jvm
from weka_gudel.learners.weka.training import Trainer

_CONNECT_SECONDS = 5
_LEAST_HEAP_MB = 64
# Enough that a cluster which scales with its queue sees the need.
_JOBS_QUEUED, _JOBS_A_THREAD = 256, 4
_SECONDS_BETWEEN_LOOKS, _PATIENCE_SECONDS = 1, 20
_PAUSED = (
    "Dask pauses one at 80% of its memory limit, and Java does not give memory back. Restart the "
    f"workers with a higher limit, or give a smaller {Option('heap')}."
)
_LOST = "The connection to the Dask scheduler was lost."
_trainer_lock = threading.Lock()


@contextmanager
def on_cluster(plan: Plan) -> Iterator[RunAll]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            f"{Option('scheduler')} needs Dask. Install weka-gudel with its extra: pip install "
            "'.[dask]'"
        ) from None
    address = plan.options.scheduler
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)} ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints."
        ) from None
    try:
        if not client.nthreads():
            log.warning("The scheduler has no workers yet. Waiting for one; Ctrl-C stops.")
        with _sent_whole(plan):
            yield partial(_run_all, client, plan)
    finally:
        client.close()


@contextmanager
def _sent_whole(plan: Plan) -> Iterator[None]:
    """A user's function or class travels as code, since the workers may not have its module."""
    import cloudpickle

    options = plan.manifest.options
    estimators = [getattr(learner, "given", None) for learner in options.all_learners]
    code = [custom.code for custom in options.customs] + users_classes(estimators)
    code += filter(is_users, nested_in(estimators))
    names = {getattr(part, "__module__", None) for part in code}
    names -= {None, "__main__", *cloudpickle.list_registry_pickle_by_value()}
    modules = [sys.modules[name] for name in names if name in sys.modules]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)


def _run_all(client: Any, plan: Plan, jobs: Iterator[Job]) -> Iterator[tuple[Job, Outcome]]:
    import cloudpickle

    # A data set is a Dask task of its own. So it travels once to each worker that needs it, and,
    # unlike scattered data, the scheduler can supply it again when a worker dies.
    @cache
    def sent(name: str) -> Any:
        return client.submit(gudel_dataset, plan.datasets[name], pure=False)

    def submit(job: Job) -> Any:
        # As bytes, which the scheduler need not open, and so need not understand.
        content, heap = cloudpickle.dumps((job, caller())), plan.options.heap
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return client.submit(gudel_fold, content, sent(job.fold.dataset), heap, pure=False)

    watch = _Watch(client)

    def most_at_once() -> int:
        return _JOBS_QUEUED + _JOBS_A_THREAD * watch.running_threads()

    try:
        for job, future in as_finished(submit, jobs, most_at_once):
            yield job, _outcome(client, job, future)
    except OSError:
        raise GudelError(_LOST) from None


class _Watch:
    """Dask pauses a worker that is short of memory, and says so only in the worker's own log."""

    def __init__(self, client: Any) -> None:
        self._client, self._threads = client, 0
        self._last_asked, self._last_running = -math.inf, time.monotonic()

    def running_threads(self) -> int:
        if (now := time.monotonic()) - self._last_asked < _SECONDS_BETWEEN_LOOKS:
            return self._threads
        self._last_asked = now
        workers = self._client.scheduler_info(n_workers=-1)["workers"].values()
        self._threads = sum(one["nthreads"] for one in workers if one["status"] == "running")
        if self._threads:
            self._last_running = now
        elif now - self._last_running > _PATIENCE_SECONDS:
            self._last_running = math.inf
            log.warning(
                "No worker has been running for %d seconds. %s Ctrl-C stops.",
                *(_PATIENCE_SECONDS, _PAUSED if workers else "The scheduler has none."),
            )
        return self._threads


def _outcome(client: Any, job: Job, future: Any) -> Outcome:
    try:
        outcome: Outcome = future.result()
    except Exception as error:  # Whatever a worker raised, or Dask's word that it died.
        if client.status != "running":
            raise GudelError(_LOST) from None
        return failed(job, f"{type(error).__name__}: {error}")
    future.release()
    return outcome


# These two run on the workers, and Dask's dashboard shows their names.


def gudel_dataset(dataset: Dataset) -> Dataset:
    return dataset


def gudel_fold(content: bytes, dataset: Dataset, heap: str | None) -> Outcome:
    with _trainer_lock:
        trainer = _workers_trainer(heap)
    job, who = pickle.loads(content)
    for name, version in (("weka_gudel", __version__), ("weka", jvm.versions()["weka"])):
        if version != (planned := job.manifest.versions[name]):
            raise JavaError(f"A worker has {name} {version}, but this run has {planned}.")
    for name, version in revisions_here(job.manifest.options, job.manifest.commands).items():
        if version != job.manifest.revisions.get(name):
            raise JavaError(f"A worker has another version of the {name} than this run.")
    with worded_for(who):
        return run_job(job, dataset, trainer)


@cache
def _workers_trainer(heap: str | None) -> Trainer:
    from distributed import get_worker

    worker = get_worker()
    # Java's own default goes by the machine's memory, of which a worker may have a small part.
    if heap is None and not jvm.is_running() and (limit := worker.memory_manager.memory_limit):
        heap = f"{max(limit // 2 >> 20, _LEAST_HEAP_MB)}m"
    jvm.start(heap)
    return Trainer(worker.state.nthreads)
