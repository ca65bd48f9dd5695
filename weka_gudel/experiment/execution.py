"""Run the folds of a plan that are still missing, and keep each as it finishes."""

import logging
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from weka_gudel.errors import FoldsFailedError
from weka_gudel.experiment.cluster import on_cluster
from weka_gudel.experiment.plan import Plan
from weka_gudel.experiment.scoring import FailedFold
from weka_gudel.experiment.threads import on_threads
from weka_gudel.store.folder import Folder
from weka_gudel.store.manifest import FoldId, Manifest
from weka_gudel.store.members import MemberArrays
from weka_gudel.store.results import Results
from weka_gudel.store.study import Study

_log = logging.getLogger(__name__)

# Called with the folds done, the folds in all, and the data set now being worked on.
OnProgress = Callable[[int, int, str], None]


def execute(
    plan: Plan, on_progress: OnProgress, write_report: Callable[[Study, Path], object]
) -> Results:
    with ExitStack() as stack:
        run_all = stack.enter_context((on_cluster if plan.options.scheduler else on_threads)(plan))
        folder, study = None, Study(plan.manifest)
        if plan.options.out is not None:
            claim = Folder.claim(plan.options.out, plan.manifest, plan.check_resumable)
            folder = stack.enter_context(claim)
            study = _resumed(folder, plan)
        kept: dict[FoldId, MemberArrays] = {}
        failures = []
        tasks = [plan.task(fold) for fold in study.missing()]
        total = len(study.records) + len(tasks)
        on_progress(len(study.records), total, "")
        for outcome in run_all(tasks):
            if isinstance(outcome, FailedFold):
                failures.append(outcome)
                fold = outcome.id
            else:
                fold = outcome.record.id
                if folder is not None:
                    folder.save_fold(*outcome)
                elif outcome.members is not None:
                    kept[fold] = outcome.members
                study.records[fold] = outcome.record
            on_progress(len(study.records) + len(failures), total, plan.datasets[fold.dataset].name)
        if folder is not None:
            folder.export(study)
            write_report(study, folder.path)
    results = Results(study, kept.__getitem__ if folder is None else folder.members)
    if failures:
        error = FoldsFailedError(_described(failures, plan.manifest))
        error.results = results
        raise error
    return results


def _resumed(folder: Folder, plan: Plan) -> Study:
    study = folder.read_study()
    if plan.options.keep_members:
        study.records = {
            fold: record
            for fold, record in study.records.items()
            if plan.manifest.models[fold.model].ensemble is None or folder.has_members(fold)
        }
    if study.records:
        total = len(plan.manifest.all_fold_ids())
        _log.warning("%s holds %d of %d folds already.", folder.path, len(study.records), total)
    return study


def _described(failures: list[FailedFold], manifest: Manifest) -> str:
    """One line for each data set, model and cause."""
    alike: dict[tuple[int, int, str], list[FoldId]] = {}
    for fold, cause, _ in sorted(failures):
        alike.setdefault((fold.dataset, fold.model, cause), []).append(fold)
    lines = [f"{len(failures)} of {len(manifest.all_fold_ids())} folds failed. Left out are:"]
    for (dataset, model, cause), folds in alike.items():
        others = f" and {len(folds) - 1} more" if len(folds) > 1 else ""
        lines.append(
            f"  {manifest.datasets[dataset].name}, {manifest.models[model]} "
            f"(run {folds[0].run}, fold {folds[0].fold}{others}): {cause}"
        )
    return "\n".join(lines)
