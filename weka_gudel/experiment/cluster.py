"""Run the same fold tasks on a Dask cluster. Workers touch no file: results come back to us."""

import logging
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from weka_gudel._version import __version__
from weka_gudel.bridge import jvm
from weka_gudel.bridge.training import Trainer
from weka_gudel.data.dataset import Dataset
from weka_gudel.errors import GudelError, InputError, JavaError, quoted
from weka_gudel.experiment.plan import Plan
from weka_gudel.experiment.scoring import FailedFold, FoldTask, Outcome, run_fold
from weka_gudel.experiment.threads import RunAll

_log = logging.getLogger(__name__)

_CONNECT_SECONDS = 5
_trainer_lock = threading.Lock()


@contextmanager
def on_cluster(plan: Plan) -> Iterator[RunAll]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "--scheduler needs Dask. Install weka-gudel with its extra: pip install '.[dask]'"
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
            _log.warning("The scheduler has no workers yet. Waiting for one; Ctrl-C stops.")
        yield partial(_run_all, client, plan)
    finally:
        client.close()


def _run_all(client: Any, plan: Plan, tasks: list[FoldTask]) -> Iterator[Outcome]:
    from distributed import as_completed

    # A data set is a task of its own. So it travels once to each worker that needs it, and,
    # unlike scattered data, the scheduler can supply it again when a worker dies.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        datasets = {
            index: client.submit(gudel_dataset, plan.datasets[index], pure=False)
            for index in dict.fromkeys(task.id.dataset for task in tasks)
        }
    setup = plan.options.heap, plan.manifest.versions
    folds = {
        client.submit(gudel_fold, task, datasets[task.id.dataset], *setup, pure=False): task.id
        for task in tasks
    }
    for future in as_completed(list(folds), loop=client.loop):
        fold = folds.pop(future)
        try:
            yield future.result()
        except Exception as error:  # Whatever a worker raised, or Dask's word that it died.
            if client.status != "running":
                raise GudelError("The connection to the Dask scheduler was lost.") from None
            yield FailedFold(fold, f"{type(error).__name__}: {error}")
        future.release()


# These two run on the workers, and Dask's dashboard shows their names.


def gudel_dataset(dataset: Dataset) -> Dataset:
    return dataset


def gudel_fold(
    task: FoldTask, dataset: Dataset, heap: str | None, versions: dict[str, str]
) -> Outcome:
    with _trainer_lock:
        trainer = _workers_trainer(heap)
    for name, own in (("weka_gudel", __version__), ("weka", jvm.versions()["weka"])):
        if own != versions[name]:
            raise JavaError(f"A worker has {name} {own}, but this run has {versions[name]}.")
    return run_fold(task, dataset, trainer)


@cache
def _workers_trainer(heap: str | None) -> Trainer:
    from distributed import get_worker

    jvm.start(heap)
    return Trainer(get_worker().state.nthreads)
