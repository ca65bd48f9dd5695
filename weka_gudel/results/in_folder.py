"""Carry out a plan in its results folder."""

import logging
import math
from collections.abc import Callable
from pathlib import Path

from weka_gudel.benchmark.execution import Execution, OnProgress
from weka_gudel.benchmark.plan import Plan
from weka_gudel.benchmark.jobs import RunAll
from weka_gudel.store.fit_files import FitFiles
from weka_gudel.store.folder import Folder
from weka_gudel.results.study import Study

_log = logging.getLogger(__name__)

_DEFAULT_FIT_BUDGET = 2 << 30


def execute_in(
    path: Path,
    plan: Plan,
    run_all: RunAll,
    on_progress: OnProgress,
    write_report: Callable[[Study, Path], object],
) -> Execution:
    given = plan.options.fit_budget
    budget = _DEFAULT_FIT_BUDGET if given is None else given
    with Folder.claim(path, plan.manifest) as folder:
        fits = FitFiles(path, math.inf if plan.options.keep_members else budget)
        stored = folder.read_study().records
        execution = Execution(plan, fits, stored, folder)  # It may refuse, so the folder waits.
        folder.grow(plan.manifest, stored)
        execution.run(run_all, on_progress)
        everything = folder.settle(plan.manifest, execution.records)
        said = execution.study.gaps()  # The caller reports these.
        for gap in everything.gaps():
            if gap not in said and not execution.failures:
                _log.warning("%s, among its earlier results: %s", path, gap)
        folder.export(everything)
        write_report(everything, path)
        return execution
